"""The journal's tables, and reading them. Any thread or process may read while a game is being played."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tabletop.referee.events import Log, fold
from tabletop.storage import codec

VERSION = 1
SCHEMA = f"""
BEGIN;
CREATE TABLE games (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    started REAL NOT NULL,
    updated REAL NOT NULL,
    events INTEGER NOT NULL,
    void INTEGER NOT NULL DEFAULT 0  -- its start was undone
);
CREATE TABLE events (
    number INTEGER PRIMARY KEY,
    game TEXT NOT NULL REFERENCES games (id),
    at REAL NOT NULL,
    kind TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX events_by_game ON events (game);
CREATE TABLE preferences (name TEXT PRIMARY KEY, value TEXT NOT NULL);
PRAGMA user_version = {VERSION};
COMMIT;
"""


class JournalError(Exception):
    """The stored games cannot be used. The message names the cause and the next step."""


@dataclass(frozen=True)
class StoredGame:
    number: int
    """From 1, in the order played. The clock cannot be trusted to order them."""
    id: str
    started: float
    updated: float
    events: int
    """How many it has, so this changes whenever the game does."""


class Archive:
    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(f"{self.path.absolute().as_uri()}?mode=ro", uri=True)) as database:
                if (version := database.execute("PRAGMA user_version").fetchone()[0]) > VERSION:
                    raise JournalError(f"{self.path} is from a newer Tabletop (format {version}). Upgrade to open it.")
                yield database
        except (sqlite3.Error, ValueError) as error:
            raise JournalError(f"{self.path} cannot be read: {error}.") from error

    def games(self, most: int = -1) -> list[StoredGame]:
        """The newest first."""
        if not self.path.exists():
            return []
        query = "SELECT number, id, started, updated, events FROM games WHERE NOT void ORDER BY number DESC LIMIT ?"
        with self._reading() as database:
            return [StoredGame(*row) for row in database.execute(query, (most,))]

    def log(self, game_id: str) -> Log:
        """Empty if there is no such game."""
        if not self.path.exists():
            return Log()
        with self._reading() as database:
            rows = database.execute("SELECT kind, body FROM events WHERE game = ? ORDER BY number", (game_id,))
            return fold(codec.decode(kind, body) for kind, body in rows)

    def preferences(self) -> dict[str, str]:
        if not self.path.exists():
            return {}
        with self._reading() as database:
            return dict(database.execute("SELECT name, value FROM preferences"))
