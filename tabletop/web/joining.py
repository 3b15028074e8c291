"""Joining from another device: the players' and watchers' codes, the passes they earn, and the limit on guesses."""

from __future__ import annotations

import hmac
import itertools
import logging
import math
import os
import secrets
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from tabletop.rules import RefusedError

CODE_LENGTH = 6
GUESSES_EACH, GUESSES_IN_ALL, GUESS_WINDOW_S = 5, 30, 60
_LETTERS = "ACDEFHJKLMNPRTUVWXY3479"  # none is taken for another on a one-inch display
_SECRET_BYTES = 32
_log = logging.getLogger(__name__)

Guest = Literal["player", "watcher"]


def load_secret(file: Path | None) -> bytes:
    """The secret in the file, made if need be. Where it cannot be kept, phones join again after a restart."""
    secret = secrets.token_bytes(_SECRET_BYTES)
    if file is None:
        return secret
    try:
        if file.is_file() and len(kept := file.read_bytes()) == _SECRET_BYTES:
            return kept
        file.parent.mkdir(parents=True, exist_ok=True)
        with open(file, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as stored:
            stored.write(secret)
            stored.flush()
            os.fsync(stored.fileno())
    except OSError as error:
        _log.warning("The table's code cannot be kept, so it will change at the next start: %s", error)
    return secret


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def _code(secret: bytes, purpose: bytes) -> str:
    number, base = int.from_bytes(hmac.digest(secret, purpose, "sha256")), len(_LETTERS)
    return "".join(_LETTERS[number // base**place % base] for place in range(CODE_LENGTH))


class Joining:
    """All is derived from the secret, one way, so a watcher's code and pass tell nothing of a player's."""

    def __init__(self, secret: bytes, clock: Callable[[], float] = time.monotonic) -> None:
        self.code = _code(secret, b"code")
        candidates = (_code(secret, b"watch code %d" % number) for number in itertools.count())
        self.watch_code = next(code for code in candidates if code != self.code)
        self._codes: dict[Guest, str] = {"player": self.code, "watcher": self.watch_code}
        self.passes: dict[Guest, str] = {
            "player": hmac.digest(secret, b"pass", "sha256").hex(),
            "watcher": hmac.digest(secret, b"watch pass", "sha256").hex(),
        }
        self._clock = clock
        self._misses: deque[tuple[float, str]] = deque()

    def admits(self, shown: str) -> Guest | None:
        """What the holder of a pass is."""
        return next((guest for guest, earned in self.passes.items() if _same(shown, earned)), None)

    def join(self, client: str, code: str) -> Guest:
        """What the code makes its holder. Past the limit no guess is even looked at. Raises RefusedError."""
        now = self._clock()
        while self._misses and self._misses[0][0] <= now - GUESS_WINDOW_S:
            self._misses.popleft()
        own = [when for when, who in self._misses if who == client]
        if len(own) >= GUESSES_EACH or len(self._misses) >= GUESSES_IN_ALL:
            since = own[0] if len(own) >= GUESSES_EACH else self._misses[0][0]
            raise RefusedError("page-too-many-guesses", seconds=math.ceil(since + GUESS_WINDOW_S - now))
        for guest, expected in self._codes.items():
            if _same("".join(code.split()).upper(), expected):
                return guest
        self._misses.append((now, client))
        raise RefusedError("page-wrong-code")
