"""How long each part of the table has been covered, and for how much of that time by a cup.

A cup that is down hides one patch from the slam to the lift. That holds where the cup itself is not made out, as under
a hand that rests on it.
"""

from __future__ import annotations

import math

import cv2
import numpy as np

from tabletop.arrays import Array
from tabletop.reveal import thresholds as t
from tabletop.reveal.viewpoint import Viewpoint
from tabletop.vision.cups import Sight

_PART_OF_A_CUP = np.ones((2, 2), np.uint8)


class LongCovered:
    """Its cells lie still on the table, where the first picture had them."""

    def __init__(self) -> None:
        self._places: Array = np.zeros((0, 0), complex)
        self._cell = self._edge = 1.0
        self._since: Array = np.zeros((0, 0))
        """When each cell was last seen open."""
        self._began: Array = self._since
        self._ended: Array = self._since
        """The last long spell for which it was covered."""
        self._cup_s: Array = self._since
        self._cup_s_in_the_spell: Array = self._since
        """For how long it has shown part of a cup since it was open, and did in that spell."""
        self._now = -math.inf

    def see(self, sight: Sight, viewpoint: Viewpoint, edge: float, now: float) -> None:
        if (shape := sight.covered.shape) != self._places.shape:
            rows, columns = np.indices(shape) + 0.5
            self._places, self._cell, self._now = (columns + 1j * rows) * sight.cell, sight.cell, now
            self._since, self._began, self._ended = (np.full(shape, -math.inf) for _ in range(3))
            self._cup_s, self._cup_s_in_the_spell = np.zeros(shape), np.zeros(shape)
        spots = (self._places * viewpoint.turn + viewpoint.shift) / sight.cell - (0.5 + 0.5j)
        x, y = spots.real.astype(np.float32), spots.imag.astype(np.float32)
        covered, cup = (
            cv2.remap(chances, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            for chances in (sight.covered, sight.cup_map)
        )
        is_open = covered < t.OPEN
        long = ~is_open & (now - self._since >= t.COVERED_S)
        self._cup_s[cup > t.COVERED] += min(now - self._now, t.IDLE_GAP_S)
        self._began[long], self._ended[long], self._cup_s_in_the_spell[long] = self._since[long], now, self._cup_s[long]
        self._since[is_open], self._cup_s[is_open] = now, 0
        self._edge, self._now = edge, now

    def _at(self, place: complex) -> tuple[int, int]:
        rows, columns = self._places.shape
        return (
            min(max(int(place.imag / self._cell), 0), rows - 1),
            min(max(int(place.real / self._cell), 0), columns - 1),
        )

    def before(self, place: complex, time: float) -> float:
        """For how long this place had been covered when a die showed there at this time, if that was long."""
        at = self._at(place)
        return float(time - self._began[at]) if time - self._ended[at] <= t.GLIMPSE_S else 0

    def cup_left(self, place: complex, since: float) -> bool:
        """Whether part of a cup long showed at this place, in a spell that ended since then, and no part has stayed."""
        at = self._at(place)
        if self._ended[at] < since or self._cup_s_in_the_spell[at] < t.STANDING_S:
            return False
        return bool(self._cup_s[abs(self._places - place) < t.SPILT * self._edge].max(initial=0) < t.STANDING_S)

    def cleared(self, place: complex, since: float) -> bool:
        """Whether what had long lain at the seat that this place is at has all left it since this time."""
        near = abs(self._places - place) < t.DRAGGED * self._edge
        stayed, left = self._since < since, (self._since > self._ended) & (self._ended > since)
        left &= self._began < self._ended - t.SHAKE_S  # a fist that rattles dice stays for less
        return not _room_for_a_cup(near & stayed) and _room_for_a_cup(near & left)


def _room_for_a_cup(cells: Array) -> bool:
    return bool(cv2.erode(cells.view(np.uint8), _PART_OF_A_CUP).any())
