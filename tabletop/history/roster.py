"""The people who play at this box, and which of them a name in a stored game stands for.

A game holds names alone. Whoever plays under a new name is a person from then on, with an id made from that name, so
only what the table has changed (a rename, a merge, a name put to a seat) is ever stored.
"""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache, cached_property, lru_cache, partial

from tabletop.rules.names import folded
from tabletop.text import catalogue

_UNNAMED, _COMPUTER = "panel-player", "c"
Tables = Sequence[tuple[str, Sequence[str]]]
"""Each game's id with the names of its people, the oldest game first."""


@lru_cache(maxsize=4096)
def is_unnamed(name: str) -> bool:
    """Whether it is "Player 3" in any of the languages."""
    numberless = re.sub(r"\d+", "{seat}", folded(name))
    return numberless != folded(name) and numberless in map(folded, catalogue()[_UNNAMED].values())


@dataclass(frozen=True)
class FormerName:
    name: str
    games: tuple[str, ...]
    """The games played under it. In any other game, the name is somebody else's."""


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    """Empty once a merged person's name has been given to somebody else."""
    former: tuple[FormerName, ...] = ()
    merged_into: str | None = None
    hidden: bool = False
    """Not offered when a game is set up."""
    deleted: bool = False
    """Off the roster, until somebody plays under the name."""

    @property
    def is_computer(self) -> bool:
        return self.id.startswith(_COMPUTER)


@dataclass(frozen=True)
class GameMarks:
    id: str
    left_out: bool = False
    simulated: bool = False
    people: Mapping[str, str | None] = field(default_factory=dict)
    """Who played under a folded name, where the table has said so: a person's id, or None for nobody."""
    deleted: bool = False
    with_computers: bool = False
    """The table has said that it counts although the box played in it."""


@dataclass(frozen=True)
class HandResult:
    """A game that was played without the box."""

    id: str
    started: float
    placings: tuple[str, ...]


@dataclass(frozen=True)
class Season:
    id: str
    name: str
    first: date
    last: date
    deleted: bool = False


@dataclass(frozen=True)
class Event:
    """A named night. Its games are the heats, but for the final."""

    id: str
    name: str
    night: date
    final: str | None = None
    deleted: bool = False


Entry = Person | GameMarks | HandResult | Season | Event
_HELD_IN = {Person: "people", GameMarks: "games", HandResult: "by_hand", Season: "seasons", Event: "events"}


