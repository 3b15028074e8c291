"""Checked copies of the stored games, made on a thread of their own so that no press waits for one."""

from __future__ import annotations

import re
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from tabletop.rules import TabletopError
from tabletop.storage.archive import Archive
from tabletop.storage.database import DamagedError, JournalError, beside, make_file, reading, size_of

KEPT = 3
_SPARE_BYTES = 50_000_000
"""A backup never takes the room that the game itself needs."""
_GRACE_S = 3
_BROKEN_GAME = """
SELECT 1 FROM games WHERE events != (SELECT count(*) FROM events WHERE game = games.id AND json_valid(body)) LIMIT 1
"""


class _CancelledError(TabletopError):
    pass


def numbered(folder: Path, form: str) -> list[tuple[int, Path]]:
    """What the folder holds under names such as "games-{}.sqlite3", the highest first. The clock cannot order them."""
    pattern = re.escape(form).replace(r"\{\}", "([0-9]+)")
    names = (re.fullmatch(pattern, path.name) for path in folder.glob(form.format("*")))
    return sorted(((int(name[1]), folder / name[0]) for name in names if name), reverse=True)


def backups_in(folder: Path) -> list[Path]:
    """The newest first."""
    return [path for _, path in numbered(folder, "games-{}.sqlite3")]


def verify(path: Path, cancelled: Callable[[], bool] = lambda: False) -> None:
    """Go through the whole file. Raises JournalError unless it is sound."""
    with reading(path) as database:
        database.set_progress_handler(cancelled, 100_000)
        if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise ValueError("its pages do not add up")
        if database.execute(_BROKEN_GAME).fetchone():
            raise ValueError("a game has lost events")


def _progress(database: sqlite3.Connection) -> object:
    """Changes whenever a game or a preference does."""
    last = database.execute("SELECT * FROM events ORDER BY number DESC LIMIT 1").fetchone()
    return last and (last, database.execute("SELECT * FROM preferences ORDER BY name").fetchall())


def _holds(backup: Path, progress: object) -> bool:
    with suppress(JournalError), reading(backup) as database:
        return _progress(database) == progress
    return False


def _copy(source: sqlite3.Connection, path: Path, cancelled: Callable[[], bool]) -> bool:
    """Whether the copy is sound."""

    def go_on(*_: int) -> None:
        if cancelled():
            raise _CancelledError

    make_file(path)
    with suppress(sqlite3.Error, JournalError):
        with closing(sqlite3.connect(path)) as copy:
            source.backup(copy, pages=256, progress=go_on)
            copy.execute("PRAGMA journal_mode = DELETE")  # so that a backup is one file
        verify(path, cancelled)
        archive = Archive(path)
        for game in archive.games(2):
            archive.checked_rows(game)
        return True
    return False


def _clear(partial: Path) -> None:
    for suffix in ("", "-journal", "-wal", "-shm"):
        beside(partial, suffix).unlink(missing_ok=True)


def back_up(journal: Path, folder: Path, cancelled: Callable[[], bool] = lambda: False) -> None:
    """Add a backup and drop the oldest, unless the newest is up to date or the disk has no room.

    Raises DamagedError if the journal is damaged, and JournalError or OSError if the disk fails.
    """
    kept, partial = numbered(folder, "games-{}.sqlite3"), folder / "partial.sqlite3"
    _clear(partial)
    try:
        with reading(journal) as source:
            if not (progress := _progress(source)) or (kept and _holds(kept[0][1], progress)):
                return
            needed = size_of(journal) + size_of(beside(journal, "-wal")) + _SPARE_BYTES
            sound = shutil.disk_usage(journal.parent).free > needed and _copy(source, partial, cancelled)
        if not sound:
            verify(journal, cancelled)  # the fault may be the copy's alone
            return
        partial.replace(folder / f"games-{kept[0][0] + 1 if kept else 1}.sqlite3")
        for _, old in kept[KEPT - 1 :]:
            old.unlink()
    except _CancelledError:
        pass
    finally:
        _clear(partial)


class Backups:
    def __init__(self, journal: Path, folder: Path) -> None:
        self.found_damage = False
        self._journal, self._folder = journal, folder
        self._changed = threading.Condition()
        self._wanted = self._working = self._cancelled = self._closed = False
        self._thread = threading.Thread(target=self._run, name="backups", daemon=True)
        self._thread.start()

    def request(self) -> None:
        with self._changed:
            self._wanted = True
            self._changed.notify_all()

    def wait(self, timeout: float) -> bool:
        """Whether every request has been dealt with in time."""
        with self._changed:
            return self._changed.wait_for(lambda: not (self._wanted or self._working), timeout)

    @contextmanager
    def stopped(self) -> Iterator[None]:
        """Give up the backup in hand and what it found, and start no other during the block."""
        with self._changed:
            self._cancelled, self._wanted = True, False
            self._changed.wait_for(lambda: not self._working)
            self._cancelled = self.found_damage = False
            yield

    def finish(self) -> None:
        """Give the backup in hand a moment, then give it up. The next start-up makes it."""
        self.wait(_GRACE_S)
        with self.stopped():
            pass

    def close(self) -> None:
        with self.stopped():
            self._closed = True
            self._changed.notify_all()
        self._thread.join()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._wanted or self._closed)
                if self._closed:
                    return
                self._wanted, self._working = False, True
            try:
                back_up(self._journal, self._folder, lambda: self._cancelled)
            except DamagedError:
                self.found_damage = True
            except (JournalError, OSError):
                pass  # the journal reports a failing disk, and the next finished game tries again
            finally:
                with self._changed:
                    self._working = False
                    self._changed.notify_all()
