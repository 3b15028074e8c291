"""When the camera may rule. A bids three fours and B calls: "212" means that the bid held, "122" that it failed."""

import pytest

from tabletop.referee import moves
from tabletop.referee.commands import AddDie, AmendBid, CorrectCall, CorrectDie, Judge, TrustCamera, Undo
from tabletop.rules import PRESETS
from tests.referee.bench import Bench, readings
from tests.rules.tables import bid, refusal

HOLDS, FAILS, DOUBTFUL, SHORT = "4 4 1 2 3 5", "4 4 2 2 3 5", "4 4 2/4 2 3 5", "4 4 2 3 5"


@pytest.fixture
def bench():
    return Bench().dudo()


def asks(bench, key):
    return bench.view.question is not None and bench.view.question.note.key == key and bool(bench.question)


@pytest.mark.parametrize(("faces", "after"), [(HOLDS, "212"), (FAILS, "122"), ("4 4 1 2/3 3 5", "212")])
def test_it_rules_at_once_when_every_reading_agrees(bench, faces, after):
    bench.see(faces)
    assert (bench.hands, bench.view.ruling.evidence, bench.view.dice) == (after, "picture-3", ())


def test_the_verdict_stays_up_until_the_next_bid(bench):
    bench.see(HOLDS)
    bench.do(moves.Rename("C", "Cy"))
    assert bench.view.ruling.verdict.player == "B"
    bench.do(moves.PlaceBid(bid("1x2")))
    assert bench.view.ruling is None


def test_it_waits_before_ruling_on_part_of_the_table(bench):
    assert bench.see("4 4 1 2 3") == []
    bench.see("4 4 1 2 3", waited=True)
    assert (bench.hands, bench.view.ruling.unseen) == ("212", 1)


def test_no_dice_are_shown_without_a_call():
    bench = Bench()
    assert bench.see(HOLDS, waited=True, uncalled=True) == []
    assert (bench.view.dice, bench.view.prompt.key) == ((), "log-the-call")
    bench.dudo()
    assert (bench.hands, bench.view.dice, bench.view.prompt) == ("222", (), None)


@pytest.mark.parametrize(
    "since",
    [
        [moves.GiveCount(0), moves.PlaceBid(bid("3x4")), moves.MakeCall("dudo")],
        [moves.Reroll(), moves.PlaceBid(bid("3x4")), moves.MakeCall("dudo")],
        [moves.Start(("A", "B", "C"), dice=(2, 2, 2)), moves.PlaceBid(bid("3x4")), moves.MakeCall("dudo")],
        [moves.SetHand("C", 3)],
        [Undo()],
    ],
)
def test_a_stale_report_is_dropped(bench, since):
    context = bench.referee.context
    bench.do(*since)
    assert bench.see(HOLDS, context, waited=True) == []
    assert bench.view.dice == ()


def test_a_doubtful_die_is_asked_about_and_the_answer_outranks_the_camera(bench):
    bench.see("4 4 2/4 2/4 3 5", waited=True)
    asked = bench.view.question.die
    bench.do(CorrectDie(asked, 2))
    bench.see("4 4 2/4 2/4 3 5", waited=True)
    assert {asked, bench.view.question.die} == {3, 4}
    bench.do(CorrectDie(bench.view.question.die, 4))
    assert bench.hands == "212"


def test_a_missing_die_can_be_added(bench):
    bench.see(SHORT, waited=True)
    assert asks(bench, "missing")
    bench.do(AddDie(1))
    assert (bench.hands, bench.view.ruling.unseen) == ("212", 0)


def test_an_added_die_that_comes_into_view_counts_once(bench):
    bench.see("4 2 3 5", waited=True)
    bench.do(AddDie(4))
    bench.see("4 2 3 5 4", waited=True)
    assert (bench.hands, len(bench.view.dice)) == ("222", 5)


def test_too_many_dice_are_asked_about_until_one_is_struck_out(bench):
    bench.see("4 4 4 4 3 5 6", waited=True)
    assert asks(bench, "too-many")
    bench.do(CorrectDie(7, None))
    assert bench.hands == "212"


def test_a_die_corrected_after_the_verdict_turns_it_round_in_one_step(bench):
    bench.see(FAILS)
    bench.do(CorrectDie(3, 1))
    assert (bench.hands, bench.view.ruling.evidence, len(bench.referee.log.verdicts)) == ("212", "picture-3", 1)
    bench.do(Undo())
    assert (bench.hands, bench.view.game.call.caller) == ("222", "B")


def test_a_correction_that_leaves_doubt_reopens_the_call(bench):
    bench.see(FAILS)
    bench.do(CorrectDie(6, None))
    assert (bench.hands, asks(bench, "did-it-hold"), len(bench.referee.log.kept)) == ("222", True, 5)
    bench.do(AddDie(4))
    assert bench.hands == "212"


@pytest.mark.parametrize("command", [CorrectDie(99, 4), CorrectDie(1, 7), AddDie(0), TrustCamera()])
def test_a_refused_correction_leaves_the_verdict(bench, command):
    bench.see(HOLDS)
    before = bench.view
    assert refusal(bench.do, command)
    assert bench.view == before


