"""A note, in a file of its own, of how much has been stored.

SQLite takes a damaged write-ahead log for a shorter one, and a backup may be old. Only this note shows what is gone.
"""

from __future__ import annotations

import json
import os
import sqlite3
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tabletop.storage import contents
from tabletop.storage.contents import Extent

_VERSION = 2
_LENGTH = 512
"""Always the same and within one sector, so that it is overwritten in place."""


class LastWrite(NamedTuple):
    extent: Extent = Extent()
    won: bool = False
    """Whether the last move ended a game."""
    counted: bool = True
    """False if nothing says how many games there were, so that `extent` is only the least."""


class LastWriteFile:
    """A fault here only leaves a loss uncounted, so none is raised."""

    def __init__(self, journal: Path) -> None:
        self._path = journal.with_suffix(".last-write")

    def read(self, stored: sqlite3.Connection) -> LastWrite:
        """The first version named the last game and entry alone, which are looked for in `stored`."""
        try:
            checksum, _, line = self._path.read_bytes().strip().partition(b" ")
            fields = json.loads(line) if int(checksum) == zlib.crc32(line) else None
        except (OSError, ValueError):
            fields = None
        match fields:
            case [2, events, edits, games, won]:
                return LastWrite(Extent(events, edits, games), won)
            case [1, game_id, events, name, revision]:
                game = next((game for game in contents.headings(stored) if game.id == game_id), None)
                entry, held = dict(contents.entries(stored)).get(name, contents.Entry("")), contents.extent(stored)
                events, edits = max(events - (game.events if game else 0), 0), max(revision - entry.revision, 0)
                least = Extent(held.events + events, held.edits + edits, held.games)
                return LastWrite(least, counted=not events)
        return LastWrite(counted=False)

    def write(self, last: LastWrite) -> None:
        line = json.dumps([_VERSION, *last.extent, last.won]).encode()
        with suppress(OSError), os.fdopen(os.open(self._path, os.O_WRONLY | os.O_CREAT, 0o666), "wb") as file:
            file.write((b"%d %s" % (zlib.crc32(line), line)).ljust(_LENGTH))

    def sync(self) -> None:
        with suppress(OSError), self._path.open("r+b") as file:
            os.fsync(file.fileno())
