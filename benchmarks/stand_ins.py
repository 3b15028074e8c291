"""Stand-ins for the reader and the cup finder, which are told the scene's truth and add modelled noise to it.

They make a simulated round far cheaper, and the watcher and the referee are still the real ones. A figure measured with
them tests the logic of a round, and says nothing about reading dice or seeing cups.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from itertools import compress

import cv2
import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.sim import scene as scenes
from tabletop.sim.cutouts import Cutout
from tabletop.sim.figures import CUP_RADIUS, zoom_at
from tabletop.sim.paint import luma, polygon, turn
from tabletop.sim.scene import PERSON, Figure, Scene, stands
from tabletop.sim.table import CAMERA_HEIGHT, COCKED, DieLook, DrawnTable, Look
from tabletop.vision import cups
from tabletop.vision.cups import Cup, Sight
from tabletop.vision.die import Colour, Die
from tabletop.vision.parts import Part, whole

SKETCH_PX = 8

# The reader's noise. A reading is wrong just as often as its own doubt says.
_USUAL_DOUBT, _HARD_DOUBT, _HARD_DICE = (-6.0, -3.7), (-3.5, -1.5), 0.02
"""Ranges of the doubt's logarithm to base ten, and the share of dice that have the second for as long as they lie."""
_GRAZED, _HIDDEN = 0.1, 0.55
"""With more of its top covered than the first a die is in doubt, and than the second it is missed."""
_GRAZED_DOUBT = (-2.5, -0.4)
_LEAN_JITTER, _FLAT, _NOT_FLAT = 0.08, (2.3, 1.1), (-3.6, 0.4)
"""A cocked die is read as surely as any other. Only its lean and its flatness, as a mean and a spread, give it away."""
_PHANTOMS = 0.01
"""For each arm in each frame."""
_JITTER = 0.015

# The cup finder's. Each lasts for as long as the thing keeps its place.
_CUPS_MISSED, _POSES_MISTAKEN, _GLASSES_TAKEN = 0.03, 0.05, 0.15
_CUP_SHOWING = (0.05, 0.45)
"""Each cup is missed if less of it shows than a share drawn from this range."""
_TAKEN_FOR_A_HAND = 0.5
"""Of the cups that are missed. The others still show on the map of what covers the table."""
_CUP_JITTER = 0.35

_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
_PIPS = np.array([(0, 0), (-1, -1), (1, 1), (-1, 1), (1, -1), (-1, 0), (1, 0)]) / 4
_CELL_PX = 2
"""Of the map of what covers the table."""


class SketchedTable(DrawnTable):
    """Its dice are flat squares, and its cups and arms are unshaded."""

    detailed = False

    def _lean(self, look: Look, at: Array) -> tuple[int, int]:
        return 0, 0

    def _cut(self, look: Look, lean_x: int, lean_y: int) -> tuple[Cutout, ...]:
        if not isinstance(look, DieLook):
            return super()._cut(look, lean_x, lean_y)
        middle, body, axes = int(self.die_px), self.colour(look.seat), turn(look.yaw).T * self.die_px
        colour = np.zeros((2 * middle + 1, 2 * middle + 1, 3), np.uint8)
        through, outline = colour + 255, _CORNERS * (0.9 + 0.4 * look.cocked, 0.9) @ axes + middle
        polygon(colour, outline, (body * 230).tolist())
        polygon(through, outline, (0, 0, 0))
        x, y = np.rint(_PIPS[1 - look.face % 2 :][: look.face] @ axes + middle).astype(int).T
        colour[y, x] = 20 if luma(body) > 0.55 else 240
        return (Cutout(colour, through, -middle, -middle),)


