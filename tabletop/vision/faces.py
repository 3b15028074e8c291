"""The face reader: says of a crop whether it is a die, whether it can be read, and what it shows."""

from __future__ import annotations

import math

import cv2
import numpy as np

from tabletop.arrays import Array
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.runtime import Network

CROP = 48
CROP_DIE_PX = 24

# Columns of the network's output.
FACES = slice(0, 7)
"""Logits of one to six, then the emblem."""
IS_DIE, IS_CLEAR = 7, 8
PLACE = slice(9, 12)
"""Where the top face really is: x and y in quarters of an edge, and four times the log of its relative size."""
OUTPUTS = 12
PLACE_GAIN = 4

_BATCH = 16
_SECOND_LOOKS = ((0.8, 1.0), (2.0, 0.92), (3.5, 1.08))  # angle and zoom


def placing(x: float, y: float, linear: Array) -> Array:
    """The affine map from a crop's pixels to the picture's."""
    return np.column_stack([linear, (x, y) - linear.sum(1) * (CROP - 1) / 2])


def cut(picture: Array, to_picture: Array) -> Array:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, to_picture, (CROP, CROP), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def normalise(crops: Array) -> Array:
    """Channels first, with the light's level and colour taken out by the middle of each crop."""
    planes = np.ascontiguousarray(crops.transpose(0, 3, 1, 2), np.float32)
    middle = planes[:, :, CROP // 6 : -CROP // 6 : 2, CROP // 6 : -CROP // 6 : 2]
    planes -= middle.mean((2, 3), keepdims=True)
    planes /= np.sqrt((middle * middle).mean((1, 2, 3), keepdims=True)) + 4
    return planes


def read_crops(network: Network, pyramid: Pyramid, spots: Array, angle: float = 0, zoom: float = 1) -> Array:
    """The network's outputs for each spot (x, y, size), with PLACE turned into x, y and size in the picture."""
    rotation = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    crops, sizes = [], spots[:, 2] * zoom
    for (x, y), size in zip(spots[:, :2], sizes, strict=True):
        level, scale = pyramid.nearest(CROP_DIE_PX / size)
        linear = rotation * (size * scale / CROP_DIE_PX)
        crops.append(cut(level, placing((x + 0.5) * scale - 0.5, (y + 0.5) * scale - 0.5, linear)))
    batches = [network(normalise(np.array(crops[n : n + _BATCH]))) for n in range(0, len(crops), _BATCH)]
    outputs = np.vstack([np.zeros((0, OUTPUTS)), *batches])
    place = outputs[:, PLACE].clip(-2, 2) / PLACE_GAIN
    centres = spots[:, :2] + place[:, :2] @ rotation.T * sizes[:, None]
    outputs[:, PLACE] = np.column_stack([centres, sizes * np.exp(place[:, 2])])
    return outputs


def look_again(network: Network, pyramid: Pyramid, outputs: Array) -> Array:
    """The first look's outputs and those of a few more, turned and zoomed: looks by spots by columns."""
    return np.array([outputs, *(read_crops(network, pyramid, outputs[:, PLACE], *look) for look in _SECOND_LOOKS)])
