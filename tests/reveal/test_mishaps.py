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
from tabletop.vision.cups import Cup, Sight
from tabletop.vision.die import Die

EDGE = 16


def die(face, x=0, y=0, chance=1.0):
    return Die(x, y, EDGE, tuple(chance if other == face else (1 - chance) / 5 for other in range(1, 7)))


class Squares:
    """A die is a red square whose blue gives its face."""

    reads = 0

    def in_parts(self, picture, parts, die_px, emblem):
        self.reads += 1
        _, _, stats, middles = cv2.connectedComponentsWithStats((picture[..., 2] == 255).view(np.uint8))
        whole = middles[stats[:, cv2.CC_STAT_AREA] == EDGE * EDGE]
        wanted = [spot for part in parts for spot in whole[part.wants(whole)].tolist()]
        return [die(picture[int(y), int(x), 0] // 40, x, y) for x, y in wanted]

    def flatness(self, picture, die, normal):
        return 2


class Patches:
    """A cup is a green patch, and there are no arms."""

    def look(self, picture, die_px):
        covered = (picture[::EDGE, ::EDGE, 1] == 130).astype(np.float32)
        middles = [(left + CUP // 2 - 15, top + CUP // 2 - 20) for left, top in SEATS]
        return Sight(
            tuple(Cup(x, y, CUP / 2, 0.9) for x, y in middles if picture[y, x, 1] == 130), covered * 0, covered, EDGE
        )


def hand(left, top, faces):
    return [(left + 22 * (n % 3), top + 22 * (n // 3), int(face)) for n, face in enumerate(faces)]


SEATS, CUP = ((10, 10), (280, 120)), 110
ANA, BEN = hand(30, 30, "23466"), hand(300, 150, "55234")


class Table:
    def __init__(self, *dice, lying=(), cups=SEATS, **layout):
        self.cups = cups
        self.reader = Squares()
        self.referee, self.watcher, self.now = Referee(), Watcher(self.reader, Patches(), Layout(EDGE, **layout)), 0
        self.do = self.referee.do
        self.do(moves.Start(("Ana", "Ben"), dice=dice))
        self.show(lying, 1)

    @property
    def view(self):
        return self.referee.view()

    def show(self, dice, seconds):
        """A cup stands at each seat that shows no die."""
        picture = np.full((240, 400, 3), 60, np.uint8)
        for left, top in self.cups:
            if not any(0 <= x - left < CUP and 0 <= y - top < CUP for x, y, _ in dice):
                picture[top : top + CUP, left : left + CUP] = (20, 130, 30)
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
    table.show(hand(35, 39, "55522") + hand(295, 141, "55666"), 2)
    assert table.view.ruling.verdict.count == 5


def test_too_many_dice_do_not_become_a_verdict_when_some_are_moved():
    table = Table(4, 5)
    table.bid(2)
    table.dudo()
    table.show(ANA + BEN, 4)
    table.show([*ANA, *BEN[2:], (200, 100, 5)], 2)
    assert table.view.ruling is None
    table.show([*ANA, *BEN[2:], (200, 100, 5), (178, 100, 5)], 4)
    assert table.view.question.note.key == "too-many-strays"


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
    table.dudo()
    for _ in range(2):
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


def test_the_last_rounds_dice_never_settle_this_round():
    table = Table(5, 5)
    assert table.plays_a_clean_round("52233", "44666")
    table.bid(1)
    table.dudo()
    table.show(hand(35, 39, "5223") + hand(295, 141, "44666"), 7)
    assert (len(table.referee.log.verdicts), table.view.dice) == (1, ())


def test_the_next_rounds_dice_never_settle_this_round():
    table = Table(5, 5)
    table.bid(3)
    table.dudo()
    table.show(ANA + BEN[:4], 3)
    table.show([], 8)
    table.show(hand(35, 39, "55555") + hand(295, 141, "55555"), 4)
    assert (table.view.ruling, table.view.question.note.key) == (None, "did-it-hold")


@pytest.mark.parametrize("seconds", [0.5, 3, 15])
def test_a_call_logged_after_the_dice_have_gone_is_judged_on_them(seconds):
    table = Table(5, 5)
    table.bid(3)
    table.show(ANA + BEN, 2)
    table.show([], seconds)
    table.dudo()
    table.show([], 7)
    assert table.view.ruling.verdict.count == 2


def test_after_an_undone_verdict_the_same_dice_are_read_again_on_ok():
    table = Table(5, 5)
    table.bid(2)
    table.dudo()
    table.show(ANA + BEN, 20)
    table.do(commands.Undo())
    table.show(ANA + BEN, 3)
    assert table.view.ruling is None
    table.do(commands.TrustCamera())
    table.show(ANA + BEN, 1)
    assert table.view.ruling.verdict.count == 2


@pytest.mark.parametrize(("answer", "count"), [(commands.TrustCamera(), 2), (commands.Deny(), 5)])
def test_dice_of_unknown_past_count_only_once_the_table_vouches_for_them(answer, count):
    table = Table(5, 5, lying=ANA + BEN)
    table.bid(2)
    table.dudo()
    table.show(ANA + BEN, 3)
    assert (table.view.ruling, table.view.dice, table.view.offers_no) == (None, (), True)
    table.do(answer)
    table.show(ANA + BEN, 3)
    if not table.view.ruling:
        assert not table.view.offers_no
        table.show([], 4)
        table.show(hand(35, 39, "55522") + hand(295, 141, "55666"), 2)
    assert table.view.ruling.verdict.count == count


def test_dice_in_the_discard_zone_are_left_out_whenever_they_came():
    table = Table(2, 2, discard_zone=(0.35, 0.2, 0.65, 0.8))
    table.bid(2)
    table.dudo()
    table.show(hand(160, 100, "555"), 7)
    assert (table.view.ruling, table.view.question.note.key) == (None, "none-seen")


@pytest.mark.parametrize("cups", [(), SEATS])
def test_thrown_dice_are_counted_unless_cups_are_down(cups):
    table = Table(2, 2, cups=cups)
    table.show([], 2)
    table.bid(3)
    table.dudo()
    table.show([(140, 20, 5), (230, 40, 5), (150, 190, 2), (200, 120, 3)], 1)
    assert (table.view.ruling and (table.view.ruling.verdict.count, table.view.ruling.unseen)) == (
        None if cups else (2, 0)
    )


def test_a_die_put_down_beside_a_short_hand_is_asked_about_and_not_counted():
    table = Table(5, 4)
    table.bid(3)
    table.dudo()
    table.show(ANA[:3] + BEN[:4], 6)
    table.show([*ANA[:3], (100, 80, 5), (60, 100, 5), *BEN[:4]], 3)
    assert (table.view.ruling, table.view.total, table.view.question.note.key[:7]) == (None, 2, "in-play")


def test_a_still_table_is_not_read_again():
    table = Table(5, 5, lying=[(200, 100, 5)])
    reads = table.reader.reads
    table.show([(200, 100, 5)], 10)
    assert table.reader.reads == reads > 0


def test_a_kept_die_never_makes_up_for_a_hidden_one():
    table = Table(5, 3)
    table.bid(2)
    table.dudo()
    table.show(ANA[:4] + BEN[:4], 4)
    assert (table.view.ruling, table.view.question.note.key[-9:]) == (None, "hand-long")
