"""Things that a reader could take for dice, drawn at the scale of a die `props.UNIT` pixels wide."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from models.clutter import card, token
from tabletop.arrays import Array
from tabletop.sim import emblems
from tabletop.sim.dice import Style, random_style
from tabletop.sim.paint import Rng, any_colour, clouds, hsv, ink_for, log_uniform, pick, polygon, rounded_box, turn
from tabletop.sim.props import UNIT, Sheet

_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
_COLUMNS = [*_CORNERS, (-1, 0), (1, 0)]
_DOMINO_HALVES: tuple[list[tuple[float, float]], ...] = (
    [],
    [(0, 0)],
    [*_CORNERS[:2]],
    [*_CORNERS[:2], (0, 0)],
    [*_CORNERS],
    [*_CORNERS, (0, 0)],
    [*_COLUMNS],
    [*_COLUMNS, (0, 0)],
    [*_COLUMNS, (0, -1), (0, 1)],
    [*_COLUMNS, (0, -1), (0, 1), (0, 0)],
)


def _ivory(rng: Rng) -> Array:
    return hsv(rng.uniform(0.06, 0.16), rng.uniform(0, 0.28), rng.uniform(0.8, 1))


def tiles(rng: Rng, are_dice: bool) -> tuple[Array, list[tuple[float, float, int]]]:
    """Dominoes, or dice seen from straight above, with the middle and the pips of each square.

    The two are drawn alike but for the bar, so that the bar is what a network learns to tell them by.
    """
    body = pick(rng, (_ivory(rng), _ivory(rng), _ivory(rng), hsv(0, 0, rng.uniform(0.04, 0.15)), any_colour(rng)))
    ink = pick(rng, (ink_for(rng, body), body * 0.08 if body.mean() > 0.4 else _ivory(rng)))
    inks = [hsv(rng.random(), rng.uniform(0.5, 1), rng.uniform(0.35, 0.95)) for _ in _DOMINO_HALVES]
    inks = inks if rng.random() < (0.15 if are_dice else 0.4) and body.mean() > 0.6 else [ink] * len(inks)
    faces = range(1, 7) if are_dice else range(pick(rng, (7, 7, 10)))
    columns, rows = pick(rng, ((1, 1), (1, 1), (2, 1), (3, 1), (4, 1), (1, 2), (3, 2)))
    gap = pick(rng, (0, 0.03, rng.uniform(0.05, 0.7), rng.uniform(0.05, 0.7)))
    length, ends = (1.0, (0,)) if are_dice else (rng.uniform(1.98, 2.15), (-1, 1))
    rows *= pick(rng, (1, 2)) if are_dice else 1
    spread, corner = rng.uniform(0.23, 0.34), rng.uniform(0.03, 0.16)
    radius = rng.uniform(0.07, spread * (0.36 if len(faces) > 7 else 0.44))
    bar, bar_length, pin = rng.uniform(0.05, 0.13), rng.uniform(0.68, 0.92), rng.random() < 0.3
    side, glint, shiny = rng.normal(0, 0.06, 2), rng.normal(0, 0.35, 2) * radius, rng.random() < 0.5
    sheet, squares = Sheet(columns * (1 + gap) + 0.8, rows * (length + gap) + 0.8), []
    slips = rng.normal(0, pick(rng, (0.02, 0.1)), columns)
    places = [
        ((column - (columns - 1) / 2) * (1 + gap), (row - (rows - 1) / 2) * (length + gap) + slips[column])
        for column in range(columns)
        for row in range(rows)
    ]
    side_shade = rng.uniform(0.35, 0.9)
    for x, y in places:
        sheet.box((x + side[0], y + side[1]), 1.02, length + 0.02, corner, body * side_shade)
    for x, y in places:
        sheet.box((x, y), 0.97, length - 0.03, corner, body * rng.uniform(0.94, 1))
        if not are_dice:
            sheet.box((x, y), bar_length, bar, 0.02, ink)
        if pin and not are_dice:
            sheet.disc((x, y), 0.06, hsv(0.12, 0.6, 0.7))
        for end in ends:
            pips, middle, across = pick(rng, faces), y + end * length * 0.26, rng.random() < 0.5
            squares.append((x, middle, pips))
            for spot in _DOMINO_HALVES[pips]:
                at = np.array(spot[::-1] if across else spot) * spread + (x, middle)
                sheet.disc(at, radius, inks[pips])
                if shiny:
                    sheet.disc(at + glint, radius * 0.3, inks[pips] * 0.4 + 0.6)
    return sheet.sprite(rng, pick(rng, (0, 0.03))), squares


def dominoes(rng: Rng) -> Array:
    return tiles(rng, are_dice=False)[0]


def shirt_buttons(rng: Rng) -> Array:
    """Round, with two or four holes near the middle, a raised rim, and at times the thread."""
    colour, radius = pick(rng, (_ivory(rng), any_colour(rng))), rng.uniform(0.45, 0.85)
    holes, apart, hole = pick(rng, (2, 4, 4)), rng.uniform(0.2, 0.42), rng.uniform(0.08, 0.17)
    through = pick(rng, (colour * rng.uniform(0.05, 0.4), ink_for(rng, colour)))
    rim, dish, thread = rng.uniform(0.62, 0.9), rng.uniform(0.7, 1.15), rng.random() < 0.2
    count = int(rng.integers(1, 4))
    sheet = Sheet(count * radius * 2.8, radius * 3.4)
    for n in range(count):
        at = np.array([(n - (count - 1) / 2) * 2.7, rng.uniform(-0.5, 0.5)]) * radius
        sheet.disc(at + rng.normal(0, 0.025, 2), radius, colour * 0.6)
        sheet.disc(at, radius, colour)
        sheet.disc(at + rng.normal(0, 0.015, 2), radius * rim, colour * dish * rng.uniform(0.65, 1))
        sheet.disc(at, radius * (rim - 0.06), colour * dish)
        first = rng.uniform(0, math.tau)
        spots = np.array([at + turn(first + k * math.tau / holes) @ (radius * apart, 0) for k in range(holes)])
        for spot in spots:
            sheet.disc(spot, radius * hole, through)
        if thread:
            sheet.line(spots[:: holes // 2], radius * hole, any_colour(rng))
    return sheet.sprite(rng, rng.uniform(0.02, 0.12))


def bricks(rng: Rng) -> Array:
    """A toy brick or a blister pack: studs of the body's own colour, each with a shadow."""
    columns, rows, pitch = pick(rng, (2, 3, 4, 6)), pick(rng, (1, 2, 2)), rng.uniform(0.42, 0.6)
    sheet, colour, fall = Sheet(columns * pitch, rows * pitch), any_colour(rng), rng.normal(0, 0.03, 2)
    sheet.box((0, 0), columns * pitch, rows * pitch, 0.02, colour)
    for spot in np.indices((columns, rows)).reshape(2, -1).T:
        at = (spot - (np.array([columns, rows]) - 1) / 2) * pitch
        sheet.disc(at + fall, pitch * 0.33, colour * 0.5)
        sheet.disc(at - fall * 0.3, pitch * 0.3, colour * 1.15)
        sheet.disc(at, pitch * 0.27, colour)
    return sheet.sprite(rng)


