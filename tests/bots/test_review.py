import pytest

from tabletop.bots.review import calls_of, review
from tabletop.history.odds import pass_odds
from tabletop.referee import commands, moves
from tabletop.rules import PRESETS, Bid
from tests.history.games import played, readings


def reviewed(*script, start=None):
    log = played([start or moves.Start(("Ana", "Ben", "Cy"), dice=(3, 3, 1)), *script])
    return {player.name: player for player in review([player.name for player in log.game.players], calls_of(log))}


def call(bidder, bid, settling, kind="dudo", caller=None):
    if isinstance(settling, str):
        hands = [list(map(int, hand)) for hand in settling.split()]
        settling = commands.Judge(readings(dict(zip(("Ana", "Ben", "Cy"), hands, strict=True))))
    return moves.PlaceBid(Bid(*bid), by=bidder), moves.MakeCall(kind, caller), settling


def test_calls_are_ranked_by_their_odds_and_not_by_their_luck():
    players = reviewed(
        *call("Ana", (4, 5), "555 234 1"),
        *call("Ana", (2, 5), "234 52 6"),
        moves.Rename("Ben", "Bo"),
    )
    best, worst = players["Bo"].best, players["Bo"].worst
    assert (best.round, best.hand, best.was_right, best.chance) == (1, (2, 3, 4), False, pytest.approx(1 - 3**-4))
    assert (worst.round, worst.was_right, worst.chance) == (2, True, pytest.approx((2 / 3) ** 4))
    assert best.expert()[0] == "dudo"
    assert worst.expert()[0] != "dudo"
    assert players["Ana"].best is None


def test_an_unknown_hand_has_public_odds_and_no_expert():
    ben = reviewed(*call("Ana", (1, 5), moves.GiveCount(1)))["Ben"]
    assert (ben.best.hand, ben.best.expert(), ben.worst) == (None, None, None)
    assert ben.best.chance == pytest.approx((2 / 3) ** 7)


def test_a_calza_out_of_turn_has_the_odds_of_the_exact_count():
    cy = reviewed(*call("Ana", (2, 5), "523 234 5", "calza", "Cy"))["Cy"]
    assert (cy.best.chance, cy.best.was_right, cy.best.expert()) == (pytest.approx(2 * (2 / 3) ** 5), True, None)


def test_doubted_passes_and_rounds_with_no_call_are_left_out():
    script = moves.PlaceBid(Bid(2, 2)), moves.Pass(), moves.MakeCall("dudo"), moves.JudgePass(False)
    players = reviewed(*script, moves.EndRound("Ana", -1), start=moves.Start(("Ana", "Ben"), PRESETS["dudo"]))
    assert [player.best for player in players.values()] == [None, None]
    assert pass_odds(PRESETS["dudo"]) == pytest.approx(306 / 6**5)
