"""Where the camera is looking from. An arm sways, a laptop is nudged, and a phone is held in a hand."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tabletop.arrays import Array
from tabletop.reveal import thresholds as t

# Distances here are in the cells of the small picture, which are about a quarter of a die wide.
_STILL, _AGREES = 0.2, 0.5
_FEWEST_POINTS = 5
_CLEAR_OF_COVER = np.ones((5, 5), np.uint8)
_SPREAD = 0.08
"""Of the picture. Points that move together in a smaller patch are a hand or a cup."""


@dataclass(frozen=True)
class Viewpoint:
    """Takes places on the table to places in a picture. Places are complex numbers, in the first picture's pixels."""

    turn: complex = 1
    """The rotation and the change of scale."""
    shift: complex = 0

    def in_picture(self, place: complex) -> complex:
        return place * self.turn + self.shift

    def on_table(self, place: complex) -> complex:
        return (place - self.shift) / self.turn

    def then(self, turn: complex, shift: complex) -> Viewpoint:
        return Viewpoint(self.turn * turn, self.shift * turn + shift)


def _complex(points: Array) -> Array:
    return np.asarray(points[..., 0] + 1j * points[..., 1]).ravel()


def _flow(before: Array, after: Array, points: Array, guesses: Array) -> tuple[Array, Array]:
    """Where the points have gone, and which were found."""
    flags = cv2.OPTFLOW_USE_INITIAL_FLOW
    moved, found, _ = cv2.calcOpticalFlowPyrLK(before, after, points, guesses.copy(), winSize=(11, 11), flags=flags)
    return moved, found.ravel() > 0


def _detail(grey: Array) -> Array:
    """Without the soft shadows."""
    levels = grey.astype(np.float32)
    return np.asarray(cv2.blur(levels, (2, 2)) - cv2.blur(levels, (6, 6)))


def _correlation(a: Array, b: Array) -> float:
    return float(np.vdot(a, b) / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-9))


def _on(table: Array, points: Array) -> Array:
    x, y = points.reshape(-1, 2).astype(int).T
    return np.asarray(table[y.clip(0, table.shape[0] - 1), x.clip(0, table.shape[1] - 1)] > 0)


class CameraMotion:
    """Follows corners from a reference frame, which is renewed when too many of them have gone."""

    def __init__(self, cell: int) -> None:
        self.viewpoint, self._cell = Viewpoint(), cell
        self._corners: Array | None = None

    def _refer_to(self, grey: Array, table: Array) -> None:
        corners = cv2.goodFeaturesToTrack(grey, 120, 0.004, max(4, min(grey.shape) // 20), mask=table)
        self._reference, self._corners = grey, corners
        self._reference_viewpoint, self._since = self.viewpoint, Viewpoint()

    def advance(self, grey: Array, covered: Array) -> bool:
        """Whether the camera has moved since the last frame. Nothing is followed where arms and cups have `covered`."""
        table = cv2.erode((cv2.resize(covered, grey.shape[::-1]) < t.COVERED).view(np.uint8), _CLEAR_OF_COVER)
        moved = self._follow(grey, table)
        self._last = grey, table
        return moved

    def correct(self, move: Viewpoint) -> None:
        self.viewpoint, self._corners = self.viewpoint.then(move.turn, move.shift), None

    def _fits_better(self, since: Viewpoint, grey: Array, table: Array) -> bool:
        """A few corners may be on a shadow, so the whole picture must agree that it has moved so since the last one."""
        turn = since.turn / self._since.turn
        shift = since.shift - self._since.shift * turn
        matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
        before, both = _detail(self._last[0]), table & self._last[1]
        moved, now = cv2.warpAffine(before, matrix, grey.shape[::-1], borderMode=cv2.BORDER_REFLECT), _detail(grey)
        return _correlation(moved * both, now * both) > _correlation(before * both, now * both)

    def _follow(self, grey: Array, table: Array) -> bool:
        if self._corners is None or len(self._corners) < _FEWEST_POINTS:
            self._refer_to(grey, table)
            return False
        expected = _complex(self._corners) * self._since.turn + self._since.shift
        guesses = np.stack([expected.real, expected.imag], 1)[:, None].astype(np.float32)
        now, found = _flow(self._reference, grey, self._corners, guesses)
        found &= _on(table, now)
        then, now = self._corners[found], now[found]
        if 2 * self._unmoved(then, now) >= len(self._corners):
            return False
        if len(now):  # only those count that lead back to where they were
            back, found = _flow(grey, self._reference, now, now + then - guesses[found])
            kept = found & (abs(_complex(back) - _complex(then)) < _AGREES)
            then, now = then[kept], now[kept]
        unmoved = self._unmoved(then, now)
        since, agreeing = self._best_fit(then, now, grey.shape) if 2 * unmoved < len(then) else (None, 0)
        moved = since is not None and 3 * unmoved < agreeing and self._fits_better(since, grey, table)
        if since and moved:
            self._since = since
            self.viewpoint = self._reference_viewpoint.then(since.turn, since.shift * self._cell)
        if 2 * (agreeing if moved else unmoved) < len(self._corners):
            self._refer_to(grey, table)
        return moved

    def _unmoved(self, then: Array, now: Array) -> int:
        return int((abs(_complex(then) * self._since.turn + self._since.shift - _complex(now)) < _STILL).sum())

    @staticmethod
    def _best_fit(then: Array, now: Array, shape: tuple[int, ...]) -> tuple[Viewpoint | None, int]:
        if len(then) < _FEWEST_POINTS:
            return None, 0
        matrix, inliers = cv2.estimateAffinePartial2D(then, now, ransacReprojThreshold=_AGREES)
        agreeing = _complex(then)[inliers.ravel() > 0]
        if matrix is None or len(agreeing) < _FEWEST_POINTS or agreeing.std() < _SPREAD * math.hypot(*shape):
            return None, 0
        return Viewpoint(complex(matrix[0, 0], matrix[1, 0]), complex(matrix[0, 2], matrix[1, 2])), len(agreeing)
