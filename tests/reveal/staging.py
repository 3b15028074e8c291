"""Steps that the tests which drive the referee from frames have in common."""

import math

from benchmarks.simulated_game import SimulatedGame
from tabletop.reveal.identity import Followed
from tabletop.reveal.tracks import Track
from tabletop.vision.die import Die

EDGE = 10


class StagedGame(SimulatedGame):
    """Its calls are pressed `late_s` after they are said."""

    late_s, _press_at = 0, math.inf

    def call(self, kind="dudo"):
        self._press_at = self.now + self.late_s
        self.wait(0)

    def wait_until(self, end, or_verdict=False):
        if self._press_at <= end:
            super().wait_until(self._press_at)
            self._press_at = math.inf
            super().call()
        super().wait_until(end, or_verdict)

    def finish(self, and_then=3):
        super().finish(and_then + self.late_s)


def die_at(edges, came, face=5, **evidence):
    die = Die(edges * EDGE, 0, EDGE, tuple(float(other == face) for other in range(1, 7)), 1)
    return Followed((Track(edges, complex(die.x), die, None, came, came, came, None, at_rest=True, **evidence),))


def call_one_too_many(table, face=3):
    """A bid that fails by one die, so that it takes every hand to settle it and one false die to turn it."""
    table.bid(table.matching(face) + 1, face)
    table.call()


def reveal_a_stack(table, face, unstacked_after_s):
    """Of two players, the first has a stack, and lifts its top die off so long after the cup."""
    ana, ben = table.players
    ana.deal(ana.faces, stacked=True)
    table.bid(3, face)
    table.call()
    ben.lift(table.now)
    ana.unstack(ana.lift(table.now) + unstacked_after_s)
    table.finish()


def ruled_on(table):
    """The faces that the camera's verdict rests on. The table must not have been asked anything."""
    assert table.ruling, table.asked
    assert not table.asked
    return faces(table.ruling.dice)


def asking(table):
    """The question that stands in place of a verdict, and whom it is about."""
    assert table.ruling is None
    return table.view.question.note.key, table.view.question.owner


def faces(readings):
    return sorted(reading.die.face for reading in readings)


def dealt(table):
    return sorted(face for player in table.players for face in player.faces)


def dice_held(table):
    return [player.dice for player in table.game.players]


def play_a_round(table, next_hands):
    """The opener loses a die, and by then the camera has seen who sits where."""
    call_one_too_many(table)
    table.people.lift(table.now)
    table.finish()
    assert ruled_on(table) == dealt(table)
    table.pay()
    table.shake(next_hands)
    table.wait(2)


def count_by_eye(table, next_hands):
    """The cups come up, and the table counts, pays and shakes for itself."""
    table.wait_until(table.people.lift(table.now) + 2)
    table.pay([len(hand) for hand in next_hands])
    table.shake(next_hands)
