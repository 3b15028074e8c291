"""The reader: the finder's marks, judged by the face reader and then against each other."""

from __future__ import annotations

import math
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.assets import asset
from tabletop.vision import faces, finder
from tabletop.vision.company import in_company
from tabletop.vision.confidence import Confidence
from tabletop.vision.die import Die
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.runtime import Network, sigmoid

SMALLEST_DIE_PX = 20
FAINTEST = 0.01
"""Candidates less likely than this to be dice are dropped."""

MARK_THRESHOLD = 0.15

_MOST_MARKS = 400
_SEARCH_STEP = 1.55
_HINT_STRETCH = 1.25  # the finder is as good on dice a little smaller than its own size, and has less to look at
_PLAINLY_A_DIE, _SETTLED = 0.99, 0.9998


def _distinct(spots: Array, scores: Array, apart: float, ratio: float) -> list[int]:
    """The best of each knot of spots that are under `apart` edges apart and within `ratio` in size."""
    sizes = spots[:, 2]
    larger, smaller = np.maximum.outer(sizes, sizes), np.minimum.outer(sizes, sizes)
    distance = np.linalg.norm(spots[:, None, :2] - spots[None, :, :2], axis=2)
    same = (distance < apart * (larger + smaller) / 2) & (larger < ratio * smaller)
    kept: list[int] = []
    for n in np.argsort(-scores, kind="stable").tolist():
        if not same[n, kept].any():
            kept.append(n)
    return kept


def _body_colour(picture: Picture, x: float, y: float, size: float) -> tuple[float, float, float]:
    """Pips cover less than half of a top face, so its median is the body."""
    reach, step = max(2, round(size * 0.42)), max(1, round(size / 12))
    column, row = int(min(max(x, 0), picture.shape[1] - 1)), int(min(max(y, 0), picture.shape[0] - 1))
    top = picture[max(0, row - reach) : row + reach : step, max(0, column - reach) : column + reach : step]
    levels = np.sort(top.reshape(-1, 3), axis=0)
    blue, green, red = levels[len(levels) // 2].tolist()
    return blue, green, red


class Reader:
    """Reads dice in pictures. Loading takes a moment, so keep one; use it from one thread at a time."""

    def __init__(self, threads: int = 1, weights: Path | None = None) -> None:
        weights = weights or asset("models", "weights")
        cv2.setNumThreads(threads)
        self._finder, self._faces = (Network(weights / f"{name}.onnx", threads) for name in ("finder", "faces"))
        self._confidence = Confidence.load(weights / "confidence.json")

    def read(self, picture: Picture, die_px: float | None = None, emblem: int = 1) -> list[Die]:
        """The dice in a picture. `die_px` is their rough edge, and `emblem` the face that an emblem stands for."""
        return [die for die in self.candidates(picture, die_px, emblem) if die.probable]

    def candidates(self, picture: Picture, die_px: float | None = None, emblem: int = 1) -> list[Die]:
        """As `read`, with the things that are probably not dice left in: a verdict must weigh those too."""
        pyramid = Pyramid(picture)
        return self.judge(pyramid, self.mark(pyramid, die_px), emblem)

    def mark(self, pyramid: Pyramid, die_px: float | None) -> Array:
        """The first stage: where dice of about this size, or of any size, may be."""
        if die_px is None:
            steps = math.log(max(max(pyramid.nearest(1)[0].shape[:2]) / 3 / SMALLEST_DIE_PX, 1), _SEARCH_STEP)
            sizes = [SMALLEST_DIE_PX * 1.25 * _SEARCH_STEP**step for step in range(max(1, math.ceil(steps)))]
            return np.vstack([self._find(pyramid, size) for size in sizes])
        marks = self._find(pyramid, die_px * _HINT_STRETCH)
        strong = marks[marks[:, 3] > 0.4, 2]
        if len(strong) and not 0.85 < (measured := float(np.median(strong))) / die_px < 1.45:
            return np.vstack([marks, self._find(pyramid, measured)])
        return marks

    def _find(self, pyramid: Pyramid, die_px: float) -> Array:
        return finder.find(self._finder, pyramid, die_px, MARK_THRESHOLD)

    def judge(self, pyramid: Pyramid, marks: Array, emblem: int) -> list[Die]:
        """The second stage: which marks are dice, and what they show."""
        marks = marks[np.argsort(-marks[:, 3], kind="stable")[:_MOST_MARKS]]
        marks = marks[_distinct(marks, marks[:, 3], 0.3, 1.35)]
        outputs = faces.read_crops(self._faces, pyramid, marks[:, :3])
        real = self._confidence.real(outputs, marks[:, 3])
        marks, outputs, real = (rows[real > FAINTEST] for rows in (marks, outputs, real))
        chances = self._confidence.faces(outputs)
        doubtful = np.flatnonzero((real < _PLAINLY_A_DIE) | (chances.max(1, initial=0) < _SETTLED))
        if len(doubtful):
            looks = faces.look_again(self._faces, pyramid, outputs[doubtful])
            outputs[doubtful] = looks.mean(0)
            chances[doubtful] = self._confidence.faces_of_looks(looks)
            real[doubtful] = self._confidence.real(outputs[doubtful], marks[doubtful, 3])

        spots, picture = outputs[:, faces.PLACE], pyramid.nearest(1)[0]
        clarity = sigmoid(outputs[:, faces.IS_CLEAR])
        dice = []
        for n in _distinct(spots, real * (1 + clarity + marks[:, 3]), 0.55, 1.7):
            by_face = chances[n, :6].copy()
            by_face[emblem - 1] += chances[n, 6]
            x, y, size = spots[n].tolist()
            pictured = bool(chances[n, 6] > 0.5)
            dice.append(Die(x, y, size, tuple(by_face.tolist()), float(real[n]), pictured))
        if not dice:
            return []
        bodies = np.array([[_body_colour(picture, die.x, die.y, die.size) for die in dice]], np.float32) / 255
        colours = cv2.cvtColor(bodies, cv2.COLOR_BGR2Lab)[0].tolist()
        dice = in_company([replace(die, colour=tuple(colour)) for die, colour in zip(dice, colours, strict=True)])
        return sorted((die for die in dice if die.real >= FAINTEST), key=lambda die: (die.y, die.x))
