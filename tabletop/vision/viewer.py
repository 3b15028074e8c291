"""The view network, which looks at as few of a picture's dice as will settle from where it was taken."""

from __future__ import annotations

import cmath
import math
from collections import deque
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tabletop.arrays import Array
from tabletop.vision import faces, finder, leans
from tabletop.vision.die import Die
from tabletop.vision.parts import Part
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.runtime import Network, logit, sigmoid
from tabletop.vision.view import LOW_SHARE, View, fit_of_lean, judge_view

_FIRST_MARKS, _MOST_MARKS = 4, 32
_LIKELY, _PLAINLY, _PASSED_OVER = 0.3, 0.9999, -3
"""The face reader's log odds that a mark is a die are added to this network's, so that no sure die is left unjudged."""
_SETTLED = 3e-6
_ONE_DIE = 0.95  # edges, within which two marks may be two faces of one die
_MOUNTED, _OVERHEAD, _LEAST_EVIDENCE, _MOST_EVIDENCE = -3, -20, -30, 16
"""Log odds that a mounted camera is low down. One that was low as it was being hung is soon believed to be overhead."""
_MOST_FROM_A_DIE, _FADING = 4, 0.93
"""Of what is known of a mounted camera, each new die adds at most the first, and leaves the second."""
_SEEN_BEFORE, _MOST_REMEMBERED = 1.5, 40  # edges, and dice
_ENOUGH_DICE, _CHECK_EVERY = 3, 10
_TURNS = (0, 2.1, 4.2)


class Viewer:
    def __init__(self, path: Path, threads: int) -> None:
        self._network = Network(path, threads)
        self._evidence, self._unchecked = 0.0, 0
        """What the last dice in a mounted camera's frames have said of it. A part may hold too few to tell."""
        self._weighed: deque[complex] = deque(maxlen=_MOST_REMEMBERED)

    def view(self, pyramid: Pyramid, dice: Sequence[Die], marks: Array, part: Part | None) -> tuple[View, Array]:
        """The view, and the x, y and size of the dice that it was judged by.

        `dice` were read as if from above. From low down that misses many, so the finder's `marks` are looked at too.
        The picture is a `part` of a mounted camera's frame, or else a photograph.
        """
        mounted = part is not None
        overhead = mounted and self._evidence < _OVERHEAD
        if overhead and (self._unchecked < _CHECK_EVERY or (marks[:, 3] > _LIKELY).sum() < _ENOUGH_DICE):
            self._unchecked += 1
            return View(), marks[:0, :3]
        likely = sorted((die for die in dice if die.real > _LIKELY), key=lambda die: -die.real)
        rows = [(die.x, die.y, die.size, logit(min(die.real, _PLAINLY))) for die in likely]
        rows += [(x, y, size, _PASSED_OVER) for x, y, size, score in marks.tolist() if score > _LIKELY]
        if not rows or (mounted and self._evidence < 0 and not likely and len(rows) < _ENOUGH_DICE):
            return View(), marks[:0, :3]
        marks = np.array(rows)
        marks = marks[finder.distinct(marks, marks[:, 3], 0.3, 1.35)]
        low_share = float(sigmoid(np.array(_MOUNTED + self._evidence))) if mounted else LOW_SHARE
        view, spots = self._judged(pyramid, marks[:_FIRST_MARKS], low_share, cropped=True)  # quicker, with one lens
        if view.camera or view.doubt > _SETTLED or (len(spots) < _ENOUGH_DICE and len(marks) > _FIRST_MARKS):
            view, spots = self._judged(pyramid, marks[:_MOST_MARKS], low_share, cropped=mounted)
        if part and len(spots):
            self._learn(view.evidence, spots + np.array([*part.corner, 0]))
            if view.camera:  # it may have been moved, so no part is taken on trust
                self._evidence = max(self._evidence, _OVERHEAD)
        return View() if overhead and self._evidence < _OVERHEAD else view, spots

    def _learn(self, evidence: float, spots: Array) -> None:
        """Each die speaks once, or one hand with a cocked die in it would outvote the table by being read again."""
        places = [(complex(x, y), _SEEN_BEFORE * size) for x, y, size in spots.tolist()]
        new = [place for place, reach in places if all(abs(place - old) > reach for old in self._weighed)]
        self._weighed += new
        each = min(max(evidence / len(spots), -_MOST_FROM_A_DIE), _MOST_FROM_A_DIE)
        total = self._evidence * _FADING ** len(new) + each * len(new)
        self._evidence, self._unchecked = min(max(total, _LEAST_EVIDENCE), _MOST_EVIDENCE), 0

    def flatness(self, pyramid: Pyramid, spot: Array, normal: complex) -> float:
        """See `Reader.flatness`. `spot` is the die's x, y and size."""
        lean = cmath.rect(math.asin(min(1, abs(normal))), cmath.phase(normal))
        crops = np.vstack([faces.cut_spots(pyramid, spot[None] * (1, 1, leans.ZOOM), angle) for angle in _TURNS])
        turned = (lean * cmath.rect(1, -angle) for angle in _TURNS)
        outputs = zip(faces.outputs_for(self._network, crops), turned, strict=True)
        fits = [fit_of_lean(output, np.array([each.real, each.imag])) for output, each in outputs]
        return sum(fits) / len(fits)

    def _judged(self, pyramid: Pyramid, marks: Array, low_share: float, cropped: bool) -> tuple[View, Array]:
        outputs = faces.outputs_for(self._network, faces.cut_spots(pyramid, marks[:, :3] * (1, 1, leans.ZOOM)))
        sizes = marks[:, 2] * np.exp(outputs[:, faces.PLACE][:, 2].clip(-2, 2) / faces.PLACE_GAIN)
        outputs[:, faces.IS_DIE] += marks[:, 3]
        spots, are_dice = np.column_stack([marks[:, :2], sizes]), outputs[:, faces.IS_DIE]
        if not (kept := [n for n in finder.distinct(spots, are_dice, _ONE_DIE, np.inf) if are_dice[n] > 0]):
            return View(), spots[:0]
        height, width = pyramid.nearest(1)[0].shape[:2]
        return judge_view(outputs[kept], spots[kept, :2], (width, height), low_share, cropped), spots[kept]
