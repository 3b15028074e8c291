"""The dice of one photograph, which has no past to tell a discard by."""

from __future__ import annotations

from dataclasses import replace

import cv2

from tabletop.arrays import Picture
from tabletop.reveal.clusters import clusters
from tabletop.reveal.report import Hands, Reading, numbered
from tabletop.reveal.seats import round_the_table
from tabletop.reveal.tracker import DiceReader

_LONGEST_SIDE = 3000


def shrunk(photo: Picture) -> Picture:
    """A phone's photograph at a size that a Pi reads in a few seconds."""
    if (scale := _LONGEST_SIDE / max(photo.shape[:2])) >= 1:
        return photo
    size = max(1, round(photo.shape[1] * scale)), max(1, round(photo.shape[0] * scale))
    return cv2.resize(photo, size, interpolation=cv2.INTER_AREA)


def readings_of(reader: DiceReader, photo: Picture, hands: Hands, die_px: float | None = None) -> tuple[Reading, ...]:
    """Every die is taken to be in play. They get owners only where they lie in heaps that fit `hands` in one way."""
    readings = numbered(reader.candidates(photo, die_px))
    heaps = clusters((reading for reading in readings if reading.die.probable), lambda reading: reading.die)
    if not hands or len(heaps) != len(hands):
        return readings
    at = {sum(complex(r.die.x, r.die.y) for r in heap) / len(heap): heap for heap in heaps}
    seatings = round_the_table(list(at), [name for name, _ in hands])
    fitting = [seating for seating in seatings if all(len(at[seating.places[name]]) == held for name, held in hands)]
    # Play goes to the left, which is clockwise from above, so that way round is believed if it fits.
    likely = [seating for seating in fitting if seating.clockwise] or fitting
    places = {name: {seating.places[name] for seating in likely} for name, _ in hands}
    owner = {r.id: name for name, agreed in places.items() if len(agreed) == 1 for r in at[min(agreed, key=abs)]}
    return tuple(replace(reading, owner=owner.get(reading.id)) for reading in readings)
