"""Reading the stored games. Any thread or process may, while a game is being played."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from tabletop.referee.events import Log
from tabletop.storage import contents, dates
from tabletop.storage.contents import GameRows, Row
from tabletop.storage.database import DamagedError, JournalError, reading, size_of

__all__ = ["Archive", "JournalError", "Row", "StoredGame"]

_T = TypeVar("_T")
_GAMES = f"""
SELECT id, started, updated, events, value FROM games LEFT JOIN preferences ON name = '{dates.PREFIX}' || id
WHERE NOT void ORDER BY number DESC LIMIT ?
"""


@dataclass(frozen=True)
class StoredGame:
    number: int
    """From 1 with no gaps, in the order played. The clock cannot be trusted to order them."""
    id: str
    started: float
    updated: float
    events: int
    """How many it has, so this changes whenever the game does."""


class Archive:
    """Every method raises JournalError if the file cannot be read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.withheld = False
        """Set by the journal while it plays on without a file that it cannot use. Nothing is then read."""
        self.on_damage: Callable[[], None] = lambda: None
        """Called when the file turns out not to hold what was written."""

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError) as error:
            raise DamagedError(f"{self.path} is damaged: something stored in it makes no sense.") from error

    def _read(self, read: Callable[[sqlite3.Connection], _T], nothing: _T) -> _T:
        try:
            if self.withheld or not size_of(self.path):
                return nothing
        except OSError as error:
            raise JournalError(f"{self.path} cannot be read: {error.strerror}.") from error
        try:
            with reading(self.path) as database:
                return read(database) if contents.has_tables(database) else nothing
        except DamagedError:
            self.on_damage()
            raise

    def games(self, most: int = -1) -> list[StoredGame]:
        """The newest first."""

        def read(database: sqlite3.Connection) -> list[StoredGame]:
            (count,) = database.execute("SELECT count(*) FROM games WHERE NOT void").fetchone()
            listed = enumerate(database.execute(_GAMES, (most,)))
            with self._decoding():
                return [
                    StoredGame(count - n, str(key), *dates.corrected(started, updated, events, entry), int(events))
                    for n, (key, started, updated, events, entry) in listed
                ]

        return self._read(read, [])

    def game_rows(self, game_id: str) -> GameRows:
        """Empty if there is no such game."""
        return self._read(lambda database: contents.read_game(database, game_id)[0], GameRows(game_id))

    def rows(self, game_id: str) -> list[Row]:
        return list(self.game_rows(game_id).rows)

    def log(self, game_id: str) -> Log:
        """Empty if there is no such game."""
        with self._decoding():
            return contents.fold_rows(self.rows(game_id))

    def standing_log(self, game: StoredGame) -> Log:
        """A listed game's, which is never empty."""
        try:
            log = self.log(game.id)
        except DamagedError:
            log = Log()
        if not log.steps:
            raise DamagedError(f"{self.path} is damaged: game {game.number} has lost its moves, or one has changed.")
        return log

    def preferences(self) -> dict[str, str]:
        """Every entry. Each value is JSON."""
        return self._read(lambda database: {name: entry.value for name, entry in contents.entries(database)}, {})
