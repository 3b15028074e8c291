from dataclasses import replace

import pytest

from tabletop import rules
from tabletop.rules import RefusedError
from tests.rules.tables import after_bids, bid, called, hands, lifted, refusal, table


@pytest.mark.parametrize(
    ("cups", "position", "counts"),
    [
        ("12 355", {}, {2: 2, 3: 2, 4: 1, 5: 3, 6: 1}),
        ("114 45", {}, {1: 2, 4: 4, 5: 3}),
        ("114 45", {"palifico": True}, {1: 2, 4: 2}),
        ("144 246", {}, {4: 4}),
        ("144 246", {"palifico": True}, {4: 3}),
        ("111 11", {}, {1: 5, 5: 5}),
        ("111 11", {"house": "classic"}, {1: 5, 5: 0}),
    ],
)
def test_ones_count_once_and_only_where_they_are_wild(cups, position, counts):
    assert {face: lifted(cups, "A", f"1x{face}", **position)[1].count for face in counts} == counts


def outcome(game, verdict):
    """The count, the hands, and who opens what or has won."""
    sequel = f"{game.winner} wins" if game.winner else f"{game.turn} opens{' palifico' * game.palifico}"
    return verdict.count, hands(game), sequel


@pytest.mark.parametrize(
    ("cups", "bidder", "text", "position", "expected"),
    [
        ("22234 15666", "A", "4x2", {}, (4, "54", "B opens")),
        ("11555 11555", "A", "9x5", {}, (10, "54", "B opens")),
        ("24 224", "A", "3x4", {}, (2, "13", "A opens palifico")),
        ("11226 33456 12235", "B", "8x2", {}, (7, "545", "B opens")),
        ("1 6", "A", "1x6", {"palifico": True}, (1, "10", "A wins")),
        ("44 1", "A", "3x4", {}, (3, "20", "A wins")),
        ("44 1", "A", "3x4", {"house": "classic"}, (2, "11", "A opens")),
        ("11226 3 - 12", "B", "6x2", {}, (6, "5101", "D opens palifico")),
        ("11226 3 - 12", "B", "8x2", {}, (6, "5002", "D opens")),
        ("66 23", "A", "3x6", {}, (2, "12", "A opens palifico")),
        ("- 3 - 12", "B", "2x2", {}, (2, "0101", "D opens palifico")),
        ("- 3 - 12", "B", "2x2", {"house": "perudo palifico-heads-up=off"}, (2, "0101", "D opens")),
        ("1 3 - 12", "B", "2x1", {}, (2, "1101", "D opens palifico")),
        ("1 3 - 12", "B", "2x1", {"house": "perudo palifico=off"}, (2, "1101", "D opens")),
        ("22 3 - 4", "B", "3x2", {}, (2, "2001", "D opens")),
        ("5 5 5", "A", "2x5", {}, (3, "101", "C opens")),
        ("2 33", "A", "2x6", {}, (0, "02", "B wins")),
        ("22 33 4", "C", "4x2", {}, (2, "220", "A opens")),
    ],
)
def test_dudo(cups, bidder, text, position, expected):
    assert outcome(*lifted(cups, bidder, text, **position)) == expected


@pytest.mark.parametrize(
    ("cups", "bidder", "text", "caller", "position", "expected"),
    [
        ("22345 1666 23456", "A", "4x2", "B", {}, (4, "555", "B opens")),
        ("22 33 44", "A", "3x6", "C", {}, (0, "221", "C opens palifico")),
        ("55155 5155", "A", "9x5", "B", {}, (9, "55", "B opens")),
        ("55555 55555", "A", "9x5", "B", {}, (10, "54", "B opens")),
        ("122 133 44", "B", "4x4", "C", {}, (4, "333", "C opens")),
        ("122 133 44", "B", "5x4", "C", {}, (4, "331", "C opens palifico")),
        ("44122 66", "B", "3x4", "A", {}, (3, "52", "A opens")),
        ("41 66", "B", "1x4", "A", {}, (2, "12", "A opens palifico")),
        ("41 66", "B", "3x4", "A", {}, (2, "12", "A opens palifico")),
        ("2 66 35", "B", "3x4", "A", {}, (0, "022", "B opens")),
        ("441 66 -", "B", "3x4", "A", {}, (3, "420", "A opens")),
        ("44 1", "B", "3x4", "A", {"palifico": True}, (2, "11", "A opens palifico")),
    ],
)
def test_calza(cups, bidder, text, caller, position, expected):
    assert outcome(*lifted(cups, bidder, text, "calza", caller, **position)) == expected


