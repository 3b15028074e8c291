"""What the game tells systemd. Outside the installed service none of it does anything."""

from __future__ import annotations

import contextlib
import errno
import math
import os
import socket
import sys
import time
from collections.abc import Callable
from pathlib import Path

_POWER_OFF = "TABLETOP_POWER_OFF"


class Systemd:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        address, watchdog_us = os.environ.get("NOTIFY_SOCKET", ""), os.environ.get("WATCHDOG_USEC", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        watched = watchdog_us.isdecimal() and os.environ.get("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
        self._feed_every_s = int(watchdog_us) / 4e6 if watched else None
        self._clock, self._fed_at = clock, -math.inf

    def _send(self, message: bytes) -> None:
        if self._address and sys.platform == "linux":
            with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
                line.settimeout(1)
                line.sendto(message, self._address)

    def ready(self) -> None:
        self._send(b"READY=1")

    def alive(self) -> None:
        """Call this often, and only after the referee has answered: without it, systemd restarts the service."""
        if self._feed_every_s is not None and (now := self._clock()) - self._fed_at >= self._feed_every_s:
            self._fed_at = now
            self._send(b"WATCHDOG=1")

    def stopping(self) -> None:
        self._send(b"STOPPING=1")


def can_power_off() -> bool:
    return bool(os.environ.get(_POWER_OFF))


def power_off() -> None:
    """Raises OSError. The service has no privileges: it makes a file, on which tabletop-power-off.path acts."""
    if not can_power_off():
        raise OSError(errno.ENOTSUP, "only the installed service can power off")
    Path(os.environ[_POWER_OFF]).touch()
