"""Scenes turned into the view network's inputs and targets."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from models.samples import recolour, shuffled_batches
from models.scene import CLEAR, FACE, SIDE, SIZE, SKIP, YAW, Scene
from models.slanted import face_leans
from tabletop.arrays import Array, Picture
from tabletop.sim.paint import Rng, pick, turn
from tabletop.sim.poses import TILT_STEP
from tabletop.vision import faces, leans

_SHUFFLED_SCENES = 900
_UNSLANTED_SHARE = 0.12
"""Of scenes whose view is not known. They teach only what is a die."""
_SIDE_WEIGHT = 0.15
"""A side might have been the top. This keeps it in the answer, for the other dice to settle."""


def _crop(rng: Rng, picture: Picture, centre: Array, size: float) -> tuple[Array, Array, float]:
    """A crop, how it turns the picture's directions, and the die's size against the crop's own, as a logarithm."""
    turning, error = turn(rng.uniform(0, math.tau)) @ np.diag([pick(rng, (1, -1)), 1]), rng.normal(0.03, 0.14)
    axes = turning * size * math.exp(-error) * leans.ZOOM / faces.CROP_DIE_PX
    return faces.cut(picture, faces.placing(centre[0], centre[1], axes.tolist())), turning, error


def _samples(rng: Rng, scene: Scene) -> Iterator[tuple[Array, list[float]]]:
    """Each target is: is a die, the size's correction, and three leans with their weights."""
    picture, slant, dice = recolour(rng, scene.picture()), scene.slant, scene.dice
    middles = dice[:, :2] - (slant.rise if slant else np.zeros(2)) * dice[:, SIZE, None] / 2
    for die, middle in zip(dice, middles, strict=True):
        cocked = die[FACE] > 0 and not die[CLEAR]
        if die[FACE] == SKIP or cocked or np.abs(middle - SIDE / 2).max() > SIDE / 2 - die[SIZE] * 0.6:
            continue
        # Anywhere on the die, since a mark's place would give away which face is the top.
        marked = middle + turn(rng.uniform(0, math.tau))[0] * math.sqrt(rng.random()) * 0.48 * die[SIZE]
        crop, turning, error = _crop(rng, picture, marked, die[SIZE])
        shown = np.zeros((3, 3))
        if slant:
            shown = np.column_stack([face_leans(slant, die[YAW]) @ turning, (1, _SIDE_WEIGHT, _SIDE_WEIGHT)])
        yield crop, [1, error * faces.PLACE_GAIN, *shown.ravel()]
    for spot in scene.decoys[rng.random(len(scene.decoys)) < 0.4]:
        if (np.linalg.norm(middles - spot[:2], axis=1) > 1.1 * dice[:, SIZE]).all():
            yield _crop(rng, picture, spot[:2], spot[2])[0], [0.0] * 11


def view_batches(rng: Rng, scenes: Sequence[Scene], size: int) -> Iterator[tuple[Array, Array]]:
    """Every lean comes about equally often, so that the network's answer holds no opinion on where cameras are."""
    steps = np.array([round(scene.slant.tilt / TILT_STEP) if scene.slant else -1 for scene in scenes])
    weights = np.where(steps < 0, 0, np.maximum(steps, 2) / np.bincount(steps + 1)[steps + 1])
    weights = weights / weights.sum() + (steps < 0) * _UNSLANTED_SHARE / max(1, (steps < 0).sum())
    while True:
        chosen = rng.choice(len(scenes), _SHUFFLED_SCENES, p=weights / weights.sum())
        yield from shuffled_batches(rng, [made for n in chosen for made in _samples(rng, scenes[n])], size)
