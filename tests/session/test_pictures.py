"""Which pictures a verdict keeps, and how photographs of hands join one of the whole table."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tabletop.referee import commands, moves
from tabletop.reveal.report import Report
from tabletop.rules import Bid, RefusedError
from tabletop.session.photos import judge_photo
from tabletop.vision.die import Die, certainly
from tests.referee.bench import readings
from tests.vision.drawn import picture

WHITE = np.full((400, 600, 3), 255, np.uint8)


@pytest.fixture
def called(session):
    for move in moves.Start(("Ana", "Ben"), dice=(3, 2)), moves.PlaceBid(Bid(2, 4)), moves.MakeCall("dudo"):
        session.do(move)
    return session


def see(session, dice, **report):
    crops = {reading.id: WHITE[:30, :30] for reading in dice}
    session.see(Report(session.context, dice, waited=True, paused=True, **report), WHITE, crops)


def shows_the_whole_picture(session):
    jpeg = session.evidence.picture(session.snapshot.view.ruling.evidence)
    return bool(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)[-1, -1].min() > 240)


def test_a_doubt_about_a_face_hides_nothing(called):
    see(called, readings("4 4 2/4 3 5"))
    assert (called.snapshot.view.ruling.unseen, shows_the_whole_picture(called)) == (1, True)


@pytest.mark.parametrize("word", [commands.TrustCamera(), commands.SayInPlay((5,), True), commands.CorrectDie(5, 4)])
def test_a_phones_word_that_a_stray_is_in_play_does_not_show_the_cups(called, word):
    *others, last = readings("4 2 2 3 4")
    see(called, (*others, replace(last, in_play=0.5)))
    called.do(word)
    assert not shows_the_whole_picture(called)


def test_nor_does_its_word_to_the_camera(called):
    see(called, readings("4 2 2"), doubted=readings("3 4"))
    called.do(commands.TrustCamera())
    assert called.snapshot.answer == (called.snapshot.view.revision, commands.TrustCamera())
    see(called, readings("4 2 2 3 4"))
    assert not shows_the_whole_picture(called)


@pytest.mark.parametrize(
    "shrinking",
    [
        [moves.SetHand("Cy", 0)],
        [moves.Leave("Cy"), moves.Reroll()],
        [moves.EndRound("Cy", -1)],
        [moves.EndNow(), moves.Start(("Ana", "Ben"), dice=(3, 2))],
    ],
)
def test_nor_does_taking_a_cup_out_of_play_until_the_camera_has_seen_a_round(session, shrinking):
    for command in (moves.Start(("Ana", "Ben", "Cy"), dice=(3, 2, 1)), *shrinking):
        session.do(command)
    for faces, whole in (("4 4 2 3 5", False), ("4 4 2 3", True)):
        session.do(moves.PlaceBid(Bid(2, 4)))
        session.do(moves.MakeCall("dudo"))
        see(session, readings(faces))
        assert shows_the_whole_picture(session) == whole


class Reads:
    """A reader that finds these faces at these places. Two faces are a die in doubt."""

    def __init__(self, *dice):
        self.dice = [Die(x, y, 30, tuple(np.mean([certainly(f) for f in faces], 0))) for faces, x, y in dice]

    def candidates(self, *_):
        return self.dice


def photograph(session, reader, photo=WHITE, seat=None):
    judge_photo(session, reader, photo, session.snapshot.view.revision, seat)
    return session.snapshot


def test_a_photograph_is_kept_whole_with_the_place_where_a_die_was_missed(called):
    photograph(called, Reads(([4], 50, 50), ([4], 90, 50), ([2], 130, 50), ([2], 500, 300)))
    assert (called.snapshot.view.ruling.unseen, shows_the_whole_picture(called)) == (1, True)


def test_a_retaken_hand_joins_the_picture_of_the_others(called):
    whole = Reads(([4], 50, 50), ([2], 90, 50), ([2], 130, 50), ([3], 460, 300), ([2, 4], 500, 300))
    assert photograph(called, whole).view.question.owner == "Ben"
    snapshot = photograph(called, Reads(([3], 50, 50), ([2, 4], 90, 50)), WHITE // 2, seat=2)
    brightness = [(reading.owner, round(snapshot.crops[reading.id].mean())) for reading in snapshot.view.dice]
    assert brightness == [("Ana", 255)] * 3 + [("Ben", 127)] * 2
    assert called.evidence.picture(snapshot.photo)


def test_a_set_is_learnt_by_a_showing_and_changed_by_hand(session, reader):
    assert session.dice_sets() == ((), True)
    with pytest.raises(RefusedError):
        session.show_dice([], 6)
    session.show_dice(reader.candidates(picture("EEE")), 6)
    (shown,), wants_showing = session.dice_sets()
    assert (shown.face, wants_showing) == (6, False)
    session.set_picture(shown.colour, 1)
    assert session.dice_sets()[0][0].face == 1
