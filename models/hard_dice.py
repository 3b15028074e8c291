"""Makes of dice that are hard to read, each with the kind of table on which it is hardest."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from models import surfaces
from tabletop.arrays import Array
from tabletop.sim import emblems
from tabletop.sim.dice import Style, random_style
from tabletop.sim.paint import Rng, any_colour, clouds, hsv, ink_for, pick
from tabletop.sim.surfaces import plain, wood


def _white(rng: Rng) -> Array:
    return hsv(rng.uniform(0.05, 0.18), rng.uniform(0, 0.2), rng.uniform(0.8, 1))


def _opaque(rng: Rng, body: Array) -> Style:
    return replace(random_style(rng, body), vein=None, translucence=0)


def dark(rng: Rng) -> Style:
    """On a dark grey table little but the pips can be seen."""
    style = _opaque(rng, hsv(rng.random(), rng.uniform(0, 0.3), rng.uniform(0.04, 0.16)))
    return replace(style, pip=_white(rng) * rng.uniform(0.6, 1), gloss=style.gloss * 0.5)


def translucent(rng: Rng) -> Style:
    """As casinos use: flush white pips, and at times a printed number."""
    style = random_style(rng, hsv(pick(rng, (0, rng.random())), rng.uniform(0.6, 1), rng.uniform(0.3, 0.85)))
    return replace(
        style,
        pip=_white(rng),
        vein=None,
        accent=None,
        accented=(),
        pip_depth=pick(rng, (0, 0, 0.5)),
        translucence=rng.uniform(0.4, 1),
        glassy=rng.random() < 0.35,
        imprint=emblems.serial_number(rng) if rng.random() < 0.3 else None,
    )


def clear_glass(rng: Rng) -> Style:
    """The far side's pips show beside the top's, and only their tint tells them apart."""
    body = hsv(rng.random(), rng.uniform(0.6, 1), pick(rng, (rng.uniform(0.12, 0.35), rng.uniform(0.35, 0.8))))
    style = replace(translucent(rng), body=body, pip=_white(rng) * rng.uniform(0.7, 1), imprint=None)
    return replace(style, glassy=True, caustics=rng.uniform(0.4, 1), pip_depth=rng.uniform(0, 0.8), pip_glare=0)


def burnt_out(rng: Rng) -> Style:
    """White and rounded, on a table so dark that the camera leaves only a crescent of each small pip."""
    radius = rng.uniform(0.13, 0.21)
    return replace(
        pick(rng, (red_and_blue, glaring))(rng),
        body=_white(rng) * rng.uniform(1, 1.5),
        pip=hsv(rng.uniform(0.55, 0.75), rng.uniform(0, 0.7), rng.uniform(0.1, 0.5)),
        shape=pick(rng, (2, 3, 3, 5, 6, 7)),
        pip_radius=radius,
        straight_two=pick(rng, (0, radius * rng.uniform(1.2, 2.4))),
        pip_depth=rng.uniform(0.3, 0.9),
        pip_glare=rng.uniform(0.3, 1),
        pip_glint=pick(rng, (0, rng.random())),
    )


def large_single_pip(rng: Rng) -> Style:
    style = _opaque(rng, pick(rng, (_white(rng), any_colour(rng))))
    crater = pick(rng, (0, 0, rng.uniform(-0.4, 0.9)))
    return replace(style, one_radius=rng.uniform(0.36, 0.64), crater=crater, pip_glint=pick(rng, (0, rng.random())))


def emblem_in_parts(rng: Rng) -> Style:
    style = _opaque(rng, any_colour(rng))
    return replace(style, accent=None, emblem=emblems.in_parts(rng), emblem_reach=rng.uniform(0.68, 0.9))


def glaring(rng: Rng) -> Style:
    """Glossy, so that every pip mirrors the lamp."""
    style = _opaque(rng, pick(rng, (_white(rng), _white(rng), any_colour(rng))))
    return replace(
        style,
        pip_depth=rng.uniform(0.3, 0.9),
        pip_glare=pick(rng, (0, rng.uniform(0.3, 0.9))),
        pip_glint=rng.uniform(0.5, 1),
        gloss=rng.uniform(0.5, 1),
    )


def square_cut(rng: Rng) -> Style:
    """Sharp edges, and large pips set close to them."""
    style, spacing = _opaque(rng, pick(rng, (_white(rng), _white(rng), any_colour(rng)))), rng.uniform(0.55, 0.68)
    radius = rng.uniform(0.17, 0.25)
    return replace(
        style,
        shape=int(rng.integers(2)),
        pip_radius=radius,
        one_radius=radius,
        spacing=spacing,
        six_spacing=(spacing, spacing),
        straight_two=0,
        pip_glint=pick(rng, (0, rng.random())),
    )


def red_and_blue(rng: Rng) -> Style:
    """The common Asian make: close pips, a large red one and a red four."""
    radius = rng.uniform(0.16, 0.24)
    return replace(
        _opaque(rng, _white(rng)),
        pip=hsv(rng.uniform(0.6, 0.7), rng.uniform(0.2, 0.9), rng.uniform(0.1, 0.55)),
        accent=hsv(rng.uniform(-0.03, 0.02), rng.uniform(0.65, 1), rng.uniform(0.6, 0.95)),
        accented=(1, 4),
        pip_radius=radius,
        spacing=rng.uniform(max(0.33, radius * 1.6), 0.53),
        six_spacing=(rng.uniform(radius * 1.2, 0.5), rng.uniform(radius * 2.15, 0.58)),
        one_radius=rng.uniform(0.28, 0.5),
    )


def veined(rng: Rng) -> Style:
    """Swirled resin, whose pale streaks can be as light as the pips and as wide."""
    body = hsv(rng.random(), rng.uniform(0.55, 1), rng.uniform(0.3, 0.95))
    across = np.indices((64, 64), np.float32)[0] * (math.tau / rng.uniform(8, 22))
    waves = np.sin(across + clouds(rng, 64, 64, rng.uniform(8, 24)) * rng.uniform(1, 3.5))
    streaks = np.clip((waves - rng.uniform(-0.3, 0.6)) * rng.uniform(1, 3), 0, 1) * rng.uniform(0.35, 0.85)
    vein = pick(rng, (_white(rng), _white(rng), _white(rng), body * 0.25, any_colour(rng)))
    pip = pick(rng, (_white(rng), _white(rng), ink_for(rng, body)))
    return replace(_opaque(rng, body), pip=pip, vein=vein, vein_pattern=streaks, accent=None, accented=())


def emblem_with_eyes(rng: Rng) -> Style:
    """On dice whose own edges and pips are hard to make out, which leaves little but the eyes."""
    style = pick(rng, (veined, veined, dark, translucent, random_style, random_style))(rng)
    return replace(style, emblem=emblems.with_eyes(rng), emblem_inks=None, emblem_reach=rng.uniform(0.65, 0.95))


HARD_MAKES: tuple[Callable[[Rng], Style], ...] = (
    *(dark, translucent, large_single_pip, emblem_in_parts, glaring, glaring, red_and_blue, red_and_blue),
    *(square_cut, square_cut, clear_glass, clear_glass, burnt_out, burnt_out, veined),
)


def table_for(rng: Rng, make: Callable[[Rng], Style], height: int, width: int) -> Array:
    if make in (dark, burnt_out):
        grey = hsv(rng.random(), rng.uniform(0, 0.15), rng.uniform(0.13, 0.45))
        return pick(rng, (plain, surfaces.ringed))(rng, height, width, grey)
    if make is translucent:
        return pick(rng, (surfaces.lattice, surfaces.dotted, surfaces.ringed))(rng, height, width, any_colour(rng))
    if rng.random() < 0.5:
        return pick(rng, (plain, wood))(rng, height, width, any_colour(rng))
    return surfaces.random_surface(rng, height, width)
