"""Cups, arms and heads as flat patches of colour, which are quick enough to draw anew in every frame.

Lengths are in die edges. The camera looks straight down on the origin, so what is raised looks larger and further out.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import cv2
import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.sim.paint import Rng, any_colour, hsv, pick, rounded_box, turn
from tabletop.sim.table import CAMERA_HEIGHT

CUP_RADIUS, CUP_HEIGHT = 2.5, 5.2
Make = Literal["plain", "leather", "ribbed", "mug"]
_BASE_RADII: dict[Make, float] = {"plain": 2.0, "leather": 2.3, "ribbed": 1.8, "mug": 2.45}
_STAVES = 16
_ROUND = np.stack([f(np.linspace(0, math.tau, _STAVES + 1)) for f in (np.cos, np.sin)], 1)
_FRACTION_BITS = 3


@dataclass(frozen=True)
class Patch:
    points: Array
    """A convex outline; or with `width`, several strokes."""
    colour: Array
    width: float = 0
    detail: bool = False
    """It lies within other patches, so it adds nothing to a shadow."""


@dataclass(frozen=True, eq=False)
class Person:
    skin: Array
    sleeve: Array
    hair: Array
    cuff: float
    """How far behind the palm the sleeve ends."""

    @classmethod
    def random(cls, rng: Rng) -> Person:
        skin = hsv(rng.uniform(0.03, 0.08), rng.uniform(0.25, 0.55), rng.uniform(0.35, 0.92))
        return cls(skin, any_colour(rng), hsv(0.08, 0.5, rng.uniform(0.08, 0.6)), pick(rng, (5, 7, 12, 20)))


def zoom_at(height: float) -> float:
    return CAMERA_HEIGHT / (CAMERA_HEIGHT - height)


def _seen(points: Array) -> Array:
    return np.asarray(points[..., :2] * (CAMERA_HEIGHT / (CAMERA_HEIGHT - points[..., 2:])))


def cup(
    centre: Array, tip: float, bearing: float, colour: Array, lamp: Array, make: Make = "plain", detailed: bool = True
) -> list[Patch]:
    """At `tip` 0 its mouth is down and at pi up. On the way its base leans towards `bearing`."""
    level = np.array([math.cos(bearing), math.sin(bearing), 0])
    up, across = np.array([0, 0, 1]), np.array([-level[1], level[0], 0])
    axis = level * math.sin(tip) + up * math.cos(tip)
    normals = _ROUND @ np.stack([level * math.cos(tip) - up * math.sin(tip), across])
    mouth, base = centre - axis * CUP_HEIGHT / 2, centre + axis * CUP_HEIGHT / 2
    rim, foot = _seen(mouth + normals * CUP_RADIUS), _seen(base + normals * _BASE_RADII[make])
    eye = up * CAMERA_HEIGHT - centre
    patches = [Patch(cv2.convexHull(np.vstack([rim, foot]).astype(np.float32))[:, 0], colour * 0.55)]
    for stave in np.flatnonzero((normals[:-1] + axis * 0.1) @ eye > 0) if detailed else ():
        shade = 0.6 + 0.4 * max(float(normals[stave] @ lamp), -0.2) - 0.15 * (make == "ribbed") * (stave % 2)
        patches.append(
            Patch(np.array([*rim[stave : stave + 2], foot[stave + 1], foot[stave]]), colour * shade, 0, True)
        )
        if make == "leather":  # a darker band round the mouth
            band = rim[stave : stave + 2] * 0.8 + foot[stave : stave + 2] * 0.2
            patches.append(Patch(np.vstack([rim[stave : stave + 2], band[::-1]]), colour * shade * 0.6, 0, True))
    if make == "mug":
        handle = centre + np.array([(2.4, -1.5), (4, -0.8), (4, 0.8), (2.4, 1.5)]) @ np.stack([across, axis])
        patches.append(Patch(_seen(handle)[None], colour * 0.75, 0.7))
    end, middle = (foot, _seen(base)) if axis @ eye > 0 else (rim, _seen(mouth))
    rings = ((1, 0.95), (0.84, 0.78), (0.78, 0.88)) if end is foot else ((1, 1), (0.9, 0.42), (0.68, 0.3))
    return patches + [
        Patch(middle + (end - middle) * size, colour * shade, 0, True) for size, shade in rings[: 3 if detailed else 1]
    ]


def fingertip(curl: float, pointing: float) -> float:
    """How far ahead of the palm's middle the first finger ends."""
    return 2.2 + 4.3 * (1 - 0.68 * curl * (1 - pointing))


