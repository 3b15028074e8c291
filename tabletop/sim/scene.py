"""Everything at the simulated table over time, the picture of it at any moment, and which dice that picture shows.

Places are in die edges from the middle of the table, and times in seconds from zero.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

import cv2
import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.sim import figures
from tabletop.sim.figures import CUP_HEIGHT, Make, Patch, Person
from tabletop.sim.mount import Mount
from tabletop.sim.paths import Path
from tabletop.sim.table import DieLook, DrawnTable, Placed, PropLook

PERSON = 255
_SHADOW_CELL, _SHADOW_INK = 0.43, 165
"""Shadows are drawn in cells so many edges wide, and leave so much of the light, out of 255."""
_LONGEST_SHADOW = 7
_COVER_PX = 7
_LEATHER = np.array([0.14, 0.22, 0.4])


@dataclass(eq=False)
class Die:
    look: DieLook
    path: Path
    since: float = 0
    until: float = math.inf
    on: Die | None = None
    """The die that it is stacked on."""
    rolls_until: float = -math.inf
    cocked_until: float = -math.inf
    cocked_face: int = 1
    """What is uppermost until it tips flat."""

    @property
    def place(self) -> Array:
        return self.path.last

    def lies(self, time: float) -> bool:
        return self.since <= time < self.until

    def rests(self, time: float) -> bool:
        """Flat and still."""
        settled = time >= max(self.rolls_until, self.cocked_until)
        return settled and math.dist(self.path.at(time).tolist(), self.path.at(time - 0.05).tolist()) < 0.01

    def look_at(self, time: float) -> DieLook:
        if time < self.cocked_until:
            return replace(self.look, face=self.cocked_face, cocked=True)
        if time < self.rolls_until:
            return replace(self.look, face=int(time * 37) % 6 + 1, yaw=round(time * 9 % 6), rolling=True)
        return self.look


@dataclass(eq=False)
class Arm:
    path: Path
    """The palm's x, y and height, how far the fingers curl, and how far the first one points."""
    shoulder: Array
    left: bool

    def heading(self, to: Array) -> Array:
        way = to[:2] - self.shoulder
        return np.asarray(way / np.linalg.norm(way))


@dataclass(eq=False)
class Seat:
    person: Person
    home: Array
    outward: Array
    cup: Path
    """Its middle's x, y and height, how far it is tipped, and towards where."""
    right: Arm
    left: Arm
    head: Path
    make: Make
    in_cup: list[Die] = field(default_factory=list)
    """Scooped dice, which show while the cup's mouth is up. Their places are from its middle."""


@dataclass(frozen=True)
class Figure:
    """A cup, an arm or a head at one moment."""

    height: float
    patches: Sequence[Patch]
    cup: int | None = None
    """The number of the seat whose cup it is."""
    inside: Sequence[tuple[Die, Array]] = ()
    """The dice that show in it, and where."""


