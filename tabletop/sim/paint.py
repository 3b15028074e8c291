"""Brushes shared by everything that is drawn. Colours are BGR floats from 0 to 1."""

from __future__ import annotations

import colorsys
import math
from collections.abc import Sequence
from typing import TypeAlias, TypeVar

import cv2
import numpy as np

from tabletop.arrays import Array

Rng: TypeAlias = np.random.Generator
Point: TypeAlias = tuple[float, float]
T = TypeVar("T")

_SUBPIXEL = 4  # bits of fraction in OpenCV's drawing calls
_CORNERS = np.repeat([[1, 1], [-1, 1], [-1, -1], [1, -1]], 5, axis=0)
_QUARTERS = (np.arange(4)[:, None] + np.linspace(0, 1, 5)).ravel() * math.pi / 2
_ARCS = np.stack([np.cos(_QUARTERS), np.sin(_QUARTERS)], 1)
_LETTERS = "ABCDEFGHJKLMNPRSTUVWXYZabdefghkmnrstuy0123456789+-<>?#%&@"


def pick(rng: Rng, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def bgr(blue: float, green: float, red: float) -> Array:
    return np.array([blue, green, red], np.float32)


def hsv(hue: float, saturation: float, value: float) -> Array:
    return bgr(*colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1])


def any_colour(rng: Rng) -> Array:
    """White, black and grey are far more common on a table than a uniform draw would make them."""
    kind = rng.random()
    if kind < 0.2:
        return hsv(rng.uniform(0.05, 0.2), rng.uniform(0, 0.25), rng.uniform(0.75, 1))
    if kind < 0.32:
        return hsv(rng.random(), rng.uniform(0, 0.4), rng.uniform(0.03, 0.2))
    if kind < 0.42:
        return hsv(rng.random(), rng.uniform(0, 0.15), rng.uniform(0.2, 0.8))
    return hsv(rng.random(), rng.uniform(0.3, 1), rng.uniform(0.25, 1))


def luma(colour: Array) -> float:
    return float(0.15 * colour[0] + 0.55 * colour[1] + 0.3 * colour[2])


def ink_for(rng: Rng, ground: Array) -> Array:
    """A colour that a maker would print on `ground`."""
    while True:
        kind = rng.random()
        if kind < 0.4:
            ink = hsv(0.12, rng.uniform(0, 0.15), rng.uniform(0.8, 1))
        elif kind < 0.8:
            ink = hsv(rng.random(), rng.uniform(0, 0.4), rng.uniform(0.02, 0.18))
        elif kind < 0.87:
            ink = hsv(0.12, rng.uniform(0.4, 0.8), rng.uniform(0.55, 0.9))
        else:
            ink = any_colour(rng)
        if abs(luma(ink) - luma(ground)) > rng.uniform(0.18, 0.38):
            return ink


def clouds(rng: Rng, height: int, width: int, grain: float, stretch: float = 1) -> Array:
    """Smooth noise of about unit spread whose features are `grain` pixels tall."""
    shape = (int(height / grain) + 2, int(width / (grain * stretch)) + 2)
    return cv2.resize(rng.standard_normal(shape, np.float32), (width, height), interpolation=cv2.INTER_CUBIC)


def blur(image: Array, sigma: float) -> Array:
    if sigma < 0.3:
        return image
    if sigma < 4:
        return cv2.GaussianBlur(image, (int(sigma * 2.3 + 0.7) * 2 + 1,) * 2, sigma)
    height, width = image.shape[:2]
    step = sigma / 2
    small = cv2.resize(image, (max(2, int(width / step)), max(2, int(height / step))))
    return cv2.resize(cv2.GaussianBlur(small, (9, 9), 2), (width, height))


def turn(angle: float) -> Array:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin], [sin, cos]])


def three(plane: Array) -> Array:
    """One plane as three; OpenCV's arithmetic on the result is much faster than numpy's broadcasting."""
    return cv2.cvtColor(plane.astype(np.float32, copy=False), cv2.COLOR_GRAY2BGR)


def tint(plane: Array, colour: Array) -> Array:
    return cv2.merge([plane * float(channel) for channel in colour])


def _fixed(points: Array | Sequence[Point] | Point) -> Array:
    return np.asarray(np.round(np.asarray(points) * (1 << _SUBPIXEL)), np.int32)


def polygon(image: Array, points: Array | Sequence[Point], ink: Sequence[float]) -> None:
    cv2.fillPoly(image, [_fixed(points)], ink, cv2.LINE_AA, _SUBPIXEL)


def stroke(
    image: Array, points: Array | Sequence[Point], ink: Sequence[float], width: float, closed: bool = False
) -> None:
    cv2.polylines(image, [_fixed(points)], closed, ink, max(1, round(width)), cv2.LINE_AA, _SUBPIXEL)


def disc(image: Array, centre: Array | Point, radius: float, ink: Sequence[float], width: int = -1) -> None:
    cv2.circle(image, _fixed(centre).tolist(), round(radius * (1 << _SUBPIXEL)), ink, width, cv2.LINE_AA, _SUBPIXEL)


def rounded_box(centre: Array | Point, width: float, height: float, radius: float) -> Array:
    """The outline of a rounded rectangle."""
    radius = min(radius, width / 2, height / 2)
    return np.asarray(_CORNERS * (width / 2 - radius, height / 2 - radius) + radius * _ARCS + centre)


def lettering(rng: Rng, image: Array, centre: Point, height: float, ink: Sequence[float], length: int = 1) -> None:
    text = "".join(pick(rng, _LETTERS) for _ in range(length))
    font, scale = pick(rng, (0, 0, 2, 3, 4, 6, 7)), height / 22
    weight = max(1, round(height * rng.uniform(0.04, 0.16)))
    (wide, tall), _ = cv2.getTextSize(text, font, scale, weight)
    cv2.putText(image, text, (int(centre[0] - wide / 2), int(centre[1] + tall / 2)), font, scale, ink, weight, 16)


def squares_overlap(a: Array, b: Array) -> bool:
    """Whether two squares (x, y, size, yaw) overlap, by separating axes."""
    dx, dy, reach = b[0] - a[0], b[1] - a[1], (a[2] + b[2]) / 2
    if dx * dx + dy * dy > 2 * reach * reach:
        return False
    spread = abs(math.cos(a[3] - b[3])) + abs(math.sin(a[3] - b[3]))
    for own, other in ((a, b), (b, a)):
        for angle in (own[3], own[3] + math.pi / 2):
            if abs(dx * math.cos(angle) + dy * math.sin(angle)) > 0.48 * (own[2] + other[2] * spread):
                return False
    return True
