"""A patch of table on which shaded solids hide one another and cast shadows.

Lengths are in die edges. Solids are given in the table's axes, with z up, and seen along parallel rays.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tabletop.arrays import Array
from tabletop.sim.dice import direction
from tabletop.sim.paint import Rng, blur, three

ARM = 255
"""The owner of whatever belongs to a person. Cups own their pixels by their numbers, and all else as 0."""
_FAR = -1e3


def rotation(about: Array | tuple[float, float, float], angle: float) -> Array:
    return np.asarray(cv2.Rodrigues(np.asarray(about, float) * angle)[0])


@dataclass(frozen=True)
class Vessel:
    """A hollow cone, closed at its base."""

    base_radius: float
    mouth_radius: float
    height: float
    outside: Array
    """Its colours, by the way up from the base and the way round."""
    bottom: Array
    """Its base's colours, in rings from the middle."""
    inside: Array
    gloss: float = 0
    opacity: float = 1


def _slope(depth: Array, axis: int) -> Array:
    """The gentler of the slopes to either side, so that an outline is not taken for a steep wall."""
    steps = np.diff(depth, axis=axis, prepend=0, append=0).astype(np.float32)
    before, after = (steps[:-1], steps[1:]) if axis == 0 else (steps[:, :-1], steps[:, 1:])
    return np.where(np.abs(before) < np.abs(after), before, after)


