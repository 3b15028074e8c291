"""The traps of real pins, through gpiozero's own lgpio driver."""

import os
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from tabletop.app.panel_wiring import open_panel
from tabletop.panel import thread
from tabletop.panel.devices import pins
from tabletop.panel.devices.board import Board
from tabletop.panel.devices.tunes import TUNES
from tabletop.panel.logic import key_meanings
from tabletop.referee import moves
from tabletop.settings.file import parse_settings
from tests.panel.bench import NAMES, Bench, notices, until
from tests.panel.devices.fake_lgpio import FakeLgpio

SETTINGS = parse_settings('display.controller = "none"')


def opened(session, settings=SETTINGS, kind="gpio"):
    return open_panel(session, settings, pins=kind, terminal=False, quit=lambda: None, power_off=None)


@pytest.fixture
def chips(tmp_path, monkeypatch):
    def fit(labels):
        for number in labels:
            (tmp_path / f"gpiochip{number}").touch()
        monkeypatch.setitem(sys.modules, "lgpio", fake := FakeLgpio(labels))
        return fake

    monkeypatch.setattr(pins, "DEVICES", tmp_path)
    monkeypatch.setenv("LG_WD", str(tmp_path))
    monkeypatch.setattr("gpiozero.pins.local.get_pi_revision", lambda: 0xC04170)
    monkeypatch.setattr(thread, "MEND_S", 0.05)
    yield fit
    sys.modules.pop("gpiozero.pins.lgpio", None)


@pytest.fixture
def lgpio(chips, session):
    session.do(moves.Start(NAMES), source="panel")
    return chips({0: "pinctrl-rp1"})


