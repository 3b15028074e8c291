"""Recovery from a journal that is damaged, missing or behind a backup.

1. `examine` glances at the journal and the backups, and chooses the file that the table opens on.
2. `rebuild` copies the fullest file that proves sound, and brings in any whole game that only another file has.
3. `add_memory` adds what the table has done meanwhile.
4. `loss` compares the result with the note of the last write, and says what is gone.
5. `put_in_place` sets the damaged files aside, and makes the result the journal.

The journal takes the first step when it opens, and the others in `mend`. Only the last one moves a file, so a power
cut at any point leaves the next start to begin again.
"""

from __future__ import annotations

import shutil
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from tabletop.rules import Note, note
from tabletop.storage import contents, copies, database
from tabletop.storage.arrivals import bring_in
from tabletop.storage.contents import Entry, Extent, GameRows, Pause
from tabletop.storage.database import DamagedError, JournalError, NewerError, beside, reading, size_of
from tabletop.storage.last_write import LastWrite
from tabletop.storage.places import Places, numbered

_FOLDER, _SEARCHED = "damaged-{}", "restored"


@dataclass(frozen=True)
class Examined:
    best: Path | None
    """The file to read until the journal is mended."""
    needs_mending: bool


@dataclass
class Rebuilt:
    draft: Path
    damaged: list[Path] = field(default_factory=list)
    journal_was_whole: bool = False
    gained: bool = False


@contextmanager
def opened(path: Path | None) -> Iterator[sqlite3.Connection]:
    """For reading. A file that is not there is an empty database."""
    with reading(path) if path and size_of(path) else closing(sqlite3.connect(":memory:")) as stored:
        yield stored


def draft_of(journal: Path) -> Path:
    return journal.with_suffix(".mending")


def has_vanished(journal: Path) -> bool:
    """Whether the file is missing or empty although there were games in it."""
    return not size_of(journal) and bool(size_of(beside(journal, "-wal")) or Places(journal.parent).backup_files())


def unsearched(places: Places) -> list[Path]:
    """The folders of files that were set aside before anything was taken from them, as version 1 did."""
    return [folder for _, folder in numbered(places.root, _FOLDER) if not any(folder.rglob(_SEARCHED))]


def _glance(path: Path, alone: bool = False) -> Extent:
    """Enough of a check to play from the file. Raises JournalError."""
    with reading(path, alone) as stored:
        contents.refuse_unknown_kinds(stored)
        contents.on_table(stored)
        contents.verify_entries(stored)
        return contents.extent(stored)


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
        if database.version_of(stored) in (0, database.VERSION):
            return False
        checksums = {heading.id: heading.checksum for heading in contents.headings(stored)}
    for backup in backups:
        with suppress(JournalError), reading(backup) as stored:
            if any(heading.id not in checksums for heading in contents.headings(stored)):
                return True
    return None in checksums.values()


def examine(journal: Path) -> Examined:
    """Raises NewerError, having touched nothing, and OSError if the folder cannot be read."""
    places, held = Places(journal.parent), None
    try:
        if not has_vanished(journal):
            held = _glance(journal, alone=True) if size_of(journal) else Extent()
    except NewerError:
        raise
    except JournalError:
        pass
    backups = _extents(places.backup_files())
    if held is not None and all(map(held.covers, backups.values())):
        return Examined(journal, bool(unsearched(places)) or _was_left_incomplete(journal, [*backups]))
    for backup in dict.fromkeys([*backups, *places.backup_files()]):
        try:
            backed_up = _glance(backup)
            return Examined(journal if held is not None and held.covers(backed_up) else backup, needs_mending=True)
        except NewerError:
            raise
        except JournalError:
            continue
    return Examined(None if held is None else journal, needs_mending=True)


def _take_from(file: Path, draft: sqlite3.Connection, pause: Pause) -> bool:
    """Whatever can be read of it. A file that is damaged throughout just gives nothing."""
    changes, held = draft.total_changes, dict(contents.entries(draft))
    with suppress(DamagedError, NewerError):
        bring_in(file, lambda: draft, pause=pause)
    with draft, suppress(DamagedError, NewerError), reading(file) as stored:
        for name, entry in contents.entries(stored):
            if name not in held or entry.revision > held[name].revision:
                contents.save_entries(draft, [(name, entry)])
    return draft.total_changes > changes


