"""Cups and arms, from a glance at a much reduced picture. Neither is always seen, so they are evidence and no more."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.assets import asset
from tabletop.vision.runtime import MID_LEVEL, Network, sigmoid

DIE_PX = 3
"""The edge that the network expects."""
STRIDE = 4
"""The width of a cell, in pixels of the reduced picture."""
MIDDLE, ARM, CUP, DOWN, FOOT_X, FOOT_Y, RADIUS = range(7)
PLANES = 7
"""What the network gives for each cell: four logits, the way to a cup's foot in cells, and the log of its radius."""
USUAL_RADIUS = 2.4
"""In die edges."""
_LEAST_CHANCE = 0.2
_GRID = 2 * STRIDE


@dataclass(frozen=True)
class Cup:
    x: float
    y: float
    """Where the middle of its mouth is if it stands mouth down, and otherwise its own middle."""
    radius: float
    chance: float
    """That it is a cup."""
    down: float = 1
    """If so, the chance that it stands mouth down, and is not tipped, lying or mouth up."""


@dataclass(frozen=True)
class Sight:
    cups: tuple[Cup, ...]
    """The likeliest first."""
    arms: Array
    """For each cell, by row and column, the chance that it shows a hand, an arm, a sleeve or a head."""
    cup_map: Array
    """Likewise, that it shows part of a cup."""
    cell: float
    """A cell's width in the picture's pixels. The first cell starts at the picture's corner."""

    @cached_property
    def covered(self) -> Array:
        return np.asarray(np.maximum(self.arms, self.cup_map))

    def covered_on(self, cell: float, shape: tuple[int, ...]) -> Array:
        """The same, for a grid whose cells have another width."""
        scale = self.cell / cell
        onto = np.array([(scale, 0, (scale - 1) / 2), (0, scale, (scale - 1) / 2)])
        return cv2.warpAffine(self.covered, onto, (shape[1], shape[0]), borderMode=cv2.BORDER_REPLICATE)


def levelled(small: Picture) -> Picture:
    """As bright in a dim room as in any other."""
    return cv2.convertScaleAbs(small, alpha=MID_LEVEL / max(sum(cv2.mean(small)) / 3 + 20, 50))


def _reduced(picture: Picture, die_px: float) -> Picture:
    """Sixteen samples to a pixel, since averaging them all would cost more than the network does."""
    scale = 2 * DIE_PX / die_px
    if (lacking := [max(0, math.ceil(2 / scale) - side) for side in picture.shape[:2]]) != [0, 0]:
        picture = cv2.copyMakeBorder(picture, 0, lacking[0], 0, lacking[1], cv2.BORDER_REPLICATE)
    small = cv2.resize(cv2.resize(picture, None, fx=scale, fy=scale), None, fx=0.5, fy=0.5)
    height, width = small.shape[:2]
    return cv2.copyMakeBorder(levelled(small), 0, -height % _GRID, 0, -width % _GRID, cv2.BORDER_REPLICATE)


class CupFinder:
    def __init__(self, weights: Path | None = None) -> None:
        self._network = Network(weights or asset("models", "weights") / "cups.onnx", threads=1)

    def look(self, picture: Picture, die_px: float) -> Sight:
        cell = STRIDE * die_px / DIE_PX
        rows, columns = (max(1, math.ceil(side / cell - 0.25)) for side in picture.shape[:2])
        planes = self._network(_reduced(picture, die_px)[None])[0, :, :rows, :columns]
        chances = sigmoid(planes[: DOWN + 1]).astype(np.float32)
        middles = chances[MIDDLE]
        peaks = (middles >= _LEAST_CHANCE) & (middles == cv2.dilate(middles, np.ones((3, 3), np.uint8)))
        cups: list[Cup] = []
        for row, column in sorted(np.argwhere(peaks).tolist(), key=lambda at: -middles[at[0], at[1]]):
            x, y, size = planes[FOOT_X:, row, column].tolist()
            chance, down = chances[[MIDDLE, DOWN], row, column].tolist()
            radius = USUAL_RADIUS * math.exp(size) * die_px
            cup = Cup((column + 0.5 + x) * cell, (row + 0.5 + y) * cell, radius, chance, down)
            if all(math.dist((cup.x, cup.y), (other.x, other.y)) > other.radius for other in cups):
                cups.append(cup)
        return Sight(tuple(cups), chances[ARM], chances[CUP], cell)
