"""Switching the box off from a page. The host may, and anybody else may only ask."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import partial

from tabletop.rules import RefusedError, note
from tabletop.session import GameSession
from tabletop.session.snapshot import PowerRequest

ASKED_S = 30.0


class PowerSwitch:
    def __init__(self, session: GameSession, power_off: Callable[[], None] | None) -> None:
        self._session, self._power_off = session, power_off
        self._lock = threading.Lock()
        self._lapse: threading.Timer | None = None
        """It runs for as long as a request stands, and an answer names it."""

    def press(self, by_host: bool) -> None:
        if self._power_off is None:
            raise RefusedError("page-no-power-off")
        if by_host:
            self.refuse()
            self._power_off()
            return
        with self._lock:
            if self._lapse is None:
                lapse: threading.Timer = threading.Timer(ASKED_S, lambda: self._answer(lapse, False))
                self._lapse, lapse.daemon = lapse, True
                lapse.start()
                self._session.notify("power", note("page-power-asked"))
                self._session.ask_to_power_off(PowerRequest(partial(self._answer, lapse)))

    def refuse(self) -> None:
        if lapse := self._lapse:
            self._answer(lapse, False)

    def _answer(self, lapse: threading.Timer, allowed: bool) -> None:
        with self._lock:
            if lapse is not self._lapse:
                return
            lapse.cancel()
            self._lapse = None
            self._session.ask_to_power_off(None)
            self._session.notify("power", None)
        if allowed and self._power_off:
            self._power_off()
