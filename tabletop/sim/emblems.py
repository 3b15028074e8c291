"""Invented pictures of the kind that makers print in place of a die's pips."""

from __future__ import annotations

import math

import cv2
import numpy as np

from tabletop.arrays import Array
from tabletop.sim.paint import Rng, disc, lettering, pick, polygon, rounded_box, stroke, turn

SIDE = 96
_INK, _BLANK = (255,), (0,)
_MIDDLE = np.array([SIDE / 2, SIDE / 2])


def _smooth(points: Array, passes: int) -> Array:
    for _ in range(passes):
        following = np.roll(points, -1, 0)
        points = np.stack([0.75 * points + 0.25 * following, 0.25 * points + 0.75 * following], 1).reshape(-1, 2)
    return points


def _around(angles: Array, radii: Array | float) -> Array:
    return np.stack([np.cos(angles) * radii, np.sin(angles) * radii], 1)


def _outline(rng: Rng, radius: float) -> Array:
    corners = int(rng.integers(5, 16))
    angles = (np.arange(corners) + rng.uniform(-0.4, 0.4, corners)) * math.tau / corners
    return _smooth(_around(angles, radius * rng.uniform(0.25, 1.15, corners)), int(rng.integers(3)))


def _scribble(rng: Rng, glyph: Array, ink: tuple[int], width: float, reach: float) -> None:
    line = _smooth(rng.uniform(-reach, reach, (int(rng.integers(3, 7)), 2)), int(rng.integers(3)))
    stroke(glyph, line[: max(2, int(len(line) * rng.uniform(0.4, 1)))] + _MIDDLE, ink, width)


def _silhouette(rng: Rng, glyph: Array) -> None:
    polygon(glyph, _outline(rng, 44) + _MIDDLE, _INK)
    for _ in range(rng.integers(4)):
        _scribble(rng, glyph, pick(rng, (_INK, _BLANK)), rng.uniform(2, 7), 38)
    for _ in range(rng.integers(3)):
        disc(glyph, _MIDDLE + rng.uniform(-18, 18, 2), rng.uniform(2, 8), _BLANK)


def _line_drawing(rng: Rng, glyph: Array) -> None:
    width = rng.uniform(1.6, 6)
    stroke(glyph, _outline(rng, 44) + _MIDDLE, _INK, width, closed=rng.random() < 0.7)
    for _ in range(rng.integers(1, 6)):
        _scribble(rng, glyph, _INK, width, rng.uniform(15, 42))
    for _ in range(rng.integers(3)):
        disc(glyph, _MIDDLE + rng.uniform(-20, 20, 2), rng.uniform(2, 6), _INK, pick(rng, (-1, 2)))


def _creature(rng: Rng, glyph: Array) -> None:
    """A body and a head with a beak, ears, legs or a tail, filled or in outline."""
    body, head = _MIDDLE + rng.uniform(-10, 10, 2), _MIDDLE + turn(rng.uniform(0, math.tau)) @ (rng.uniform(14, 26), 0)
    oval = _around(np.linspace(0, math.tau, 14), 1) * (rng.uniform(14, 28), rng.uniform(8, 18))
    polygon(glyph, oval @ turn(rng.uniform(0, math.pi)) + body, _INK)
    stroke(glyph, np.array([body, head]), _INK, rng.uniform(4, 12))
    disc(glyph, head, rng.uniform(7, 14), _INK)
    for _ in range(rng.integers(2, 7)):
        root, base, reach = pick(rng, (head, body)), rng.uniform(2, 9), rng.uniform(18, 40)
        limb = np.array([[0, -base], [reach * 0.7, rng.uniform(-10, 0)], [reach, rng.uniform(-6, 6)], [0, base]])
        polygon(glyph, limb @ turn(rng.uniform(0, math.tau)) + root, _INK)
    if rng.random() < 0.4:
        glyph[:] = cv2.morphologyEx(glyph, cv2.MORPH_GRADIENT, np.ones((int(rng.integers(3, 6)),) * 2, np.uint8))
    disc(glyph, head, rng.uniform(2, 4), _BLANK if glyph[int(head[1]), int(head[0])] else _INK)


