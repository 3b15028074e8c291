"""Fit the reader's confidence on freshly drawn scenes, which no network has seen. Needs no PyTorch.

python -m models.calibrate
"""

from __future__ import annotations

import argparse
import itertools
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from models.legibility import contrast
from models.recipe import CALIBRATION_SCENES
from models.scene import CLEAR, FACE, SIDE, SIZE, UNKNOWN, Scene
from models.scenes import draw_unseen
from tabletop.arrays import Array, Picture
from tabletop.assets import asset
from tabletop.sim.dice import EMBLEM
from tabletop.vision import finder
from tabletop.vision.confidence import Confidence, Looks, Weighing, evidence_of_a_die
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.reader import MARK_THRESHOLD
from tabletop.vision.runtime import Network, sigmoid
from tabletop.vision.second_looks import STAGES, FaceReaders, in_doubt

FALSE_WEIGHT = 3
"""A real picture has far more table for each die than a drawn scene, so more chances of a false one."""
_SIDE_FACE = 1.1  # edges; a mark nearer than this to a die is on its side, which `which_are_dice` deals with
_SIDE_FACE_WHEN_LOW = 0.55  # from low down, passing over the sides is the reader's own job
_LEAST_CONTRAST = 70
_BANDS = (0.5, 0.9, 0.99, 0.999, 0.9999, 2)
_SEED = 1 << 40  # apart from any training run's


def _playable(picture: Picture, die: Array) -> bool:
    """Training scenes go far beyond any table that calibration would pass, and would make every plain die doubtful."""
    whole = die[SIZE] < die[:2].min() and die[:2].max() < SIDE - die[SIZE]
    return bool(die[FACE] > UNKNOWN and die[CLEAR] and whole and contrast(picture, *die[:FACE]) > _LEAST_CONTRAST)


def _marked(weights: Path, scenes: Sequence[Scene], low: bool) -> Iterator[tuple[Pyramid, Array, Array]]:
    """Each scene's picture, the finder's marks that are plainly on a die or off it, and their faces (0 for no die)."""
    marker = Network(weights / ("low_finder.onnx" if low else "finder.onnx"), 1)
    for scene in scenes:
        if not len(scene.dice):
            continue  # it may hold dice too large or small to be labelled
        pyramid, truth = Pyramid(picture := scene.picture()), {}
        marks = finder.find(marker, pyramid, 2 * finder.DIE_PX, MARK_THRESHOLD)
        for n, mark in enumerate(marks):
            away = np.linalg.norm(scene.dice[:, :2] - mark[:2], axis=1) / scene.dice[:, SIZE]
            if away.min() > (_SIDE_FACE_WHEN_LOW if low else _SIDE_FACE):
                truth[n] = 0
            elif away.min() < 0.25 and _playable(picture, die := scene.dice[away.argmin()]):
                truth[n] = 1 if die[FACE] == EMBLEM else int(die[FACE])
        if truth:
            yield pyramid, marks[list(truth)], np.array(list(truth.values()))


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


def _fitted(samples: list[tuple[Looks, Array, Array]], aparts: Sequence[float]) -> Weighing:
    """Each sample is one scene's looks, the finder's scores and the true faces."""
    looks = [np.hstack(each) for each in zip(*(sample[0] for sample in samples), strict=True)]
    scores, truth = (np.hstack([sample[column] for sample in samples]) for column in (1, 2))
    is_die = _logistic(evidence_of_a_die(looks, scores), truth > 0, np.where(truth, 1, FALSE_WEIGHT)).round(3).tolist()
    found = (truth > 0) & (Weighing((), is_die).real(looks, scores) > 0.5)  # no verdict rests on the face of any other
    looks, truth = [each[:, found] for each in looks], truth[found]

    def surprise(weighing: Weighing) -> float:
        return float(-np.log(_by_face(weighing.kinds(looks))[np.arange(len(truth)), truth - 1] + 1e-12).mean())

    factors = itertools.product((np.arange(0.2, 1.6 / len(looks) + 0.5, 0.05)).round(2).tolist(), repeat=len(looks))
    return min((Weighing(face, is_die, apart) for face in factors for apart in aparts), key=surprise)


def _fit(weights: Path, scenes: Sequence[Scene], low: bool) -> Confidence:
    """The weighings of the second looks are fitted on the marks that the first look leaves in doubt."""
    readers, marked = FaceReaders(weights, 1, low), list(_marked(weights, scenes, low))
    firsts = [(readers.first_look(pyramid, marks)[1], marks[:, 3], truth) for pyramid, marks, truth in marked]
    first_look = _fitted(firsts, [0])
    seconds: list[list[tuple[Looks, Array, Array]]] = [[] for _ in STAGES]
    for (pyramid, _, _), (looks, scores, truth) in zip(marked, firsts, strict=True):
        if (again := in_doubt(first_look.kinds(looks), first_look.real(looks, scores))).any():
            further: Looks = [each[:, again] for each in looks]
            for stage, samples in zip(STAGES, seconds, strict=True):
                further = readers.with_stage(pyramid, further, stage)
                samples.append((further, scores[again], truth[again]))
    return Confidence(first_look, [_fitted(samples, (0.01, 0.03, 0.1, 0.3)) for samples in seconds])


def _print_curve(weights: Path, confidence: Confidence, scenes: Sequence[Scene], low: bool) -> None:
    readers, rows = FaceReaders(weights, 1, low), []
    for pyramid, marks, truth in _marked(weights, scenes, low):
        read = readers.read(confidence, pyramid, marks)
        chances = _by_face(read.kinds)
        rows.append(
            (read.real * chances.max(1), chances.max(1), chances.argmax(1) + 1 == truth, truth * (read.real > 0.5))
        )
    of_both, of_face, right, found = map(np.hstack, zip(*rows, strict=True))
    for name, sure, among in (("a die and its face", of_both, of_both > 0), ("a die's face", of_face, found > 0)):
        for least, most in itertools.pairwise(_BANDS):
            chosen = among & (least <= sure) & (sure < most)
            wrong, expected = (~right[chosen]).sum(), (1 - sure[chosen]).sum()
            print(f"{name} from {least}: {chosen.sum()} marks, {wrong} wrong, {expected:.1f} expected")


def calibrate(weights: Path, scenes: Sequence[Scene]) -> None:
    """For each kind of view, fit on four fifths of its scenes and print the calibration curve of the rest."""
    for kind, name, low in (("above", "confidence.json", False), ("rectified", "low_confidence.json", True)):
        own = [scene for scene in scenes if scene.kind == kind]
        split = len(own) * 4 // 5
        confidence = _fit(weights, own[:split], low)
        (weights / name).write_text(json.dumps(asdict(confidence)) + "\n", encoding="utf-8")
        print(f"{kind}: {confidence}")
        _print_curve(weights, confidence, own[split:], low)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--weights", type=Path, default=asset("models", "weights"))
    parser.add_argument("--scenes", type=int, default=CALIBRATION_SCENES)
    args = parser.parse_args()
    calibrate(args.weights, draw_unseen(np.random.default_rng(_SEED), args.scenes))


if __name__ == "__main__":
    main()
