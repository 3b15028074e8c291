"""Calibration: from a die at every seat to focus, exposure and a layout, with advice on what to change."""

from __future__ import annotations

import math
from dataclasses import replace

from tabletop.arrays import Picture
from tabletop.calibration import mounting, picture_checks
from tabletop.calibration.file import Calibration
from tabletop.calibration.seating import find_dice, seating, size_of, zone_around
from tabletop.camera.base import Camera, Tuning
from tabletop.reveal.layout import Layout, Zone, thumbnail
from tabletop.reveal.tracker import DiceReader
from tabletop.rules import Note, note
from tabletop.session.camera_setup import Choices
from tabletop.vision.die import Die
from tabletop.vision.sheet import Sheet, find_sheet

_PLAY_MARGIN, _PILE_MARGIN = 9, 3  # edges
_EXPOSURE_TRIES, _MOST_STOPS = 3, 2


def _expose(camera: Camera, reader: DiceReader) -> tuple[Tuning, Picture, list[Die], Sheet | None]:
    """A camera meters for the whole table, which burns out white dice on dark felt."""
    tuning = camera.tune(Tuning())
    for tries_left in reversed(range(_EXPOSURE_TRIES)):
        picture = camera.capture()
        sheet = find_sheet(picture)
        dice = find_dice(reader, picture, sheet)
        wanted = tuning.exposure_value + picture_checks.stops_wanted(picture, dice)
        wanted = max(-_MOST_STOPS, min(_MOST_STOPS, wanted))
        if camera.stills or not tries_left or math.isclose(wanted, tuning.exposure_value):
            break
        tuning = camera.tune(replace(tuning, exposure_value=wanted))
    return tuning, picture, dice, sheet


def calibrate(
    camera: Camera, reader: DiceReader, before: Calibration, choices: Choices
) -> tuple[Calibration | None, list[Note]]:
    """The calibration, unless the table cannot be played like this, and what to tell its owner.

    The discard zone is the one chosen, or else one round a pile of dice, or else the one kept from before.
    """
    tuning, picture, dice, sheet = _expose(camera, reader)
    if len(dice) < 2:
        return None, [note("calibrate-no-dice", count=len(dice)), *picture_checks.faults(picture, dice, None)]
    table, size = seating(dice), size_of(picture)
    zone: Zone | None
    if isinstance(choices.discard_zone, tuple):
        zone, how = choices.discard_zone, "chosen"
    elif table.pile:
        zone, how = zone_around(table.pile, _PILE_MARGIN * table.die_px, size), "piled"
    else:
        zone, how = before.discard_zone_in(picture) if choices.discard_zone == "keep" else None, "kept"
    if zone and (covered := table.seat_under(zone, size)):
        place = mounting.place_note(covered.x / size[0], covered.y / size[1])
        return None, [note(f"calibrate-zone-{how}-covers-seat", place=place)]

    # One heap of dice says nothing of where the seats are.
    play_area = zone_around(dice, _PLAY_MARGIN * table.die_px, size) if len(table.seats) > 1 else None
    faults = [
        *mounting.advice(table.seats, size, camera.optics, sheet),
        *picture_checks.faults(picture, dice, play_area),
    ]
    found = [note("calibrate-found", seats=len(table.seats), px=round(table.die_px))]
    if zone:
        found.append(note("calibrate-discard-zone-kept" if how == "kept" else "calibrate-discard-zone"))
    found += mounting.measurements(size, camera.optics, sheet)
    if table.die_px < mounting.UNUSABLE_PX:
        return None, [*found, *faults]
    layout = Layout(
        die_px=round(table.die_px, 1),
        emblem=before.layout.emblem if choices.emblem == "keep" else choices.emblem,
        play_area=play_area,
        discard_zone=zone,
        reference=thumbnail(picture).tobytes(),
    )
    calibration = Calibration(layout, replace(tuning, picture_size=size), size)
    return calibration, [*found, *(faults or [note("calibrate-good")])]