def _skull(rng: Rng, glyph: Array) -> None:
    """A head seen from the front. Its eyes are what a pip counter would take for a two."""
    if rng.random() < 0.5:
        for sign in (1, -1):
            stroke(glyph, _MIDDLE + np.array([[-38, sign * 30 + 6], [38, 6 - sign * 30]]), _INK, rng.uniform(4, 9))
    radius, filled = rng.uniform(22, 36), rng.random() < 0.65
    disc(glyph, _MIDDLE - (0, 6), radius, _INK)
    polygon(glyph, rounded_box(_MIDDLE + np.array([0, radius * 0.7]), radius, radius * 0.8, 4), _INK)
    if not filled:
        glyph[:] = cv2.morphologyEx(glyph, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
    feature, eye = _BLANK if filled else _INK, radius * rng.uniform(0.14, 0.32)
    for sign in (1, -1):
        disc(glyph, _MIDDLE + np.array([sign * radius * 0.42, -5]), eye, feature)
    polygon(glyph, _MIDDLE + np.array([[0, 4], [4, 13], [-4, 13]]), feature)
    for x in (-7, 0, 7):
        stroke(glyph, _MIDDLE + np.array([[x, radius * 0.7], [x, radius * 1.05]]), feature, 2)


def _rosette(rng: Rng, glyph: Array) -> None:
    """Stars, crosses, suns, gears and flowers."""
    arms = int(rng.integers(3, 11))
    radii = np.tile(pick(rng, ([1, 0], [1, 1, 0, 0], [1, 1, 0])), arms)
    points = _around(np.linspace(0, math.tau, len(radii), endpoint=False), np.where(radii, 44, rng.uniform(8, 26)))
    points = _smooth(points, int(rng.integers(2))) + _MIDDLE
    if rng.random() < 0.65:
        polygon(glyph, points, _INK)
    else:
        stroke(glyph, points, _INK, rng.uniform(2, 6), closed=True)
    if rng.random() < 0.4:
        disc(glyph, _MIDDLE, rng.uniform(4, 13), pick(rng, (_INK, _BLANK)))


def _wordmark(rng: Rng, glyph: Array) -> None:
    rows = int(rng.integers(1, 4))
    for row in range(rows):
        length = int(rng.integers(2, 6))
        lettering(rng, glyph, (SIDE / 2, SIDE / 2 + (row - (rows - 1) / 2) * 27), min(26, 84 / length), _INK, length)
    _scribble(rng, glyph, _INK, rng.uniform(2, 5), 42)


def _monogram(rng: Rng, glyph: Array) -> None:
    lettering(rng, glyph, (SIDE / 2, SIDE / 2), rng.uniform(45, 66), _INK)
    for _ in range(rng.integers(1, 3)):
        _scribble(rng, glyph, _INK, rng.uniform(3, 8), 42)


_KINDS = (_silhouette, _silhouette, _line_drawing, _line_drawing, _creature, _creature, _creature, _skull, _rosette)


def emblem(rng: Rng) -> Array:
    """A new glyph: SIDE x SIDE floats, 1 where there is ink."""
    glyph = np.zeros((SIDE, SIDE), np.uint8)
    pick(rng, (*_KINDS, _wordmark, _monogram))(rng, glyph)
    if rng.random() < 0.2:
        glyph[:, SIDE // 2 :] = glyph[:, SIDE // 2 - 1 :: -1]
    if rng.random() < 0.22:
        glyph = np.pad(cv2.resize(glyph, (SIDE - 28, SIDE - 28), interpolation=cv2.INTER_AREA), 14)
        frame = np.zeros_like(glyph)
        border = rounded_box(_MIDDLE, 86, 86, pick(rng, (43, 43, 43, 12)))
        if rng.random() < 0.5:
            stroke(glyph, border, _INK, rng.uniform(2, 7), closed=True)
        else:
            polygon(frame, border, _INK)
            cv2.subtract(frame, glyph, glyph)
    if glyph.mean() < 14:
        return emblem(rng)
    return cv2.GaussianBlur(glyph, (0, 0), 0.9).astype(np.float32) / 255
