"""The roster as the journal keeps it, beside the preferences, where backups and `restore` cover it.

Each person, marked game, result by hand, season and event is one row. Deleting one only marks it.
"""

from __future__ import annotations

import json
import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, dataclass, replace
from functools import cache

from pydantic import TypeAdapter

from tabletop.history.nights import FIRST_YEAR, LAST_YEAR
from tabletop.history.roster import Entry, Event, GameMarks, HandResult, Person, Roster, Season, Tables
from tabletop.rules import Game
from tabletop.rules.names import folded
from tabletop.storage import dates
from tabletop.storage.archive import Archive, JournalError, StoredGame
from tabletop.storage.journal import Journal
from tabletop.storage.outlines import outlines
from tabletop.storage.places import SIMULATED_FOLDER

VERSION = 1
RECENT_GAMES = 100
"""Whoever has played in none of these is not offered for a new game, unless the roster has a row for them."""
_ROWS: dict[str, type[Entry]] = {
    "person": Person,
    "game": GameMarks,
    "result": HandResult,
    "season": Season,
    "event": Event,
}
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Regulars:
    """What a new game is set up from. The names are today's, after any rename or merge."""

    people: tuple[str, ...] = ()
    """The most recent to play first."""
    last_table: tuple[str, ...] = ()
    """In seating order, unnamed players included."""


def _row(entry: Entry) -> tuple[str, str]:
    kind = next(kind for kind, shape in _ROWS.items() if isinstance(entry, shape))
    return f"{kind}:{entry.id}", json.dumps({"version": VERSION, **asdict(entry)}, default=str)


@cache
def _adapter(kind: str) -> TypeAdapter[Entry]:
    return TypeAdapter(_ROWS[kind])


def _checked(entry: Entry) -> Entry:
    """A row may come from somebody else's backup."""
    if not re.fullmatch(r"[\w -]{1,64}", entry.id):
        raise ValueError("its id is garbled")
    if isinstance(entry, HandResult) and not (dates.plausible(entry.started) and all(entry.placings)):
        raise ValueError("its date or its names are garbled")
    nights = (
        [entry.first, entry.last] if isinstance(entry, Season) else [entry.night] if isinstance(entry, Event) else []
    )
    if not all(FIRST_YEAR <= night.year <= LAST_YEAR for night in nights):
        raise ValueError("its date is garbled")
    return entry


def entries_in(rows: Mapping[str, str]) -> Iterator[Entry]:
    for name, value in rows.items():
        if (kind := name.partition(":")[0]) in _ROWS:
            try:
                yield _checked(_adapter(kind).validate_json(value))
            except ValueError as error:
                _log.warning("The roster's row %s is passed over: %s", name, error)


class RosterStore:
    """Safe to use from any thread. `lock` is the one under which the journal is written."""

    def __init__(self, journal: Journal, lock: AbstractContextManager[object]) -> None:
        self.journal, self._lock = journal, lock
        rehearsal = journal.archive.path.parent.name == SIMULATED_FOLDER
        self.roster = Roster(rehearsal=rehearsal).with_entries(entries_in(journal.kept()))
        self._recent: dict[StoredGame, tuple[str, ...]] = {}
        if rehearsal:
            with suppress(JournalError):  # the history says so
                # Earlier releases left this folder's games unmarked, and its backup may go to a real box.
                self._mark_simulated(stored.id for stored in journal.archive.games(own_only=True))

    def keep(self, entries: Sequence[Entry]) -> None:
        with self._lock:
            self.journal.keep(dict(map(_row, entries)))
            self.roster = self.roster.with_entries(entries)

    def mark_simulated(self, game_id: str | None, game: Game | None) -> None:
        """Tell this of every change at a simulated table. A game that was already won there is left as it is."""
        if game_id and game and not game.winner:
            self._mark_simulated([game_id])

    def _mark_simulated(self, games: Iterable[str]) -> None:
        if unmarked := [self.roster.marks(game) for game in games if not self.roster.is_simulated(game)]:
            self.keep([replace(marks, simulated=True) for marks in unmarked])

    def rehearse(self) -> None:
        """Let simulated games count for this run, unless the journal holds a real game or result."""
        with self._lock, suppress(JournalError):
            games = (*(stored.id for stored in self.journal.archive.games()), *self.roster.by_hand)
            if all(map(self.roster.is_simulated, games)):
                self.roster = replace(self.roster, rehearsal=True)

    def expect(self, backup: Archive, theirs: Roster) -> None:
        """Before a backup's games come in by date, see that they will respell nobody and take nobody's games away."""
        archive, roster = self.journal.archive, self.roster
        ours, arriving = _every_table(archive, roster), {}
        with suppress(JournalError):  # bringing them in says what is wrong
            arriving = _every_table(backup, theirs)
        known_here = roster.knowing([*ours.items()]).spellings
        learnt = roster.learnt_from([*ours.items(), *(table for table in arriving.items() if table[0] not in ours)])
        self.keep([person for person in learnt if person.id in known_here or person.id in roster.people])

    def recent_tables(self, game_id: str | None, game: Game | None) -> Tables:
        """The latest games, with those who left them part-way. The game on the table, if any, is the last."""
        archive, known = self.journal.archive, self._recent
        with suppress(JournalError):  # the history says so; a game can still be set up
            games = archive.games(RECENT_GAMES)
            known = known | _who_sat(archive, [stored for stored in games if stored not in known])
            self._recent = known = {stored: known[stored] for stored in reversed(games) if stored in known}
        tables = {stored.id: tuple(dict.fromkeys(names)) for stored, names in known.items()}
        if game_id and game:
            tables[game_id] = tuple(dict.fromkeys((*_people(game), *tables.pop(game_id, ()))))
        return [*tables.items()]

    def regulars(self, game_id: str | None, game: Game | None) -> Regulars:
        tables = [table for table in self.recent_tables(game_id, game) if not self.roster.is_deleted(table[0])]
        by_hand = sorted(self.roster.by_hand.values(), key=lambda result: result.started)[-RECENT_GAMES:]
        tables = [*((each.id, each.placings) for each in by_hand if not self.roster.is_deleted(each.id)), *tables]
        roster = self.roster.knowing(tables)
        played = (person for key, names in reversed(tables) for person in roster.seated(key, names).values() if person)
        everyone: dict[str, str] = {}
        for person in (*played, *(person for person in roster.people.values() if not person.deleted)):
            if not (person.hidden or person.merged_into):
                everyone.setdefault(person.id, person.name)
        seats = [player.name for player in game.players] if game else []
        last = roster.seated(game_id or "", seats, [name for name in seats if game and name not in _people(game)])
        names = [person.name if person else name for name, person in last.items()]
        distinct = len(set(map(folded, names))) == len(names)
        return Regulars(tuple(everyone.values()), tuple(names if distinct else last))


def _people(game: Game) -> tuple[str, ...]:
    return tuple(player.name for player in game.players if not player.computer)


def _who_sat(archive: Archive, games: Sequence[StoredGame]) -> dict[StoredGame, tuple[str, ...]]:
    return {stored: (*_people(read.game), *read.left) for stored, read in outlines(archive, games) if read}


def _every_table(archive: Archive, roster: Roster) -> dict[str, tuple[str, ...]]:
    played = {stored.id: names for stored, names in _who_sat(archive, archive.games()[::-1]).items()}
    return played | {result.id: result.placings for result in roster.by_hand.values()}
