"""Aiming the camera: what one picture says of how it hangs, with nothing changed or saved."""

from __future__ import annotations

from tabletop.calibration import mounting, picture_checks
from tabletop.calibration.file import Calibration
from tabletop.calibration.seating import find_dice, seating, size_of
from tabletop.camera.base import Camera, Size
from tabletop.reveal.tracker import DiceReader
from tabletop.rules import note
from tabletop.session.camera_setup import Aim, SeatInView
from tabletop.vision.die import Die
from tabletop.vision.sheet import find_sheet


def _in_view(seat: Die, die_px: float, size: Size) -> SeatInView:
    reach, (width, height) = mounting.CUP_REACH * die_px, size
    area = (seat.x - reach) / width, (seat.y - reach) / height, (seat.x + reach) / width, (seat.y + reach) / height
    return SeatInView(area, inside=all(0 <= edge <= 1 for edge in area))


def aim(camera: Camera, reader: DiceReader, calibration: Calibration, players: int) -> Aim:
    """A seat that is out of the picture cannot be seen, so the owner says how many there are."""
    picture = camera.capture()
    sheet, size = find_sheet(picture), size_of(picture)
    emblem, zone = calibration.layout.emblem, calibration.discard_zone_in(picture)
    if not (dice := find_dice(reader, picture, sheet)):
        advice = [note("calibrate-no-dice", count=0), *picture_checks.faults(picture, dice, None)]
        return Aim((), None, False, tuple(advice), emblem, zone)
    table = seating(dice)
    if (missing := players - len(table.seats)) > 0:  # advice on the height would be for too small a table
        advice = [note("aim-seats-missing", count=missing)]
    else:
        advice = mounting.advice(table.seats, size, camera.optics, sheet)
    advice += picture_checks.faults(picture, dice, None)
    seats = tuple(_in_view(seat, table.die_px, size) for seat in table.seats)
    return Aim(seats, round(table.die_px), table.die_px >= mounting.SMALLEST_PX, tuple(advice), emblem, zone)
