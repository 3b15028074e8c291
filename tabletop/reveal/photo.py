"""The dice of one photograph, which has no past to tell a discard by."""

from __future__ import annotations

from dataclasses import replace

import cv2

from tabletop.arrays import Picture
from tabletop.reveal.report import Hands, Reading, numbered
from tabletop.reveal.seats import Seats
from tabletop.reveal.tracker import DiceReader

_LONGEST_SIDE = 3000


def shrunk(photo: Picture) -> Picture:
    """A phone's photograph at a size that a Pi reads in a few seconds."""
    if (scale := _LONGEST_SIDE / max(photo.shape[:2])) >= 1:
        return photo
    size = max(1, round(photo.shape[1] * scale)), max(1, round(photo.shape[0] * scale))
    return cv2.resize(photo, size, interpolation=cv2.INTER_AREA)


def readings_of(
    reader: DiceReader, photo: Picture, hands: Hands, die_px: float | None = None, emblem: int = 1
) -> tuple[Reading, ...]:
    """Every die is taken to be in play. They get owners only where they lie in heaps that fit `hands` in one way."""
    readings = numbered(reader.candidates(photo, die_px, emblem))
    return (
        tuple(replace(r, misfit=False, source="photo") for r in Seats().assign(readings, hands)) if hands else readings
    )
