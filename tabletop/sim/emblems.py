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
    """Its eyes are what a pip counter would take for a two."""
    if rng.random() < 0.35:
        for sign in (1, -1):
            stroke(glyph, _MIDDLE + np.array([[-38, sign * 30 + 6], [38, 6 - sign * 30]]), _INK, rng.uniform(4, 9))
    radius, filled = rng.uniform(22, 38), rng.random() < 0.75
    brow, jaw = _MIDDLE - (0, 7), radius * rng.uniform((0.7, 0.5), (1.3, 1))
    disc(glyph, brow, radius, _INK)
    polygon(glyph, rounded_box(brow + np.array([0, radius * 0.9]), jaw[0], jaw[1], rng.uniform(0, 6)), _INK)
    if not filled:
        glyph[:] = cv2.morphologyEx(glyph, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
    feature, eye = _BLANK if filled else _INK, radius * rng.uniform(0.14, 0.34)
    socket = radius * rng.uniform((0.36, -0.15), (0.5, 0.2))
    for sign in (1, -1):
        disc(glyph, brow + socket * (sign, 1), eye, feature)
    if rng.random() < 0.6:
        polygon(glyph, brow + np.array([[0, 0.3], [0.13, 0.6], [-0.13, 0.6]]) * radius, feature)
    gap = rng.uniform(1, 4)
    for x in pick(rng, ((-0.25, 0, 0.25), (-0.17, 0.17), ())):
        stroke(glyph, brow + np.array([[x * jaw[0], radius * 0.9], [x * jaw[0], radius * 1.5]]), feature, gap)


def _head(rng: Rng, glyph: Array) -> None:
    """An animal's or a mask's, from the front: two eyes among ears, horns and a muzzle."""
    half = rng.uniform((16, 18), (32, 32))
    polygon(glyph, _around(np.linspace(0, math.tau, 16), 1) * half + _MIDDLE + (0, 6), _INK)
    ear = np.array([(0.2, -0.6), rng.uniform((0.3, -1.9), (1.5, -0.9)), (0.95, -0.1)]) * half
    ear = _smooth(ear, int(rng.integers(3))).clip(-46, 46)
    for sign in (1, -1) * (rng.random() < 0.8):
        polygon(glyph, ear * (sign, 1) + _MIDDLE, _INK)
    feature: tuple[int] = _BLANK
    if rng.random() < 0.5:
        glyph[:] = cv2.morphologyEx(glyph, cv2.MORPH_GRADIENT, np.ones((int(rng.integers(3, 7)),) * 2, np.uint8))
        feature = _INK
    eye, radius = half * rng.uniform((0.3, -0.2), (0.55, 0.2)), rng.uniform(2, half[0] * 0.3)
    for sign in (1, -1):
        disc(glyph, _MIDDLE + eye * (sign, 1), radius, feature)
    mouth = _around(np.linspace(0.6, math.pi - 0.6, 6), 1) * half * rng.uniform(0.2, 0.6, 2)
    stroke(glyph, mouth + _MIDDLE + (0, 10), feature, rng.uniform(2, 5))


def _bird(rng: Rng, glyph: Array) -> None:
    """From the side, with a great beak, in separate patches as a stencil would print it."""
    head, beak = _MIDDLE + rng.uniform((-20, -26), (-6, -12)), rng.uniform((30, 8), (52, 15))
    body = np.array([(4, 0), (16, 22), (8, 44), (-6, 62), (-12, 44), (-18, 18), (-10, -4)]) + rng.normal(0, 3, (7, 2))
    bill = np.array([(0, -1), (0.6, -1), (1, 0.2), (1.05, 1.3), (0.6, 0.6), (0, 0.8)]) * beak
    polygon(glyph, _smooth(body * rng.uniform(0.5, 1.1), int(rng.integers(3))) + head, _INK)
    polygon(glyph, _smooth(bill, int(rng.integers(2))) + head, _INK)
    disc(glyph, head, rng.uniform(9, 16), _INK)
    feature: tuple[int] = _BLANK
    if rng.random() < 0.4:
        glyph[:] = cv2.morphologyEx(glyph, cv2.MORPH_GRADIENT, np.ones((int(rng.integers(3, 6)),) * 2, np.uint8))
        feature = _INK
    disc(glyph, head, rng.uniform(2, 6), feature)
    for line in ([(10, -14), (10, 14)], [(10, 0), (beak[0], 4)], [(6, 14), (-6, 24), (-4, 44)]):
        if rng.random() < 0.6:
            stroke(glyph, np.array(line) + head, feature, rng.uniform(1.5, 4))
    if rng.random() < 0.4:
        stroke(glyph, head + np.array([(-20, 46), (30, rng.uniform(36, 52))]), _INK, rng.uniform(3, 6))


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


_KINDS = (*(_silhouette, _line_drawing, _creature, _skull) * 2, _head, _bird, _rosette, _wordmark, _monogram)


def _filling(rng: Rng, glyph: Array) -> Array:
    """Most makers centre an emblem and print it about as wide as the pips of a five."""
    left, top, width, height = cv2.boundingRect(glyph)
    zoom = rng.uniform(0.72, 0.96) * SIDE / max(width, height, 1)
    shift = _MIDDLE - zoom * np.array([left + width / 2, top + height / 2])
    return cv2.warpAffine(glyph, np.column_stack([np.eye(2) * zoom, shift]), (SIDE, SIDE))


def emblem(rng: Rng) -> Array:
    """A new glyph: SIDE x SIDE floats, 1 where there is ink."""
    glyph = np.zeros((SIDE, SIDE), np.uint8)
    pick(rng, _KINDS)(rng, glyph)
    if rng.random() < 0.2:
        glyph[:, SIDE // 2 :] = glyph[:, SIDE // 2 - 1 :: -1]
    if rng.random() < 0.8:
        glyph = _filling(rng, glyph)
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


def with_eyes(rng: Rng) -> Array:
    """A skull or a head that fills the face, so that its eyes could be the two pips of a die of the ink's colour."""
    glyph = np.zeros((SIDE, SIDE), np.uint8)
    pick(rng, (_skull, _skull, _head))(rng, glyph)
    return cv2.GaussianBlur(_filling(rng, glyph), (0, 0), 0.9).astype(np.float32) / 255


def in_parts(rng: Rng) -> Array:
    """A few pictures and letters set round the middle, where a pip counter would see that many pips."""
    parts, size = pick(rng, (3, 4, 4, 5)), rng.uniform(0.56, 0.68)
    letter: Array = np.zeros((SIDE, SIDE), np.uint8)
    lettering(rng, letter, (SIDE / 2, SIDE / 2), 66, _INK)
    letter = cv2.dilate(letter, np.ones((5, 5), np.uint8))
    pictures = [emblem(rng), letter.astype(np.float32) / 255]
    glyph, first, turned = np.zeros((SIDE, SIDE), np.float32), pick(rng, (0, math.pi / 4)), rng.random() < 0.5
    for n in range(parts):
        angle = first + n * math.tau / parts
        linear, at = turn(angle * turned) * size, _MIDDLE + turn(angle) @ (SIDE * (0.56 - size / 2), 0)
        placing = np.column_stack([linear, at - linear @ _MIDDLE])
        glyph = np.maximum(glyph, cv2.warpAffine(pictures[n % 2], placing, (SIDE, SIDE)))
    return glyph


def serial_number(rng: Rng) -> Array:
    """A few thin characters across the middle of a face."""
    glyph = np.zeros((SIDE, SIDE), np.uint8)
    lettering(rng, glyph, (SIDE / 2, SIDE / 2), rng.uniform(12, 20), _INK, int(rng.integers(3, 5)))
    return cv2.GaussianBlur(glyph, (0, 0), 0.9).astype(np.float32) / 255
