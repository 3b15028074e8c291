"""What the reader says of one die."""

from __future__ import annotations

import math
from dataclasses import dataclass

SURE = 0.99
"""The confidence from which the reader stands by a die."""


@dataclass(frozen=True)
class Die:
    x: float
    y: float
    size: float
    """The middle and the edge of the top face, in pixels."""
    chances: tuple[float, ...]
    """Of the faces one to six, given that this is a die."""
    real: float = 1
    """The chance that this is a die at all."""
    emblem: bool = False
    """Whether it shows a picture in place of pips."""
    colour: tuple[float, float, float] = (0, 0, 0)
    """The body's, as CIE Lab."""

    @property
    def face(self) -> int:
        return self.chances.index(max(self.chances)) + 1

    @property
    def probable(self) -> bool:
        """Whether this is more likely a die than not."""
        return self.real >= 0.5

    @property
    def confidence(self) -> float:
        return self.real * max(self.chances)

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE


def colour_gap(a: tuple[float, float, float], b: tuple[float, float, float]) -> float:
    """Lightness counts for little, since shadows change it."""
    return math.hypot(0.45 * (a[0] - b[0]), a[1] - b[1], a[2] - b[2])


def alike(a: Die, b: Die) -> bool:
    """Whether these could be one die in two places."""
    return colour_gap(a.colour, b.colour) < 22 + 0.25 * math.hypot(*a.colour[1:])


def edges_apart(a: Die, b: Die) -> float:
    return math.dist((a.x, a.y), (b.x, b.y)) / ((a.size + b.size) / 2)
