"""The date that games are filed under. A Pi has no clock battery, so with no network time phones supply it.

The system's own clock is never set: that would take a privilege, and would be undone by the next boot.
"""

from __future__ import annotations

import ctypes
import json
import statistics
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from tabletop.rules import Note, note
from tabletop.storage.archive import JournalError
from tabletop.storage.journal import Journal

_ENTRY = "calendar"
_NEAR_ENOUGH_S = 120
_DAY_S = 86_400
LONE_PHONE_S = 45 * _DAY_S
"""How far one phone may move the date by itself: a monthly game needs no second, and a wrong year is not believed."""
_AGREEING_S = 3600
MOST_AHEAD_S = 3650 * _DAY_S
"""How far any number may put it ahead of the system's clock, which only ever runs slow."""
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
        self._trusted = synchronised()
        self._phones: dict[str, float] = {}
        """When each device's clock says that the box started."""
        self._booted = system() - steady()
        self._ahead = 0.0
        last_told = json.loads(journal.kept(_ENTRY).get(_ENTRY, "0"))
        if not self._trusted and system() < last_told:
            # The system's clock is known to be stale, so until a phone joins, time goes on from the last game.
            with suppress(JournalError):
                last_told = max([last_told, *(game.updated for game in journal.archive.on_table()[:1])])
            self._ahead = last_told - system()
        self._expected = self._booted + self._ahead
        """When the box started, as far as is known without any phone."""

    def __call__(self) -> float:
        with self._lock:
            if not self._trusted:
                booted = self._system() - self._steady()
                self._trusted = self._synchronised()
                if self._trusted or abs(booted - self._booted) > _NEAR_ENOUGH_S:  # the network or the owner set it
                    self._move(booted - self._booted - self._ahead, ahead=0)
                    self._booted = self._expected = booted
            return self._system() + self._ahead

    @property
    def notice(self) -> Note | None:
        """Asks for a second phone while none is believed."""
        with self._lock:
            return note("date-doubted") if self._phones and not (self._trusted or self._believed()) else None

    def tell(self, device: str, its_time: float) -> None:
        """Without network time, the date is the middle one of those that are believed. Of two it is the earlier."""
        with self._lock:
            now = self()
            if self._trusted or not -_DAY_S <= its_time - self._system() <= MOST_AHEAD_S:
                return
            self._phones[device] = its_time - self._steady()
            shift = statistics.median_low(self._believed() or [self._expected]) + self._steady() - now
            if abs(shift) > _NEAR_ENOUGH_S:
                self._move(shift, self._ahead + shift)

    def _believed(self) -> list[float]:
        """The phones that another agrees with. Failing those, the ones that are near the date expected."""
        said = self._phones.values()
        agreed = [one for one in said if sum(abs(one - other) <= _AGREEING_S for other in said) > 1]
        return agreed or [one for one in said if abs(one - self._expected) <= LONE_PHONE_S]

    def _move(self, shift: float, ahead: float) -> None:
        self._ahead = ahead
        if abs(shift) > _NEAR_ENOUGH_S:
            self._journal.shift_dates(shift)
            self._journal.keep({_ENTRY: json.dumps(self._system() + ahead if ahead else 0)})
