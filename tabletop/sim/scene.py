"""Everything at the simulated table over time, the picture of it at any moment, and which dice that picture shows.

Places are in die edges from the middle of the table, and times in seconds from zero.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.sim import figures
from tabletop.sim.figures import CUP_HEIGHT, Patch, Person
from tabletop.sim.mount import Mount
from tabletop.sim.paint import turn
from tabletop.sim.paths import Path
from tabletop.sim.table import DieLook, DrawnTable, Placed, PropLook

_SHADOW_STEP, _SHADOW_INK = 12, 165
"""Shadows are drawn so many times smaller than the picture, and leave so much of the light, out of 255."""
_LONGEST_SHADOW = 7
_COVER_STEP = 4
_LEATHER = np.array([0.14, 0.22, 0.4])

_Figure = tuple[float, list[Patch], list[tuple[DieLook, Array]]]
"""A cup, an arm or a head: its height, its patches, and the dice that show inside it."""


@dataclass(eq=False)
class Die:
    look: DieLook
    path: Path
    since: float = 0
    until: float = math.inf
    on: Die | None = None
    """The die that it is stacked on."""
    rolls_until: float = -math.inf

    @property
    def place(self) -> Array:
        return self.path.last

    def lies(self, time: float) -> bool:
        return self.since <= time < self.until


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
    in_cup: list[Die] = field(default_factory=list)
    """Scooped dice, which show while the cup's mouth is up. Their places are from its middle."""


class Scene:
    def __init__(self, table: DrawnTable, seats: list[Seat], mount: Mount) -> None:
        self.table, self.seats, self.mount = table, seats, mount
        self.dice: list[Die] = []
        self.props: list[tuple[PropLook, Path]] = []

    def picture(self, time: float) -> Picture:
        table, placing = self.table, self._placing(time)
        things: list[Placed] = [(look, self._pixels(path.at(time))) for look, path in self.props]
        # A die shows the side that faces the middle, and a die nearer the middle hides that side.
        dice = sorted(self._uncovered(time), key=lambda die: (die.on is not None, -math.hypot(*die.path.at(time))))
        picture = table.lay([*things, *(self._die_at(die, time) for die in dice)])
        if (pose := self.mount.pose(time)).any():
            linear = placing[:, :2] / table.die_px
            moving = np.column_stack([linear, table.middle + pose[:2] * table.die_px - linear @ table.middle])
            picture = cv2.warpAffine(picture, moving, picture.shape[1::-1], borderMode=cv2.BORDER_REFLECT)
        raised = sorted(self._raised(time), key=lambda figure: figure[0])
        self._shade(picture, raised, placing, time)
        for _, patches, inside in raised:
            figures.paint(picture, patches, placing)
            table.lay([(look, placing @ (*at, 1)) for look, at in inside], picture)
        return table.expose(picture, self.mount.brightness(time))

    def in_view(self, time: float) -> set[Die]:
        """The dice whose tops the camera sees whole, and at rest."""
        placing = self._placing(time) / _COVER_STEP
        cover = np.zeros((2 * self.table.middle[::-1] / _COVER_STEP).astype(int), np.uint8)
        for _, patches, _ in self._raised(time):
            figures.paint(cover, patches, placing, 255)
        lying, half, seen = self._uncovered(time), round(0.45 * placing[0, 0]), set()
        for die in set(lying) - {die.on for die in lying}:
            x, y = np.rint(placing @ (*die.path.at(time), 1)).astype(int)
            top = cover[max(0, y - half) : y + half + 1, max(0, x - half) : x + half + 1]
            resting = time >= die.rolls_until and np.allclose(die.path.at(time), die.path.at(time - 0.05), atol=0.01)
            if resting and top.size == (2 * half + 1) ** 2 and top.max() < 128:
                seen.add(die)
        return seen

    def forget(self, before: float) -> None:
        """Drop the script up to this time, so that a long night takes no more memory than a round."""
        self.dice = [die for die in self.dice if die.until > before]
        self.mount.forget(before)
        for seat in self.seats:
            seat.in_cup = [die for die in seat.in_cup if die.until > before]
            for path in (seat.cup, seat.right.path, seat.left.path, seat.head):
                path.forget(before)

    def _placing(self, time: float) -> Array:
        """From places to the picture's pixels."""
        x, y, angle, growth = self.mount.pose(time)
        return np.column_stack([turn(angle) * (1 + growth) * self.table.die_px, self._pixels(np.array([x, y]))])

    def _pixels(self, place: Array) -> Array:
        return np.asarray(self.table.middle + place * self.table.die_px)

    def _uncovered(self, time: float) -> list[Die]:
        """A die under a cup that is down is left out, or its shadow would show beside the rim."""
        cups = [seat.cup.at(time) for seat in self.seats]
        down = [cup[:2] for cup in cups if cup[2] < CUP_HEIGHT / 2 + 0.05 and cup[3] < 0.02]
        lying = [die for die in self.dice if die.lies(time)]
        return [die for die in lying if all(math.dist(die.path.at(time), cup) > 2 for cup in down)]

    def _die_at(self, die: Die, time: float) -> Placed:
        look = die.look
        if time < die.rolls_until:
            look = replace(look, face=int(time * 37) % 6 + 1, yaw=round(time * 9 % 6), rolling=True)
        return look, self._pixels(die.path.at(time) * figures.zoom_at(die.on is not None))

    def _raised(self, time: float) -> Iterator[_Figure]:
        reach = self.table.middle / self.table.die_px
        for number, seat in enumerate(self.seats):
            cup, colour = seat.cup.at(time), _LEATHER if self.table.alike else self.table.colour(number)
            mouth = cup[:2] * figures.zoom_at(cup[2] + CUP_HEIGHT / 2)
            inside = [(die.look, mouth + die.place) for die in seat.in_cup if die.lies(time) and cup[3] > 3]
            if (np.abs(cup[:2]) < reach + 4).all():
                yield cup[2], figures.cup(cup[:3], cup[3], cup[4], colour, self.table.light.key), inside
            for arm in (seat.right, seat.left):
                pose = arm.path.at(time)
                if (np.abs(pose[:2]) < reach + 7).all():
                    breath = 0.05 * math.sin(time * 1.4 + number + arm.left)  # nobody holds quite still
                    x, y = arm.heading(pose)
                    palm = pose[:3] + np.array([x, y, 0]) * breath
                    yield pose[2], figures.arm(seat.person, palm, math.atan2(y, x), arm.left, pose[3], pose[4]), []
            if (np.abs((crown := seat.head.at(time))[:2]) * figures.zoom_at(crown[2]) < reach + 10).all():
                yield crown[2], figures.head(seat.person, crown, math.atan2(*-seat.outward[::-1])), []

    def _shade(self, picture: Picture, raised: list[_Figure], placing: Array, time: float) -> None:
        height, width = picture.shape[:2]
        light, lamp = np.full((height // _SHADOW_STEP, width // _SHADOW_STEP), 255, np.uint8), self.table.light.key
        for above, patches, _ in raised:
            fall = -lamp[:2] / lamp[2] * min(above, _LONGEST_SHADOW) * self.table.die_px
            cast = np.column_stack([placing[:, :2] / figures.zoom_at(above), placing[:, 2] + fall])
            figures.paint(light, patches, cast / _SHADOW_STEP, _SHADOW_INK)
        soft = (cv2.blur(light, (3, 3)) * self.mount.bands(time, len(light))[:, None]).astype(np.uint8)
        spread = cv2.cvtColor(cv2.resize(soft, (width, height)), cv2.COLOR_GRAY2BGR)
        cv2.multiply(picture, spread, picture, 1 / 255)
