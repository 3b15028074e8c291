"""What the camera did in a filmed game, noted as the film runs."""

from __future__ import annotations

from dataclasses import dataclass, field

from tabletop.referee import moves
from tabletop.referee.events import Log, Step
from tabletop.referee.view import View


@dataclass
class Filmed:
    """What the camera did about one round."""

    verdict: Step | None = None
    """Its first on the round's call."""
    decided_s: float | None = None
    asked_s: float | None = None


@dataclass(frozen=True)
class Told:
    """Every die, as the table was told with no call open."""

    at_s: float
    faces: tuple[int, ...]


def by_camera(step: Step) -> bool:
    return isinstance(step.move, moves.Counted) and any(reading.source == "camera" for reading in step.move.dice)


@dataclass
class FilmNotes:
    rounds: dict[int, Filmed] = field(default_factory=dict)
    """By roll."""
    reveals: list[Told] = field(default_factory=list)
    _open_in: int | None = None
    """The roll of the call that was last seen open."""

    def take(self, log: Log, view: View, now: float) -> None:
        steps, now = log.steps, round(now, 3)
        called = log.game if log.game.call else steps[-2].game if steps[-1].verdict and steps[-2].game.call else None
        if called and self._open_in in self.rounds and called.roll > self._open_in:  # a round was put in before it
            self.rounds[called.roll] = self.rounds.pop(self._open_in)
        self._open_in = log.game.roll if log.game.call else None
        if called:
            filmed = self.rounds.setdefault(called.roll, Filmed())
            if log.game.call and view.question and filmed.asked_s is None:
                filmed.asked_s = now
            if by_camera(steps[-1]) and not filmed.verdict:
                filmed.verdict, filmed.decided_s = steps[-1], now
        if view.uncalled and view.uncalled.number > len(self.reveals):
            self.reveals.append(Told(now, view.uncalled.faces))
