"""The parts of a mounted camera's frame that are worth reading."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tabletop.arrays import Array, Picture

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""
Where = Callable[[Array], Array]
"""It picks among rows of x and y."""


@dataclass(frozen=True)
class Part:
    box: Box
    """It holds the middles of the dice that are wanted."""
    margin: int = 0
    """How much is looked at round the box, so that those dice show whole."""
    where: Where | None = None
    """The places in the box that are worth reading, if not all are."""
    covered: Where | None = None
    """Where an arm or a cup is, whose knuckles and patterns give most of the weak marks."""

    @property
    def corner(self) -> tuple[int, int]:
        return max(0, self.box[0] - self.margin), max(0, self.box[1] - self.margin)

    def cut_from(self, frame: Picture) -> Picture:
        left, top = self.corner
        return frame[top : self.box[3] + self.margin, left : self.box[2] + self.margin]

    def wants(self, places: Array) -> Array:
        """For rows of x and y in the frame."""
        inside = ((places >= self.box[:2]) & (places < self.box[2:])).all(1)
        return np.asarray(inside & self.where(places) if self.where else inside)


def whole(frame: Picture) -> Part:
    return Part((0, 0, frame.shape[1], frame.shape[0]))
