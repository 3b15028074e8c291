"""One die at one place on the table, and the evidence gathered about it. A die that is moved becomes another track."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass, field, replace

import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.reveal.bare_table import Surroundings
from tabletop.vision.die import Die

_MOST_GAIN = 1.3
"""Frames of one scene share their mistakes, so together they count for little more than the best of them."""
_COVERED_S = 2.5
"""A cup is down for longer than this, and the hand that puts a die down passes sooner."""


def _pooled(looks: Array) -> Array:
    """Rows of chances, one a look, as one row."""
    logs = np.log(np.maximum(looks, 1e-9))
    total = logs.sum(0)
    best, pooled = (float(np.diff(np.sort(rows)[..., -2:]).max()) for rows in (logs, total))
    weights = np.exp((total - total.max()) * min(1, _MOST_GAIN * best / max(pooled, 1e-9)))
    return np.asarray(weights / weights.sum())


@dataclass(eq=False)
class Track:
    id: int
    place: complex
    """On the table, so that it holds when the camera moves."""
    die: Die
    crop: Picture
    came: float
    """When it was first seen; minus infinity if it was there when watching began."""
    seen: float
    """When it was last in view."""
    shown: float
    """When it last came into view."""
    surroundings: Surroundings
    bare_before: float = -math.inf
    """When its place was last seen bare before it came."""
    in_view: bool = True
    at_rest: bool = False
    gone: float | None = None
    """When its place was seen bare, so that it is not merely covered."""
    seen_for: float = 0
    looks: deque[Die] = field(default_factory=lambda: deque(maxlen=5))

    @property
    def put_down(self) -> bool:
        """Whether it came onto bare table, and not from under something that had lain there."""
        return self.came - self.bare_before < _COVERED_S

    def edges_from(self, place: complex) -> float:
        return abs(self.place - place) / self.die.size

    def see(self, die: Die, crop: Picture) -> None:
        self.looks.append(die)
        if die.confidence >= max(look.confidence for look in self.looks):
            self.die, self.crop = die, crop
        chances = _pooled(np.array([look.chances for look in self.looks]))
        real = _pooled(np.array([(look.real, 1 - look.real) for look in self.looks]))[0]
        self.die = replace(self.die, chances=tuple(chances.tolist()), real=float(real))
