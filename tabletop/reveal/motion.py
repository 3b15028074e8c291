"""Which parts of the table have changed since they were last read, and which are still moving."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.reveal import thresholds as t
from tabletop.reveal.bare_table import SmallFrame
from tabletop.reveal.viewpoint import CameraMotion, Viewpoint
from tabletop.vision.cups import Sight
from tabletop.vision.parts import Box

_A_STIR = 0.002
"""The share of cells that must change before the camera is suspected of having moved."""
_FEWEST_OF_A_DIE = 7
_NEIGHBOURS, _A_DIE = np.ones((3, 3), np.uint8), np.ones((5, 5), np.uint8)


def _middle(values: Array) -> float:
    """As good as the median, in a third of the time."""
    return float(np.partition(values, values.size // 2, axis=None)[values.size // 2])


def _differs(now: Array, before: Array) -> Array:
    """Cells that differ by more than noise, once a change of exposure is taken out."""
    gain = _middle((before[::6, ::6] + 4) / (now[::6, ::6] + 4))
    blue, green, red = cv2.split(cv2.absdiff(now * np.float32(gain), before))
    change = cv2.max(cv2.max(blue, green), red)
    return np.asarray(change > 5 + 0.04 * before[..., 1] + 2.5 * _middle(change[::4, ::4]))


def _without_specks(cells: Array) -> Array:
    """A die changes a patch of cells. Noise, and the edge of a hand that has shifted a little, change a few."""
    nearby = cv2.boxFilter(cells.view(np.uint8), -1, (5, 5), normalize=False)
    return np.asarray(cells & (cv2.dilate(nearby, _NEIGHBOURS) >= _FEWEST_OF_A_DIE))


def _merged(boxes: list[Box]) -> list[Box]:
    apart: list[Box] = []
    while boxes:
        a = boxes.pop()
        b = next((b for b in apart if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]), None)
        if b is None:
            apart.append(a)
        else:
            apart.remove(b)
            boxes.append((min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])))
    return apart


def _span(middle: float, half: float, cells: int) -> slice:
    return slice(min(max(int(middle - half), 0), cells - 1), max(int(middle + half), 0) + 1)


class Motion:
    """Works on a grid of cells about a quarter of a die wide. Places are in the newest picture's pixels."""

    def __init__(self, first: Picture, now: float, die_px: float | None) -> None:
        self._cell = max(2, round(die_px / 4)) if die_px else max(4, round(max(first.shape) / 288))
        cells = self._cells(first)
        self._camera = CameraMotion(self._cell)
        self.small_frame = SmallFrame(now, cells, self._cell, self._camera.viewpoint)
        self.camera_moved = self.stirred = True
        self._previous = cells.astype(np.float32)
        self._as_read = self._previous.copy()
        self._moving, self._unread = np.ones(cells.shape[:2], bool), np.ones(cells.shape[:2], bool)
        self._taken: Array = np.zeros(cells.shape[:2], np.uint8)
        self._wanted = np.ones(cells.shape[:2], bool)
        """To be read whether or not they have changed."""
        self._open: Array = np.ones(cells.shape[:2], bool)
        self._last_open = np.full(cells.shape[:2], now)

    def _cells(self, picture: Picture) -> Array:
        columns, rows = max(1, picture.shape[1] // self._cell), max(1, picture.shape[0] // self._cell)
        samples = cv2.resize(picture[: rows * self._cell, : columns * self._cell], (columns * 2, rows * 2))
        return cv2.resize(samples, (columns, rows), interpolation=cv2.INTER_AREA)

    def advance(self, picture: Picture, now: float) -> None:
        cells = self._cells(picture)
        levels = cells.astype(np.float32)
        self._moving = _differs(levels, self._previous)
        self._unread = _without_specks(_differs(levels, self._as_read))
        self.stirred = bool(self._moving.mean() > _A_STIR or self._unread.mean() > _A_STIR)
        self.camera_moved = False
        self._unread |= self._wanted
        self._previous, self.small_frame = levels, SmallFrame(now, cells, self._cell, self._camera.viewpoint)

    def see(self, sight: Sight) -> None:
        """The arms and cups in a frame that has stirred."""
        self._open = sight.covered_on(self._cell, self._open.shape) < t.COVERED
        if self._camera.advance(cv2.cvtColor(self.small_frame.cells, cv2.COLOR_BGR2GRAY), sight.covered):
            self.camera_moved = self._moving[:] = self._wanted[:] = self._unread[:] = True
            self.small_frame = replace(self.small_frame, viewpoint=self._camera.viewpoint)

    def _take_uncovered(self) -> Array:
        """Where something that had lain as long as a cup does has just come off."""
        uncovered = self._open & (self._last_open < self.small_frame.time - t.SHAKE_S)
        self._last_open[self._open] = self.small_frame.time
        return cv2.dilate(cv2.erode(uncovered.view(np.uint8), _NEIGHBOURS), _A_DIE).view(bool)

    def take_unread(self, reach: float, watched: Iterable[tuple[complex, float]], even_moving: bool) -> list[Box]:
        """Boxes that hold, with `reach` pixels to spare, what has changed since it was last taken.

        What still moves is left for later, except where a cup may have come off, and in the `watched` squares: a
        passing shadow must not hide a die.
        """
        still = cv2.dilate(self._moving.view(np.uint8), _NEIGHBOURS) == 0
        uncovered = self._take_uncovered()
        ready = still | uncovered | (even_moving or self.camera_moved)
        for place, side in watched:
            ready[self._square(place, side)] = True
        ready &= self._unread
        ready &= self._wanted | _without_specks(ready)
        if not ready.any():
            return []
        cv2.copyTo(self._previous, ready.view(np.uint8), self._as_read)
        self._unread &= ~ready
        self._wanted = (self._wanted & ~ready) | uncovered  # one look can miss a die of the table's colour
        side = 2 * round(reach / self._cell) + 1
        self._taken = cv2.dilate(ready.view(np.uint8), np.ones((side, side), np.uint8))
        outlines, _ = cv2.findContours(self._taken, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        sides = np.array([cv2.boundingRect(outline) for outline in outlines[::-1]]) * self._cell
        return _merged([(x, y, x + w, y + h) for x, y, w, h in sides.tolist()])

    def just_taken(self, places: Array) -> Array:
        """Whether these rows of x and y are among the places that the last boxes were drawn round."""
        return np.asarray(self._taken.take(self._indices(places)) > 0)

    def covered(self, places: Array) -> Array:
        return np.asarray(~self._open.take(self._indices(places)))

    def _indices(self, places: Array) -> Array:
        column, row = (places // self._cell).astype(int).T
        return np.asarray(np.ravel_multi_index((row, column), self._open.shape, mode="clip"))

    def _face(self, place: complex, size: float) -> tuple[slice, slice]:
        return self._square(place, 0.6 * size)

    def _square(self, place: complex, side: float) -> tuple[slice, slice]:
        rows, columns = self._previous.shape[:2]
        middle, half = place / self._cell, side / 2 / self._cell
        return _span(middle.imag, half, rows), _span(middle.real, half, columns)

    def moving(self, place: complex, size: float) -> bool:
        return bool(self._moving[self._face(place, size)].any())

    def unread(self, place: complex, size: float) -> bool:
        return bool(self._unread[self._face(place, size)].any())

    def was_read(self, place: complex, size: float) -> None:
        """A die at the margin of a box is read too, and must be missed when what covered it before comes back."""
        face = self._face(place, size)
        self._as_read[face] = self._previous[face]

    def correct_camera(self, move: Viewpoint) -> None:
        """It has also moved like this, which the table's corners did not show."""
        self._camera.correct(move)
        self._wanted[:] = True
        self.small_frame = replace(self.small_frame, viewpoint=self._camera.viewpoint)

    def read_again(self, place: complex, size: float) -> None:
        self._wanted[self._face(place, size)] = True
