"""A picture at every halving of its size, so that no resampling skips pixels."""

from __future__ import annotations

import math

import cv2

from tabletop.arrays import Picture


class Pyramid:
    def __init__(self, picture: Picture) -> None:
        self._levels = [picture]

    def nearest(self, scale: float) -> tuple[Picture, float]:
        """The smallest level that needs no enlarging to reach `scale`, and its own scale."""
        depth = max(0, math.floor(-math.log2(scale) + 1e-6))
        while len(self._levels) <= depth and min(self._levels[-1].shape[:2]) >= 2:
            last = self._levels[-1]
            height, width = last.shape[0] // 2, last.shape[1] // 2
            halved = cv2.resize(last[: height * 2, : width * 2], (width, height), interpolation=cv2.INTER_AREA)
            self._levels.append(halved)
        depth = min(depth, len(self._levels) - 1)
        return self._levels[depth], 0.5**depth

    def scaled(self, scale: float) -> Picture:
        level, own = self.nearest(scale)
        if math.isclose(own, scale):
            return level
        return cv2.resize(level, None, fx=scale / own, fy=scale / own)
