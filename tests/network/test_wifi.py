"""The hotspot and the home network, against a stand-in for NetworkManager."""

import configparser
import re
import subprocess
import sys

import pytest

from tabletop.network import iw
from tabletop.network.hotspot import keyfile, load_hotspot
from tabletop.network.manager import NM, PERMISSIONS, NetworkError, NetworkManager
from tabletop.network.running import REPORT, read_report, run_wifi
from tabletop.network.wifi import SEARCH_S, UNUSED_S
from tabletop.referee import moves
from tabletop.rules import RefusedError
from tabletop.session.network import Hotspot
from tabletop.settings.file import NetworkSettings
from tests.network.stand_in import Box, StandIn
from tests.web.props import until

HOME, SECRET = "Casa", "correct horse"
OPENS_S = SEARCH_S + 12


@pytest.fixture
def home(session, places):
    box = Box(session, places, routers={HOME: SECRET})
    box.world.know(HOME, SECRET)
    return box.wait(12)


@pytest.fixture
def pub(session, places):
    return Box(session, places, routers={HOME: SECRET, "The Anchor": "beer4all"}).wait(OPENS_S)


def test_with_no_known_network_a_protected_hotspot_opens_and_stays(pub):
    assert (pub.shows_hotspot, pub.notices) == (True, [])
    assert re.fullmatch(r"WIFI:T:WPA;S:Tabletop-\w{4};P:\w{10};;", pub.session.snapshot.hotspot.qr_text)
    link = pub.world.link
    assert pub.wait(UNUSED_S + 20).world.link is link


def test_a_known_network_or_a_cable_needs_no_hotspot(home):
    assert (home.wait(OPENS_S * 2).on, home.shows_hotspot) == (HOME, False)
    home.world.routers, home.world.cable = {}, True
    assert (home.wait(OPENS_S * 2).on, home.wifi.mode) == (None, "online")