@pytest.mark.parametrize(
    ("labels", "header"),
    [
        ({0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"}, 4),
        ({0: "pinctrl-rp1", 10: "gpio-brcmstb@107d508500"}, 0),
        ({11: None, 12: "gpio-brcmstb@107d508500", 15: "pinctrl-rp1"}, 15),
        ({0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: "pinctrl-bcm2835"}, 0),
    ],
)
def test_the_chip_is_found_by_its_label(chips, labels, header):
    lgpio = chips(labels)
    with closing(pins.gpio_factory()):
        assert lgpio.open_chips == [header]


@pytest.mark.parametrize(("labels", "cause"), [({0: None}, "gpio group"), ({0: "other"}, "no GPIO chip")])
def test_pins_that_fail_are_a_notice_and_are_picked_up_later(chips, session, labels, cause):
    lgpio = chips(labels)
    with opened(session) as panel:
        assert cause in notices(session)
        assert (panel.real, panel.alive()) == (False, True)
        lgpio.labels[0] = "pinctrl-rp1"
        until(lambda: panel.real and not notices(session))


def test_without_lgpio_no_other_driver_is_tried_and_the_page_can_still_press(chips, session, monkeypatch):
    monkeypatch.setitem(sys.modules, "lgpio", None)
    with opened(session) as panel:
        assert "python3-lgpio" in notices(session)
        panel.drive("3", True)
        panel.drive("3", False)
        assert panel.settle()
        assert panel.output.stage == "menu"
    assert (notices(session), session.held) == ("", False)


def test_lgpio_gets_a_writable_folder_and_does_not_move_the_process(tmp_path):
    (tmp_path / "lgpio.py").write_text("import os\nos.chdir(os.environ['LG_WD'])\nopen('.lgd-nfy0', 'w').close()\n")
    (runtime := tmp_path / "run").mkdir()
    script = "import os; from tabletop.panel.devices import pins; pins._import_lgpio(); print(os.getcwd())"
    environment = {**os.environ, "RUNTIME_DIRECTORY": str(runtime)}
    environment.pop("LG_WD", None)
    ran = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert Path(ran.stdout.strip()) == tmp_path.resolve(), ran.stderr
    assert (runtime / ".lgd-nfy0").exists()


def test_auto_means_real_pins_only_on_a_pi(lgpio, session, tmp_path, monkeypatch):
    monkeypatch.setattr(pins, "MODEL_FILE", tmp_path / "model")
    with opened(session, kind="auto") as panel:
        assert not panel.real
    (tmp_path / "model").write_bytes(b"Raspberry Pi 5 Model B Rev 1.0\0")
    with opened(session, kind="auto") as panel:
        assert panel.real


def test_a_press_reaches_the_led_and_the_pins_are_given_back(lgpio, session):
    for seat in ("seat2", "seat3"):
        with opened(session) as panel:
            assert {lgpio.debounce[pin] for pin in SETTINGS.buttons.values()} == {20_000}
            lgpio.finger(SETTINGS.buttons["5"], True)
            lgpio.finger(SETTINGS.buttons["5"], False)
            assert panel.settle()
            assert lgpio.levels[SETTINGS.leds[seat]] == 1
        assert (lgpio.open_chips, lgpio.callbacks) == ([], {})


def test_callbacks_only_queue_so_a_slow_commit_holds_up_no_button(lgpio, session, monkeypatch):
    disk, do = threading.Event(), session.do
    monkeypatch.setattr(session, "do", lambda *given, **named: disk.wait(20) and do(*given, **named))
    with opened(session) as panel:
        for key in "456":
            lgpio.finger(SETTINGS.buttons[key], True)
        assert not session.snapshot.view.game.bids
        disk.set()
        assert panel.settle()
    assert [said.bid.face for said in session.snapshot.view.game.bids] == [4, 5, 6]


def test_one_exception_does_not_kill_the_buttons(session, monkeypatch, caplog):
    bench = Bench(session)
    with closing(bench.panel):
        with monkeypatch.context() as broken:
            broken.setattr(key_meanings, "press", lambda *given: 1 / 0)
            bench.press("4")
        bench.press("3 1")
        assert bench.dice == [5, 5, 5]
    assert "ZeroDivisionError" in caplog.text


def test_a_panel_that_stops_advancing_is_not_alive(bench, monkeypatch):
    writing, disk = threading.Event(), threading.Event()
    monkeypatch.setattr(bench.session, "do", lambda *given, **named: writing.set() or disk.wait(20))
    bench.wait(2)
    assert bench.panel.alive()
    bench.panel.drive("5", True)
    assert writing.wait(20)
    bench.now += 11
    assert not bench.panel.alive()
    disk.set()


def test_a_lost_release_does_not_leave_plus_repeating(bench):
    bench.press("5")
    bench.down("+")
    bench.factory.pin(bench.settings.buttons["plus"])._state = True
    bench.wait(0.1)
    bench.wait(1)
    assert bench.standing == "Ana 5x5"


def test_a_button_jammed_from_the_start_does_nothing_and_is_named(lgpio, session):
    lgpio.grounded.add(SETTINGS.buttons["5"])
    now = [0]
    with closing(thread.RunningPanel(session, SETTINGS, pins.gpio_factory, clock=lambda: now[0])) as panel:
        now[0] = 9
        assert panel.settle()
        assert notices(session) == "Stuck down: 5."
    assert not session.snapshot.view.game.bids


@pytest.mark.parametrize(("part", "pin"), [("buzzer.pin", 18), ("leds.seat2", 27), ("buttons.calza", 7)])
def test_a_part_on_a_busy_pin_is_named_and_the_rest_work(lgpio, session, part, pin):
    lgpio.busy.add(pin)
    with opened(session) as panel:
        lgpio.finger(SETTINGS.buttons["5"], True)
        assert panel.settle()
        assert part in notices(session)
        assert session.snapshot.view.game.bids
        lgpio.busy.clear()
        until(lambda: not notices(session))


def test_tunes_stay_within_what_lgpio_can_play():
    assert all(hertz <= 10_000 for tune in TUNES.values() for hertz, _ in tune)


def test_an_active_buzzer_is_switched_and_not_pulsed(session):
    bench = Bench(session, parse_settings('buzzer.type = "active"'))
    with closing(bench.panel):
        bench.press("1")
        pin = bench.factory.pin(18)
        assert (pin.state, pin.frequency) == (1, None)


def test_mock_pins_do_not_grow_over_an_evening(bare):
    for _ in range(150):
        bare.wait(0.25)
    assert len(bare.factory.pin(bare.settings.leds["seat2"]).states) <= 101


def test_the_buzzers_pulses_run_only_while_it_sounds(lgpio):
    with closing(Board(SETTINGS, pins.gpio_factory(), print)) as board:
        assert lgpio.pwm == {}
        for hertz in (2093, 1047):
            board.sound(hertz)
            assert lgpio.pwm == {18: (hertz, 50)}
            lgpio.levels[18] = 1  # lgpio leaves the pin wherever its last pulse had it
            board.sound(0)
            assert (lgpio.pwm, lgpio.levels[18]) == ({}, 0)
        board.sound(2093)
        assert board.broken == {}
    assert lgpio.pwm == {}
