import sys
from contextlib import closing

import pytest

from tabletop.panel.devices import keypad
from tabletop.rules import Bid
from tabletop.settings.file import parse_settings
from tabletop.text import say
from tests.panel.bench import Bench, notices, until
from tests.panel.devices.fake_pad import Pad


@pytest.fixture
def pad(tmp_path, monkeypatch):
    monkeypatch.setattr(keypad, "BY_ID", tmp_path)
    monkeypatch.setattr(keypad, "LOOK_AGAIN_S", 0.02)
    return Pad(tmp_path / "usb-pad-event-kbd", monkeypatch)


def heard(pad, typed, seconds_a_key=0):
    """The keys that reach the panel. A last + is held as the pad is unplugged, and must be let go."""
    edges, keys = [], iter(range(1000))
    pad.plug_in()
    with closing(keypad.Keypad("auto", edges.append, lambda cause: None, lambda: next(keys) * seconds_a_key)):
        pad.tap(typed)
        pad.send("KPPLUS", 1)
        until(lambda: edges and edges[-1].key == "plus")
        pad.unplug()
        until(lambda: edges[-1].contact == "up")
    assert [edge.contact for edge in edges] == ["down", "up"] * (len(edges) // 2)
    return " ".join(edge.key for edge in edges[:-2:2])


def test_a_number_pad_plays_and_can_be_plugged_in_late(pad, session):
    bench = Bench(session, parse_settings("keypad.enabled = true"))
    with closing(bench.panel):
        assert (notices(session), bench.panel.real) == ("No number pad: none is plugged in.", False)
        bench.press("3 1")
        bench.wait(2)
        pad.plug_in()
        until(lambda: bench.panel.real)
        pad.tap("KP5 KPPLUS KPPLUS")
        until(lambda: [said.bid for said in session.snapshot.view.game.bids] == [Bid(6, 5)])
        pad.unplug()
        until(lambda: "No number pad" in notices(session))
    assert notices(session) == ""


@pytest.mark.parametrize("prefix", ["KP", ""])
def test_every_digit_counts_whether_it_is_sent_as_the_pads_or_the_top_rows(pad, prefix):
    typed = " ".join(f"NUMLOCK {prefix}{digit}" for digit in "1234567890")
    assert heard(pad, f"{typed} KPSLASH KPASTERISK KPMINUS KPDOT KPENTER ENTER") == (
        "1 2 3 4 5 6 7 8 9 0 dudo calza minus undo ok ok"
    )


def test_a_pad_that_sends_cursor_keys_for_its_digits_is_heard(pad):
    typed = "END DOWN PAGEDOWN LEFT KP5 CLEAR RIGHT HOME UP PAGEUP INSERT DELETE"
    assert heard(pad, typed) == "1 2 3 4 5 5 6 7 8 9 0 undo"


def test_cursor_keys_are_left_to_somebody_who_is_typing(pad):
    assert (heard(pad, "L S UP END DELETE", 0.2), pad.grabs) == ("", [])


def test_a_keyboard_is_taken_by_the_pad_and_given_back_by_a_letter(pad):
    assert heard(pad, "BACKSPACE ENTER KP1 BACKSPACE A BACKSPACE") == "1 undo"
    assert pad.grabs == [1, 0]


@pytest.mark.parametrize(("seconds_a_key", "keys", "grabs"), [(0.2, "", []), (60, "1 2 ok", [1])])
def test_the_digits_of_a_password_are_left_to_the_login_prompt(pad, seconds_a_key, keys, grabs):
    assert (heard(pad, "P I 1 2 ENTER", seconds_a_key), pad.grabs) == (keys, grabs)


def test_without_evdev_the_cause_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "evdev", None)
    causes = []
    keypad.Keypad("auto", print, causes.append).close()
    assert say(causes[0], "es") == "falta evdev (sudo apt install python3-evdev)"
