"""Awkward orders of events, on frames so plain that a few lines read them perfectly."""

import cv2
import numpy as np
import pytest

from tabletop.referee import commands, moves
from tabletop.referee.referee import Referee
from tabletop.reveal.layout import Layout
from tabletop.reveal.report import Report, numbered
from tabletop.reveal.watcher import Watcher
from tabletop.rules import Bid
from tabletop.vision.die import Die

EDGE = 16


def die(face, x=0, y=0, chance=1.0):
    return Die(x, y, EDGE, tuple(chance if other == face else (1 - chance) / 5 for other in range(1, 7)))


class Squares:
    """A die is a red square whose blue gives its face."""

    def candidates(self, picture, die_px=None, emblem=1):
        _, _, stats, middles = cv2.connectedComponentsWithStats((picture[..., 2] == 255).view(np.uint8))
        whole = middles[stats[:, cv2.CC_STAT_AREA] == EDGE * EDGE].tolist()
        return [die(picture[int(y), int(x), 0] // 40, x, y) for x, y in whole]


def hand(left, top, faces):
    return [(left + 22 * (n % 3), top + 22 * (n // 3), int(face)) for n, face in enumerate(faces)]


ANA, BEN = hand(30, 30, "23466"), hand(300, 150, "55234")


class Table:
    def __init__(self, *dice, lying=()):
        self.referee, self.watcher, self.now = Referee(), Watcher(Squares(), Layout(EDGE)), 0
        self.do = self.referee.do
        self.do(moves.Start(("Ana", "Ben"), dice=dice))
        self.show(lying, 1)

    @property
    def view(self):
        return self.referee.view()

    def show(self, dice, seconds):
        picture = np.full((240, 400, 3), 60, np.uint8)
        for x, y, face in dice:
            picture[y : y + EDGE, x : x + EDGE] = (face * 40, 200, 255)
        for _ in range(round(seconds * 4)):
            self.now += 0.25
            self.referee.see(self.watcher.look(picture, self.now, self.referee.context))

    def bid(self, quantity):
        self.do(moves.PlaceBid(Bid(quantity, 5)))

    def dudo(self):
        self.do(moves.MakeCall("dudo"))

    def plays_a_clean_round(self, ana, ben):
        self.bid(1)
        self.show([], 2)
        self.dudo()
        self.show(hand(35, 39, ana) + hand(295, 141, ben), 1.5)
        return self.view.ruling is not None and not self.view.ruling.unseen


@pytest.mark.parametrize(("anas_dice", "seconds"), [(5, 0), (5, 0.25), (5, 1), (2, 1), (2, 10), (2, 30)])
def test_a_call_never_shows_a_hand_that_was_only_peeked_at(anas_dice, seconds):
    table = Table(anas_dice, 5)
    table.bid(4)
    table.show(BEN, 1)
    table.show([], seconds)
    table.dudo()
    table.show([], 3)
    assert (table.view.dice, table.view.ruling, table.referee.log.kept or ()) == ((), None, ())


def test_nor_does_a_second_call_show_what_is_hidden_again():
    table = Table(5, 5)
    table.bid(4)
    table.dudo()
    table.show(BEN, 1)
    table.do(commands.Undo())
    table.show([], 1)
    table.dudo()
    table.show([], 1)
    assert table.view.dice == ()


@pytest.mark.parametrize("bids", [0, 1])
def test_a_spilt_roll_does_not_settle_the_one_after_it(bids):
    table = Table(5, 5)
    table.bid(2)
    table.show(ANA + BEN, 1)
    table.show([], 8 if bids else 60)
    for _ in range(bids):
        table.bid(3)
    table.show([], 1)
    table.dudo()
    table.show([], 3)
    assert table.view.ruling is None
    table.show(hand(35, 39, "55522") + hand(295, 141, "55666"), 1)
    assert table.view.ruling.verdict.count == 5


def test_too_many_dice_do_not_become_a_verdict_when_some_are_moved():
    table = Table(4, 5)
    table.bid(2)
    table.dudo()
    table.show(ANA + BEN, 4)
    table.show([*ANA, *BEN[2:], (200, 100, 5)], 2)
    assert table.view.ruling is None
    table.show([*ANA, *BEN[2:], (200, 100, 5), (178, 100, 5)], 4)
    assert table.view.question.note.key == "too-many"


def test_after_an_outage_the_next_roll_does_not_settle_the_call():
    table = Table(5, 5)
    table.bid(2)
    table.dudo()
    table.show([], 0.5)
    table.now += 20
    table.show([], 3)
    table.show(ANA + BEN, 4)
    assert (table.view.ruling, table.view.offers_ok) == (None, True)
    table.do(commands.TrustCamera())
    table.show(ANA + BEN, 1)
    assert table.view.ruling.verdict.count == 2


def test_dice_that_lay_at_the_seats_at_start_up_do_not_haunt_the_game():
    table = Table(5, 5, lying=ANA + BEN)
    table.show([], 11)
    assert table.plays_a_clean_round("52233", "44666")


def test_settling_again_after_an_undo_leaves_the_next_round_clean():
    table = Table(5, 5)
    table.bid(2)
    table.dudo()
    table.show(ANA + BEN, 1)
    table.do(commands.Undo())
    table.show(ANA + BEN, 1)
    table.do(moves.GiveCount(2))
    table.show(ANA + BEN, 1)
    table.show([], 4)
    assert table.plays_a_clean_round("52233", "4466")


def test_a_photograph_stands_against_the_camera_and_keeps_its_guard():
    table = Table(5, 5)
    table.bid(2)
    table.dudo()
    table.referee = Referee(table.referee.log)
    table.referee.do(commands.Judge(numbered([die(5)])))
    table.show(ANA + BEN, 2)
    assert (len(table.view.dice), table.view.question.note.key) == (1, "missing")
    table.referee.do(commands.Undo())
    table.show(ANA + BEN, 2)
    assert (table.view.ruling, table.view.offers_ok) == (None, True)


def test_adding_a_die_makes_other_pages_stale():
    table = Table(5, 5)
    table.bid(2)
    table.dudo()
    table.show(ANA + BEN[2:], 4)
    revision = table.view.revision
    table.do(commands.AddDie(5))
    assert table.view.revision != revision


def test_undo_takes_back_a_mistyped_face():
    table, readings = Table(1, 2), numbered([die(5), die(2, chance=0.5), die(2, chance=0.6)])
    table.bid(2)
    for _ in range(2):
        table.dudo()
        table.referee.see(Report(table.referee.context, readings, waited=True))
        assert table.view.question.die == 2
        table.do(commands.CorrectDie(2, 3))
        table.do(commands.Undo())


def test_a_call_logged_before_the_last_round_is_scooped_is_settled_by_its_own_dice():
    table = Table(5, 5)
    table.bid(2)
    table.dudo()
    table.show(ANA + BEN, 1)
    table.bid(3)
    table.dudo()
    table.show(ANA + BEN, 2)
    assert table.view.ruling is None
    table.show([], 3)
    table.show(hand(30, 30, "55566") + hand(300, 150, "5622"), 1)
    assert table.view.ruling.verdict.count == 4
