"""Drawn tables whose dice are hard to read, each with one lamp and one camera all night."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from models.hard_dice import HARD_MAKES, table_for
from models.optics import random_camera
from tabletop.arrays import Array, Picture
from tabletop.sim.canvas import Canvas, Cube, Slant
from tabletop.sim.dice import EMBLEM, random_light
from tabletop.sim.paint import Rng, pick, squares_overlap, turn

DIE_PX = 33
_SIDE = 192
_UNDER_A_CUP = 1.55  # edges from its middle to a die's


@dataclass(frozen=True)
class Hand:
    picture: Picture
    places: Array
    faces: tuple[int, ...]

    def face_at(self, x: float, y: float) -> int | None:
        away = np.linalg.norm(self.places - (x, y), axis=1)
        return self.faces[int(away.argmin())] if away.min() < 0.4 * DIE_PX else None


class HardTable:
    """Two hard makes share it, at alternate seats. Either may have an emblem for its one or its six."""

    def __init__(self, seed: int) -> None:
        rng, self._seed = np.random.default_rng(seed), seed
        make = HARD_MAKES[seed % len(HARD_MAKES)]
        self._styles = [make(rng), pick(rng, HARD_MAKES)(rng)]
        self.emblem_faces = [pick(rng, (None, 1, 1, 6)) for _ in self._styles]
        self._surface = table_for(rng, make, _SIDE, _SIDE)
        self._light = replace(random_light(rng), ambient=rng.uniform(0.45, 0.8))

    def hand(self, rng: Rng, seat: int, faces: Sequence[int]) -> Hand:
        """What the camera sees where that seat's cup was."""
        spots: list[Array] = []
        while len(spots) < len(faces):
            at = turn(rng.uniform(0, math.tau)) @ (_UNDER_A_CUP * math.sqrt(rng.random()), 0)
            spot = np.array([*at, 1.06, rng.uniform(0, math.tau)])
            if not any(squares_overlap(spot, other) for other in spots):
                spots.append(spot)
            elif rng.random() < 0.02:  # no room is left
                spots = []
        style, emblem = self._styles[seat % 2], self.emblem_faces[seat % 2]
        slant, places = (
            Slant(math.radians(12 + 4 * (seat % 3)), seat * 1.3),
            np.array(spots)[:, :2] * DIE_PX + _SIDE / 2,
        )
        cubes = [
            Cube(x, y, DIE_PX, spot[3], EMBLEM if face == emblem else face, style, slant, emblem)
            for (x, y), spot, face in zip(places, spots, faces, strict=True)
        ]
        canvas = Canvas(np.rot90(self._surface, seat).copy(), self._light)
        canvas.lay_cubes(rng, cubes)
        return Hand(random_camera(np.random.default_rng(self._seed), canvas.pixels, DIE_PX), places, tuple(faces))
