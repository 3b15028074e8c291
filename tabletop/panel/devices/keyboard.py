"""The computer's keyboard as the buttons. A terminal reports no releases, so letters stand for holds."""

from __future__ import annotations

import os
import re
import select
import sys
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress

from tabletop.panel.logic.presses import DIGITS, HOLD_S, PAD_DIGITS

_LETTERS = {
    **{digit: digit for digit in (*DIGITS, *PAD_DIGITS)},
    **dict.fromkeys("-_", "minus"),
    **dict.fromkeys("+=", "plus"),
    **dict.fromkeys("d/", "dudo"),
    **dict.fromkeys("c*", "calza"),
    **dict.fromkeys("u\b\x7f", "undo"),
    **dict.fromkeys("\r\n ", "ok"),
    "m": "menu",
    "p": "paso",
    "r": "redo",
    "t": "10",
    "q": "quit",
}
_ESCAPES = re.compile(r"\x1b(\[[0-9;]*|O)?.?")
"""Arrows and function keys, which end in letters: the left arrow would be a dudo."""


def _typing() -> Generator[str, None, None]:
    """What has been typed, unechoed and with no need for Enter, several times a second even if it is nothing."""
    if sys.platform == "win32":
        import msvcrt

        while True:
            time.sleep(0 if msvcrt.kbhit() else 0.03)
            letter = msvcrt.getwch() if msvcrt.kbhit() else ""
            if letter in ("\x00", "\xe0"):  # the first half of an arrow or a function key
                msvcrt.getwch()
            yield letter
    else:
        import termios
        import tty

        terminal = sys.stdin.fileno()
        as_found = termios.tcgetattr(terminal)
        tty.setcbreak(terminal)
        try:
            while True:
                if not select.select([terminal], [], [], 0.1)[0]:
                    yield ""
                elif typed := os.read(terminal, 1024):
                    yield _ESCAPES.sub("", typed.decode(errors="ignore"))
                else:
                    return
        finally:
            with suppress(termios.error):
                termios.tcsetattr(terminal, termios.TCSANOW, as_found)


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
        with suppress(OSError), closing(_typing()) as typing:  # the terminal may go away
            for typed in typing:
                for letter in typed.lower():
                    if letter in _LETTERS:
                        self._press(_LETTERS[letter])
                if self._stop.is_set():
                    return

    def _press(self, key: str) -> None:
        if key == "quit":
            self._leave()
            return
        button = "ok" if key == "menu" else key
        self._drive(button, True)
        self._stop.wait(HOLD_S + 0.05 if key == "menu" else 0)
        self._drive(button, False)
