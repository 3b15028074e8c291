"""Fit the reader's confidence on freshly drawn scenes, which neither network has seen. Needs no PyTorch.

python -m models.calibrate
"""

from __future__ import annotations

import argparse
import itertools
import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from models.scenes import CLEAR, FACE, SIDE, SIZE, UNKNOWN, Scene, contrast, draw_scene
from tabletop.arrays import Array, Picture
from tabletop.assets import asset
from tabletop.sim.dice import EMBLEM
from tabletop.vision import faces, finder
from tabletop.vision.confidence import Confidence, logit
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.reader import MARK_THRESHOLD
from tabletop.vision.runtime import Network, sigmoid
from tabletop.vision.second_looks import all_looks

SCENES = 6000
"""Mistakes are so rare that fewer would leave the fit to chance."""
FALSE_WEIGHT = 3
"""A real picture has far more table for each die than a drawn scene, so more chances of a false one."""
_SIDE_FACE = 1.1  # edges; a mark nearer than this to a die is on its side, which `which_are_dice` deals with
_LOOKS = 4
_LEAST_CONTRAST = 70
_SEED = 1 << 40  # apart from any training run's


def _playable(picture: Picture, die: Array) -> bool:
    """Training scenes go far beyond any table that calibration would pass, and would make every plain die doubtful."""
    whole = die[SIZE] < die[:2].min() and die[:2].max() < SIDE - die[SIZE]
    return bool(die[FACE] > UNKNOWN and die[CLEAR] and whole and contrast(picture, *die[:FACE]) > _LEAST_CONTRAST)


def _samples(weights: Path, scenes: Iterable[Scene]) -> tuple[Array, Array, Array]:
    """For every mark: the looks, the finder's score, and the true face (0 for no die)."""
    marker, reader = (Network(weights / f"{name}.onnx", 1) for name in ("finder", "faces"))
    rows = []
    for scene in scenes:
        if not len(scene.dice):
            continue  # it may hold dice too large or small to be labelled
        pyramid = Pyramid(picture := scene.picture())
        marks = finder.find(marker, pyramid, 2 * finder.DIE_PX, MARK_THRESHOLD)
        looks = all_looks(reader, pyramid, marks, _LOOKS)
        for mark, outputs in zip(marks, looks.swapaxes(0, 1), strict=True):
            away = np.linalg.norm(scene.dice[:, :2] - outputs.mean(0)[faces.PLACE][:2], axis=1) / scene.dice[:, SIZE]
            if away.min() > _SIDE_FACE:
                rows.append((outputs, mark[3], 0))
            elif away.min() < 0.25 and _playable(picture, die := scene.dice[away.argmin()]):
                rows.append((outputs, mark[3], 1 if die[FACE] == EMBLEM else int(die[FACE])))
    outputs, scores, truth = (np.array(column) for column in zip(*rows, strict=True))
    return outputs.swapaxes(0, 1), scores, truth


def _by_face(chances: Array) -> Array:
    """In Perudo, taking an emblem for a single pip is no mistake."""
    return np.column_stack([chances[:, 0] + chances[:, EMBLEM - 1], chances[:, 1 : EMBLEM - 1]])


def _logistic(features: Array, truth: Array, weight: Array) -> Array:
    """Newton's method, with a little ridge."""
    fitted, ridge = np.zeros(features.shape[1]), np.eye(features.shape[1])
    for _ in range(30):
        chance = sigmoid(features @ fitted)
        curvature = (features.T * weight * chance * (1 - chance)) @ features + ridge
        fitted += np.linalg.solve(curvature, features.T @ (weight * (truth - chance)) - fitted)
    return fitted


def _fitted(looks: Array, scores: Array, truth: Array) -> Confidence:
    outputs, is_die = looks.mean(0), truth > 0
    features = np.column_stack([outputs[:, faces.IS_DIE], logit(scores), np.ones(len(scores))])
    fitted = Confidence(1, *_logistic(features, is_die, np.where(is_die, 1, FALSE_WEIGHT)).round(3).tolist())

    def surprise(confidence: Confidence) -> float:
        chances = _by_face(confidence.faces_of_looks(looks[:, is_die]))
        return float(-np.log(chances[np.arange(is_die.sum()), truth[is_die] - 1] + 1e-12).mean())

    grid = itertools.product(np.arange(0.6, 2, 0.05).round(2).tolist(), (0.01, 0.03, 0.1, 0.3))
    return min((replace(fitted, face=face, apart=apart) for face, apart in grid), key=surprise)


def _holds(confidence: Confidence, looks: Array, scores: Array, truth: Array) -> bool:
    """Print the calibration curve, and say whether no band has more mistakes than chance would explain."""
    chances, holds = _by_face(confidence.faces_of_looks(looks)), True
    sure, right = confidence.real(looks.mean(0), scores) * chances.max(1), chances.argmax(1) + 1 == truth
    print(confidence)
    for low, high in ((0.5, 0.9), (0.9, 0.99), (0.99, 0.999), (0.999, 1.1)):
        chosen = (low <= sure) & (sure < high)
        wrong, promised = int((~right[chosen]).sum()), float((1 - sure[chosen]).sum())
        print(f"confidence from {low}: {chosen.sum()} marks, {wrong} wrong, {promised:.1f} expected")
        holds &= wrong <= promised + 2 * promised**0.5
    return holds


def calibrate(weights: Path, scenes: Iterable[Scene], earlier: Confidence | None = None) -> None:
    """An `earlier` fit is kept if it holds on these scenes: it may rest on more of them than a short run can draw."""
    samples = _samples(weights, scenes)
    if not (earlier and _holds(confidence := earlier, *samples)):
        _holds(confidence := _fitted(*samples), *samples)
    (weights / "confidence.json").write_text(json.dumps(asdict(confidence)) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--weights", type=Path, default=asset("models", "weights"))
    parser.add_argument("--scenes", type=int, default=SCENES)
    args = parser.parse_args()
    rng = np.random.default_rng(_SEED)
    calibrate(args.weights, (draw_scene(rng, ordinary=True) for _ in range(args.scenes)))


if __name__ == "__main__":
    main()
