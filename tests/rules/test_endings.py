"""Rounds that end with no call, and games that end with no winner by play."""

import pytest

from tabletop import rules
from tabletop.rules import Verdict
from tabletop.rules.placings import places
from tests.rules.tables import after_bids, called, hands, refusal, table


@pytest.mark.parametrize("bids", ["", "2x3 3x3"])
@pytest.mark.parametrize("dice", ["555", "525", "515", "015"])
def test_an_uncalled_round_ends_as_a_called_one(dice, bids):
    game = after_bids(table(dice), bids)
    after, verdict = rules.lost(game, "b")
    assert after == rules.settle(called(game, "B", "2x2"), 0)[0]
    assert verdict == Verdict(None, None, None, None, False, None, "B", -1)
    after, verdict = rules.gained(game, "B")
    assert after == rules.settle(called(game, "C", "2x2", "calza", "B"), 2)[0]
    assert verdict.change == (dice != "555")


def test_what_an_uncalled_loss_starts():
    assert rules.lost(table("525"), "B")[0].palifico
    assert rules.lost(table("515"), "B")[0].turn == "C"
    assert rules.lost(table("015"), "B")[0].winner == "C"
    assert rules.lost(table("15", palifico=True), "B")[1].palifico


@pytest.mark.parametrize("ending", [rules.lost, rules.gained])
def test_it_needs_a_player_with_dice_and_no_open_call(ending):
    assert refusal(ending, table("505"), "B") == "B is out."
    assert refusal(ending, called(table(), "A", "2x2"), "B").startswith("Dudo has been called")
    assert refusal(ending, rules.lost(table("15"), "A")[0], "B") == "The game is over: B has won."


def test_ending_now_places_by_what_is_held_and_then_by_who_went_out_last():
    positions = [table("13124")]
    for name in "AC":
        positions.append(rules.lost(positions[-1], name)[0])
    ended = rules.end_now(called(positions[-1], "B", "2x2"))
    assert (ended.winner, ended.turn, ended.call, hands(ended)) == ("E", None, None, "03024")
    assert list(places([*positions, ended]).items()) == list(zip("EBDCA", range(1, 6), strict=True))
    assert refusal(rules.end_now, ended) == refusal(rules.reroll, ended) == "The game is over: E has won."


def test_equal_hands_share_a_place_unless_a_spare_parts_them():
    game = table("5535", "dudo")
    assert rules.end_now(game).leaders == ("A", "B", "D")
    assert places([rules.end_now(game)]) == {"A": 1, "B": 1, "D": 1, "C": 4}
    assert places([rules.end_now(rules.gained(game, "D")[0])]) == {"D": 1, "A": 2, "B": 2, "C": 4}


def test_computers_take_seats_by_level():
    game = rules.join(rules.new_game("AB", computers=[None, "expert"]), "C", 2, "A", "beginner")
    assert [player.computer for player in rules.lost(game, "B")[0].players] == [None, "beginner", "expert"]
    assert refusal(rules.new_game, "AB", computers=[None, "god"]).startswith('There is no computer level "god"')
    assert refusal(rules.new_game, "AB", computers=["expert"]).startswith("1 seat is marked")
