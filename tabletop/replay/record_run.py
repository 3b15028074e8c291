"""One record's statements, made one by one to a referee."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from tabletop import rules
from tabletop.record import grammar
from tabletop.referee import commands, moves
from tabletop.referee.events import Log, Step
from tabletop.referee.referee import Referee
from tabletop.rules import Game, Note, RefusedError

if TYPE_CHECKING:
    from tabletop.replay.footage import Film

_IN_PLAY = {
    "players": "join Dee 3 after Ana",
    "rules": "change calza=off",
    "dice": "set Ben 3",
    "starter": "bid 3x4 by Ben",
}


@dataclass
class Filmed:
    """What the camera did about one call of a filmed game."""

    verdict: Step | None = None
    """Its first."""
    decided_s: float | None = None
    asked_s: float | None = None


@dataclass(frozen=True)
class _Before:
    """How things stood before a statement, for `undo`."""

    steps: int
    question: Note | None


class RecordRun:
    """A refused statement changes nothing."""

    def __init__(self) -> None:
        self.referee = Referee()
        self.question: Note | None = None
        self.filmed: dict[int, Filmed] = {}
        """By roll."""
        self._film: Film | None = None
        self._now = 0.0
        self._undoable: list[_Before] = []
        self._start = moves.Start(())
        self._headings: set[str] = set()
        self._bidding_began = False

    @property
    def game(self) -> Game:
        if not self.referee.log.steps:
            raise RefusedError("record-no-players")
        return self.referee.log.game

    def head(self, heading: grammar.Heading) -> None:
        """Start again under this heading, keeping any moves that came before the first bid."""
        keyword = heading.keyword
        if keyword != "players":
            self.game.in_progress()
        if keyword in self._headings or self._bidding_began or self._film:
            key = "record-twice" if keyword in self._headings else "record-too-late"
            raise RefusedError(key, keyword=keyword, instead=_IN_PLAY[keyword])
        start, referee = replace(self._start, **{heading.field: heading.value}), Referee()
        for move in (start, *(step.move for step in self.referee.log.steps[1:])):
            referee.do(move)
        self.referee, self._start, self._headings = referee, start, {*self._headings, keyword}

    def do(self, command: commands.Command) -> None:
        before = self._before()
        if isinstance(command, commands.Undo):
            self._undo()
            return
        # Without a film each picture is judged alone, so no later statement may rule on its dice.
        self.referee.hold(not self._film and not isinstance(command, commands.Judge))
        try:
            self.referee.do(command)
        except RefusedError as refusal:
            if refusal.why.key != "photo-no-dice":
                raise
            self._done(before, refusal.why)  # in a record that is a question, and no error
            return
        self._bidding_began |= isinstance(command, moves.PlaceBid)
        self._done(before, self._asked() if self._film or isinstance(command, commands.Judge) else None)

    def _before(self) -> _Before:
        if not self.referee.log.steps:
            raise RefusedError("record-no-players")
        return _Before(len(self.referee.log.steps), self.question)

    def _done(self, before: _Before, question: Note | None) -> None:
        self._undoable.append(before)
        self.question = question
        if self._film:
            self._note_camera()
        else:
            self.referee.resume(Log(self.referee.log.steps))

    def _asked(self) -> Note | None:
        question = self.referee.view().question
        return question.note if question else None

    def _undo(self) -> None:
        if not self._undoable:
            raise RefusedError("nothing-to-undo")
        before = self._undoable.pop()
        self.referee.take_back_to(before.steps)
        self.question = self._asked() if self._film else before.question
        if not self._film:
            self.referee.resume(Log(self.referee.log.steps))

    def take_in(self, other: Referee) -> None:
        """One statement's worth of what a video showed to another referee of this call."""
        before, question = self._before(), other.view().question
        self.referee.resume(self.referee.log.then(other.log.steps[-1]) if other.log.verdicts else self.referee.log)
        self._done(before, question.note if question else None)

    def may_film(self) -> None:
        self.game.in_progress()
        if self._film or self._bidding_began:
            raise RefusedError("record-film-place")

    def start_film(self, film: Film) -> None:
        self._film = film
        self.referee.hold(False)

    def watch_until(self, time: float) -> None:
        if self._film is None:
            raise RefusedError("record-no-film")
        if time < self._now:
            raise RefusedError("record-time-falls", time=f"{time:g}", before=f"{self._now:g}")
        while self._look(self._film, time):
            pass
        self._now = time

    def watch_on(self) -> None:
        """After the last statement, a call that is still open has the rest of the film."""
        while self._film and self.game.call and self._look(self._film, math.inf):
            pass

    def _look(self, film: Film, until: float) -> bool:
        steps = len(self.referee.log.steps)
        if (time := film.look_once(self.referee, until)) is None:
            return False
        if len(self.referee.log.steps) > steps:
            self._undoable.append(_Before(steps, None))
        self._now, self.question = max(time, self._now), self._asked()
        self._note_camera()
        return True

    def _note_camera(self) -> None:
        steps, now = self.referee.log.steps, round(self._now, 3)
        if self.question and (filmed := self.filmed.setdefault(self.game.roll, Filmed())).asked_s is None:
            filmed.asked_s = now
        if _by_camera(steps[-1]) and not (filmed := self.filmed.setdefault(steps[-2].game.roll, Filmed())).verdict:
            filmed.verdict, filmed.decided_s = steps[-1], now

    def recount(self, count: int) -> None:
        """The table's own count settles an open call, or replaces a verdict of the camera's that it contradicts."""
        if self.game.call:
            self.do(moves.GiveCount(count))
            return
        steps = self.referee.log.steps
        ruled = next((index for index in reversed(range(len(steps))) if steps[index].verdict), None)
        if ruled is None:
            rules.open_call(self.game)
            return
        _, by_eye = rules.settle(steps[ruled - 1].game, count)
        verdict = steps[ruled].verdict
        if _by_camera(steps[ruled]) and verdict and (verdict.player, verdict.change) != (by_eye.player, by_eye.change):
            again = [moves.GiveCount(count), *(step.move for step in steps[ruled + 1 :])]
            trial = Referee(Log(steps[:ruled]))
            for move in again:  # what was logged since may not be legal any more, and then nothing changes
                trial.do(move)
            self.referee.take_back_to(ruled)
            for move in again:
                self.referee.do(move)


def _by_camera(step: Step) -> bool:
    return isinstance(step.move, moves.Counted) and any(reading.source == "camera" for reading in step.move.dice)
