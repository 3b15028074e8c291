"""The people who play at this box, and which of them a name in a stored game stands for.

A game holds names alone. Whoever plays under a new name is a person from then on, with an id made from that name, so
only what the table has changed (a rename, a merge, a name put to a seat) is ever stored.
"""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache, partial

from tabletop.rules.names import folded
from tabletop.text import catalogue

_UNNAMED = "panel-player"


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


@dataclass(frozen=True)
class GameMarks:
    id: str
    left_out: bool = False
    simulated: bool = False
    people: Mapping[str, str | None] = field(default_factory=dict)
    """Who played under a folded name, where the table has said so: a person's id, or None for nobody."""


Entry = Person | GameMarks


@dataclass(frozen=True)
class Roster:
    people: Mapping[str, Person] = field(default_factory=dict)
    games: Mapping[str, GameMarks] = field(default_factory=dict)
    all_simulated: bool = False

    def with_entries(self, entries: Iterable[Entry]) -> Roster:
        people, games = dict(self.people), dict(self.games)
        for entry in entries:
            if isinstance(entry, Person):
                people[entry.id] = entry
            else:
                games[entry.id] = entry
        return Roster(people, games, self.all_simulated)

    def marks(self, game_id: str) -> GameMarks:
        return self.games.get(game_id) or GameMarks(game_id, simulated=self.all_simulated)

    def may_count(self, game_id: str) -> bool:
        """Whether the game is real, and has not been left out of the league."""
        marks = self.games.get(game_id)
        return not (self.all_simulated or (marks and (marks.left_out or marks.simulated)))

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
        stored = self._by_former_name.get((game_id, key)) or self._by_name.get(key)
        return stored or _newcomer(name, self._times_given_up[key])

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

    def seated(self, game_id: str, names: Iterable[str]) -> dict[str, Person | None]:
        """The person behind each of a game's names. Nobody has two seats, so a second one is None, as "Player 3" is."""
        find = partial(self._person, game_id=game_id) if game_id in self._games_mentioned else self._in_any_game
        seats: dict[str, Person | None] = {}
        taken: set[str] = set()
        for name in names:
            if (person := find(name)) and person.id not in taken:
                taken.add(person.id)
                seats[name] = person
            else:
                seats[name] = None
        return seats


@lru_cache(maxsize=4096)
def _newcomer(name: str, earlier_bearers: int) -> Person:
    return Person("p" + hashlib.sha256(f"{earlier_bearers} {folded(name)}".encode()).hexdigest()[:15], name)
