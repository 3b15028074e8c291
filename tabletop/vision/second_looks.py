"""Reading each mark, and again, turned and zoomed, for as long as it is in doubt."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tabletop.arrays import Array
from tabletop.vision import faces
from tabletop.vision.confidence import Confidence
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.runtime import Network

_HARDLY_A_DIE, _WORTH_EVERY_LOOK, _PLAINLY_A_DIE = 0.05, 0.5, 0.98
_SETTLED = 0.9998
_STAGES = (((0.8, 1.0),), ((2.0, 0.92), (3.5, 1.08)), ((1.2, 1.05), (2.7, 0.96), (4.5, 1.0), (5.4, 0.9)))
"""The angle and zoom of each further look. A mark goes on to the next stage only if it is still in doubt."""


@dataclass(frozen=True)
class Readings:
    """A row for each mark."""

    crops: Array
    outputs: Array
    """The face reader's, as the mean of all the looks."""
    kinds: Array
    real: Array


def _in_doubt(kinds: Array, real: Array) -> Array:
    """More looks seldom tell a single pip from an emblem. The other dice of the set do that."""
    clearest = np.maximum(kinds.max(1), kinds[:, 0] + kinds[:, -1])
    return np.asarray((real > _HARDLY_A_DIE) & ((real < _PLAINLY_A_DIE) | (clearest < _SETTLED)))


def all_looks(network: Network, pyramid: Pyramid, marks: Array, count: int) -> Array:
    """The first so many looks at every mark, whether it is in doubt or not: looks by marks by columns."""
    first, further = faces.read_spots(network, pyramid, marks[:, :3]), [look for stage in _STAGES for look in stage]
    return np.array(
        [first, *(faces.read_spots(network, pyramid, first[:, faces.PLACE], *f) for f in further[: count - 1])]
    )


def read_marks(network: Network, confidence: Confidence, pyramid: Pyramid, marks: Array) -> Readings:
    crops = faces.cut_spots(pyramid, marks[:, :3])
    outputs = faces.read_crops(network, crops, marks[:, :3])
    kinds, real = confidence.faces(outputs), confidence.real(outputs, marks[:, 3])
    rows, looks = np.arange(len(marks)), outputs[None]
    for stage in _STAGES:
        again = _in_doubt(kinds[rows], real[rows])
        if stage is _STAGES[-1]:
            again &= real[rows] > _WORTH_EVERY_LOOK
        if not again.any():
            break
        rows, looks = rows[again], looks[:, again]
        further = [faces.read_spots(network, pyramid, outputs[rows, faces.PLACE], *look) for look in stage]
        looks = np.vstack([looks, further])
        outputs[rows] = looks.mean(0)
        kinds[rows], real[rows] = confidence.faces_of_looks(looks), confidence.real(outputs[rows], marks[rows, 3])
    return Readings(crops, outputs, kinds, real)
