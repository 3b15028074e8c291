"""A summary of every stored game, kept in a file beside the journal so that no game is read twice."""

from __future__ import annotations

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter

from tabletop.history.cache_file import CacheFile, worth_saving
from tabletop.history.statistics import Summary, summarise
from tabletop.storage.archive import Archive, JournalError, StoredGame

CACHE_NAME = "history-cache.json"
_FORMAT = 3
"""Raise this whenever a summary's meaning changes."""
_CHANGING = 2
"""The game on the table, and the one that undoing its start goes back to. No older game changes."""
_Summaries = dict[str, Summary]
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Listing:
    games: list[tuple[StoredGame, Summary]]
    """Those with a settled round, the newest first."""
    pending: int
    """Older games that there was no time to read yet."""
    unreadable: int


def _key(game: StoredGame) -> str:
    return f"{game.id}:{game.events}"


@dataclass(frozen=True)
class _Rounds:
    rounds: int


def cached_rounds(archive: Archive, games: Sequence[StoredGame]) -> dict[str, int]:
    """The settled rounds of those games that the file knows, by id. No game is read, and nothing is written."""
    known = CacheFile(archive.path.with_name(CACHE_NAME), TypeAdapter(tuple[int, dict[str, _Rounds]]), _FORMAT).load()
    return {game.id: known[_key(game)].rounds for game in games if _key(game) in known} if known else {}


class SummaryCache:
    """Safe to use from any thread. Each game costs the same to read, however many there are."""

    def __init__(self, archive: Archive, clock: Callable[[], float] = time.monotonic) -> None:
        self._archive, self._clock = archive, clock
        self._file = CacheFile(archive.path.with_name(CACHE_NAME), TypeAdapter(tuple[int, _Summaries]), _FORMAT)
        self._lock = threading.Lock()
        self._summaries: _Summaries = {}
        self._newest: list[StoredGame] | None = None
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
            if retry or self._archive.games(_CHANGING) != self._newest:
                self._start_over()
            deadline, hurried = self._clock() + within_s, False
            while self._waiting:
                if _key(game := self._waiting[0]) not in self._summaries:
                    if hurried and game.started < back_to:
                        break
                    self._read(game)
                    hurried = self._clock() >= deadline
                if (summary := self._summaries.get(_key(game))) and summary.rounds:
                    self._listed.append((game, summary))
                self._waiting.popleft()
            self._save()
            return Listing(self._listed.copy(), len(self._waiting), len(self._damaged))

    def _start_over(self) -> None:
        stored = self._archive.games()
        known = (self._file.load() or {}) if self._newest is None else self._summaries
        self._summaries = {key: known[key] for key in map(_key, stored) if key in known}
        self._newest, self._listed, self._waiting, self._damaged = stored[:_CHANGING], [], deque(stored), set()

    def _read(self, game: StoredGame) -> None:
        try:
            self._summaries[_key(game)] = summarise(self._archive.log(game.id))
            self._unsaved += 1
        except JournalError as error:
            _log.warning("Game %d is left out of the history: %s", game.number, error)
            self._damaged.add(game.id)

    def _save(self) -> None:
        """During a rebuild the file is written each time it would grow by half, so all the writing stays linear."""
        games = len(self._summaries)
        if self._unsaved > games / 3 if self._waiting else worth_saving(self._unsaved, games):
            self._file.save(self._summaries)
            self._unsaved = 0
