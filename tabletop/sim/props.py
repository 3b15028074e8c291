"""Everything on a table that is not a die, drawn at the scale of a die UNIT pixels wide."""

from __future__ import annotations

import cv2
import numpy as np

from tabletop.arrays import Array
from tabletop.sim.emblems import emblem
from tabletop.sim.paint import (
    Point,
    Rng,
    any_colour,
    blur,
    clouds,
    disc,
    hsv,
    ink_for,
    lettering,
    pick,
    polygon,
    rounded_box,
    stroke,
    turn,
)

UNIT = 36


class Sheet:
    """A transparent sheet measured in dice, with the origin in its middle."""

    def __init__(self, width: float, height: float) -> None:
        self.pixels = np.zeros((int(height * UNIT) + 6, int(width * UNIT) + 6, 4), np.uint8)
        self.middle = np.array(self.pixels.shape[1::-1]) / 2

    @staticmethod
    def ink(colour: Array) -> list[float]:
        return [*(np.clip(colour, 0, 1) * 255).tolist(), 255]

    def at(self, points: Array | Point) -> Array:
        return np.asarray(np.asarray(points) * UNIT + self.middle)

    def disc(self, centre: Array | Point, radius: float, colour: Array, width: int = -1) -> None:
        disc(self.pixels, self.at(centre), radius * UNIT, self.ink(colour), width)

    def box(self, centre: Point, width: float, height: float, radius: float, colour: Array) -> None:
        polygon(self.pixels, self.at(rounded_box(centre, width, height, radius)), self.ink(colour))

    def line(self, points: Array, width: float, colour: Array) -> None:
        stroke(self.pixels, self.at(points), self.ink(colour), width * UNIT)

    def text(self, rng: Rng, centre: Point, height: float, colour: Array, length: int = 1) -> None:
        x, y = self.at(centre)
        lettering(rng, self.pixels, (x, y), height * UNIT, self.ink(colour), length)

    def logo(self, rng: Rng, size: float, colour: Array) -> None:
        side = min(int(size * UNIT), *self.pixels.shape[:2])
        glyph = cv2.resize(emblem(rng), (side, side), interpolation=cv2.INTER_AREA)[..., None]
        left, top = (self.middle - side / 2).astype(int)
        area = self.pixels[top : top + side, left : left + side]
        area[:] = area * (1 - glyph) + glyph * np.array(self.ink(colour))

    def sprite(self, rng: Rng, bulge: float = 0) -> Array:
        """Premultiplied floats, unevenly lit, and rounded off towards the outline by `bulge` dice."""
        sprite = self.pixels.astype(np.float32) / 255
        shade = 1 + clouds(rng, sprite.shape[0], sprite.shape[1], rng.uniform(10, 50)) * rng.uniform(0.01, 0.1)
        if bulge:
            relief = blur(cv2.extractChannel(sprite, 3), bulge * UNIT)
            shade *= 0.45 + 0.55 * relief + cv2.Sobel(relief, -1, 1, 0) * bulge * rng.uniform(1, 8)
        return np.asarray(sprite * cv2.merge([shade, shade, shade, np.ones_like(shade)]))


def cup(rng: Rng, colour: Array | None = None, lean: float | None = None) -> Array:
    """A cup upside down, its base displaced towards +x by `lean` dice."""
    colour = any_colour(rng) if colour is None else colour
    lean = rng.uniform(0, 2.5) if lean is None else lean
    sheet = Sheet(4.4 + 2 * lean, 4.4)
    for step in np.linspace(0, 1, 12):
        sheet.disc((lean * step, 0), 2.15 - 0.4 * step, colour * (0.55 + 0.25 * step))
    sheet.disc((lean, 0), 1.7, colour)
    sheet.disc((lean, 0), rng.uniform(1, 1.55), colour * rng.uniform(0.7, 1), pick(rng, (2, 3, -1)))
    return sheet.sprite(rng, 0.1)


