"""Running game records through the referee."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tabletop.record import grammar, statements
from tabletop.referee import commands, decide, moves
from tabletop.referee.events import Log, Step
from tabletop.referee.learning import Learning
from tabletop.referee.referee import Referee
from tabletop.replay.filmed import Filmed, FilmNotes
from tabletop.replay.record_run import RecordRun
from tabletop.rules import Game, Note, RefusedError, note
from tabletop.storage.textfile import TextFileError, read_text

if TYPE_CHECKING:
    from tabletop.replay.footage import Footage


@dataclass(frozen=True)
class Replayed:
    """A record as its last good statement left it."""

    log: Log
    question: Note | None = None
    """What the table would be asked about the call that a photo, a video or the film left open."""
    error: Note | None = None
    line: int | None = None
    """The error's, unless the file could not be read."""
    notes: FilmNotes = field(default_factory=FilmNotes)

    @property
    def filmed(self) -> dict[int, Filmed]:
        """By roll."""
        return self.notes.rounds


def _just_called(game: Game) -> Referee:
    """A referee that knows nothing of this call but that it has been made."""
    decide.require_call(game)
    call = game.call
    assert call
    names = tuple(player.name for player in game.players)
    referee = Referee(Log((Step(moves.Start(names), replace(game, call=None)),)))
    referee.log = referee.log.then(Step(moves.MakeCall(call.kind, call.caller), game))
    return referee


def _at_seat(game: Game, seat: int) -> str:
    if seat > len(game.players):
        raise RefusedError("photo-no-such-seat", seat=seat)
    return game.players[seat - 1].name


class Replayer:
    """Keep one for many records: it loads the reader once, and only for a record that has pictures."""

    def replay_file(self, path: Path) -> Replayed:
        try:
            return self.replay(read_text(path, grammar.MOST_KB), path.parent)
        except TextFileError as error:
            return Replayed(Log(), error=note("record-bad-file", cause=str(error)))

    def replay(self, text: str, folder: Path = Path()) -> Replayed:
        """Pictures are looked for from `folder`."""
        run, made = RecordRun(), 0
        for line, typed in enumerate(text.split("\n"), 1):
            try:
                if not typed.strip() or (statement := grammar.parse_statement(typed)) is None:
                    continue
                if (made := made + 1) > grammar.MOST_STATEMENTS:
                    raise RefusedError("record-too-long", most=grammar.MOST_STATEMENTS)
                self._make(statement, run, folder)
            except RefusedError as refusal:
                return Replayed(run.referee.log, run.question, refusal.why, line, run.notes)
        if not made:
            return Replayed(Log(), error=note("record-no-players"), line=1)
        run.watch_on()
        return Replayed(run.referee.log, run.question, notes=run.notes)

    def _make(self, statement: statements.Statement, run: RecordRun, folder: Path) -> None:
        match statement:
            case statements.Heading():
                run.head(statement)
            case statements.At(time, made):
                run.watch_until(time)
                self._make(made, run, folder)
            case statements.Recount(count, unseen):
                run.recount(moves.GiveCount(count, unseen))
            case moves.JudgePass() if run.filming:
                run.recount(statement)
            case statements.AboutDie():
                run.tell(statement)
            case statements.Holds():
                run.hold_dice(statement)
            case commands.TrustCamera() | commands.Deny() | commands.NameHand():
                run.answer(statement)
            case statements.Photo() | statements.Video() | statements.Film():
                self._look(statement, folder, run)
            case _:
                run.do(statement)

    @cached_property
    def _footage(self) -> Footage:
        from tabletop.replay.footage import Footage

        return Footage()

    def _look(self, shot: statements.Photo | statements.Video | statements.Film, folder: Path, run: RecordRun) -> None:
        from tabletop.vision.pictures import PictureError

        path = folder / shot.path.replace("\\", "/")  # a record typed on Windows
        try:
            if isinstance(shot, statements.Film):
                run.may_film()
                run.start_film(self._footage.film(path, shot))
                run.referee.learning = Learning(emblem=shot.emblem)
            elif isinstance(shot, statements.Video):
                referee = _just_called(run.game)
                referee.learning = Learning(emblem=shot.emblem)
                self._footage.video(path, shot, referee)
                run.take_in(referee)
            else:
                decide.require_call(run.game)
                owner = _at_seat(run.game, shot.seat) if shot.seat else None
                run.referee.learning = Learning(emblem=shot.emblem, log=run.referee.log)
                run.do(commands.Judge(self._footage.photo(path, shot.die_px, shot.emblem), owner=owner))
        except PictureError as error:
            raise RefusedError("record-bad-file", cause=str(error)) from error
