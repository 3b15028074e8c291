"""Recovery. It is the same at every start, and when damage is found during play.

1. A journal that is damaged or missing is set aside, and the newest backup that opens takes its place.
2. The journal takes any whole game or later edit that only a backup, or a file that was set aside, holds.
3. The table is told of whatever the note of the last writes names and the journal still lacks.

Nothing is deleted and each step can be repeated, so after a power cut the next start just begins again. While the disk
allows none of it, the table plays from the fullest file. Damage that a glance misses is found by the check of the next
backup, which leads back to the first step.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from tabletop.rules import Note, note
from tabletop.storage import contents, database
from tabletop.storage.arrivals import bring_in
from tabletop.storage.database import FAULTS, DamagedError, JournalError, NewerError, beside, reading, size_of
from tabletop.storage.last_writes import LastWrites
from tabletop.storage.places import Places, next_numbered, numbered

_SET_ASIDE = "damaged-{}"


def has_vanished(journal: Path) -> bool:
    """Whether the file is missing or empty although there were games in it."""
    return not size_of(journal) and bool(size_of(beside(journal, "-wal")) or Places(journal.parent).backup_files())


def _glance(file: Path, alone: bool = False) -> None:
    """Raises JournalError unless the table could play from the file. It reads no old game."""
    with reading(file, alone) as stored:
        contents.refuse_unknown_kinds(stored)
        contents.on_table(stored, decode=True)
        contents.entries(stored)


def _usable(files: Iterable[Path]) -> Iterator[Path]:
    for file in filter(size_of, files):
        try:
            _glance(file)
        except NewerError:
            raise
        except JournalError:
            continue
        yield file


class Recovery:
    def __init__(self, journal: Path) -> None:
        """Raises NewerError, having touched nothing."""
        self._journal, self._places = journal, Places(journal.parent)
        self.last_writes = LastWrites(journal)
        self.due = True
        """The journal takes no write until it has been recovered."""
        self._damaged = self._replaced = self._gained = False
        try:
            _glance(journal, alone=True)
            self._damaged = has_vanished(journal)
        except NewerError:
            raise
        except FAULTS as error:
            self.consider(error)

    def consider(self, error: BaseException) -> None:
        """Tell this of every fault in using the journal."""
        if database.is_damage(error):
            self.due = self._damaged = True

    def run(self) -> sqlite3.Connection:
        """The first two steps, which leave the journal open. Raises one of FAULTS if the disk fails."""
        backups = self._places.backup_files()
        for backup in backups:
            if size_of(beside(backup, "-journal")):
                with suppress(*FAULTS):
                    database.writer(backup, log=False).close()  # which takes back a write that was cut off
        for _ in range(len(backups) + 2):  # the journal, each backup, and then an empty file
            if self._damaged:
                self._replace()
            try:
                with ExitStack() as on_failure:
                    self._gather(journal := on_failure.enter_context(closing(database.writer(self._journal))))
                    on_failure.pop_all()
                return journal
            except FAULTS as error:
                self.consider(error)
                if not self._damaged:
                    raise
        raise DamagedError(f"{self._journal} does not keep what is written to it.")

    def _replace(self) -> None:
        """Renaming takes no time and no room, however many games there are."""
        backup = next(_usable(self._places.backup_files()), None)
        folder = next_numbered(self._places.root, _SET_ASIDE)
        for part in filter(Path.exists, database.parts(self._journal)):
            folder.mkdir(exist_ok=True)
            part.rename(folder / part.name)
        if backup:
            backup.rename(self._journal)
        self._damaged, self._replaced = False, True

    def _other_files(self) -> list[Path]:
        folders = (folder for _, folder in numbered(self._places.root, _SET_ASIDE))
        return [*self._places.backup_files(), *(file for each in folders for file in sorted(each.rglob("*.sqlite3")))]

    def _gather(self, journal: sqlite3.Connection) -> None:
        contents.add_missing_checksums(journal)
        held, changes = contents.inventory(journal), journal.total_changes
        for file in self._other_files():
            if contents.holds_more(file, held) is not False:
                with suppress(JournalError):  # a file that cannot be read just gives nothing
                    bring_in(file, lambda: journal)
                with suppress(JournalError), journal:
                    contents.save(journal, (), contents.readable_entries(file))
                self._gained |= journal.total_changes > changes

    def fullest(self) -> Path | None:
        """The file to play from until the disk allows `run`. Raises NewerError."""
        sizes = {}
        with suppress(OSError):
            for file in _usable([self._journal, *self._other_files()]):
                with suppress(DamagedError), reading(file) as stored:
                    sizes[file] = sum(contents.inventory(stored).values())
        return max(sizes, key=sizes.__getitem__, default=None)

    def notice(self, stored: sqlite3.Connection) -> Note | None:
        """The third step: what the table must be told, given what is stored now."""
        was_damaged = self._damaged or self._replaced
        if (lost := loss(self.last_writes, stored, was_damaged)) or not (was_damaged or self._gained):
            return lost
        return note("games-mending") if self.due else note("games-mended", count=contents.count_games(stored))


def loss(last: LastWrites, stored: sqlite3.Connection, was_damaged: bool = False) -> Note | None:
    lacking = last.compare(stored, was_damaged)
    games = {name: state for name, state in lacking.items() if state != "edited"}
    if "uncounted" in games.values():
        return note("games-uncounted", count=contents.count_games(stored))
    begun = [name for name, state in games.items() if state == "unfinished" and not contents.heading_of(stored, name)]
    if gone := [*games.values()].count("won") + len(begun):
        return note("games-lost", count=gone)
    return note("games-moves-lost" if games else "games-edits-lost") if lacking else None
