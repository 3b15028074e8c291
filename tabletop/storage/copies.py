"""The backups: whole copies made by SQLite's own backup. The newest follows the journal, and the others rest."""

from __future__ import annotations

import errno
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from tabletop.storage import contents, database
from tabletop.storage.contents import Pause
from tabletop.storage.database import DamagedError, reading, size_of
from tabletop.storage.places import BACKUP_NAME, Places, next_numbered

KEPT = 3
_SPARE_BYTES = 5_000_000
"""A backup never takes the room that a night's games need."""
_PAGES_A_STEP = 256


def copy_whole(source: Path, draft: Path, pause: Pause) -> None:
    """Raises DamagedError unless the copy proves sound, and any other of FAULTS if the disk fails."""
    database.remove(draft)
    database.make_file(draft)
    if shutil.disk_usage(draft.parent).free < size_of(source):
        raise OSError(errno.ENOSPC, "there is no room for a copy")
    with reading(source) as original, closing(sqlite3.connect(draft)) as copy:
        original.backup(copy, pages=_PAGES_A_STEP, progress=lambda *_: pause())
        copy.execute("PRAGMA journal_mode = DELETE")  # so that it is one file
        contents.verify(copy, pause)


def rename_durably(draft: Path, name: Path) -> None:
    database.remove(name)
    draft.rename(name)
    if os.name == "posix":
        folder = os.open(name.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def make_room(places: Places) -> bool:
    """Whether another backup fits. The oldest of several is removed if that lets it."""
    kept, lacking = places.backup_files(), size_of(places.journal) + _SPARE_BYTES - shutil.disk_usage(places.root).free
    if len(kept) > 1 and 0 < lacking <= size_of(kept[-1]):
        database.remove(kept[-1])
        return True
    return lacking <= 0


def add(places: Places, pause: Pause) -> None:
    """Make a new backup, which checks the whole journal, and drop the oldest. Raises as `copy_whole` does."""
    draft, kept = places.backups / "partial.sqlite3", places.backup_files()
    try:
        copy_whole(places.journal, draft, pause)
        rename_durably(draft, next_numbered(places.backups, BACKUP_NAME))
    finally:
        database.remove(draft)
    for oldest in kept[KEPT - 1 :]:
        database.remove(oldest)


def _latest_games_beyond(journal: sqlite3.Connection, backup: sqlite3.Connection) -> list[contents.Heading]:
    """Events are numbered as they are stored, so the search ends at the first game that the backup has whole."""
    beyond: dict[str, contents.Heading] = {}
    for (game_id,) in journal.execute("SELECT game FROM events ORDER BY number DESC"):
        if game_id not in beyond:
            ours, theirs = contents.heading_of(journal, game_id), contents.heading_of(backup, game_id)
            if not ours or (theirs and theirs.events >= ours.events):
                break
            beyond[game_id] = ours
    return sorted(beyond.values())


def follow(places: Places) -> bool:
    """Write into the newest backup what was stored since it last followed. False if a new backup is needed instead.

    Raises DamagedError if the journal holds less than that backup, and any other of FAULTS if the disk fails.
    """
    if not (kept := places.backup_files()):
        return False
    try:
        with reading(kept[0]) as backup:
            if database.version_of(backup) != database.VERSION:
                return False
        with reading(places.journal) as journal, closing(database.writer(kept[0], log=False)) as backup, backup:
            for heading in _latest_games_beyond(journal, backup):
                contents.save_game(backup, contents.sound_game(journal, heading.id), bool(heading.brought_in))
            if (stored := contents.extent(journal)).edits != contents.extent(backup).edits:
                changed = contents.entries(journal).items() - contents.entries(backup).items()
                contents.save_entries(backup, dict(changed))
            backed_up = contents.extent(backup)
    except (DamagedError, database.NewerError):
        return False  # making the new one shows whether the journal is at fault
    if not stored.covers(backed_up):
        raise DamagedError(f"{places.journal} holds less than {kept[0]}.")
    return stored == backed_up
