"""The roster as the journal keeps it, beside the preferences, where backups and `restore` cover it.

Each person and each marked game is one row, and no row is ever deleted, so a restore merges them one by one.
"""

from __future__ import annotations

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, dataclass, replace

from pydantic import TypeAdapter

from tabletop.history.roster import Entry, GameMarks, Person, Roster
from tabletop.rules import Game
from tabletop.rules.names import folded
from tabletop.storage.archive import JournalError, StoredGame
from tabletop.storage.journal import Journal
from tabletop.storage.outlines import outlines
from tabletop.storage.places import SIMULATED_FOLDER

VERSION = 1
RECENT_GAMES = 100
"""Whoever has played in none of these is not offered for a new game, unless the roster has a row for them."""
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Regulars:
    """What a new game is set up from. The names are today's, after any rename or merge."""

    people: tuple[str, ...] = ()
    """The most recent to play first."""
    last_table: tuple[str, ...] = ()
    """In seating order, unnamed players included."""


def _row(entry: Entry) -> tuple[str, str]:
    kind = "person" if isinstance(entry, Person) else "game"
    return f"{kind}:{entry.id}", json.dumps({"version": VERSION, **asdict(entry)})


def _entries(rows: Mapping[str, str]) -> Iterator[Entry]:
    shapes: dict[str, TypeAdapter[Entry]] = {"person": TypeAdapter(Person), "game": TypeAdapter(GameMarks)}
    for name, value in rows.items():
        if shape := shapes.get(name.partition(":")[0]):
            try:
                yield shape.validate_json(value)
            except ValueError as error:
                _log.warning("The roster's row %s is passed over: %s", name, error)


class RosterStore:
    """Safe to use from any thread. `lock` is the one under which the journal is written."""

    def __init__(self, journal: Journal, lock: AbstractContextManager[object]) -> None:
        self._journal, self._lock = journal, lock
        simulated = journal.archive.path.parent.name == SIMULATED_FOLDER
        self.roster = Roster(all_simulated=simulated).with_entries(_entries(journal.kept()))
        self._earlier: tuple[str, dict[StoredGame, tuple[str, ...]]] = ("", {})

    def keep(self, entries: Sequence[Entry]) -> None:
        with self._lock:
            self._journal.keep(dict(map(_row, entries)))
            self.roster = self.roster.with_entries(entries)

    def mark_simulated(self, game_id: str | None, game: Game | None) -> None:
        """Tell this of every change at a simulated table. A game that was already won there is left as it is."""
        if game_id and game and not game.winner and not (marks := self.roster.marks(game_id)).simulated:
            self.keep([replace(marks, simulated=True)])

    def recent_tables(self, game_id: str | None, game: Game | None) -> dict[str, tuple[str, ...]]:
        """The names in the game on the table and in those before it, by game, the newest first."""
        if game_id is None or game is None:
            return {}
        with suppress(JournalError):  # the history says so; a game can still be set up
            if self._earlier[0] != game_id:  # only the game on the table ever changes
                self._earlier = game_id, self._games_before(game_id)
        earlier = {stored.id: names for stored, names in self._earlier[1].items() if stored.id != game_id}
        return {game_id: _names(game), **earlier}

    def _games_before(self, game_id: str) -> dict[StoredGame, tuple[str, ...]]:
        archive, known = self._journal.archive, self._earlier[1]
        games = [stored for stored in archive.games(RECENT_GAMES) if stored.id != game_id]
        unread = outlines(archive, [stored for stored in games if stored not in known])
        known = known | {stored: _names(outline.game) for stored, outline in unread if outline}
        return {stored: known[stored] for stored in games if stored in known}

    def regulars(self, game_id: str | None, game: Game | None) -> Regulars:
        roster = self.roster
        everyone: dict[str, str] = {}
        tables = {key: roster.seated(key, names) for key, names in self.recent_tables(game_id, game).items()}
        last = tables.get(game_id or "", {})
        for person in (*(person for seats in tables.values() for person in seats.values()), *roster.people.values()):
            if person and not (person.hidden or person.merged_into):
                everyone.setdefault(person.id, person.name)
        names = [person.name if person else name for name, person in last.items()]
        distinct = len(set(map(folded, names))) == len(names)
        return Regulars(tuple(everyone.values()), tuple(names if distinct else last))


def _names(game: Game) -> tuple[str, ...]:
    return tuple(player.name for player in game.players)
