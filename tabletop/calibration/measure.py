"""Calibration: from a die at every seat to focus, exposure and a layout, with advice on what to change."""

from __future__ import annotations

import math
import statistics
from dataclasses import replace

import numpy as np

from tabletop.arrays import Picture
from tabletop.calibration import mounting, picture_checks
from tabletop.calibration.file import Calibration
from tabletop.camera.base import Camera, Tuning
from tabletop.reveal.layout import Layout, Zone, thumbnail
from tabletop.reveal.tracker import DiceReader
from tabletop.reveal.tracks import clusters
from tabletop.rules import Note, note
from tabletop.vision.die import Die
from tabletop.vision.sheet import Sheet, find_sheet

_PLAY_MARGIN, _PILE_MARGIN = 9, 3  # edges
_TINY_DIE_PX = 14
_EXPOSURE_TRIES, _MOST_STOPS = 3, 2


def _zone(dice: list[Die], margin: float, picture: Picture) -> Zone:
    places, size = np.array([(die.x, die.y) for die in dice]), np.array(picture.shape[1::-1])
    corners = np.array([places.min(0) - margin, places.max(0) + margin]) / size
    left, top, right, bottom = corners.clip(0, 1).round(4).ravel().tolist()
    return left, top, right, bottom


def _dice(reader: DiceReader, picture: Picture, emblem: int, sheet: Sheet | None) -> list[Die]:
    """Dice too small to play with are looked for too, so that the advice can say how small they are."""
    dice: list[Die] = []
    for die_px in (None, _TINY_DIE_PX):
        found = reader.candidates(picture, die_px, emblem)
        found = [die for die in found if die.real > 0.8 and not (sheet and sheet.covers(die.x, die.y))]
        dice = max(dice, found, key=len)
        if len(dice) > 1 and min(die.size for die in dice) > mounting.SMALLEST_PX:
            break
    return dice


def _expose(camera: Camera, reader: DiceReader, emblem: int) -> tuple[Tuning, Picture, list[Die], Sheet | None]:
    """A camera meters for the whole table, which burns out white dice on dark felt."""
    tuning = camera.tune(Tuning())
    for tries_left in reversed(range(_EXPOSURE_TRIES)):
        picture = camera.capture()
        sheet = find_sheet(picture)
        dice = _dice(reader, picture, emblem, sheet)
        wanted = tuning.exposure_value + picture_checks.stops_wanted(picture, dice)
        wanted = max(-_MOST_STOPS, min(_MOST_STOPS, wanted))
        if camera.stills or not tries_left or math.isclose(wanted, tuning.exposure_value):
            break
        tuning = camera.tune(replace(tuning, exposure_value=wanted))
    return tuning, picture, dice, sheet


def calibrate(
    camera: Camera, reader: DiceReader, emblem: int = 1, discard_zone: Zone | None = None
) -> tuple[Calibration | None, list[Note]]:
    """The calibration, unless the table cannot be played like this, and what to tell its owner.

    Among dice that lie alone, one pile of three or more marks the discard zone.
    """
    tuning, picture, dice, sheet = _expose(camera, reader, emblem)
    if len(dice) < 2:
        return None, [note("calibrate-no-dice", count=len(dice)), *picture_checks.faults(picture, dice, None)]
    die_px = statistics.median(die.size for die in dice)
    groups = clusters(dice, lambda die: die)
    piles = [group for group in groups if len(group) > 1]
    if len(piles) == 1 and len(piles[0]) >= 3 and len(groups) > 2:
        groups.remove(piles[0])
        discard_zone = discard_zone or _zone(piles[0], _PILE_MARGIN * die_px, picture)
    seats = [die for group in groups for die in group]
    layout = Layout(round(die_px, 1), emblem, _zone(dice, _PLAY_MARGIN * die_px, picture), discard_zone)
    if len(groups) < 2:
        layout = replace(layout, play_area=None)  # one heap of dice says nothing of where the seats are
    if discard_zone:
        seats = [die for die in seats if layout.admits(die, picture.shape)]
        if len(seats) < 2:
            return None, [note("calibrate-zone-covers-seats")]

    size = (picture.shape[1], picture.shape[0])
    faults = [
        *mounting.advice(seats, size, camera.optics, sheet),
        *picture_checks.faults(picture, dice, layout.play_area),
    ]
    found = [note("calibrate-found", seats=len(clusters(seats, lambda die: die)), px=round(die_px))]
    found += [note("calibrate-discard-zone")] * bool(discard_zone) + mounting.measurements(size, camera.optics, sheet)
    if die_px < mounting.UNUSABLE_PX:
        return None, [*found, *faults]
    layout = replace(layout, reference=thumbnail(picture).tobytes())
    return Calibration(layout, tuning, size), [*found, *(faults or [note("calibrate-good")])]
