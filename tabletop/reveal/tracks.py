"""One resting die, and the evidence gathered about it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import TypeVar

import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.vision.die import Die, edges_apart

T = TypeVar("T")

_IN_ONE_HAND = 3.0  # edges between dice that left one cup
_MOST_GAIN = 1.3
"""Frames of one scene share their mistakes, so together they count for little more than the best of them."""


class Past(Enum):
    NEW = auto()
    """Came into view during this roll."""
    VOUCHED = auto()
    """The table said that it is in play."""
    UNKNOWN = auto()
    SPENT = auto()
    """Was shown in the last reveal."""
    DISCARD = auto()


def clusters(things: Iterable[T], die_of: Callable[[T], Die]) -> list[list[T]]:
    """Those whose dice lie together."""
    groups: list[list[T]] = []
    for thing in things:
        near = [g for g in groups if any(edges_apart(die_of(thing), die_of(other)) < _IN_ONE_HAND for other in g)]
        groups = [*(g for g in groups if g not in near), [*(other for g in near for other in g), thing]]
    return groups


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
    die: Die
    crop: Picture
    came: float
    """When it came into view; minus infinity if it was there when watching began."""
    found: float
    past: Past
    lost: float | None = None
    """When it went out of view."""
    looks: deque[Die] = field(default_factory=lambda: deque(maxlen=5))

    @property
    def in_view(self) -> bool:
        return self.lost is None

    def see(self, die: Die, crop: Picture) -> None:
        self.looks.append(die)
        if die.confidence >= max(look.confidence for look in self.looks):
            self.die, self.crop = die, crop
        chances = _pooled(np.array([look.chances for look in self.looks]))
        real = _pooled(np.array([(look.real, 1 - look.real) for look in self.looks]))[0]
        self.die, self.lost = replace(self.die, chances=tuple(chances.tolist()), real=float(real)), None
