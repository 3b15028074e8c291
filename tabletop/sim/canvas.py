"""A table top on which dice and props are laid, with their shadows."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from tabletop.arrays import Array
from tabletop.sim.dice import Light, Style, draw_die
from tabletop.sim.paint import Point, Rng, blur, polygon, rounded_box, three, turn
from tabletop.sim.poses import TILT_STEP, YAW_STEP, pose

_FOOTPRINT = rounded_box((0, 0), 1, 1, 0.2)
_NARROW_TOP = math.radians(54)  # beyond it, the top needs a finer sprite


@dataclass(frozen=True)
class Slant:
    """How a spot is seen: tops lean by `tilt` towards `bearing`.

    A tilted camera foreshortens the table (`square` 0); one that looks straight down keeps it square (1).
    """

    tilt: float = 0
    bearing: float = 0
    square: float = 1

    @property
    def stretch(self) -> float:
        return 1 + self.square * (1 / math.cos(self.tilt) - 1)

    @cached_property
    def ground(self) -> Array:
        """Table offsets to picture offsets."""
        axes = turn(self.bearing)
        return np.asarray(axes @ np.diag([math.cos(self.tilt) * self.stretch, 1]) @ axes.T)

    @cached_property
    def rise(self) -> Array:
        """The picture offset of one unit of height."""
        return np.asarray(turn(self.bearing) @ (math.sin(self.tilt) * self.stretch, 0))


@dataclass(frozen=True)
class Cube:
    """A die to be drawn. `x` and `y` are the middle of its top face in the picture."""

    x: float
    y: float
    size: float
    yaw: float
    face: int
    style: Style
    slant: Slant
    emblem_face: int | None = None


class Canvas:
    """Floats from 0 to 1, and for each pixel the number of the cube that shows there (0 for none)."""

    def __init__(self, surface: Array, light: Light, shadow: float = 0.45, softness: float = 2) -> None:
        self.pixels = surface
        self.owner = np.zeros(surface.shape[:2], np.uint8)
        self.light, self.shadow, self.softness = light, shadow, softness
        self.inks: dict[int, tuple[Array, Array]] = {}
        """For each cube's number, its top face's ink as it was drawn and the affine map from that to the picture."""

    def _window(self, centre: Array | Point, reach: float) -> tuple[slice, slice] | None:
        height, width = self.pixels.shape[:2]
        left, top = max(0, int(centre[0] - reach)), max(0, int(centre[1] - reach))
        right, bottom = min(width, int(centre[0] + reach) + 1), min(height, int(centre[1] + reach) + 1)
        return (slice(top, bottom), slice(left, right)) if right > left + 1 and bottom > top + 1 else None

    def fall(self, height: float) -> Array:
        """How far from a thing's foot the shadow of its top lies."""
        return np.asarray(-self.light.key[:2] / max(float(self.light.key[2]), 0.45) * height)

    def paste(self, sprite: Array, centre: Array | Point, linear: Array, height: float = 0, owner: int = 0) -> None:
        """Lay a premultiplied BGRA sprite down; one that stands `height` pixels tall casts a shadow."""
        half = (np.array(sprite.shape[1::-1]) - 1) / 2
        window = self._window(centre, float((np.abs(linear) @ half).max()) + 2.5 * height + 1)
        if window is None:
            return
        area = self.pixels[window]
        size = (area.shape[1], area.shape[0])
        placing = np.column_stack([linear, np.asarray(centre) - (window[1].start, window[0].start) - linear @ half])
        zoom = math.sqrt(abs(linear[0, 0] * linear[1, 1] - linear[0, 1] * linear[1, 0]))
        laid = cv2.warpAffine(blur(sprite, 0.35 / zoom) if zoom < 0.62 else sprite, placing, size)
        alpha = cv2.extractChannel(laid, 3)
        hidden = alpha
        if height:
            cast = cv2.warpAffine(alpha, np.column_stack([np.eye(2), self.fall(height)]), size)
            hidden = 1 - (1 - alpha) * (1 - self.shadow * blur(cast, min(self.softness + 0.1 * height, height)))
        area[:] = area * three(1 - hidden) + cv2.cvtColor(laid, cv2.COLOR_BGRA2BGR)
        self.owner[window][alpha > 0.5] = owner

    def cast_shadows(self, cubes: Sequence[Cube]) -> None:
        feet = np.array([(cube.x, cube.y) - cube.slant.rise * cube.size for cube in cubes])
        low, high = feet.min(0), feet.max(0)
        window = self._window((low + high) / 2, (high - low).max() / 2 + cubes[0].size * 3 + 3 * self.softness)
        if window is None:
            return
        area = self.pixels[window]
        cast, contact = np.zeros_like(area, np.uint8), np.zeros(area.shape[:2], np.uint8)
        for cube, foot in zip(cubes, feet - (window[1].start, window[0].start), strict=True):
            outline = _FOOTPRINT @ (cube.slant.ground @ turn(cube.yaw)).T * cube.size + foot
            swept = np.vstack([outline, outline + self.fall(cube.size * 0.85)]).astype(np.float32)
            let_through = cube.style.body * cube.style.translucence
            polygon(cast, cv2.convexHull(swept)[:, 0], (255 * (1 - let_through)).tolist())
            polygon(contact, outline, (255,))
        depth = np.float32(self.shadow / 255)
        area *= (1 - blur(cast, self.softness) * depth) * three(1 - blur(contact, cubes[0].size * 0.09) * depth)

    def lay_cubes(self, rng: Rng, cubes: Sequence[Cube]) -> None:
        """Draw the cubes, the furthest from the camera first. The nth owns its pixels as n + 1."""
        if cubes:
            self.cast_shadows(cubes)

        def nearness(n: int) -> float:
            cube = cubes[n]
            return float(cube.size * 0.5 - np.array([cube.x, cube.y]) @ cube.slant.rise)

        for n in sorted(range(len(cubes)), key=nearness):
            self.lay_cube(rng, cubes[n], n + 1)

    def lay_cube(self, rng: Rng, cube: Cube, owner: int = 0) -> None:
        slant = cube.slant
        edge = 110 if cube.size >= 70 else 56 if slant.tilt > _NARROW_TOP else 44
        yaw = round((cube.yaw - slant.bearing) / YAW_STEP) % round(math.pi / 2 / YAW_STEP)
        seen = pose(cube.style.shape, round(slant.tilt / TILT_STEP), yaw, edge)
        back = np.eye(3, dtype=np.float32)
        back[:2, :2] = turn(-slant.bearing)
        light = replace(self.light, key=back @ self.light.key, fill=back @ self.light.fill)
        sprite, ink = draw_die(rng, cube.style, seen, light, cube.face, cube.emblem_face)
        linear = turn(slant.bearing) @ np.diag([slant.stretch, 1]) * cube.size / edge
        middle = np.array([cube.x, cube.y]) - slant.rise * cube.size / 2
        self.paste(sprite, middle, linear, owner=owner)
        self.inks[owner] = ink, np.column_stack([linear, middle - linear.sum(1) * (len(ink) - 1) / 2])
