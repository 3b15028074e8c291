"""Hands, arms and heads as solids."""

from __future__ import annotations

import math

import numpy as np

from models.cups.solids import Stage, rotation
from tabletop.arrays import Array
from tabletop.sim.paint import Rng, any_colour, hsv, pick

UP = np.array([0.0, 0, 1])
_FINGERS = ((-1.75, 4.7), (-0.55, 5.1), (0.65, 4.8), (1.75, 3.8))
"""Each knuckle's place across the hand, and its finger's length."""


def any_skin(rng: Rng) -> Array:
    value = rng.uniform(0.22, 1)
    return hsv(rng.uniform(0.01, 0.09), rng.uniform(0.15, 0.45) + 0.25 * (1 - value), value)


def arm(stage: Stage, rng: Rng, palm: Array, axes: Array, curl: float, skin: Array, sleeve: Array) -> None:
    """The columns of `axes` are the way the fingers point, the way across the hand, and the way out of its back."""
    size = rng.uniform(0.85, 1.12) * (1 + max(palm[2], 0) * rng.uniform(0.01, 0.025))
    placing = axes * (size, size * pick(rng, (1, -1)), size)

    def rod(start: tuple[float, ...], end: tuple[float, ...], radii: tuple[float, float]) -> None:
        stage.limb(palm + placing @ start, palm + placing @ end, (radii[0] * size, radii[1] * size), skin)

    spread, pointing = rng.uniform(-0.01, 0.14), rng.random() < 0.15
    for number, (across, length) in enumerate(_FINGERS):
        bend = (1.2 * (number > 0) if pointing else curl) + rng.normal(0, 0.07)
        rod((-2.6, across * 0.42, 0), (2.1, across * 0.93, 0), (1.15, 0.8))
        joint = (2.3, across, 0.0)
        for angle, radii in ((bend * 0.7, (0.62, 0.55)), (bend * 1.7, (0.55, 0.45))):
            reach = length / 2 * math.cos(angle)
            end = (joint[0] + reach, joint[1] + reach * across * spread, joint[2] - length / 2 * math.sin(angle))
            rod(joint, end, radii)
            joint = end
    knuckle = (0.0, -rng.uniform(2.3, 3.4), -0.4 - curl)
    rod((-2.4, -1, -0.2), knuckle, (1.1, 0.68))
    rod(knuckle, (2.2, knuckle[1] - rng.uniform(-0.6, 1.4), -0.5 - 2 * curl), (0.66, 0.5))

    wrist = palm + placing @ (-3.2, 0, 0)
    back = rotation(UP, rng.normal(0, 0.25)) @ (-axes[0, 0], -axes[1, 0], rng.uniform(-0.15, 0.35))
    back /= np.linalg.norm(back)
    elbow = wrist + back * 16 * size
    elbow[2] = max(elbow[2], 2.5)
    thick = rng.uniform(2.1, 3.1) * size
    stage.limb(wrist, elbow, (1.55 * size, thick), skin)
    if (bare := pick(rng, (0.12, 0.2, 0.35, 0.6, 1, 1))) < 1:
        loose = rng.uniform(0.3, 0.9)
        stage.limb(wrist + (elbow - wrist) * bare, elbow, (1.6 * size + bare + loose, thick + loose), sleeve)
    if rng.random() < 0.15:  # a watch
        stage.limb(wrist + back, wrist + back * 1.2, (1.75 * size,) * 2, any_colour(rng))
    shoulder = elbow + rotation(UP, rng.normal(0, 0.4)) @ back * 30 + UP * 8
    stage.limb(elbow, shoulder, (thick + 0.4, thick + 2), sleeve)


def hand_axes(heading: float, pitch: float, roll: float) -> Array:
    return np.asarray(rotation(UP, heading) @ rotation((0, 1, 0), pitch) @ rotation((1, 0, 0), roll))


def head(stage: Stage, rng: Rng, crown: Array, heading: float, skin: Array, hair: Array, shirt: Array) -> None:
    """It is so near the camera that it looks up to twice its size."""
    radius, (ahead, across, _) = rng.uniform(5, 11), rotation(UP, heading).T
    back = crown - ahead * radius * 1.7 - UP * radius * 0.8
    stage.limb(back - across * radius * 1.3, back + across * radius * 1.3, (radius, radius), shirt)
    stage.limb(crown + ahead * radius * 0.3, crown + ahead * radius * 0.5 - UP * 2, (radius * 0.8, radius * 0.7), skin)
    stage.limb(crown - ahead * radius * 0.2, crown + ahead * radius * 0.15, (radius, radius * 0.95), hair)
