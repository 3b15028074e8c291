"""The whole program, as a process."""

import signal
import socket
import subprocess
import sys
import time

import pytest

from benchmarks import kills, night
from benchmarks.service import command, started
from tabletop.system.hardware_claim import borrow_hardware

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def eventually(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def notices(service):
    return [notice["key"] for notice in service.state()["notices"]]


def refusal(state_dir, *options):
    done = subprocess.run(command(state_dir, "play", *options), capture_output=True, text=True, timeout=120)
    assert "Traceback" not in done.stderr
    return done.returncode, done.stderr


def test_a_running_game_refuses_rivals_and_lends_its_hardware(places, tmp_path):
    with started(places.root, "--camera", "sim") as service:
        status, message = refusal(places.root, "--camera", "none")
        assert (status, "Another Tabletop" in message) == (1, True)
        status, message = refusal(tmp_path / "other", "--camera", "none", "--port", service.url.split(":")[-1])
        assert (status, "port" in message.lower()) == (1, True)
        with borrow_hardware(places, 60):
            eventually(lambda: notices(service) == ["hardware-lent"] and not service.state()["panel"])
        eventually(lambda: notices(service) == [] and service.state()["panel"])


def test_a_misspelt_camera_is_refused_at_once(places):
    status, message = refusal(places.root, "--camera", "wbcam")
    assert (status, "wbcam" in message) == (2, True)


@linux_only
def test_as_a_service_it_reports_survives_bad_settings_and_stops_cleanly(places, tmp_path):
    places.root.mkdir()
    places.settings.write_text("[butons]\n")
    address = f"tabletop-test-{tmp_path.name}-{time.monotonic_ns()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("\0" + address)
        systemd.settimeout(60)
        environment = {"NOTIFY_SOCKET": "@" + address, "WATCHDOG_USEC": "1000000"}
        with started(places.root, "--camera", "none", environment=environment) as service:
            assert [systemd.recv(99), systemd.recv(99)] == [b"READY=1", b"WATCHDOG=1"]
            assert notices(service) == ["settings-unusable"]
            service.process.send_signal(signal.SIGTERM)
            assert service.process.wait(60) == 0


def test_nothing_acknowledged_is_lost_to_a_kill(tmp_path):
    assert kills.run(tmp_path, 4)["kills"] == 4


@linux_only
def test_a_short_night_runs_through_every_part(tmp_path):
    assert night.run(tmp_path, 0.1, check_growth=False)["rounds"] > 0
