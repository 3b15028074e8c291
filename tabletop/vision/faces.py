"""The face reader: says of a crop whether it is a die, whether it can be read, and what it shows."""

from __future__ import annotations

import math
from collections.abc import Sequence

import cv2
import numpy as np

from tabletop.arrays import Array
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.runtime import MID_LEVEL, Network

CROP = 48
CROP_DIE_PX = 24
CLOSE_ZOOM = 0.75
"""The close reader's crop is this much of the face reader's, so that the top face nearly fills it."""

# Columns of the network's output.
FACES = slice(0, 7)
"""Logits of one to six, then the emblem."""
IS_DIE, IS_CLEAR = 7, 8
PLACE = slice(9, 12)
"""Where the top face really is: x and y in quarters of an edge, and four times the log of its relative size."""
LEAN = slice(12, 14)
"""The face's unit normal, as x and y in the crop, times four."""
OUTPUTS = 14
PLACE_GAIN = 4
LEVELS_PER_SPREAD = 22

_BATCH = 32


def placing(x: float, y: float, linear: Sequence[Sequence[float]]) -> Array:
    """The affine map from a crop's pixels to the picture's."""
    (a, b), (c, d), middle = *linear, (CROP - 1) / 2
    return np.array([[a, b, x - (a + b) * middle], [c, d, y - (c + d) * middle]])


def cut(picture: Array, to_picture: Array) -> Array:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, to_picture, (CROP, CROP), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def normalise(crops: Array) -> Array:
    """The network's input: the light's level and colour are taken out by the middle of each crop."""
    pixels = np.empty_like(crops)
    for crop, out in zip(crops, pixels, strict=True):
        mean, spread = cv2.meanStdDev(crop[CROP // 6 : -CROP // 6, CROP // 6 : -CROP // 6])
        gain = LEVELS_PER_SPREAD / (cv2.norm(spread) / math.sqrt(3) + 4)
        blue, green, red = (MID_LEVEL - level * gain for (level,) in mean.tolist())
        cv2.transform(crop, np.array([[gain, 0, 0, blue], [0, gain, 0, green], [0, 0, gain, red]]), out)
    return pixels


def cut_spots(pyramid: Pyramid, spots: Array, angle: float = 0) -> Array:
    """A crop for each spot (x, y, size)."""
    crops = np.empty((len(spots), CROP, CROP, 3), np.uint8)
    for crop, (x, y, size) in zip(crops, spots.tolist(), strict=True):
        level, scale = pyramid.nearest(CROP_DIE_PX / size)
        step = size * scale / CROP_DIE_PX
        cos, sin = math.cos(angle) * step, math.sin(angle) * step
        crop[:] = cut(level, placing((x + 0.5) * scale - 0.5, (y + 0.5) * scale - 0.5, ((cos, -sin), (sin, cos))))
    return crops


def outputs_for(network: Network, crops: Array) -> Array:
    batches = [network(normalise(crops[n : n + _BATCH])) for n in range(0, len(crops), _BATCH)]
    return np.vstack(batches, dtype=float) if batches else np.zeros((0, OUTPUTS))


def read_crops(network: Network, crops: Array, spots: Array, angle: float = 0) -> Array:
    """The network's outputs for the crops of these spots, with PLACE and LEAN as they are in the picture."""
    outputs = outputs_for(network, crops)
    place = outputs[:, PLACE].clip(-2, 2) / PLACE_GAIN
    rotation = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    centres = spots[:, :2] + place[:, :2] @ rotation * spots[:, 2:]
    outputs[:, PLACE] = np.column_stack([centres, spots[:, 2] * np.exp(place[:, 2])])
    outputs[:, LEAN] = outputs[:, LEAN] / PLACE_GAIN @ rotation
    return outputs


def read_spots(network: Network, pyramid: Pyramid, spots: Array, angle: float = 0, zoom: float = 1) -> Array:
    spots = spots * (1, 1, zoom)
    return read_crops(network, cut_spots(pyramid, spots, angle), spots, angle)


def in_crops(places: Array, spots: Array) -> Array:
    """Places in the picture, as they lie in the unturned crops of `spots`."""
    shifted = places - spots * (1, 1, 0)
    return np.asarray(shifted * CROP_DIE_PX / spots[:, 2:] + np.array([1, 1, 0]) * (CROP - 1) / 2)
