"""Dice cups of many makes, and the drinks, bowls and coasters that are not dice cups."""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np

from models.cups.people import UP
from models.cups.solids import Stage, Vessel, rotation
from tabletop.arrays import Array
from tabletop.sim.paint import Rng, any_colour, clouds, hsv, pick, tint

_GRAIN = 16


def _plain(base_radius: float, mouth_radius: float, height: float, colour: Array, opacity: float = 1) -> Vessel:
    return Vessel(base_radius, mouth_radius, height, colour[None, None], colour[None], colour * 1.3, 0.2, opacity)


def any_cup(rng: Rng) -> Vessel:
    """Leather with stitched seams, plastic with ribs or relief, or a printed mug."""
    leather = hsv(rng.uniform(0, 0.1), rng.uniform(0.3, 0.8), rng.uniform(0.1, 0.6))
    bright = hsv(rng.random(), rng.uniform(0.65, 1), rng.uniform(0.4, 1))
    colour = pick(rng, (leather, bright, any_colour(rng)))
    outside = tint(1 + clouds(rng, _GRAIN, _GRAIN, rng.uniform(1, 5)) * pick(rng, (0, 0.02, 0.08, 0.2)), colour)
    trim = pick(rng, (colour * 0.6, colour * 1.3, any_colour(rng)))
    for _ in range(pick(rng, (0, 0, 0, 1, 2, 3))):
        outside[rng.integers(_GRAIN) :][: rng.integers(1, 4)] = trim
    if rng.random() < 0.12:
        outside[:, :: rng.integers(2, 5)] *= rng.uniform(0.6, 0.9)
    if rng.random() < 0.15:
        outside[4:12][clouds(rng, 8, _GRAIN, 3) > 0.4] = any_colour(rng)
    bottom = np.tile(colour * rng.uniform(0.85, 1.15) if rng.random() < 0.88 else trim, (10, 1))
    if rng.random() < 0.5:
        bottom[rng.integers(6, 10) :][: rng.integers(1, 3)] = pick(rng, (trim, colour * 0.7))
    if rng.random() < 0.15:
        bottom[: rng.integers(2, 7)] = pick(rng, (trim, colour * 0.75))
    inside = pick(rng, (colour, colour, hsv(pick(rng, (0, 0.35)), 0.85, 0.5), any_colour(rng)))
    radius, gloss = rng.uniform(1.9, 2.9), pick(rng, (0, 0.1, 0.3, 0.6))
    return Vessel(radius * rng.uniform(0.7, 1), radius, rng.uniform(4.2, 6.4), outside, bottom, inside, gloss)


def handle(stage: Stage, rng: Rng, shape: Vessel, middle: Array, axis: Array, owner: int = 0) -> None:
    out = np.cross(axis, rng.normal(size=3))
    out /= np.linalg.norm(out)
    loop = [middle + out * (shape.mouth_radius + far) + axis * up for far, up in ((-0.2, 1.5), (1.6, 0.5), (0, -1.5))]
    for start, end in pairwise(loop):
        stage.limb(start, end, (0.38, 0.38), shape.outside[0, 0], owner)


def coaster(stage: Stage, rng: Rng, at: Array) -> None:
    radius = rng.uniform(2.5, 3.5)
    stage.vessel(_plain(radius, radius, 0.25, any_colour(rng)), at + UP * 0.25, -UP)


def _glass(stage: Stage, rng: Rng, at: Array) -> None:
    radius, height = rng.uniform(1.7, 2.6), rng.uniform(5, 10)
    foot, level = radius * rng.uniform(0.7, 1), rng.uniform(0.15, 0.85)
    if rng.random() < 0.85:
        drink = hsv(rng.uniform(-0.03, 0.15), rng.uniform(0.3, 1), rng.uniform(0.15, 1))
        top, deep = (foot + (radius - foot) * level) * 0.88, height * level
        body = tint(1 + clouds(rng, _GRAIN, _GRAIN, 1.5) * rng.uniform(0, 0.25), drink * rng.uniform(0.6, 1))
        froth = drink + (1 - drink) * pick(rng, (0, 0.2, 0.4, 0.8))
        liquid = Vessel(top, foot * 0.88, deep, body, froth[None], drink, 0.3, pick(rng, (1, 0.8, 0.55)))
        stage.vessel(liquid, at + UP * (deep + 0.3), -UP)
    clear = hsv(rng.random(), rng.uniform(0, 0.15), rng.uniform(0.4, 1))
    glints = tint(1 + clouds(rng, 2 * _GRAIN, 2 * _GRAIN, rng.uniform(1, 5)) * rng.uniform(0.1, 0.7), clear)
    stage.vessel(Vessel(foot, radius, height, glints, clear[None], clear, 0, rng.uniform(0.12, 0.4)), at, UP)


def _mug_of_tea(stage: Stage, rng: Rng, at: Array) -> None:
    shape, tea = any_cup(rng), hsv(rng.uniform(0.04, 0.1), rng.uniform(0.4, 0.9), rng.uniform(0.05, 0.7))
    stage.vessel(shape, at, UP)
    radius = (0.2 * shape.base_radius + 0.8 * shape.mouth_radius) * 0.9
    stage.vessel(_plain(radius, radius, 0.1, tea), at + UP * shape.height * 0.85, -UP)
    handle(stage, rng, shape, at + UP * shape.height / 2, UP)


def _can(stage: Stage, rng: Rng, at: Array) -> None:
    label = np.where(clouds(rng, _GRAIN, _GRAIN, 4)[..., None] > 0.3, any_colour(rng), any_colour(rng))
    lid = np.outer((0.3, 0.5, 0.9, 1, 1, 0.9, 0.6, 1.1), hsv(0, 0, rng.uniform(0.55, 0.85)))
    stage.vessel(Vessel(1.8, 2, 7.5, label, lid, lid[0], 0.5), at + UP * 7.5, -UP)


def _bottle(stage: Stage, rng: Rng, at: Array) -> None:
    colour = hsv(pick(rng, (0.07, 0.33, 0.55)), rng.uniform(0.3, 0.9), rng.uniform(0.12, 0.6))
    stage.limb(at + UP, at + UP * 7, (1.9, 2.1), colour, 0)
    stage.limb(at + UP * 8, at + UP * 13, (1.2, 0.9), colour, 0)
    stage.vessel(_plain(1, 1, 0.6, any_colour(rng)), at + UP * 14.2, -UP)


def _bowl(stage: Stage, rng: Rng, at: Array) -> None:
    radius, snack = rng.uniform(3.4, 6.5), hsv(rng.uniform(0.03, 0.25), rng.uniform(0.4, 0.9), rng.uniform(0.4, 0.9))
    stage.vessel(_plain(radius * 0.55, radius, rng.uniform(0.8, 3.2), any_colour(rng)), at + UP * 0.1, UP)
    for _ in range(pick(rng, (0, 6, 14))):
        spot = at + rotation(UP, rng.uniform(0, math.tau)) @ (rng.uniform(0, radius * 0.6), 0, 1.2)
        stage.limb(spot, spot + rng.normal(0, 0.5, 3), (0.5, 0.45), snack * rng.uniform(0.7, 1.1), 0)


def not_a_cup(stage: Stage, rng: Rng, at: Array) -> None:
    kind = pick(rng, (_glass, _glass, _glass, _glass, _glass, _mug_of_tea, _can, _bottle, _bowl, coaster))
    if kind not in (_bowl, coaster) and rng.random() < 0.55:
        coaster(stage, rng, at + np.append(rng.normal(0, 0.25, 2), 0))
    kind(stage, rng, at)
