"""The date that games are filed under. A Pi has no clock battery, so with no network time a phone supplies it.

The system's own clock is never set: that would take a privilege, and would be undone by the next boot.
"""

from __future__ import annotations

import ctypes
import json
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from tabletop.storage.archive import JournalError
from tabletop.storage.journal import Journal

_ENTRY = "calendar"
_NEAR_ENOUGH_S = 120
_PLAUSIBLE = range(1_735_689_600, 4_102_444_800)
"""The years 2025 to 2099."""
_UNSYNCHRONISED = 5  # TIME_ERROR in adjtimex(2)


def has_network_time() -> bool:
    """Other systems run on computers that keep the date themselves."""
    if sys.platform != "linux":
        return True
    only_asking = ctypes.create_string_buffer(512)  # a struct timex with no modes set
    return ctypes.CDLL(None).adjtimex(only_asking) not in (_UNSYNCHRONISED, -1)


def _since_boot() -> float:
    """Unlike Linux's monotonic clock, this runs on while a laptop sleeps."""
    return time.clock_gettime(time.CLOCK_BOOTTIME) if sys.platform == "linux" else time.monotonic()


class Calendar:
    """Call it for the Unix time. When it is put right, so are the games already played in this run."""

    def __init__(
        self,
        journal: Journal,
        system: Callable[[], float] = time.time,
        steady: Callable[[], float] = _since_boot,
        synchronised: Callable[[], bool] = has_network_time,
    ) -> None:
        self._journal, self._system, self._steady, self._synchronised = journal, system, steady, synchronised
        self._lock = threading.RLock()
        self._trusted, self._told = synchronised(), False
        self._booted = system() - steady()
        self._ahead = 0.0
        last_told = json.loads(journal.kept(_ENTRY).get(_ENTRY, "0"))
        if not self._trusted and system() < last_told:
            # The system's clock is known to be stale, so until a phone joins, time goes on from the last game.
            with suppress(JournalError):
                last_told = max([last_told, *(game.updated for game in journal.archive.games(1))])
            self._ahead = last_told - system()

    def __call__(self) -> float:
        with self._lock:
            if not self._trusted:
                booted = self._system() - self._steady()
                self._trusted = self._synchronised()
                if self._trusted or abs(booted - self._booted) > _NEAR_ENOUGH_S:  # the network or the owner set it
                    self._move(booted - self._booted - self._ahead, ahead=0)
                    self._booted = booted
            return self._system() + self._ahead

    def tell(self, phones_time: float) -> None:
        """Only the first phone is heeded, and only without network time."""
        with self._lock:
            shift = phones_time - self()
            if not (self._trusted or self._told) and int(phones_time) in _PLAUSIBLE:
                self._told = True
                if abs(shift) > _NEAR_ENOUGH_S:
                    self._move(shift, self._ahead + shift)

    def _move(self, shift: float, ahead: float) -> None:
        self._ahead = ahead
        if abs(shift) > _NEAR_ENOUGH_S:
            self._journal.shift_dates(shift)
            self._journal.keep({_ENTRY: json.dumps(self._system() + ahead if ahead else 0)})
