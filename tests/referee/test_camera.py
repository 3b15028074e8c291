"""When the camera may rule. A bids three fours and B calls: "212" means that the bid held, "122" that it failed."""

import pytest

from tabletop.referee import moves
from tabletop.referee.commands import AddDie, AmendBid, CorrectCall, CorrectDie, Deny, Judge, TrustCamera, Undo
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


def test_it_rules_on_part_of_the_table_as_soon_as_no_cup_is_coming_up(bench):
    assert bench.see("4 4 1 2 3") == []
    bench.see("4 4 1 2 3", paused=True)
    assert (bench.hands, bench.view.ruling.unseen) == ("212", 1)


def test_the_running_total_follows_the_cups_in_the_order_that_they_came_up():
    bench = Bench().dudo("5x4")
    bench.see("4 1", owners="CC")
    assert (bench.view.tally, bench.view.total, bench.view.wanted) == ((("C", 2),), 2, ("A", "B"))
    bench.see("4 1 2 4", owners="CCAA", waited=True)
    assert (bench.view.tally, bench.question) == ((("C", 2), ("A", 3)), "4 of 6: waiting for B.")


def test_a_question_names_its_hand_and_withdraws_itself(bench):
    bench.see("4 4 2 3 5", owners="AABBC", waited=True)
    assert (bench.question, bench.view.question.owner) == ("C: 1 of 2. Is one stacked, or hidden?", "C")
    bench.see("4 4 2 3 5 2/4", owners="AABBCC")
    assert bench.question is None


def test_a_kept_die_is_caught_though_another_cup_is_down_and_the_bid_would_hold(bench):
    bench.see("4 4 4 2 3", owners="AAABB", waited=True)
    assert (bench.hands, bench.question[:24]) == ("222", "A: 3 dice, but 2 in play")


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


@pytest.mark.parametrize("before", ["", "4 2 3 5"])
def test_an_added_die_that_comes_into_view_counts_once(bench, before):
    bench.see(before, waited=True)
    bench.do(AddDie(4))
    bench.see(f"{before} 4", waited=True)
    assert (bench.hands, [r.die.face for r in bench.view.dice].count(4)) == ("222", before.count("4") + 1)


def test_an_added_die_is_not_taken_for_one_of_another_hand(bench):
    bench.see("4 2 3", owners="AAB", waited=True)
    bench.do(AddDie(4))
    bench.see("4 2 3 4 5", owners="AABCC")
    assert (bench.hands, [r.source for r in bench.view.ruling.dice].count("player")) == ("212", 1)


def test_an_added_die_outranks_the_face_that_the_camera_then_reads():
    bench = Bench().dudo()
    bench.see("4 4 2", owners="AAB", waited=True)
    bench.do(AddDie(2))
    bench.see("4 4 2 4 3 5", owners="AABBCC")
    assert bench.hands == "122"


def test_too_many_dice_are_asked_about_until_one_is_struck_out(bench):
    bench.see("4 4 4 4 3 5 6", waited=True)
    assert asks(bench, "too-many")
    bench.do(CorrectDie(7, None))
    assert bench.hands == "212"


def test_a_die_corrected_after_the_verdict_turns_it_round(bench):
    bench.see(FAILS)
    bench.do(CorrectDie(3, 1))
    assert (bench.hands, bench.view.ruling.evidence, len(bench.referee.log.verdicts)) == ("212", "picture-3", 1)


def test_a_corrected_verdict_does_not_ask_for_the_call_to_be_logged(bench):
    bench.see(FAILS)
    bench.see(uncalled=True)
    bench.do(CorrectDie(3, 1))
    assert bench.view.prompt is None


def test_a_correction_that_leaves_doubt_reopens_the_call(bench):
    bench.see(FAILS)
    bench.do(CorrectDie(6, None))
    assert (bench.hands, asks(bench, "missing"), len(bench.view.dice), bench.view.offers_ok) == ("222", True, 5, False)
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
    assert (bench.see(HOLDS, before_ok), len(bench.view.dice), bench.hands) == ([], 6, "222")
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


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize(
    "again",
    [
        [Undo(), moves.MakeCall("dudo")],
        [Undo(), Undo(), moves.PlaceBid(bid("3x4"), "A"), moves.MakeCall("dudo")],
        [Undo(), Undo(), CorrectCall("dudo", "B", bid("3x4"))],
    ],
)
def test_a_call_made_again_is_not_ruled_on_the_old_dice_unasked(bench, again, restart):
    bench.see(HOLDS)
    bench.do(Undo(), *again[:-1])
    if restart:
        bench.restart()
    bench.do(again[-1])
    assert (bench.hands, bench.view.offers_ok) == ("222", True)
    bench.do(Deny() if bench.view.offers_no else TrustCamera())
    assert bench.view.dice == ()
    bench.see(FAILS)
    assert bench.hands == "122"


