"""Making the journal whole from its backups and from what can be read of damaged files, and saying how that went."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from tabletop.rules import Note, note
from tabletop.storage import backups, contents, damage
from tabletop.storage.database import FAULTS, JournalError, reading
from tabletop.storage.merge import Merge, Transaction
from tabletop.storage.places import Places


def _extent(database: sqlite3.Connection) -> dict[str, int]:
    """How far each game and each entry has got."""
    games = database.execute("SELECT id, events FROM games") if contents.has_tables(database) else ()
    return dict(games) | {f"entry {name}": entry.revision + 1 for name, entry in contents.entries(database)}


def _any_holds_more(copies: list[Path], journal: Transaction) -> bool:
    """Much quicker than a merge, which most start-ups do not need. A copy that cannot be read may hold anything."""
    with journal() as database:
        held = _extent(database)
    try:
        for copy in copies:
            with reading(copy) as database:
                if any(held.get(key, 0) < size for key, size in _extent(database).items() - held.items()):
                    return True
    except (JournalError, TypeError):
        return True
    return False


class Mending:
    def __init__(self, places: Places, journal: Transaction, in_play: Callable[[str], bool] = lambda _: False) -> None:
        """Raises OSError."""
        self._places, self._journal, self._folders = places, journal, damage.unsearched(places)
        self.sources = damage.copies(places, self._folders)
        self.merge = Merge(self.sources, journal, in_play=in_play)
        self.done = False

    def steps(self) -> Iterator[None]:
        """Raises whatever writing to the journal does."""
        own_backups = [source for source in self.sources if source.parent == self._places.backups]
        for backup in own_backups:
            with suppress(*FAULTS):
                backups.roll_back(backup)
        if self._folders or _any_holds_more(self.sources, self._journal):
            yield from self.merge.steps()
        searched = [each for each in self._folders if not any(each in file.parents for file in self.merge.unread)]
        with suppress(OSError):  # they are then searched again at the next start
            for backup in self.merge.damaged.intersection(own_backups):
                searched.append(damage.set_aside(self._places, backup).parents[1])
            for folder in searched:
                damage.mark_searched(folder)
        self.done = True

    def notice(self, was_damaged: bool) -> Note | None:
        if self.merge.lost:
            return note("games-lost", count=self.merge.lost)
        if not (was_damaged or self.merge.changed):
            return None
        return note("games-mended", count=self.merge.copied.total()) if self.done else note("games-mending")
