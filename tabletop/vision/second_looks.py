"""Reading each mark, and again, closer and turned, for as long as it is in doubt."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tabletop.arrays import Array
from tabletop.vision import faces
from tabletop.vision.confidence import Confidence, Looks, log_odds_of_clear
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.runtime import Network, sigmoid

_HARDLY_A_DIE, _WORTH_EVERY_LOOK, _PLAINLY_A_DIE = 0.03, 0.5, 0.995
_HARDLY_A_LOW_DIE, _WORTH_EVERY_LOW_LOOK = 0.005, 0.03
"""A first look at a narrow top more often misses a die."""
_SETTLED = 0.9999
_MOST_TURN_WHEN_LOW = 0.2  # radians: the low reader tells a top from a side by which way is up

_Views = tuple[tuple[float, float], ...]
Stage = tuple[_Views, _Views]
"""The angle and zoom of each further look by the face reader, and of each by the close reader."""

STAGES: tuple[Stage, ...] = (
    ((), ((0.8, 1.0),)),
    (((2.0, 0.95),), ((3.5, 1.04),)),
    (((4.5, 1.05),), ((1.2, 0.96), (2.7, 1.0), (5.4, 1.08))),
)
"""A mark goes on to the next stage only if it is still in doubt."""


@dataclass(frozen=True)
class Readings:
    """A row for each mark."""

    crops: Array
    places: Array
    """The top face's middle (x, y) and its edge, in the picture."""
    kinds: Array
    real: Array
    clear: Array
    leans: Array


def in_doubt(kinds: Array, real: Array, least: float = _HARDLY_A_DIE) -> Array:
    """More looks seldom tell a single pip from an emblem. The other dice of the set do that."""
    clearest = np.maximum(kinds.max(1), kinds[:, 0] + kinds[:, -1])
    return np.asarray((real > least) & ((real < _PLAINLY_A_DIE) | (clearest < _SETTLED)))


class FaceReaders:
    """The face reader, which sees every mark among its surroundings, and the close reader, which sees the doubtful."""

    def __init__(self, weights: Path, threads: int, low: bool = False) -> None:
        """`low` is for pictures from low down, once they are rectified."""
        self._wide = Network(weights / ("low_faces.onnx" if low else "faces.onnx"), threads)
        self._close, self._low = Network(weights / "close.onnx", threads), low

    def first_look(self, pyramid: Pyramid, marks: Array) -> tuple[Array, Looks]:
        """The marks' crops too."""
        crops = faces.cut_spots(pyramid, marks[:, :3])
        return crops, [faces.read_crops(self._wide, crops, marks[:, :3])[None]]

    def with_stage(self, pyramid: Pyramid, looks: Looks, stage: Stage) -> Looks:
        places = _places(looks)
        wide, close = list(looks[0]), [look for each in looks[1:] for look in each]
        for angle, zoom in stage[0]:
            turned = _MOST_TURN_WHEN_LOW * math.sin(angle) if self._low else angle
            wide.append(faces.read_spots(self._wide, pyramid, places, turned, zoom))
        close += [faces.read_spots(self._close, pyramid, places, a, zoom * faces.CLOSE_ZOOM) for a, zoom in stage[1]]
        return [np.array(wide), np.array(close)]

    def read(self, confidence: Confidence, pyramid: Pyramid, marks: Array) -> Readings:
        crops, looks = self.first_look(pyramid, marks)
        kinds, real = confidence.first_look.kinds(looks), confidence.first_look.real(looks, marks[:, 3])
        places, clear, rows = _places(looks), log_odds_of_clear(looks), np.arange(len(marks))
        leans = looks[0][0, :, faces.LEAN].copy()
        least, worth_every_look = (
            (_HARDLY_A_LOW_DIE, _WORTH_EVERY_LOW_LOOK) if self._low else (_HARDLY_A_DIE, _WORTH_EVERY_LOOK)
        )
        for stage, weighing in zip(STAGES, confidence.second_looks, strict=True):
            again = in_doubt(kinds[rows], real[rows], worth_every_look if stage is STAGES[-1] else least)
            if not again.any():
                break
            rows, looks = rows[again], self.with_stage(pyramid, [each[:, again] for each in looks], stage)
            kinds[rows], real[rows] = weighing.kinds(looks), weighing.real(looks, marks[rows, 3])
            places[rows], clear[rows] = _places(looks), log_odds_of_clear(looks)
            leans[rows] = looks[0][..., faces.LEAN].mean(0)
        return Readings(crops, places, kinds, real, sigmoid(clear), leans)


def _places(looks: Looks) -> Array:
    """The close reader is not trained to place a face."""
    return np.asarray(looks[0][..., faces.PLACE].mean(0))