def door_keys(rng: Rng) -> Array:
    """Keys on a ring. A bow is about a die wide and has a hole or three."""
    sheet = Sheet(7, 7)
    for _ in range(rng.integers(1, 4)):
        metal = hsv(rng.uniform(0.08, 0.14), pick(rng, (0.03, 0.5)), rng.uniform(0.45, 0.9))
        axes, bow = turn(rng.uniform(0, math.tau)), rng.uniform(0.9, 1.4)
        teeth = [(x, rng.uniform(0.05, 0.25)) for x in np.linspace(3.1, 1.4, 9)]
        polygon(sheet.pixels, sheet.at(np.array([(1, -0.2), (3.1, -0.2), *teeth, (1, 0.25)]) @ axes), sheet.ink(metal))
        outline = rounded_box((0.8, 0), bow, bow, rng.uniform(0.15, 0.7)) @ axes
        polygon(sheet.pixels, sheet.at(outline), sheet.ink(pick(rng, (metal, metal, any_colour(rng)))))
        for y in pick(rng, ((0,), (0,), (-0.25, 0, 0.25))):
            sheet.disc(np.array([0.8 - bow * 0.3 + abs(y) * 0.4, y]) @ axes, rng.uniform(0.08, 0.16), metal * 0.15)
    sheet.disc((0, 0), rng.uniform(0.45, 0.7), hsv(0, 0, rng.uniform(0.4, 0.9)), 2)
    return sheet.sprite(rng, 0.04)


