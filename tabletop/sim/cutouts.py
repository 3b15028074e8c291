"""Things drawn once and then stamped on many frames, which is far cheaper than drawing each frame."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from tabletop.arrays import Picture
from tabletop.sim.canvas import Canvas
from tabletop.sim.dice import Light
from tabletop.sim.optics import to_picture
from tabletop.sim.paint import blur

_LENS_BLUR = 0.6


@dataclass(frozen=True)
class Cutout:
    colour: Picture
    through: Picture
    """How much of what lies beneath still shows, out of 255."""
    left: int
    top: int

    @classmethod
    def of(cls, draw: Callable[[Canvas, float], None], reach: float, light: Light) -> Cutout:
        """`draw` is given a canvas and its middle, twice: what differs between black and white is see-through."""
        middle, drawn = int(reach), []
        for ground in (0, 1):
            canvas = Canvas(np.full((2 * middle + 1, 2 * middle + 1, 3), ground, np.float32), light)
            draw(canvas, middle)
            drawn.append(blur(canvas.pixels, _LENS_BLUR))
        colour, through = to_picture(drawn[0]), to_picture(drawn[1] - drawn[0])
        left, top, width, height = cv2.boundingRect((through[..., 1] < 254).view(np.uint8))
        used = slice(top, top + height), slice(left, left + width)
        return cls(colour[used].copy(), through[used].copy(), left - middle, top - middle)

    def stamp(self, picture: Picture, x: float, y: float) -> None:
        left, top = round(x) + self.left, round(y) + self.top
        own = slice(max(0, -top), max(0, picture.shape[0] - top)), slice(max(0, -left), max(0, picture.shape[1] - left))
        colour = self.colour[own]
        if colour.size:
            area = picture[max(0, top) :, max(0, left) :][: colour.shape[0], : colour.shape[1]]
            area[:] = cv2.add(cv2.multiply(area, self.through[own], scale=1 / 255), colour)
