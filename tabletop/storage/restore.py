"""Bringing back a backup's games, beside those played since."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tabletop.storage import damage, database
from tabletop.storage.checking import verify
from tabletop.storage.database import DamagedError, JournalError
from tabletop.storage.lock import sole_use
from tabletop.storage.mending import Mending
from tabletop.storage.merge import Merge
from tabletop.storage.places import Places


@dataclass(frozen=True)
class Restored:
    backup: Path
    games: int
    """How many were added or completed."""


def _is_damaged(journal: Path) -> bool:
    try:
        if database.size_of(journal):
            verify(journal)
    except DamagedError:
        return True
    return damage.has_vanished(journal)


def _merge(places: Places, backup: Path | None) -> tuple[list[Restored], int]:
    with closing(database.writer(places.journal)) as connection:

        @contextmanager
        def transaction() -> Iterator[sqlite3.Connection]:
            with connection:
                yield connection

        mending = Mending(places, transaction)
        list(mending.steps())
        merge, faulty = mending.merge, mending.merge.damaged | mending.merge.unread
        done = [
            Restored(each, merge.copied[each]) for each in mending.sources if merge.copied[each] or each not in faulty
        ]
        if not backup:
            return done, merge.lost
        # It may come from another box, whose count of changes says nothing about which value is the later.
        named = Merge([backup], transaction, replace_entries=False)
        list(named.steps())
        return [*(each for each in done if each.games), Restored(backup, named.copied[backup])], merge.lost


def restore(places: Places, backup: Path | None = None) -> tuple[list[Restored], int]:
    """Merge in every copy in the state folder, and the backup named. No game is removed or shortened.

    Gives what came from where, and how many games were damaged in every copy. Raises JournalError.
    """
    try:
        if backup:
            if not backup.is_file():
                raise JournalError(f"{backup} is not a file. Name a backup, or none for those in the state folder.")
            verify(backup := backup.resolve())
        with sole_use(places) as claim:
            claim()
            if _is_damaged(places.journal):
                damage.set_aside(places, places.journal)
            any_copy = backup or damage.copies(places, damage.unsearched(places))
            done, lost = _merge(places, backup) if any_copy else ([], 0)
    except OSError as error:
        raise JournalError(f"{error.filename or places.root} cannot be used: {error.strerror}.") from error
    except (sqlite3.Error, ValueError) as error:
        raise JournalError(f"{places.journal} cannot be written ({error}). Check the disk, then try again.") from error
    if not done:
        raise JournalError(f"{places.root} holds no good backup. If you keep a copy elsewhere, name that file.")
    return done, lost
