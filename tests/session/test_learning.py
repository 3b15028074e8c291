"""Dice with a picture for the six, in a game with no camera, through the real reader."""

from contextlib import closing, contextmanager

import numpy as np
import pytest

from tabletop.app.vision_thread import VisionThread
from tabletop.referee import commands, moves
from tabletop.rules import Bid
from tabletop.session import GameSession
from tabletop.sim.table import DieLook, DrawnTable
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import open_journal

PICTURE = 1
"""The simulated set draws its emblem for this face."""


@pytest.fixture(scope="module")
def photo():
    """Three emblems, and no pips that could tell what they stand for."""
    table = DrawnTable(2, 5, (640, 480), 40)
    faces = [PICTURE, PICTURE, PICTURE, 2, 3]
    return table.draw(
        [(DieLook(0, face, n), table.middle + np.array([70 * n - 140, 0])) for n, face in enumerate(faces)]
    )


@pytest.fixture
def night(places, reader, photo):
    @contextmanager
    def night():
        with open_journal(places) as journal, closing(GameSession(journal, Evidence(places.evidence))) as session:
            vision = VisionThread(session, None, places.calibration, lambda: reader)

            def call_on_three_fours():
                for move in moves.Start(("Ana", "Ben"), dice=(3, 2)), moves.PlaceBid(Bid(3, 4)), moves.MakeCall("dudo"):
                    session.do(move)
                vision.judge_photo(photo, session.snapshot.view.revision)
                return session.snapshot.view

            yield session, call_on_three_fours
            vision.step()

    return night


def test_the_emblem_is_asked_about_once_and_the_answer_is_kept_until_it_is_cleared(night):
    with night() as (session, call):
        question = call().question
        assert question.note.key == "what-emblem"
        session.do(commands.CorrectDie(question.die, 6))
        assert sorted(reading.die.face for reading in session.snapshot.view.ruling.dice) == [2, 3, 6, 6, 6]
    with night() as (session, call):
        view = call()
        emblems = [reading.die for reading in (view.ruling or view).dice if reading.die.emblem]
        assert [(die.face, die.open_emblem) for die in emblems] == [(6, False)] * 3
        assert view.ruling.verdict.count == 0
        session.forget_dice()
    with night() as (session, call):
        assert call().question.note.key == "what-emblem"


def test_an_answer_that_is_taken_back_teaches_nothing(night):
    with night() as (session, call):
        session.do(commands.CorrectDie(call().question.die, 6))
        session.do(commands.Undo())
        assert call().question.note.key == "what-emblem"


def test_the_owners_setting_needs_no_question(night):
    with night() as (session, call):
        session.set_emblem(1)
        assert call().ruling.verdict.count == 3


def test_a_damaged_profile_stops_no_game(night, places):
    places.root.mkdir(parents=True)
    (places.root / "dice.json").write_text('{"version": 1, "emblems": [')
    with night() as (_, call):
        assert call().question.note.key == "what-emblem"


def test_a_photograph_and_its_question_survive_a_restart(night):
    with night() as (session, call):
        before, size = call(), session.snapshot.picture_size
    with night() as (session, _):
        after = session.snapshot
        assert (after.view.question, after.view.dice, after.picture_size) == (before.question, before.dice, size)
        assert set(after.crops) == {reading.id for reading in before.dice}
