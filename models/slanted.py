"""What a slanting view does to a training scene, and how the reader undoes it."""

from __future__ import annotations

import math
from dataclasses import replace

import cv2
import numpy as np

from models.scene import FACE, LEAN, SIDE, SIZE, SKIP, YAW, Scene
from tabletop.arrays import Array
from tabletop.sim.canvas import Canvas, Slant
from tabletop.sim.dice import Light, random_light
from tabletop.sim.paint import Rng, log_uniform, pick, turn
from tabletop.sim.poses import TILT_STEP

UP = -math.pi / 2
_LOWEST_READ = math.radians(73)
_FLASH_SHARE = 0.25


def _drawable(degrees: float) -> float:
    return round(math.radians(degrees) / TILT_STEP) * TILT_STEP


def from_above(rng: Rng, lean: float) -> Slant:
    square = pick(rng, (0, 0, 1, rng.random()))
    tilt = pick(rng, (rng.uniform(0, 14), rng.uniform(0, 30), rng.uniform(18, 41 + 5 * square)))
    return Slant(_drawable(tilt * lean), rng.uniform(0, math.tau), square)


def from_low(rng: Rng) -> Slant:
    tilt = pick(rng, (rng.uniform(26, 70), rng.uniform(38, 70), rng.uniform(50, 70), rng.uniform(54, 82)))
    return Slant(_drawable(tilt), UP, 0)


def _towards_camera(slant: Slant) -> Array:
    """Turns a direction from the table's axes into the camera's."""
    level, cos, sin = np.eye(3), math.cos(slant.tilt), math.sin(slant.tilt)
    level[:2, :2] = turn(slant.bearing)
    return np.asarray(level @ [[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]] @ level.T, np.float32)


class SlantedCanvas(Canvas):
    """Its surface is foreshortened, and its lamps hang over the table, or else light it from beside the camera."""

    def __init__(self, rng: Rng, surface: Array, slant: Slant) -> None:
        light, turned = random_light(rng), _towards_camera(slant)
        if rng.random() > _FLASH_SHARE:
            light = Light(turned @ light.key, turned @ light.fill, light.ambient, light.sheen)
        if rng.random() < 0.25 * math.sin(slant.tilt) ** 4:  # any plastic mirrors the room at a grazing angle
            light = replace(light, sheen=rng.uniform(0.05, 0.45))
        if rng.random() < 0.8:
            placing = np.column_stack([slant.ground, (np.eye(2) - slant.ground).sum(1) * SIDE / 2])
            surface = cv2.warpAffine(surface, placing, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT)
        super().__init__(surface, light, rng.uniform(0.1, 0.8), log_uniform(rng, 0.6, 7))
        self.slant, self._lamp = slant, turned.T @ light.key

    def fall(self, height: float) -> Array:
        return np.asarray(self.slant.ground @ -self._lamp[:2] / max(float(self._lamp[2]), 0.45) * height)


def face_leans(slant: Slant, yaw: float) -> Array:
    """The lean of a die's top and of its two nearer sides."""
    sides = np.array([(*turn(yaw + quarter * math.pi / 2)[:, 0], 0) for quarter in range(4)]) @ _towards_camera(slant).T
    normals = np.vstack([_towards_camera(slant)[:, 2], sides[np.argsort(-sides[:, 2])[:2]]])
    angles = np.arccos(normals[:, 2:].clip(-1, 1))
    return np.asarray(normals[:, :2] * angles / (np.sin(angles) + 1e-6))


def _side_faces(rng: Rng, scene: Scene, slant: Slant) -> Array:
    """Spots on the sides that face the camera, which a reader must learn to pass over."""
    spots = []
    for die in scene.dice[rng.random(len(scene.dice)) < 0.4]:
        outward = turn(math.pi / 2 + (die[YAW] + math.pi / 4) % (math.pi / 2) - math.pi / 4)[:, 0]
        spots.append([*(die[:2] + (slant.ground @ outward - slant.rise) * die[SIZE] / 2), die[SIZE]])
    return np.reshape(spots, (-1, 3))


def rectified(rng: Rng, scene: Scene) -> list[Scene]:
    """The parts of a low scene as the reader would stretch it, having judged the view a little wrongly."""
    slant = scene.slant
    if slant is None or slant.tilt > _LOWEST_READ:
        return []
    error = math.exp(np.clip(rng.normal(0, 0.05 + 0.04 * math.tan(slant.tilt)), -0.3, 0.3))
    stretch, roll = error / math.cos(slant.tilt), turn(rng.normal(0, 0.06))
    linear = turn(rng.normal(0, 0.25)) @ np.diag([1, stretch]) @ roll / math.sqrt(error)
    picture, decoys = scene.picture(), np.vstack([scene.decoys, _side_faces(rng, scene, slant)])
    parts, count = [], max(1, round(stretch * 0.85))
    for middle in ((n + 0.5) / count * 0.84 + 0.08 for n in range(count)):
        shift = SIDE / 2 - linear @ (SIDE / 2, SIDE * middle)
        part = cv2.warpAffine(picture, np.column_stack([linear, shift]), (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
        dice, others = scene.dice.copy(), decoys.copy()
        for rows in (dice, others):
            rows[:, :2] = rows[:, :2] @ linear.T + shift
        dice = dice[(np.abs(dice[:, :2] - SIDE / 2) < SIDE / 2 + dice[:, SIZE, None]).all(1)]
        dice[:, LEAN], others = math.nan, others[(np.abs(others[:, :2] - SIDE / 2) < SIDE / 2).all(1)]
        if (dice[:, FACE] != SKIP).any() or count == 1:
            parts.append(Scene.of("rectified", part, 94, dice, others))
    return parts
