"""What covers the table: the arms in this frame, and the cups as they have stood and moved through the round."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tabletop.arrays import Array
from tabletop.reveal import thresholds as t
from tabletop.reveal.viewpoint import Viewpoint
from tabletop.vision.cups import Sight

_ROUND = np.append(np.exp(2j * np.pi * np.arange(10) / 10), 0)
_COVERED, _OPEN = 0.5, 0.25
_NOISE_AND_PLAIN = 0.15, 0.65
_MOST_CUPS = 200


@dataclass(eq=False)
class SeenCup:
    """A cup at one place. One that moves is seen as a trail of these."""

    place: complex
    came: float
    seen: float
    chance: float = 0
    """The best that it has looked like a cup that stands mouth down."""
    left: float = math.inf
    """When its place was seen without it. A hand that rests on it ends nothing."""

    @property
    def stood(self) -> bool:
        return self.seen - self.came >= t.STANDING_S


def _believed(chance: float) -> float:
    """The network gives a little to open hands and glasses, and seldom its all to a cup."""
    return float(np.interp(chance, _NOISE_AND_PLAIN, (0, 1)))


class Cover:
    """Places are on the table, and `edge` is a die's."""

    def __init__(self) -> None:
        self._cups: list[SeenCup] = []
        self._gone: list[SeenCup] = []
        self._covered: Array = np.zeros((1, 1), np.float32)
        self._cell, self._viewpoint, self._edge = 1.0, Viewpoint(), 1.0

    def see(self, sight: Sight, viewpoint: Viewpoint, edge: float, now: float) -> None:
        self._covered, self._cell = np.maximum(sight.arms, sight.cup_map), sight.cell
        self._viewpoint, self._edge = viewpoint, edge
        for cup in sight.cups:
            place = viewpoint.on_table(complex(cup.x, cup.y))
            known = next((c for c in self._near(place, t.CUP_STILL) if c.left > now), None)
            if known is None:
                self._cups.append(known := SeenCup(place, now, now))
            known.seen, known.chance = now, max(known.chance, _believed(cup.chance * cup.down))
        for known in self._cups:
            if known.seen < now < known.left and (self.open_at(known.place) or self._moved_on(known, now)):
                known.left = now
        self._gone = [cup for cup in {*self._gone, *self._cups} if cup.stood and 0 <= now - cup.left < t.DRAGGED_S]
        self._cups = [cup for cup in self._cups if now - cup.left < t.COVERED_S][-_MOST_CUPS:]

    def _moved_on(self, cup: SeenCup, now: float) -> bool:
        """Another cup is where it would have to be, or it was only passing."""
        in_its_way = any(other.seen == now for other in self._near(cup.place, t.UNDER_THE_CUP))
        return (in_its_way and cup.stood) or (cup.seen == cup.came and now - cup.seen > t.COVERED_S)

    def _near(self, place: complex, edges: float) -> list[SeenCup]:
        return [cup for cup in self._cups if abs(cup.place - place) < edges * self._edge]

    def _most(self, places: Array) -> float:
        spots = (places * self._viewpoint.turn + self._viewpoint.shift) / self._cell
        rows, columns = self._covered.shape
        row, column = spots.imag.astype(int).clip(0, rows - 1), spots.real.astype(int).clip(0, columns - 1)
        return float(self._covered[row, column].max())

    def open_at(self, place: complex) -> bool:
        """Whether a die at this place would be seen."""
        return self._most(place + 0.6 * self._edge * _ROUND) < _OPEN

    def clear_round(self, place: complex) -> bool:
        """Whether nothing could hide a die of a hand that lies here."""
        return self._most(place + t.ROUND_A_HAND * self._edge * _ROUND) < _COVERED

    def cup_was_on(self, place: complex) -> float:
        """The chance that a cup has just come off this place, having stood there or been dragged there."""
        return max((cup.chance for cup in self._near(place, t.UNDER_THE_CUP)), default=0)

    def cup_dragged_to(self, place: complex, uncovered: Sequence[complex]) -> float:
        """The same for a cup that stood nearby and has just gone, with none of the `uncovered` dice where it was."""
        near = (cup for cup in self._gone if abs(cup.place - place) < t.DRAGGED * self._edge)
        empty = (cup for cup in near if all(abs(cup.place - die) > t.IN_A_CUP * self._edge for die in uncovered))
        return t.DRAGGED_SHARE * max((cup.chance for cup in empty), default=0)

    def cup_stands_on(self, place: complex, since: float) -> bool:
        """Whether a cup has plainly stood over this very place for a while since then."""
        return any(
            c.stood and c.chance > _COVERED and c.seen - since > t.GLIMPSE_S for c in self._near(place, t.IN_A_CUP)
        )

    def cup_round(self, place: complex, since: float) -> bool:
        """Whether a cup has stayed at this very place since then, so that dice seen here lie in it."""
        return any(cup.stood and cup.seen - since > t.SLIDING_S for cup in self._near(place, t.IN_A_CUP))

    def cups_beside(self, place: complex, since: float, until: float) -> set[SeenCup]:
        """Those that came down between these times at the seat that this place is at, and have not been seen to go."""
        beside = set(self._near(place, t.BESIDE_THE_CUP)) - set(self._near(place, t.UNDER_THE_CUP))
        return {cup for cup in beside if since < cup.came < until and cup.stood and math.isinf(cup.left)}

    def cups_down(self) -> int:
        return sum(cup.stood and math.isinf(cup.left) and cup.chance > _COVERED for cup in self._cups)
