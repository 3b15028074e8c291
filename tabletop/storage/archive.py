"""Reading the stored games. Any thread or process may, while a game is being played."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from tabletop.referee.events import Event, Log
from tabletop.storage import codec, contents, dates
from tabletop.storage.contents import GameRows, Row
from tabletop.storage.database import DamagedError, JournalError, reading, size_of, version_of

__all__ = ["Archive", "JournalError", "Row", "StoredGame"]

_T = TypeVar("_T")
_GAMES = f"""
SELECT value, games.* FROM games LEFT JOIN preferences ON name = '{dates.PREFIX}' || id
WHERE NOT void ORDER BY number DESC
"""


@dataclass(frozen=True)
class StoredGame:
    number: int
    """From 1 with no gaps, in the order played. The clock cannot be trusted to order them."""
    id: str
    started: float
    updated: float
    events: int
    checksum: int | None = None
    """With `events`, it changes whenever the game does."""


class Archive:
    """Every method raises JournalError if the file cannot be read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.source: Path | None = path
        """The file that is read. Until a damaged journal has been mended it is the best backup, or none."""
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
            if (source := self.source) is None or not size_of(source):
                return nothing
        except OSError as error:
            raise JournalError(f"{self.path} cannot be read: {error.strerror}.") from error
        try:
            with reading(source) as database:
                return read(database) if contents.has_tables(database) else nothing
        except DamagedError:
            self.on_damage()
            raise

    def _listed(self, most: int | None, own_only: bool) -> list[StoredGame]:
        def newest_first(database: sqlite3.Connection) -> Iterator[StoredGame]:
            (count,) = database.execute("SELECT count(*) FROM games WHERE NOT void").fetchone()
            for later, (right_dates, *columns) in enumerate(database.execute(_GAMES)):
                game = contents.Heading(*columns)
                if not (own_only and game.brought_in):
                    started, updated = dates.corrected(game.started, game.updated, game.events, right_dates)
                    yield StoredGame(count - later, str(game.id), started, updated, int(game.events), game.checksum)

        with self._decoding():
            return self._read(lambda database: list(islice(newest_first(database), most)), [])

    def games(self, most: int | None = None) -> list[StoredGame]:
        """The newest first."""
        return self._listed(most, own_only=False)

    def on_table(self) -> list[StoredGame]:
        """The latest two that were played at this box, the newest first."""
        return self._listed(contents.ON_TABLE, own_only=True)

    def brought_in(self) -> set[str]:
        """The ids of the games that came from other boxes."""
        return self._read(lambda database: {game.id for game in contents.headings(database) if game.brought_in}, set())

    def fingerprint(self) -> object:
        """It differs after any game has changed, arrived, moved or been given another date."""

        def read(database: sqlite3.Connection) -> object:
            checksum = "checksum" if version_of(database) > 1 else "events"
            order = database.execute(f"SELECT total({checksum} * number) FROM games").fetchone()
            return contents.extent(database), order

        return self._read(read, None)

    def game_rows(self, game_id: str) -> GameRows:
        """Empty if there is no such game."""
        return self._read(lambda database: contents.read_game(database, game_id)[0], GameRows(game_id))

    def rows(self, game_id: str) -> list[Row]:
        return list(self.game_rows(game_id).rows)

    def log(self, game_id: str) -> Log:
        """Empty if there is no such game."""
        with self._decoding():
            return contents.fold_rows(self.rows(game_id))

    def events(self, game_id: str) -> list[Event]:
        """All that was stored, also what was undone, so this may hold dice that are hidden again."""
        with self._decoding():
            return [codec.decode(kind, body) for _, kind, body in self.rows(game_id)]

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
