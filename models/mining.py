"""Finding what the networks still get wrong, so that training dwells on it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from models.samples import LOW, WIDE, sample
from models.scene import SIZE, Scene
from tabletop.sim.paint import Rng
from tabletop.vision import faces, finder
from tabletop.vision.look import EMBLEM
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.runtime import Network, sigmoid, softmax

_SURELY_A_DIE = 3  # log odds
_LEAST_PRACTICE = 0.2
_HARD = 0.1
"""The chance of a wrong answer from which a spot is shown every time."""


def with_false_peaks(marker: Network, scene: Scene, apart: float) -> Scene:
    """Add to a scene's decoys the finder's strongest marks that are more than `apart` edges from any die."""
    if not scene.complete:
        return scene
    peaks = finder.find(marker, Pyramid(scene.picture()), 2 * finder.DIE_PX, 0.1)
    away = np.linalg.norm(peaks[:, None, :2] - scene.dice[None, :, :2], axis=2)
    false = peaks[(away > apart * scene.dice[:, SIZE]).all(1)]
    return replace(scene, decoys=np.vstack([scene.decoys, false[np.argsort(-false[:, 3])[:6], :3]]))


def without_unlabelled_dice(reader: Network, scene: Scene) -> Scene:
    """A photograph's decoy that is plainly a die is one that its labels missed."""
    outputs = faces.read_spots(reader, Pyramid(scene.picture()), scene.decoys)
    return replace(scene, decoys=scene.decoys[outputs[:, faces.IS_DIE] < 1])


def without_pictured_cubes(reader: Network, scene: Scene) -> Scene:
    """Leave out the decoys that this reader is sure are dice with an emblem. Nearly all are cubes with numerals."""
    if not len(scene.decoys):
        return scene
    outputs = faces.read_spots(reader, Pyramid(scene.picture()), scene.decoys)
    kept = (outputs[:, faces.IS_DIE] < _SURELY_A_DIE) | (outputs[:, faces.FACES].argmax(1) + 1 != EMBLEM)
    practice = None if scene.practice is None else scene.practice[np.append(np.ones(len(scene.dice), bool), kept)]
    return replace(scene, decoys=scene.decoys[kept], practice=practice)


def with_practice(rng: Rng, reader: Network, scene: Scene) -> Scene:
    """Have the spots that the face reader already finds easy shown less often."""
    picture, spots = scene.picture(), len(scene.dice) + len(scene.decoys)
    view = LOW if scene.kind == "rectified" else WIDE
    samples = {n: made for n in range(spots) if (made := sample(rng, picture, scene, n, view))}
    if not samples:
        return scene
    crops, targets = (np.array(column) for column in zip(*samples.values(), strict=True))
    outputs, face = reader(faces.normalise(crops)), targets[:, 0].astype(int)
    wrong = np.abs(sigmoid(outputs[:, [faces.IS_DIE, faces.IS_CLEAR]]) - targets[:, 1:3])
    misread = (1 - softmax(outputs[:, faces.FACES])[np.arange(len(face)), face - 1]) * (face > 0)
    doubt = wrong[:, 0] + wrong[:, 1] * targets[:, 1] / 2 + 3 * misread  # a verdict needs the face most
    practice = np.zeros(spots, np.float32)
    practice[list(samples)] = np.sqrt(doubt / _HARD).clip(_LEAST_PRACTICE, 1)
    return replace(scene, practice=practice)
