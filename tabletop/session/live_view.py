"""Who may see through the camera. It can look into a tilted cup, so somebody at the box must allow it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from tabletop.referee.view import View
from tabletop.rules import Note, RefusedError, note

LIVE_VIEW_ASKED_S, LIVE_VIEW_OPEN_S = 30, 300
LiveView = Literal["closed", "asked", "open"]


class LiveViewPermission:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._until = clock, 0.0
        self.state: LiveView = "closed"

    @property
    def notices(self) -> list[Note]:
        return [] if self.state == "closed" else [note(f"live-view-{self.state}")]

    def ask(self, view: View) -> None:
        """Whoever can send commands can make a game look finished, so only a table untouched since the start is safe.

        Asking again does not lengthen a view that was allowed.
        """
        if view.revision == 0 and (view.game is None or view.game.winner):
            self._become("open")
        elif self.state != "open":
            self._become("asked")

    def allow(self) -> None:
        if self.state != "asked":
            raise RefusedError("live-view-not-asked")
        self._become("open")

    def close(self) -> None:
        self.state = "closed"

    def close_if_expired(self) -> None:
        if self._clock() > self._until:
            self.close()

    def _become(self, state: LiveView) -> None:
        self.state, self._until = state, self._clock() + (LIVE_VIEW_OPEN_S if state == "open" else LIVE_VIEW_ASKED_S)
