"""The stored games, the results by hand and the roster, read together. The history's screens and exports start here."""

from __future__ import annotations

import heapq
import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from tabletop.history import ratings
from tabletop.history.league import League
from tabletop.history.results import Result, listed, result
from tabletop.history.roster import Entry, Roster, Tables
from tabletop.history.roster_edits import RosterEditor
from tabletop.history.roster_store import RosterStore
from tabletop.history.statistics import Summary
from tabletop.history.summary_cache import Listing, SummaryCache
from tabletop.rules import Game

OnTable = Callable[[], tuple[str | None, Game | None]]


@dataclass(frozen=True)
class Past:
    """Everything that has been read, at one moment."""

    listing: Listing
    roster: Roster
    with_deleted: Sequence[Result]
    """The newest first."""
    tables: Tables

    @cached_property
    def results(self) -> list[Result]:
        return [game for game in self.with_deleted if not self.roster.is_deleted(game.stored.id)]

    @cached_property
    def league(self) -> League:
        games = [game for game in reversed(self.results) if game.counts]
        placed = tuple((game.placed, game.summary.places) for game in games)
        return League(games, [] if self.listing.pending else ratings.after_each(placed), self.roster)


def _people(summary: Summary) -> list[str]:
    return [name for name in summary.players if name not in summary.computers]


def _read(listing: Listing, stored: Roster, recent: Tables) -> Past:
    by_hand = sorted(map(listed, stored.by_hand.values()), key=lambda game: -game[0].started)
    games = list(heapq.merge(listing.games, by_hand, key=lambda game: -game[0].started))
    tables = {game.id: _people(summary) for game, summary in reversed(games)}
    for game_id, names in recent:
        tables[game_id] = [*dict.fromkeys([*names, *tables.get(game_id, ())])]
    roster = stored.knowing([*tables.items()])
    return Past(listing, roster, [result(game, summary, roster) for game, summary in games], [*tables.items()])


class PastGames:
    """Safe to use from any thread, but not under the session's lock. Raises JournalError."""

    def __init__(self, store: RosterStore, on_table: OnTable) -> None:
        self._store, self._on_table = store, on_table
        self._summaries, self._editing = SummaryCache(store.journal.archive), threading.RLock()
        self._last: tuple[Roster, Tables, Past] | None = None

    def read(self, within_s: float = math.inf, back_to: float = math.inf) -> Past:
        """As `SummaryCache.listing`. It is worked out again only after a change, since a TV asks every few seconds."""
        listing = self._summaries.listing(within_s, back_to)
        with self._editing:
            stored, recent = self._store.roster, self._store.recent_tables(*self._on_table())
            if self._last and self._last[0] is stored and self._last[1] == recent and self._last[2].listing == listing:
                return self._last[2]
            past = _read(listing, stored, recent)
            if not listing.pending:
                self._keep_what_was_learnt(past)
            self._last = self._store.roster, recent, past
            return past

    def _keep_what_was_learnt(self, past: Past) -> None:
        """A new game reads only the latest games, so it must be told. The game on the table may still be undone."""
        settled = [table for table in past.tables if table[0] != self._on_table()[0]]
        if past.roster.people != (stored := self._store.roster).people and (learnt := stored.learnt_from(settled)):
            self._store.keep(learnt)

    def editor(self, past: Past) -> RosterEditor:
        game_id, game = self._on_table()
        return RosterEditor(past.roster, past.with_deleted, past.tables, game_id if game and not game.winner else None)

    def edit(self, change: Callable[[RosterEditor], list[Entry]]) -> None:
        self.read()  # the long wait comes before the lock
        with self._editing:
            past, stored = self.read(), self._store.roster.people
            learnt = [person for key, person in past.roster.people.items() if person != stored.get(key)]
            self._store.keep([*learnt, *change(self.editor(past))])
