"""A simulated Perudo table as the camera sees it: the cloth, a set of dice, and whatever lies on it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import cv2
import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.sim import props, surfaces
from tabletop.sim.canvas import Canvas, Cube, Slant
from tabletop.sim.cutouts import Cutout
from tabletop.sim.dice import EMBLEM, Light, Style, direction, random_style
from tabletop.sim.optics import smear, to_picture
from tabletop.sim.paint import Rng, hsv, luma, pick, squares_overlap, turn

SIZE = (2304, 1296)
CAMERA_HEIGHT = 52
"""In die edges."""
_COLOURS = (
    hsv(0.0, 0.85, 0.8),
    hsv(0.14, 0.85, 0.93),
    hsv(0.61, 0.8, 0.75),
    hsv(0.33, 0.75, 0.62),
    hsv(0.79, 0.65, 0.6),
    hsv(0.07, 0.9, 0.95),
)
_UNDER_A_CUP = 1.55  # edges from its middle to a die's
COCKED = math.radians(44)
_PROP_ZOOM = {"cup": 1.35, "hand": 1.0, "glass": 1.1, "panel": 0.9}


@dataclass(frozen=True)
class DieLook:
    seat: int
    """From 0. It gives the colour."""
    face: int
    yaw: float = 0
    rolling: bool = False
    cocked: bool = False
    """It stands on an edge, with `face` a little more upward than the side that shows beside it."""


@dataclass(frozen=True)
class PropLook:
    kind: Literal["cup", "hand", "glass", "panel"]
    seat: int = 0
    angle: float = 0


Look = DieLook | PropLook
Placed = tuple[Look, Array]
"""A thing and its middle, in pixels."""


class DrawnTable:
    """Seats run clockwise, as play does, and from the seventh on their colours repeat.

    With `alike`, everybody has the same white dice and no emblem.
    """

    detailed = True
    """Whether cups and arms are drawn with their shading."""

    def __init__(
        self, seats: int, seed: int = 0, size: tuple[int, int] = SIZE, die_px: float = 36, alike: bool = False
    ) -> None:
        rng = np.random.default_rng(seed)
        self.die_px, self.middle, self._seed = die_px, np.array(size) / 2, seed
        angles = math.pi / 2 + (np.arange(seats) + 0.5 * (seats == 2)) * math.tau / seats
        self.outward = np.stack([np.cos(angles), np.sin(angles)], 1)
        radii = np.minimum(self.middle - 6 * die_px, np.array([16, 11.5]) * die_px * max(1, seats / 7))
        self.seats, self.alike = self.middle + self.outward * radii, alike
        key, fill = (direction(rng.uniform(0, math.tau), rng.uniform(0.3, 0.7)) for _ in range(2))
        self.light = Light(key, fill, 0.6)
        self._styles, self._emblem_face = _perudo_set(rng, alike), None if alike else 1
        cloth, colour = pick(rng, ((surfaces.plain, hsv(0.42, 0.6, 0.33)), (surfaces.wood, hsv(0.08, 0.5, 0.5))))
        self._surface = cv2.resize(to_picture(cloth(rng, size[1] // 2, size[0] // 2, colour)), size)
        self._grain = np.repeat(rng.integers(6, size=(size[1] + 64, size[0], 1), dtype=np.uint8), 3, 2)
        self._frames = 0
        self._cutouts = lru_cache(256)(self._cut)

    def scatter(self, rng: Rng, seat: int, faces: Sequence[int]) -> list[tuple[DieLook, Array]]:
        """A hand as it falls under its cup."""
        while True:
            spots: list[Array] = []
            for _ in range(60):
                at = turn(rng.uniform(0, math.tau)) @ (_UNDER_A_CUP * math.sqrt(rng.random()), 0)
                spot = np.array([*at, 1.06, rng.uniform(0, math.tau)])
                if len(spots) < len(faces) and not any(squares_overlap(spot, other) for other in spots):
                    spots.append(spot)
            if len(spots) == len(faces):
                places = [self.seats[seat] + spot[:2] * self.die_px for spot in spots]
                return [(DieLook(seat, f, spot[3]), at) for f, spot, at in zip(faces, spots, places, strict=True)]

    def beside(self, seat: int) -> Array:
        """Where a lifted cup is put down."""
        return np.asarray(self.seats[seat] + turn(0.9) @ self.outward[seat] * 6.6 * self.die_px)

    def colour(self, seat: int) -> Array:
        """Of that seat's dice."""
        return self._style(seat).body

    def draw(self, things: Iterable[Placed], brightness: float = 1) -> Picture:
        return self.expose(self.lay(things), brightness)

    def lay(self, things: Iterable[Placed], on: Picture | None = None) -> Picture:
        """Later things lie over earlier ones, on the bare table or on a picture, which is changed."""
        picture = self._surface.copy() if on is None else on
        stamps = [(self._cutouts(look, *self._lean(look, at)), at) for look, at in things]
        for cutouts, at in stamps:
            if len(cutouts) > 1:
                cutouts[0].stamp(picture, *at)
        for cutouts, at in stamps:
            cutouts[-1].stamp(picture, *at)
        return picture

    def expose(self, picture: Picture, brightness: float = 1) -> Picture:
        """Add the sensor's noise, which differs in every picture."""
        self._frames += 1
        grain = self._grain[self._frames * 7 % 64 :][: len(picture)]
        return (
            cv2.add(picture, grain, picture) if brightness == 1 else cv2.addWeighted(picture, brightness, grain, 1, 0)
        )

    def _style(self, seat: int) -> Style:
        return self._styles[seat % len(self._styles)]

    def _lean(self, look: Look, at: Array) -> tuple[int, int]:
        """How far off the camera's axis a die lies, in steps coarse enough to reuse its cutout."""
        x, y = np.rint((at - self.middle) / self.die_px / 4) if isinstance(look, DieLook) else (0, 0)
        return int(x), int(y)

    def _cut(self, look: Look, lean_x: int, lean_y: int) -> tuple[Cutout, ...]:
        """A prop; or a die's shadow, and the die."""
        if isinstance(look, PropLook):
            return (self._cut_prop(look),)
        slant = Slant(math.atan(math.hypot(lean_x, lean_y) * 4 / CAMERA_HEIGHT), math.atan2(lean_y, lean_x))
        slant = Slant(COCKED, look.yaw, 0) if look.cocked else slant
        face, style = EMBLEM if look.face == self._emblem_face else look.face, self._style(look.seat)

        def cube(middle: float) -> Cube:
            return Cube(middle, middle, self.die_px, look.yaw, face, style, slant, self._emblem_face)

        def body(canvas: Canvas, middle: float) -> None:
            canvas.lay_cube(np.random.default_rng([self._seed, int(look.yaw * 1000)]), cube(middle))
            if look.rolling:
                canvas.pixels = smear(canvas.pixels, self.die_px * 0.4, look.yaw)

        shadow = Cutout.of(lambda canvas, middle: canvas.cast_shadows([cube(middle)]), self.die_px * 2, self.light)
        return shadow, Cutout.of(body, self.die_px * 1.5, self.light)

    def _cut_prop(self, look: PropLook) -> Cutout:
        rng = np.random.default_rng([self._seed, look.seat])
        if look.kind == "cup":
            sprite = props.cup(rng, self.colour(look.seat) * 0.85, 0.4)
        else:
            sprite = {"hand": props.hand, "glass": props.glass, "panel": props.panel}[look.kind](rng)
        zoom, height = _PROP_ZOOM[look.kind] * self.die_px / props.UNIT, self.die_px * 0.5
        linear = turn(look.angle) * zoom
        reach = float((np.abs(linear) @ sprite.shape[1::-1]).max()) / 2 + height * 2
        return Cutout.of(
            lambda canvas, middle: canvas.paste(sprite, (middle, middle), linear, height), reach, self.light
        )


def _perudo_set(rng: Rng, alike: bool) -> list[Style]:
    make = replace(
        random_style(rng),
        pip_radius=0.18,
        one_radius=0.2,
        spacing=0.48,
        six_spacing=(0.46, 0.52),
        pip_ring=0,
        straight_two=0,
        crater=0,
        gloss=0.25,
        accent=None,
        vein=None,
        translucence=0,
        pip_glare=0,
        polish=0,
        milkiness=0,
        emblem_inks=None,
        emblem_reach=0.72,
    )
    bodies = [hsv(0.12, 0.06, 0.92)] * len(_COLOURS) if alike else _COLOURS
    return [replace(make, body=body, pip=hsv(0, 0, 0.07 if luma(body) > 0.55 else 0.96)) for body in bodies]


def photograph(hands: Sequence[Sequence[int]], seed: int = 0) -> Picture:
    """A table with every cup lifted, and dice of about 36 px. `hands` are the faces at each seat."""
    table, rng = DrawnTable(len(hands), seed), np.random.default_rng(seed)
    things: list[Placed] = [die for seat, faces in enumerate(hands) for die in table.scatter(rng, seat, faces)]
    return table.draw([*things, *((PropLook("cup", seat), table.beside(seat)) for seat in range(len(hands)))])
