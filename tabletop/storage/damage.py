"""Setting damaged files aside, and finding every copy from which the games can be made whole."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from tabletop.storage.database import beside, size_of
from tabletop.storage.places import Places, numbered

_FOLDER, _RESTORED = "damaged-{}", "restored"


def has_vanished(journal: Path) -> bool:
    """Whether the file is missing or empty although there were games in it."""
    if size_of(journal):
        return False
    return bool(size_of(beside(journal, "-wal")) or Places(journal.parent).backup_files())


def set_aside(places: Places, file: Path) -> Path:
    """Move a database, with the files that belong to it, into a new folder. Gives its new path. Raises OSError."""
    earlier = numbered(places.root, _FOLDER)
    folder = places.root / _FOLDER.format(earlier[0][0] + 1 if earlier else 1)
    moved = folder / file.relative_to(places.root)
    folder.mkdir()
    try:
        moved.parent.mkdir(exist_ok=True)
        for suffix in ("", "-wal", "-shm", "-journal"):
            with suppress(FileNotFoundError):
                beside(file, suffix).rename(beside(moved, suffix))
    finally:
        for empty in (moved.parent, folder):
            with suppress(OSError):
                empty.rmdir()
    return moved


def unsearched(places: Places) -> list[Path]:
    """The folders of damaged files that have not been searched for games yet, the newest first."""
    return [folder for _, folder in numbered(places.root, _FOLDER) if not any(folder.rglob(_RESTORED))]


def mark_searched(folder: Path) -> None:
    (folder / _RESTORED).touch()


def _backups(places: Places) -> list[Path]:
    return [*places.backup_files(), places.unfinished_backup]


def copies(places: Places, folders: list[Path]) -> list[Path]:
    """The backups and whatever lies in these folders of damaged files, those with the latest games first."""
    aside = [Places(folder) for folder in folders]
    # A folder with backups in it holds one that went bad, or all that version 1 set aside: either is older.
    latest = [each.journal for each in aside if not each.backups.exists()]
    older = [file for each in aside if each.backups.exists() for file in (each.journal, *_backups(each))]
    return [file for file in (*latest, *_backups(places), *older) if size_of(file)]
