"""Photographs that add up safely, and dice that are too many."""

import cmath
from dataclasses import replace

import pytest

from tabletop.referee.commands import Deny, Judge, SayInPlay, TrustCamera, Undo
from tests.referee.bench import readings
from tests.referee.records import Live
from tests.rules.tables import refusal

HEAP = (100 + 100j, 140 + 105j, 110 + 145j, 165 + 150j, 60 + 130j)
OTHER_HEAP = (100 + 100j, 190 + 160j, 140 + 100j, 100 + 150j, 180 + 110j)
WHOLE, OWNERS = "4 4 2 3 5 2/4", ["Ana", "Ana", "Ben", "Ben", "Cy", "Cy"]


def lying(faces, places=HEAP, **looks):
    dice = zip(readings(faces), places, strict=False)
    return tuple(replace(r, die=replace(r.die, x=at.real, y=at.imag, **looks)) for r, at in dice)


def from_another_angle(places):
    turned = (at * cmath.rect(1, 2) for at in places)
    return [complex(900 + at.real, 700 + 0.7 * at.imag) for at in turned]


@pytest.fixture
def two():
    return Live("bid 4x4; dudo", "players Ana, Ben").do(Judge(lying("4 4 2 3 5"), "Ana"))


@pytest.fixture
def three():
    return Live("bid 3x4; dudo", "players Ana, Ben, Cy; dice 2 2 2")


@pytest.mark.parametrize(
    "again", [lying("4 4 2 3 5"), lying("4 4 2 3 5", from_another_angle(HEAP))[::-1], lying("4 4 2 3")]
)
def test_one_hand_sent_for_two_seats_is_a_question(two, again):
    assert two.do(Judge(again, "Ben")).question.startswith("Ana's and Ben's photos look like one hand.")
    assert two.do(Judge(lying("6 6 2 3 5"), "Ben")).view.ruling.verdict.count == 2


@pytest.mark.parametrize("alike", [lying("4 4 2 3 5", OTHER_HEAP), lying("4 4 2 3 5", colour=(50, 60, 40))])
def test_the_same_faces_on_other_dice_are_no_question(two, alike):
    assert two.do(Judge(alike, "Ben")).view.ruling.verdict.count == 4


def test_the_table_can_say_that_they_are_two_hands(two):
    assert two.do(Judge(lying("4 4 2 3 5"), "Ben"), TrustCamera()).view.ruling.verdict.count == 4


def test_retaking_one_hand_keeps_the_rest_of_the_tables_photograph(three):
    three.do(Judge(readings(WHOLE, OWNERS)), Judge(readings("5 4"), "Cy")).assert_is(
        "bid 3x4; dudo; reveal 4 4 2 3 5 4"
    )


def test_one_hand_sent_as_the_whole_table_wipes_nothing(three):
    three.do(Judge(readings("4 2"), "Ana"))
    assert "the earlier ones stay" in refusal(three.do, Judge(readings("4 3")))
    assert [reading.owner for reading in three.view.dice] == ["Ana", "Ana"]


def test_a_photograph_that_is_taken_back_after_its_verdict_leaves_no_dice(three):
    three.do(Judge(readings("4 4 4 2 3 5")), Undo(), Undo())
    assert (three.view.dice, three.view.total, three.restart().view.dice) == ((), 0, ())


def test_a_hand_with_too_many_dice_suggests_a_retake(three):
    assert "Take the photo again" in three.do(Judge(readings("4 2 2"), "Ana")).question


def test_one_die_too_many_is_named_by_its_face(three):
    three.see("4 4 4 2 3 5 6")
    (answer,) = (answer for answer in three.view.question.answers if answer.face == 4)
    three.do(answer.command).assert_is("bid 3x4; dudo; reveal 4 4 2 3 5 6")
    assert three.do(Undo()).view.question.note.key in ("too-many", "did-it-hold")


def test_lost_dice_that_lie_apart_are_left_out_by_one_yes(three):
    three.do(Judge(lying("4 4 2 3 5 6 4 1 1", (*HEAP, 130 + 180j, 600, 640, 680))))
    assert (three.question, three.view.question.marked) == ("Too many dice. Leave out these: 1 1 4?", (7, 8, 9))
    three.do(TrustCamera()).assert_is("bid 3x4; dudo; reveal 4 4 2 3 5 6")
    assert len(three.do(Undo()).view.dice) == 9


@pytest.mark.parametrize(("answer", "asked"), [(TrustCamera(), None), (Deny(), "missing")])
def test_the_word_on_a_stray_outranks_the_camera(three, answer, asked):
    *others, last = readings("4 4 2 3 5 4")
    report = {"readings": (*others, replace(last, in_play=0.5)), "waited": True}
    assert three.report(**report).question == "Is this die in play: 4?"
    question = three.do(answer).report(**report).view.question
    assert (question and question.note.key) == asked


def test_a_stray_is_left_out_after_the_verdict(three):
    assert three.see("4 4 4 2 3 5").do(SayInPlay((1,), False)).view.question.note.key == "missing"