@dataclass(frozen=True)
class Roster:
    """All that the table has said of its people, its games and its league."""

    people: Mapping[str, Person] = field(default_factory=dict)
    games: Mapping[str, GameMarks] = field(default_factory=dict)
    by_hand: Mapping[str, HandResult] = field(default_factory=dict)
    seasons: Mapping[str, Season] = field(default_factory=dict)
    events: Mapping[str, Event] = field(default_factory=dict)
    rehearsal: bool = False
    """It is a simulated table's own, where simulated games count. This is never stored, so no backup carries it."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """By id, how those who have no row wrote their name in their first game."""

    @property
    def entries(self) -> list[Entry]:
        return [entry for held in _HELD_IN.values() for entry in getattr(self, held).values()]

    def with_entries(self, entries: Iterable[Entry]) -> Roster:
        held = {name: dict(getattr(self, name)) for name in _HELD_IN.values()}
        for entry in entries:
            held[_HELD_IN[type(entry)]][entry.id] = entry
        return replace(self, **held)  # type: ignore[arg-type]

    def knowing(self, tables: Tables) -> Roster:
        """With what the games show: how each name is spelt, and which merged names have passed to somebody else."""
        roster, spellings = self, dict[str, str]()
        any_merged = any(person.merged_into and person.name for person in self.people.values())
        for at, (game_id, names) in enumerate(tables):
            for alias in roster._namesakes(game_id, names) if any_merged else ():
                roster = roster.with_entries([roster.renamed(alias, "", tables[:at])])
            for name in names:
                person = roster.bearer(name, game_id)
                first = spellings.setdefault(person.id, name)
                if first != name and person.id not in roster.people and not is_unnamed(name):
                    roster = roster.with_entries([replace(person, name=first)])
        return replace(roster, spellings=spellings)

    def learnt_from(self, tables: Tables) -> list[Person]:
        """The rows that `knowing` changes. Once they are stored, a game that is dated earlier cannot overturn them."""
        return [person for key, person in self.knowing(tables).people.items() if person != self.people.get(key)]

    def _namesakes(self, game_id: str, names: Sequence[str]) -> list[Person]:
        """A merged name that sits beside the person whom it stood for is somebody else's from then on."""
        said = self.marks(game_id).people
        bearers = {name: self.bearer(name, game_id) for name in names if folded(name) not in said}
        taken, namesakes = {person.id for person in bearers.values() if not person.merged_into}, []
        for name, person in bearers.items():
            if person.merged_into and folded(person.name) == folded(name):
                namesakes += [person] if self.after_merges(person).id in taken else []
                taken.add(self.after_merges(person).id)
        return namesakes

    def renamed(self, person: Person, name: str, tables: Tables) -> Person:
        """Those of these games that were played under the old name stay the person's."""
        games = tuple(
            game
            for game, names in tables
            if folded(person.name) in map(folded, names) and self.bearer(person.name, game).id == person.id
        )
        return replace(person, name=name, former=(*person.former, FormerName(person.name, games)))

    def marks(self, game_id: str) -> GameMarks:
        return self.games.get(game_id) or GameMarks(game_id)

    def is_deleted(self, game_id: str) -> bool:
        return game_id in self.games and self.games[game_id].deleted

    def is_simulated(self, game_id: str) -> bool:
        return game_id in self.games and self.games[game_id].simulated

    def can_never_count(self, game_id: str) -> bool:
        return self.is_simulated(game_id) and not self.rehearsal

    def may_count(self, game_id: str, has_computers: bool = False) -> bool:
        """Whether the game can be in this league, and the table wants it there."""
        if not (marks := self.games.get(game_id)):
            return not has_computers
        wanted = not (marks.left_out or marks.deleted) and (marks.with_computers or not has_computers)
        return wanted and not self.can_never_count(game_id)

    @cached_property
    def _by_name(self) -> dict[str, Person]:
        return {folded(person.name): person for person in self.people.values()}

    @cached_property
    def _by_former_name(self) -> dict[tuple[str, str], Person]:
        formers = ((person, former) for person in self.people.values() for former in person.former)
        return {(game, folded(former.name)): person for person, former in formers for game in former.games}

    @cached_property
    def _times_given_up(self) -> Counter[str]:
        return Counter(folded(former.name) for person in self.people.values() for former in person.former)

    def bearer(self, name: str, game_id: str = "") -> Person:
        """Whose the name is, or was in that game, before any merge."""
        key = folded(name)
        if stored := self._by_former_name.get((game_id, key)) or self._by_name.get(key):
            return stored
        earlier_bearers = self._times_given_up[key]
        return _newcomer(self.spellings.get(_newcomer(name, earlier_bearers).id, name), earlier_bearers)

    def after_merges(self, person: Person) -> Person:
        for _ in self.people:  # restoring an old backup could close a circle of merges
            if not person.merged_into or person.merged_into not in self.people:
                break
            person = self.people[person.merged_into]
        return person

    def _person(self, name: str, game_id: str) -> Person | None:
        said = self.games[game_id].people if game_id in self.games else {}
        if folded(name) in said:
            person = self.people.get(said[folded(name)] or "")
        else:
            person = None if is_unnamed(name) else self.bearer(name, game_id)
        return person and self.after_merges(person)

    @cached_property
    def _in_any_game(self) -> Callable[[str], Person | None]:
        """For the many games of which the roster says nothing."""
        return cache(lambda name: self._person(name, ""))

    @cached_property
    def _games_mentioned(self) -> set[str]:
        return {*self.games, *(game for game, _ in self._by_former_name)}

    def seated(self, game_id: str, names: Iterable[str], computers: Sequence[str] = ()) -> dict[str, Person | None]:
        """The person behind each of a game's names. Nobody has two seats, so a second one is None, as "Player 3" is."""
        find = partial(self._person, game_id=game_id) if game_id in self._games_mentioned else self._in_any_game
        seats: dict[str, Person | None] = {}
        taken: set[str] = set()
        for name in names:
            if (person := _computer(name) if name in computers else find(name)) and person.id not in taken:
                taken.add(person.id)
                seats[name] = person
            else:
                seats[name] = None
        return seats


def _computer(name: str) -> Person:
    """It never shares a record with a person of the same name."""
    return Person(_COMPUTER + _newcomer(name, 0).id[1:], name)


@lru_cache(maxsize=4096)
def _newcomer(name: str, earlier_bearers: int) -> Person:
    return Person("p" + hashlib.sha256(f"{earlier_bearers} {folded(name)}".encode()).hexdigest()[:15], name)
