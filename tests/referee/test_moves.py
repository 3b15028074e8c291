import pytest

from tabletop.referee import moves
from tabletop.referee.commands import AmendBid, CorrectCall, CorrectDie, Undo
from tabletop.referee.referee import Referee
from tabletop.rules import Call, Rules, Said
from tests.referee.bench import Bench
from tests.rules.tables import bid, refusal


def test_nothing_comes_before_the_start():
    assert refusal(Referee().do, moves.Reroll()) == "No game has been started."
    assert refusal(Bench().do, Undo()) == "There is nothing to undo."


def test_a_refused_start_leaves_the_game():
    bench = Bench().dudo()
    before = bench.view
    assert refusal(bench.do, moves.Start(("A", "a")))
    assert bench.view == before


def test_undo_goes_back_through_the_end_of_the_game():
    bench = Bench()
    bench.do(moves.Leave("C"), moves.SetHand("A", 1))
    called = bench.dudo().view
    bench.do(moves.GiveCount(0))
    assert bench.view.game.winner == "B"
    bench.do(Undo())
    assert (bench.view.game, bench.view.revision) == (called.game, called.revision + 2)


def test_an_amended_bid_is_checked_against_the_one_before_and_stays_one_step():
    bench = Bench()
    assert refusal(bench.do, AmendBid(bid("2x4"))) == "There is no bid to change."
    bench.do(moves.PlaceBid(bid("2x4")), moves.PlaceBid(bid("4x4")), AmendBid(bid("3x4")))
    assert refusal(bench.do, AmendBid(bid("2x4"))).startswith("2×4 does not beat 2×4.")
    assert bench.view.game.standing == Said("B", bid("3x4"))
    bench.do(Undo())
    assert bench.view.game.standing == Said("A", bid("2x4"))


@pytest.mark.parametrize("already_called", [False, True])
@pytest.mark.parametrize(
    ("calza", "kind", "caller", "text", "bidder", "bids"),
    [
        ("anyone", "dudo", "B", "3x4", "A", 1),
        ("anyone", "dudo", "B", "2x2", "A", 1),
        ("anyone", "dudo", "C", "4x4", "B", 2),
        ("anyone", "dudo", "A", "3x4", "C", 1),
        ("anyone", "calza", "C", "3x4", "A", 1),
        ("anyone", "calza", "A", "4x4", "C", 2),
        ("on-turn", "calza", "C", "4x4", "B", 2),
    ],
)
def test_the_call_as_it_really_was(already_called, calza, kind, caller, text, bidder, bids):
    bench = Bench(Rules(calza=calza)).dudo()
    if not already_called:
        bench.do(Undo())
    bench.do(CorrectCall(kind, caller, bid(text)))
    game = bench.view.game
    assert (game.call, game.standing, len(game.bids)) == (Call(kind, caller), Said(bidder, bid(text)), bids)


def test_a_call_with_no_bid_logged_at_all():
    bench = Bench()
    bench.do(CorrectCall("dudo", "A", bid("3x4")))
    assert bench.view.game.standing == Said("C", bid("3x4"))


def test_a_player_who_joined_since_the_bid_is_not_blamed_for_it():
    bench = Bench()
    bench.do(moves.PlaceBid(bid("3x4")), moves.Join("Z", 2, "A"), CorrectCall("dudo", "B", bid("3x4")))
    assert bench.view.game.standing.bidder == "A"


def test_correcting_a_call_keeps_what_was_done_since():
    bench = Bench().dudo()
    bench.do(moves.SetHand("A", 4), moves.Rename("C", "Cy"), CorrectCall("dudo", "Cy", bid("7x4")))
    assert (bench.hands, bench.view.game.call) == ("422", Call("dudo", "Cy"))


@pytest.mark.parametrize("wrong", [CorrectCall("dudo", "Z", bid("3x4")), CorrectCall("dudo", "C", bid("7x4"))])
def test_a_refused_correction_leaves_the_call_open(wrong):
    bench = Bench().dudo()
    before = bench.view
    assert refusal(bench.do, wrong)
    assert bench.view == before


def test_a_count_given_outright_has_no_dice_to_correct():
    bench = Bench().dudo()
    bench.do(moves.GiveCount(3))
    assert "No dice" in refusal(bench.do, CorrectDie(1, 4))
