"""Setting damaged games aside. Their backups go with them, where newer backups cannot push them out."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from tabletop.storage.backups import backups_in, numbered
from tabletop.storage.database import beside, size_of
from tabletop.storage.places import Places

_FOLDER, _RESTORED = "damaged-{}", "restored"


def has_vanished(journal: Path) -> bool:
    """Whether the file is missing or empty although there were games in it."""
    if size_of(journal):
        return False
    return bool(size_of(beside(journal, "-wal")) or backups_in(Places(journal.parent).backups))


def set_aside(journal: Path) -> Path:
    """Move the file, its write-ahead log and its backups into a new folder. Raises OSError."""
    places = Places(journal.parent)
    earlier = numbered(places.root, _FOLDER)
    folder = places.root / _FOLDER.format(earlier[0][0] + 1 if earlier else 1)
    folder.mkdir(parents=True)
    try:
        # In this order, whatever a power cut leaves behind is not lost to a fresh file.
        for path in (places.backups, journal, beside(journal, "-wal"), beside(journal, "-shm")):
            with suppress(FileNotFoundError):
                path.rename(folder / path.name)
    finally:
        if not any(folder.iterdir()):
            folder.rmdir()
    return folder


def awaiting_restore(places: Places) -> list[Path]:
    """The folders of backups that were set aside and not restored yet, the newest first."""
    folders = (Places(folder).backups for _, folder in numbered(places.root, _FOLDER))
    return [folder for folder in folders if backups_in(folder) and not any(folder.glob(_RESTORED))]


def mark_restored(backups: Path) -> None:
    (backups / _RESTORED).touch()
