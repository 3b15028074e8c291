"""Backups. Each is a whole database that is only ever added to, so that none can lose a game to a later one."""

from __future__ import annotations

import sqlite3
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from tabletop.storage import contents, damage, database
from tabletop.storage.checking import check_games
from tabletop.storage.database import FAULTS, DamagedError, JournalError, beside, is_damage, reading, size_of
from tabletop.storage.merge import Merge
from tabletop.storage.places import BACKUP_NAME, Places, numbered

KEPT = 3


@contextmanager
def _writing(backup: Path) -> Iterator[sqlite3.Connection]:
    with closing(database.writer(backup, log=False)) as connection, connection:
        yield connection


def roll_back(backup: Path) -> None:
    """Undo an update that a power cut interrupted, which a reader cannot do."""
    if size_of(beside(backup, "-journal")):
        with closing(sqlite3.connect(backup)) as connection:
            database.version_of(connection)


def _update(places: Places, backup: Path, only_latest: bool = False) -> Generator[None, None, bool | None]:
    """Whether it gained anything, or None if it could not take the journal's games and has been set aside."""
    merge = Merge([places.journal], partial(_writing, backup), only_latest=only_latest)
    try:
        yield from merge.steps()
        usable = not merge.conflicts
    except FAULTS as error:
        if not is_damage(error):
            raise
        usable = False
    if merge.damaged:
        raise DamagedError(f"{places.journal} is damaged.")
    if merge.unread:
        raise JournalError(f"{places.journal} cannot be read.")
    if not usable:
        damage.set_aside(places, backup)
    return merge.changed if usable else None


def _versions(path: Path) -> set[tuple[object, ...]]:
    with reading(path) as stored:
        return set(stored.execute("SELECT id, events, checksum FROM games"))


def _catch_up(places: Places, backup: Path) -> Generator[None, None, bool | None]:
    """As `_update`. The latest games are usually all that it lacks, which saves a whole merge."""
    gained = yield from _update(places, backup, only_latest=True)
    if gained is None:
        return None
    yield
    with suppress(DamagedError):  # the merge finds out whose fault that is
        if _versions(places.journal) <= _versions(backup):
            return gained
    yield
    more = yield from _update(places, backup)
    return None if more is None else gained or more


def _is_empty(journal: Path) -> bool:
    with reading(journal) as stored:
        return not next(contents.headings(stored, 1), None) and not next(contents.entries(stored), None)


def _next_in_turn(places: Places, kept: list[Path]) -> Path | None:
    """A new backup if there are too few and there is room, or else the oldest."""
    if places.unfinished_backup.exists() or (
        len(kept) < KEPT and not _is_empty(places.journal) and database.has_room(places.root, size_of(places.journal))
    ):
        return places.unfinished_backup
    return kept[-1] if kept else None


def back_up(places: Places, rotate: bool = True) -> Iterator[None]:
    """Add the latest games to the newest backup. With `rotate`, the oldest then catches up and becomes the newest.

    Raises DamagedError if the journal is damaged, and any other of FAULTS if the disk fails.
    """
    kept = places.backup_files()
    if kept and (yield from _update(places, kept[0], only_latest=True)) is None:
        kept, rotate = kept[1:], True
    if (rotate or not kept) and (following := _next_in_turn(places, kept)):
        yield
        gained = yield from _catch_up(places, following)
        if gained or (gained is not None and following not in kept):
            earlier = numbered(places.backups, BACKUP_NAME)
            following.rename(places.backups / BACKUP_NAME.format(earlier[0][0] + 1 if earlier else 1))


def check_newest(places: Places) -> Iterator[None]:
    """Set it aside if it is damaged. Each backup is the newest in its turn."""
    for backup in places.backup_files()[:1]:
        try:
            yield from check_games(backup, partial(_writing, backup))
        except FAULTS as error:
            if not is_damage(error):
                raise
            damage.set_aside(places, backup)