def test_reading_again_keeps_the_dice_if_the_table_is_empty(bench):
    bench.see(HOLDS)
    bench.do(Undo(), TrustCamera())
    bench.see("", waited=True)
    assert (bench.hands, len(bench.view.dice), asks(bench, "did-it-hold")) == ("222", 6, True)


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
        ([Undo(), moves.MakeCall("calza", "B"), TrustCamera()], "232"),
        ([Undo(), AmendBid(bid("4x4")), moves.MakeCall("dudo"), TrustCamera()], "122"),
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


def test_once_the_dice_are_scooped_the_camera_rules_only_on_ok(bench):
    bench.see(SHORT, waited=True, closed=True)
    assert bench.see(HOLDS, waited=True) == []
    bench.do(TrustCamera())
    bench.see(HOLDS)
    assert bench.hands == "212"


@pytest.mark.parametrize(("answer", "told"), [(TrustCamera(), (1, 0)), (Deny(), (0, 1))])
def test_doubted_dice_are_not_counted_and_either_answer_reaches_the_watcher(bench, answer, told):
    bench.see("4 2 3 5", waited=True, doubted=readings("4 1", "CC"))
    assert (bench.question, bench.view.total) == ("C: are these dice in play: 1 4?", 1)
    bench.do(answer)
    assert (bench.referee.context.vouched, bench.referee.context.denied) == told


def test_a_photograph_that_settles_nothing_is_taken_back_by_undo(bench):
    bench.do(Judge(readings(SHORT)))
    assert asks(bench, "missing")
    bench.do(Undo())
    assert (bench.question, bench.view.dice, bench.view.game.call.caller) == (None, (), "B")


def test_a_photograph_with_no_dice_leaves_those_that_are_known(bench):
    bench.see(SHORT, waited=True)
    assert "No dice were found" in refusal(bench.do, Judge(()))
    assert len(bench.view.dice) == 5


def test_photographs_of_hands_add_up_through_a_retake_a_restart_and_a_corrected_call(bench):
    bench.do(Judge(readings("4 4"), "A"), Judge(readings("2 3"), "C"), Judge(readings("4 2"), "A"))
    bench.restart()
    bench.do(CorrectCall("dudo", "B", bid("2x4")))
    assert (bench.view.total, bench.question) == (1, "4 of 6: a photo is still wanted from B.")
    assert bench.see(HOLDS, waited=True) == []
    bench.do(Judge(readings("5 6"), "B"))
    assert (bench.hands, {reading.source for reading in bench.view.ruling.dice}) == ("122", {"photo"})


def test_a_correction_does_not_land_on_the_next_photograph(bench):
    bench.do(Judge(readings(SHORT)), CorrectDie(3, 3), Judge(readings(HOLDS)))
    assert bench.hands == "212"


def test_cup_by_cup_starts_with_the_caller_and_ends_with_the_bidder():
    bench = Bench(PRESETS["basic"]).dudo()
    bench.see("4 4 4 2 1 4", owners="AABBCC")
    assert bench.view.ruling.tally == (("B", 1), ("C", 2), ("A", 4))


def test_reading_again_does_not_rule_on_the_old_dice_when_the_call_is_corrected(bench):
    bench.see(HOLDS)
    bench.do(Undo(), TrustCamera(), CorrectCall("dudo", "C", bid("3x4")))
    assert bench.hands == "222"


def test_the_camera_is_not_listened_to_while_a_photograph_stands(bench):
    bench.do(Judge(readings(SHORT)))
    assert (bench.referee.watching, bench.see(HOLDS, closed=True), bench.referee.log.kept) == (False, [], None)


def test_a_hands_photograph_does_not_add_to_dice_that_may_be_that_hands(bench):
    bench.do(Judge(readings(SHORT)), Judge(readings("4 2"), "C"))
    assert (bench.hands, len(bench.view.dice)) == ("222", 2)


def test_a_die_added_at_a_place_is_the_one_that_the_camera_then_finds_there(bench):
    bench.see("4 2", waited=True)
    bench.do(AddDie(4, x=120, y=50))
    bench.see("4 2 5", waited=True)
    assert [reading.die.face for reading in bench.view.dice] == [4, 2, 4]


def test_a_correction_does_not_outlive_the_dice_that_it_was_about(bench):
    bench.see(SHORT, waited=True)
    bench.do(CorrectDie(5, 6))
    bench.restart()
    assert bench.view.dice == ()