def fingers(rng: Rng) -> Array:
    """A fist or a pinch: each knuckle and fingertip is about a die wide, and a nail could be its one pip."""
    skin = hsv(rng.uniform(0.02, 0.09), rng.uniform(0.2, 0.6), rng.uniform(0.25, 0.98))
    nail = pick(rng, (skin * 0.7 + 0.28, skin * 0.7 + 0.28, skin * 1.1, any_colour(rng)))
    sheet, width = Sheet(10, 7), rng.uniform(0.85, 1.25)
    sheet.box((-2.4, 0), 4.6, width * 4.1, 1.3, skin * 0.92)
    for finger in rng.permutation(4):
        root = np.array([-0.7, (finger - 1.5) * width])
        way = turn((finger - 1.5) * rng.uniform(0, 0.12)) @ (1, 0)
        reach = pick(rng, (rng.uniform(0.5, 1.3), rng.uniform(1.5, 4)))
        tip, shade = root + way * reach, rng.uniform(0.85, 1.05)
        for thickness, tone in ((1.02, 0.55), (0.9, 0.85), (0.68, 1)):
            sheet.line(np.array([root, tip]), width * thickness, skin * tone * shade)
        sheet.disc(root, width * rng.uniform(0.15, 0.35), skin * rng.uniform(0.8, 1.2))
        if reach > 1.4:
            sheet.line(np.array([tip - way * rng.uniform(0.05, 0.3), tip]), width * rng.uniform(0.45, 0.62), nail)
            for crease in rng.uniform(0.35, 0.5, 3):
                sheet.line(root + way * reach * crease + np.array([[0, -0.25], [0, 0.25]]), 0.03, skin * 0.75)
        if reach > 2 and rng.random() < 0.15:
            sheet.box((root[0] + 0.9, root[1]), 0.3, width, 0.05, hsv(0.12, rng.uniform(0, 0.7), 0.85))
    return sheet.sprite(rng, 0.15)


def open_cup(rng: Rng) -> Array:
    """A cup's mouth, with highlights or stitches along its rim."""
    colour, radius, lean = any_colour(rng), rng.uniform(1.2, 2.3), rng.uniform(0, 2)
    sheet = Sheet(2 * (radius + lean) + 0.2, 2 * radius + 0.2)
    for step in np.linspace(1, 0, 8):
        sheet.disc((-lean * step, 0), radius * (1 - 0.22 * step), colour * (0.8 - 0.3 * step))
    sheet.disc((0, 0), radius, pick(rng, (colour * 1.15, any_colour(rng))))
    sheet.disc((0, 0), radius * rng.uniform(0.84, 0.95), colour * rng.uniform(0.15, 0.6))
    sheet.disc((-min(lean, radius * 0.3), 0), radius * 0.52, colour * rng.uniform(0.1, 0.8))
    marks, ink = pick(rng, (1, 2, 3, 12, 24)), ink_for(rng, colour)
    for angle in np.arange(marks) * (math.tau / marks if marks > 3 else 0.4) + rng.uniform(0, math.tau):
        sheet.disc(turn(angle) @ (radius * 0.92, 0), rng.uniform(0.05, 0.12), ink)
    return sheet.sprite(rng, 0.06)


def dotted_thing(rng: Rng) -> Array:
    """A napkin, a cracker or a shaker's lid: more dots than any face has, on something larger than a die."""
    width, height, pitch = rng.uniform(2.6, 4.5), rng.uniform(2.6, 4.5), log_uniform(rng, 0.3, 0.8)
    sheet, colour = Sheet(width, height), any_colour(rng)
    sheet.box((0, 0), width, height, pick(rng, (0.05, 0.3, 2)), colour)
    outline = sheet.pixels[..., 3].copy()
    ink, radius, stagger = ink_for(rng, colour), pitch * rng.uniform(0.1, 0.3), pick(rng, (0, 0.5))
    for row, y in enumerate(np.arange(-height / 2 + pitch * 0.6, height / 2, pitch)):
        for x in np.arange(-width / 2 + pitch * (0.6 + stagger * (row % 2)), width / 2, pitch):
            sheet.disc((x, y), radius, ink)
    sheet.pixels[:] = cv2.multiply(sheet.pixels, cv2.merge([outline] * 4), scale=1 / 255)
    return sheet.sprite(rng, pick(rng, (0, 0.1)))


