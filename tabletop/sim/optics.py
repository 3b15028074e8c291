"""What the camera does to a scene."""

from __future__ import annotations

import math

import cv2
import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.sim.paint import stroke


def to_picture(pixels: Array) -> Picture:
    return cv2.convertScaleAbs(np.maximum(pixels, 0), alpha=255)


def smear(pixels: Array, length: float, angle: float) -> Array:
    """Motion blur."""
    side = int(length) | 1
    kernel = np.zeros((side + 2, side + 2), np.uint8)
    way = np.array([math.cos(angle), math.sin(angle)]) * length / 2
    stroke(kernel, np.array([-way, way]) + (side + 1) / 2, (255,), 1)
    return cv2.filter2D(pixels, -1, kernel.astype(np.float32) / kernel.sum())
