"""The thread that keeps the backups and mends the journal, so that no press waits for either."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable

from tabletop.storage import contents, copies, database
from tabletop.storage.archive import Archive
from tabletop.storage.contents import Pause
from tabletop.storage.database import FAULTS, JournalError
from tabletop.storage.places import Places

_GRACE_S = 3
_BETWEEN_TURNS_S = 0.2
"""Quick presses are backed up together."""
_PAUSE_S = 0.002
"""Long work is in no hurry, and shares the card and Python's lock with the game."""
_log = logging.getLogger(__name__)


class Keeper:
    def __init__(self, archive: Archive, mend: Callable[[Pause], None], secure_log: Callable[[], None]) -> None:
        self._archive, self._mend, self._secure_log = archive, mend, secure_log
        self._places, self._changed = Places(archive.path.parent), threading.Condition()
        self._woken = self._working = self._waited_for = self._closed = self._checked = False
        self._copy_due = self._backup_behind = False
        self.failed = False
        """Its last turn is worth trying again."""
        self._thread = threading.Thread(target=self._run, name="storage", daemon=True)
        self._thread.start()

    def wake(self, new_copy: bool = False) -> None:
        with self._changed:
            self._woken = self._backup_behind = True
            self._copy_due |= new_copy
            self._changed.notify_all()

    def wait(self, timeout: float | None) -> bool:
        """Whether it has nothing left to do in time."""
        with self._changed:
            self._waited_for = True
            self._changed.notify_all()
            done = self._changed.wait_for(lambda: self._closed or not (self._woken or self._working), timeout)
            self._waited_for = False
            return done

    def close(self) -> None:
        """Long work is given a moment, and then dropped. The next start does it again."""
        self.wait(_GRACE_S)
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._thread.join()

    def _run(self) -> None:
        while not self._closed:
            with self._changed:
                self._changed.wait_for(lambda: self._woken or self._closed)
                self._woken, self._working = False, True
            try:
                self._turn()
                self.failed = False
            except FAULTS as error:
                if database.is_damage(error):
                    self._archive.damaged = True
                elif not (self.failed or self._closed):
                    _log.warning("The stored games could not be backed up: %s", error)
                self.failed = True
            with self._changed:
                self._working = False
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._closed or self._waited_for, _BETWEEN_TURNS_S)

    def _turn(self) -> None:
        if self._archive.damaged:
            self._mend(self._pause)
        if self._archive.damaged or self._closed:
            return
        try:
            self._follow()
        finally:
            self._secure_log()
        with self._changed:
            copy_due, self._copy_due = self._copy_due, False
        if copy_due:
            self._copy()

    def _follow(self) -> None:
        self._backup_behind = False
        if not copies.follow(self._places):
            self._copy_due = True

    def _copy(self) -> None:
        with database.reading(self._places.journal) as journal:
            if contents.extent(journal) == contents.Extent():
                return
            if not copies.make_room(self._places):
                if not self._checked:
                    contents.verify(journal, self._pause)
                self._checked = True
                return
        copies.add(self._places, self._pause)
        self._follow()

    def _pause(self) -> None:
        """A game that ends during a long copy is in the newest backup as soon as any other."""
        if self._closed:
            raise JournalError("Tabletop is stopping.")
        if self._backup_behind and not self._archive.damaged:
            self._backup_behind = False
            copies.follow(self._places)
        time.sleep(_PAUSE_S)