def hand(rng: Rng) -> Array:
    """A hand at the sprite's middle, pointing to +x, with its forearm."""
    skin = hsv(rng.uniform(0.02, 0.09), rng.uniform(0.25, 0.6), rng.uniform(0.3, 0.95))
    sheet = Sheet(18, 8)
    sheet.line(np.array([[-7.3, 0], [-2, 0]]), 3, skin)
    sheet.box((-0.6, 0), 4.6, 4, 1.4, skin)
    sheet.box((-7.5, 0), 3, 3.6, 0.3, any_colour(rng))
    spread = rng.uniform(0, 0.16)
    for finger in range(5):
        root = np.array([1.2, finger - 1.5]) if finger < 4 else np.array([-1.2, 1.5])
        way = turn((finger - 1.5) * spread if finger < 4 else 0.6) @ (1, 0)
        tip = root + way * (rng.uniform(2.6, 4) if finger < 4 else 2.8)
        sheet.line(np.array([root, tip]), 0.98, skin * 0.75)
        sheet.line(np.array([root - way, tip]), 0.84, skin)
        sheet.line(np.array([tip - way * 0.2, tip + way * 0.05]), 0.5, pick(rng, (skin * 1.2, any_colour(rng))))
    return sheet.sprite(rng, 0.25)


def glass(rng: Rng) -> Array:
    """A drink, or a mug with its handle."""
    sheet, colour = Sheet(7, 4.4), any_colour(rng)
    if rng.random() < 0.5:
        stroke(sheet.pixels, sheet.at(rounded_box((2.3, 0), 1.8, rng.uniform(0.3, 1.2), 0.4)), sheet.ink(colour), 12)
    sheet.disc((0, 0), 2, colour)
    sheet.disc((0.1, 0), 1.75, hsv(rng.uniform(0, 0.12), 0.8, rng.uniform(0.05, 0.6)))
    for _ in range(rng.integers(7)):
        sheet.disc(rng.uniform(-1, 1, 2), rng.uniform(0.03, 0.15), hsv(0, 0, rng.uniform(0.5, 1)))
    return sheet.sprite(rng, 0.08)


def panel(rng: Rng) -> Array:
    """Push buttons and LEDs on a board, like our own panel. A bare switch has four rivets round its cap."""
    columns, rows, pitch = int(rng.integers(2, 5)), int(rng.integers(1, 4)), rng.uniform(1.3, 1.9)
    sheet, board = Sheet(columns * pitch + 0.4, rows * pitch + 0.6), any_colour(rng)
    sheet.box((0, 0), columns * pitch + 0.4, rows * pitch + 0.6, 0.1, board)
    housing, rivets, cap = pick(rng, (hsv(0, 0, 0.1), hsv(0, 0, 0.65))), rng.random() < 0.6, rng.uniform(0.27, 0.46)
    for row in range(rows):
        for column in range(columns):
            x, y = (column - (columns - 1) / 2) * pitch, (row - (rows - 1) / 2) * pitch
            for dx, dy in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
                sheet.box((x + dx * 0.52, y + dy * 0.25), 0.2, 0.1, 0, hsv(0, 0, 0.75))
            sheet.box((x, y), 0.95, 0.95, 0.04, housing)
            for dx, dy in ((1, 1), (1, -1), (-1, 1), (-1, -1)) * rivets:
                sheet.disc((x + dx * 0.35, y + dy * 0.35), 0.065, hsv(0, 0, 0.05))
            colour = any_colour(rng)
            sheet.disc((x + 0.03, y + 0.03), cap + 0.03, colour * 0.3)
            sheet.disc((x, y), cap, colour)
            sheet.text(rng, (x, y + pick(rng, (0, 0.66))), 0.24, ink_for(rng, board))
            sheet.disc((x + pitch / 2, y - pitch / 2 + 0.1), 0.13, hsv(rng.random(), 0.8, 1))
    return sheet.sprite(rng)
