"""What else lies on a table, for training on. It is drawn at the scale of a die `props.UNIT` pixels wide."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from tabletop.arrays import Array
from tabletop.sim.paint import (
    Rng,
    any_colour,
    clouds,
    hsv,
    ink_for,
    log_uniform,
    pick,
    polygon,
    turn,
)
from tabletop.sim.props import Sheet, cup, glass, hand, panel


def token(rng: Rng) -> Array:
    """Coins, bottle caps, chips, sweets and shirt buttons."""
    radius, kind = rng.uniform(0.35, 1.1), pick(rng, (0, 0, 1, 2, 2, 3, 4, 5))
    colour = hsv(rng.uniform(0.05, 0.14), rng.uniform(0, 0.6), rng.uniform(0.4, 0.9)) if kind == 0 else any_colour(rng)
    sheet, ink = Sheet(2.3 * radius, 2.3 * radius), ink_for(rng, colour)
    sheet.disc((0, 0), radius, colour)
    if rng.random() < 0.6:
        sheet.disc((0, 0), radius * rng.uniform(0.7, 0.92), colour * rng.uniform(0.5, 1.3), int(rng.integers(1, 4)))
    if kind == 0 and rng.random() < 0.6:  # a worn coin's relief
        relief = np.sign(clouds(rng, sheet.pixels.shape[0], sheet.pixels.shape[1], rng.uniform(3, 8)))
        sheet.pixels[..., :3] = sheet.pixels[..., :3] * (0.85 + relief[..., None] * rng.uniform(0.04, 0.15))
    elif kind <= 1:
        sheet.logo(rng, radius * 1.4, ink if kind else colour * rng.uniform(0.6, 1.3))
    elif kind == 2:
        teeth = pick(rng, (6, 8, 21, 21, 21))
        edging = colour * rng.uniform(0.4, 1) if teeth > 8 else ink
        for tooth in range(teeth):
            sheet.disc(turn(tooth * math.tau / teeth) @ (radius * 0.95, 0), radius * 1.6 / teeth, edging)
        sheet.disc((0, 0), radius * rng.uniform(0.2, 0.6), ink)
    elif kind == 3:
        holes = pick(rng, (2, 4))
        for hole in range(holes):
            sheet.disc(turn(hole * math.tau / holes) @ (radius * 0.27, 0), radius * 0.1, colour * 0.25)
    elif kind == 4:
        sheet.disc(rng.uniform(-0.4, 0.4, 2) * radius, radius * rng.uniform(0.08, 0.3), hsv(0, 0, 1))
    else:
        sheet.text(rng, (0, 0), radius * 0.8, ink, int(rng.integers(1, 3)))
    return sheet.sprite(rng, rng.uniform(0.03, 0.25))


def card(rng: Rng) -> Array:
    width = log_uniform(rng, 1.1, 4)
    sheet, ink = Sheet(width, width * 1.42), pick(rng, (hsv(0, 0.85, 0.8), hsv(0, 0, 0.08)))
    sheet.box((0, 0), width, width * 1.42, width * 0.06, hsv(0.12, rng.uniform(0, 0.1), rng.uniform(0.8, 1)))
    rows = pick(rng, ((-1, 1), (-1, 0, 1), (-1, -0.33, 0.33, 1), (0,)))
    spots = [(x * 0.2, y * 0.44) for x in pick(rng, ((-1, 1), (-1, 1), (0,))) for y in rows]
    lobed = rng.random() < 0.7
    for spot in np.array(spots + [(0, 0)] * int(rng.integers(2))) * width:
        polygon(
            sheet.pixels, sheet.at(spot + np.array([[0, -1], [0.8, 0], [0, 1], [-0.8, 0]]) * width / 9), sheet.ink(ink)
        )
        for side in (-1, 1) * lobed:
            sheet.disc(spot + np.array([side * 0.045, -0.03]) * width, width * 0.05, ink)
    for side in (-1, 1):
        sheet.text(rng, (side * width * 0.4, side * width * 0.58), width * 0.12, ink)
    return sheet.sprite(rng)


def keys(rng: Rng) -> Array:
    """Lettered keys: a keyboard, a keypad, or a loose tile."""
    columns, rows, pitch = int(rng.integers(1, 7)), int(rng.integers(1, 5)), rng.uniform(1.04, 1.5)
    sheet, colour = Sheet(columns * pitch + 0.8, rows * pitch + 0.4), any_colour(rng)
    ink, radius, letter = ink_for(rng, colour), pick(rng, (0.06, 0.12, 0.2, 0.5)), rng.uniform(0.18, 0.55)
    sheet.box((0, 0), columns * pitch + 0.8, rows * pitch + 0.4, 0.2, pick(rng, (colour * 0.5, any_colour(rng))))
    offset, dished, stagger = pick(rng, (0, 0, -0.18)), rng.random() < 0.5, pick(rng, (0, 0.3))
    for row in range(rows):
        for column in range(columns):
            x, y = (column - (columns - 1) / 2) * pitch + (row % 2 - 0.5) * stagger, (row - (rows - 1) / 2) * pitch
            sheet.box((x + 0.02, y + 0.04), 1.04, 1.04, radius, colour * 0.3)
            sheet.box((x, y), 1, 1, radius, colour * (0.75 if dished else 1))
            sheet.box((x, y - 0.04), 0.76, 0.78, radius, colour)
            if rng.random() < 0.25:
                sheet.text(rng, (x, y - 0.2), 0.2, ink)
                sheet.text(rng, (x, y + 0.2), 0.2, ink)
            else:
                sheet.text(rng, (x + offset, y + offset), letter, ink, 3 if letter < 0.22 else 1)
    return sheet.sprite(rng)


def phone(rng: Rng) -> Array:
    """The camera end of a phone lying on its face."""
    zoom = rng.uniform(0.55, 1.2)
    sheet, colour = Sheet(4 * zoom, 8 * zoom), any_colour(rng)
    sheet.box((0, 0), 4 * zoom, 8 * zoom, 0.6 * zoom, colour)
    bump = np.array([-0.85, -2.85]) * zoom
    sheet.box((bump[0], bump[1]), 1.9 * zoom, 1.9 * zoom, 0.45 * zoom, pick(rng, (colour * 0.8, colour * 0.2)))
    square = [(-1, -1), (-1, 1), (1, 1), (1, -1)]
    for lens in pick(rng, (square[:2], square[::2], square, square[:3], [(-1, -1), (-1, 1), (1, 0)])):
        at = bump + np.array(lens) * 0.44 * zoom
        sheet.disc(at, 0.38 * zoom, colour * 0.5 + 0.25)
        sheet.disc(at, 0.31 * zoom, hsv(0.6, 0.3, 0.05))
        sheet.disc(at + 0.03, 0.08 * zoom, hsv(0.6, 0.5, rng.uniform(0.1, 0.5)))
    sheet.disc(bump + np.array([0.55, -0.62]) * zoom, 0.12 * zoom, hsv(0.13, 0.2, 0.9))
    sheet.logo(rng, zoom * 1.2, colour * 0.6 + 0.1)
    return sheet.sprite(rng, 0.05)


def plug(rng: Rng) -> Array:
    """A USB plug on its cable."""
    sheet, colour, width = Sheet(9, 3), any_colour(rng), rng.uniform(0.7, 1.1)
    sheet.line(np.array([[-4.3, rng.uniform(-1.2, 1.2)], [-2.5, 0], [0, 0]]), 0.25, colour)
    sheet.box((1.25, 0), 1, width * 0.85, 0.03, hsv(0, 0, rng.uniform(0.5, 0.9)))
    for side in (-1, 1):
        sheet.box((1.35, side * width * 0.2), 0.16, 0.18, 0, hsv(0, 0, 0.1))
    sheet.box((0, 0), rng.uniform(1.6, 2), width, 0.15, colour)
    sheet.logo(rng, width * 0.7, colour * 0.6 + 0.2)
    return sheet.sprite(rng, 0.08)


def badge(rng: Rng) -> Array:
    """A printed logo: bare, or on an oblong label."""
    size, colour = rng.uniform(0.6, 2), any_colour(rng)
    sheet = Sheet(size * 3, size * 1.4)
    if rng.random() < 0.45:
        sheet.box((0, 0), size * rng.uniform(1.8, 3), size * rng.uniform(1, 1.4), rng.uniform(0, 0.4), colour)
    sheet.logo(rng, size, ink_for(rng, colour))
    return sheet.sprite(rng)


def snacks(rng: Rng) -> Array:
    """Nuts, crumbs, beads and drops."""
    sheet, colour, size = Sheet(4, 4), any_colour(rng), log_uniform(rng, 0.12, 0.7)
    for _ in range(rng.integers(2, 12)):
        at = rng.uniform(-1.1, 1.1, 2)
        sheet.line(np.array([at, at + rng.uniform(-1, 1, 2) * size * 0.7]), size, colour * rng.uniform(0.75, 1.1))
    return sheet.sprite(rng, size * 0.2)


def tool(rng: Rng) -> Array:
    """Pens, knives, remotes and rulers: long things with holes, rivets or print."""
    width, colour = log_uniform(rng, 0.3, 1.6), any_colour(rng)
    sheet, ink, pitch = Sheet(8, width), ink_for(rng, colour), rng.uniform(0.3, 1.5)
    sheet.box((0, 0), 8, width, rng.uniform(0, 0.5), colour)
    sheet.box((rng.uniform(-3, 3), 0), rng.uniform(0.3, 2), width, 0.05, any_colour(rng))
    if rng.random() < 0.4:
        sheet.text(rng, (0, 0), width * 0.5, ink, 7)
    else:
        for x in np.arange(-3.6, rng.uniform(-3.5, 3.6), pitch):
            for y in (0,) if width < 1 else (-0.25 * width, 0.25 * width):
                sheet.disc((x, y), min(0.13, width * 0.25), ink)
    return sheet.sprite(rng, min(0.2, width * 0.25))


CLUTTER: tuple[Callable[[Rng], Array], ...] = (
    *(cup, hand, glass, token, token, token, token, card, keys, keys, panel, phone, plug, badge, badge, snacks, tool),
)
