"""Reading the stored games. Any thread or process may, while a game is being played."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tabletop.referee import moves
from tabletop.referee.events import Log, fold
from tabletop.storage import codec
from tabletop.storage.database import DamagedError, JournalError, reading, size_of, version_of

__all__ = ["Archive", "JournalError", "Row", "StoredGame"]

Row = tuple[float, str, str]
"""A stored event: its time, kind and body."""


@dataclass(frozen=True)
class StoredGame:
    number: int
    """From 1, in the order played. The clock cannot be trusted to order them."""
    id: str
    started: float
    updated: float
    events: int
    """How many it has, so this changes whenever the game does."""


def _fold(rows: Iterable[Row]) -> Log:
    log = fold(codec.decode(kind, body) for _, kind, body in rows)
    if log.steps and not isinstance(log.steps[0].move, moves.Start):
        raise ValueError("a game has lost its start")
    return log


class Archive:
    """Every method raises JournalError if the file cannot be read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.withheld = False
        """Set by the journal while it plays on without a file that it cannot use. Nothing is then read."""

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError, IndexError) as error:
            raise DamagedError(f"{self.path} is damaged: something stored in it makes no sense.") from error

    def _select(self, query: str, *values: object) -> list[Any]:
        try:
            if self.withheld or not size_of(self.path):
                return []
        except OSError as error:
            raise JournalError(f"{self.path} cannot be read: {error.strerror}.") from error
        with reading(self.path) as database:
            if not version_of(database) and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                return []
            return database.execute(query, values).fetchall()

    def games(self, most: int = -1) -> list[StoredGame]:
        """The newest first."""
        query = "SELECT number, id, started, updated, events FROM games WHERE NOT void ORDER BY number DESC LIMIT ?"
        with self._decoding():
            rows = self._select(query, most)
            return [StoredGame(n, str(key), float(start), float(end), int(size)) for n, key, start, end, size in rows]

    def rows(self, game_id: str) -> list[Row]:
        rows = self._select("SELECT at, kind, body FROM events WHERE game = ? ORDER BY number", game_id)
        with self._decoding():
            return [(float(at), kind, body) for at, kind, body in rows]

    def log(self, game_id: str) -> Log:
        """Empty if there is no such game."""
        with self._decoding():
            return _fold(self.rows(game_id))

    def standing_log(self, game: StoredGame) -> Log:
        """A listed game's, which is never empty."""
        if not (log := self.log(game.id)).steps:
            raise DamagedError(f"{self.path} is damaged: game {game.number} has lost its moves.")
        return log

    def checked_rows(self, game: StoredGame) -> list[Row]:
        """A game's rows, if they are all there and fold. Nobody may be adding to it."""
        rows = self.rows(game.id)
        with self._decoding():
            if len(rows) != game.events or not _fold(rows).steps:
                raise ValueError("a game has lost events")
        return rows

    def preferences(self) -> dict[str, str]:
        """Each value is JSON."""
        preferences = dict(self._select("SELECT name, value FROM preferences"))
        with self._decoding():
            for value in preferences.values():
                json.loads(value)
        return preferences
