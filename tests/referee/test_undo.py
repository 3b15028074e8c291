"""Each thing that a person does is one step of undo, which says what it took back, and of redo."""

import pytest

from tabletop.referee.commands import AddDie, AmendBid, CorrectDie, Judge, Redo, TrustCamera, Undo
from tests.referee.bench import readings
from tests.referee.records import Live, arrange
from tests.referee.test_mending import CALLED, DICE, OWNERS, call
from tests.rules.tables import bid, refusal, worded


def faces(view):
    return " ".join(str(reading.die.face) for reading in (view.ruling.dice if view.ruling else view.dice))


@pytest.mark.parametrize(
    ("logged", "action", "what"),
    [
        ("bid 3x4", "bid 4x4", "Ben's 4×4"),
        ("bid 3x4", "calza Dee", "Dee's calza on 3×4"),
        ("bid 3x4", call("dudo Ana 6x4"), "Ana's dudo on 6×4"),
        ("", call("dudo Ana 6x4"), "Ana's dudo on 6×4"),
        (CALLED, call("dudo Dee 5x5"), "the corrected call"),
        (CALLED, "count 3", "the verdict on Cy's dudo"),
        (CALLED, "reroll", "the reroll"),
        ("bid 3x4; change calza=off", AmendBid(bid("4x4")), "the change of bid"),
        (CALLED, arrange("set Ben 0"), "the change to Ben's dice"),
        ("set Ben 1", arrange("set Ben 2"), "the change to Ben's dice"),
        ("bid 3x4", arrange("join Eve 3 after Ana"), "Eve's joining"),
        ("bid 3x4", arrange("leave Cy"), "Cy's leaving"),
        ("", arrange("change calza=off"), "the change of rules"),
        ("", arrange("seats Ben, Ana, Cy, Dee"), "the change of seats"),
        ("change direction=opener; bid 3x4; bid 4x4", arrange("direction right"), "the change of direction"),
        (f"{CALLED}; count 3", arrange("rename Ben to Bo"), "the renaming of Ben to Bo"),
        ("bid 3x4", arrange("rename Ben to Bo; set Bo 4; join Eve 3 after Bo"), "the changes to the table"),
    ],
)
def test_one_undo_and_one_redo(logged, action, what):
    live = Live(logged)
    earlier = live.view.undo
    done = live.do(action).referee.log
    for _ in range(2):
        assert worded(live.view.undo) == what
        live.do(Undo()).assert_is(logged)
        assert (worded(live.view.undone), worded(live.view.redo)) == (f"Took back {what}.", what)
        assert live.view.undo == earlier
        live.do(Redo())
        assert (live.referee.log, worded(live.view.undone), live.view.redo) == (done, f"Put back {what}.", None)


def test_a_bid_and_its_amendments_are_one_step():
    live = Live("bid 3x4").do("bid 4x4", AmendBid(bid("5x4")), AmendBid(bid("6x4")), Undo())
    live.assert_is("bid 3x4")
    live.do(Redo()).assert_is("bid 3x4; bid 6x4")


def test_an_amendment_does_not_hide_the_rename_before_it():
    live = Live("bid 3x4").do(arrange("rename Ben to Bo"), AmendBid(bid("4x4")), Undo(), Undo())
    live.assert_is("bid 3x4")


def test_a_change_that_changes_nothing_is_no_step():
    live = Live("bid 3x4; bid 4x4").do(Undo(), arrange("set Ben 2"), Redo(), Undo(), Undo())
    live.assert_is("")


def test_redo_retraces_several_undos_until_something_else_is_done():
    live = Live("bid 3x4").do("bid 4x4; dudo; count 3", Undo(), Undo(), Undo(), Redo(), Redo())
    live.assert_is(CALLED)
    live.do(call("dudo Cy 5x4"))
    assert (live.view.redo, live.view.undone, refusal(live.do, Redo())) == (None, None, "There is nothing to redo.")


def test_a_verdict_of_the_cameras_ends_redo():
    assert Live(CALLED).do(arrange("change calza=off"), Undo()).see(DICE).view.redo is None


def test_after_a_restart_a_call_still_takes_the_bid_that_it_logged_with_it():
    Live("bid 3x4").do(call("dudo Ana 6x4")).restart().do(Undo()).assert_is("bid 3x4")
    Live("bid 3x4").do(call("dudo Ben 4x4")).restart().do(Undo()).assert_is("bid 4x4")


@pytest.mark.parametrize("correction", [CorrectDie(1, 5), CorrectDie(5, 3), CorrectDie(1, None)])
def test_undoing_a_correction_gives_back_the_verdict_before_it(correction):
    live = Live(CALLED).see(DICE, OWNERS)
    ruling = live.view.ruling
    corrected = faces(live.do(correction).view)
    live.do(Undo())
    assert (live.view.ruling, worded(live.view.undone)) == (ruling, "Took back the corrected die.")
    assert faces(live.do(Redo()).view) == corrected != DICE


def test_undoing_the_answer_that_settled_a_call_gives_back_the_die_as_it_was_read():
    live = Live(CALLED).see("4 4 4 2/4 2 2 3 3").do(CorrectDie(4, 4))
    assert live.view.ruling.verdict.count == 4
    live.do(Undo())
    assert (faces(live.view), live.view.game.call.caller) == ("4 4 4 2 2 2 3 3", "Cy")
    assert live.do(CorrectDie(4, 2)).view.ruling.verdict.count == 3


def test_an_added_die_is_taken_back_after_the_verdict_that_followed_it():
    live = Live(CALLED).see("4 4 2 2 3").do(AddDie(4)).see("4 4 2 2 3 3 3").do(Undo())
    assert len(live.view.dice) == 8
    live.do(Undo())
    assert (worded(live.view.undone), faces(live.view).count("4")) == ("Took back the added die.", 2)


def test_a_photo_outlasts_the_undo_of_its_verdict():
    live = Live(CALLED).do(Judge(readings(DICE)), Undo())
    assert (faces(live.view), worded(live.view.undo)) == (DICE, "the photo")
    assert live.do(call("dudo Cy 5x4")).view.ruling.verdict.player == "Ben"


def test_an_ok_is_taken_back_before_the_call_is():
    live = Live(CALLED).see(DICE).do(Undo())
    asked = live.view.question
    live.do(TrustCamera(), Undo())
    assert (live.view.question, faces(live.view), live.referee.watching) == (asked, DICE, False)


def test_a_call_that_comes_back_with_a_hand_is_not_judged_on_dice_shaken_since():
    live = Live(CALLED).do(arrange("set Ben 0"), arrange("set Ben 2")).see(DICE)
    assert (live.view.ruling, live.view.offers_ok) == (None, True)


def test_once_a_yes_about_doubted_dice_is_taken_back_the_camera_does_not_rule_on_them():
    live = Live("bid 3x4; bid 5x4; dudo").see(DICE[:-4], OWNERS, doubted=readings(DICE, OWNERS)[-2:])
    live.do(TrustCamera(), Undo()).see(DICE, OWNERS)
    assert (live.view.ruling, len(live.view.dice)) == (None, 6)
