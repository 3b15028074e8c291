"""Recovery from a journal that is damaged, missing or behind a backup.

1. `examine` glances at the journal and the backups, and chooses the file that the table opens on.
2. `rebuild` copies the fullest file that proves sound, and brings in any whole game that only another file has.
3. `put_in_place` adds what the table has done meanwhile, sets the damaged files aside, and makes that the journal.

The journal takes the first step when it opens, and the others in `mend`. Only the last one moves a file, so a power
cut at any point leaves the next start to begin again. `LastWrite.loss` then tells the table what is in no file.
"""

from __future__ import annotations

import shutil
import sqlite3
from collections.abc import Collection, Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from tabletop.storage import contents, copies, database
from tabletop.storage.arrivals import bring_in
from tabletop.storage.contents import Entry, Extent, GameRows, Pause
from tabletop.storage.database import DamagedError, JournalError, NewerError, beside, opened, reading, size_of
from tabletop.storage.places import Places, next_numbered, numbered

_FOLDER, _SEARCHED = "damaged-{}", "restored"
_NO_ENTRY = Entry("", revision=-1)


@dataclass(frozen=True)
class Rebuilt:
    damaged: list[Path]
    journal_was_whole: bool
    gained: bool
    """Another file had something that the fullest lacked."""


def draft_of(journal: Path) -> Path:
    return journal.with_suffix(".mending")


def has_vanished(journal: Path) -> bool:
    """Whether the file is missing or empty although there were games in it."""
    return not size_of(journal) and bool(size_of(beside(journal, "-wal")) or Places(journal.parent).backup_files())


def unsearched(places: Places) -> list[Path]:
    """The folders of files that were set aside before anything was taken from them, as version 1 did."""
    return [folder for _, folder in numbered(places.root, _FOLDER) if not any(folder.rglob(_SEARCHED))]


def _glance(path: Path, alone: bool = False) -> Extent | None:
    """None unless the table could play from the file. Raises NewerError."""
    try:
        with opened(path, alone) as stored:
            contents.refuse_unknown_kinds(stored)
            contents.on_table(stored)
            contents.check_pages(stored, "preferences")
            contents.entries(stored)
            return contents.extent(stored)
    except NewerError:
        raise
    except JournalError:
        return None


def _extents(files: list[Path]) -> dict[Path, Extent]:
    """Of those that can be opened, the fullest first."""
    found = {}
    for file in files:
        if size_of(beside(file, "-journal")):
            with suppress(sqlite3.Error), closing(sqlite3.connect(file)) as interrupted:
                interrupted.execute("PRAGMA user_version")  # which rolls its last write back, as no reader can
        with suppress(JournalError), reading(file) as stored:
            found[file] = contents.extent(stored)
    return dict(sorted(found.items(), key=lambda item: item[1], reverse=True))


def _was_left_incomplete(journal: Path, backups: list[Path]) -> bool:
    """Version 1 stored no checksums, and version 2 kept each backup apart, so that any may hold a game alone."""
    with opened(journal) as stored:
        if database.version_of(stored) == database.VERSION:
            return False
        checksums = {heading.id: heading.checksum for heading in contents.headings(stored)}
    for backup in backups:
        with suppress(JournalError), reading(backup) as stored:
            if any(heading.id not in checksums for heading in contents.headings(stored)):
                return True
    return None in checksums.values()


def examine(journal: Path) -> tuple[Path | None, bool]:
    """The file to play from, and whether the journal needs mending.

    Raises NewerError, having touched nothing, and OSError if the folder cannot be read.
    """
    places = Places(journal.parent)
    held = None if has_vanished(journal) else _glance(journal, alone=True)
    backups = _extents(places.backup_files())
    if held and all(map(held.covers, backups.values())):
        return journal, bool(unsearched(places)) or _was_left_incomplete(journal, [*backups])
    for backup in dict.fromkeys([*backups, *places.backup_files()]):
        if backed_up := _glance(backup):
            return journal if held and held.covers(backed_up) else backup, True
    return journal if held else None, True


def _take_from(file: Path, draft: sqlite3.Connection, pause: Pause) -> bool:
    """Whether it had anything that the draft lacked. A file that is damaged throughout just gives nothing."""
    changes, held = draft.total_changes, contents.entries(draft)
    with suppress(DamagedError, NewerError):
        bring_in(file, lambda: draft, pause=pause)
    with draft, suppress(NewerError):
        for name, entry in contents.readable_entries(file).items():
            if entry.revision > held.get(name, _NO_ENTRY).revision:
                contents.save_entries(draft, {name: entry})
    return draft.total_changes > changes


def rebuild(journal: Path, pause: Pause) -> Rebuilt:
    """Write the draft. Raises one of FAULTS if the disk fails, also if it only keeps the journal from being read."""
    places, damaged = Places(journal.parent), []
    own = [file for file in (journal, *places.backup_files()) if size_of(file)]
    aside = [file for folder in unsearched(places) for file in sorted(folder.rglob("*.sqlite3")) if size_of(file)]
    base: Path | None
    for base in _extents(own):
        with suppress(DamagedError):
            copies.copy_whole(base, draft_of(journal), pause)
            break
        damaged.append(base)
    else:
        base = None
        database.remove(draft_of(journal))
    with closing(database.writer(draft_of(journal))) as draft:
        with draft:  # what version 1 stored gets its checksums
            contents.save_entries(draft, contents.entries(draft))
            for unchecked in [heading for heading in contents.headings(draft) if heading.checksum is None]:
                contents.save_game(draft, contents.read_game(draft, unchecked.id))
        gains = [_take_from(file, draft, pause) for file in (*own, *aside) if file != base]
    return Rebuilt(damaged, journal_was_whole=base == journal, gained=any(gains))


def put_in_place(
    journal: Path, rebuilt: Rebuilt, games: Iterable[GameRows], entries: Mapping[str, Entry], unsaved: Collection[str]
) -> None:
    """The games and entries that the table has in memory stand, whatever any file held. Raises one of FAULTS."""
    with closing(database.writer(draft_of(journal))) as draft, draft:
        for game in games:
            contents.replace_game(draft, game)
        held = contents.entries(draft)
        for name, entry in entries.items():
            least = held.get(name, _NO_ENTRY).revision + 1
            if name in unsaved or entry.revision >= least:
                contents.save_entries(draft, {name: Entry(entry.value, max(entry.revision, least))})

    places = Places(journal.parent)
    (folder := next_numbered(places.root, _FOLDER)).mkdir()
    for file in (journal, *rebuilt.damaged):
        for part in (beside(file, suffix) for suffix in ("", *database.SIDE_FILES)):
            with suppress(FileNotFoundError):
                part.rename(folder / part.name)
    copies.rename_durably(draft_of(journal), journal)
    if (rebuilt.journal_was_whole and not rebuilt.damaged) or not any(folder.iterdir()):
        shutil.rmtree(folder)
    for searched in unsearched(places):
        (searched / _SEARCHED).touch()
