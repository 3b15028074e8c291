"""Scenes turned into each network's inputs and targets, differently every time."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from models.legibility import contrast
from models.scene import FACE, LEAN, SIDE, SIZE, SKIP, YAW, Scene
from tabletop.arrays import Array, Picture
from tabletop.sim.paint import Rng, pick, turn
from tabletop.vision import faces, finder
from tabletop.vision.pyramid import Pyramid

_FINDER_SIDES = (128, 112, 96, 88)
"""What a scene is reduced to. The smaller the dice that the finder can mark, the fewer pixels it has to look at."""
SCOUT_SIDES = (64, 56, 48)
_SHUFFLED_SCENES = 900


@dataclass(frozen=True)
class View:
    """How the crops are cut that one network is given."""

    zoom: float
    errors: tuple[float, ...]
    """By how many edges the stage before it misplaces a die."""
    decoy_share: float
    upright: bool = False
    """Whether up in the picture stays up in the crop."""


WIDE = View(1, (0.04, 0.07, 0.11), 1)
LOW = View(1, (0.04, 0.07, 0.11), 1, upright=True)
_NO_DIE = [0.0] * 6 + [math.nan] * 2
CLOSE = View(faces.CLOSE_ZOOM, (0.025, 0.04, 0.07), 0.3)


def recolour(rng: Rng, picture: Picture) -> Picture:
    mix = np.eye(3)[rng.permutation(3)] if rng.random() < 0.5 else np.eye(3)
    saturation = 0 if rng.random() < 0.05 else rng.uniform(0.6, 1.25)
    mix = (mix * saturation + (1 - saturation) / 3) * np.exp(rng.normal(0, 0.06, (3, 1)) + rng.normal(0, 0.15))
    curve = (np.linspace(0, 1, 256) ** math.exp(rng.normal(0, 0.2)) * 255).astype(np.uint8)
    return cv2.LUT(cv2.transform(picture, mix), curve)


def _finder_sample(rng: Rng, scene: Scene, side: int) -> tuple[Array, Array]:
    """Reduced pixels, and planes of: heat, its weight, x and y offset, log size, their weight."""
    picture = recolour(rng, Pyramid(scene.picture()).scaled(side / SIDE))
    dice = scene.dice.copy()
    upright = scene.kind != "above"
    for axis in (0,) if upright else (0, 1):
        if rng.random() < 0.5:
            picture, dice[:, axis] = cv2.flip(picture, 1 - axis), SIDE - 1 - dice[:, axis]
    if rng.random() < 0.5 and not upright:
        picture, dice[:, :2] = cv2.transpose(picture), dice[:, [1, 0]]

    cells = side // finder.STRIDE
    cell = SIDE / cells
    middles = (np.arange(cells) + 0.5) * cell - 0.5
    target = np.zeros((6, cells, cells), np.float32)
    target[1] = scene.complete
    for x, y, size, face, *_ in dice.tolist():
        dx, dy = (x - middles)[None] / cell, (y - middles)[:, None] / cell
        away = dx * dx + dy * dy
        around = away < (0.6 * size / cell) ** 2
        if face == SKIP or not (0 <= x < SIDE - 1 and 0 <= y < SIDE - 1):
            target[1][around & (target[0] < 0.3)] = 0
            continue
        heat = np.exp((away.min() - away) / (2 * (0.2 * size / cell) ** 2))
        own = (heat > target[0]) & (heat > 0.02)
        log_size = math.log(size * side / SIDE / finder.DIE_PX)
        for plane, values in enumerate((heat, 1, dx, dy, log_size, heat * (heat > 0.3))):
            np.copyto(target[plane], values, where=own)
    return picture, target


def finder_batches(
    rng: Rng, scenes: Sequence[Scene], size: int, sides: Sequence[int] = _FINDER_SIDES
) -> Iterator[tuple[Array, Array]]:
    while True:
        side = pick(rng, sides)
        pictures, targets = zip(*(_finder_sample(rng, pick(rng, scenes), side) for _ in range(size)), strict=True)
        yield np.array(pictures), np.array(targets)


def _crop(rng: Rng, picture: Picture, x: float, y: float, size: float, view: View) -> tuple[Array, Array, Array]:
    """A crop as a finder that is a little wrong would cut it, the correction, and the crop's axes in the picture."""
    drift = rng.normal(0, pick(rng, view.errors), 3).clip(-0.27, 0.27) * (1, 1, 1.3)
    squash = math.exp(rng.normal(0, 0.04))
    angle = rng.normal(0, 0.15) if view.upright else rng.uniform(0, math.tau)
    axes = turn(angle) @ np.diag([squash * pick(rng, (1, -1)), 1 / squash])
    seen = size * view.zoom * math.exp(-drift[2])
    centre = (x, y) - axes @ drift[:2] * seen
    crop = faces.cut(picture, faces.placing(centre[0], centre[1], (axes * seen / faces.CROP_DIE_PX).tolist()))
    return crop, drift * faces.PLACE_GAIN, axes


