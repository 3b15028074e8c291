"""One record's statements, made one by one to a referee."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from tabletop.record.statements import AboutDie, Heading, Holds
from tabletop.referee import commands, decide, moves
from tabletop.referee.events import Log
from tabletop.referee.known_dice import same_place
from tabletop.referee.referee import Referee
from tabletop.referee.rewriting import Steps, followed_by, last_index, shared_steps
from tabletop.replay.filmed import FilmNotes, by_camera
from tabletop.rules import Game, Note, RefusedError
from tabletop.vision.die import Die

if TYPE_CHECKING:
    from tabletop.replay.footage import Film

_IN_PLAY = {
    "players": "join Dee 3 after Ana",
    "rules": "change calza=off",
    "dice": "set Ben 3",
    "starter": "bid 3x4 by Ben",
    "computers": "join Dee 3 after Ana computer=expert",
}
_ASKED_IN_A_RECORD = "photo-no-dice", "photo-of-a-part"
"""A live table is refused such a photograph. In a record it is a question, and no error."""


@dataclass(frozen=True)
class _Before:
    """How things stood before a statement, for `undo`."""

    shared: int
    """How many steps it left as they were."""
    replaced: Steps
    question: Note | None


class RecordRun:
    """A refused statement changes nothing."""

    def __init__(self) -> None:
        self._held_dice: dict[tuple[int, int], tuple[int, ...]] = {}
        """What `holds` has given, by roll and seat."""
        self.referee = Referee()
        self.question: Note | None = None
        self.notes = FilmNotes()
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

    def head(self, heading: Heading) -> None:
        """Start again under this heading, keeping any moves that came before the first bid."""
        keyword = heading.keyword
        if keyword != "players":
            self.game.in_progress()
        if keyword in self._headings or self._bidding_began or self._film:
            key = "record-twice" if keyword in self._headings else "record-too-late"
            raise RefusedError(key, keyword=keyword, instead=_IN_PLAY[keyword])
        value = heading.value
        if keyword == "computers":
            levels = {self.referee.log.steps[0].game.player(name).seat: level for name, level in value}
            value = tuple(levels.get(seat) for seat in range(1, len(self._start.names) + 1))
        start, referee = replace(self._start, **{heading.field: value}), Referee(secret_hands=self._secret_hands)
        for move in (start, *(step.move for step in self.referee.log.steps[1:])):
            referee.do(move)
        self.referee, self._start, self._headings = referee, start, {*self._headings, keyword}

    def do(self, command: commands.Command) -> None:
        before = self._before()
        if isinstance(command, commands.Undo):
            self._undo()
            return
        # Without a film each picture is judged alone, so no later statement may rule on its dice.
        about_dice = isinstance(command, commands.Judge | commands.Answer | commands.Correction)
        self.referee.hold(not self._film and not about_dice)
        try:
            if not self._film and isinstance(command, moves.Move):  # nobody's press is out of place in a typed record
                self.referee.append(command)
            else:
                self.referee.do(command)
        except RefusedError as refusal:
            if refusal.why.key not in _ASKED_IN_A_RECORD:
                raise
            self._done(before, refusal.why)
            return
        self._bidding_began |= isinstance(command, moves.PlaceBid | moves.Pass | moves.EndRound)
        self._done(before, self._asked() if about_dice and self.game.call else None)
        if isinstance(command, moves.SetDirection):  # like a heading, it is no step of undo
            self._undoable.pop()

    def _before(self) -> Steps:
        if not self.referee.log.steps:
            raise RefusedError("record-no-players")
        return self.referee.log.steps

    def _remember(self, before: Steps) -> None:
        shared = shared_steps(before, self.referee.log.steps)
        self._undoable.append(_Before(shared, before[shared:], self.question))

    def _done(self, before: Steps, question: Note | None) -> None:
        self._remember(before)
        if self._film:
            self._note_camera()
        else:
            self.referee.resume(Log(self.referee.log.steps))
        self.question = question or (self.question if self._film else None)

    def _asked(self) -> Note | None:
        question = self.referee.view().question
        return question.note if question else None

    def _undo(self) -> None:
        if not self._undoable:
            raise RefusedError("nothing-to-undo")
        before, steps = self._undoable.pop(), self.referee.log.steps
        self.referee.rewind(steps[: before.shared] + before.replaced)
        self._keep_direction(steps[before.shared :])
        self.question = self._asked() if self._film else before.question
        if not self._film:
            self.referee.resume(Log(self.referee.log.steps))

    def _keep_direction(self, taken_back: Steps) -> None:
        """A direction given since the undone statement stands, unless its round or its house rule went with that."""
        for step in taken_back:
            if isinstance(step.move, moves.SetDirection) and step.game.roll == self.game.roll:
                with suppress(RefusedError):
                    self.referee.append(step.move)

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
        """After the last statement, the rest of the film may hold a verdict, or rounds that nobody logged."""
        while self._film and not self.game.winner and self._look(self._film, math.inf):
            pass

    def _look(self, film: Film, until: float) -> bool:
        steps = self.referee.log.steps
        if (time := film.look_once(self.referee, until)) is None:
            return False
        if self.referee.log.steps is not steps:
            self._remember(steps)
        self._now = max(time, self._now)
        self._note_camera()
        return True

    def _note_camera(self) -> None:
        view = self.referee.view()
        self.question = view.question.note if view.question else None
        self.notes.take(self.referee.log, view, self._now)

    def recount(self, count: moves.GiveCount | moves.JudgePass) -> None:
        """The table's own count settles an open call, or replaces a verdict of the camera's that it contradicts."""
        steps = self.referee.log.steps
        ruled = last_index(steps, lambda step: step.verdict)
        if self.game.call or not (verdict := steps[ruled].verdict):
            self.do(count)
            return
        if not verdict.call:
            return
        by_eye = decide.play(steps[ruled - 1].game, count)
        if by_camera(steps[ruled]) and by_eye.game != steps[ruled].game:
            self.referee.rewind(followed_by((*steps[:ruled], by_eye), steps[ruled + 1 :]))

    @property
    def filming(self) -> bool:
        return self._film is not None

    def tell(self, told: AboutDie) -> None:
        """A die that a film's camera has not found this time needs no correction, unless it has a face."""
        view = self.referee.view()
        dice = view.ruling.dice if view.ruling else self.referee.position.open_call.dice
        place = Die(told.x, told.y, max((reading.die.size for reading in dice), default=0), ())
        there = next((reading for reading in dice if same_place(reading.die, place)), None)
        if isinstance(told.word, int):
            added = commands.AddDie(told.word, told.x, told.y, told.owner)
            self.answer(commands.CorrectDie(there.id, told.word) if there else added)
        elif there:
            no_die, in_play = commands.CorrectDie(there.id, None), commands.SayInPlay((there.id,), told.word == "in")
            self.answer(no_die if told.word == "none" else in_play)
        elif not self._film:
            raise RefusedError("no-such-die")

    def answer(self, answer: commands.Answer | commands.Correction) -> None:
        """The camera of a film may have ruled without asking what the table was once asked."""
        if self._film and isinstance(answer, commands.AddDie) and not self.game.call:
            return
        try:
            self.do(answer)
        except RefusedError as refusal:
            if not self._film or refusal.why.key not in ("nothing-to-confirm", "no-dice-to-correct"):
                raise

    def hold_dice(self, holds: Holds) -> None:
        player = self.game.acting(holds.name)
        if not player.computer or len(holds.faces) != player.dice:
            raise RefusedError("record-not-its-hand", name=player.name)
        self._held_dice[self.game.roll, player.seat] = holds.faces

    def _secret_hands(self, game: Game) -> dict[str, tuple[int, ...]]:
        return {p.name: self._held_dice.get((game.roll, p.seat), ())[: p.dice] for p in game.playing if p.computer}
