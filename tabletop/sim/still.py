"""A simulated table set out for calibration."""

from __future__ import annotations

from tabletop.arrays import Picture
from tabletop.camera.base import Optics, Tuning
from tabletop.sim.table import DieLook, DrawnTable

OPTICS = Optics("simulated table", (62.0, 37.0))


def die_at_every_seat(table: DrawnTable, brightness: float = 1) -> Picture:
    return table.draw([(DieLook(seat, seat % 5 + 2, seat), at) for seat, at in enumerate(table.seats)], brightness)


class SetTable:
    """A Camera whose exposure works."""

    optics = OPTICS
    stills = False

    def __init__(self, table: DrawnTable | None = None, brightness: float = 1) -> None:
        self._table, self._brightness, self._tuning = table or DrawnTable(4, seed=1), brightness, Tuning()

    def capture(self) -> Picture:
        return die_at_every_seat(self._table, self._brightness * 2**self._tuning.exposure_value)

    def tune(self, tuning: Tuning) -> Tuning:
        self._tuning = tuning
        return tuning

    def close(self) -> None:
        """There is nothing to release."""
