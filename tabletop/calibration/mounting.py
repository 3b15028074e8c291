"""Where the camera hangs, and where it should: advice that never crops a seat."""

from __future__ import annotations

import math
import statistics

import numpy as np

from tabletop.arrays import Array
from tabletop.camera.base import Optics
from tabletop.rules import Note, note
from tabletop.vision.die import Die
from tabletop.vision.sheet import Sheet

UNUSABLE_PX, SMALLEST_PX, GOOD_PX = 20, 24, 30
USUAL_DIE_CM = 1.4
CUP_REACH = 3.0
"""Edges from a seat's middle to the furthest that its dice may fall."""
_STEEPEST_DEGREES = 45


def _focal_px(size: tuple[int, int], optics: Optics) -> float | None:
    return size[0] / 2 / math.tan(math.radians(optics.view_degrees[0] / 2)) if optics.view_degrees else None


def place_note(x: float, y: float) -> Note:
    """A part of the picture, from shares of its width and height."""
    row, column = ("top", "middle", "bottom")[min(2, int(y * 3))], ("left", "centre", "right")[min(2, int(x * 3))]
    return note(f"place-{row}-{column}")


def _room(offsets: Array, die_px: float, size: tuple[int, int]) -> float:
    """How much the picture can be magnified about its middle before a seat at these offsets is cropped."""
    return float((np.array(size) / 2 / (np.abs(offsets) + CUP_REACH * die_px)).min())


def _lower(die_px: float, zoom: float, height_cm: float | None) -> Note:
    """Both roundings leave the camera higher, never lower."""
    if height_cm is None:
        return note("lower-by", percent=math.floor(100 * (1 - 1 / zoom)))
    rounded = 5 * math.ceil(height_cm / zoom / 5)
    return note("lower-to", cm=rounded if die_px * height_cm / rounded >= SMALLEST_PX else math.ceil(height_cm / zoom))


def advice(seats: list[Die], size: tuple[int, int], optics: Optics, sheet: Sheet | None) -> list[Note]:
    die_px, focal = statistics.median(die.size for die in seats), _focal_px(size, optics)
    places = np.array([(die.x, die.y) for die in seats])
    offsets, recentred = places - np.array(size) / 2, places - (places.min(0) + places.max(0)) / 2
    room, best_room = _room(offsets, die_px, size), _room(recentred, die_px, size)
    towards = place_note(*(0.5 + np.sign(np.round((offsets - recentred)[0] / size * 10)) / 3).tolist())
    notes = []
    if die_px < SMALLEST_PX:
        px_per_cm = sheet.px_per_cm if sheet else die_px / USUAL_DIE_CM
        height, px = focal / px_per_cm if focal else None, round(die_px)
        if die_px * room >= SMALLEST_PX:
            notes.append(note("dice-small", px=px, remedy=_lower(die_px, min(room, GOOD_PX / die_px), height)))
        elif die_px * best_room >= SMALLEST_PX:
            lower = _lower(die_px, min(best_room, GOOD_PX / die_px), height)
            notes.append(note("dice-small", px=px, remedy=note("centre-then", place=towards, then=lower)))
        else:
            notes.append(note("dice-small", px=px, remedy=note("sit-closer")))
    elif room < 1:
        x, y = (places[(np.abs(offsets) / size).max(1).argmax()] / size).tolist()
        key = "seat-cropped-move" if best_room >= 1 else "seat-cropped-raise"
        notes.append(note(key, place=place_note(x, y)))
    if focal:
        tilt = sheet.tilt(focal, size) if sheet else 0
        furthest = math.degrees(math.atan(float(np.linalg.norm(offsets, axis=1).max()) / focal))
        if tilt + furthest > _STEEPEST_DEGREES:
            notes.append(note("too-oblique"))
    return notes


def measurements(size: tuple[int, int], optics: Optics, sheet: Sheet | None) -> list[Note]:
    if sheet is None:
        return []
    width, depth = sheet.coverage_cm(size)
    notes = [note("sheet-coverage", width=round(width), depth=round(depth))]
    if focal := _focal_px(size, optics):
        notes.append(note("sheet-tilt", degrees=round(sheet.tilt(focal, size))))
    return notes