def test_a_short_loss_of_the_network_is_waited_out(home):
    routers, home.world.routers = home.world.routers, {}
    home.wait(SEARCH_S // 2).world.routers = routers
    assert not any(home.wait(2).session.snapshot.hotspot for _ in range(OPENS_S))
    assert home.on == HOME


def test_a_lost_network_brings_the_hotspot_and_is_rejoined_when_it_returns(home):
    routers, home.world.routers = home.world.routers, {}
    assert home.wait(OPENS_S).shows_hotspot
    assert not home.wait(UNUSED_S + 10).shows_hotspot  # looking
    assert home.wait(OPENS_S).shows_hotspot
    home.world.routers = routers
    assert (home.wait(UNUSED_S + OPENS_S).on, home.shows_hotspot, home.notices) == (HOME, False, [])


@pytest.fixture
def back_in_range(home):
    """On its hotspot, with a network that it knows in range."""
    routers, home.world.routers = home.world.routers, {}
    home.wait(OPENS_S).world.routers = routers
    return home


def test_the_hotspot_stays_open_through_an_hours_game_with_every_phone_locked(back_in_range):
    box, link = back_in_range, back_in_range.world.link
    box.session.do(moves.Start(("Ana", "Ben")))
    assert box.wait(3600).world.link is link
    box.session.do(moves.SetHand("Ben", 0))
    assert box.wait(UNUSED_S - 10).world.link is link
    assert box.wait(OPENS_S).on == HOME


def test_the_hotspot_stays_open_between_games_while_a_device_is_joined(back_in_range):
    box, link = back_in_range, back_in_range.world.link
    box.world.phones = 1
    assert box.wait(UNUSED_S * 2).world.link is link
    box.world.phones = 0
    assert box.wait(UNUSED_S + OPENS_S).on == HOME


def test_a_hotspot_whose_devices_cannot_be_listed_is_taken_to_be_in_use(monkeypatch, tmp_path):
    monkeypatch.setattr(iw, "PROGRAM", str(tmp_path / "missing"))
    assert (iw.nobody_is_joined("wlan0"), iw.country_is_unset()) == (False, False)


@pytest.mark.parametrize("cable", [False, True])
def test_the_panel_opens_the_hotspot_on_any_network_until_it_is_unused(home, cable):
    home.world.cable, home.world.phones = cable, 1
    home.wifi.open_hotspot()
    assert home.wait(12).shows_hotspot
    assert home.wait(UNUSED_S + 20).shows_hotspot
    home.world.phones = 0
    assert (home.wait(UNUSED_S + OPENS_S).shows_hotspot, home.wifi.mode) == (False, "online")


def test_a_hotspot_that_is_asked_for_and_fails_is_announced_and_the_network_rejoined(home):
    home.world.hotspot_works = False
    home.wifi.open_hotspot()
    assert (home.wait(OPENS_S + 10).on, home.notices) == (HOME, ["network-no-hotspot"])
    assert home.wait(UNUSED_S + 10).notices == []


def test_the_table_is_told_when_no_country_is_set(session, places):
    box = Box(session, places, country="00", radio_state=20).wait(2)
    assert box.notices == ["network-no-country"]
    with pytest.raises(RefusedError, match="network-no-country"):
        box.wifi.open_hotspot()
    box.world.country, box.world.radio_state = "ES", 30
    assert (box.wait(OPENS_S).shows_hotspot, box.notices) == (True, [])


def test_every_name_gets_a_channel_that_every_phone_sees():
    files = (keyfile(Hotspot(f"Tabletop-{number}", "acdefhjkmn"), "wlan0") for number in range(100))
    assert {re.search(r"^channel=(\d+)$", file, re.MULTILINE)[1] for file in files} == {"1", "6", "11"}


def test_the_installer_is_given_the_profile_for_the_stored_name_and_password(places):
    places.root.mkdir(exist_ok=True)
    hotspot = load_hotspot(places.hotspot)
    command = [sys.executable, "-m", "tabletop.network.hotspot", places.hotspot, "wlan1"]
    (read := configparser.ConfigParser()).read_string(subprocess.check_output(command, text=True))
    assert (read["wifi"]["ssid"], read["wifi-security"]["psk"]) == (hotspot.name, hotspot.password)
    assert read["connection"]["interface-name"] == "wlan1"


def test_a_known_network_whose_password_has_changed_does_not_keep_the_hotspot_shut(home):
    home.world.routers[HOME] = "a new password"
    assert home.wait(OPENS_S + 4).shows_hotspot


def test_each_known_network_in_range_is_tried_unless_its_owner_has_ruled_that_out(session, places):
    box = Box(session, places, routers={"Not this": SECRET, "Changed": "new password", HOME: SECRET})
    for name in ("Not this", "Far away", "Changed", HOME):
        box.world.know(name, SECRET, autoconnect=name != "Not this")
    assert box.wait(OPENS_S).on == HOME


def test_a_restart_leaves_phones_on_the_hotspot_and_a_reboot_keeps_its_password(pub):
    link, shown = pub.world.link, pub.session.snapshot.hotspot
    pub.restart()
    assert (pub.wait(2).world.link, pub.shows_hotspot) == (link, True)
    pub.world.disconnect()
    pub.restart()
    assert pub.wait(OPENS_S).session.snapshot.hotspot == shown


def test_a_password_that_the_hotspot_does_not_have_is_never_shown(pub):
    shown = pub.session.snapshot.hotspot
    pub.places.hotspot.write_text("{")
    pub.restart()
    assert (pub.wait(12).session.snapshot.hotspot, pub.notices) == (None, ["network-no-hotspot"])
    assert pub.on == shown.name  # phones that know it stay on it
    pub.world.install(keyfile(pub.hotspot, "wlan0"))
    pub.restart()
    assert (pub.wait(12).shows_hotspot, pub.hotspot != shown, pub.notices) == (True, True, [])


def test_networkmanager_may_start_late_or_restart(pub):
    pub.world.running = False
    pub.world.disconnect()
    assert not pub.wait(10).shows_hotspot
    pub.restart()
    with pytest.raises(RefusedError, match="network-unavailable"):
        pub.wait(10).wifi.open_hotspot()
    pub.world.running = True
    assert (pub.wait(OPENS_S).shows_hotspot, pub.wifi.fault) == (True, None)


@pytest.mark.parametrize("world", [{"hotspot_works": False}, {"granted": {"network-control"}}])
def test_a_hotspot_that_will_not_open_is_announced_and_tried_again(session, places, world, caplog):
    box = Box(session, places, **world).wait(OPENS_S + SEARCH_S)
    assert (box.shows_hotspot, box.notices) == (False, ["network-no-hotspot"])
    assert box.wifi.fault in caplog.text
    assert box.hotspot.password not in caplog.text + repr(session.snapshot)
    box.world.hotspot_works, box.world.granted = True, StandIn().granted
    assert (box.wait(OPENS_S).shows_hotspot, box.notices) == (True, [])


def test_the_rule_grants_what_is_needed_and_nothing_else():
    assert {f"{NM}.{action}" for action in StandIn().granted} == set(PERMISSIONS)
    assert not [action for action in PERMISSIONS if "modify" in action]  # which would let it read stored passwords


def test_a_system_bus_that_is_not_there_is_a_network_error(tmp_path, monkeypatch):
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={tmp_path}/bus")
    with pytest.raises(NetworkError, match="system bus does not answer"):
        NetworkManager().status()


def test_only_the_installed_service_manages_the_wifi_and_it_reports_to_the_doctor(session, places, monkeypatch):
    manager = NetworkManager(lambda: StandIn(granted={"network-control", "wifi.scan"}))
    monkeypatch.setattr(iw, "_ask", StandIn().iw)
    monkeypatch.delenv(REPORT, raising=False)
    with run_wifi(session, places, NetworkSettings(hotspot=True), manager) as wifi:
        assert wifi is None
    monkeypatch.setenv(REPORT, str(report := places.root / "report"))
    with run_wifi(session, places, NetworkSettings(hotspot=False), manager) as wifi:
        assert wifi is None
    with run_wifi(session, places, NetworkSettings(hotspot=True), manager) as wifi:
        until(lambda: read_report(report) == ([f"{NM}.wifi.share.protected"], None))
        assert wifi.mode == "searching"
