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

from tabletop.rules import Note, note
from tabletop.storage import contents
from tabletop.storage.contents import Extent, GameRows

_VERSION = 2
_WINS = 5
_LENGTH = 512
"""Always the same and within one sector, so that it is overwritten in place."""


class LastWrite:
    """A fault in its file only leaves a loss uncounted, so none is raised."""

    def __init__(self, journal: Path) -> None:
        self._path = journal.with_suffix(".last-write")
        self.extent = Extent()
        self._counted = False
        """False if nothing says how many games there were, so that `extent` is only the least."""
        self._wins: dict[str, int] = {}
        """The latest finished games, each with its number of events."""
        self._gone = Extent()
        """What has been written off since the last win, so that a second mending cannot make light of it."""

    def read(self, stored: sqlite3.Connection) -> None:
        """The first version named the last game and entry alone, which are looked for in `stored`."""
        try:
            checksum, _, line = self._path.read_bytes()[:_LENGTH].strip().partition(b" ")
            fields = json.loads(line) if int(checksum) == zlib.crc32(line) else None
        except (OSError, ValueError):
            return
        match fields:
            case [2, events, edits, games, dict(wins)]:
                self.extent, self._wins, self._counted = Extent(events, edits, games), wins, True
            case [1, game_id, events, name, revision]:
                game, entry = contents.heading_of(stored, game_id), contents.entries(stored).get(name)
                lacking = Extent(events, revision).beyond(
                    Extent(game.events if game else 0, entry.revision if entry else 0)
                )
                self.extent, self._counted = contents.extent(stored).plus(lacking), not lacking.events

    def add_events(self, game: GameRows, events: int, won: bool) -> None:
        """`game` ends with so many new events."""
        self.extent = self.extent.plus(Extent(events=events, games=(len(game.rows) == events) - game.void))
        self._wins.pop(game.id, None)
        if won:
            self._wins = dict([*self._wins.items(), (game.id, len(game.rows))][-_WINS:])
            self._gone = Extent()

    def write(self) -> None:
        line = json.dumps([_VERSION, *self.extent, self._wins]).encode()
        if self._counted:
            with suppress(OSError), os.fdopen(os.open(self._path, os.O_WRONLY | os.O_CREAT, 0o666), "wb") as file:
                file.write((b"%d %s" % (zlib.crc32(line), line)).ljust(_LENGTH))

    def sync(self) -> None:
        with suppress(OSError), self._path.open("r+b") as file:
            os.fsync(file.fileno())

    def _cut_short(self, stored: sqlite3.Connection) -> set[str]:
        """The finished games that are there, but have lost their end."""
        found = (contents.heading_of(stored, game_id) for game_id in self._wins)
        return {game.id for game in found if game and game.events < self._wins[game.id]}

    def loss(self, stored: sqlite3.Connection, was_damaged: bool = False, gained: bool = False) -> Note | None:
        """What the table must be told, given what is stored now."""
        held, short = contents.extent(stored), self._cut_short(stored)
        lacking = self.extent.plus(self._gone).beyond(held)
        if not self._counted and (was_damaged or lacking.events or lacking.edits):
            return note("games-uncounted", count=held.games)
        if lacking.events and lacking.games:  # play went on, so a game that is now unfinished may have been won
            last = contents.on_table(stored)[-1:]
            short |= {game.id for game in last if not contents.fold_rows(game.rows).game.winner}
            return note("games-lost", count=lacking.games + len(short))
        if short:
            return note("games-lost", count=len(short))
        if lacking.events or lacking.edits:
            return note("games-moves-lost" if lacking.events else "games-edits-lost")
        return note("games-mended", count=held.games) if was_damaged or gained else None

    def write_off(self, stored: sqlite3.Connection) -> None:
        """Once the table has been told, go on from what is stored."""
        held, short = contents.extent(stored), self._cut_short(stored)
        self._gone = self.extent.plus(self._gone).beyond(held).plus(Extent(events=len(short), games=len(short)))
        self._wins = {game_id: events for game_id, events in self._wins.items() if game_id not in short}
        self.extent, self._counted = held, True
