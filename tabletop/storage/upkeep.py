"""What is done for the journal behind the game's back: when it is backed up, checked and made whole."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator

from tabletop.storage import backups, database
from tabletop.storage.background import Background, Job
from tabletop.storage.checking import check_games
from tabletop.storage.merge import Transaction
from tabletop.storage.places import Places

GRACE_S = 3
_FAILURES = {Job.BACK_UP: "backed up", Job.MEND: "made whole", Job.CHECK: "checked"}
_log = logging.getLogger(__name__)


def _once(work: Callable[[], object]) -> Iterator[None]:
    work()
    yield from ()


class Upkeep:
    def __init__(self, places: Places, journal: Transaction, found_damage: Callable[[], None]) -> None:
        self._places, self._journal, self._found_damage = places, journal, found_damage
        self._background = Background(self._failed)
        self._log_held = self._rotation_due = self._checking_backup = False
        self.mending_failed = False

    def sync(self, sync: Callable[[], None]) -> None:
        self._background.start(Job.SYNC, _once(sync))

    def secure(self, rotate: bool) -> None:
        """Bring what has been committed into the main file and the newest backup."""
        self._rotation_due |= rotate
        self._background.start(Job.EMPTY_LOG, _once(self._empty_log))
        self._background.start(Job.BACK_UP, self._back_up())

    def retry(self) -> None:
        if self._log_held:
            self._background.start(Job.EMPTY_LOG, _once(self._empty_log))

    def mend(self, steps: Iterator[None]) -> None:
        self.mending_failed = False
        self._background.start(Job.MEND, steps)

    def check(self) -> None:
        self._background.start(Job.CHECK, self._check())

    def drop_all(self) -> None:
        self._background.drop_all()
        self._checking_backup = False

    def wait(self, timeout: float) -> bool:
        return self._background.wait(timeout)

    def close(self) -> None:
        """A backup under way is given a moment. The next start takes up whatever is left."""
        self._background.wait(GRACE_S, through=Job.BACK_UP)
        self._background.close()

    def _empty_log(self) -> None:
        with self._journal() as connection:
            self._log_held = not database.empty_log(connection)

    def _back_up(self) -> Iterator[None]:
        # Rotating renames a backup, which would be lost to a job that is reading it.
        rotate = self._rotation_due and not self._checking_backup and not self._background.busy_with(Job.MEND)
        yield from backups.back_up(self._places, rotate)
        self._rotation_due &= not rotate

    def _check(self) -> Iterator[None]:
        yield from check_games(self._places.journal, self._journal)
        self._checking_backup = True
        try:
            yield from backups.check_newest(self._places)
        finally:
            self._checking_backup = False
        self.secure(rotate=True)

    def _failed(self, job: Job, error: BaseException) -> None:
        if database.is_damage(error):
            self._found_damage()
            return
        self.mending_failed |= job is Job.MEND
        if job in _FAILURES:
            _log.warning("The stored games could not be %s: %s", _FAILURES[job], error)
