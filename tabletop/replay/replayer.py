"""Running game records through the referee."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tabletop.record import grammar
from tabletop.referee import commands, moves
from tabletop.referee.events import Log
from tabletop.referee.referee import Referee
from tabletop.rules import Game, Note, RefusedError, note, open_call
from tabletop.storage.textfile import TextFileError, read_text

if TYPE_CHECKING:
    from tabletop.replay.footage import Footage

_IN_PLAY = {
    "players": "join Dee 3 after Ana",
    "rules": "change calza=off",
    "dice": "set Ben 3",
    "starter": "bid 3x4 by Ben",
}


@dataclass(frozen=True)
class Replayed:
    """A record as its last good statement left it."""

    log: Log
    question: Note | None = None
    """What the table would be asked about the photo or video that left the call open."""
    error: Note | None = None
    line: int | None = None
    """The error's, unless the file could not be read."""


class _RecordRun:
    """One record's referee. A refused statement changes nothing."""

    def __init__(self) -> None:
        self.referee = Referee()
        self.questions: list[Note | None] = [None]
        """One for each step."""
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
        if keyword in self._headings or self._bidding_began:
            key = "record-twice" if keyword in self._headings else "record-too-late"
            raise RefusedError(key, keyword=keyword, instead=_IN_PLAY[keyword])
        start, referee = replace(self._start, **{heading.field: heading.value}), Referee()
        for move in (start, *(step.move for step in self.referee.log.steps[1:])):
            referee.do(move)
        self.referee, self._start, self._headings = referee, start, {*self._headings, keyword}

    def do(self, command: commands.Command) -> None:
        if not self.referee.log.steps:
            raise RefusedError("record-no-players")
        self.referee.do(command)
        self._bidding_began |= isinstance(command, moves.PlaceBid)
        if isinstance(command, commands.Undo):
            self.questions.pop()
        else:
            question = self.referee.view().question if isinstance(command, commands.Judge) else None
            self.questions.append(question.note if question else None)
        # Each picture is judged alone, so its dice must not settle a later call.
        self.referee.resume(Log(self.referee.log.steps))


class Replayer:
    """Keep one for many records: it loads the reader once, and only for a record that has a photo or a video."""

    def replay_file(self, path: Path) -> Replayed:
        try:
            return self.replay(read_text(path, grammar.MOST_KB), path.parent)
        except TextFileError as error:
            return Replayed(Log(), error=note("record-bad-file", cause=str(error)))

    def replay(self, text: str, folder: Path = Path()) -> Replayed:
        """Pictures are looked for from `folder`."""
        table, statements = _RecordRun(), 0
        for line, typed in enumerate(text.split("\n"), 1):
            try:
                if not typed.strip() or (statement := grammar.parse_statement(typed)) is None:
                    continue
                if (statements := statements + 1) > grammar.MOST_STATEMENTS:
                    raise RefusedError("record-too-long", most=grammar.MOST_STATEMENTS)
                if isinstance(statement, grammar.Heading):
                    table.head(statement)
                elif isinstance(statement, grammar.Photo | grammar.Video):
                    table.do(self._look(statement, folder, table.game))
                else:
                    table.do(statement)
            except RefusedError as refusal:
                return Replayed(table.referee.log, table.questions[-1], refusal.why, line)
        if not statements:
            return Replayed(Log(), error=note("record-no-players"), line=1)
        return Replayed(table.referee.log, table.questions[-1])

    @cached_property
    def _footage(self) -> Footage:
        from tabletop.replay.footage import Footage

        return Footage()

    def _look(self, shot: grammar.Photo | grammar.Video, folder: Path, game: Game) -> commands.Judge:
        from tabletop.vision.pictures import PictureError

        open_call(game)
        path = folder / shot.path.replace("\\", "/")  # a record typed on Windows
        try:
            if isinstance(shot, grammar.Photo):
                return self._footage.photo(path, shot.die_px, shot.emblem)
            return self._footage.video(path, shot.at, shot.die_px, game, shot.emblem)
        except PictureError as error:
            raise RefusedError("record-bad-file", cause=str(error)) from error
