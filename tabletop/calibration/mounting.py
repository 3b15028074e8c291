"""Where the camera hangs, and where it should: advice that never crops a seat."""

from __future__ import annotations

import math
import statistics

import numpy as np

from tabletop.arrays import Array
from tabletop.camera.base import Optics
from tabletop.rules import MOST_PLAYERS, Note, note
from tabletop.vision.die import Die
from tabletop.vision.sheet import Sheet

UNUSABLE_PX, SMALLEST_PX, GOOD_PX = 20, 24, 30
USUAL_DIE_CM = 1.4
CUP_REACH = 3.0
"""Edges from a seat's middle to the furthest that its dice may fall."""
CLOSEST_SEATS = 10.0
"""Edges between neighbours' middles that leave room to put a lifted cup down."""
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


def _higher(zoom: float, height_cm: float | None) -> Note:
    if height_cm is None:
        return note("raise-by", percent=math.ceil(100 * (1 / zoom - 1)))
    return note("raise-to", cm=math.ceil(height_cm / zoom))


def _too_wide(places: Array, die_px: float, best_px: float, size: tuple[int, int]) -> Note:
    """For seats that cannot all be in the picture with dice large enough, wherever the camera hangs."""
    gaps = np.linalg.norm(places[:, None] - places[None], axis=2) + np.diag(np.full(len(places), np.inf))
    spare = float(gaps.min(1).mean()) / die_px / CLOSEST_SEATS
    if best_px * spare >= SMALLEST_PX:
        return note("sit-closer")
    width, height = (10 * math.ceil(side * SMALLEST_PX / best_px / 10) for side in size)
    return note("more-pixels", seats=len(places), width=width, height=height)


def _framing(places: Array, die_px: float, size: tuple[int, int], height_cm: float | None) -> Note | None:
    """The one change that gets every seat into the picture with dice large enough."""
    offsets, recentred = places - np.array(size) / 2, places - (places.min(0) + places.max(0)) / 2
    room, best_room = _room(offsets, die_px, size), _room(recentred, die_px, size)
    if die_px >= SMALLEST_PX and room >= 1:
        return None
    towards = place_note(*(0.5 + np.sign(np.round((offsets - recentred)[0] / size * 10)) / 3).tolist())
    if die_px * best_room < SMALLEST_PX:
        turned_fits = die_px * _room(recentred[:, ::-1], die_px, size) >= SMALLEST_PX
        remedy = note("turn-camera") if turned_fits else _too_wide(places, die_px, die_px * best_room, size)
    elif die_px * room >= SMALLEST_PX:
        zoom = min(room, GOOD_PX / die_px)
        remedy = _lower(die_px, zoom, height_cm) if die_px < SMALLEST_PX else _higher(room, height_cm)
    else:
        zoom = min(best_room, GOOD_PX / die_px)
        then = _lower(die_px, zoom, height_cm) if die_px < SMALLEST_PX else _higher(min(best_room, 1), height_cm)
        remedy = note("centre-then", place=towards, then=then)
    if die_px < SMALLEST_PX:
        return note("dice-small", px=math.floor(die_px), remedy=remedy)
    x, y = (places[((np.abs(offsets) + CUP_REACH * die_px) / size).max(1).argmax()] / size).tolist()
    if best_room >= 1:
        return note("seat-cropped-move", place=place_note(x, y))
    return note("seat-cropped", place=place_note(x, y), remedy=remedy)


def too_low(dice: list[Die]) -> bool:
    """By how the dice themselves look, so it needs no sheet and no known lens."""
    return any(die.probable and die.slant > _STEEPEST_DEGREES for die in dice)


def advice(seats: list[Die], size: tuple[int, int], optics: Optics, sheet: Sheet | None) -> list[Note]:
    die_px, focal = statistics.median(die.size for die in seats), _focal_px(size, optics)
    places = np.array([(die.x, die.y) for die in seats])
    px_per_cm = sheet.px_per_cm if sheet else die_px / USUAL_DIE_CM
    framing = _framing(places, die_px, size, focal / px_per_cm if focal else None)
    notes = [framing] if framing else []
    if len(seats) > MOST_PLAYERS:
        notes.append(note("too-many-seats", most=MOST_PLAYERS))
    if too_low(seats):
        notes.append(note("camera-too-low"))
    elif focal:
        tilt = sheet.tilt(focal, size) if sheet else 0
        furthest = math.degrees(math.atan(float(np.linalg.norm(places - np.array(size) / 2, axis=1).max()) / focal))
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
