"""When a spot on the table was last seen bare, which tells a die that was put down from one that a cup came off.

A spot is bare at one time, and holds a die at another, if the table round it looks the same at both and the middle
does not. The same spots are compared across time, so the table may have any pattern.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tabletop.arrays import Array
from tabletop.reveal import thresholds as t
from tabletop.reveal.viewpoint import Viewpoint

_REMEMBERED_S, _EVERY_S = t.COVERED_S + t.GLIMPSE_S + 2, 0.3
_RING = np.concatenate([radius * np.exp(2j * np.pi * (np.arange(12) + radius) / 12) for radius in (1.0, 1.25)])
_MIDDLE = np.array([0, 0.25, -0.25, 0.25j, -0.25j])
_CLEAR_OF_A_DIE = 0.9  # edges
_NOISE = 4
_SHADOW = 1.25
"""How much a passing shadow may darken a spot that still looks the same."""


@dataclass(frozen=True)
class SmallFrame:
    """A small copy of one frame."""

    time: float
    cells: Array
    cell: int
    viewpoint: Viewpoint

    def at(self, places: Array) -> Array:
        return np.asarray(_colours([self], places)[0])


def _colours(frames: Sequence[SmallFrame], places: Array) -> Array:
    """For each frame and each place on the table."""
    turns, shifts = np.array([(frame.viewpoint.turn, frame.viewpoint.shift) for frame in frames], complex).T
    spots = (places * turns[:, None] + shifts[:, None]) / frames[0].cell
    rows, columns = frames[0].cells.shape[:2]
    cells = spots.imag.astype(int).clip(0, rows - 1) * columns + spots.real.astype(int).clip(0, columns - 1)
    colours = [frame.cells.reshape(-1, 3).take(each, 0) for frame, each in zip(frames, cells, strict=True)]
    return np.asarray(np.array(colours) + np.float32(4))


@dataclass(frozen=True)
class Surroundings:
    """A die's spot and the table round it, as they looked with the die there."""

    places: Array
    colours: Array

    @classmethod
    def of(cls, place: complex, edge: float, others: Sequence[complex], frame: SmallFrame) -> Surroundings:
        ring = place + edge * _RING
        if others:
            free = (abs(ring[:, None] - np.array(others)) > _CLEAR_OF_A_DIE * edge).all(1)
            ring = ring[free] if free.sum() >= 4 else ring
        places = np.concatenate([place + edge * _MIDDLE, ring])
        return cls(places, frame.at(places))

    def bare_in(self, frames: Sequence[SmallFrame]) -> Array:
        then = _colours(frames, self.places)
        levels, own = np.linalg.norm(then, axis=2), np.linalg.norm(self.colours, axis=1)
        light = np.median((levels / own)[:, len(_MIDDLE) :], axis=1).clip(1 / _SHADOW, _SHADOW)
        tint = np.linalg.norm(then / levels[..., None] - self.colours / own[:, None], axis=2)
        same = (abs(levels / own / light[:, None] - 1) < 0.12 + _NOISE / own) & (tint < 0.03 + _NOISE / own)
        return np.asarray((same[:, len(_MIDDLE) :].mean(1) >= 0.6) & (same[:, : len(_MIDDLE)].mean(1) < 0.5))


class RecentFrames:
    def __init__(self) -> None:
        self._frames: deque[SmallFrame] = deque()

    def add(self, frame: SmallFrame) -> None:
        if not self._frames or frame.time - self._frames[-1].time >= _EVERY_S:
            self._frames.append(frame)
        while frame.time - self._frames[0].time > _REMEMBERED_S:
            self._frames.popleft()

    def ever_bare(self, surroundings: Surroundings, before: float) -> bool:
        frames = [frame for frame in self._frames if before - t.GLIMPSE_S < frame.time < before]
        return bool(frames) and bool(surroundings.bare_in(frames).any())

    def last_bare(self, surroundings: Surroundings, before: float) -> float:
        """Minus infinity if never. One frame is not believed, since a passing hand can have the table's colour."""
        frames = [frame for frame in self._frames if before - t.COVERED_S - 1 < frame.time < before]
        if len(frames) < 2:
            return -math.inf
        bare = surroundings.bare_in(frames)
        twice = np.flatnonzero(bare[1:] & bare[:-1])
        return frames[twice[-1] + 1].time if len(twice) else -math.inf
