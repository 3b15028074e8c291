"""The geometry of a rounded cube seen from above, ray-marched once for each pose and then reused."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tabletop.arrays import Array

# Radius of the edges, and of the sphere that cuts the corners off, for a cube that spans -1 to 1.
SHAPES = ((0.05, 2.0), (0.14, 2.0), (0.26, 2.0), (0.42, 2.0), (0.1, 1.52), (0.08, 1.41), (0.2, 1.45), (0.05, 1.35))
TILT_STEP = math.radians(4)
YAW_STEP = math.radians(7.5)
_HALF_VIEW = 1.8


@dataclass(frozen=True)
class Pose:
    """What each covered pixel of a square sprite sees, in the cube's own axes. The top leans towards +x."""

    side: int
    pixels: Array
    alpha: Array
    point: Array
    normal: Array
    axis: Array
    """Which face: 0 and 1 are sides, 2 is the top."""
    u: Array
    v: Array
    along_u: Array
    along_v: Array
    to_camera: Array


def _distance(point: Array, shape: int) -> Array:
    edge, sphere = SHAPES[shape]
    outside = np.maximum(np.abs(point) - (1 - edge), 0)
    box = np.sqrt((outside * outside).sum(0)) - edge
    return np.asarray(np.maximum(box, np.sqrt((point * point).sum(0)) - sphere))


@lru_cache(maxsize=2400)
def pose(shape: int, tilt_steps: int, yaw_steps: int, edge_px: int) -> Pose:
    tilt, yaw = tilt_steps * TILT_STEP, yaw_steps * YAW_STEP
    lean = np.array([[math.cos(tilt), 0, math.sin(tilt)], [0, 1, 0], [-math.sin(tilt), 0, math.cos(tilt)]])
    spin = np.array([[math.cos(yaw), -math.sin(yaw), 0], [math.sin(yaw), math.cos(yaw), 0], [0, 0, 1]])
    to_camera = (lean @ spin).astype(np.float32)

    side, pixel = round(edge_px * _HALF_VIEW), 2 / edge_px
    y, x = (np.indices((side, side), np.float32).reshape(2, -1) - (side - 1) / 2) * pixel
    point = to_camera.T @ np.stack([x, y, np.full_like(x, _HALF_VIEW)])
    nearest, gap = point.copy(), np.full_like(x, 9)
    for _ in range(22):
        distance = _distance(point, shape)
        closer = distance < gap
        nearest, gap = np.where(closer, point, nearest), np.minimum(distance, gap)
        point = point - to_camera[2][:, None] * np.clip(distance, 0.002, 0.6)

    pixels = np.flatnonzero(gap < pixel * 0.8)
    point = nearest.take(pixels, 1)
    nudges = np.eye(3, dtype=np.float32)[:, :, None] * 0.03
    normal = np.stack([_distance(point + nudge, shape) - _distance(point - nudge, shape) for nudge in nudges])
    normal /= np.linalg.norm(normal, axis=0) + 1e-9
    axis = np.abs(point).argmax(0)
    along_u, along_v = (np.eye(3, dtype=np.float32).take((axis + shift) % 3, 1) for shift in (1, 2))
    alpha = np.clip(1 - gap[pixels] / (pixel * 0.8), 0, 1)
    u, v = (point * along_u).sum(0), (point * along_v).sum(0)
    return Pose(side, pixels, alpha, point, normal, axis, u, v, along_u, along_v, to_camera)
