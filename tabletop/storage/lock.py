"""One Tabletop at a time in a state folder."""

from __future__ import annotations

import errno
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from tabletop.storage.database import JournalError
from tabletop.storage.places import Places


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
