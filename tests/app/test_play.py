"""The whole program, as a process."""

import json
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks import night, service_kills
from benchmarks.service import command, fetch, started
from tabletop.storage.archive import Archive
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
        service.post("/api/do", revision=service.state()["revision"], do="start", names=["Ana", "Ben"])
        service.post("/history/data/roster", do="result", night="2025-03-07", placings=["Cy", "Dee"])
        assert b"Dee" in fetch(f"{service.url}/history/export/league.csv?season=all")
    rows = Archive(places.journal).preferences()
    assert [json.loads(row)["simulated"] for name, row in rows.items() if name.startswith("game:")] == [True, True]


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
    assert service_kills.run(tmp_path, 2)["kills"] == 2


@linux_only
def test_no_loss_to_a_kill_and_damage_is_silent():
    benchmark = [sys.executable, "-m", "benchmarks.kills", "20", "--longest", "0.2"]
    done = subprocess.run(benchmark, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    figures = json.loads(done.stdout)
    assert [figures[name] for name in ("runs", "silent losses", "changed games", "failed starts")] == [20, 0, 0, 0]


@linux_only
def test_stopping_with_a_game_that_could_not_be_saved_is_a_failure(places, capfd):
    with started(places.root, "--camera", "none") as service, closing(sqlite3.connect(places.journal)) as other:
        other.execute("BEGIN IMMEDIATE")
        service.post("/api/do", revision=service.state()["revision"], do="start", names=["Ana", "Ben"])
        service.process.send_signal(signal.SIGTERM)
        assert service.process.wait(60) == 1
    assert "Stopped with moves that could not be saved, and are lost: another program" in capfd.readouterr().err


@linux_only
def test_a_short_night_runs_through_every_part(tmp_path):
    assert night.run(tmp_path, 0.1, check_growth=False)["rounds"] > 0
