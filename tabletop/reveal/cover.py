"""What covers the table: the arms in this frame, and the cups as they have stood and moved through the round."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from tabletop.arrays import Array
from tabletop.reveal import thresholds as t
from tabletop.reveal.long_covered import LongCovered
from tabletop.reveal.viewpoint import Viewpoint
from tabletop.vision.cups import Sight

_ROUND = np.append(np.exp(2j * np.pi * np.arange(10) / 10), 0)
_A_CUP = 0.5
_NOISE_AND_PLAIN = 0.15, 0.65
_MOST_CUPS = 200


@dataclass(eq=False)
class SeenCup:
    """A cup at one place. One that moves is seen as a trail of these."""

    place: complex
    came: float
    seen: float
    from_under_something: bool = False
    """Its place had long been covered when it was first seen."""
    chance: float = 0
    """The best that it has looked like a cup that stands mouth down."""
    any_pose: float = 0
    """The best that it has looked like a cup at all."""
    left: float = math.inf
    """When its place was seen without it. A hand that rests on it ends nothing."""
    uncovered_at: float = -math.inf
    """When a die last came into view at its place."""

    @property
    def stood(self) -> bool:
        return self.seen - self.came >= t.STANDING_S

    @property
    def stayed(self) -> bool:
        """The same, or it was seen twice and a hand has hidden its place since."""
        return self.stood or (self.seen > self.came and self.left - self.came > t.COVERED_S)

    @property
    def tilted(self) -> bool:
        return self.chance < self.any_pose / 2

    @property
    def may_have_stood_unseen(self) -> bool:
        return self.from_under_something and self.chance >= t.A_TRACE_OF_A_CUP and math.isinf(self.left)

    @property
    def held_dice(self) -> float:
        """The chance that it is a cup which stood on dice, if dice come from under it. Its pose is often mistaken."""
        return max(self.chance, t.ANY_POSE * self.any_pose * self.stayed)


def _believed(chance: float) -> float:
    """The network gives a little to open hands and glasses, and seldom its all to a cup."""
    return float(np.interp(chance, _NOISE_AND_PLAIN, (0, 1)))


class Cover:
    """Places are on the table, and `edge` is a die's."""

    def __init__(self) -> None:
        self._cups: list[SeenCup] = []
        self._gone: list[SeenCup] = []
        self._glimpsed: deque[SeenCup] = deque(maxlen=_MOST_CUPS)
        self.lying = LongCovered()
        self._covered: Array = np.zeros((1, 1), np.float32)
        self._cell, self._viewpoint, self._edge, self._now = 1.0, Viewpoint(), 1.0, -math.inf

    def see(self, sight: Sight, viewpoint: Viewpoint, edge: float, now: float) -> None:
        self._covered, self._cell = sight.covered, sight.cell
        self._viewpoint, self._edge, self._now = viewpoint, edge, now
        self.lying.see(sight, viewpoint, edge, now)
        for cup in sight.cups:
            place = viewpoint.on_table(complex(cup.x, cup.y))
            known = next((c for c in self._near(place, t.CUP_STILL) if c.left > now), None)
            if known is None:
                self._cups.append(known := SeenCup(place, now, now, self.lying.before(place, now) > 0))
                self._glimpsed.append(known)
            known.seen, known.chance = now, max(known.chance, _believed(cup.chance * cup.down))
            known.any_pose = max(known.any_pose, _believed(cup.chance))
        for known in self._cups:
            if known.seen < now < known.left and (self.open_at(known.place) or self._moved_on(known, now)):
                known.left = now
        self._gone = [cup for cup in {*self._gone, *self._cups} if cup.stayed and 0 <= now - cup.left < t.DRAGGED_S]
        self._cups = [cup for cup in self._cups if now - cup.left < t.COVERED_S][-_MOST_CUPS:]

    def _moved_on(self, cup: SeenCup, now: float) -> bool:
        """Another cup is where it would have to be, or it was only passing."""
        in_its_way = (other for other in self._near(cup.place, t.UNDER_THE_CUP) if other.seen == now)
        touching = (other for other in self._near(cup.place, 2 * t.IN_A_CUP) if other.seen == now)
        replaced = any(other.stood and other.chance > _A_CUP and other.came > cup.seen for other in touching)
        passed = cup.seen == cup.came and now - cup.seen > t.COVERED_S
        return replaced or passed or any(cup.stood or other.stood for other in in_its_way)

    def _near(self, place: complex, edges: float) -> list[SeenCup]:
        return [cup for cup in self._cups if abs(cup.place - place) < edges * self._edge]

    def _chances(self, places: Array) -> Array:
        spots = (places * self._viewpoint.turn + self._viewpoint.shift) / self._cell
        rows, columns = self._covered.shape
        row, column = spots.imag.astype(int).clip(0, rows - 1), spots.real.astype(int).clip(0, columns - 1)
        return np.asarray(self._covered[row, column])

    def open_at(self, place: complex) -> bool:
        """Whether a die at this place would be seen."""
        return bool(self._chances(place + 0.6 * self._edge * _ROUND).max() < t.OPEN)

    def hides_all_round(self, place: complex) -> bool:
        """Whether what looks like bare table here is a sleeve of the same colour."""
        return bool(self._chances(place + self._edge * _ROUND).min() > t.LIKELY)

    def clear_round(self, place: complex) -> bool:
        """Whether nothing could hide a die of a hand that lies here."""
        return bool(self._chances(place + t.ROUND_A_HAND * self._edge * _ROUND).max() < t.COVERED)

    def cups_over(self, place: complex) -> list[SeenCup]:
        """Those that may just have come off this place, having stood there or been dragged there."""
        return self._near(place, t.UNDER_THE_CUP)

    def cup_stood_near(self, place: complex) -> bool:
        """Whether one was made out there just now, so that its foot is known and its outline adds nothing."""
        stood = (cup for cup in (*self._cups, *self._gone) if cup.stood and cup.chance > _A_CUP)
        return any(abs(cup.place - place) < t.TWO_CUPS * self._edge for cup in stood)

    def cup_came_off_others(self, place: complex) -> bool:
        """Whether this seat's cup stood over other dice, and has just come off them."""
        beside = set(self._near(place, t.TWO_CUPS)) - set(self.cups_over(place))
        return any(cup.stood and self._now - cup.uncovered_at < t.TOGETHER_S for cup in beside)

    def cup_glimpsed_over(self, place: complex, since: float) -> bool:
        """Whether a cup has been at this place since then, however briefly it showed from under a hand."""
        cups = (cup for cup in self._glimpsed if cup.seen > since and cup.any_pose > _A_CUP)
        return any(
            abs(cup.place - place) < (t.UNDER_THE_CUP if cup.tilted else t.IN_A_CUP) * self._edge for cup in cups
        )

    def came_off_a_die(self, place: complex, edges: float) -> None:
        """A die has come into view here, so the cups within this distance were not dragged away with their dice."""
        for cup in self._near(place, edges):
            cup.uncovered_at = self._now

    def cups_dragged_to(self, place: complex) -> list[SeenCup]:
        """Those that stood nearby and may just have been dragged here, leaving no die where they were."""
        near = (cup for cup in self._gone if abs(cup.place - place) < t.DRAGGED * self._edge)
        return [cup for cup in near if self._now - cup.uncovered_at > t.DRAGGED_S]

    def cup_stands_on(self, place: complex, since: float) -> bool:
        """Whether a cup has plainly stood over this very place for a while since then."""
        return any(
            c.stood and c.held_dice > _A_CUP and c.seen - since > t.GLIMPSE_S for c in self._near(place, t.IN_A_CUP)
        )

    def stands_again(self, cup: SeenCup) -> bool:
        """Whether it was back at its place too soon to have been dragged off, lifted and put down there."""
        back = (other for other in self._near(cup.place, t.CUP_STILL) if 0 <= other.came - cup.left < t.STANDING_S)
        return any(other.stood and other.chance > _A_CUP for other in back)

    def cup_round(self, place: complex, since: float) -> bool:
        """Whether a cup has stayed at this very place since then, so that dice seen here lie in it."""
        return any(cup.stood and cup.seen - since > t.SLIDING_S for cup in self._near(place, t.IN_A_CUP))

    def cups_beside(self, place: complex, since: float, until: float) -> set[SeenCup]:
        """Those that came down between these times at the seat that this place is at, and have not been seen to go."""
        beside = set(self._near(place, t.BESIDE_THE_CUP)) - set(self._near(place, t.UNDER_THE_CUP))
        return {cup for cup in beside if since < cup.came < until and cup.stood and math.isinf(cup.left)}

    def new_cups(self) -> list[SeenCup]:
        return [cup for cup in self._cups if self._now - cup.came < t.GLIMPSE_S and cup.any_pose > _A_CUP]

    def _stands_beside(self, place: complex) -> bool:
        """Whether this seat's cup was plainly seen to stand, and not on this place."""
        at_the_seat = [cup for cup in self._near(place, t.TWO_CUPS) if cup.stayed and cup.chance > _A_CUP]
        return bool(at_the_seat) and not set(at_the_seat) & set(self.cups_over(place))

    def cups_tilted_by(self, place: complex) -> set[SeenCup]:
        """Those that may just have been tilted away from a die at this place. The hand that peeks uncovers others."""
        if self._stands_beside(place):
            return set()
        return {cup for cup in self.new_cups() if cup.tilted and abs(cup.place - place) < t.TWO_CUPS * self._edge}

    def standing(self) -> list[SeenCup]:
        """The cups that have stayed at one place, and have not been seen to go."""
        return [cup for cup in self._cups if cup.stayed and math.isinf(cup.left) and cup.held_dice > _A_CUP]

    def cups_down(self) -> int:
        """How many of those are plainly mouth down."""
        return sum(cup.stood and cup.chance > _A_CUP for cup in self.standing())