def _worth(picture: Picture, spot: Sequence[float], is_die: bool) -> float:
    """Left alone, most of the effort would go on spots that the scene's edge cuts and dice too faint to play with."""
    x, y, size = spot[:FACE]
    margin = min(x, y, SIDE - x, SIDE - y) / size
    if margin <= 0:
        return 0
    faint = min(1, max(0.2, (contrast(picture, x, y, size) - 15) / 45)) if is_die else 1
    return faint * (1 if margin > 0.6 else 0.2)


def _clear_of(dice: Array, x: float, y: float) -> bool:
    return not (np.hypot(dice[:, 0] - x, dice[:, 1] - y) < 0.55 * dice[:, SIZE]).any()


def sample(rng: Rng, picture: Picture, scene: Scene, n: int, view: View = WIDE) -> tuple[Array, list[float]] | None:
    """A crop of the nth of a scene's dice and decoys, with: face (0 if unknown), is a die, is clear, PLACE and LEAN."""
    if n < len(scene.dice):
        x, y, size, face, clear = scene.dice[n, :YAW].tolist()
        if face == SKIP:
            return None
        crop, place, axes = _crop(rng, picture, x, y, size, view)
        return crop, [face, 1, clear, *place, *(scene.dice[n, LEAN] @ axes * faces.PLACE_GAIN)]
    x, y, size = scene.decoys[n - len(scene.dice)].tolist()
    return (_crop(rng, picture, x, y, size, view)[0], _NO_DIE) if _clear_of(scene.dice, x, y) else None


def _face_samples(rng: Rng, scene: Scene, view: View) -> Iterator[tuple[Array, list[float]]]:
    picture, spots = recolour(rng, scene.picture()), scene.dice.tolist() + scene.decoys.tolist()
    for n, spot in enumerate(spots):
        is_die = n < len(scene.dice)
        if rng.random() > (1 if scene.practice is None else scene.practice[n]) * (1 if is_die else view.decoy_share):
            continue
        if rng.random() < _worth(picture, spot, is_die) and (made := sample(rng, picture, scene, n, view)):
            yield made
    if len(scene.dice) and scene.complete and rng.random() < 0.15:  # a side face, or the gap between two dice
        x, y, size = pick(rng, scene.dice[:, :FACE].tolist())
        x, y = turn(rng.uniform(0, math.tau)) @ (size * rng.uniform(0.6, 0.9), 0) + (x, y)
        if _clear_of(scene.dice, x, y):
            yield _crop(rng, picture, x, y, size, view)[0], _NO_DIE


def shuffled_batches(rng: Rng, samples: list[tuple[Array, list[float]]], size: int) -> Iterator[tuple[Array, Array]]:
    crops, targets = np.array([crop for crop, _ in samples]), np.array([target for _, target in samples], np.float32)
    order = rng.permutation(len(crops))
    for start in range(0, len(order) - size + 1, size):
        chosen = order[start : start + size]
        yield faces.normalise(crops[chosen]), targets[chosen]


def face_batches(rng: Rng, scenes: Sequence[Scene], size: int, view: View = WIDE) -> Iterator[tuple[Array, Array]]:
    while True:
        chosen = [pick(rng, scenes) for _ in range(_SHUFFLED_SCENES)]
        yield from shuffled_batches(rng, [made for scene in chosen for made in _face_samples(rng, scene, view)], size)
