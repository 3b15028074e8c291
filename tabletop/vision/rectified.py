"""A picture from low down, redrawn so that the table and the top faces on it lie square to the eye."""

from __future__ import annotations

import cv2
import numpy as np

from tabletop.arrays import Array
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.view import Camera

_DIE_PX = 48
_REACH = 14
"""Edges beyond the dice that are known, as far as which others are looked for."""
_MOST_SIDE = 2400
_FURTHEST = 0.2
"""The least nearness of a place against that of the known dice. The horizon would be infinitely far."""


def _mapped(mapping: Array, points: Array) -> Array:
    projected = np.column_stack([points, np.ones(len(points))]) @ mapping.T
    return np.asarray(projected[:, :2] / projected[:, 2:])


class Rectified:
    """Away from the camera is up. `spots` are the x, y and size of some dice in the picture."""

    def __init__(self, pyramid: Pyramid, camera: Camera, spots: Array) -> None:
        vertical, (middle_x, middle_y) = camera.vertical, camera.middle
        right = np.array([-vertical[1], vertical[0], 0]) / np.hypot(*vertical[:2])
        rays = np.array([[1, 0, -middle_x], [0, 1, -middle_y], [0, 0, -camera.focal_px]])
        to_table = np.array([right, np.cross(vertical, right), -vertical]) @ rays
        self._nearness = to_table[2]
        nearness, places = self._nearness_at(spots[:, :2]), _mapped(to_table, spots[:, :2])
        usual = np.median(nearness)
        places, edges = places[nearness > _FURTHEST * usual], (spots[:, 2] / nearness)[nearness > _FURTHEST * usual]
        edge = float(np.median(edges))
        low, high = places.min(0) - _REACH * edge, places.max(0) + _REACH * edge
        corners = np.array([(0, 0), (2, 0), (0, 2), (2, 2)]) * camera.middle
        if self._nearness_at(corners).min() > 0:  # the horizon is out of the picture
            seen = _mapped(to_table, corners)
            low, high = np.maximum(low, seen.min(0)), np.minimum(high, seen.max(0))
        self._scale = min(_DIE_PX / edge, _MOST_SIDE / (high - low).max())
        self.die_px = edge * self._scale
        mapping = np.diag([self._scale, self._scale, 1]) @ [[1, 0, -low[0]], [0, 1, -low[1]], [0, 0, 1]] @ to_table
        self._to_picture = np.linalg.inv(mapping)
        level, own = pyramid.nearest(1.4 * self._scale / usual)  # tops are foreshortened, and have no pixels to spare
        to_level = np.array([[own, 0, (own - 1) / 2], [0, own, (own - 1) / 2], [0, 0, 1]]) @ self._to_picture
        size = np.maximum((high - low) * self._scale, 1).astype(int).tolist()
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        self.pyramid = Pyramid(cv2.warpPerspective(level, to_level, size, flags=flags, borderMode=cv2.BORDER_REPLICATE))

    def _nearness_at(self, places: Array) -> Array:
        return np.asarray(places @ self._nearness[:2] + self._nearness[2])

    def in_picture(self, spots: Array) -> Array:
        """Rows of x, y and size here, as they lie in the picture."""
        places = _mapped(self._to_picture, spots[:, :2])
        return np.column_stack([places, spots[:, 2] * self._nearness_at(places) / self._scale])
