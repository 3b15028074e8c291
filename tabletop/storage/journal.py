"""Writing the games. What cannot be written waits in memory, in order, until the disk returns."""

from __future__ import annotations

import math
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from tabletop.referee.events import Event, Step
from tabletop.referee.moves import Start
from tabletop.rules import Note, note
from tabletop.storage import codec, contents, damage, database, dates
from tabletop.storage.archive import Archive
from tabletop.storage.contents import Entry, GameRows
from tabletop.storage.database import FAULTS, JournalError, NewerError
from tabletop.storage.last_write import LastWrite, LastWriteFile
from tabletop.storage.lock import sole_use
from tabletop.storage.mending import Mending
from tabletop.storage.places import Places
from tabletop.storage.upkeep import Upkeep

_IN_HAND = 2
"""The game on the table, and the one that undoing its start goes back to."""
_MENDING_AT_START_S = 3
"""After that the table opens, and older games go on coming back in the background."""


class Journal:
    """Safe to use from any thread, in one process at a time, which `open_journal` sees to.

    A newer format raises JournalError, and no disk fault does. The last games and all entries stay in memory, so that
    they can be written into a fresh file if this one is damaged. Only with `upkeep` are there backups and checks.
    """

    def __init__(self, path: Path, claim: Callable[[], object] = lambda: None, upkeep: bool = False) -> None:
        self.archive = Archive(path)
        self.trouble: Note | None = None
        """Why nothing is being saved."""
        self._path, self._places, self._claim, self._lock = path, Places(path.parent), claim, threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._games: dict[str, GameRows] = {}
        self._entries: dict[str, Entry] = {}
        self._unsaved_games: set[str] = set()
        self._unsaved_entries: set[str] = set()
        self._dates, self._last_file = dates.GameDates(), LastWriteFile(path)
        self._last = LastWrite()
        self._mending: Mending | None = None
        self._upkeep: Upkeep | None = None
        self._damaged = self._was_damaged = self._moves_lost = self._round_ended = self._game_ended = False
        self._mending_due = True
        left_of_mending = self._open(_MENDING_AT_START_S if upkeep else math.inf)
        self.archive.on_damage = self._found_damage
        if upkeep:
            self._upkeep = Upkeep(self._places, self._transaction, self._found_damage)
            if left_of_mending:
                self._upkeep.mend(left_of_mending)
            if not self._mending_due:
                self._upkeep.secure(rotate=False)
                self._upkeep.check()
        self._save()

    @property
    def notice(self) -> Note | None:
        """What came of finding the stored games damaged or short. It stands until a game is won."""
        if self._moves_lost:
            return note("games-moves-lost")
        return self._mending.notice(self._was_damaged) if self._mending else None

    @property
    def unsaved(self) -> bool:
        """Whether something exists in memory alone."""
        return bool(self._unsaved_games or self._unsaved_entries)

    def append(self, game_id: str, events: Sequence[Event], at: float, void: bool = False) -> None:
        """One command's events, in one transaction."""
        steps = [event for event in events if isinstance(event, Step)]
        begins = isinstance(events[0], Step) and isinstance(events[0].move, Start)
        with self._lock:
            game = self._games.get(game_id) or (GameRows(game_id) if begins else self.archive.game_rows(game_id))
            self._games[game_id] = game = game.then([(float(at), *codec.encode(event)) for event in events], void)
            self._unsaved_games.add(game_id)
            self._dates.note(game, begins)
            self._last = self._last._replace(game=game_id, events=len(game.rows))
            self._round_ended |= any(step.verdict for step in steps)
            if any(step.game.winner for step in steps):
                self._game_ended, self._moves_lost = True, False
                if self._mending and self._mending.done:
                    self._mending, self._was_damaged = None, False
            self._save()
            self.archive.withheld &= self.trouble is not None

    def prefer(self, name: str, value: str) -> None:
        self.keep({name: value})

    def keep(self, entries: Mapping[str, str]) -> None:
        """Store named JSON values beside the games, all or none. They are backed up as promptly as a finished game."""
        with self._lock:
            for name, value in entries.items():
                self._entries[name] = entry = Entry(value, self._entries.get(name, Entry("")).revision + 1)
                self._unsaved_entries.add(name)
                self._last, self._round_ended = self._last._replace(entry=name, revision=entry.revision), True
            self._save()

    def kept(self, prefix: str = "") -> dict[str, str]:
        """The entries whose names start with `prefix`, also those that could not be saved yet."""
        with self._lock:
            return {name: entry.value for name, entry in self._entries.items() if name.startswith(prefix)}

    def shift_dates(self, seconds: float) -> None:
        """The calendar has been put right by this much, and so are the games played by it in this run."""
        with self._lock:
            self.keep(self._dates.shift(seconds, self.kept(dates.PREFIX)))

    def flush(self) -> None:
        """Try again to write what waits, and act on damage that has been found. Cheap when all is well."""
        if self.trouble or self._damaged:
            with self._lock:
                self._save()
        elif self._upkeep:
            self._upkeep.retry()

    def wait_for_upkeep(self, timeout: float) -> bool:
        """Whether the backups, the check and any mending are done in time."""
        return self._upkeep is None or self._upkeep.wait(timeout)

    def close(self) -> None:
        if upkeep := self._upkeep:
            if not self.trouble:
                upkeep.secure(rotate=False)
            upkeep.close()
        with self._lock:
            self._upkeep = None
            self._disconnect()

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _found_damage(self) -> None:
        self._damaged = True

    @contextmanager
    def _noting_damage(self) -> Iterator[None]:
        try:
            yield
        except FAULTS as error:
            if not database.is_damage(error):
                raise
            self._damaged = True

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            if self._damaged:
                raise JournalError(f"{self._path} is about to be set aside.")
            self._claim()
            if self._connection is None:
                if database.size_of(self._path):
                    with database.reading(self._path):
                        pass  # refuses a newer format without touching it
                self._connection = database.writer(self._path)
            with self._connection as connection:
                yield connection

    def _open(self, mending_s: float) -> Iterator[None] | None:
        """Make the file whole before anything is resumed from it. Gives the steps that there was no time for."""
        last, left = self._last_file.read(), None
        try:
            self._damaged = damage.has_vanished(self._path)
            for _ in range(2):
                if self._damaged:
                    self._start_afresh()
                with self._noting_damage():
                    self._recall(last)
                    left = self._mend(time.monotonic() + mending_s)
                    if self._mending and self._mending.merge.changed:
                        self._recall(last)
                if not self._damaged:
                    break
        except NewerError:
            raise
        except FAULTS:
            self._disconnect()
        self.archive.withheld |= self._damaged
        return left

    def _recall(self, last: LastWrite) -> None:
        """Only the last games are read, however many there are."""
        self._games, self._entries, self._moves_lost, self.archive.withheld = {}, {}, last != LastWrite(), False
        self._unsaved_games, self._unsaved_entries = set(), set()
        try:
            listed = self.archive.games(_IN_HAND)
            if database.size_of(self._path):
                with database.reading(self._path) as stored:
                    games = {game.id: contents.sound_game(stored, game.id, decode=True) for game in reversed(listed)}
                    self._games, self._entries = games, dict(contents.entries(stored))
                    if contents.has_tables(stored) and last.is_in(stored):
                        self._last, self._moves_lost = last, False
        except FAULTS:
            self._moves_lost, self.archive.withheld = False, True
            raise

    def _mend(self, until: float) -> Iterator[None] | None:
        """Nothing has been played yet, so any game may be completed."""
        playing = False
        self._mending = Mending(self._places, self._transaction, lambda game_id: playing and game_id in self._games)
        steps, self._mending_due = self._mending.steps(), True
        finished = all(time.monotonic() < until for _ in steps)
        playing, self._mending_due = True, False
        return None if finished else steps

    def _mend_during_play(self) -> None:
        self._mending = Mending(self._places, self._transaction, lambda game_id: game_id in self._games)
        self._mending_due = False
        if self._upkeep:
            self._upkeep.mend(self._mending.steps())
            self._upkeep.check()
        else:
            list(self._mending.steps())

    def _start_afresh(self) -> None:
        self._claim()
        if self._upkeep:
            self._upkeep.drop_all()
        damage.set_aside(self._places, self._path)
        self._disconnect()  # only now, or SQLite would write its log into the damaged file
        self._damaged = self.archive.withheld = False
        self._was_damaged = self._mending_due = self._round_ended = True
        self._unsaved_games, self._unsaved_entries = set(self._games), set(self._entries)

    def _save(self) -> None:
        try:
            self._damaged |= self._connection is not None and not self._path.exists()
            if not self._damaged:
                with self._noting_damage():
                    self._commit()
            if self._damaged:
                self._start_afresh()
                self._commit()
            self.trouble, secure = None, self._round_ended or self._game_ended
            if self._mending_due or (secure and self._upkeep and self._upkeep.mending_failed):
                self._mend_during_play()
        except FAULTS as error:
            self.trouble = database.cause_of(error)
            self.archive.withheld |= self._damaged
            self._disconnect()
            return
        if secure and self._upkeep:
            self._upkeep.secure(rotate=self._game_ended)
        self._round_ended = self._game_ended = False

    def _commit(self) -> None:
        with self._transaction() as connection:
            for game in self._games.values():
                if game.id in self._unsaved_games:
                    contents.save_game(connection, game)
            contents.save_entries(connection, ((name, self._entries[name]) for name in self._unsaved_entries))
        if self.unsaved:
            self._last_file.write(self._last)
            if self._upkeep:
                self._upkeep.sync(self._last_file.sync)
        standing = [game for game in self._games.values() if not game.void]
        self._games = {game.id: game for game in standing[-_IN_HAND:]}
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
