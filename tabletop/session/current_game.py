"""Which stored game is on the table, and the table's preferences."""

from __future__ import annotations

import json
import uuid
from collections.abc import Callable, Sequence
from dataclasses import asdict

from tabletop.referee.events import Event, Log, Undone
from tabletop.rules import Note, note
from tabletop.session.snapshot import Preferences
from tabletop.storage import dates
from tabletop.storage.journal import Journal

ANOTHER_DAY_S = 6 * 3600
"""Hours and not dates, so that a game may run past midnight."""


class CurrentGame:
    def __init__(self, journal: Journal, calendar: Callable[[], float]) -> None:
        self._journal, self._calendar = journal, calendar
        kept, games = journal.kept(), journal.on_table()
        self.preferences = Preferences(
            **{name: json.loads(kept[name]) if name in kept else usual for name, usual in asdict(Preferences()).items()}
        )
        self.game_id = games[0].id if games else None
        self.opening_log = log = games[0].log() if games else Log()
        self._before = (games[1].id, games[1].log()) if len(games) > 1 else None
        # A Pi starts with a stale date and learns the real one later, so the gap is checked again until play resumes.
        self._left_at = None
        if games and not log.game.winner:
            self._left_at = dates.corrected(games[0].heading, kept.get(dates.PREFIX + games[0].id)).updated

    @property
    def from_another_day(self) -> bool:
        return self._left_at is not None and abs(self._calendar() - self._left_at) > ANOTHER_DAY_S

    def resume(self) -> None:
        self._left_at = None

    @property
    def notices(self) -> list[Note]:
        trouble, offer = self._journal.trouble, self._journal.notice
        return [*([note("not-saving", cause=trouble)] if trouble else []), *([offer] if offer else [])]

    @property
    def can_go_back(self) -> bool:
        return self._before is not None

    def begin(self, last: Log) -> None:
        self._before = (self.game_id, last) if self.game_id else None
        self.game_id = uuid.uuid4().hex

    def go_back(self) -> Log:
        """Take back the start of this game, and return to the one before."""
        assert self.game_id
        assert self._before
        self._journal.append(self.game_id, [Undone()], self._calendar(), void=True)
        (self.game_id, log), self._before = self._before, None
        return log

    def append(self, events: Sequence[Event]) -> None:
        assert self.game_id
        self._journal.append(self.game_id, events, self._calendar())

    def prefer(self, preferences: Preferences) -> None:
        for name, value in asdict(preferences).items():
            if value != getattr(self.preferences, name):
                self._journal.keep({name: json.dumps(value)})
        self.preferences = preferences

    def retry(self) -> None:
        self._journal.flush()

    def close(self) -> None:
        self._journal.close()
