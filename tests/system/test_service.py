import os
import socket
import uuid

import pytest

from tabletop.system.service import Systemd, can_power_off, power_off


@pytest.fixture(autouse=True)
def outside_systemd(monkeypatch):
    for name in ("NOTIFY_SOCKET", "WATCHDOG_USEC", "WATCHDOG_PID", "TABLETOP_POWER_OFF"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(params=["path", "abstract"])
def heard(request, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    name = "notify" if request.param == "path" else f"@tabletop-test-{uuid.uuid4()}"
    monkeypatch.setenv("NOTIFY_SOCKET", name)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(name.replace("@", "\0"))
        listener.setblocking(False)

        def heard():
            try:
                return [listener.recv(100).decode(), *heard()]
            except BlockingIOError:
                return []

        yield heard


def test_ready_and_stopping_are_sent_and_no_watchdog_is_fed_unasked(heard):
    systemd = Systemd()
    systemd.ready()
    systemd.alive()
    systemd.stopping()
    assert heard() == ["READY=1", "STOPPING=1"]


def test_the_watchdog_is_fed_well_within_its_time_but_not_at_every_call(heard, monkeypatch):
    monkeypatch.setenv("WATCHDOG_USEC", "20000000")
    monkeypatch.setenv("WATCHDOG_PID", str(os.getpid()))
    systemd = Systemd(iter(range(16)).__next__)
    fed = [second for second in range(16) if systemd.alive() or heard() == ["WATCHDOG=1"]]
    assert fed == [0, 5, 10, 15]


def test_another_process_s_watchdog_is_left_alone(heard, monkeypatch):
    monkeypatch.setenv("WATCHDOG_USEC", "20000000")
    monkeypatch.setenv("WATCHDOG_PID", str(os.getpid() + 1))
    Systemd().alive()
    assert heard() == []


def test_outside_the_service_nothing_is_sent_and_nothing_powers_off(monkeypatch):
    monkeypatch.delattr(socket, "socket")
    Systemd().ready()
    assert not can_power_off()
    with pytest.raises(OSError, match="only the installed service"):
        power_off()


def test_power_off_makes_the_request_file_or_names_the_cause(monkeypatch, tmp_path):
    monkeypatch.setenv("TABLETOP_POWER_OFF", str(tmp_path / "run" / "power-off"))
    assert can_power_off()
    with pytest.raises(OSError, match="No such file"):
        power_off()
    (tmp_path / "run").mkdir()
    power_off()
    assert (tmp_path / "run" / "power-off").exists()
