"""What the table may change in the roster. Each edit gives the rows to store, and rewrites no game."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tabletop.history.results import Result, people_in
from tabletop.history.roster import Entry, FormerName, Person, Roster, is_unnamed
from tabletop.rules import RefusedError, checked_new_name
from tabletop.rules.names import folded

MOST_PEOPLE = 1000
"""With a row of their own."""


@dataclass(frozen=True)
class RosterEditor:
    """Every edit raises RefusedError if it cannot be made."""

    roster: Roster
    results: Sequence[Result]
    """The newest first."""
    recent_tables: Mapping[str, Sequence[str]]
    """The names in the latest games, which may have no result yet."""

    @cached_property
    def people(self) -> dict[str, Person]:
        """Everyone by id, but for those who have been merged into another."""
        recent = (self.roster.seated(game, names).values() for game, names in reversed([*self.recent_tables.items()]))
        stored = {key: person for key, person in self.roster.people.items() if not person.merged_into}
        return people_in(self.results) | {who.id: who for seats in recent for who in seats if who} | stored

    def other_names(self, person: Person) -> list[Person]:
        """Those who were merged into this person, and can be separated again."""
        merged = (other for other in self.roster.people.values() if other.merged_into and other.name)
        return [other for other in merged if self.roster.after_merges(other).id == person.id]

    def add(self, name: str) -> list[Entry]:
        freed = self._make_way_for(name := self._checked(name))
        return self._within_limit([*freed, self.roster.with_entries(freed).bearer(name)])

    def rename(self, person_id: str, name: str) -> list[Entry]:
        """The games already played stay the person's, and the old name is free for somebody else."""
        person, name = self._person(person_id), self._checked(name)
        if folded(name) == folded(person.name):
            return [replace(person, name=name)]
        return [*self._make_way_for(name, person.id), self._renamed(person, name)]

    def merge(self, person_id: str, into_id: str) -> list[Entry]:
        """The name goes on standing for the other person, in later games too."""
        person, into = self._person(person_id), self._person(into_id)
        if person.id == into.id:
            raise RefusedError("roster-merge-self")
        for game in self.results:
            if {person.id, into.id} <= {seated.id for seated in game.people.values() if seated}:
                raise RefusedError("roster-met", name=person.name, other=into.name, number=game.stored.number)
        return [into, replace(person, merged_into=into.id)]

    def separate(self, person_id: str) -> list[Entry]:
        if not (person := self.roster.people.get(person_id)) or not person.name:
            raise RefusedError("roster-no-person")
        return [replace(person, merged_into=None)]

    def hide(self, person_id: str, hidden: bool) -> list[Entry]:
        return [replace(self._person(person_id), hidden=hidden)]

    def leave_out(self, game_id: str, left_out: bool) -> list[Entry]:
        if (marks := self.roster.marks(self._game(game_id).stored.id)).simulated:
            raise RefusedError("history-simulated")
        return [replace(marks, left_out=left_out)]

    def name_seats(self, game_id: str, names: Mapping[str, str]) -> list[Entry]:
        """Say who played under each of a game's names. An empty name, or "Player N", is nobody."""
        game, marks = self._game(game_id), self.roster.marks(game_id)
        if not names.keys() <= game.people.keys():
            raise RefusedError("roster-game-changed")
        shown = {seat: person.name if person else "" for seat, person in game.people.items()}
        changed = {seat: self._typed(name) for seat, name in names.items() if name != shown[seat]}
        seated = [person for person in (game.people | changed).values() if person]
        if twice := [person for person in seated if sum(other.id == person.id for other in seated) > 1]:
            raise RefusedError("name-taken", name=twice[0].name)
        said = {folded(seat): person.id if person else None for seat, person in changed.items()}
        return self._within_limit([*filter(None, changed.values()), replace(marks, people={**marks.people, **said})])

    def _person(self, person_id: str) -> Person:
        if person_id not in self.people:
            raise RefusedError("roster-no-person")
        return self.people[person_id]

    def _game(self, game_id: str) -> Result:
        for game in self.results:
            if game.stored.id == game_id:
                return game
        raise RefusedError("history-no-game")

    def _checked(self, name: str) -> str:
        if is_unnamed(name := checked_new_name(name)):
            raise RefusedError("roster-unnamed", name=name)
        return name

    def _typed(self, name: str) -> Person | None:
        if not name.strip() or is_unnamed(name):
            return None
        person = self.roster.after_merges(self.roster.bearer(checked_new_name(name)))
        return self.people.get(person.id, person)

    def _within_limit(self, entries: list[Entry]) -> list[Entry]:
        if len(self.roster.with_entries(entries).people) > max(MOST_PEOPLE, len(self.roster.people)):
            raise RefusedError("roster-full", most=MOST_PEOPLE)
        return entries

    def _make_way_for(self, name: str, taker: str = "") -> list[Entry]:
        """A name that was only merged into somebody can be taken. Its games stay with that somebody."""
        if (bearer := self.roster.bearer(name)).id in self.people:
            raise RefusedError("roster-taken", name=self.people[bearer.id].name)
        checked_new_name(name, (who.name for who in self.people.values() if who.id != taker))  # or looks like one
        return [self._renamed(bearer, "")] if bearer.merged_into else []

    def _renamed(self, person: Person, name: str) -> Person:
        tables = {**self.recent_tables, **{game.stored.id: [*game.people] for game in self.results}}
        games = [
            game
            for game, names in tables.items()
            if folded(person.name) in map(folded, names) and self.roster.bearer(person.name, game).id == person.id
        ]
        return replace(person, name=name, former=(*person.former, FormerName(person.name, tuple(games))))
