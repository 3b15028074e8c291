"""How long each part of the table has been covered.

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

    def see(self, covered: Array, cell: float, viewpoint: Viewpoint, edge: float, now: float) -> None:
        if covered.shape != self._places.shape:
            rows, columns = np.indices(covered.shape) + 0.5
            self._places, self._cell = (columns + 1j * rows) * cell, cell
            self._since, self._began, self._ended = (np.full(covered.shape, -math.inf) for _ in range(3))
        self._edge = edge
        spots = (self._places * viewpoint.turn + viewpoint.shift) / cell - (0.5 + 0.5j)
        x, y = spots.real.astype(np.float32), spots.imag.astype(np.float32)
        is_open = cv2.remap(covered, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE) < t.OPEN
        long = ~is_open & (now - self._since >= t.COVERED_S)
        self._began[long], self._ended[long] = self._since[long], now
        self._since[is_open] = now

    def before(self, place: complex, time: float) -> float:
        """For how long this place had been covered when a die showed there at this time, if that was long."""
        rows, columns = self._places.shape
        at = (
            min(max(int(place.imag / self._cell), 0), rows - 1),
            min(max(int(place.real / self._cell), 0), columns - 1),
        )
        return float(time - self._began[at]) if time - self._ended[at] <= t.GLIMPSE_S else 0

    def cleared(self, place: complex, since: float) -> bool:
        """Whether what had long lain at the seat that this place is at has all left it since this time."""
        near = abs(self._places - place) < t.DRAGGED * self._edge
        stayed, left = self._since < since, (self._since > self._ended) & (self._ended > since)
        left &= self._began < self._ended - t.SHAKE_S  # a fist that rattles dice stays for less
        return not _room_for_a_cup(near & stayed) and _room_for_a_cup(near & left)


def _room_for_a_cup(cells: Array) -> bool:
    return bool(cv2.erode(cells.view(np.uint8), _PART_OF_A_CUP).any())
