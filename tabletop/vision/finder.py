"""The finder: marks the top faces of dice of about one size. It errs towards too many."""

from __future__ import annotations

import math

import cv2
import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.runtime import Network, sigmoid

DIE_PX = 16
"""The edge that the network expects. It copes with two thirds of that to one and a half times."""
STRIDE = 4
_STRIP_PIXELS = 600_000  # bounds memory whatever the picture's size
_MARGIN = 24


def _peaks(network: Network, strip: Picture, threshold: float) -> Array:
    """Rows of x, y, size and score, in the strip's pixels."""
    height, width = strip.shape[:2]
    if height % 8 or width % 8:
        strip = cv2.copyMakeBorder(strip, 0, -height % 8, 0, -width % 8, cv2.BORDER_REPLICATE)
    heat, dx, dy, log_size = network(strip[None])[0]
    peaks = (heat > math.log(threshold / (1 - threshold))) & (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8)))
    at = row, column = np.divmod(np.flatnonzero(peaks), heat.shape[1])
    x, y = (column + 0.5 + dx[at]) * STRIDE, (row + 0.5 + dy[at]) * STRIDE
    return np.column_stack([x, y, np.exp(log_size[at].clip(-1, 1)) * DIE_PX, sigmoid(heat[at])])


def find(network: Network, pyramid: Pyramid, die_px: float, threshold: float) -> Array:
    """Rows of x, y, size and score, in the full picture's pixels. A die between two strips may be marked twice."""
    scale = DIE_PX / die_px
    level, own = pyramid.nearest(scale)
    zoom, found = scale / own, [np.zeros((0, 4))]
    if min(level.shape[:2]) * zoom < 8:
        return found[0]
    margin = math.ceil(_MARGIN / zoom)
    strips = math.ceil(level.shape[0] * level.shape[1] * zoom**2 / _STRIP_PIXELS)
    rows = max(math.ceil(level.shape[0] / strips), 2 * margin)
    for top in range(0, level.shape[0], rows):
        start = max(0, top - margin)
        peaks = _peaks(network, cv2.resize(level[start : top + rows + margin], None, fx=zoom, fy=zoom), threshold)
        peaks[:, 1] += start * zoom
        inside = (peaks[:, 1] > top * zoom - STRIDE) & (peaks[:, 1] < (top + rows) * zoom + STRIDE)
        found.append(peaks[inside] / (scale, scale, scale, 1) - (0.5, 0.5, 0, 0))
    return np.vstack(found)
