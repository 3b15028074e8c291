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
_TILE_PIXELS = 300_000  # bounds memory whatever the picture's size
_MARGIN = 24


def centred(planes: Array) -> Array:
    return np.subtract(planes, 110, dtype=np.float32)


def _maps(network: Network, picture: Picture) -> Array:
    height, width = picture.shape[:2]
    padded = cv2.copyMakeBorder(picture, 0, -height % 8, 0, -width % 8, cv2.BORDER_REPLICATE)
    rows = max(64, _TILE_PIXELS // width // 8 * 8)
    strips = []
    for top in range(0, height, rows):
        start = max(0, top - _MARGIN)
        strip = padded[start : top + rows + _MARGIN]
        skipped = (top - start) // STRIDE
        maps = network(centred(np.array(cv2.split(strip))[None]))[0]
        strips.append(maps[:, skipped : skipped + rows // STRIDE])
    return np.concatenate(strips, 1)


def find(network: Network, pyramid: Pyramid, die_px: float, threshold: float) -> Array:
    """Rows of x, y, size and score, in the full picture's pixels."""
    scale = DIE_PX / die_px
    if min(pyramid.nearest(1)[0].shape[:2]) * scale < 8:
        return np.zeros((0, 4))
    heat, dx, dy, log_size = _maps(network, pyramid.scaled(scale))
    peaks = (heat > math.log(threshold / (1 - threshold))) & (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8)))
    row, column = np.divmod(np.flatnonzero(peaks), heat.shape[1])
    x = (column + 0.5 + dx[row, column]) * STRIDE / scale - 0.5
    y = (row + 0.5 + dy[row, column]) * STRIDE / scale - 0.5
    return np.column_stack([x, y, np.exp(log_size[row, column].clip(-1, 1)) * die_px, sigmoid(heat[row, column])])
