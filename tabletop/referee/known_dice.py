"""What is known of the dice of one roll: the camera's word, and the players' word over it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from tabletop.reveal.report import Reading, Report
from tabletop.rules import FACES, RefusedError
from tabletop.vision.die import Die


def _certainly(face: int) -> tuple[float, ...]:
    if face not in FACES:
        raise RefusedError("no-such-face", face=face)
    return tuple(float(face == other) for other in FACES)


@dataclass(frozen=True)
class KnownDice:
    readings: tuple[Reading, ...] = ()
    waited: bool = False
    closed: bool = False
    unvouched: int = 0
    corrected: dict[int, int | None] = field(default_factory=dict)
    added: tuple[Reading, ...] = ()

    @classmethod
    def kept(cls, readings: tuple[Reading, ...]) -> KnownDice:
        return cls(readings, waited=True, closed=True)

    @property
    def dice(self) -> tuple[Reading, ...]:
        dice = []
        for reading in (*self.readings, *self.added):
            if reading.id not in self.corrected:
                dice.append(reading)
            elif (face := self.corrected[reading.id]) is not None:
                dice.append(replace(reading, die=replace(reading.die, chances=_certainly(face), real=1), misfit=False))
        return tuple(dice)

    def updated(self, report: Report) -> KnownDice:
        """A die that players added may be the one that has now come into view, so it must not count twice."""
        more = sum(r.die.probable for r in report.readings) > sum(r.die.probable for r in self.readings)
        added = () if more else self.added
        return KnownDice(report.readings, report.waited, report.closed, report.unvouched, self.corrected, added)

    def with_face(self, die_id: int, face: int | None) -> KnownDice:
        if all(reading.id != die_id for reading in (*self.readings, *self.added)):
            raise RefusedError("no-such-die")
        if face is not None:
            _certainly(face)
        return replace(self, corrected={**self.corrected, die_id: face}, waited=True)

    def with_die(self, face: int, x: float, y: float) -> KnownDice:
        known = (*self.readings, *self.added)
        size = max((reading.die.size for reading in known), default=0)
        added = Reading(min([0, *(reading.id for reading in known)]) - 1, Die(x, y, size, _certainly(face)))
        return replace(self, added=(*self.added, added), waited=True)
