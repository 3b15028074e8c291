"""What tables are made of and covered with."""

from __future__ import annotations

import math

import cv2
import numpy as np

from tabletop.arrays import Array
from tabletop.sim.paint import (
    Rng,
    blur,
    clouds,
    disc,
    tint,
)


def grain_axes(rng: Rng, height: int, width: int) -> tuple[Array, Array]:
    y, x = np.indices((height, width), np.float32)
    angle = rng.uniform(0, math.pi) if rng.random() < 0.6 else rng.normal(0, 0.03)
    return x * math.cos(angle) + y * math.sin(angle), y * math.cos(angle) - x * math.sin(angle)


def plain(rng: Rng, height: int, width: int, colour: Array) -> Array:
    """Felt, paper or paint."""
    nap = clouds(rng, height, width, rng.uniform(1, 3)) * rng.uniform(0, 0.06)
    return tint(1 + nap + clouds(rng, height, width, rng.uniform(20, 90)) * rng.uniform(0, 0.07), colour)


def wood(rng: Rng, height: int, width: int, colour: Array) -> Array:
    along, across = grain_axes(rng, height, width)
    rings = across + clouds(rng, height, width, rng.uniform(50, 140)) * rng.uniform(1, 9)
    knots = np.zeros((height, width), np.uint8)
    for _ in range(rng.integers(2 + height * width // 40000)):
        disc(knots, rng.random(2) * (width, height), rng.uniform(2, 11), (255,))
    knot = blur(knots, rng.uniform(1, 3)).astype(np.float32) / 255
    if rng.random() < 0.5:  # with growth rings round them
        halo = blur(knot, 6) * (1 + 0.2 * clouds(rng, height, width, 9))
        knot = np.clip(halo * 5, 0, 1) * (0.6 + 0.4 * np.sin(np.sqrt(np.abs(halo)) * rng.uniform(8, 25)))
    rings += blur(knot, 12) * 90
    fibres = rng.standard_normal((96, 96), np.float32)
    grain = cv2.remap(fibres, along / 60, rings / rng.uniform(1.2, 4), 1, borderMode=cv2.BORDER_WRAP)
    shade = 1 + grain * rng.uniform(0.02, 0.16) + np.sin(rings / rng.uniform(1.5, 7)) * rng.uniform(0, 0.12)
    joints = np.abs(across % rng.uniform(90, 400) - 40) < rng.uniform(0, 1.6)
    return tint(shade * (1 - knot * rng.uniform(0.3, 0.8)) * (1 - joints * np.float32(0.5)), colour)
