"""One die at one place on the table, and the evidence gathered about it. A die that is moved becomes another track."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass, field

from tabletop.arrays import Picture
from tabletop.reveal.bare_table import Surroundings
from tabletop.vision.die import Die
from tabletop.vision.frames import over_frames

BEYOND_DOUBT = 0.9999
"""Thirty dice share a risk of 1 in 1,000."""
_COVERED_S = 2.5
"""A cup is down for longer than this, and the hand that puts a die down passes sooner."""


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
    seen_late: bool = False
    """Frames were so far apart when it came that more may have happened unseen."""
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
        self.die = over_frames(self.die, self.looks)
