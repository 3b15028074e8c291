"""Cloths, mats and worse, for training on."""

from __future__ import annotations

import math

import numpy as np

from tabletop.arrays import Array
from tabletop.sim.paint import (
    Rng,
    any_colour,
    blur,
    clouds,
    disc,
    hsv,
    ink_for,
    lettering,
    log_uniform,
    pick,
    polygon,
    stroke,
    three,
    tint,
    turn,
)
from tabletop.sim.surfaces import grain_axes, plain, wood


def _rough(rng: Rng, height: int, width: int, colour: Array) -> Array:
    """Carpet, stone, cork and gravel."""
    grain = log_uniform(rng, 1.5, 14)
    relief = clouds(rng, height, width, grain, rng.uniform(1, 2.5)) + clouds(rng, height, width, grain * 3) * 0.6
    if rng.random() < 0.5:
        mix = np.clip((relief - rng.uniform(0, 1.8)) * rng.uniform(1, 5), 0, 1)
        return tint(1 - mix, colour) + tint(mix, any_colour(rng))
    return tint(1 + relief * rng.uniform(0.06, 0.35), colour)


def _woven(rng: Rng, height: int, width: int, colour: Array) -> Array:
    """Weaves, stripes, checks, tiles and polka dots."""
    period = log_uniform(rng, 4, 70)
    wobble = clouds(rng, height, width, 50) * rng.uniform(0, 0.5)
    a, b = (np.sin(axis * (math.tau / period) + wobble) for axis in grain_axes(rng, height, width))
    pattern = pick(rng, (a * b, a + b - 0.8, np.maximum(a, b) - 0.7, a, np.minimum(a, b), np.abs(a + b) - 1.2))
    mix = np.clip((pattern - rng.uniform(-0.2, 0.45)) * period * rng.uniform(0.1, 0.5), 0, 1) * rng.uniform(0.3, 1)
    thread = three(1 + clouds(rng, height, width, rng.uniform(1.2, 4)) * rng.uniform(0, 0.2))
    return np.asarray((tint(1 - mix, colour) + tint(mix, ink_for(rng, colour))) * thread)


def _checked(rng: Rng, height: int, width: int, colour: Array) -> Array:
    """Gingham, tartan, chessboards and tiles, with squares about as large as dice."""
    period, duty = log_uniform(rng, 22, 130), pick(rng, (0, 0, 0.5, 0.9))
    wobble = clouds(rng, height, width, 70) * rng.uniform(0, 0.2)
    a, b = (
        np.clip((np.sin(axis * (math.tau / period) + wobble) - duty) * period / 8 + 0.5, 0, 1)
        for axis in grain_axes(rng, height, width)
    )
    mix = pick(rng, ((a + b) / 2, (a + b) / 2, np.abs(a - b), np.maximum(a, b)))
    ground = pick(rng, (colour, hsv(0.1, rng.uniform(0, 0.2), rng.uniform(0.7, 1))))
    thread = three(1 + clouds(rng, height, width, rng.uniform(1, 3)) * rng.uniform(0, 0.1))
    return np.asarray((tint(1 - mix, ground) + tint(mix, ink_for(rng, ground))) * thread)


def _speckled(rng: Rng, height: int, width: int, colour: Array) -> Array:
    """Dust, crumbs, stains and holes: each could be the pip of a die the colour of the table."""
    surface, ink, largest = plain(rng, height, width, colour), ink_for(rng, colour), log_uniform(rng, 1.5, 7)
    for _ in range(int(log_uniform(rng, 6, 120) * height * width / 65536)):
        shade = colour + (ink - colour) * rng.uniform(0.25, 1)
        disc(surface, rng.random(2) * (width, height), rng.uniform(0.4, 1) * largest, shade.tolist())
    return blur(surface, rng.uniform(0.5, 1))


def _glittering(rng: Rng, height: int, width: int, colour: Array) -> Array:
    """Dark leather, plastic and cloth, whose grain catches the light in specks."""
    grain = log_uniform(rng, 1.5, 7)
    specks = np.maximum(clouds(rng, height, width, grain, rng.uniform(1, 2)) - rng.uniform(0.6, 1.9), 0)
    return plain(rng, height, width, colour * rng.uniform(0.1, 0.4)) + three(specks * log_uniform(rng, 0.04, 0.5))


def _heaped(rng: Rng, height: int, width: int, colour: Array) -> Array:
    """Floral prints and heaps of small things, each with its own outline, shadow and detail."""
    sheet = np.full((height, width, 3), colour * 255, np.uint8)
    inks = [any_colour(rng) * 255 for _ in range(rng.integers(2, 6))]
    for _ in range(int(rng.uniform(15, 70) * height * width / 65536)):
        at, size, ink = rng.random(2) * (width, height), log_uniform(rng, 7, 34), pick(rng, inks) * rng.uniform(0.6, 1)
        angles = np.linspace(0, math.tau, 40)
        radii = 1 + np.sin(angles * pick(rng, (1, 2, 3, 5, 6, 9)) + rng.uniform(0, 6)) * rng.uniform(0, 0.4)
        outline = np.stack([np.cos(angles) * radii, np.sin(angles) * radii * rng.uniform(0.3, 1)], 1) * size
        outline = outline @ turn(rng.uniform(0, math.pi)) + at
        polygon(sheet, outline + rng.uniform(0, 3), (ink * 0.25).tolist())
        polygon(sheet, outline, ink.tolist())
        for _ in range(rng.integers(5)):
            spot, detail = at + rng.normal(0, size * 0.3, 2), pick(rng, (*inks, ink * 0.2, ink * 0 + 245)).tolist()
            if rng.random() < 0.6:
                disc(sheet, spot, size * rng.uniform(0.06, 0.35), detail, pick(rng, (-1, -1, 1, 2)))
            else:
                stroke(sheet, np.array([at, spot + rng.normal(0, size * 0.4, 2)]), detail, rng.uniform(1, 3))
    return sheet * three((1 + clouds(rng, height, width, rng.uniform(3, 14)) * rng.uniform(0, 0.2)) / 255)


