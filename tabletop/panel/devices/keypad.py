"""A USB number pad as the panel, read from Linux's input devices so that it needs no terminal.

The events are read directly because python-evdev has no wheels, and the installer has no compiler.
"""

from __future__ import annotations

import os
import select
import struct
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from tabletop.panel.logic.presses import Edge

BY_ID = Path("/dev/input/by-id")
LOOK_AGAIN_S = 2.0
EVENT = struct.Struct("llHHi")
"""input_event of linux/input.h: seconds, microseconds, type, code, value."""
_KEY_EVENT, _RELEASED, _PRESSED, _GRAB = 1, 0, 1, 0x40044590
_BACKSPACE, _LETTER_ROWS = 14, range(16, 51)
PAD_KEYS = {79: "1", 80: "2", 81: "3", 75: "4", 76: "5", 77: "6", 74: "minus", 78: "plus", 96: "ok"}
PAD_KEYS |= {98: "dudo", 55: "calza", 82: "undo", _BACKSPACE: "undo"}


@dataclass
class _Keyboard:
    descriptor: int
    taken: bool = False
    down: set[str] = field(default_factory=set)

    def take(self, taken: bool) -> None:
        """Keep its keys from the login prompt, or let them through again."""
        if taken != self.taken and sys.platform == "linux":
            import fcntl

            self.taken = taken
            with suppress(OSError):
                fcntl.ioctl(self.descriptor, _GRAB, int(taken))


class Keypad:
    """A keyboard is taken over by its first number-pad key and given back by any letter, so nobody is locked out.

    `report` is told why there is no pad, and None when there is one.
    """

    def __init__(
        self,
        device: str,
        heard: Callable[[Edge], None],
        report: Callable[[str | None], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._device, self._heard, self._report, self._clock = device, heard, report, clock
        self._keyboards: dict[Path, _Keyboard] = {}
        self._trouble: str | None = None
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
        cause = "none is plugged in" if sys.platform == "linux" else "it works on Linux only"
        paths = sorted(BY_ID.glob("*-event-kbd")) if self._device == "auto" else [Path(self._device)]
        for path in paths:
            if path not in self._keyboards and sys.platform == "linux":
                try:
                    self._keyboards[path] = _Keyboard(os.open(path, os.O_RDONLY | os.O_NONBLOCK))
                except PermissionError:
                    cause = "this user is not in the input group"
                except OSError as error:
                    cause = f"{path.name}: {error.strerror}"
        if (trouble := None if self._keyboards else cause) != self._trouble:
            self._trouble = trouble
            self._report(trouble)

    def _run(self) -> None:
        looked_at = time.monotonic()
        while not self._stop.wait(0 if self._keyboards else min(0.2, LOOK_AGAIN_S)):
            paths = {keyboard.descriptor: path for path, keyboard in self._keyboards.items()}
            for descriptor in select.select(list(paths), [], [], 0.2)[0] if paths else ():
                self._read(paths[descriptor])
            if time.monotonic() > looked_at + LOOK_AGAIN_S:
                looked_at = time.monotonic()
                self._look()

    def _read(self, path: Path) -> None:
        keyboard = self._keyboards[path]
        try:
            data = os.read(keyboard.descriptor, 64 * EVENT.size)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data or len(data) % EVENT.size:
            self._forget(path)
            return
        for _, _, kind, code, value in EVENT.iter_unpack(data):
            if kind == _KEY_EVENT and value in (_PRESSED, _RELEASED):  # the keyboard's own repeats are ignored
                self._key(keyboard, code, value == _PRESSED)

    def _key(self, keyboard: _Keyboard, code: int, pressed: bool) -> None:
        if code in _LETTER_ROWS:
            keyboard.take(False)
        elif code in PAD_KEYS and (code != _BACKSPACE or keyboard.taken):
            (keyboard.down.add if pressed else keyboard.down.discard)(PAD_KEYS[code])
            self._heard(Edge(PAD_KEYS[code], "down" if pressed else "up", self._clock()))
            if not keyboard.down:  # taken with a key down, the console would never see its release
                keyboard.take(True)

    def _forget(self, path: Path) -> None:
        keyboard = self._keyboards.pop(path)
        os.close(keyboard.descriptor)
        for key in keyboard.down:
            self._heard(Edge(key, "up", self._clock()))