def test_a_right_calza_on_five_dice_is_no_gain():
    verdict = lifted("44122 66", "B", "3x4", "calza", "A")[1]
    assert (verdict.player, verdict.change) == ("A", 0)


def test_a_bid_that_holds_after_a_lap_costs_the_caller():
    game = rules.make_call(after_bids(table(), "3x5 4x5 5x2 5x5 7x5"), "dudo")
    game, verdict = rules.settle(game, rules.count_faces(game, [5] * 5 + [1] * 3 + [2, 3, 4, 6] * 3))
    assert (verdict.bidder, verdict.caller, outcome(game, verdict)) == ("A", "B", (8, "5455", "B opens"))


def test_play_goes_round_from_whoever_opens():
    game, _ = lifted("22 333 - 44 666", "A", "9x2", "calza", "E")
    assert [said.bidder for said in after_bids(game, "1x2 2x2 3x2 4x2 5x2").bids] == list("EABDE")


def callers(game, kind):
    allowed = ""
    for player in game.players:
        try:
            allowed += rules.make_call(game, kind, player.name).call.caller
        except RefusedError:
            assert refusal(rules.make_call, game, kind, player.name)
    return allowed


@pytest.mark.parametrize(
    ("dice", "house", "palifico", "expected"),
    [
        ("5505", "perudo", False, "BD"),
        ("5505", "perudo calza=not-next", False, "D"),
        ("5505", "perudo calza=on-turn", False, "B"),
        ("5505", "perudo calza=off", False, ""),
        ("5505", "classic", False, ""),
        ("5505", "basic", False, ""),
        ("12", "perudo", True, "B"),
        ("12", "perudo calza-in-palifico=off", True, ""),
        ("550", "perudo calza-heads-up=off", False, ""),
        ("555", "club", False, "BC"),
        ("155", "club", True, ""),
    ],
)
def test_who_may_call(dice, house, palifico, expected):
    game = after_bids(table(dice, house, palifico), "2x2")
    assert (callers(game, "calza"), callers(game, "dudo")) == (expected, "B")


@pytest.mark.parametrize("kind", ["dudo", "calza"])
def test_a_call_needs_a_bid_and_is_made_once(kind):
    assert callers(table(), kind) == callers(called(table(), "A", "2x2"), kind) == ""


def test_each_player_has_one_palifico():
    game, _ = lifted("22 33 44", "A", "3x6")
    game, _ = rules.settle(called(game, "B", "2x3", "calza", "A"), 2)
    assert hands(game) == "222"
    assert outcome(*rules.settle(called(game, "A", "3x6"), 0)) == (0, "122", "A opens")


def test_one_palifico_may_follow_another_and_each_verdict_names_its_own_round():
    game, first = lifted("25 34", "A", "1x2")
    game, second = rules.settle(called(game, "B", "1x3"), 1)
    assert (first.palifico, second.palifico, game.palifico, game.turn) == (False, True, True, "A")


@pytest.mark.parametrize("opening", ["1x2", "2x2", "5x2"])
def test_palifico_does_not_depend_on_the_opening(opening):
    game = after_bids(lifted("22 333 444", "A", "3x6")[0], opening)
    assert game.palifico
    assert refusal(rules.place_bid, game, bid("6x3")).startswith("Palifico: the face stays twos.")


def test_nothing_follows_a_win():
    game = lifted("2 33", "A", "2x6")[0]
    assert (game.turn, game.palifico, rules.legal_bids(game)) == (None, False, [])
    for action, *arguments in [(rules.place_bid, bid("1x2")), (rules.make_call, "dudo"), (rules.make_call, "calza")]:
        assert refusal(action, game, *arguments) == "The game is over: B has won."


def test_a_count_must_be_possible():
    game = called(table("21"), "A", "2x2")
    assert refusal(rules.settle, game, 4) == refusal(rules.settle, game, -1) == "The count runs from 0 to 3."
    assert refusal(rules.count_faces, game, [1, 2]) == "2 faces are given, but 3 dice are in play."
    assert refusal(rules.count_faces, game, [1, 2, 7]) == "A die has no face 7."
    assert refusal(rules.settle, replace(game, call=None), 1) == "Nobody has called dudo or calza."
