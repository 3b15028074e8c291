"""What the reader says of one die."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from tabletop.arrays import Array
from tabletop.vision.look import Look

Colour = tuple[float, float, float]

SURE = 0.99
"""The confidence from which the reader stands by a die."""
BEYOND_QUESTION = 0.999
_LOW_SLANT = 45
_LIGHTNESS = 0.45
_SAME_MAKE_SIZE = 1.22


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
    colour: Colour = (0, 0, 0)
    """The body's, as CIE Lab."""
    open_emblem: bool = False
    """Whether it shows an emblem and what that stands for is in doubt, for every die of its make."""
    slant: float = 0
    """The degrees from straight down at which it was seen, if that was from low down."""
    not_top: float = 0
    """The chance that its top was not what was read: the view is in doubt, or too low. `chances` allow for it."""
    lean: tuple[float, float] = (0, 0)
    """Roughly the normal of the face that was read, as x and y in the picture. Its length may be half or double."""
    look: Look | None = field(default=None, compare=False, repr=False)
    """None for a die that the reader has not just seen."""

    __pydantic_config__: ClassVar = {"arbitrary_types_allowed": True}  # a look's arrays, which are never stored

    @cached_property
    def face(self) -> int:
        return self.chances.index(max(self.chances)) + 1

    @property
    def probable(self) -> bool:
        """Whether this is more likely a die than not."""
        return self.real >= 0.5

    @cached_property
    def confidence(self) -> float:
        return self.real * max(self.chances)

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE

    @property
    def too_low(self) -> bool:
        """Whether it is in doubt, and a picture from higher up would help."""
        from_low = self.slant > _LOW_SLANT and self.confidence < BEYOND_QUESTION
        return self.probable and (from_low or self.not_top > 1 - BEYOND_QUESTION)


def without_look(fields: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """The fields to store of anything that holds dice."""
    return {name: value for name, value in fields if name != "look"}


def with_odds(chance: float, factor: float) -> float:
    return chance * factor / (chance * factor + 1 - chance)


def certainly(face: int) -> tuple[float, ...]:
    return tuple(float(face == other) for other in range(1, 7))


def colour_gap(a: Colour, b: Colour) -> float:
    """Lightness counts for little, since shadows change it."""
    return math.hypot(_LIGHTNESS * (a[0] - b[0]), a[1] - b[1], a[2] - b[2])


def same_colours(colours: Sequence[Colour], others: Sequence[Colour]) -> Array:
    """For each pair, whether dice of those colours could be of one make."""
    a, b = (np.reshape(each, (-1, 3)) * (_LIGHTNESS, 1, 1) for each in (colours, others))
    return np.asarray(np.linalg.norm(a[:, None] - b, axis=2) < 9 + 0.25 * np.hypot(b[:, 1], b[:, 2]))


def same_sizes(dice: Sequence[Die], others: Sequence[Die]) -> Array:
    """For each pair of the dice of one picture, whether their sizes could be those of one make."""
    a, b = (np.log([die.size for die in each]) for each in (dice, others))
    return np.asarray(np.abs(a[:, None] - b) < math.log(_SAME_MAKE_SIZE))


def same_makes(dice: Sequence[Die]) -> Array:
    colours = [die.colour for die in dice]
    return np.asarray(same_colours(colours, colours) & same_sizes(dice, dice))


def alike(a: Die, b: Die) -> bool:
    """Whether these could be one die in two places."""
    return colour_gap(a.colour, b.colour) < 22 + 0.25 * math.hypot(*a.colour[1:])


def edges_apart(a: Die, b: Die) -> float:
    return math.dist((a.x, a.y), (b.x, b.y)) / ((a.size + b.size) / 2)
