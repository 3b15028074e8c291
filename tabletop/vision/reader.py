"""The reader: the finder's marks, judged by the face reader and then against each other."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.assets import asset
from tabletop.vision import faces, finder, scout
from tabletop.vision.confidence import Confidence
from tabletop.vision.die import SURE, Die
from tabletop.vision.examples import SETTLED
from tabletop.vision.look import EMBLEM, Look, body_colours
from tabletop.vision.parts import Part
from tabletop.vision.profile import DiceProfile
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.rectified import Rectified
from tabletop.vision.runtime import Network
from tabletop.vision.second_looks import FaceReaders, Readings
from tabletop.vision.view import Camera, View
from tabletop.vision.viewer import Viewer
from tabletop.vision.which_are_dice import weighed_together, with_lone_emblems_in_doubt, witnesses_after

SMALLEST_DIE_PX = 20
FAINTEST = 0.01
"""Candidates less likely than this to be dice are dropped."""

MARK_THRESHOLD = 0.15

_MOST_MARKS = 400
_WEAK_MARK, _MOST_WEAK_MARKS = 0.3, 32
"""Dotted cloth gives hundreds of weak marks, and a die seldom gives one."""
_TOO_SMALL_A_MARK = 0.65
"""Of the dice's known edge. A smaller one is no die of theirs."""
_NO_DOUBT = 1e-7
_SEARCH_STEP = 1.55
_HINT_STRETCH = 1.1  # the finder is as good on dice a little smaller than its own size, and has less to look at
_LOW_SIZES = (0.7, 0.85, 1, 1.2)
_NEAREST, _OVERLAP, _GRAZING = math.radians(27), math.radians(2), math.radians(82)
"""Once a picture is known to be from low down, the low networks read all the slants that they were trained on."""


def _best_first(marks: Array) -> Array:
    marks = marks[np.argsort(-marks[:, 3], kind="stable")[:_MOST_MARKS]]
    marks = marks[finder.distinct(marks, marks[:, 3], 0.3, 1.35)]
    return marks[: (marks[:, 3] > _WEAK_MARK).sum() + _MOST_WEAK_MARKS]


def _wanted(marks: Array, part: Part) -> Array:
    marks = marks[part.wants(marks[:, :2])]
    return marks[(marks[:, 3] > _WEAK_MARK) | ~part.covered(marks[:, :2])] if part.covered else marks


def _enlarged(marks: Array, die_px: float | None) -> Array:
    """A die of the table's colour is marked too small, and the face reader may then see no die in so close a crop."""
    if die_px:
        small = (marks[:, 2] > _TOO_SMALL_A_MARK * die_px) & (marks[:, 2] < die_px)
        marks[small, 2] = np.sqrt(marks[small, 2] * die_px)
    return marks


def _dice(readers: FaceReaders, confidence: Confidence, pyramid: Pyramid, marks: Array) -> list[Die]:
    """Which marks are dice, and what they show."""
    return _dice_among(readers.read(confidence, pyramid, marks), marks, slice(None)) if len(marks) else []


def _dice_among(read: Readings, marks: Array, rows: slice, witnesses: Sequence[Die] = ()) -> list[Die]:
    if not len(kept := np.arange(len(marks))[rows][read.real[rows] > FAINTEST]):
        return []
    marks, crops, spots, kinds, real, clarity, leans = (
        each[kept] for each in (marks, read.crops, read.places, read.kinds, read.real, read.clear, read.leans)
    )
    places = faces.in_crops(spots, marks[:, :3])
    colours = body_colours(crops, places).tolist()
    dice = []
    for n in finder.distinct(spots, real * (1 + clarity + marks[:, 3]), 0.55, 1.7):
        look = Look(kinds[n], float(real[n]), float(clarity[n]), crops[n], places[n])
        (x, y, size), lean = spots[n].tolist(), tuple(leans[n].tolist())
        one, *more, pictured = look.kinds.tolist()
        chances = (one + pictured, *more)
        dice.append(Die(x, y, size, chances, look.real, look.kind == EMBLEM, tuple(colours[n]), lean=lean, look=look))
    return [die for die in weighed_together(dice, witnesses) if die.real >= FAINTEST]


