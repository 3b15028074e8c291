"""Ten players, the roster, and the way that a round runs."""

import pytest

from tabletop.rules import Call
from tests.panel.bench import NAMES, TEN


@pytest.mark.parametrize(("keys", "players"), [("1_ 1", 7), ("4_ 1", 10), ("9 1", 9), ("10 1", 10)])
def test_a_first_game_of_more_than_six(bare, keys, players):
    bare.press(keys)
    assert bare.names == tuple(f"Player {seat}" for seat in range(1, players + 1))


@pytest.mark.parametrize(("key", "caller"), [("2", "Ben"), ("2_", "Hal"), ("8", "Hal"), ("4_", "Jo"), ("5_", "Eve")])
def test_a_held_digit_names_seats_seven_to_ten(bare, key, caller):
    bare.start(TEN)
    bare.press("5 calza")
    assert all(f"{seat} {name}" in bare.text for seat, name in enumerate(TEN, 1))
    assert "Hold 1-4 for 7-10" in bare.text
    bare.press(key)
    assert bare.game.call == Call("calza", caller)


def test_the_seat_on_turn_is_not_taken_while_another_is_being_held(bare):
    bare.start(TEN)
    bare.press("5 dudo")
    bare.wait(2.8)
    bare.down("2")
    bare.wait(0.3)
    bare.wait(0.3)
    assert bare.text.startswith("Hal: dudo 13×5")


def test_a_long_press_is_a_plain_press_at_a_small_table(bench):
    bench.press("5_ dudo 2_")
    assert bench.game.call == Call("dudo", "Ben")


def test_seat_eight_lights_six_and_two(bare):
    bare.start(TEN)
    bare.press("menu 1 1 2_")
    assert (bare.game.turn, bare.leds()) == ("Hal", ({"seat6", "seat2"}, set()))


def test_a_game_from_the_roster_in_seating_order(bench):
    bench.press("5 dudo 2 + ok")
    people = bench.session.regulars().people
    ana, ben, cy = (people.index(name) + 1 for name in NAMES)
    bench.press(f"menu 1 + ok {cy} {ben} undo {cy}")
    assert bench.tune == "refused"
    bench.press(f"{ana} - ok ok 2")
    assert (bench.names, bench.game.turn) == (("Cy", "Ana", "Player 3"), "Ana")


def test_a_regular_joins_late_and_nobody_is_renumbered(bare):
    bare.start(TEN[:7])
    bare.press("5 dudo 2 + ok")
    bare.start(TEN[:6])
    bare.press("menu 5 3 ok 2")
    assert bare.text.startswith("Seat 7 joins with")
    bare.press("4")
    assert [(player.seat, player.name) for player in bare.game.players][1:4] == [(2, "Ben"), (7, "Gus"), (3, "Cy")]
    bare.press("5 6 dudo 1_")
    assert bare.game.call == Call("dudo", "Gus")


def test_the_same_table_keeps_its_order_and_numbers_the_unnamed_afresh(bare):
    bare.start(("Ana", "Player 2"))
    bare.press("menu 5 2 1 5")
    assert bare.names == ("Ana", "Player 3", "Player 2")
    bare.press("menu 1 1 1")
    assert bare.names == ("Ana", "Player 2", "Player 3")


def test_one_press_sends_the_round_to_the_right(bare):
    bare.start(direction="opener")
    assert "To the left (+: right)" in bare.text
    bare.press("+ +")
    assert "To the right (-: left)" in bare.text
    bare.press("5 +")
    assert (bare.standing, bare.game.turn) == ("Ana 5x5", "Cy")
    bare.press("dudo 3 + ok +")
    assert "To the right" in bare.text
    bare.press("- 5")
    assert bare.game.turn == "Ana"


def test_plus_before_a_bid_is_refused_where_play_always_runs_left(bench):
    bench.press("+")
    assert (bench.tune, bench.game.direction) == ("refused", "left")
