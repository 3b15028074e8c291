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
from tabletop.storage import codec, contents, database, dates
from tabletop.storage.archive import Archive
from tabletop.storage.arrivals import Arrivals, bring_in
from tabletop.storage.backups import Backups
from tabletop.storage.contents import ENTRY, Entry, GameRows, StoredGame
from tabletop.storage.database import FAULTS, DamagedError, JournalError
from tabletop.storage.places import Places
from tabletop.storage.recovery import Recovery

_GROWTH_BETWEEN_COPIES = 1.02
"""A win brings a new backup once there are so many more games, which keeps the wear on the card in proportion."""


class Journal:
    """Safe to use from any thread, in one process at a time, which `open_journal` sees to.

    A newer format raises JournalError, and no disk fault does. The last games and all entries stay in memory, so that
    they can be written again after a recovery. Only with `upkeep` are there backups and checks.
    """

    def __init__(self, path: Path, claim: Callable[[], object] = lambda: None, upkeep: bool = False) -> None:
        self.archive = Archive(path, on_damage=lambda: self._wake(new_copy=True))
        self.trouble: Note | None = None
        """Why nothing is being saved."""
        self.notice: Note | None = None
        """What came of finding the stored games damaged or short. It stands until a game is won."""
        self.unsaved = False
        """Whether something exists in memory alone."""
        self._path, self._claim, self._lock = path, claim, threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._games: dict[str, GameRows] = {}
        self._entries: dict[str, Entry] = {}
        self._edited: dict[str, str] = {}
        """The entries that have not been saved."""
        self._played: dict[str, tuple[StoredGame, bool]] = {}
        """The games of this run, and whether each began in it."""
        self._recovery = Recovery(path)
        self._last_writes, self._size_when_copied = self._recovery.last_writes, 0
        self._backups: Backups | None = None
        if not self._recover():
            self.archive.source = self._recovery.fullest()
            self._load()
        self._backups = Backups(Places(path.parent), self._recovery, self._recover) if upkeep else None
        self._wake(new_copy=True)

    def append(self, game_id: str, events: Sequence[Event], at: float, void: bool = False) -> None:
        """One command's events, in one transaction."""
        begins = isinstance(events[0], Step) and isinstance(events[0].move, Start)
        won = isinstance(events[-1], Step) and bool(events[-1].game.winner)
        with self._lock:
            game = self._games.get(game_id) or (GameRows(game_id) if begins else self.archive.game_rows(game_id))
            self._games[game_id] = now = game.then([(float(at), *codec.encode(event)) for event in events], void)
            self._played[game_id] = now.heading, self._played[game_id][1] if game_id in self._played else begins
            self._last_writes.note(game_id, len(now.rows), "won" if won else "void" if void else "unfinished")
            self.unsaved = True
            if won:
                self.notice = None
                self._last_writes.write_off()
            self._save(new_copy=won and len(self._last_writes.marks) > self._size_when_copied * _GROWTH_BETWEEN_COPIES)

    def keep(self, entries: Mapping[str, str]) -> None:
        """Store named JSON values beside the games, all or none."""
        with self._lock:
            for name, value in entries.items():
                self._entries[name] = entry = Entry(value, self._entries.get(name, Entry("")).revision + 1)
                self._last_writes.note(ENTRY + name, entry.revision, "edited")
            self._edited.update(entries)
            self.unsaved |= bool(entries)
            self._save()

    def kept(self, prefix: str = "") -> dict[str, str]:
        """The entries whose names start with `prefix`, also those that could not be saved yet."""
        with self._lock:
            return {name: entry.value for name, entry in self._entries.items() if name.startswith(prefix)}

    def on_table(self) -> list[GameRows]:
        """The latest two that were played at this box, the newest first. No recovery takes these away."""
        with self._lock:
            return [game for game in reversed(self._games.values()) if not game.void][: contents.ON_TABLE]

    def shift_dates(self, seconds: float) -> None:
        """The calendar has been put right by this much, and so are the games played by it in this run."""
        with self._lock:
            kept, played = self.kept(), {dates.PREFIX + game_id: game for game_id, game in self._played.items()}
            self.keep(
                {name: dates.shifted(game, kept.get(name), seconds, whole) for name, (game, whole) in played.items()}
            )

    def bring_in(self, source: Path, foreign: bool, playing: bool) -> Arrivals:
        """Add another file's games. While `playing`, those on the table are left alone. Raises one of FAULTS."""
        if not playing:
            self._games = {}
        try:
            return bring_in(source, self._transaction, foreign=foreign, decode=True, in_play=[*self._games])
        finally:
            with self._transaction() as stored:
                self._last_writes.adopt(stored, contents.inventory(stored))
                self._last_writes.write()
            self._wake(new_copy=True)

    def flush(self) -> None:
        """Try again whatever the disk did not allow. Cheap when all is well."""
        if self.trouble or (self._backups and self._backups.failed):
            self._save()

    def wait_for_upkeep(self, timeout: float | None) -> bool:
        """Whether the backups, the check and any recovery are done in time."""
        return self._backups is None or self._backups.wait(timeout)

    def close(self) -> None:
        self.flush()
        if self._backups:
            self._backups.close()
        with self._lock:
            self._backups = None
            if self.unsaved:
                self._save()
            self._disconnect()

    def _recover(self) -> bool:
        """Whether the journal is fit for use, after a recovery if one is due. If not, `trouble` says why."""
        try:
            with self._lock:
                self._claim()
            if self._recovery.due:
                self._disconnect()
                self._go_on(self._recovery.run())
        except FAULTS as error:
            self._recovery.consider(error)
            self.trouble = database.cause_of(error)
            if self.archive.source and not self.archive.source.exists():
                self.archive.source = self._path  # which that backup has become
            return False
        return True

    def _go_on(self, recovered: sqlite3.Connection) -> None:
        """What the table has in memory stands, whatever the files held."""
        with self._lock:
            self._connection = recovered
            with recovered:
                contents.save(recovered, self._games.values(), self._entries)
            self.archive.source, self._recovery.due = self._path, False
            self._load()
            self._last_writes.write()
            self.keep(self._edited)  # again, since a file may have held a higher revision
        self._wake(new_copy=True)

    def _load(self) -> None:
        with self.archive.reading() as stored:
            self._games = {game.id: game for game in contents.on_table(stored)}
            self._entries, self.notice = contents.entries(stored), self._recovery.notice(stored)

    def _disconnect(self) -> None:
        with self._lock:
            if self._connection is not None:
                self._connection.close()
                self._connection = None

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            if self._recovery.due:
                raise JournalError(f"{self._path} has not been mended yet.")
            if not self._path.exists():
                raise DamagedError(f"{self._path} has been deleted.")
            self._claim()
            self._connection = self._connection or database.writer(self._path)
            with self._connection as connection:
                yield connection

    def _save(self, new_copy: bool = False) -> None:
        with self._lock:
            changed = self.unsaved
            try:
                with self._transaction() as stored:
                    contents.save(stored, self._games.values(), {name: self._entries[name] for name in self._edited})
                self._games = {game.id: game for game in reversed(self.on_table())}
                self._edited, self.unsaved, self.trouble = {}, False, None
            except FAULTS as error:
                self._recovery.consider(error)
                self._disconnect()
                mending = self.trouble or note("games-being-mended")
                self.trouble = mending if self._recovery.due else database.cause_of(error)
            if changed:
                with suppress(OSError):  # even what could not be saved is noted, so that its loss would be announced
                    self._claim()
                    self._last_writes.write()
            if self._recovery.due and not self._backups:
                self._recover()
            self._wake(new_copy)

    def _wake(self, new_copy: bool = False) -> None:
        if new_copy:
            self._size_when_copied = len(self._last_writes.marks)
        if self._backups:
            self._backups.wake(new_copy)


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
