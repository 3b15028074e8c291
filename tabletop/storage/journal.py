"""Writing the games. What cannot be written waits in memory, in order, until the disk returns."""

from __future__ import annotations

import errno
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from tabletop.referee.events import Event, Step
from tabletop.referee.moves import Start
from tabletop.rules import Note, note
from tabletop.storage import codec, damage, database
from tabletop.storage.archive import Archive, Row
from tabletop.storage.backups import Backups
from tabletop.storage.database import DamagedError, JournalError, NewerError
from tabletop.storage.places import Places

_IN_HAND = 2
"""The game on the table, and the one that undoing its start goes back to."""


@dataclass
class _Game:
    rows: list[Row] = field(default_factory=list)
    void: bool = False
    saved: bool = False


def _write(connection: sqlite3.Connection, game_id: str, game: _Game) -> None:
    """The file says how much it has, so a commit that only seemed to fail is not written twice."""
    (stored,) = connection.execute("SELECT events FROM games WHERE id = ?", (game_id,)).fetchone() or (0,)
    connection.execute(database.SAVE_GAME, (game_id, game.rows[0][0], game.rows[-1][0], len(game.rows), game.void))
    connection.executemany(database.ADD_EVENT, [(game_id, *row) for row in game.rows[stored:]])


class Journal:
    """One writer at a time, which `open_journal` sees to. A newer format raises JournalError, and no disk fault does.

    The last games stay in memory, so that they can be written into a fresh file if this one is damaged.
    """

    def __init__(self, path: Path, backups: Backups | None = None, claim: Callable[[], object] = lambda: None) -> None:
        self.archive = Archive(path)
        self.trouble: Note | None = None
        """Why nothing is being saved."""
        self.notice: Note | None = None
        """That damaged games were set aside. It stands until a game is won."""
        self._path, self._backups, self._claim = path, backups, claim
        self._connection: sqlite3.Connection | None = None
        self._games: dict[str, _Game] = {}
        self._preferences: dict[str, str] = {}
        self._preferences_saved, self._damaged, self._backup_due = True, False, True
        self._recall()
        self._save()

    def append(self, game_id: str, events: Sequence[Event], at: float, void: bool = False) -> None:
        """One command's events, in one transaction."""
        if game_id not in self._games:
            begins = isinstance(events[0], Step) and isinstance(events[0].move, Start)
            self._games[game_id] = _Game([] if begins else self.archive.rows(game_id))
        game = self._games[game_id]
        game.rows += [(at, *codec.encode(event)) for event in events]
        game.void, game.saved = void, False
        if any(isinstance(event, Step) and event.game.winner for event in events):
            self._backup_due, self.notice = True, None
        self._save()
        self.archive.withheld &= self.trouble is not None

    def prefer(self, name: str, value: str) -> None:
        self.keep({name: value})

    def keep(self, entries: Mapping[str, str]) -> None:
        """Store named JSON values beside the games, all or none."""
        self._preferences.update(entries)
        self._preferences_saved, self._backup_due = False, True
        self._save()

    def kept(self, prefix: str = "") -> dict[str, str]:
        """The entries whose names start with `prefix`, also those that could not be saved yet."""
        return {name: value for name, value in self._preferences.items() if name.startswith(prefix)}

    def flush(self) -> None:
        """Try again to write what waits, and act on damage that a backup has found. Cheap when all is well."""
        if self.trouble or (self._backups and self._backups.found_damage):
            self._save()

    def close(self) -> None:
        if self._backups:
            self._backups.finish()  # the last connection to close folds the write-ahead log into the file
        self._disconnect()

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _recall(self) -> None:
        """Only the last games are read, so start-up costs the same however many there are."""
        try:
            if damage.awaiting_restore(Places(self._path.parent)):
                self.notice = note("games-in-backup")
            self._damaged = damage.has_vanished(self._path)
            with self._noting_damage():
                self._preferences = self.archive.preferences()
            with self._noting_damage():
                for game in self.archive.games(_IN_HAND):
                    self._games = {game.id: _Game(self.archive.checked_rows(game), saved=True), **self._games}
        except NewerError:
            raise
        except (JournalError, OSError):
            self.archive.withheld = True

    @contextmanager
    def _noting_damage(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, DamagedError, ValueError) as error:
            if not database.is_damage(error):
                raise
            self._damaged = True

    def _save(self) -> None:
        try:
            self._claim()
            self._damaged |= bool(self._backups and self._backups.found_damage)
            self._damaged |= self._connection is not None and not self._path.exists()
            if not self._damaged:
                with self._noting_damage():
                    self._commit()
            if self._damaged:
                self._start_afresh()
                self._commit()
        except (sqlite3.Error, OSError, JournalError) as error:
            self.trouble = database.cause_of(error)
            self.archive.withheld |= self._damaged
            self._disconnect()
            return
        self.trouble = None
        if self._backup_due and self._backups:
            self._backup_due = False
            self._backups.request()

    def _commit(self) -> None:
        if self._connection is None:
            if self.archive.withheld and database.size_of(self._path):
                with database.reading(self._path):
                    pass  # its format has not been checked yet
            self._connection = database.writer(self._path)
        with self._connection as connection:
            for game_id, game in self._games.items():
                if not game.saved:
                    _write(connection, game_id, game)
            if not self._preferences_saved:
                connection.executemany("INSERT OR REPLACE INTO preferences VALUES (?, ?)", self._preferences.items())
        standing = [(game_id, game.rows) for game_id, game in self._games.items() if not game.void]
        self._games = {game_id: _Game(rows, saved=True) for game_id, rows in standing[-_IN_HAND:]}
        self._preferences_saved = True

    def _start_afresh(self) -> None:
        with self._backups.stopped() if self._backups else nullcontext():
            damage.set_aside(self._path)
        self._disconnect()  # only now, or SQLite would write its log into the damaged file
        self._damaged = self._preferences_saved = self.archive.withheld = False
        self._backup_due = True
        for game in self._games.values():
            game.saved = False
        offered = damage.awaiting_restore(Places(self._path.parent))
        self.notice = note("games-in-backup" if offered else "games-set-aside")


@contextmanager
def sole_use(places: Places) -> Iterator[Callable[[], None]]:
    """Keep other copies of Tabletop off this data. Raises JournalError if one is there already.

    A disk that cannot be written holds no lock, so call what this yields before writing. That raises OSError.
    """
    lock = FileLock(places.lock, timeout=0, mode=0o666, thread_local=False)

    def claim() -> None:
        try:
            if not lock.is_locked:
                places.root.mkdir(parents=True, exist_ok=True)
                lock.acquire()
        except Timeout:
            raise BlockingIOError(errno.EAGAIN, "another Tabletop is running") from None

    try:
        claim()
    except BlockingIOError:
        raise JournalError(
            f"Another Tabletop is already using {places.root}. Stop it first (the installed service with "
            '"sudo systemctl stop tabletop"), or name another folder with --state-dir.'
        ) from None
    except OSError:
        pass
    try:
        yield claim
    finally:
        lock.release(force=True)


@contextmanager
def open_journal(places: Places) -> Iterator[Journal]:
    """The journal to play with: locked, recovered and backed up.

    Raises JournalError if another Tabletop is using the folder, or if the games are from a newer one.
    """
    with ExitStack() as stack:
        claim = stack.enter_context(sole_use(places))
        backups = stack.enter_context(closing(Backups(places.journal, places.backups)))
        journal = stack.enter_context(closing(Journal(places.journal, backups, claim)))
        stack.callback(journal.flush)
        yield journal
