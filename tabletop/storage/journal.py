"""Writing the games. What cannot be written waits in memory, in order, until the disk returns."""

from __future__ import annotations

import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from tabletop.referee.events import Event, Step
from tabletop.referee.moves import Start
from tabletop.rules import Note, note
from tabletop.storage import codec, contents, database, dates, recovery
from tabletop.storage.archive import Archive
from tabletop.storage.arrivals import Arrivals, bring_in
from tabletop.storage.contents import Entry, Extent, GameRows, Pause
from tabletop.storage.database import FAULTS, JournalError, NewerError, opened, size_of
from tabletop.storage.keeper import Keeper
from tabletop.storage.last_write import LastWrite
from tabletop.storage.places import Places

_MENDED_AT_ONCE_BYTES = 30_000_000
"""With more to copy, the table opens on a backup while the keeper mends the journal."""
_GROWTH_BETWEEN_COPIES = 1.02
"""A win brings a new backup once the journal has grown so much, which keeps the wear on the card in proportion."""


class Journal:
    """Safe to use from any thread, in one process at a time, which `open_journal` sees to.

    A newer format raises JournalError, and no disk fault does. The last games and all entries stay in memory, so that
    they can be written into the mended file if this one is damaged. Only with `upkeep` are there backups and checks.
    """

    def __init__(self, path: Path, claim: Callable[[], object] = lambda: None, upkeep: bool = False) -> None:
        self.archive = Archive(path)
        self.trouble: Note | None = None
        """Why nothing is being saved."""
        self.notice: Note | None = None
        """What came of finding the stored games damaged or short. It stands until a game is won."""
        self._path, self._claim, self._lock = path, claim, threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._games: dict[str, GameRows] = {}
        self._entries: dict[str, Entry] = {}
        self._unsaved_games: set[str] = set()
        self._unsaved_entries: set[str] = set()
        self._dates, self._last = dates.GameDates(), LastWrite(path)
        self._keeper: Keeper | None = None
        self._open(mend_at_once=not upkeep)
        self._copied_at_events = 0
        self._keeper = Keeper(self.archive, self._mend, self._secure_log) if upkeep else None
        self._save(new_copy=True)

    @property
    def unsaved(self) -> bool:
        """Whether something exists in memory alone."""
        return bool(self._unsaved_games or self._unsaved_entries)

    def append(self, game_id: str, events: Sequence[Event], at: float, void: bool = False) -> None:
        """One command's events, in one transaction."""
        begins = isinstance(events[0], Step) and isinstance(events[0].move, Start)
        won = isinstance(events[-1], Step) and bool(events[-1].game.winner)
        with self._lock:
            game = self._games.get(game_id) or (GameRows(game_id) if begins else self.archive.game_rows(game_id))
            self._games[game_id] = now = game.then([(float(at), *codec.encode(event)) for event in events], void)
            self._unsaved_games.add(game_id)
            self._dates.note(now, begins)
            self._last.add_events(now, len(events), won)
            if won:
                self.notice = None
            self._save(new_copy=won and self._last.extent.events >= self._copied_at_events * _GROWTH_BETWEEN_COPIES)

    def keep(self, entries: Mapping[str, str]) -> None:
        """Store named JSON values beside the games, all or none."""
        with self._lock:
            for name, value in entries.items():
                self._entries[name] = Entry(value, self._entries.get(name, Entry("")).revision + 1)
            self._unsaved_entries.update(entries)
            self._last.extent = self._last.extent.plus(Extent(edits=len(entries)))
            self._save()

    def kept(self, prefix: str = "") -> dict[str, str]:
        """The entries whose names start with `prefix`, also those that could not be saved yet."""
        with self._lock:
            return {name: entry.value for name, entry in self._entries.items() if name.startswith(prefix)}

    def shift_dates(self, seconds: float) -> None:
        """The calendar has been put right by this much, and so are the games played by it in this run."""
        with self._lock:
            self.keep(self._dates.shift(seconds, self.kept(dates.PREFIX)))

    def bring_in(self, source: Path, foreign: bool, playing: bool) -> Arrivals:
        """Add another file's games. While `playing`, those on the table are left alone. Raises one of FAULTS."""
        try:
            return bring_in(
                source, self._transaction, foreign=foreign, decode=True, in_play=[*self._games] if playing else ()
            )
        finally:
            with self._transaction() as stored:
                if not playing:
                    self._games = {game.id: game for game in contents.on_table(stored)}
                if not self.unsaved:
                    self._last.extent = contents.extent(stored)
                    self._last.write()
            self._save(new_copy=True)

    def flush(self) -> None:
        """Try again to write what waits, and act on damage that has been found. Cheap when all is well."""
        if self.trouble or self.archive.damaged or (self._keeper and self._keeper.failed):
            self._save()

    def wait_for_upkeep(self, timeout: float | None) -> bool:
        """Whether the backups, the check and any mending are done in time."""
        return self._keeper is None or self._keeper.wait(timeout)

    def close(self) -> None:
        self.flush()
        if self._keeper:
            self._keeper.close()
        with self._lock:
            self._keeper = None
            if self.unsaved:
                self._save()
            self._disconnect()

    def _open(self, mend_at_once: bool) -> None:
        archive = self.archive
        try:
            archive.source, archive.damaged = recovery.examine(self._path)
            with opened(archive.source) as stored:
                self._last.read(stored)
                self.notice = self._last.loss(stored, was_damaged=archive.source != self._path)
                if not archive.damaged:
                    self._last.write_off(stored)
            if archive.damaged and (mend_at_once or size_of(archive.source or self._path) < _MENDED_AT_ONCE_BYTES):
                self._mend()
            with opened(archive.source) as stored:
                self._games = {game.id: game for game in contents.on_table(stored)}
                self._entries = contents.entries(stored)
        except NewerError:
            raise
        except FAULTS:
            archive.source, archive.damaged = None, True
        if archive.damaged and self.notice and self.notice.key == "games-mended":
            self.notice = note("games-mending")

    def _mend(self, pause: Pause = lambda: None) -> None:
        """Replace the file by a rebuilt one. A disk that does not allow it yet is reported as `trouble`."""
        try:
            self._claim()
            rebuilt = recovery.rebuild(self._path, pause)
            with self._lock:
                recovery.put_in_place(self._path, rebuilt, self._games.values(), self._entries, self._unsaved_entries)
                self._disconnect()  # only now, or SQLite would write its log into the damaged file
                with opened(self._path) as stored:
                    self._entries = contents.entries(stored)
                    self.notice = self._last.loss(stored, not rebuilt.journal_was_whole, rebuilt.gained)
                    self._last.write_off(stored)
                self.archive.source, self.archive.damaged = self._path, False
                self._unsaved_games, self._unsaved_entries, self.trouble = set(), set(), None
                if self._keeper:
                    self._keeper.wake(new_copy=True)
        except FAULTS as error:
            self.trouble = database.cause_of(error)
            with suppress(OSError):
                database.remove(recovery.draft_of(self._path))

    def _secure_log(self) -> None:
        """SQLite would take a damaged write-ahead log for a shorter one, so nothing is left in it for long."""
        self._last.sync()
        with self._transaction() as connection:
            database.empty_log(connection)

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            self.archive.damaged |= self._connection is not None and not self._path.exists()
            if self.archive.damaged:
                raise database.DamagedError(f"{self._path} is damaged, and has not been mended yet.")
            self._claim()
            self._connection = self._connection or database.writer(self._path)
            with self._connection as connection:
                yield connection

    def _save(self, new_copy: bool = False) -> None:
        with self._lock:
            changed = self.unsaved
            try:
                self._commit()
                self.trouble = None
            except FAULTS as error:
                if not database.is_damage(error):
                    self.trouble = database.cause_of(error)
                    self._disconnect()
                elif self._keeper:
                    self.archive.damaged, self.trouble = True, self.trouble or note("games-being-mended")
                else:
                    self.archive.damaged = True
                    self._mend()
            if changed:
                with suppress(OSError):  # even what could not be saved is noted, so that its loss would be announced
                    self._claim()
                    self._last.write()
            if new_copy:
                self._copied_at_events = self._last.extent.events
            if self._keeper and (self.archive.damaged or not self.trouble or new_copy):
                self._keeper.wake(new_copy)

    def _commit(self) -> None:
        with self._transaction() as connection:
            for game in self._games.values():
                if game.id in self._unsaved_games:
                    contents.save_game(connection, game)
            contents.save_entries(connection, {name: self._entries[name] for name in self._unsaved_entries})
        standing = [game for game in self._games.values() if not game.void]
        self._games = {game.id: game for game in standing[-contents.ON_TABLE :]}
        self._unsaved_games, self._unsaved_entries = set(), set()


@contextmanager
def open_journal(places: Places) -> Iterator[Journal]:
    """The journal to play with: locked, made whole and backed up.

    Raises JournalError if another Tabletop is using the folder, or if the games are from a newer one.
    """
    lock = FileLock(places.lock, timeout=0, mode=0o666, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise JournalError(
            f"Another Tabletop is already using {places.root}. Stop it first (the installed service with "
            '"sudo systemctl stop tabletop"), or name another folder with --state-dir.'
        ) from None
    except OSError:
        pass  # a disk that cannot be written holds no lock, so the journal claims it before each write
    try:
        with closing(Journal(places.journal, claim=lock.acquire, upkeep=True)) as journal:
            yield journal
    finally:
        lock.release(force=True)
