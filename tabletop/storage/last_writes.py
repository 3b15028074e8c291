"""A note, in a file of its own, of how far each game and entry had got when it was last written.

SQLite takes a damaged write-ahead log for a shorter one, and a backup may be old. Only this note shows what is gone.
Its first line names everything, and each later line one change. Every line starts with its checksum.
"""

from __future__ import annotations

import json
import os
import sqlite3
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Literal

from tabletop.storage import contents
from tabletop.storage.contents import ENTRY, Inventory

State = Literal["won", "unfinished", "void", "edited", "uncounted"]
_UNKNOWN = "?"
"""It stands for the games that a garbled note may have named."""
_MOST_LINES, _MOST_PROVED = 1000, 10


class LastWrites:
    """A fault in its file only leaves a loss uncounted, so none is raised."""

    def __init__(self, journal: Path) -> None:
        self._path = journal.with_suffix(".last-write")
        self.marks: dict[str, tuple[int, State]] = {}
        self._names_last = self._names_all = False
        """A garbled note does neither, and version 2's named only the last game and entry."""
        self._unwritten: list[str] = []
        self._lacking: dict[str, State] = {}
        self._lines = _MOST_LINES
        with suppress(OSError, ValueError):
            for line in (lines := self._path.read_bytes().strip().split(b"\n")):
                checksum, _, text = line.partition(b" ")
                match int(checksum) == zlib.crc32(text) and json.loads(text):
                    case dict(marks):
                        self.marks.update(marks)
                    case [1, game, events, name, revision]:
                        self.marks = {game: (events, "won"), ENTRY + name: (revision, "edited")}
                    case _:
                        return
            self._names_last, self._names_all = True, text.startswith(b"{")
            self._lines = len(lines) if self._names_all else _MOST_LINES

    def note(self, name: str, count: int, state: State) -> None:
        self.marks[name] = count, state
        self._unwritten.append(name)
        self._lacking.pop(name, None)

    def adopt(self, stored: sqlite3.Connection, held: Inventory) -> None:
        """Note what is held and was never noted. A garbled count would later pass for a loss, so a few are read."""
        unnoted = [name for name, count in held.items() if count > self.marks.get(name, (0,))[0]]
        for name in unnoted:
            with suppress(ValueError, sqlite3.Error):
                void = len(unnoted) <= _MOST_PROVED and contents.read_game(stored, name).void
                self.note(name, held[name], "edited" if name.startswith(ENTRY) else "void" if void else "won")

    def compare(self, stored: sqlite3.Connection, was_damaged: bool) -> dict[str, State]:
        """What was written and is not stored. A game that only a garbled list leaves out is still there."""
        held = contents.inventory(stored)
        short = (name for name, (count, _) in self.marks.items() if count > held.get(name, 0))
        self._lacking = {
            name: self.marks[name][1] for name in short if name in held or not contents.heading_of(stored, name)
        }
        if (was_damaged and not self._names_last) or ({*self._lacking.values()} - {"edited"} and not self._names_all):
            self.note(_UNKNOWN, 1, "uncounted")
            self._lacking[_UNKNOWN] = "uncounted"
        self._names_last = self._names_all = True
        self.adopt(stored, held)
        return self._lacking

    def write_off(self) -> None:
        """Forget what was found lacking. Until then, every start tells of it again."""
        for name in [*self._lacking]:
            self.note(name, 0, "void")

    def write(self) -> None:
        afresh = self._lines >= _MOST_LINES
        text = json.dumps(self.marks if afresh else {name: self.marks[name] for name in self._unwritten}).encode()
        try:
            with self._path.open("wb" if afresh else "ab") as file:
                file.write(b"%d %s\n" % (zlib.crc32(text), text))
            self._unwritten, self._lines = [], 1 if afresh else self._lines + 1
        except OSError:
            self._lines = _MOST_LINES

    def sync(self) -> None:
        with suppress(OSError), self._path.open("r+b") as file:
            os.fsync(file.fileno())
