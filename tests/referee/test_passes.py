"""A doubted pass. Ana bids, Ben passes and Cy doubts."""

from dataclasses import replace

import pytest

from tabletop.referee.commands import CorrectCall, CorrectDie, Deny, Judge, TrustCamera, Undo
from tabletop.text.verdicts import call_note, verdict_notes
from tests.referee.bench import readings
from tests.referee.records import Live
from tests.rules.tables import bid, refusal, worded

DUDO, DOUBTED = "players Ana, Ben, Cy; rules dudo", "bid 3x4; paso; dudo"
BENS = ["Ben"] * 5


@pytest.fixture
def live():
    return Live(DOUBTED, DUDO)


def loser(live):
    return live.view.ruling and live.view.ruling.verdict.player


@pytest.mark.parametrize(
    ("hand", "loses"),
    [("2 2 3 3 3", "Cy"), ("6 6 6 6 6", "Cy"), ("1 2 2 3 3", "Ben"), ("2 2/4 3 5 6", "Ben"), ("2 2/4 3 3 3", None)],
)
def test_the_camera_rules_only_when_the_pattern_is_certain(live, hand, loses):
    assert loser(live.see(hand, BENS)) == loses


@pytest.mark.parametrize("owners", [["Cy"] * 5, None, ["Ben"] * 4 + ["Ana"]])
def test_it_never_rules_on_another_cup_nor_shows_it(live, owners):
    live.see("2 2 3 3 3", owners)
    assert (loser(live), {reading.owner for reading in live.view.dice} - {"Ben"}) == (None, set())
    assert live.question == "Does Ben hold a full house or five alike?"


@pytest.mark.parametrize("doubt", [{"cocked": True}, {"in_play": 0.9}])
def test_nor_on_a_die_that_may_not_be_what_it_seems(live, doubt):
    *others, last = readings("2 2 3 3 3", BENS)
    assert loser(live.report(readings=(*others, replace(last, **doubt)), waited=True)) is None


def test_other_cups_that_come_up_too_are_ignored(live):
    live.see("2 2 3 3 3 4 4", [*BENS, "Ana", "Ana"]).assert_is(f"{DOUBTED}; reveal 2 2 3 3 3")
    said = [call_note(live.view.ruling), *verdict_notes(live.view.ruling, live.view.game)]
    assert " ".join(map(worded, said)) == "Cy doubts Ben's pass. 2 2 3 3 3. The pass is true. Cy loses a die."


@pytest.mark.parametrize(("answer", "word", "loses"), [(TrustCamera(), "true", "Cy"), (Deny(), "false", "Ben")])
def test_the_table_can_say_yes_or_no(live, answer, word, loses):
    live.restart().do(answer).assert_is(f"{DOUBTED}; paso {word}")
    assert loser(live) == loses
    live.do(Undo()).assert_is(DOUBTED)


def test_a_photograph_is_of_the_passers_hand(live):
    assert "only that hand settles it" in refusal(live.do, Judge(readings("2 2 3 3 3"), "Ana"))
    assert loser(live.do(Judge(readings("2 2 3 3 3 4")))) is None
    assert loser(live.do(Judge(readings("2 2 3 3 3")))) == "Cy"


def test_a_corrected_die_turns_the_verdict(live):
    assert loser(live.see("2 2 3 3 3", BENS).do(CorrectDie(1, 4))) == "Ben"


def test_a_count_does_not_settle_it(live):
    assert "only that hand settles it" in refusal(live.do, "count 3")


def test_after_an_undone_verdict_the_next_roll_does_not_settle_it(live):
    assert loser(live.see("2 2 3 3 3", BENS).do(Undo()).see("1 2 3 3 3", BENS)) is None


@pytest.mark.parametrize(
    ("correction", "clean"),
    [
        (CorrectCall("dudo", "Ben", bid("3x4")), "bid 3x4; dudo"),
        (CorrectCall("dudo", "Cy", bid("4x4")), "bid 3x4; bid 4x4; dudo"),
        (CorrectCall("dudo", "Ana", bid("4x4")), "bid 3x4; paso; bid 4x4; dudo"),
    ],
)
def test_a_doubt_is_corrected_to_a_call_on_a_bid(live, correction, clean):
    live.do(correction).assert_is(clean)


def test_spares_are_told_as_spares():
    live = Live("bid 3x4; calza Cy; count 3", DUDO)
    assert worded(verdict_notes(live.view.ruling, live.view.game)[-1]) == "Cy earns a spare."
    assert live.referee.context.hands == (("Ana", 5), ("Ben", 5), ("Cy", 5))
    assert list(map(worded, verdict_notes(live.do("lost Cy").view.ruling, live.view.game))) == ["Cy loses a spare."]
