import pytest

from tabletop import rules
from tests.rules.tables import after_bids, called, refusal, table

OPENER = "perudo direction=opener"


def rightwards(hands="5555"):
    return rules.set_direction(table(hands, OPENER), "right")


def test_turns_run_to_the_right_and_skip_who_is_out():
    game = after_bids(rightwards("5550"), "2x2 3x2 4x2")
    assert ([said.bidder for said in game.bids], game.turn) == (["A", "C", "B"], "A")
    assert rules.catch_up(game, rules.Bid(9, 2), "C").turn == "B"


def test_it_needs_the_switch_and_comes_before_the_first_bid():
    assert "direction=opener" in refusal(rules.set_direction, table(), "right")
    assert "before the round's first bid" in refusal(rules.set_direction, after_bids(rightwards(), "2x2"), "left")
    assert after_bids(rules.set_direction(rightwards(), "left"), "2x2").turn == "B"


@pytest.mark.parametrize("ending", [rules.reroll, lambda game: rules.settle(game, 0)[0]])
def test_every_round_starts_out_to_the_left(ending):
    game = ending(called(rightwards(), "A", "2x2"))
    assert (game.direction, after_bids(game, "2x2").turn) == ("left", "B")


def test_a_player_who_is_out_hands_the_opening_to_the_left():
    game, verdict = rules.settle(called(rightwards("5515"), "C", "2x2"), 0)
    assert (verdict.caller, verdict.player, game.turn) == ("B", "C", "D")
    assert rules.leave(rightwards(), "A").turn == "B"


def test_a_rule_changed_before_the_first_bid_keeps_the_direction_while_the_rules_allow_one():
    assert rules.change_rules(rightwards(), [("calza", "off")]).direction == "right"
    assert rules.change_rules(rightwards(), [("direction", "left")]).direction == "left"