def stain(rng: Rng) -> Array:
    """A smudge, a burn or a ring left by a glass, which lets the table show through."""
    sheet = Sheet(2.4, 2.4)
    sheet.disc((0, 0), rng.uniform(0.4, 1.1), any_colour(rng) * 0.6, pick(rng, (-1, -1, 3, 6)))
    patchy = np.clip(clouds(rng, sheet.pixels.shape[0], sheet.pixels.shape[1], rng.uniform(4, 12)), 0, 1)
    return np.asarray(sheet.sprite(rng) * (patchy * rng.uniform(0.2, 0.9))[..., None], np.float32)


def _numeral(rng: Rng, number: int) -> Array:
    """As an emblem is: floats that are 1 where there is ink."""
    glyph, text, font = np.zeros((emblems.SIDE,) * 2, np.uint8), str(number), pick(rng, (0, 2, 3, 4))
    scale, weight = rng.uniform(0.75, 1) * (3.2 if number < 10 else 2.1), int(rng.integers(4, 11))
    (wide, tall), _ = cv2.getTextSize(text, font, scale, weight)
    cv2.putText(glyph, text, ((emblems.SIDE - wide) // 2, (emblems.SIDE + tall) // 2), font, scale, (255,), weight, 16)
    return glyph.astype(np.float32) / 255


def numbered_cube(rng: Rng) -> Style:
    """Backgammon's doubling cube, or a die with numerals."""
    numeral = _numeral(rng, pick(rng, (2, 3, 4, 5, 6, 8, 16, 32, 64, 64)))
    return replace(random_style(rng), emblem=numeral, emblem_inks=None, translucence=0, numbered=True)


def board(rng: Rng) -> Array:
    """A game's board or box: printed squares about a die wide, with numerals, pictures and spots in them."""
    columns, rows, pitch = int(rng.integers(1, 7)), pick(rng, (1, 1, 2, 3)), rng.uniform(1.02, 1.4)
    margin, corner, outlined = rng.uniform(0.3, 2), pick(rng, (0.02, 0.1, 0.2, 0.5)), rng.random() < 0.6
    sheet, colours = Sheet(columns * pitch + margin, rows * pitch + margin), [any_colour(rng) for _ in range(3)]
    sheet.box((0, 0), columns * pitch + margin, rows * pitch + margin, 0.05, colours[0])
    picture, side = emblems.emblem(rng), int(UNIT * rng.uniform(0.55, 0.92))
    for column, row in np.ndindex(columns, rows):
        x, y = (column - (columns - 1) / 2) * pitch, (row - (rows - 1) / 2) * pitch
        ground = pick(rng, (colours[1], colours[1], colours[2]))
        if outlined:
            sheet.box((x + 0.01, y + 0.02), 1.06, 1.06, corner, ground * 0.35)
        sheet.box((x, y), 0.96, 0.96, corner, ground)
        if rng.random() < 0.85:
            glyph = picture if rng.random() < 0.4 else _numeral(rng, int(rng.integers(pick(rng, (10, 31)))))
            cover = cv2.resize(glyph, (side, side), interpolation=cv2.INTER_AREA)[..., None]
            left, top = (sheet.at((x, y)) - side / 2).astype(int)
            area = sheet.pixels[top : top + side, left : left + side]
            area[:] = area * (1 - cover) + cover * np.array(sheet.ink(ink_for(rng, ground)))
    return sheet.sprite(rng)


LOOKALIKES: tuple[Callable[[Rng], Array], ...] = (
    *(dominoes,) * 5,
    *(shirt_buttons,) * 3,
    *(board,) * 4,
    *(fingers, fingers, card, token, token, bricks, door_keys, open_cup, dotted_thing, stain),
)
