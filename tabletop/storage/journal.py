"""Writing the games. What cannot be written waits in memory, in order, until the disk returns."""

from __future__ import annotations

import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from tabletop.referee.events import Event, Step
from tabletop.referee.moves import Start
from tabletop.rules import Note, note
from tabletop.storage import codec, contents, database, dates, recovery
from tabletop.storage.archive import Archive
from tabletop.storage.arrivals import Arrivals, bring_in
from tabletop.storage.contents import Entry, Extent, GameRows, Pause
from tabletop.storage.database import FAULTS, NewerError
from tabletop.storage.keeper import Keeper
from tabletop.storage.last_write import LastWrite, LastWriteFile
from tabletop.storage.lock import sole_use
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
        self.damaged = False
        """Nothing is written to the file until it has been mended."""
        self._path, self._claim, self._lock = path, claim, threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._games: dict[str, GameRows] = {}
        self._entries: dict[str, Entry] = {}
        self._unsaved_games: set[str] = set()
        self._unsaved_entries: set[str] = set()
        self._dates, self._last_file, self._last = dates.GameDates(), LastWriteFile(path), LastWrite(counted=False)
        self._gone = Extent()
        """What the notice is about, so that a second mending cannot make light of it."""
        self._keeper: Keeper | None = None
        self._open(mend_at_once=not upkeep)
        self._copied_at_events = 0
        self._keeper = Keeper(Places(path.parent), self) if upkeep else None
        self.archive.on_damage = lambda: setattr(self, "damaged", True)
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
            self._last = self._last.after(now, len(events), won)
            if won:
                self.notice, self._gone = None, Extent()
            self._save(new_copy=won and self._last.extent.events >= self._copied_at_events * _GROWTH_BETWEEN_COPIES)

    def prefer(self, name: str, value: str) -> None:
        self.keep({name: value})

    def keep(self, entries: Mapping[str, str]) -> None:
        """Store named JSON values beside the games, all or none."""
        with self._lock:
            for name, value in entries.items():
                self._entries[name] = Entry(value, self._entries.get(name, Entry("")).revision + 1)
            self._unsaved_entries.update(entries)
            self._last = self._last._replace(extent=self._last.extent.plus(Extent(edits=len(entries))))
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
                    self._last = self._last._replace(extent=contents.extent(stored))
                    self._last_file.write(self._last)
            self._save(new_copy=True)

    def flush(self) -> None:
        """Try again to write what waits, and act on damage that has been found. Cheap when all is well."""
        if self.trouble or self.damaged or (self._keeper and self._keeper.failed):
            self._save()

    def wait_for_upkeep(self, timeout: float | None) -> bool:
        """Whether the backups, the check and any mending are done in time."""
        return self._keeper is None or self._keeper.wait(timeout)

    def close(self) -> None:
        if self._keeper:
            self._keeper.close()
        with self._lock:
            self._keeper = None
            if self.unsaved:
                self._save()
            self._disconnect()

    def mend(self, pause: Pause = lambda: None) -> None:
        """Replace the file by a rebuilt one. A disk that does not allow it yet is reported as `trouble`."""
        try:
            self._claim()
            rebuilt = recovery.rebuild(self._path, pause)
            with self._lock:
                with closing(database.writer(rebuilt.draft)) as draft, draft:
                    recovery.add_memory(draft, self._games.values(), self._entries, self._unsaved_entries)
                    promised = self._last._replace(extent=self._last.extent.plus(self._gone))
                    notice = recovery.loss(promised, draft, not rebuilt.journal_was_whole, rebuilt.gained)
                    entries, settled = dict(contents.entries(draft)), recovery.written_off(promised, draft)
                recovery.put_in_place(self._path, rebuilt)
                self._disconnect()  # only now, or SQLite would write its log into the damaged file
                self.archive.source, self.damaged, self.notice = self._path, False, notice
                self._entries, (self._last, self._gone) = entries, settled
                self._unsaved_games, self._unsaved_entries, self.trouble = set(), set(), None
                if self._keeper:
                    self._keeper.wake(new_copy=True)
        except FAULTS as error:
            self.trouble = database.cause_of(error)
            with suppress(OSError):
                database.remove(recovery.draft_of(self._path))

    def secure_log(self) -> None:
        """SQLite would take a damaged write-ahead log for a shorter one, so nothing is left in it for long."""
        self._last_file.sync()
        with self._transaction() as connection:
            database.empty_log(connection)

    def _open(self, mend_at_once: bool) -> None:
        try:
            found = recovery.examine(self._path)
            self.archive.source, self.damaged = found.best, found.needs_mending
            with recovery.opened(found.best) as stored:
                self._last = self._last_file.read(stored)
                self.notice = recovery.loss(self._last, stored, was_damaged=found.best != self._path)
                if not self.damaged:
                    self._last, self._gone = recovery.written_off(self._last, stored)
            if self.damaged and (mend_at_once or database.size_of(found.best or self._path) < _MENDED_AT_ONCE_BYTES):
                self.mend()
            with recovery.opened(self.archive.source) as stored:
                self._games = {game.id: game for game in contents.on_table(stored)}
                self._entries = dict(contents.entries(stored))
        except NewerError:
            raise
        except FAULTS:
            self.archive.source, self.damaged = None, True
        if self.damaged and self.notice and self.notice.key == "games-mended":
            self.notice = note("games-mending")

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            self.damaged |= self._connection is not None and not self._path.exists()
            if self.damaged:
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
                    self.damaged, self.trouble = True, self.trouble or note("games-being-mended")
                else:
                    self.damaged = True
                    self.mend()
            if changed and self._last.counted:
                with suppress(OSError):  # even what could not be saved is noted, so that its loss would be announced
                    self._claim()
                    self._last_file.write(self._last)
            if new_copy:
                self._copied_at_events = self._last.extent.events
            if self._keeper and (self.damaged or not self.trouble or new_copy):
                self._keeper.wake(new_copy)

    def _commit(self) -> None:
        with self._transaction() as connection:
            for game in self._games.values():
                if game.id in self._unsaved_games:
                    contents.save_game(connection, game)
            contents.save_entries(connection, ((name, self._entries[name]) for name in self._unsaved_entries))
        standing = [game for game in self._games.values() if not game.void]
        self._games = {game.id: game for game in standing[-contents.ON_TABLE :]}
        self._unsaved_games, self._unsaved_entries = set(), set()


@contextmanager
def open_journal(places: Places) -> Iterator[Journal]:
    """The journal to play with: locked, made whole and backed up.

    Raises JournalError if another Tabletop is using the folder, or if the games are from a newer one.
    """
    with ExitStack() as stack:
        claim = stack.enter_context(sole_use(places))
        journal = stack.enter_context(closing(Journal(places.journal, claim, upkeep=True)))
        stack.callback(journal.flush)
        yield journal
