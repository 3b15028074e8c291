"""The backups: whole copies made by SQLite's own backup. The newest follows the journal, and the others rest."""

from __future__ import annotations

import logging
import shutil
import sqlite3
import time
from collections.abc import Callable
from concurrent import futures
from contextlib import closing

from tabletop.storage import contents, database
from tabletop.storage.database import FAULTS, DamagedError, JournalError, NewerError, reading, size_of
from tabletop.storage.places import BACKUP_NAME, Places, next_numbered
from tabletop.storage.recovery import Recovery

KEPT = 3
_SPARE_BYTES = 5_000_000
"""A backup never takes the room that a night's games need."""
_GRACE_S = 3
_PAGES_A_STEP, _PAUSE_S = 256, 0.002
"""A copy is in no hurry, and shares the card and Python's lock with the game."""
_log = logging.getLogger(__name__)


class Backups:
    """They are kept on a thread of their own, so that no press waits. So is any recovery during play."""

    def __init__(self, places: Places, recovery: Recovery, recover: Callable[[], bool]) -> None:
        self._places, self._recovery, self._recover = places, recovery, recover
        self._thread = futures.ThreadPoolExecutor(1, "storage")
        self._behind = self._copy_due = self._closed = False
        self.failed = False
        """The last turn is worth trying again."""

    def wake(self, new_copy: bool = False) -> None:
        if new_copy:
            self._copy_due = True
        self._behind = True
        if not self._closed:
            self._thread.submit(self._run)

    def wait(self, timeout: float | None) -> bool:
        """Whether there is nothing left to do in time."""
        return self._closed or bool(futures.wait([self._thread.submit(self._run)], timeout).done)

    def close(self) -> None:
        """A copy is given a moment, and then dropped. The next start makes it again."""
        self.wait(_GRACE_S)
        self._closed = True
        self._thread.shutdown()

    def _run(self) -> None:
        while self._behind and not self._closed:
            self._behind = False
            try:
                if self._recover():
                    self._back_up()
                self.failed = False
            except FAULTS as error:
                self._recovery.consider(error)
                if self._recovery.due:
                    self._behind = True
                elif not (self.failed or self._closed):
                    _log.warning("The stored games could not be backed up: %s", error)
                self.failed = True

    def _back_up(self) -> None:
        if not self._follow() and self._make_room():
            self._copy_due = True
        while self._copy_due:
            self._copy_due = False
            self._copy()
            self._follow()

    def _follow(self) -> bool:
        """Write into the newest backup what it lacks. False if it needs replacing."""
        self._recovery.last_writes.sync()
        if not (kept := self._places.backup_files()) or not size_of(kept[0]):
            return False
        try:
            with reading(self._places.journal) as journal, closing(database.writer(kept[0], log=False)) as backup:
                contents.catch_up(backup, journal)
        except (DamagedError, NewerError):
            return False  # making the new one shows whether the journal is at fault
        return True

    def _make_room(self) -> bool:
        """Whether another backup fits. The oldest of several is removed if that lets it."""
        kept, free = self._places.backup_files(), shutil.disk_usage(self._places.root).free
        lacking = size_of(self._places.journal) + _SPARE_BYTES - free
        if len(kept) > 1 and 0 < lacking <= size_of(kept[-1]):
            database.remove(kept[-1])
            return True
        return lacking <= 0

    def _copy(self) -> None:
        """Check the whole journal, by way of a new backup if one fits."""
        database.remove(draft := self._places.backups / "partial.sqlite3")
        try:
            with reading(self._places.journal) as journal:
                if not (held := contents.inventory(journal)) or not self._make_room():
                    contents.verify(journal, self._pause)
                    return
                database.make_file(draft)
                with closing(sqlite3.connect(draft)) as copy:
                    journal.backup(copy, pages=_PAGES_A_STEP, progress=lambda *_: self._pause())
                    copy.execute("PRAGMA journal_mode = DELETE")  # so that it is one file
                    contents.verify(copy, self._pause)
            database.remove(newest := next_numbered(self._places.backups, BACKUP_NAME))
            draft.rename(newest)
        finally:
            database.remove(draft)
        for oldest in self._places.backup_files()[KEPT:]:
            if not contents.holds_more(oldest, held):  # or else it waits for the next recovery
                database.remove(oldest)

    def _pause(self) -> None:
        """A game that ends during a long copy is in the newest backup as soon as any other."""
        if self._closed or self._recovery.due:
            raise JournalError("The copy was dropped.")
        if self._behind:
            self._behind = False
            self._follow()
        time.sleep(_PAUSE_S)