def test_no_verdict_falls_during_a_hold(bench):
    bench.hold(True)
    assert bench.see(HOLDS) == bench.hold(True) == []
    bench.hold(False)
    assert bench.hands == "212"


def test_a_call_corrected_during_a_hold_is_judged_on_dice_scooped_meanwhile(bench):
    bench.hold(True)
    bench.see(HOLDS, waited=True, closed=True)
    bench.do(CorrectCall("dudo", "A", bid("4x4")))
    assert bench.hands == "222"
    bench.hold(False)
    assert bench.hands == "221"


@pytest.mark.parametrize("setback", [lambda bench: bench.do(Undo()), lambda bench: (bench.do(Undo()), bench.restart())])
def test_after_an_undone_verdict_the_camera_rules_again_only_on_ok(bench, setback):
    bench.see(HOLDS)
    setback(bench)
    bench.hold(True)
    bench.see(HOLDS, waited=True)
    bench.do(moves.Rename("C", "Cy"), moves.ChangeRules((("calza", "off"),)))
    bench.hold(False)
    assert (bench.hands, asks(bench, "did-it-hold"), bench.view.offers_ok) == ("222", True, True)
    before_ok = bench.referee.context
    bench.do(TrustCamera())
    assert bench.see(HOLDS, before_ok) == []
    bench.see(FAILS)
    assert bench.hands == "122"


def test_after_a_restart_with_a_call_open_the_camera_rules_only_on_ok(bench):
    bench.restart()
    assert bench.see(HOLDS, waited=True) == []
    assert (asks(bench, "did-it-hold"), bench.referee.watching) == (True, False)
    bench.do(TrustCamera())
    bench.see(HOLDS)
    assert bench.hands == "212"


def test_bidding_again_after_an_undone_verdict_does_not_let_the_next_roll_settle_it(bench):
    bench.see(HOLDS)
    bench.do(Undo(), Undo(), Undo())
    bench.dudo("2x4")
    assert bench.see(FAILS, waited=True) == []
    assert asks(bench, "did-it-hold")


def test_the_next_round_is_watched_again(bench):
    bench.see(HOLDS)
    bench.do(Undo(), moves.Reroll())
    bench.dudo().see(FAILS)
    assert bench.hands == "122"


@pytest.mark.parametrize(
    ("correction", "after"),
    [
        ([CorrectCall("dudo", "B", bid("4x4"))], "122"),
        ([CorrectCall("dudo", "C", bid("3x4"))], "221"),
        ([CorrectCall("calza", "C", bid("3x4"))], "223"),
        ([Undo(), moves.MakeCall("calza", "B")], "232"),
        ([Undo(), AmendBid(bid("4x4")), moves.MakeCall("dudo")], "122"),
        ([moves.SetHand("C", 3)], "213"),
    ],
)
@pytest.mark.parametrize("restart", [False, True])
def test_a_corrected_call_is_judged_on_the_dice_as_they_lay(bench, correction, after, restart):
    bench.see(HOLDS)
    bench.do(Undo())
    if restart:
        bench.restart()
    bench.do(*correction)
    assert bench.hands == after


def test_a_question_still_open_when_the_dice_are_scooped_becomes_did_it_hold(bench):
    bench.see(DOUBTFUL, waited=True)
    assert len(bench.see(DOUBTFUL, waited=True, closed=True)) == 1
    assert bench.see(DOUBTFUL, waited=True, closed=True) == []
    assert (asks(bench, "did-it-hold"), bench.referee.log.kept) == (True, readings(DOUBTFUL))
    bench.do(moves.GiveCount(3))
    assert bench.hands == "212"


def test_dice_that_were_only_covered_are_watched_on(bench):
    bench.see(SHORT, waited=True, closed=True)
    bench.see(SHORT, waited=True)
    bench.do(CorrectCall("dudo", "C", bid("3x4")))
    bench.see(HOLDS)
    assert bench.hands == "221"


def test_dice_of_unknown_past_count_once_the_table_vouches_for_them(bench):
    bench.see("4 2 3", waited=True, unvouched=3)
    assert (asks(bench, "in-play"), bench.view.offers_ok) == (True, True)
    bench.do(TrustCamera())
    assert bench.referee.context.vouched == 1


def test_a_judged_picture_that_settles_nothing_is_one_step(bench):
    bench.do(Judge(readings(SHORT)))
    assert (asks(bench, "missing"), len(bench.referee.log.steps)) == (True, 4)
    bench.do(Undo())
    assert (bench.question, len(bench.referee.log.steps)) == (None, 3)


def test_cup_by_cup_starts_with_the_caller_and_ends_with_the_bidder():
    bench = Bench(PRESETS["basic"]).dudo()
    bench.see("4 4 4 2 1 4", owners="AABBCC")
    assert bench.view.ruling.tally == (("B", 1), ("C", 2), ("A", 4))
