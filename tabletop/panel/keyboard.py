"""The computer's keyboard as the buttons. A terminal reports no releases, so M stands for holding OK."""

from __future__ import annotations

import threading
from collections.abc import Callable

from blessed import Terminal

from tabletop.panel.keys import DIGITS, HOLD_S

_LETTERS = {
    **{digit: digit for digit in DIGITS},
    **dict.fromkeys("-_", "minus"),
    **dict.fromkeys("+=", "plus"),
    **dict.fromkeys("d/", "dudo"),
    **dict.fromkeys("c*", "calza"),
    **dict.fromkeys("u0\b\x7f", "undo"),
    **dict.fromkeys("\r\n ", "ok"),
    "m": "menu",
    "q": "quit",
}
_NAMED = {"KEY_ENTER": "ok", "KEY_BACKSPACE": "undo"}


class Keyboard:
    def __init__(self, drive: Callable[[str, bool], None], leave: Callable[[], None]) -> None:
        self._drive, self._leave = drive, leave
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="keyboard", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Waits until the terminal is as it was found."""
        self._stop.set()
        self._thread.join(3)

    def _run(self) -> None:
        terminal = Terminal()
        with terminal.cbreak():
            while not self._stop.is_set():
                try:
                    typed = terminal.inkey(timeout=0.2)
                except (OSError, EOFError):  # the terminal has gone
                    return
                if key := _LETTERS.get(typed.lower()) or _NAMED.get(typed.name or ""):
                    self._press(key)

    def _press(self, key: str) -> None:
        if key == "quit":
            self._leave()
            return
        button = "ok" if key == "menu" else key
        self._drive(button, True)
        self._stop.wait(HOLD_S + 0.05 if key == "menu" else 0)
        self._drive(button, False)
