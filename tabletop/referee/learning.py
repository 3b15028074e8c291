"""What a game teaches of the table's dice. It follows the log, so an answer that is taken back teaches nothing."""

from __future__ import annotations

from dataclasses import dataclass, replace

from tabletop.referee import moves
from tabletop.referee.events import Log
from tabletop.referee.readings import Dice
from tabletop.vision.die import Die
from tabletop.vision.profile import DiceProfile


@dataclass(frozen=True)
class _Lesson:
    dice: tuple[Die, ...]
    told: bool
    """Whether this is a player's word about one die, or else the dice of a verdict."""

    def given_to(self, profile: DiceProfile) -> DiceProfile:
        if not self.told:
            return profile.after_reveal(self.dice)
        (die,) = self.dice
        return profile.after_answer(die, die.face if die.probable else None)


def _lessons(log: Log) -> list[_Lesson]:
    lessons = []
    for step in log.steps:
        if isinstance(step.move, moves.Counted):
            lessons.append(_Lesson(tuple(r.die for r in step.move.dice if r.source != "player"), told=False))
        elif isinstance(step.move, moves.Unsettled) and step.move.correction:
            lessons.append(_Lesson((step.move.dice[-1].die,), told=True))
    return lessons


class Learning:
    """Starts from a profile that owes nothing more to the game in `log`. `emblem` is the face that the owner set."""

    def __init__(self, profile: DiceProfile | None = None, emblem: int | None = None, log: Log | None = None) -> None:
        self.emblem, self._first = emblem, profile or DiceProfile()
        self._learnt = [(lesson, self._first) for lesson in _lessons(log or Log())]
        """Each lesson so far, and the profile after it."""

    def profile(self, log: Log) -> DiceProfile:
        profile = self._first
        for number, lesson in enumerate(_lessons(log)):
            if number == len(self._learnt) or self._learnt[number][0] != lesson:
                self._learnt[number:] = [(lesson, lesson.given_to(profile))]
            profile = self._learnt[number][1]
        return profile

    def judged(self, dice: Dice, log: Log) -> Dice:
        """Read again together, with all that is known. A player's word stands."""
        seen = [reading for reading in dice if reading.source != "player" and reading.die.look]
        if not seen:
            return dice
        judged = self.profile(log).judged([reading.die for reading in seen], self.emblem)
        by_id = {reading.id: replace(reading, die=die) for reading, die in zip(seen, judged, strict=True)}
        return tuple(by_id.get(reading.id, reading) for reading in dice)
