"""A USB number pad as the panel, read from Linux's input devices so that it needs no terminal."""

from __future__ import annotations

import select
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_uppercase, digits
from typing import Any

from tabletop.panel.logic.presses import Edge
from tabletop.rules import Note, note
from tabletop.text import cause_of

BY_ID = Path("/dev/input/by-id")
LOOK_AGAIN_S = 2.0
TYPING_S = 30.0
_PAD_KEYS = {
    **{f"KEY_KP{digit}": digit for digit in digits},
    "KEY_KPMINUS": "minus",
    "KEY_KPPLUS": "plus",
    "KEY_KPSLASH": "dudo",
    "KEY_KPASTERISK": "calza",
    "KEY_KPDOT": "undo",
    "KEY_KPENTER": "ok",
}
_UNDER_THE_DIGITS = ("INSERT", "END", "DOWN", "PAGEDOWN", "LEFT", "CLEAR", "RIGHT", "HOME", "UP", "PAGEUP")
_OTHER_DIGITS = {
    **{f"KEY_{digit}": digit for digit in digits},
    **{f"KEY_{name}": digit for name, digit in zip(_UNDER_THE_DIGITS, digits, strict=True)},
}
"""A pad with a Num Lock of its own sends the top row's digits when that is on, and the cursor keys when it is off."""
_ONCE_TAKEN = {
    "KEY_BACKSPACE": "undo",
    "KEY_DELETE": "undo",
    "KEY_ENTER": "ok",
    "KEY_MINUS": "minus",
    "KEY_SLASH": "dudo",
}
_LETTERS = {f"KEY_{letter}" for letter in ascii_uppercase}


@dataclass
class _Keyboard:
    device: Any
    taken: bool = False
    typing_until: float = float("-inf")
    """Until then its top row and cursor keys belong to whoever is typing words on it."""
    down: dict[str, str] = field(default_factory=dict)

    def take(self, taken: bool) -> None:
        """Keep its keys from the login prompt, or let them through again."""
        if taken != self.taken:
            self.taken = taken
            with suppress(OSError):
                (self.device.grab if taken else self.device.ungrab)()

    def meaning(self, name: str, now: float) -> str | None:
        if name in _PAD_KEYS:
            return _PAD_KEYS[name]
        if self.taken:
            return _OTHER_DIGITS.get(name) or _ONCE_TAKEN.get(name)
        return _OTHER_DIGITS.get(name) if now > self.typing_until else None


class Keypad:
    """A keyboard is taken over by its first number and given back by any letter, so nobody is locked out.

    `report` is told why there is no pad, and None when there is one.
    """

    def __init__(
        self,
        device: str,
        heard: Callable[[Edge], None],
        report: Callable[[Note | None], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._device, self._heard, self._report, self._clock = device, heard, report, clock
        self._keyboards: dict[Path, _Keyboard] = {}
        self._trouble: Note | None = None
        self._stop = threading.Event()
        self._look()
        self._thread = threading.Thread(target=self._run, name="keypad", daemon=True)
        self._thread.start()

    @property
    def connected(self) -> bool:
        return bool(self._keyboards)

    def close(self) -> None:
        self._stop.set()
        self._thread.join(2)
        for path in tuple(self._keyboards):
            self._forget(path)
        self._report(None)

    def _look(self) -> None:
        cause = self._open_new() if sys.platform == "linux" else note("keypad-linux-only")
        if (trouble := None if self._keyboards else cause) != self._trouble:
            self._trouble = trouble
            self._report(trouble)

    def _open_new(self) -> Note:
        """Gives the likeliest reason, should there still be no keyboard."""
        try:
            from evdev import InputDevice
        except ImportError:
            return note("library-missing", name="evdev")
        cause = note("keypad-absent")
        for path in sorted(BY_ID.glob("*-event-kbd")) if self._device == "auto" else [Path(self._device)]:
            try:
                if path not in self._keyboards:
                    self._keyboards[path] = _Keyboard(InputDevice(str(path)))
            except PermissionError:
                cause = note("keypad-forbidden")
            except FileNotFoundError:
                pass
            except OSError as error:
                cause = cause_of(error)
        return cause

    def _run(self) -> None:
        looked_at = time.monotonic()
        while not self._stop.wait(0 if self._keyboards else min(0.2, LOOK_AGAIN_S)):
            paths = {keyboard.device.fd: path for path, keyboard in self._keyboards.items()}
            for descriptor in select.select(list(paths), [], [], 0.2)[0] if paths else ():
                self._read(paths[descriptor])
            if time.monotonic() > looked_at + LOOK_AGAIN_S:
                looked_at = time.monotonic()
                self._look()

    def _read(self, path: Path) -> None:
        from evdev import KeyEvent, ecodes

        keyboard = self._keyboards[path]
        try:
            events = list(keyboard.device.read())
        except BlockingIOError:
            return
        except OSError:  # it was unplugged
            self._forget(path)
            return
        for event in events:
            if event.type == ecodes.EV_KEY and event.value != KeyEvent.key_hold:  # `Fingers` makes its own repeats
                self._key(keyboard, str(ecodes.KEY.get(event.code)), event.value == KeyEvent.key_down)

    def _key(self, keyboard: _Keyboard, name: str, pressed: bool) -> None:
        now = self._clock()
        if name in _LETTERS:
            keyboard.typing_until = now + TYPING_S
            keyboard.take(False)
        elif pressed and (key := keyboard.meaning(name, now)):
            keyboard.down[name] = key
            self._heard(Edge(key, "down", now))
        elif not pressed and name in keyboard.down:
            self._heard(Edge(keyboard.down.pop(name), "up", now))
            # Taken with a key down, the console would never see its release.
            if not keyboard.down and keyboard.meaning(name, now):
                keyboard.take(True)

    def _forget(self, path: Path) -> None:
        keyboard = self._keyboards.pop(path)
        keyboard.device.close()
        for key in keyboard.down.values():
            self._heard(Edge(key, "up", self._clock()))
