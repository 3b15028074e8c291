"""What is wrong with a picture of the table: its exposure, glare and focus."""

from __future__ import annotations

import math
import statistics

import cv2
import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.calibration.mounting import place_note
from tabletop.reveal.layout import Zone
from tabletop.rules import Note, note
from tabletop.vision.die import Die
from tabletop.vision.pictures import crop_around

_BURNT, _DIM, _DARK = 250, 130, 70
_WIDEST_EDGE = 0.115
"""The width of a pip's outline, as a share of the die's edge, beyond which it is out of focus.

A sharp die gives about 0.06, one blurred by a thirtieth of its edge 0.09, and by a fifteenth 0.14.
"""


def _top(picture: Picture, die: Die) -> Array:
    return cv2.cvtColor(crop_around(picture, die.x, die.y, die.size * 0.42), cv2.COLOR_BGR2GRAY)


def _highlight(picture: Picture, dice: list[Die]) -> float:
    """The level of the lightest thing that must keep its detail."""
    if not dice:
        return float(np.percentile(picture[::8, ::8], 99))
    return max(float(np.percentile(_top(picture, die), 93)) for die in dice)


def stops_wanted(picture: Picture, dice: list[Die]) -> float:
    if any(np.median(_top(picture, die)) >= _BURNT for die in dice):
        return -0.7
    level = _highlight(picture, dice)
    return round(math.log2(190 / max(level, 20)), 1) if level < _DIM else 0


def edge_width(picture: Picture, die: Die) -> float:
    top = cv2.GaussianBlur(_top(picture, die).astype(np.float32), (0, 0), die.size / 60)
    slope = cv2.magnitude(cv2.Sobel(top, -1, 1, 0), cv2.Sobel(top, -1, 0, 1)) / 8
    return float(np.ptp(top)) / max(float(np.percentile(slope, 99)), 1e-3) / die.size


def _glare(picture: Picture, die_px: float, area: Zone | None) -> Note | None:
    """A burnt-out patch larger than any die."""
    step = max(1, round(die_px / 6))
    burnt = (picture[::step, ::step].min(2) >= _BURNT).astype(np.uint8)
    count, _, stats, middles = cv2.connectedComponentsWithStats(cv2.erode(burnt, np.ones((11, 11), np.uint8)))
    left, top, right, bottom = area or (0, 0, 1, 1)
    for patch in sorted(range(1, count), key=lambda patch: -stats[patch, cv2.CC_STAT_AREA]):
        x, y = (middles[patch] / burnt.shape[1::-1]).tolist()
        if left <= x <= right and top <= y <= bottom:
            return note("glare", place=place_note(x, y))
    return None


def faults(picture: Picture, dice: list[Die], area: Zone | None) -> list[Note]:
    notes = [note("too-dark")] if _highlight(picture, dice) < _DARK else []
    if glare := _glare(picture, statistics.median(die.size for die in dice) if dice else 30, area):
        notes.append(glare)
    # However sharp the lens, an outline is two or three pixels wide.
    if dice and statistics.median(edge_width(picture, die) - 1.5 / die.size for die in dice) > _WIDEST_EDGE:
        notes.append(note("out-of-focus"))
    return notes
