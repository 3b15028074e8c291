"""Bids, undo, and how fingers behave."""

import pytest

from tabletop.referee import moves
from tabletop.rules import Bid
from tests.panel.bench import notices


@pytest.mark.parametrize(
    ("rules", "keys", "standing"),
    [
        ({}, "5", "Ana 4x5"),
        ({}, "1", "Ana 2x1"),
        ({"wild_ones": False}, "5", "Ana 2x5"),
        ({}, "5 6", "Ben 4x6"),
        ({}, "5 3", "Ben 5x3"),
        ({}, "5 1 2", "Cy 5x2"),
        ({}, "5 + + -", "Ana 5x5"),
    ],
)
def test_a_face_logs_the_least_bid_on_it(bare, rules, keys, standing):
    bare.start(**rules)
    bare.press(keys)
    assert bare.standing == standing


def test_the_next_seat_lights_and_the_buzzer_ticks_with_no_time_passing(bench):
    assert bench.leds() == ({"seat1"}, set())
    bench.wait(2)
    bench.down("5")
    assert (bench.high(), bench.hertz) == ({"seat2"}, 2093)
    bench.wait(0.1)
    assert bench.hertz == 0
    assert bench.text.startswith("Ana's bid 4×5 Next: Ben")


def test_a_changed_quantity_is_still_one_step_to_undo(bench):
    bench.press("5 6 + + undo")
    assert bench.standing == "Ana 4x5"


def test_plus_repeats_while_held_and_stops_quietly_at_the_top(bench):
    bench.press("5")
    bench.down("+")
    bench.wait(0.3)
    assert bench.standing == "Ana 5x5"
    for _ in range(3):
        bench.wait(0.2)
    assert bench.standing == "Ana 8x5"
    for _ in range(15):
        bench.wait(0.2)
    assert (bench.standing, bench.prompt) == ("Ana 15x5", "")


@pytest.mark.parametrize("from_the_page", [False, True])
def test_a_finger_left_on_plus_does_not_raise_the_next_bid(bench, from_the_page):
    bench.press("5")
    bench.down("+")
    if from_the_page:
        bench.session.do(moves.PlaceBid(Bid(5, 6)))
    else:
        bench.press("6", after=0.1)
    bench.wait(1)
    assert bench.standing == "Ben 5x6"


def test_a_refusal_buzzes_and_says_why_for_a_while(bench):
    bench.press("5 6 -")
    assert bench.standing == "Ben 4x6"
    assert bench.hertz == 196
    assert "3×6 does not beat 4×5. The least is 4×6." in bench.text
    assert bench.prompt == "3×6 does not beat 4×5. The least is 4×6."
    bench.wait(5)
    assert (bench.prompt, bench.text[:9]) == ("", "Ben's bid")


def test_the_same_key_twice_within_300_ms_is_one_press_but_for_plus_and_minus(bench):
    bench.press("5")
    bench.press("5", after=0.29)
    assert bench.standing == "Ana 4x5"
    bench.press("5", after=0.05)
    bench.press("+ + + -", after=0.05)
    assert bench.standing == "Ben 7x5"


def test_chatter_as_a_long_press_ends_is_no_press(bench):
    bench.wait(2)
    bench.down("5")
    bench.wait(0.6)
    bench.up("5")
    bench.press("5", after=0.005)
    assert bench.standing == "Ana 4x5"


def test_a_second_button_is_heard_while_one_is_held(bench):
    bench.wait(2)
    bench.down("5")
    bench.down("6")
    assert bench.standing == "Ben 4x6"


def test_ok_acts_on_release_and_not_after_a_hold(bare):
    bare.press("3")
    bare.down("ok")
    bare.wait(0.5)
    assert bare.game is None
    bare.up("ok")
    assert bare.dice == [5, 5, 5]
    bare.press("menu")
    assert bare.text.startswith("Menu")


def test_a_stuck_button_is_named_and_the_others_work(bench):
    bench.wait(2)
    bench.down("calza")
    bench.press("undo")
    bench.wait(10)
    assert notices(bench.session) == "Stuck down: CALZA."
    bench.press("5")
    assert "4×5" in bench.text
    assert "Stuck down: CALZA." in bench.text
    bench.up("calza")
    assert notices(bench.session) == ""


def test_mute_silences_the_buzzer(bench):
    bench.press("menu 6 3")
    bench.press("5")
    assert (bench.standing, bench.hertz) == ("Ana 4x5", 0)
    bench.press("menu 6 3 6")
    assert bench.hertz


def test_ok_twice_at_once_is_one_press_but_can_become_a_hold(bare):
    bare.press("menu ok")
    bare.press("ok", after=0.1)
    assert bare.text.startswith("New game")
    bare.press("menu", after=0.1)
    assert bare.stage == "no-game"
