"""Dudo's switches and short games, each on both sides of its limit."""

from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from tabletop import rules
from tabletop.rules import FACES, PRESETS, Bid, Verdict
from tests.rules.tables import after_bids, bid, called, hands, refusal, table, worded


def spares(game):
    return [player.spares for player in game.players]


def passed(hands="555", house="dudo", **position):
    """A bids, and B passes."""
    return rules.make_pass(after_bids(table(hands, house, **position), "2x3"))


@pytest.mark.parametrize(
    ("standing", "half", "over_half"), [("6x3", 3, 4), ("7x3", 4, 4), ("8x3", 4, 5), ("1x2", 1, 1)]
)
def test_going_to_ones(standing, half, over_half):
    for house, least in (("perudo", half), ("dudo", over_half)):
        game = after_bids(table(house=house), standing)
        assert rules.place_bid(game, Bid(least, 1)).standing.bid == Bid(least, 1)
        assert refusal(rules.place_bid, game, Bid(least - 1, 1)).endswith(f"The least is {least}×1.")


def test_leaving_ones_and_ones_that_are_not_wild_are_as_in_perudo():
    assert rules.least_bid(after_bids(table(house="dudo"), "6x3 4x1"), 2) == bid("9x2")
    assert rules.least_bid(after_bids(table(house="dudo wild-ones=off"), "6x3"), 1) == bid("7x1")


@pytest.mark.parametrize(("dice", "palifico", "may"), [("15", False, True), ("21", False, False), ("25", True, True)])
def test_opening_on_ones_takes_a_last_die(dice, palifico, may):
    assert (bid("1x1") in rules.legal_bids(table(dice, "dudo", palifico))) == may


def test_the_refusal_to_open_on_ones():
    assert refusal(rules.place_bid, table("21", "dudo"), bid("1x1")).startswith("Only a player on one die may open")


@pytest.mark.parametrize(
    ("dice", "house", "who"),
    [
        ("3322", "dudo", "BCD"),
        ("3222", "dudo", ""),
        ("3321", "dudo", "D"),
        ("1422", "dudo", ""),
        ("5500", "dudo", "B"),
        ("5400", "dudo", ""),
        ("422", "dudo", "BC"),
        ("322", "dudo", ""),
        ("2220", "dudo start-dice=3", "BC"),
        ("2210", "dudo start-dice=3", "C"),
        ("3222", "perudo", "BCD"),
        ("3321", "dudo calza=on-turn", ""),
    ],
)
def test_calza_needs_half_a_full_table_or_a_last_die(dice, house, who):
    assert "".join(rules.callers(after_bids(table(dice, house), "2x3"), "calza")) == who


def test_who_is_barred_from_calza_is_told_why():
    game = after_bids(table("3321", "dudo"), "2x3")
    assert refusal(rules.make_call, game, "calza", "B").startswith("With under half the dice left")
    assert rules.call_barred(game, "calza") is None
    assert rules.call_barred(game, "calza", "B") == rules.call_barred(table("3222", "dudo"), "calza")


@pytest.mark.parametrize(
    ("dice", "house", "after", "spare", "change"),
    [
        ("55", "dudo", "55", 1, 1),
        ("54", "dudo", "55", 0, 1),
        ("55", "perudo", "55", 0, 0),
        ("33", "perudo start-dice=3", "33", 0, 0),
        ("32", "perudo start-dice=3", "33", 0, 1),
        ("33", "dudo start-dice=3", "33", 1, 1),
        ("34", "perudo start-dice=3", "34", 0, 0),
    ],
)
def test_a_right_calza_fills_a_hand_and_then_earns_a_spare(dice, house, after, spare, change):
    game, verdict = rules.settle(called(table(dice, house), "A", "2x3", "calza"), 2)
    assert (hands(game), spares(game), game.turn) == (after, [0, spare], "B")
    assert (verdict.change, verdict.spare) == (change, bool(spare))


def test_spares_add_up_and_go_before_dice():
    game = table("555", "dudo")
    for _ in range(2):
        game, _ = rules.gained(game, "B")
    assert (game.dice_in_play, spares(game)) == (15, [0, 2, 0])
    for dice, left, spare in (("555", 1, True), ("555", 0, True), ("545", 0, False)):
        game, verdict = rules.settle(called(game, "B", "9x3"), 0)
        assert (hands(game), spares(game)[1], game.turn, verdict.change, verdict.spare) == (dice, left, "B", -1, spare)


def test_a_spare_keeps_a_last_die_in_the_game_and_goes_out_with_its_player():
    game, _ = rules.gained(table("111", "dudo start-dice=1"), "B")
    saved, _ = rules.lost(game, "B")
    assert (hands(saved), saved.palifico, saved.turn) == ("111", False, "B")
    assert spares(rules.set_hand(game, "B", 0)) == [0, 0, 0]


@pytest.mark.parametrize("dice", range(1, 6))
def test_everyone_starts_with_the_start_dice(dice):
    game = rules.new_game("ABC", rules.Rules().switched([("start-dice", str(dice))]))
    assert (hands(game), game.palifico, game.rules.setting("start-dice")) == (str(dice) * 3, False, str(dice))


