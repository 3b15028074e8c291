"""A note, in a file of its own, of how much has been stored.

SQLite takes a damaged write-ahead log for a shorter one, and a backup may be old. Only this note shows what is gone.
"""

from __future__ import annotations

import json
import os
import sqlite3
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tabletop.storage import contents
from tabletop.storage.contents import Extent, GameRows

_VERSION = 2
_WINS = 5
_LENGTH = 512
"""Always the same and within one sector, so that it is overwritten in place."""


class LastWrite(NamedTuple):
    extent: Extent = Extent()
    wins: Mapping[str, int] = {}
    """The latest finished games, each with its number of events."""
    counted: bool = True
    """False if nothing says how many games there were, so that `extent` is only the least."""

    def after(self, game: GameRows, events: int, won: bool) -> LastWrite:
        """`game` ends with so many new events."""
        wins = [win for win in self.wins.items() if win[0] != game.id] + [(game.id, len(game.rows))] * won
        more = Extent(events=events, games=(len(game.rows) == events) - game.void)
        return LastWrite(self.extent.plus(more), dict(wins[-_WINS:]), self.counted)


class LastWriteFile:
    """A fault here only leaves a loss uncounted, so none is raised."""

    def __init__(self, journal: Path) -> None:
        self._path = journal.with_suffix(".last-write")

    def read(self, stored: sqlite3.Connection) -> LastWrite:
        """The first version named the last game and entry alone, which are looked for in `stored`."""
        try:
            checksum, _, line = self._path.read_bytes()[:_LENGTH].strip().partition(b" ")
            fields = json.loads(line) if int(checksum) == zlib.crc32(line) else None
        except (OSError, ValueError):
            fields = None
        match fields:
            case [2, events, edits, games, dict(wins)]:
                return LastWrite(Extent(events, edits, games), wins)
            case [1, game_id, events, name, revision]:
                game = next((game for game in contents.headings(stored) if game.id == game_id), None)
                entry, held = dict(contents.entries(stored)).get(name, contents.Entry("")), contents.extent(stored)
                events, edits = max(events - (game.events if game else 0), 0), max(revision - entry.revision, 0)
                least = Extent(held.events + events, held.edits + edits, held.games)
                return LastWrite(least, counted=not events)
        return LastWrite(counted=False)

    def write(self, last: LastWrite) -> None:
        line = json.dumps([_VERSION, *last.extent, last.wins]).encode()
        with suppress(OSError), os.fdopen(os.open(self._path, os.O_WRONLY | os.O_CREAT, 0o666), "wb") as file:
            file.write((b"%d %s" % (zlib.crc32(line), line)).ljust(_LENGTH))

    def sync(self) -> None:
        with suppress(OSError), self._path.open("r+b") as file:
            os.fsync(file.fileno())
