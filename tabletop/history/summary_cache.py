"""A summary of every stored game, kept in a file beside the journal so that no game is read twice."""

from __future__ import annotations

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from pydantic import TypeAdapter

from tabletop.history.cache_file import CacheFile
from tabletop.history.statistics import Summary, summarise
from tabletop.storage.archive import Archive, JournalError, StoredGame

CACHE_NAME = "history-cache.json"
_FORMAT = 4
"""Raise this whenever a summary's meaning changes."""
_REST_S = 0.001
"""After each game, so that a press or another request gets Python's lock and this one."""
_Summaries = dict[str, Summary]
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Listing:
    games: list[tuple[StoredGame, Summary]]
    """Those that were played, the newest first."""
    pending: int
    """Older games that there was no time to read yet."""
    unreadable: int


def _key(game: StoredGame) -> str:
    return f"{game.id}:{game.events}:{game.checksum}"


class SummaryCache:
    """Safe to use from any thread. No caller waits for more than one game of another's reading."""

    def __init__(self, archive: Archive, clock: Callable[[], float] = time.monotonic) -> None:
        self._archive, self._clock = archive, clock
        self._file = CacheFile(archive.path.with_name(CACHE_NAME), TypeAdapter(_Summaries), _FORMAT)
        self._lock = threading.Lock()
        self._summaries: _Summaries = {}
        self._fingerprint: object = None
        self._listed: list[tuple[StoredGame, Summary]] = []
        self._waiting: deque[StoredGame] = deque()
        self._damaged: set[str] = set()
        self._unsaved = 0

    def listing(self, within_s: float = math.inf, back_to: float = math.inf) -> Listing:
        """Reads new games for about `within_s`, and always one, so that asking again gets to the end.

        Games that started at `back_to` or later are read however long they take.
        """
        with self._lock:
            retry = bool(self._damaged and not self._waiting)  # the fault may have been the disk's, and may pass
            if (fingerprint := self._archive.fingerprint()) != self._fingerprint or retry:
                self._start_over()
                self._fingerprint = fingerprint
        deadline, hurried = self._clock() + within_s, False
        while True:
            with self._lock:
                unread = self._next_unread()
                if not unread or (hurried and unread.started < back_to):
                    self._save()
                    return Listing(self._listed.copy(), len(self._waiting), len(self._damaged))
                self._read(unread)
            hurried = self._clock() >= deadline
            time.sleep(_REST_S)

    def _start_over(self) -> None:
        stored = self._archive.games()
        known = self._summaries if self._fingerprint else self._file.load() or {}
        self._summaries = {key: known[key] for key in map(_key, stored) if key in known}
        self._listed, self._waiting, self._damaged = [], deque(stored), set()

    def _next_unread(self) -> StoredGame | None:
        """The games before it are listed on the way."""
        while self._waiting and (summary := self._summaries.get(_key(self._waiting[0]))):
            game = self._waiting.popleft()
            if summary.was_played:
                self._listed.append((game, summary))
        return self._waiting[0] if self._waiting else None

    def _read(self, game: StoredGame) -> None:
        try:
            self._summaries[_key(game)] = summarise(self._archive.log(game.id))
            self._unsaved += 1
        except (JournalError, LookupError, ValueError) as error:  # a game that was brought in may make no sense
            _log.warning("Game %d is left out of the history: %s", game.number, error)
            self._damaged.add(self._waiting.popleft().id)

    def _save(self) -> None:
        """A large file is written only once it would grow by a share, so that all the writing stays linear."""
        if self._unsaved > len(self._summaries) / (3 if self._waiting else 1000):
            self._file.save(self._summaries)
            self._unsaved = 0