def rebuild(journal: Path, pause: Pause) -> Rebuilt:
    """Raises one of FAULTS if the disk fails, also if it only keeps the journal from being read."""
    places, rebuilt = Places(journal.parent), Rebuilt(draft_of(journal))
    own = [file for file in (journal, *places.backup_files()) if size_of(file)]
    aside = [file for folder in unsearched(places) for file in sorted(folder.rglob("*.sqlite3")) if size_of(file)]
    base = None
    for candidate in _extents(own):
        try:
            copies.copy_whole(candidate, rebuilt.draft, pause)
            base = candidate
            break
        except DamagedError:
            rebuilt.damaged.append(candidate)
            database.remove(rebuilt.draft)
    if base is None:
        database.remove(rebuilt.draft)
    with closing(database.writer(rebuilt.draft)) as draft:
        with draft:  # what version 1 stored gets its checksums
            contents.save_entries(draft, list(contents.entries(draft)))
            for unchecked in [heading for heading in contents.headings(draft) if heading.checksum is None]:
                contents.save_game(draft, contents.read_game(draft, unchecked.id)[0])
        for file in (*own, *aside):
            rebuilt.gained |= file != base and _take_from(file, draft, pause)
    rebuilt.journal_was_whole = base == journal
    return rebuilt


def add_memory(
    draft: sqlite3.Connection, games: Iterable[GameRows], entries: Mapping[str, Entry], unsaved: Collection[str]
) -> None:
    """What the table has seen and done stands, whatever any file held."""
    for game in games:
        contents.replace_game(draft, game)
    held = dict(contents.entries(draft))
    for name, entry in entries.items():
        stored = held.get(name, Entry("", -1))
        if name in unsaved or entry.revision > stored.revision:
            contents.save_entries(draft, [(name, Entry(entry.value, max(entry.revision, stored.revision + 1)))])


def _cut_short(last: LastWrite, stored: sqlite3.Connection) -> set[str]:
    """The finished games that are there, but have lost their end."""
    found = (contents.heading_of(stored, game_id) for game_id in last.wins if contents.has_tables(stored))
    return {game.id for game in found if game and game.events < last.wins[game.id]}


def loss(last: LastWrite, stored: sqlite3.Connection, was_damaged: bool, gained: bool = False) -> Note | None:
    """What the table must be told, given how much there was and what is stored now."""
    held, short = contents.extent(stored), _cut_short(last, stored)
    lacking = last.extent.beyond(held)
    if not last.counted and (was_damaged or not held.covers(last.extent)):
        return note("games-uncounted", count=held.games)
    if lacking.events and lacking.games:  # play went on, so a game that is now unfinished may have been won
        short |= {game.id for game in contents.on_table(stored)[-1:] if not contents.fold_rows(game.rows).game.winner}
        return note("games-lost", count=lacking.games + len(short))
    if short:
        return note("games-lost", count=len(short))
    if lacking.events or lacking.edits:
        return note("games-moves-lost" if lacking.events else "games-edits-lost")
    return note("games-mended", count=held.games) if was_damaged or gained else None


def written_off(last: LastWrite, stored: sqlite3.Connection) -> tuple[LastWrite, Extent]:
    """Once the table has been told: the note to go on from, and how much was lost."""
    held, short = contents.extent(stored), _cut_short(last, stored)
    wins = {game_id: events for game_id, events in last.wins.items() if game_id not in short}
    return LastWrite(held, wins), last.extent.beyond(held).plus(Extent(events=len(short), games=len(short)))


def _set_aside(places: Places, files: list[Path]) -> Path:
    earlier = numbered(places.root, _FOLDER)
    folder = places.root / _FOLDER.format(earlier[0][0] + 1 if earlier else 1)
    folder.mkdir()
    for file in files:
        for part in (beside(file, suffix) for suffix in ("", *database.SIDE_FILES)):
            with suppress(FileNotFoundError):
                part.rename(folder / part.name)
    return folder


def put_in_place(journal: Path, rebuilt: Rebuilt) -> None:
    """Raises OSError."""
    places = Places(journal.parent)
    folder = _set_aside(places, [*dict.fromkeys([journal, *rebuilt.damaged])])
    copies.rename_durably(rebuilt.draft, journal)
    if (rebuilt.journal_was_whole and not rebuilt.damaged) or not any(folder.iterdir()):
        shutil.rmtree(folder)
    for searched in unsearched(places):
        (searched / _SEARCHED).touch()