@lru_cache(512)
def _right_arm(person: Person, curl: float, pointing: float) -> tuple[Patch, ...]:
    """The palm's middle is the origin, and the fingers point to +x."""
    skin, cuff = person.skin, person.cuff
    fingers = []
    for number, (length, y) in enumerate(((1, -1.65), (1.08, -0.55), (1, 0.55), (0.8, 1.65))):
        reach = (fingertip(curl, pointing * (number == 0)) - 2.2) * length
        way = np.array([1, y * 0.1 * (1 - 1.8 * curl) + 0.3 * pointing * (number == 0)])
        fingers.append([(2, y), (2, y) + way * reach])
    digits = np.array([*fingers, [(-1.3, -1.7), (1.7 + curl * 0.8, -4 + curl * 1.3)]])
    nails = np.stack([digits[:, 1] * 0.92 + digits[:, 0] * 0.08, digits[:, 1]], 1)
    joints = (digits[:, 1] * 0.45 + digits[:, 0] * 0.55)[:, None] + [(0, -0.25), (0, 0.25)]
    tendons = np.array([[(-1.6, y * 0.4), (1.6, y)] for y in (-1.5, -0.5, 0.5, 1.5)])
    folds = np.array([[(-cuff - x, -1.7), (-cuff - x - 1 + x % 3, 1.5)] for x in (1.2, 4, 8, 10.5, 15)])
    forearm = np.array([(-1, -1.65), (-1, 1.65), (-22, 2.5), (-22, -2.5)])
    sleeve = np.array([(-cuff, -2), (-cuff, 2), (-60, 3.6), (-60, -3.6)]) * (1, 1 + cuff / 55)
    palm = rounded_box((0, 0), 5.4, 4.7, 1.5)

    def rounded(outline: Array, colour: Array) -> list[Patch]:
        shades = ((1, 0.72), (0.84, 0.86), (0.6, 0.95), (0.3, 1))
        return [Patch(outline * (1, wide), colour * shade, 0, wide < 1) for wide, shade in shades]

    return (
        *rounded(forearm, skin),
        Patch(digits, skin * 0.68, 1.12),
        Patch(digits, skin * 0.88, 0.85, True),
        Patch(digits, skin, 0.45, True),
        *rounded(palm, skin),
        Patch(tendons, skin * 0.9, 0.14, True),
        Patch(joints, skin * 0.78, 0.07, True),
        Patch(nails, skin * 0.75 + 0.25, 0.5, True),
        *rounded(sleeve, person.sleeve),
        Patch(folds, person.sleeve * 0.65, 0.2, True),
    )


def _placed(patches: Iterable[Patch], at: Array, linear: Array) -> list[Patch]:
    zoom = zoom_at(at[2])
    linear, origin = linear.T * zoom, at[:2] * zoom
    return [Patch(each.points @ linear + origin, each.colour, each.width * zoom, each.detail) for each in patches]


def arm(
    person: Person, palm: Array, angle: float, left: bool, curl: float, pointing: float, detailed: bool = True
) -> list[Patch]:
    shape = _right_arm(person, round(curl * 6) / 6, round(pointing * 3) / 3)
    return _placed((each for each in shape if detailed or not each.detail), palm, turn(angle) * (1, -1 if left else 1))


def head(person: Person, crown: Array, angle: float) -> list[Patch]:
    """With its shoulders, facing along `angle`."""
    strands = np.stack([_ROUND[:-1] * 0.8 - (1.5, 0), _ROUND[:-1] * (4.8, 3.9)], 1)
    patches = (
        Patch(rounded_box((-17, 0), 28, 21, 7), person.sleeve * 0.9),
        Patch(_ROUND * (1.6, 1) + (4.8, 0), person.skin),
        Patch(_ROUND * (5.4, 4.5), person.hair),
        Patch(strands, person.hair * 0.7, 0.2, True),
    )
    return _placed(patches, crown, turn(angle))


def paint(
    picture: Picture, patches: Iterable[Patch], placing: Array, ink: int | None = None, smooth: bool = True
) -> None:
    """`placing` takes edges to pixels. With `ink`, only the silhouette is painted."""
    linear, origin = placing[:, :2].T * (1 << _FRACTION_BITS), placing[:, 2] * (1 << _FRACTION_BITS)
    scale = math.hypot(*placing[0, :2])
    for patch in patches:
        if ink is None or not patch.detail:
            points = (patch.points @ linear + origin).astype(np.int32)
            colour = (patch.colour * 255).tolist() if ink is None else (ink,) * 3
            edge = (
                cv2.LINE_AA if smooth and ink is None and not patch.detail else cv2.LINE_8
            )  # smoothing is most of the cost
            if patch.width:
                width = max(1, round(patch.width * scale))
                cv2.polylines(picture, list(points), False, colour, width, edge, _FRACTION_BITS)
            else:
                cv2.fillConvexPoly(picture, points, colour, edge, _FRACTION_BITS)