class Stage:
    def __init__(self, surface: Array, die_px: float, tilt: float, bearing: float) -> None:
        self.colour, self.die_px, self.side = surface, die_px, len(surface)
        self.view = rotation((-math.sin(bearing), math.cos(bearing), 0), tilt)
        self._axis = ((np.arange(self.side) + 0.5 - self.side / 2) / die_px).astype(np.float32)
        up = self.view[:, 2].tolist()
        self._table = -(self._axis * up[0] + self._axis[:, None] * up[1]) / up[2]
        self._depth = self._table.copy()
        self._gloss = np.zeros_like(self._depth)
        self.owner = np.zeros(surface.shape[:2], np.uint8)

    def pixel(self, point: Array) -> Array:
        return np.asarray((self.view @ point)[:2] * self.die_px + self.side / 2)

    def _window(self, start: list[float], end: list[float], reach: float) -> tuple[slice, slice] | None:
        spans = []
        for one, other in ((start[1], end[1]), (start[0], end[0])):
            low = max(0, int((min(one, other) - reach) * self.die_px + self.side / 2))
            high = min(self.side, int((max(one, other) + reach) * self.die_px + self.side / 2) + 1)
            if high <= low:
                return None
            spans.append(slice(low, high))
        return spans[0], spans[1]

    def limb(self, start: Array, end: Array, radii: tuple[float, float], colour: Array, owner: int = ARM) -> None:
        """A tapering rod with round ends. `colour` is one colour, or a picture as large as the stage."""
        a, b = (self.view @ start).tolist(), (self.view @ end).tolist()
        if (window := self._window(a, b, max(radii))) is None:
            return
        x, y = self._axis[window[1]] - a[0], self._axis[window[0], None] - a[1]
        dx, dy, dz = b[0] - a[0], b[1] - a[1], b[2] - a[2]
        squared = dx * dx + dy * dy + 1e-6
        along = np.minimum(np.maximum(x * (dx / squared) + y * (dy / squared), 0), 1)
        bulge = (radii[0] + along * (radii[1] - radii[0])) ** 2 - (x - along * dx) ** 2 - (y - along * dy) ** 2
        depth = a[2] + along * dz + np.sqrt(np.abs(bulge))
        seen = (bulge > 0) & (depth > self._depth[window])
        np.copyto(self._depth[window], depth, where=seen)
        self.colour[window][seen] = colour if colour.ndim == 1 else colour[window][seen]
        self.owner[window][seen], self._gloss[window][seen] = owner, 0.05

    def vessel(self, shape: Vessel, base: Array, axis: Array, owner: int = 0) -> int:
        """`axis` points from the base to the mouth. Returns how many pixels it would cover if nothing hid it."""
        start, way = self.view @ base, self.view @ axis
        reach = max(shape.base_radius, shape.mouth_radius)
        if (window := self._window(start.tolist(), (start + way * shape.height).tolist(), reach)) is None:
            return 0
        wx, wy, wz = way.tolist()
        wz = math.copysign(max(abs(wz), 1e-3), wz)
        x, y = self._axis[window[1]] - float(start[0]), self._axis[window[0], None] - float(start[1])
        level, apart = x * wx + y * wy, x * x + y * y
        taper = (shape.mouth_radius - shape.base_radius) / shape.height
        wide = shape.base_radius + taper * level
        a = 1 - wz * wz * (1 + taper * taper) + 1e-6
        b, c = -wz * (level + taper * wide), apart - level * level - wide * wide
        meets = b * b - a * c
        root = np.sqrt(np.abs(meets))
        outer, inner = (
            np.where((meets > 0) & (np.abs(level + z * wz - shape.height / 2) < shape.height / 2), z, _FAR)
            for z in ((root - b) / a, (-root - b) / a)
        )
        base_z, rim_z = -level / wz, (shape.height - level) / wz
        off_base = np.sqrt(apart + base_z**2) / shape.base_radius
        off_rim = np.sqrt(np.abs(apart + rim_z**2 - shape.height**2)) / shape.mouth_radius
        rim = np.where(np.abs(off_rim - 0.95) < 0.06, rim_z, _FAR)
        hits = np.stack([outer, inner, np.where(off_base < 1, base_z, _FAR), rim])
        part, z = hits.argmax(0), hits.max(0)
        seen = (z > _FAR) & (z + start[2] > self._depth[window] - 0.01)
        area = int((z > _FAR).sum())
        part, z = part[seen], z[seen]
        up = np.clip((level[seen] + z * wz) / shape.height, 0, 0.999)
        around = np.clip((x * wy - y * wx)[seen] / (2 * reach * (math.hypot(wx, wy) + 1e-3)) + 0.5, 0, 0.999)
        colour = shape.outside[(up * len(shape.outside)).astype(int), (around * shape.outside.shape[1]).astype(int)]
        within = (part == 1) | ((part == 2) & (wz > 0))
        rings = (off_base[seen][part == 2] * len(shape.bottom)).astype(int)
        colour[part == 2] = shape.bottom[np.minimum(rings, len(shape.bottom) - 1)]
        colour[within] = shape.inside * (0.45 + 0.5 * up[within, None])
        if shape.opacity < 1:
            solid = np.minimum(1, shape.opacity * (1 + 1.5 * (part == 3) + 4 * (around - 0.5) ** 2))[:, None]
            self.colour[window][seen] = self.colour[window][seen] * (1 - solid) + colour * solid
        else:
            self.colour[window][seen], self._depth[window][seen] = colour, z + start[2]
            self.owner[window][seen], self._gloss[window][seen] = owner, shape.gloss
        return area

    def lit(self, rng: Rng) -> Array:
        """The picture, under one lamp and the light of the room."""
        lamp = direction(rng.uniform(0, math.tau), rng.uniform(0.05, 1))
        lx, ly, lz = (self.view @ lamp).tolist()
        nx, ny = -_slope(self._depth, 1) * self.die_px, -_slope(self._depth, 0) * self.die_px
        unit = 1 / np.sqrt(nx * nx + ny * ny + 1)
        facing = np.maximum((nx * lx + ny * ly + lz) * unit, 0)
        mirrored = np.maximum((nx * lx + ny * ly + lz + 1) * unit / math.sqrt(2 + 2 * lz), 0)
        height = (self._depth - self._table) * float(self.view[2, 2])
        hollow = np.clip(blur(np.minimum(height, 7), self.die_px * rng.uniform(0.4, 1.2)) - height, 0, 2)
        room = rng.uniform(0.2, 0.75)
        direct = (1 - room) / max(float(lamp[2]), 0.7) * facing * (1 - self._shadows(rng, height, lamp))
        light = room * (0.6 + 0.4 * unit) * (1 - hollow * rng.uniform(0.05, 0.3)) + direct
        glint = self._gloss * mirrored ** rng.uniform(8, 60)
        return np.asarray(self.colour * three(light ** rng.uniform(0.55, 1)) + three(glint))

    def _shadows(self, rng: Rng, height: Array, lamp: Array) -> Array:
        rows, columns = np.nonzero(height > 0.3)
        cast = np.zeros((self.side + 2, self.side + 2), np.uint8)
        up = self.view[:2, 2]
        for fall in (self.view @ lamp)[:2] / lamp[2], up + ((self.view @ lamp)[:2] / lamp[2] - up) * 0.6:
            x, y = (np.array([columns, rows]) - fall[:, None] * height[rows, columns] * self.die_px + 1).astype(int)
            cast[y.clip(0, self.side + 1), x.clip(0, self.side + 1)] = 1
        whole = cv2.morphologyEx(cast[1:-1, 1:-1], cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)).astype(np.float32)
        return np.asarray(blur(whole, self.die_px * rng.uniform(0.1, 1.3)) * (height < 1.5))
