"""What the doctor says of the Wi-Fi."""

import json
import sys

import pytest

from tabletop.doctor import network
from tabletop.settings.file import NetworkSettings
from tests.network.stand_in import Box


@pytest.fixture
def findings(places, tmp_path, monkeypatch):
    (unit := tmp_path / "tabletop.service").touch()
    monkeypatch.setattr(network, "UNIT", unit)
    monkeypatch.setattr(network, "SERVICE_REPORT", tmp_path / "report")
    monkeypatch.setattr(network.shutil, "which", lambda name, path: name)
    monkeypatch.setattr(network, "PROFILE", unit)
    monkeypatch.setattr(network.iw, "PROGRAM", sys.executable)

    def said(box, hotspot=True):
        monkeypatch.setattr(network.iw, "_ask", box.world.iw)
        found = network.network(NetworkSettings(hotspot), places, box.manager)
        return " | ".join(f"{each.level} {each.said} {each.remedy}" for each in found)

    return said


@pytest.mark.parametrize(
    ("world", "expected"),
    [
        ({}, "ok The hotspot is open."),
        ({"cable": True}, "ok On a cable.  | ok Nothing stands in its way."),
        ({"running": False}, "warn NetworkManager is not running. There is no hotspot without it."),
        ({"radio_state": None}, "warn NetworkManager has no Wi-Fi device."),
        ({"radio_state": 10}, "warn NetworkManager has no Wi-Fi device."),
        ({"radio_state": 20}, "fail Wi-Fi is off. Set the WLAN country"),
        ({"radio_state": 20, "country": "00"}, "fail No Wi-Fi country is set. Set the WLAN country"),
        ({"capabilities": 0x3F}, "fail The Wi-Fi device cannot be a hotspot."),
    ],
)
def test_each_state_is_named_and_no_password_is(session, places, findings, world, expected):
    box = Box(session, places, **world).wait(44)
    assert expected in findings(box)
    assert box.hotspot.password not in findings(box)


def test_what_the_service_lacks_is_named(session, places, findings, tmp_path, monkeypatch):
    box = Box(session, places)
    (tmp_path / "report").write_text(json.dumps([[], "It was refused."]))
    assert "fail It was refused. Run: sudo bash systemd/install.sh --hotspot" in findings(box)
    (tmp_path / "report").write_text(json.dumps([["wifi.scan"], "It was refused."]))
    assert "fail The service lacks the permission wifi.scan. Run: sudo bash systemd/install.sh" in findings(box)
    monkeypatch.setattr(network, "PROFILE", tmp_path / "missing")
    assert "fail NetworkManager has no profile for the hotspot." in findings(box)
    monkeypatch.setattr(network.shutil, "which", lambda name, path: None)
    assert "fail dnsmasq is missing" in findings(box)


def test_a_computer_that_is_no_box_is_left_alone(session, places, findings):
    box = Box(session, places, running=False)
    assert findings(box, hotspot=False).startswith("skip")
    network.UNIT.unlink()
    assert findings(box).startswith("skip Only the installed service")
