"""A note, in a file of its own, of the last thing that was stored.

SQLite takes a damaged write-ahead log for a shorter one. Only this note shows that moves are missing.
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

_VERSION = 1
_LENGTH = 512
"""Always the same and within one sector, so that it is overwritten in place."""


class LastWrite(NamedTuple):
    game: str = ""
    events: int = 0
    entry: str = ""
    revision: int = 0

    def is_in(self, database: sqlite3.Connection) -> bool:
        game = database.execute("SELECT 1 FROM games WHERE id = ? AND events >= ?", (self.game, self.events))
        entry = dict(contents.entries(database)).get(self.entry, contents.Entry(""))
        return bool(game.fetchone() or not self.game) and entry.revision >= self.revision


class LastWriteFile:
    """A fault here only leaves a loss unnoticed, so none is raised."""

    def __init__(self, journal: Path) -> None:
        self._path = journal.with_suffix(".last-write")

    def read(self) -> LastWrite:
        with suppress(OSError, ValueError, TypeError):
            checksum, _, line = self._path.read_bytes().strip().partition(b" ")
            version, *fields = json.loads(line)
            if int(checksum) == zlib.crc32(line) and version == _VERSION:
                return LastWrite(*fields)
        return LastWrite()

    def write(self, last: LastWrite) -> None:
        line = json.dumps([_VERSION, *last]).encode()
        with suppress(OSError), os.fdopen(os.open(self._path, os.O_WRONLY | os.O_CREAT, 0o666), "wb") as file:
            file.write((b"%d %s" % (zlib.crc32(line), line)).ljust(_LENGTH))

    def sync(self) -> None:
        with suppress(OSError), self._path.open("r+b") as file:
            os.fsync(file.fileno())
