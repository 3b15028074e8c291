"""The stored games, the roster and the ratings, read together. The history's screens and exports start here."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from tabletop.history.league import Season
from tabletop.history.ratings import Rated, Ratings
from tabletop.history.results import Result, result
from tabletop.history.roster import Entry, Roster
from tabletop.history.roster_edits import RosterEditor
from tabletop.history.roster_store import RosterStore
from tabletop.history.summary_cache import Listing, SummaryCache
from tabletop.storage.archive import Archive


@dataclass(frozen=True)
class League:
    games: Sequence[Result]
    """Those that count, the oldest first."""
    rated: Sequence[Rated]
    """Empty until every game has been read."""

    def season(self, start: float = -math.inf, end: float = math.inf) -> Season:
        return Season(self.games, self.rated, start, end)


class PastGames:
    """Safe to use from any thread, but not under the session's lock. Raises JournalError."""

    def __init__(
        self, archive: Archive, store: RosterStore, recent_tables: Callable[[], Mapping[str, Sequence[str]]]
    ) -> None:
        self.listing = SummaryCache(archive).listing
        self._store, self._recent_tables = store, recent_tables
        self._ratings = Ratings(archive.path.parent)
        self._editing = threading.Lock()
        self._last: tuple[Listing, Roster, list[Result]] | None = None

    @property
    def roster(self) -> Roster:
        return self._store.roster

    def results(self, listing: Listing) -> Sequence[Result]:
        """Worked out again only after a change, since a TV asks every few seconds."""
        roster, last = self.roster, self._last
        if last is None or last[1] is not roster or last[0] != listing:
            self._last = last = listing, roster, [result(stored, summary, roster) for stored, summary in listing.games]
        return last[2]

    def league(self, listing: Listing) -> League:
        games = [game for game in reversed(self.results(listing)) if game.counts]
        return League(games, [] if listing.pending else self._ratings.after_each([game.placed for game in games]))

    def editor(self, listing: Listing) -> RosterEditor:
        return RosterEditor(self.roster, self.results(listing), self._recent_tables())

    def edit(self, change: Callable[[RosterEditor], list[Entry]]) -> None:
        with self._editing:
            self._store.keep(change(self.editor(self.listing())))