def _written(rng: Rng, height: int, width: int, colour: Array) -> Array:
    """A page of text."""
    paper = pick(rng, (colour, hsv(0.1, rng.uniform(0, 0.15), rng.uniform(0.7, 1))))
    sheet, ink = np.full((height, width, 3), paper * 255, np.uint8), (ink_for(rng, paper) * 255).tolist()
    letter = log_uniform(rng, 4, 20)
    for y in np.arange(0, height, letter * rng.uniform(1.5, 2.4)):
        lettering(rng, sheet, (width * rng.uniform(0.3, 0.7), y), letter, ink, int(width / letter))
    return sheet.astype(np.float32) / 255


def _printed(rng: Rng, height: int, width: int, colour: Array) -> Array:
    """Boards, newspapers and busy cloths: shapes of every size over each other."""
    sheet = np.full((height, width, 3), colour * 255, np.uint8)
    inks = [(any_colour(rng) * 255).tolist() for _ in range(rng.integers(1, 7))]
    kinds = rng.integers(4, size=2).tolist()
    for _ in range(int(log_uniform(rng, 6, 110) * height * width / 65536)):
        at, size, ink, kind = (
            rng.random(2) * (width, height),
            log_uniform(rng, 3, 45),
            pick(rng, inks),
            pick(rng, kinds),
        )
        if kind == 0:
            disc(sheet, at, size * 0.5, ink, pick(rng, (-1, -1, 2)))
        elif kind == 1:
            polygon(sheet, at + rng.normal(0, size, (int(rng.integers(3, 6)), 2)), ink)
        elif kind == 2:
            stroke(sheet, at + np.cumsum(rng.normal(0, size, (4, 2)), 0), ink, log_uniform(rng, 1, 8))
        else:
            lettering(rng, sheet, (at[0], at[1]), max(6, size * 0.7), ink, int(rng.integers(1, 9)))
    return sheet.astype(np.float32) / 255


def dotted(rng: Rng, height: int, width: int, colour: Array) -> Array:
    """Polka dots of about a pip's size and spacing, square or staggered."""
    pitch, stagger = log_uniform(rng, 9, 45), pick(rng, (0, 0.5))
    along, across = (axis / pitch + clouds(rng, height, width, 60) * 0.05 for axis in grain_axes(rng, height, width))
    away = np.hypot((along + stagger * np.floor(across)) % 1 - 0.5, across % 1 - 0.5)
    mix = np.clip((rng.uniform(0.1, 0.33) - away) * pitch + 0.5, 0, 1).astype(np.float32)
    folds = three(1 + clouds(rng, height, width, rng.uniform(15, 60)) * rng.uniform(0, 0.2))
    return np.asarray((plain(rng, height, width, colour) * three(1 - mix) + tint(mix, ink_for(rng, colour))) * folds)


def lattice(rng: Rng, height: int, width: int, colour: Array) -> Array:
    """A grille, a wicker mat or lace: strong bars over a ground of another shade."""
    pitch, bar = log_uniform(rng, 6, 30), rng.uniform(0.08, 0.25)
    a, b = (np.abs(axis / (pitch * rng.uniform(1, 1.8)) % 1 - 0.5) for axis in grain_axes(rng, height, width))
    mix = np.clip((bar - np.minimum(a, b)) * pitch + 0.5, 0, 1).astype(np.float32)
    return np.asarray(tint(1 - mix, colour) + tint(mix, ink_for(rng, colour)))


def ringed(rng: Rng, height: int, width: int, colour: Array) -> Array:
    """Bowls, saucers and the bottoms of cups."""
    surface = plain(rng, height, width, colour)
    for _ in range(rng.integers(2, 6)):
        at, radius = rng.random(2) * (width, height), rng.uniform(40, 90)
        while radius > 28:
            disc(surface, at + rng.normal(0, 1.5, 2), radius, (colour * rng.uniform(0.6, 1.6)).tolist())
            radius -= rng.uniform(2, 16)
    return blur(surface, rng.uniform(0.6, 2))


def _one_surface(rng: Rng, height: int, width: int) -> Array:
    common = (plain, wood, _rough, _woven, _checked, _speckled, _heaped)
    kind = pick(rng, (*common, *common, plain, wood, _glittering, _printed, _written))
    timber = hsv(rng.uniform(0.03, 0.12), rng.uniform(0.2, 0.75), rng.uniform(0.2, 0.9))
    return kind(rng, height, width, timber if kind is wood else any_colour(rng))


def random_surface(rng: Rng, height: int, width: int) -> Array:
    """Any surface, at times with the edge or corner of a mat, tray or second table in view."""
    surface = _one_surface(rng, height, width)
    if rng.random() < 0.25:
        mat = np.zeros((height, width), np.uint8)
        corners = np.array([[0, 0], [2, 0], [2, 2], [0, 2]]) * max(height, width) * rng.uniform(0.15, 1)
        outline = corners @ turn(pick(rng, (0, math.pi, rng.uniform(0, math.tau)))) + rng.random(2) * (width, height)
        polygon(mat, outline, (255,))
        mix = three(mat / np.float32(255))
        surface = surface * (1 - mix) + _one_surface(rng, height, width) * mix
        if rng.random() < 0.5:
            stroke(surface, outline, any_colour(rng).tolist(), rng.uniform(1, 16), closed=True)
    return surface.astype(np.float32, copy=False)
