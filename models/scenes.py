"""Drawing the training scenes, widely randomised."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from models import clutter
from models.hard_dice import HARD_MAKES, emblem_in_parts, emblem_with_eyes, table_for, veined
from models.legibility import contrast, ink_visibility
from models.lookalikes import LOOKALIKES, fingers, numbered_cube, open_cup, tiles
from models.optics import random_camera, random_lighting
from models.scene import FACE, LARGEST, SIDE, SKIP, SMALLEST, UNKNOWN, Scene
from models.slanted import SlantedCanvas, from_above, from_low, rectified
from models.surfaces import dotted, random_surface
from tabletop.arrays import Array, Picture
from tabletop.sim import props
from tabletop.sim.canvas import Canvas, Cube, Slant
from tabletop.sim.dice import BLANK, EMBLEM, Style, random_style
from tabletop.sim.optics import smear
from tabletop.sim.paint import Rng, any_colour, blur, clouds, hsv, log_uniform, pick, squares_overlap, turn
from tabletop.sim.surfaces import plain, wood

_EVERYDAY_SHARE = 0.18  # chance alone would seldom draw the commonest sight of all: white dice on a plain table
_HARD_SHARE = 0.3
_EYES_SHARE = 0.13  # of the hard ones
_LOOKALIKE_SHARE = 0.2
_VEINED_SHARE = 0.14
_LOW_SHARE = 0.45
_COCKED_SHARE = 0.012
_NUMBERED_SHARE = 0.008
_MOST_CUBES = 50
_LEAST_VISIBLE = 2
_UNDRAWN = Style(np.zeros(3), np.zeros(3))


@dataclass(frozen=True)
class _Setting:
    surface: Array
    styles: list[Style]
    emblem_face: int | None
    lean: float
    """How much of the full range of viewing angles is used."""
    numbered_share: float = 0


def _spots(rng: Rng, sizes: Sequence[float], clumping: float, slant: Slant) -> list[Array]:
    """Where dice stand on the table: alone, in clumps, and squared up in rows."""
    spots: list[Array] = []
    tidiness, to_table = pick(rng, (0.1, 0.3, 0.85)), np.linalg.inv(slant.ground)
    for size in sizes:
        for _ in range(12):
            at, yaw = to_table @ rng.uniform(-0.42, 0.42, 2) * SIDE, rng.uniform(0, math.tau)
            if spots and rng.random() < clumping:
                other = pick(rng, spots)
                way, gap = rng.uniform(0, math.tau), rng.uniform(1, 1.45)
                if rng.random() < tidiness:
                    yaw, gap = other[3] + rng.normal(0, 0.03), rng.uniform(1, 1.08)
                    way = other[3] + rng.integers(4) * math.pi / 2 + rng.normal(0, 0.1)
                at = other[:2] + turn(way) @ (gap * (size + other[2]) / 2, 0)
            spot = np.array([*at, size, yaw])
            if not any(squares_overlap(spot, other) for other in spots):
                spots.append(spot)
                break
    return spots


def _setting(rng: Rng, backdrops: Sequence[Scene], ordinary: bool) -> _Setting:
    kind = rng.random()
    if kind < _EVERYDAY_SHARE:
        whites = [hsv(rng.uniform(0.05, 0.18), rng.uniform(0, 0.2), rng.uniform(0.8, 1)) for _ in range(3)]
        styles = [replace(random_style(rng, white), vein=None, translucence=0) for white in whites]
        surface = pick(rng, (plain, plain, wood))(rng, SIDE, SIDE, any_colour(rng))
        return _Setting(surface, [*styles, random_style(rng)], pick(rng, (None, None, None, 1)), 0.8)
    if kind < _EVERYDAY_SHARE + _HARD_SHARE and not ordinary:
        make = emblem_with_eyes if rng.random() < _EYES_SHARE else pick(rng, HARD_MAKES)
        emblem_face = pick(rng, (1, 6)) if make in (emblem_in_parts, emblem_with_eyes) else None
        return _Setting(table_for(rng, make, SIDE, SIDE), [make(rng), make(rng)], emblem_face, 0.9)
    if backdrops and rng.random() < 0.15:
        surface = pick(rng, backdrops).picture().astype(np.float32) / 255
    elif rng.random() < 0.07 and not ordinary:
        surface = dotted(rng, SIDE, SIDE, any_colour(rng))
    else:
        surface = random_surface(rng, SIDE, SIDE)
    table_colour = surface[::16, ::16].mean((0, 1))
    styles = [random_style(rng, table_colour if rng.random() < 0.14 else None) for _ in range(pick(rng, (1, 2, 4)))]
    styles = [veined(rng) if rng.random() < _VEINED_SHARE else style for style in styles]
    return _Setting(surface, styles, pick(rng, (None, 1, 1, 6)), 1)


def _cubes(rng: Rng, size: float, setting: _Setting, most: int, slant: Slant, low: bool) -> list[Cube]:
    emblem_face = setting.emblem_face
    count = min(most, int(rng.integers(4, 17) * min(3, (32 / size) ** 1.2)) + 1)
    mixed = SMALLEST < size < LARGEST and rng.random() < 0.2
    sizes = [log_uniform(rng, 20, 54) if mixed else size * rng.uniform(0.97, 1.03) for _ in range(count)]
    cubes = []
    for spot in _spots(rng, sizes, pick(rng, (0.1, 0.6, 0.9)), slant):
        x, y = slant.ground @ spot[:2] + slant.rise * (spot[2] - size) + SIDE / 2
        face = pick(rng, (1, 2, 2, 3, 4, 5, 6, 2, 3, 4, 5, 6, emblem_face or 1, emblem_face or 1))
        style, seen = pick(rng, setting.styles), slant
        if face == emblem_face and rng.random() < 0.9:
            face = EMBLEM
        if rng.random() < 0.03:
            face, style = BLANK, replace(random_style(rng), translucence=0)  # a sugar cube or a game piece
        elif rng.random() < setting.numbered_share:
            face, style = EMBLEM, numbered_cube(rng)
        elif rng.random() < _COCKED_SHARE and not low:  # two faces show about equally
            seen = Slant(math.radians(44), spot[3] + rng.normal(0, 0.1), 0)
        cubes.append(Cube(x, y, spot[2], spot[3], face, style, seen, emblem_face))
    return cubes


def _is_die(cube: Cube) -> bool:
    return cube.face != BLANK and not cube.style.numbered


def _stacked_on(rng: Rng, below: Cube) -> Cube:
    x, y = (below.x, below.y) + (below.slant.rise + rng.normal(0, 0.15, 2)) * below.size
    face = pick(rng, [face for face in range(1, 7) if face != below.emblem_face])
    return replace(below, x=x, y=y, size=below.size * 1.03, yaw=rng.uniform(0, math.tau), face=face)


def _lay_prop(rng: Rng, canvas: SlantedCanvas, sprite: Array, size: float) -> Array:
    """Lay a prop anywhere and return some spots on it."""
    at, zoom = rng.uniform(0, SIDE, 2), size / props.UNIT * log_uniform(rng, 0.7, 1.35)
    linear = turn(rng.uniform(0, math.tau)) @ np.diag([zoom * rng.uniform(0.8, 1), zoom])
    if rng.random() < 0.6:  # or else it is as tall as it is wide
        linear = canvas.slant.ground @ linear
    canvas.paste(sprite, at, linear, size * pick(rng, (0, 0.05, 0.12, 0.3)))
    return np.array([*at, size])


def _lay_flat_dice(rng: Rng, canvas: Canvas, size: float, owner: int) -> list[Cube]:
    """Dice drawn and laid just as dominoes are. The cubes are for their labels alone."""
    (sprite, squares), at, yaw = tiles(rng, are_dice=True), rng.uniform(0.1, 0.9, 2) * SIDE, rng.uniform(0, math.tau)
    squash = rng.uniform(0.8, 1)
    linear = turn(yaw) @ np.diag([size * squash, size])
    canvas.paste(sprite, at, linear / props.UNIT, size * pick(rng, (0, 0.05, 0.12, 0.3)), owner)
    places = [(linear @ (x, y) + at).tolist() for x, y, _ in squares]
    return [
        Cube(x, y, size * math.sqrt(squash), yaw, face, _UNDRAWN, Slant())
        for (x, y), (_, _, face) in zip(places, squares, strict=True)
    ]


def _blur_out(rng: Rng, canvas: Canvas, cube: Cube) -> None:
    """Make a die unreadable, as one that is still rolling is."""
    reach = int(cube.size * 1.1)
    area = canvas.pixels[
        max(0, int(cube.y) - reach) : int(cube.y) + reach, max(0, int(cube.x) - reach) : int(cube.x) + reach
    ]
    if min(area.shape[:2]) > 8:
        rolled = smear(area, cube.size * rng.uniform(0.35, 0.55), rng.uniform(0, math.pi))
        y, x = np.indices(area.shape[:2], np.float32)
        away = np.hypot(x - min(cube.x, reach), y - min(cube.y, reach)) / cube.size
        area += (blur(rolled, cube.size * 0.025) - area) * np.clip((1.1 - away) * 4, 0, 1)[..., None]


def _label(canvas: SlantedCanvas, cube: Cube, owner: int, rolling: bool) -> list[float]:
    grid = np.array([(u, v) for u in (-0.3, -0.15, 0, 0.15, 0.3) for v in (-0.3, -0.15, 0, 0.15, 0.3)]) * cube.size
    x, y = np.rint(grid @ (cube.slant.ground @ turn(cube.yaw)).T + (cube.x, cube.y)).astype(int).T
    inside = (x >= 0) & (x < SIDE) & (y >= 0) & (y < SIDE)
    shown = (canvas.owner[y[inside], x[inside]] == owner).sum() / len(grid)
    cocked = cube.slant.tilt > 0 and cube.slant != canvas.slant
    pose = cube.yaw, *(turn(cube.slant.bearing)[:, 0] * math.sin(cube.slant.tilt))
    if shown < 0.45 or not SMALLEST * 0.9 < cube.size < LARGEST * 1.15:
        return [cube.x, cube.y, cube.size, SKIP, 0, *pose]
    if shown < 0.85 or rolling:
        return [cube.x, cube.y, cube.size, UNKNOWN, 0, *pose]
    return [cube.x, cube.y, cube.size, cube.face, not cocked, *pose]


def _legible(picture: Picture, canvas: Canvas, label: list[float], owner: int) -> bool:
    """A face that nobody could read teaches a network to doubt those that anybody could."""
    if owner not in canvas.inks:
        return contrast(picture, *label[:FACE]) > 22
    return ink_visibility(picture, *canvas.inks[owner], *label[:FACE]) > _LEAST_VISIBLE


def draw_scene(
    rng: Rng, backdrops: Sequence[Scene] = (), ordinary: bool = False, low: bool = False, numerals: bool = True
) -> Scene:
    """One scene. `backdrops` are patches of real photographs with no dice in them.

    Hard makes and lookalikes are drawn far more often than any table shows them. An `ordinary` scene has neither.
    """
    setting = _setting(rng, backdrops, ordinary or (low and rng.random() < 0.5))
    setting = replace(setting, numbered_share=_NUMBERED_SHARE * numerals)
    slant = from_low(rng) if low else from_above(rng, setting.lean)
    canvas = SlantedCanvas(rng, setting.surface, slant)

    # Some scenes are far off scale, as most levels of a search for an unknown size are.
    off_scale = rng.random() < 0.08 and not low
    size = rng.uniform(SMALLEST + 3, LARGEST) if low else log_uniform(rng, SMALLEST + 1, LARGEST - 2)
    edge = pick(rng, (rng.uniform(8, 14), rng.uniform(85, 200))) if off_scale else size
    misleading = rng.random() < _LOOKALIKE_SHARE / (1 + low) and not ordinary
    few = misleading or (rng.random() < 0.05 and not off_scale)
    cubes = _cubes(rng, edge, setting, int(rng.integers(3)) if few else _MOST_CUBES, slant, low)
    things, count = (LOOKALIKES, pick(rng, (2, 3, 5))) if misleading else (clutter.CLUTTER, pick(rng, (0, 1, 1, 2, 4)))
    decoys = [_lay_prop(rng, canvas, pick(rng, things)(rng), size) for _ in range(count)]
    owners = range(
        _MOST_CUBES + 2, _MOST_CUBES + 2 + (pick(rng, (1, 1, 2)) if misleading and not (off_scale or low) else 0)
    )
    flat = [(cube, owner) for owner in owners for cube in _lay_flat_dice(rng, canvas, size, owner)]
    if cubes and rng.random() < 0.06 and not ordinary:  # a cup round a die looks like a larger die's face
        canvas.paste(open_cup(rng), (cubes[0].x, cubes[0].y), turn(rng.uniform(0, math.tau)) * size / props.UNIT * 0.7)
    canvas.lay_cubes(rng, cubes)
    if cubes and _is_die(cubes[0]) and rng.random() < 0.08 / (1 + 3 * low):
        cubes.append(_stacked_on(rng, cubes[0]))
        canvas.lay_cube(rng, cubes[-1], len(cubes))
    if rng.random() < 0.14:
        _lay_prop(
            rng, canvas, pick(rng, (props.hand, fingers, fingers, props.cup, clutter.card, clutter.tool))(rng), size
        )
    rolling = [cube for cube in cubes if rng.random() < 0.018 and min(cube.x, cube.y) > 0 and not off_scale]
    for cube in rolling:
        _blur_out(rng, canvas, cube)

    def blurred(cube: Cube) -> bool:
        return any(math.hypot(cube.x - other.x, cube.y - other.y) < other.size * 0.5 for other in rolling)

    labels = [(_label(canvas, cube, owner, blurred(cube)), owner) for cube, owner in flat]
    for n, cube in enumerate(cubes):
        if not _is_die(cube):
            decoys.append(np.array([cube.x, cube.y, size if off_scale else cube.size]))
        elif not off_scale:
            labels.append((_label(canvas, cube, n + 1, blurred(cube)), n + 1))
    pixels = canvas.pixels
    if rng.random() < 0.3:  # lens distortion, too slight to move a label
        y, x = np.indices((SIDE, SIDE), np.float32)
        bend_x, bend_y = (clouds(rng, SIDE, SIDE, 45) * 0.9 for _ in range(2))
        pixels = cv2.remap(pixels, x + bend_x, y + bend_y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    smallest = size if off_scale else min((cube.size for cube in cubes), default=size)
    picture = random_camera(rng, random_lighting(rng, pixels), smallest * math.cos(slant.tilt) ** (0.7 * low))
    for label, owner in labels:
        if label[FACE] > UNKNOWN and not _legible(picture, canvas, label, owner):
            label[FACE] = SKIP
    dice = np.array([label for label, _ in labels])
    scene = Scene.of("low" if low else "above", picture, int(rng.integers(55, 98)), dice, np.array(decoys))
    return replace(scene, slant=None if flat else slant)


def draw_scenes(
    rng: Rng, count: int, backdrops: Sequence[Scene] = (), ordinary: float = 0, numerals: bool = True
) -> list[Scene]:
    """So many scenes, of which the share `ordinary` are that, and with them the low ones' rectified parts."""
    scenes = []
    for _ in range(count):
        scene = draw_scene(rng, backdrops, rng.random() < ordinary, low := rng.random() < _LOW_SHARE, numerals)
        scenes += [scene, *(rectified(rng, scene) if low else ())]
    return scenes


def draw_unseen(rng: Rng, count: int) -> list[Scene]:
    """For fitting the confidence: two thirds are ordinary, since most tables are. No cube has numerals."""
    return draw_scenes(rng, count, ordinary=2 / 3, numerals=False)
