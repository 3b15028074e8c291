"""Real photographs turned into scenes.

Published boxes are loose and cover the whole die, so the networks trained so far find the top face inside each.
"""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from models.optics import random_camera
from models.scene import FACE, LARGEST, SIDE, SIZE, SKIP, SMALLEST, UNKNOWN, Scene
from tabletop.arrays import Array, Picture
from tabletop.sim.dice import EMBLEM
from tabletop.sim.paint import Rng, log_uniform, pick, turn
from tabletop.vision import faces, finder
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.runtime import Network, sigmoid, softmax

_PARTLY_LABELLED = ("rune-grey", "rune-trays")
"""Setups with unlabelled dice, whose backgrounds therefore teach nothing, and with game pieces labelled as dice."""
_WITH_EMBLEMS = ("rune-trays", "epanemu")
"""Setups where a one or a six may be a picture."""
_PATCHES = 3


def _photographs(folder: Path) -> Iterator[tuple[Picture, list[dict[str, Any]], str]]:
    for image in json.loads((folder / "labels.json").read_text(encoding="utf-8"))["images"]:
        picture = cv2.imread(str(folder / image["file"]))
        if picture is None:
            raise FileNotFoundError(f"{folder / image['file']} is in labels.json but cannot be read")
        yield picture, image["boxes"], image["setup"]


def _top_face(reader: Network, pyramid: Pyramid, peaks: Array, box: dict[str, Any], setup: str) -> list[float]:
    """The label for one box; SKIP where the networks find nothing in it that agrees with its face."""
    span, face = math.sqrt(box["w"] * box["h"]), box["face"]
    near = peaks[np.hypot(peaks[:, 0] - box["x"], peaks[:, 1] - box["y"]) < 0.4 * span]
    spots = np.vstack([near[np.argsort(-near[:, 3])[:2], :3], [[box["x"], box["y"], span * 0.8]]])
    spots = faces.read_spots(reader, pyramid, spots)[:, faces.PLACE]
    outputs = (faces.read_spots(reader, pyramid, spots) + faces.read_spots(reader, pyramid, spots, 2)) / 2
    chances, spots = softmax(outputs[:, faces.FACES]), outputs[:, faces.PLACE]
    agrees = chances[:, face - 1] + chances[:, EMBLEM - 1] * (face in (1, 6))
    fits = (np.hypot(spots[:, 0] - box["x"], spots[:, 1] - box["y"]) < 0.4 * span) & (spots[:, 2] > 0.4 * span)
    support = sigmoid(outputs[:, faces.IS_DIE]) ** 0.5 * agrees * fits
    best = int(support.argmax())
    if support[best] < (0.5 if setup in _PARTLY_LABELLED else 0.1):
        return [box["x"], box["y"], span, SKIP, 0]
    if setup in _WITH_EMBLEMS and face in (1, 6) and chances[best, EMBLEM - 1] > 0.5:
        return [*spots[best], EMBLEM if chances[best, EMBLEM - 1] > 0.93 else UNKNOWN, 1]
    # Some published dice are too blurred to read, and their labels would teach doubt about clear ones.
    return [*spots[best], face if agrees[best] > 0.5 else UNKNOWN, 1]


def _patch(rng: Rng, picture: Picture, centre: Array, scale: float) -> tuple[Picture, Array]:
    level, own = Pyramid(picture).nearest(scale)
    linear = turn(rng.normal(0, 0.2)) * scale  # nearly upright, as the low networks need
    placing = np.column_stack([linear, SIDE / 2 - linear @ centre])
    from_level = np.column_stack([linear / own, placing[:, 2] + linear.sum(1) * (0.5 / own - 0.5)])
    return cv2.warpAffine(level, from_level, (SIDE, SIDE), borderValue=rng.uniform(0, 200, 3).tolist()), placing


def labelled_patches(rng: Rng, folder: Path, marker: Network, reader: Network) -> list[Scene]:
    scenes = []
    for picture, boxes, setup in _photographs(folder):
        if not boxes:
            continue
        pyramid, span = Pyramid(picture), float(np.median([math.sqrt(box["w"] * box["h"]) for box in boxes]))
        peaks = np.vstack([finder.find(marker, pyramid, max(16, span * share), 0.1) for share in (0.7, 1.2)])
        dice = np.array([[*_top_face(reader, pyramid, peaks, box, setup), *[math.nan] * 3] for box in boxes])
        usable = dice[(dice[:, FACE] != SKIP) & (dice[:, SIZE] > 17)]
        for _ in range(min(2 * len(usable), _PATCHES)):
            die = pick(rng, list(usable))
            size = log_uniform(rng, SMALLEST + 1, min(LARGEST - 2, die[SIZE] * 1.6))
            patch, placing = _patch(rng, picture, die[:2] + rng.uniform(-1.5, 1.5, 2) * die[SIZE], size / die[SIZE])
            if rng.random() < 0.5 and die[SIZE] > 35:
                patch = random_camera(rng, patch.astype(np.float32) / 255, size)
            labels = dice.copy()
            labels[:, :2] = dice[:, :2] @ placing[:, :2].T + placing[:, 2]
            labels[:, SIZE] *= size / die[SIZE]
            labels[(labels[:, SIZE] < SMALLEST * 0.85) | (labels[:, SIZE] > LARGEST * 1.2), FACE] = SKIP
            scene = Scene.of("photo", patch, 92, labels, np.zeros(0))
            scenes.append(replace(scene, complete=setup not in _PARTLY_LABELLED))
    return scenes


def backdrops(rng: Rng, folder: Path) -> list[Scene]:
    """Patches with no dice in them. The busiest of several tries is kept, since bare table teaches little."""
    scenes = []
    for picture, boxes, setup in _photographs(folder):
        empty = []
        for _ in range(0 if setup in _PARTLY_LABELLED else 8):
            scale = log_uniform(rng, 0.8, 2.5)
            reach = SIDE * 0.6 / scale
            centre = rng.uniform(reach, np.maximum(reach, np.array(picture.shape[1::-1]) - reach))
            if all(math.dist(centre, (b["x"], b["y"])) > reach * 1.2 + max(b["w"], b["h"]) * 0.8 for b in boxes):
                empty.append(_patch(rng, picture, centre, scale)[0])
        if empty:
            busiest = max(empty, key=lambda patch: float(cv2.Laplacian(patch[48:-48:4, 48:-48:4], cv2.CV_32F).std()))
            scenes.append(Scene.of("photo", busiest, 92, np.zeros(0), np.zeros(0)))
    return scenes
