"""The finder: marks the top faces of dice of about one size. It errs towards too many."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.runtime import Network, sigmoid

DIE_PX = 16
"""The edge that the network expects. It copes with two thirds of that to one and a half times."""
STRIDE = 4
MOST_PIXELS = 600_000
"""What a network is given at once. It bounds memory whatever the picture's size."""
_MARGIN = 12


class Area(NamedTuple):
    """In the full picture's pixels."""

    left: float
    top: float
    right: float
    bottom: float


EVERYWHERE = Area(0, 0, math.inf, math.inf)


def planes(network: Network, picture: Picture) -> Array:
    """The network's outputs, each with a value for every cell of the picture."""
    height, width = picture.shape[:2]
    if height % 8 or width % 8:
        picture = cv2.copyMakeBorder(picture, 0, -height % 8, 0, -width % 8, cv2.BORDER_REPLICATE)
    return np.asarray(network(picture[None])[0])


def _peaks(network: Network, piece: Picture, threshold: float) -> Array:
    """Rows of x, y, size and score, in the piece's pixels."""
    heat, dx, dy, log_size = planes(network, piece)
    peaks = (heat > math.log(threshold / (1 - threshold))) & (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8)))
    at = row, column = np.divmod(np.flatnonzero(peaks), heat.shape[1])
    x, y = (column + 0.5 + dx[at]) * STRIDE, (row + 0.5 + dy[at]) * STRIDE
    return np.column_stack([x, y, np.exp(log_size[at].clip(-1, 1)) * DIE_PX, sigmoid(heat[at])])


def _strips(areas: Iterable[Area], level: Picture, own: float, zoom: float) -> Iterator[tuple[int, int, int, int]]:
    """The areas' left, top, right and bottom in a level of the pyramid, cut up wherever they are too large."""
    height, width = level.shape[:2]
    for area in areas:
        left, top, right, bottom = (
            int(min(at * own, most)) for at, most in zip(area, (width, height) * 2, strict=True)
        )
        strips = math.ceil((right - left) * (bottom - top) * zoom**2 / MOST_PIXELS)
        rows = max(math.ceil((bottom - top) / max(strips, 1)), math.ceil(2 * _MARGIN / zoom))
        yield from ((left, start, right, min(start + rows, bottom)) for start in range(top, bottom, rows))


def find(
    network: Network, pyramid: Pyramid, die_px: float, threshold: float, areas: Iterable[Area] = (EVERYWHERE,)
) -> Array:
    """Rows of x, y, size and score, in the full picture's pixels. A die between two strips may be marked twice."""
    scale = DIE_PX / die_px
    level, own = pyramid.nearest(scale)
    zoom, found = scale / own, [np.zeros((0, 4))]
    if min(level.shape[:2]) * zoom < 8:
        return found[0]
    margin = math.ceil(_MARGIN / zoom)
    for left, top, right, bottom in _strips(areas, level, own, zoom):
        x, y = max(0, left - margin), max(0, top - margin)
        piece = cv2.resize(level[y : bottom + margin, x : right + margin], None, fx=zoom, fy=zoom)
        peaks = _peaks(network, piece, threshold) + np.array([x, y, 0, 0]) * zoom
        after, before = np.array([[left, top], [right, bottom]]) * zoom + [[-STRIDE], [STRIDE]]
        found.append(peaks[((peaks[:, :2] > after) & (peaks[:, :2] < before)).all(1)])
    return np.asarray(np.vstack(found) / (scale, scale, scale, 1) - (0.5, 0.5, 0, 0))


def distinct(spots: Array, scores: Array, apart: float, ratio: float) -> list[int]:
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
