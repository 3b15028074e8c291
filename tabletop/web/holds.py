"""What a page holds down: it is let go unless the page keeps asking, so that a phone that leaves blocks nothing."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable

from tabletop.rules import RefusedError

LEASE_S = 6
MOST_LEASES = 100


class Holds:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._held: dict[str, tuple[float, Callable[[bool], None]]] = {}

    def set(self, name: str, held: bool, switch: Callable[[bool], None]) -> None:
        """Take, renew or let go. `switch` is called at the start and at the end only."""
        with self._lock:
            if name in self._held:
                _, switch = self._held.pop(name)
                if not held:
                    switch(False)
            elif held:
                if len(self._held) >= MOST_LEASES:
                    raise RefusedError("page-full")
                switch(True)
            if held:
                self._held[name] = self._clock() + LEASE_S, switch

    def any_held(self, prefix: str) -> bool:
        return any(name.startswith(prefix) for name in list(self._held))

    def lapse(self, everything: bool = False) -> None:
        with self._lock:
            for name, (until, switch) in list(self._held.items()):
                if everything or self._clock() > until:
                    del self._held[name]
                    switch(False)