class Scene:
    def __init__(self, table: DrawnTable, seats: list[Seat], mount: Mount) -> None:
        self.table, self.seats, self.mount = table, seats, mount
        self.dice: list[Die] = []
        self.props: list[tuple[PropLook, Path]] = []
        self._laid: tuple[object, Picture] | None = None
        self._cup = lru_cache(2 * len(seats))(self._cup_patches)

    def picture(self, time: float, raised: Sequence[Figure] | None = None) -> Picture:
        """`raised` saves working the figures out again."""
        table, placing, picture = self.table, self.placing(time), self._table_top(time)
        if (pose := self.mount.pose(time)).any():
            linear = placing[:, :2] / table.die_px
            moving = np.column_stack([linear, table.middle + pose[:2] * table.die_px - linear @ table.middle])
            picture = cv2.warpAffine(picture, moving, picture.shape[1::-1], borderMode=cv2.BORDER_REFLECT)
        raised = self.raised(time) if raised is None else raised
        picture = self._shaded(picture, raised, placing, time)
        for figure in raised:
            figures.paint(picture, figure.patches, placing, smooth=table.detailed)
            table.lay([(die.look, placing @ (*at, 1)) for die, at in figure.inside], picture)
        return table.expose(picture, self.mount.brightness(time))

    def cover(self, raised: Sequence[Figure], placing: Array, step: float) -> Array:
        """What is uppermost, in a picture `step` times smaller: 0 for the table, PERSON, or a cup's seat plus one."""
        cover = np.zeros(np.ceil(2 * self.table.middle[::-1] / step).astype(int), np.uint8)
        for figure in raised:
            ink = PERSON if figure.cup is None else figure.cup + 1
            figures.paint(cover, figure.patches, placing / step, ink)
        return cover

    def in_view(self, time: float) -> set[Die]:
        """The dice whose tops the camera sees whole, and at rest."""
        placing, step = self.placing(time), self.table.die_px / _COVER_PX
        cover, half, seen = self.cover(self.raised(time), placing, step), _COVER_PX // 2, set()
        for die, place in self.uppermost(time):
            x, y = np.rint(placing @ (*place, 1) / step).astype(int)
            top = cover[max(0, y - half) : y + half + 1, max(0, x - half) : x + half + 1]
            if die.rests(time) and top.size == _COVER_PX**2 and not top.any():
                seen.add(die)
        return seen

    def uppermost(self, time: float) -> list[tuple[Die, Array]]:
        """The dice on the table with no die on them and no cup standing over them, and where their tops seem to be."""
        lying = self._uncovered(time)
        beneath = {die.on for die, _ in lying}
        return [(die, place) for die, place in lying if die not in beneath]

    def forget(self, before: float) -> None:
        """Drop the script up to this time, so that a long night takes no more memory than a round."""
        self.dice = [die for die in self.dice if die.until > before]
        self.mount.forget(before)
        for seat in self.seats:
            seat.in_cup = [die for die in seat.in_cup if die.until > before]
            for path in (seat.cup, seat.right.path, seat.left.path, seat.head):
                path.forget(before)

    def placing(self, time: float) -> Array:
        """From places to the picture's pixels."""
        x, y, angle, growth = self.mount.pose(time).tolist()
        cos, sin = (part(angle) * (1 + growth) * self.table.die_px for part in (math.cos, math.sin))
        left, top = self._pixels(np.array([x, y]))
        return np.array([[cos, -sin, left], [sin, cos, top]])

    def raised(self, time: float) -> list[Figure]:
        """The lowest first."""
        return sorted(self._figures(time), key=lambda figure: figure.height)

    def _pixels(self, place: Array) -> Array:
        return np.asarray(self.table.middle + place * self.table.die_px)

    def _uncovered(self, time: float) -> list[tuple[Die, Array]]:
        """A die under a cup that is down is left out, or its shadow would show beside the rim."""
        down = [cup[:2].tolist() for seat in self.seats if stands(cup := seat.cup.at(time))]
        lying = [(die, die.path.at(time)) for die in self.dice if die.lies(time)]
        return [
            (die, place * figures.zoom_at(1) if die.on else place)
            for die, place in lying
            if min(map(partial(math.dist, place.tolist()), down), default=math.inf) > 2
        ]

    def _table_top(self, time: float) -> Picture:
        """With what lies on it. It is kept for as long as nothing there moves, so it must not be drawn on."""
        things: list[Placed] = [(look, path.at(time)) for look, path in self.props]
        # A die shows the side that faces the middle, and a die nearer the middle hides that side.
        dice = sorted(self._uncovered(time), key=lambda each: (each[0].on is not None, -math.hypot(*each[1].tolist())))
        things += [(die.look_at(time), place) for die, place in dice]
        key = [(look, place.tobytes()) for look, place in things]
        if self._laid is None or self._laid[0] != key:
            self._laid = key, self.table.lay((look, self._pixels(place)) for look, place in things)
        return self._laid[1]

    def _figures(self, time: float) -> Iterator[Figure]:
        (width, height), detailed = (self.table.middle / self.table.die_px).tolist(), self.table.detailed

        def near(x: float, y: float, margin: float) -> bool:
            return bool(abs(x) < width + margin and abs(y) < height + margin)

        for number, seat in enumerate(self.seats):
            cup = seat.cup.at(time).tolist()
            if near(cup[0], cup[1], 4):
                mouth = np.array(cup[:2]) * figures.zoom_at(cup[2] + CUP_HEIGHT / 2)
                inside = [(die, mouth + die.place) for die in seat.in_cup if die.lies(time) and cup[3] > 3]
                yield Figure(cup[2], self._cup(number, *cup), number, inside)
            for arm in (seat.right, seat.left):
                x, y, above, curl, pointing = arm.path.at(time).tolist()
                if near(x, y, 7):
                    angle = math.atan2(y - arm.shoulder[1], x - arm.shoulder[0])
                    breath = 0.05 * math.sin(time * 1.4 + number + arm.left)  # nobody holds quite still
                    palm = np.array([x + breath * math.cos(angle), y + breath * math.sin(angle), above])
                    yield Figure(above, figures.arm(seat.person, palm, angle, arm.left, curl, pointing, detailed))
            x, y, above = (crown := seat.head.at(time)).tolist()
            if near(x * figures.zoom_at(above), y * figures.zoom_at(above), 10):
                yield Figure(above, figures.head(seat.person, crown, math.atan2(*-seat.outward[::-1])))

    def _cup_patches(self, number: int, x: float, y: float, height: float, tip: float, bearing: float) -> list[Patch]:
        table, make = self.table, self.seats[number].make
        colour = _LEATHER if table.alike or make == "leather" else table.colour(number)
        return figures.cup(np.array([x, y, height]), tip, bearing, colour, table.light.key, make, table.detailed)

    def _shaded(self, picture: Picture, raised: Sequence[Figure], placing: Array, time: float) -> Picture:
        (height, width), step, lamp = picture.shape[:2], self.table.die_px * _SHADOW_CELL, self.table.light.key
        light, fall = np.full((int(height / step), int(width / step)), 255, np.uint8), -lamp[:2] / lamp[2]
        for figure in raised:
            cast = placing / step
            cast[:, :2] /= figures.zoom_at(figure.height)
            cast[:, 2] += fall * (min(figure.height, _LONGEST_SHADOW) / _SHADOW_CELL)
            figures.paint(light, figure.patches, cast, _SHADOW_INK)
        soft = (cv2.blur(light, (3, 3)) * self.mount.bands(time, len(light))[:, None]).astype(np.uint8)
        spread = cv2.cvtColor(cv2.resize(soft, (width, height)), cv2.COLOR_GRAY2BGR)
        return cv2.multiply(picture, spread, spread, 1 / 255)


def stands(cup: Array) -> bool:
    """Whether a cup in this pose is mouth down on the table."""
    return bool(cup[2] < CUP_HEIGHT / 2 + 0.05 and cup[3] < 0.02)
