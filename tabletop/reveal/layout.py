"""What calibration knows about a table, and how far the camera has drifted since."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.vision.die import Die

Zone = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the picture's width and height."""

THUMBNAIL = (192, 128)


def thumbnail(picture: Picture) -> Array:
    return cv2.cvtColor(cv2.resize(picture, THUMBNAIL, interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2GRAY)


@dataclass(frozen=True)
class Drift:
    dx: float = 0
    dy: float = 0
    """As shares of the picture."""

    @property
    def far(self) -> bool:
        """A smaller shift is absorbed in silence, but this one may have taken a seat out of view."""
        return max(abs(self.dx), abs(self.dy)) > 0.08


@dataclass(frozen=True)
class Layout:
    """The defaults are an uncalibrated table."""

    die_px: float | None = None
    emblem: int | None = None
    """The face that a picture stands for, if the owner has said."""
    play_area: Zone | None = None
    discard_zone: Zone | None = None
    reference: bytes | None = None
    """The `thumbnail` of the table at calibration."""

    def drift(self, picture: Picture, last: Drift) -> Drift:
        """Where the table has too little pattern to tell, the last shift stands."""
        if self.reference is None:
            return last
        then = np.frombuffer(self.reference, np.uint8).reshape(THUMBNAIL[::-1]).astype(np.float32)
        now = thumbnail(picture).astype(np.float32)
        window = cv2.createHanningWindow(THUMBNAIL, cv2.CV_32F)
        (dx, dy), response = cv2.phaseCorrelate(then - then.mean(), now - now.mean(), window)
        return Drift(dx / THUMBNAIL[0], dy / THUMBNAIL[1]) if response > 0.2 else last

    def admits(self, die: Die, shape: tuple[int, ...], drift: Drift | None = None) -> bool:
        """Whether a die lies where it can be in play."""
        drift = drift or Drift()
        x, y = die.x / shape[1] - drift.dx, die.y / shape[0] - drift.dy

        def inside(zone: Zone) -> bool:
            return zone[0] <= x <= zone[2] and zone[1] <= y <= zone[3]

        return (not self.play_area or inside(self.play_area)) and not (self.discard_zone and inside(self.discard_zone))
