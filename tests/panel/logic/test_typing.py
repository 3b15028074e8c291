"""Calls-only play, and quantities that are typed."""

import random

import pytest

from benchmarks import presses
from tabletop.rules import Call
from tests.panel.bench import TEN


@pytest.fixture
def calls_only(bare):
    """Six players, so thirty dice."""
    bare.start(TEN[:6])
    bare.press("menu 6 5 2")
    return bare


@pytest.mark.parametrize(
    ("keys", "bid"),
    [
        ("4 5", "4x5"),
        ("3 3", "3x3"),
        ("2_ 5", "8x5"),
        ("8 5", "8x5"),
        ("6 + 1", "7x1"),
        ("1 2 5", "12x5"),
        ("1 2 ok", "1x2"),
        ("1 ok 2", "1x2"),
        ("1 0 6", "10x6"),
        ("1 7 6", "17x6"),
        ("1 2_ 6", "18x6"),
        ("2 1 - 4", "20x4"),
        ("+ 4", "10x4"),
        ("- - 4", "8x4"),
        ("6 undo 5 4", "5x4"),
        ("4 9 2", "4x2"),
    ],
)
def test_the_call_is_the_button_the_caller_the_quantity_and_the_face(calls_only, keys, bid):
    calls_only.press(f"dudo 3 {keys}")
    assert (calls_only.standing, calls_only.game.call) == (f"Ben {bid}", Call("dudo", "Cy"))
    assert calls_only.text.startswith(f"Cy: dudo on Ben's {bid.replace('x', '×')}")
    calls_only.press("undo")
    assert (calls_only.standing, calls_only.game.call) == (None, None)


def test_two_digits_that_could_be_a_quantity_log_nothing_by_themselves(calls_only):
    calls_only.press("dudo 3 1 2")
    assert "12×? Of which face? Or OK for 1×2" in calls_only.text
    calls_only.wait(100)
    assert calls_only.game.call is None


def test_with_few_dice_the_same_two_digits_are_a_whole_bid(bare):
    bare.start(dice=(2, 2, 2))
    bare.press("menu 6 5 2 dudo 3 1 2")
    assert bare.standing == "Ben 1x2"


def test_eleven_can_be_typed_quickly_but_a_double_tap_logs_no_call(calls_only):
    calls_only.press("dudo 3 4")
    calls_only.press("4", after=0.15)
    assert calls_only.game.call is None
    calls_only.press("undo 1")
    calls_only.press("1 4", after=0.15)
    assert calls_only.standing == "Ben 11x4"


def test_a_key_pressed_before_the_last_is_let_go_comes_after_it(calls_only):
    calls_only.press("dudo 3")
    calls_only.wait(1)
    calls_only.down("4")
    calls_only.down("5")
    assert calls_only.standing == "Ben 4x5"


def test_calls_only_is_remembered_and_logs_no_stray_bid(calls_only):
    assert calls_only.session.archive.preferences()["calls_only"] == "true"
    calls_only.press("5")
    assert (calls_only.standing, calls_only.tune) == (None, "refused")
    calls_only.press("menu 6 5 1 5")
    assert calls_only.standing == "Ana 8x5"


def test_a_wrong_call_is_typed_again(calls_only):
    calls_only.press("dudo 3 4 5 calza 1 6 5 4")
    assert (calls_only.standing, calls_only.game.call) == ("Dee 6x5", Call("calza", "Ana"))
    assert len(calls_only.game.bids) == 1


def test_plus_at_the_call_types_the_bid_in_either_way_of_playing(bench):
    bench.press("5 dudo + 3 1 2 6")
    assert (bench.standing, bench.game.call) == ("Ben 12x6", Call("dudo", "Cy"))


@pytest.mark.parametrize(("keys", "bid"), [("5 9", "Ana 9x5"), ("dudo 2 3_ 4 ok", "Ana 9x4")])
def test_a_number_that_is_no_face_is_the_quantity(bench, keys, bid):
    bench.press(keys)
    assert bench.standing == bid


@pytest.mark.parametrize(
    ("keys", "count"),
    [("+ 1 2", 12), ("+ 1 0", 10), ("+ 2 1", 1), ("+ 1 2 3", 3), ("+ 3_", 9), ("+ 8", 8), ("+ 1 1 -", 10)],
)
def test_a_count_is_typed(bench, keys, count):
    bench.press(f"5 dudo 2 {keys} ok")
    assert bench.verdict.count == count


def test_with_no_camera_a_digit_begins_the_count(bench):
    bench.session.set_blind(True)
    bench.press("5 dudo 2 1 3 ok")
    assert bench.verdict.count == 13


def test_zero_is_still_undo_where_it_continues_no_number(bench):
    bench.press("5 6 0")
    assert bench.standing == "Ana 4x5"
    bench.press("dudo 2 + 3 0")
    assert bench.stage == "called"


@pytest.mark.parametrize("way", presses.WAYS.values())
def test_each_way_of_playing_logs_a_whole_game_as_it_was_played(way, tmp_path):
    pressed, _ = presses.presses_a_round([list(presses.played(4, random.Random(1)))], way, tmp_path)
    assert way is not presses.calls_only or 4 <= pressed <= presses.TARGET
