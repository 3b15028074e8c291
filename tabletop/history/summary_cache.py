"""A summary of every stored game, kept in a file beside the journal so that no game is read twice.

The file is disposable: whatever is missing from it, stale or damaged is worked out again from the journal.
"""

from __future__ import annotations

import logging
import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from pydantic import TypeAdapter

from tabletop.history.statistics import Summary, summarise
from tabletop.storage.archive import Archive, JournalError, StoredGame

CACHE_NAME = "history-cache.json"
_FORMAT = 1
"""Raise this whenever a summary's meaning changes."""
_SAVE_EVERY_S = 5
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


class SummaryCache:
    """Safe to use from any thread."""

    def __init__(self, archive: Archive, clock: Callable[[], float] = time.monotonic) -> None:
        self._archive, self._clock = archive, clock
        self._path = archive.path.with_name(CACHE_NAME)
        self._shape = TypeAdapter(tuple[int, _Summaries])
        self._lock = threading.Lock()
        self._summaries: _Summaries | None = None
        self._damaged: set[str] = set()
        self._unsaved_since: float | None = None

    def listing(self, within_s: float = math.inf) -> Listing:
        """Reads new games for about `within_s`, and always one, so that asking again gets to the end."""
        with self._lock:
            deadline, stored = self._clock() + within_s, self._archive.games()
            known = self._load() if self._summaries is None else self._summaries
            self._summaries = known = {key: known[key] for key in map(_key, stored) if key in known}
            unread = [game for game in reversed(stored) if _key(game) not in known and _key(game) not in self._damaged]
            while unread:
                self._read(unread.pop(), known)
                if self._clock() >= deadline:
                    break
            if self._unsaved_since is not None and (not unread or self._clock() - self._unsaved_since > _SAVE_EVERY_S):
                self._save(known)
            unreadable = sum(_key(game) in self._damaged for game in stored)
            if not unread:
                self._damaged.clear()  # the fault may have been the disk's, and may pass
            games = [(game, summary) for game in stored if (summary := known.get(_key(game))) and summary.rounds]
            return Listing(games, len(unread), unreadable)

    def _read(self, game: StoredGame, known: _Summaries) -> None:
        try:
            known[_key(game)] = summarise(self._archive.log(game.id))
        except JournalError as error:
            _log.warning("Game %d is left out of the history: %s", game.number, error)
            self._damaged.add(_key(game))
        else:
            self._unsaved_since = self._clock() if self._unsaved_since is None else self._unsaved_since

    def _load(self) -> _Summaries:
        try:
            written_as, summaries = self._shape.validate_json(self._path.read_bytes())
        except (OSError, ValueError):
            return {}
        return summaries if written_as == _FORMAT else {}

    def _save(self, summaries: _Summaries) -> None:
        draft, self._unsaved_since = self._path.with_suffix(".new"), None
        try:
            draft.write_bytes(self._shape.dump_json((_FORMAT, summaries)))
            draft.replace(self._path)
        except OSError:  # a full or read-only disk only makes the next start slower
            with suppress(OSError):
                draft.unlink(missing_ok=True)