@pytest.mark.parametrize("dice", ["0", "6", "on"])
def test_other_start_dice_are_refused(dice):
    assert refusal(rules.Rules().switched, [("start-dice", dice)]).endswith("Choose 5, 4, 3, 2 or 1.")


def test_who_may_pass():
    assert refusal(rules.make_pass, after_bids(table(), "2x3")) == "These rules have no paso."
    assert refusal(rules.make_pass, table(house="dudo")) == "A pass needs a bid first."
    assert refusal(passed, "545") == "B needs five dice to pass."
    assert refusal(passed, "444", "dudo start-dice=4") == "B needs five dice to pass."
    assert refusal(rules.make_pass, passed()) == "After a pass, raise the bid or doubt the pass."
    assert refusal(rules.make_pass, called(table(house="dudo"), "A", "2x3")).startswith("Dudo has been called")
    assert rules.make_pass(after_bids(passed(), "3x3")).passer == "A"
    assert passed("155", palifico=True).passer == "B"


def test_after_a_pass_the_bid_stands_and_calza_waits_for_the_next():
    game = passed()
    assert (game.turn, game.standing.bidder, rules.least_bid(game, 3)) == ("C", "A", bid("3x3"))
    assert (rules.callers(game, "dudo"), rules.callers(game, "calza")) == (("C",), ())
    assert worded(rules.call_refusal(game, "calza", "C")).startswith("No calza until the next bid")
    raised = after_bids(game, "3x3")
    assert (raised.passer, rules.callers(raised, "calza")) == (None, ("A", "B"))
    assert rules.make_call(raised, "dudo").doubted is None


def test_with_two_players_a_pass_sends_the_bidder_back_to_their_own_bid():
    assert after_bids(passed("55"), "3x3").standing.bidder == "A"
    assert rules.settle_pass(rules.make_call(passed("55"), "dudo"), True)[1].player == "A"


def test_a_pass_follows_the_direction():
    game = rules.make_pass(after_bids(rules.set_direction(table(house="dudo"), "right"), "2x3"))
    assert (game.passer, game.turn) == ("D", "C")


@pytest.mark.parametrize(
    ("faces", "on", "or_all_different"),
    [
        ("33355", True, True),
        ("11122", True, True),
        ("66666", True, True),
        ("33335", False, False),
        ("33351", False, False),
        ("33551", False, False),
        ("12346", False, True),
        ("12344", False, False),
    ],
)
def test_a_doubted_pass_is_judged_on_the_passers_hand(faces, on, or_all_different):
    for house, true in (("dudo", on), ("dudo paso=or-all-different", or_all_different)):
        game = rules.make_call(passed(house=house), "dudo")
        after, verdict = rules.settle_pass(game, rules.pass_is_true(game, list(map(int, faces))))
        loser = "C" if true else "B"
        assert verdict == Verdict(None, "B", "dudo", "C", False, None, loser, -1, paso=True)
        assert (hands(after), after.turn, after.passer) == ("554" if true else "545", loser, None)


def test_how_many_rolls_bear_a_pass_out():
    houses = PRESETS["dudo"], replace(PRESETS["dudo"], paso="or-all-different")
    true = Counter(tuple(rules.bears_out_pass(house, roll) for house in houses) for roll in product(FACES, repeat=5))
    assert (true[True, True], true[False, True], true[True, False]) == (300 + 6, 720, 0)


def test_no_count_settles_a_doubted_pass_and_no_hand_settles_a_bid():
    game = rules.make_call(passed(), "dudo")
    assert refusal(rules.settle, game, 3) == refusal(rules.count_faces, game, [2] * 15)
    assert refusal(rules.pass_is_true, game, [2] * 15) == "15 faces are given, but the pass is judged on B's 5."
    assert refusal(rules.pass_is_true, game, [2, 2, 2, 7, 7]) == "A die has no face 7."
    for other in (passed(), called(table(house="dudo"), "A", "2x3")):
        assert refusal(rules.settle_pass, other, True) == "Nobody has doubted a pass."


def test_catching_up_on_a_pass_needs_no_logged_bid():
    game = rules.make_pass(table("5545", "dudo"), by="b")
    assert (game.passer, game.turn, game.under_way, rules.passers(game)) == ("B", "C", True, ("A", "B", "D"))
    assert rules.make_call(game, "dudo").doubted == "B"
    assert refusal(rules.make_pass, game, "C") == "C needs five dice to pass."
    assert rules.change_rules(game, [("paso", "off")]).passer == "B"


def test_the_table_settles_things_round_a_pass():
    game = passed("5555")
    assert rules.rename(game, "B", "Bo").passer == "Bo"
    assert [rules.set_hand(game, name, 0).passer for name in "ABCD"] == [None, None, "B", "B"]
    assert rules.set_hand(game, "C", 0).turn == "D"
    assert rules.reroll(game).passer is None
    assert rules.bidders(game, "dudo", "C") == ("B",)
