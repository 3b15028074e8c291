"""Writing the journal. What cannot be written waits in memory, in order, until the disk returns."""

from __future__ import annotations

import sqlite3
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from tabletop.referee.events import Event
from tabletop.storage import codec
from tabletop.storage.archive import SCHEMA, Archive

_Transaction = list[tuple[str, tuple[object, ...]]]


class Journal:
    """One writer at a time. No method raises on a disk fault: `trouble` names it."""

    def __init__(self, path: Path) -> None:
        self.archive = Archive(path)
        self.trouble: str | None = None
        self._database: sqlite3.Connection | None = None
        self._waiting: deque[_Transaction] = deque()

    def append(self, game_id: str, events: Sequence[Event], at: float, void: bool = False) -> None:
        """One command's events, as one transaction."""
        count = (
            "INSERT INTO games (id, started, updated, events, void) VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) "
            "DO UPDATE SET updated = excluded.updated, events = events + excluded.events, void = excluded.void"
        )
        insert = "INSERT INTO events (game, at, kind, body) VALUES (?, ?, ?, ?)"
        rows: _Transaction = [(insert, (game_id, at, *codec.encode(event))) for event in events]
        self._waiting.append([(count, (game_id, at, at, len(events), void)), *rows])
        self.flush()

    def prefer(self, name: str, value: str) -> None:
        self._waiting.append([("INSERT OR REPLACE INTO preferences VALUES (?, ?)", (name, value))])
        self.flush()

    def flush(self) -> None:
        try:
            while self._waiting:
                with self._open() as database:
                    for statement, values in self._waiting[0]:
                        database.execute(statement, values)
                self._waiting.popleft()
            self.trouble = None
        except (sqlite3.Error, OSError) as error:
            self.trouble = getattr(error, "strerror", None) or str(error)
            self.close()

    def _open(self) -> sqlite3.Connection:
        if self._database is None:
            self.archive.path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(self.archive.path, timeout=0.2, check_same_thread=False)
            self._database.execute("PRAGMA journal_mode = WAL")
            self._database.execute("PRAGMA synchronous = FULL")
            if not self._database.execute("PRAGMA user_version").fetchone()[0]:
                self._database.executescript(SCHEMA)
        return self._database

    def close(self) -> None:
        if self._database is not None:
            self._database.close()
            self._database = None
