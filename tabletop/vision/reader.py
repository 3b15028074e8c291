"""The reader: the finder's marks, judged by the face reader and then against each other."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.assets import asset
from tabletop.vision import faces, finder, scout
from tabletop.vision.confidence import Confidence
from tabletop.vision.die import Die
from tabletop.vision.look import EMBLEM, Look, body_colours
from tabletop.vision.profile import DiceProfile
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.runtime import Network
from tabletop.vision.second_looks import FaceReaders
from tabletop.vision.which_are_dice import weighed_together

SMALLEST_DIE_PX = 20
FAINTEST = 0.01
"""Candidates less likely than this to be dice are dropped."""

MARK_THRESHOLD = 0.15

_MOST_MARKS = 400
_SEARCH_STEP = 1.55
_HINT_STRETCH = 1.1  # the finder is as good on dice a little smaller than its own size, and has less to look at


def _distinct(spots: Array, scores: Array, apart: float, ratio: float) -> list[int]:
    """The best of each knot of spots that are under `apart` edges apart and within `ratio` in size."""
    sizes = spots[:, 2]
    larger, smaller = np.maximum.outer(sizes, sizes), np.minimum.outer(sizes, sizes)
    distance = np.linalg.norm(spots[:, None, :2] - spots[None, :, :2], axis=2)
    same = (distance < apart * (larger + smaller) / 2) & (larger < ratio * smaller)
    kept: list[int] = []
    taken = np.zeros(len(spots), bool)
    for n in np.argsort(-scores, kind="stable").tolist():
        if not taken[n]:
            kept.append(n)
            taken |= same[n]
    return kept


class Reader:
    """Reads dice in pictures. Loading takes a moment, so keep one; use it from one thread at a time."""

    def __init__(self, threads: int = 1, weights: Path | None = None) -> None:
        weights = weights or asset("models", "weights")
        cv2.setNumThreads(threads)
        self._scout, self._finder = (Network(weights / f"{name}.onnx", threads) for name in ("scout", "finder"))
        self._faces = FaceReaders(weights, threads)
        self._confidence = Confidence.load(weights / "confidence.json")

    def read(self, picture: Picture, die_px: float | None = None, emblem: int | None = 1) -> list[Die]:
        """The dice in a picture. `die_px` is their rough edge, and `emblem` the face that an emblem stands for.

        With `emblem` None, the picture's own dice tell.
        """
        return [die for die in self.candidates(picture, die_px, emblem) if die.probable]

    def candidates(
        self,
        picture: Picture,
        die_px: float | None = None,
        emblem: int | None = 1,
        where: Callable[[Array], Array] | None = None,
    ) -> list[Die]:
        """As `read`, with the things that are probably not dice left in: a verdict must weigh those too.

        `where` is given rows of x and y, and says which of those places are worth reading.
        """
        pyramid = Pyramid(picture)
        marks = self.mark(pyramid, die_px)
        return self.judge(pyramid, marks[where(marks[:, :2])] if where and len(marks) else marks, emblem)

    def mark(self, pyramid: Pyramid, die_px: float | None) -> Array:
        """The first stage: where dice of about this size, or of any size, may be."""
        if die_px is None:
            steps = math.log(max(max(pyramid.nearest(1)[0].shape[:2]) / 3 / SMALLEST_DIE_PX, 1), _SEARCH_STEP)
            sizes = [SMALLEST_DIE_PX * 1.25 * _SEARCH_STEP**step for step in range(max(1, math.ceil(steps)))]
            return np.vstack([finder.find(self._finder, pyramid, size, MARK_THRESHOLD) for size in sizes])
        marks = self._find(pyramid, die_px * _HINT_STRETCH)
        strong = marks[marks[:, 3] > 0.4, 2]
        if len(strong) and not 0.8 < (measured := float(np.median(strong))) / die_px < 1.45:
            return np.vstack([marks, self._find(pyramid, measured)])
        return marks

    def _find(self, pyramid: Pyramid, die_px: float) -> Array:
        areas = scout.worth_a_look(self._scout, pyramid, die_px)
        return finder.find(self._finder, pyramid, die_px, MARK_THRESHOLD, areas)

    def judge(self, pyramid: Pyramid, marks: Array, emblem: int | None) -> list[Die]:
        """The second stage: which marks are dice, and what they show."""
        marks = marks[np.argsort(-marks[:, 3], kind="stable")[:_MOST_MARKS]]
        marks = marks[_distinct(marks, marks[:, 3], 0.3, 1.35)]
        read = self._faces.read(self._confidence, pyramid, marks)
        marks, crops, spots, kinds, real, clarity = (
            rows[read.real > FAINTEST] for rows in (marks, read.crops, read.places, read.kinds, read.real, read.clear)
        )
        if not len(marks):
            return []

        places = faces.in_crops(spots, marks[:, :3])
        colours = body_colours(crops, places).tolist()
        dice = []
        for n in _distinct(spots, real * (1 + clarity + marks[:, 3]), 0.55, 1.7):
            look = Look(kinds[n], float(real[n]), float(clarity[n]), crops[n], places[n])
            x, y, size = spots[n].tolist()
            one, *more, pictured = look.kinds.tolist()
            chances = (one + pictured, *more)
            dice.append(Die(x, y, size, chances, look.real, look.kind == EMBLEM, tuple(colours[n]), look=look))
        dice = [die for die in weighed_together(dice) if die.real >= FAINTEST]
        return sorted(DiceProfile().judged(dice, emblem), key=lambda die: (die.y, die.x))