def _shifted(dice: Sequence[Die], x: float, y: float) -> list[Die]:
    return [replace(die, x=die.x + x, y=die.y + y) for die in dice]


def _spots(dice: Sequence[Die]) -> Array:
    return np.reshape([(die.x, die.y, die.size) for die in dice], (-1, 3))


def _from_any_height(camera: Camera, above: list[Die], low: list[Die]) -> list[Die]:
    """The near dice may be seen from above though the far ones are not. Those between have been read both ways."""
    seen = list(zip(above, camera.slants(_spots(above)[:, :2]).tolist(), strict=True))
    dice = low + [die for die, slant in seen if slant < _NEAREST + _OVERLAP]
    if 2 * sum(die.probable for die in dice) < sum(die.real > SURE for die in above):
        # Few tops can be made out, so the view is too low or was misjudged.
        return [replace(die, slant=math.degrees(slant), not_top=0.5) for die, slant in seen]
    return [dice[n] for n in finder.distinct(_spots(dice), np.array([die.confidence for die in dice]), 0.55, 1.7)]


def _doubted(die: Die, view: View) -> Die:
    doubt = max(die.not_top, view.doubt_at(math.radians(die.slant)))
    return replace(die, not_top=doubt) if doubt > _NO_DOUBT else die


def _in_order(dice: Sequence[Die], emblem: int | None) -> list[Die]:
    return sorted(DiceProfile().judged(dice, emblem, SETTLED), key=lambda die: (die.y, die.x))


