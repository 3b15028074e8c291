"""What the dice set out for a calibration stand for: seats, and perhaps a pile that marks the discard zone."""

from __future__ import annotations

import math
import statistics
from dataclasses import dataclass, replace

import numpy as np

from tabletop.arrays import Picture
from tabletop.calibration import mounting
from tabletop.camera.base import Size
from tabletop.reveal.clusters import clusters
from tabletop.reveal.layout import Zone
from tabletop.reveal.tracker import DiceReader
from tabletop.vision.die import Die
from tabletop.vision.sheet import Sheet

_TINY_DIE_PX = 14
_LEAST_PILE = 3


def size_of(picture: Picture) -> Size:
    return picture.shape[1], picture.shape[0]


def find_dice(reader: DiceReader, picture: Picture, sheet: Sheet | None) -> list[Die]:
    """Dice too small to play with are looked for too, so that the advice can say how small they are."""
    dice: list[Die] = []
    for die_px in (None, _TINY_DIE_PX):
        found = reader.candidates(picture, die_px, 1)
        found = [die for die in found if die.real > 0.8 and not (sheet and sheet.covers(die.x, die.y))]
        dice = max(dice, found, key=len)
        if len(dice) > 1 and min(die.size for die in dice) > mounting.SMALLEST_PX:
            break
    return dice


def zone_around(dice: list[Die], margin_px: float, size: Size) -> Zone:
    places = np.array([(die.x, die.y) for die in dice])
    corners = np.array([places.min(0) - margin_px, places.max(0) + margin_px]) / size
    left, top, right, bottom = corners.clip(0, 1).round(4).ravel().tolist()
    return left, top, right, bottom


def _pixels_from(zone: Zone, die: Die, size: Size) -> float:
    x, y = die.x / size[0], die.y / size[1]
    return math.hypot(max(zone[0] - x, 0, x - zone[2]) * size[0], max(zone[1] - y, 0, y - zone[3]) * size[1])


def _middle(dice: list[Die]) -> Die:
    return replace(dice[0], x=statistics.fmean(die.x for die in dice), y=statistics.fmean(die.y for die in dice))


@dataclass(frozen=True)
class Seating:
    seats: list[Die]
    """A die in the middle of each."""
    pile: list[Die]
    die_px: float

    def seat_under(self, zone: Zone, size: Size) -> Die | None:
        """A seat whose dice could fall in the zone, where they would never be counted."""
        nearest = min(self.seats, key=lambda seat: _pixels_from(zone, seat, size))
        return nearest if _pixels_from(zone, nearest, size) < mounting.CUP_REACH * self.die_px else None


def seating(dice: list[Die]) -> Seating:
    """Among dice that lie alone, one pile of three or more is no seat. There must be at least one die."""
    groups = clusters(dice, lambda die: die)
    heaps = [group for group in groups if len(group) > 1]
    pile = heaps[0] if len(heaps) == 1 and len(heaps[0]) >= _LEAST_PILE and len(groups) > 2 else []
    seats = [_middle(group) for group in groups if group is not pile]
    return Seating(seats, pile, statistics.median(die.size for die in dice))