class StandIns:
    """A reader and a cup finder in one. They answer for the last `picture`."""

    def __init__(self, scene: Scene, seed: int) -> None:
        self._scene, self._seed, self._rng = scene, seed, random.Random(f"noise {seed}")
        bodies = np.array([[scene.table.colour(seat) * 0.9 for seat in range(len(scene.seats))]], np.float32)
        self._colours: list[Colour] = [tuple(lab) for lab in cv2.cvtColor(bodies, cv2.COLOR_BGR2Lab)[0].tolist()]
        self.picture(0)

    def picture(self, time: float) -> Picture:
        scene = self._scene
        self._time, self._raised, self._placing = time, scene.raised(time), scene.placing(time)
        self._cover = scene.cover(self._raised, self._placing, _CELL_PX)
        self._frame = scene.picture(time, self._raised)
        self._marks: list[tuple[scenes.Die | None, float, float, int]] | None = None
        return self._frame

    def candidates(self, picture: Picture, die_px: float | None = None, emblem: int | None = 1) -> list[Die]:
        return self.in_parts(picture, [whole(picture)], die_px, emblem)

    def in_parts(self, frame: Picture, parts: Sequence[Part], die_px: float | None, emblem: int | None) -> list[Die]:
        if frame is not self._frame:
            raise ValueError("A stand-in reads only the last frame.")
        self._marks = list(self._marked()) if self._marks is None else self._marks
        places, dice = np.reshape([(x, y) for _, x, y, _ in self._marks], (-1, 2)), []
        for part in parts:
            marks = compress(self._marks, part.wants(places))
            read = (self._read(die, x, y, self._covered(x, y, ground)) for die, x, y, ground in marks)
            dice += sorted((die for die in read if die), key=lambda die: (die.y, die.x))
        return dice

    def flatness(self, picture: Picture, die: Die, normal: complex) -> float:
        there, *_ = min(self._marks or (), key=lambda mark: math.hypot(mark[1] - die.x, mark[2] - die.y))
        return self._rng.gauss(*(_NOT_FLAT if there and there.look_at(self._time).cocked else _FLAT))

    def look(self, picture: Picture, die_px: float) -> Sight:
        cell = die_px * cups.STRIDE / cups.DIE_PX
        shape = math.ceil(picture.shape[1] / cell - 0.25), math.ceil(picture.shape[0] / cell - 0.25)
        found, cover = [], self._cover.copy()
        for figure, seat in ((figure, figure.cup) for figure in self._raised if figure.cup is not None):
            found += (seen := list(self._cup(figure, seat)))
            pose = self._scene.seats[seat].cup.at(self._time).tolist()
            if not seen and self._steady(*pose).random() < _TAKEN_FOR_A_HAND:
                cover[cover == seat + 1] = PERSON
        arms, cup_map = (
            cv2.resize(cv2.blur(cv2.inRange(cover, low, high), (5, 5)), shape) * np.float32(1 / 255)
            for low, high in ((np.array(PERSON), np.array(PERSON)), (np.array(1), np.array(PERSON - 1)))
        )
        return Sight(tuple(sorted([*found, *self._glasses()], key=lambda cup: -cup.chance)), arms, cup_map, cell)

    def _at(self, place: Array) -> tuple[float, float]:
        x, y = (self._placing[:, :2] @ place + self._placing[:, 2]).tolist()
        return x, y

    def _steady(self, *thing: float) -> random.Random:
        """The same numbers for as long as the thing is the same."""
        return random.Random(hash((self._seed, *thing)))

    def _marked(self) -> Iterator[tuple[scenes.Die | None, float, float, int]]:
        """Each die or phantom, where it is, and what the cover shows there if nothing hides it."""
        for die, place in self._scene.uppermost(self._time):
            yield die, *self._at(place), 0
        for figure in self._raised:
            if figure.cup is not None:
                yield from ((die, *self._at(place), figure.cup + 1) for die, place in figure.inside)
            elif self._rng.random() < _PHANTOMS:
                yield None, *self._at(self._rng.choice(figure.patches[1].points.reshape(-1, 2))), PERSON

    def _covered(self, x: float, y: float, ground: int) -> float:
        half = SKETCH_PX // _CELL_PX // 2
        column, row = round(x / _CELL_PX), round(y / _CELL_PX)
        top = self._cover[max(0, row - half) : row + half, max(0, column - half) : column + half]
        return 1 - int(np.count_nonzero(top == ground)) / (2 * half) ** 2

    def _read(self, die: scenes.Die | None, x: float, y: float, covered: float) -> Die | None:
        rng, edge = self._rng, self._scene.table.die_px
        x, y, size = (value + rng.gauss(0, _JITTER * edge) for value in (x, y, edge))
        if die is None:
            return Die(x, y, size, _chances(rng, 1, 0.3), 0.6 * rng.random() ** 3 + 0.01, colour=(60, 15, 20))
        look, real = die.look_at(self._time), 1 - 1e-5
        steady = self._steady(look.yaw, *die.place.tolist())
        doubt = 10 ** steady.uniform(*(_HARD_DOUBT if steady.random() < _HARD_DICE else _USUAL_DOUBT))
        if covered > _HIDDEN or (look.rolling and rng.random() < 0.5):
            return None
        if look.rolling or covered > _GRAZED:
            steady = rng if look.rolling else self._steady(look.yaw, covered)
            doubt, real = 10 ** steady.uniform(*_GRAZED_DOUBT), 1 - steady.random() * max(covered, 0.3)
        place = die.path.at(self._time)
        normal = turn(look.yaw)[:, 0] * math.sin(COCKED) if look.cocked else place / math.hypot(*place, CAMERA_HEIGHT)
        nx, ny = (steady.gauss(part, _LEAN_JITTER) for part in normal.tolist())
        chances = _chances(steady, look.face, doubt)
        return Die(x, y, size, chances, real, colour=self._colours[look.seat], lean=(nx, ny))

    def _cup(self, figure: Figure, seat: int) -> Iterator[Cup]:
        pose, edge = self._scene.seats[seat].cup.at(self._time), self._scene.table.die_px
        steady, area = self._steady(seat, *pose.tolist()), cv2.contourArea(figure.patches[0].points)
        showing = np.count_nonzero(self._cover == seat + 1) / (area * (edge / _CELL_PX) ** 2)
        if showing > steady.uniform(*_CUP_SHOWING) and steady.random() > _CUPS_MISSED:
            x, y = self._at(pose[:2] * (1 if stands(pose) else zoom_at(pose[2])))
            x, y = (value + steady.gauss(0, _CUP_JITTER * edge) for value in (x, y))
            chance = min(0.95, 0.35 + showing) * steady.uniform(0.7, 1)
            down = (pose[3] < 0.4) != (steady.random() < _POSES_MISTAKEN)
            yield Cup(x, y, CUP_RADIUS * edge, chance, abs(down - steady.uniform(0, 0.45) * (1.1 - min(1, showing))))

    def _glasses(self) -> Iterator[Cup]:
        for look, path in self._scene.props:
            steady, (x, y) = self._steady(look.seat), self._at(path.at(self._time))
            if look.kind == "glass" and steady.random() < _GLASSES_TAKEN and self._covered(x, y, 0) < _HIDDEN:
                yield Cup(x, y, CUP_RADIUS * self._scene.table.die_px, steady.uniform(0.2, 0.7), steady.random())


def _chances(rng: random.Random, face: int, doubt: float) -> tuple[float, ...]:
    rival = rng.choice([other for other in range(1, 7) if other != face])
    best, second = (rival, face) if rng.random() < doubt else (face, rival)
    return tuple(1 - doubt if n == best else doubt * (0.96 if n == second else 0.01) for n in range(1, 7))
