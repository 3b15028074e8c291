"""Which parts of the table have changed since they were last read, and which are still moving."""

from __future__ import annotations

import cv2
import numpy as np

from tabletop.arrays import Array, Picture

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""

_NEIGHBOURS = np.ones((3, 3), np.uint8)


def _differs(now: Array, before: Array) -> Array:
    """Cells that differ by more than noise, once a change of exposure is taken out."""
    gain = float(np.median((before[::6, ::6] + 4) / (now[::6, ::6] + 4)))
    blue, green, red = cv2.split(cv2.absdiff(now * np.float32(gain), before))
    change = cv2.max(cv2.max(blue, green), red)
    return np.asarray(change > 5 + 0.04 * before[..., 1] + 2.5 * float(np.median(change[::4, ::4])))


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


class Motion:
    """Works on a grid of cells about a quarter of a die wide."""

    def __init__(self, first: Picture, die_px: float | None) -> None:
        self.shape = first.shape
        self._cell = max(4, round(die_px / 4 if die_px else max(first.shape) / 288))
        self._previous = self._cells(first)
        self._as_read = self._previous.copy()
        grid = self._previous.shape[:2]
        self._moving, self._unread = np.ones(grid, bool), np.ones(grid, bool)
        self._changed_at = np.full(grid, -np.inf)

    def _cells(self, picture: Picture) -> Array:
        columns, rows = max(1, picture.shape[1] // self._cell), max(1, picture.shape[0] // self._cell)
        samples = cv2.resize(picture[: rows * self._cell, : columns * self._cell], (columns * 2, rows * 2))
        return cv2.resize(samples, (columns, rows), interpolation=cv2.INTER_AREA).astype(np.float32)

    def advance(self, picture: Picture, now: float) -> None:
        cells = self._cells(picture)
        self._moving = _differs(cells, self._previous)
        self._unread |= self._moving | _differs(cells, self._as_read)
        self._changed_at[self._moving] = now
        self._previous = cells

    def to_read(self, reach: float) -> list[Box]:
        """Boxes that hold, with `reach` pixels to spare, everything that changed and has come to rest."""
        ready = self._ready()
        if not ready.any():
            return []
        side = 2 * round(reach / self._cell) + 1
        _, _, stats, _ = cv2.connectedComponentsWithStats(
            cv2.dilate(ready.view(np.uint8), np.ones((side, side), np.uint8))
        )
        return _merged([(x, y, x + w, y + h) for x, y, w, h in (stats[1:, :4] * self._cell).tolist()])

    def _ready(self) -> Array:
        return np.asarray(self._unread & (cv2.dilate(self._moving.view(np.uint8), _NEIGHBOURS) == 0))

    def mark_read(self) -> None:
        ready = self._ready()
        if ready.any():
            self._as_read[ready] = self._previous[ready]
            self._unread &= ~ready

    def _face(self, x: float, y: float, size: float) -> tuple[slice, slice]:
        def span(middle: float, cells: int) -> slice:
            low, high = (min(max(int((middle + way * 0.3 * size) / self._cell), 0), cells - 1) for way in (-1, 1))
            return slice(low, high + 1)

        return span(y, self._previous.shape[0]), span(x, self._previous.shape[1])

    def moving(self, x: float, y: float, size: float) -> bool:
        return bool(self._moving[self._face(x, y, size)].any())

    def unread(self, x: float, y: float, size: float) -> bool:
        return bool(self._unread[self._face(x, y, size)].any())

    def changed_at(self, x: float, y: float, size: float) -> float:
        """When most of a face last changed; minus infinity if it looks as it did when watching began."""
        return float(np.median(self._changed_at[self._face(x, y, size)]))

    def read_again(self, x: float, y: float, size: float) -> None:
        self._unread[self._face(x, y, size)] = True