class Reader:
    """Reads dice in pictures. Loading takes a moment, so keep one; use it from one thread at a time."""

    def __init__(self, threads: int = 1, weights: Path | None = None) -> None:
        weights = weights or asset("models", "weights")
        cv2.setNumThreads(threads)
        self._scout, self._finder = (Network(weights / f"{name}.onnx", threads) for name in ("scout", "finder"))
        self._above = FaceReaders(weights, threads), Confidence.load(weights / "confidence.json")
        self._viewer, self._weights, self._threads = Viewer(weights / "view.onnx", threads), weights, threads
        self._witnesses: list[Die] = []

    def read(self, picture: Picture, die_px: float | None = None, emblem: int | None = 1) -> list[Die]:
        """The dice in a picture. `die_px` is their rough edge, and `emblem` the face that an emblem stands for.

        With `emblem` None, the picture's own dice tell.
        """
        return [die for die in self.candidates(picture, die_px, emblem) if die.probable]

    def candidates(self, picture: Picture, die_px: float | None = None, emblem: int | None = 1) -> list[Die]:
        """As `read`, with the things that are probably not dice left in: a verdict must weigh those too."""
        pyramid = Pyramid(picture)
        marks = _best_first(self.mark(pyramid, die_px))
        return with_lone_emblems_in_doubt(self._as_viewed(pyramid, marks, _dice(*self._above, pyramid, marks), emblem))

    def in_parts(self, frame: Picture, parts: Sequence[Part], die_px: float | None, emblem: int | None) -> list[Die]:
        """As `candidates`, for a mounted camera, whose view and dice are judged over several frames.

        All the parts' marks are read at once, since that takes little longer than reading those of one.
        """
        marked = []
        for part in parts:
            marks = self.mark(pyramid := Pyramid(part.cut_from(frame)), die_px) + np.array([*part.corner, 0, 0])
            if len(marks) and len(marks := _wanted(marks, part)):
                marked.append((part, pyramid, _best_first(_enlarged(marks, die_px))))
        if not marked:
            return []
        (readers, confidence), all_marks = self._above, np.vstack([marks for _, _, marks in marked])
        read, dice, first = readers.read(confidence, Pyramid(frame), all_marks), [], 0
        for part, pyramid, marks in marked:
            (left, top), rows, first = part.corner, slice(first, first + len(marks)), first + len(marks)
            above = _shifted(_dice_among(read, all_marks, rows, self._witnesses), -left, -top)
            dice += _shifted(self._as_viewed(pyramid, marks - (left, top, 0, 0), above, emblem, part), left, top)
        self._witnesses = witnesses_after(self._witnesses, dice)
        return dice

    def _as_viewed(
        self, pyramid: Pyramid, marks: Array, dice: list[Die], emblem: int | None, part: Part | None = None
    ) -> list[Die]:
        """`dice` were read as if from above, which the view may not bear out."""
        view, known = self._viewer.view(pyramid, dice, marks, part)
        if view.camera:
            dice = _from_any_height(view.camera, dice, self._from_low(pyramid, view.camera, known, part))
        return _in_order([_doubted(die, view) for die in dice], emblem)

    def flatness(self, picture: Picture, die: Die, normal: complex) -> float:
        """How far the die's whole shape says that it has a face with this `Die.lean`, as the logarithm of a ratio.

        Given the lean of a flat die at its place, it is above -1 for nearly any flat die, and near -4 for a cocked one.
        """
        left, top = (max(0, round(middle - 3 * die.size)) for middle in (die.x, die.y))
        near = Pyramid(picture[top : round(die.y + 3 * die.size), left : round(die.x + 3 * die.size)])
        return self._viewer.flatness(near, np.array([die.x - left, die.y - top, die.size]), normal)

    def mark(self, pyramid: Pyramid, die_px: float | None) -> Array:
        """The first stage: where dice of about this size, or of any size, may be."""
        if die_px is None:
            steps = math.log(max(max(pyramid.nearest(1)[0].shape[:2]) / 3 / SMALLEST_DIE_PX, 1), _SEARCH_STEP)
            sizes = [SMALLEST_DIE_PX * 1.25 * _SEARCH_STEP**step for step in range(max(1, math.ceil(steps)))]
            return np.vstack([finder.find(self._finder, pyramid, size, MARK_THRESHOLD) for size in sizes])
        marks = self._find(pyramid, die_px * _HINT_STRETCH)
        strong = marks[marks[:, 3] > 0.4, 2]
        if len(strong) and not 0.8 < (measured := float(np.median(strong))) / die_px < 1.45:
            return np.vstack([marks, self._find(pyramid, measured)])
        return marks

    def _find(self, pyramid: Pyramid, die_px: float) -> Array:
        areas = scout.worth_a_look(self._scout, pyramid, die_px)
        return finder.find(self._finder, pyramid, die_px, MARK_THRESHOLD, areas)

    def judge(self, pyramid: Pyramid, marks: Array, emblem: int | None) -> list[Die]:
        """The second stage, for a picture from above: which marks are dice, and what they show."""
        return _in_order(_dice(*self._above, pyramid, _best_first(marks)), emblem)

    @cached_property
    def _low(self) -> tuple[Network, FaceReaders, Confidence]:
        """A camera that hangs over the table never needs these."""
        marker = Network(self._weights / "low_finder.onnx", self._threads)
        readers = FaceReaders(self._weights, self._threads, low=True)
        return marker, readers, Confidence.load(self._weights / "low_confidence.json")

    def _from_low(self, pyramid: Pyramid, camera: Camera, known: Array, part: Part | None) -> list[Die]:
        """The dice that this camera sees from low down, read in the rectified picture. `known` are some of them."""
        if not len(known := known[camera.slants(known[:, :2]) < _GRAZING]):
            return []
        (marker, readers, confidence), rectified = self._low, Rectified(pyramid, camera, known)
        sizes = (rectified.die_px * share for share in _LOW_SIZES)
        marks = np.vstack([finder.find(marker, rectified.pyramid, size, MARK_THRESHOLD) for size in sizes])
        places = rectified.in_picture(marks)[:, :2]
        slants, in_picture = camera.slants(places), (np.abs(places - camera.middle) < camera.middle).all(1)
        wanted = in_picture & (slants > _NEAREST - _OVERLAP) & (slants < _GRAZING)
        marks = marks[wanted & part.wants(places + part.corner) if part else wanted]
        dice = _dice(readers, confidence, rectified.pyramid, _best_first(marks))
        spots = rectified.in_picture(_spots(dice))
        placed = []
        for die, (x, y, size), lean in zip(dice, spots.tolist(), camera.leans(spots[:, :2]), strict=True):
            slant = math.hypot(*lean)
            normal = tuple((lean * math.sin(slant) / slant).tolist())
            placed.append(replace(die, x=x, y=y, size=size, slant=math.degrees(slant), lean=normal))
        return placed
