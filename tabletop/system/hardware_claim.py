"""Lending the camera and the panel, which one process owns at a time, to `doctor` and `calibrate`.

Whoever has the hardware holds one file lock, and whoever asks for it holds another. Both end with their process.
"""

from __future__ import annotations

import contextlib
import errno
from collections.abc import Iterator
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from tabletop.rules import TabletopError
from tabletop.storage.places import Places


class LendingError(TabletopError):
    """The hardware cannot be had. The message names the cause and the next step."""


def _lock(places: Places, name: str) -> BaseFileLock:
    # The service and the owner's login are different users. The folder decides who gets in.
    return FileLock(places.root / f".hardware-{name}.lock", mode=0o666, thread_local=False)


def _flag(places: Places) -> Path:
    """Trying a lock writes to the card, so the game tries it only while this file is there."""
    return places.root / ".hardware-wanted"


class HardwareClaim:
    """The game's side. Where the folder cannot be written nobody can ask, and the hardware is simply the game's."""

    def __init__(self, places: Places) -> None:
        self._places = places
        self._held, self._asked = _lock(places, "held"), _lock(places, "asked")

    def wanted(self) -> bool:
        try:
            if _flag(self._places).exists():
                with self._asked.acquire(timeout=0):
                    _flag(self._places).unlink(missing_ok=True)  # left by a borrower that died
        except Timeout:
            return True
        except OSError:
            pass
        return False

    def take(self) -> bool:
        """Whether the game may use the hardware now. Never waits."""
        if self._held.is_locked:
            return True
        if self.wanted():
            return False
        try:
            self._places.root.mkdir(parents=True, exist_ok=True)
            self._held.acquire(timeout=0)
        except Timeout:
            return False
        except OSError:
            pass
        return True

    def release(self) -> None:
        self._held.release(force=True)


@contextlib.contextmanager
def borrow_hardware(places: Places, wait_s: float = 15) -> Iterator[None]:
    """Ask a running game, if there is one, to let go of the hardware until the block ends. Raises LendingError."""
    with contextlib.ExitStack() as loan:
        refusal = "Another `tabletop doctor` or `calibrate` has the camera and the panel. Let it finish first."
        try:
            places.root.mkdir(parents=True, exist_ok=True)
            loan.enter_context(_lock(places, "asked").acquire(timeout=min(1, wait_s)))
            _flag(places).touch()
            loan.callback(_flag(places).unlink, missing_ok=True)
            refusal = (
                f"The running game did not hand over the camera and the panel within {wait_s:g} seconds. "
                "Stop it (the service: sudo systemctl stop tabletop) and try again."
            )
            loan.enter_context(_lock(places, "held").acquire(timeout=wait_s))
        except Timeout:
            raise LendingError(refusal) from None
        except OSError as error:
            step = "Use sudo, or log in again if you have only just installed."
            raise LendingError(
                f"The hardware cannot be asked for, because {places.root} cannot be written: {error.strerror}. "
                + (step if error.errno in (errno.EACCES, errno.EPERM) else "Check the card, or give --state-dir.")
            ) from error
        yield
