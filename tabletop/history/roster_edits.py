"""What the table may change in the roster. Each edit gives the rows to store, and rewrites no game."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tabletop.history.results import Result
from tabletop.history.roster import Entry, Person, Roster, Tables, is_unnamed
from tabletop.rules import RefusedError, checked_new_name
from tabletop.rules.names import folded

MOST_PEOPLE = 1000
"""With a row of their own."""


@dataclass(frozen=True)
class RosterEditor:
    """Every edit raises RefusedError if it cannot be made."""

    roster: Roster
    results: Sequence[Result]
    """The newest first, deleted games included."""
    tables: Tables
    """Of those games, and of the latest, which may have no result yet."""
    being_played: str | None = None

    @cached_property
    def playing(self) -> dict[str, Person]:
        """Everyone who has sat at a game that is not deleted, by id."""
        kept = (table for table in self.tables if not self.roster.is_deleted(table[0]))
        return {who.id: who for game, names in kept for who in self.roster.seated(game, names).values() if who}

    @cached_property
    def people(self) -> dict[str, Person]:
        """Everyone by id, but for those who have been deleted or merged into another."""
        rows = {key: who for key, who in self.roster.people.items() if not (who.merged_into or who.deleted)}
        return self.playing | rows

    def other_names(self, person: Person) -> list[Person]:
        """Those who were merged into this person, and can be separated again."""
        merged = (other for other in self.roster.people.values() if other.merged_into and other.name)
        return [other for other in merged if self.roster.after_merges(other).id == person.id]

    def add(self, name: str) -> list[Entry]:
        freed = self._make_way_for(name := self._checked(name))
        return self._within_limit(
            [*freed, replace(self.roster.with_entries(freed).bearer(name), name=name, deleted=False)]
        )

    def rename(self, person_id: str, name: str) -> list[Entry]:
        """The games already played stay the person's, and the old name is free for somebody else."""
        person, name = self._person(person_id), self._checked(name)
        if folded(name) == folded(person.name):
            return [replace(person, name=name)]
        return [*self._make_way_for(name, person.id), self.roster.renamed(person, name, self.tables)]

    def merge(self, person_id: str, into_id: str) -> list[Entry]:
        """The name goes on standing for the other person, in later games too."""
        person, into = self._person(person_id), self._person(into_id)
        if person.id == into.id:
            raise RefusedError("roster-merge-self")
        numbers = {game.stored.id: game.stored.number for game in self.results}
        for game, names in self.tables:
            seated = {who.id for who in self.roster.seated(game, names).values() if who}
            if {person.id, into.id} <= seated and not self.roster.is_deleted(game):
                key = "roster-met" if numbers.get(game) else "roster-met-unnumbered"
                raise RefusedError(key, name=person.name, other=into.name, number=numbers.get(game))
        return [into, replace(person, merged_into=into.id)]

    def separate(self, person_id: str) -> list[Entry]:
        if not (person := self.roster.people.get(person_id)) or not person.name:
            raise RefusedError("roster-no-person")
        return [replace(person, merged_into=None)]

    def hide(self, person_id: str, hidden: bool) -> list[Entry]:
        return [replace(self._person(person_id), hidden=hidden)]

    def leave_out(self, game_id: str, left_out: bool) -> list[Entry]:
        marks = self.roster.marks(self.game(game_id).stored.id)
        if self.roster.can_never_count(marks.id):
            raise RefusedError("history-simulated")
        return [replace(marks, left_out=left_out, with_computers=not left_out)]

    def delete_game(self, game_id: str, deleted: bool) -> list[Entry]:
        if deleted and game_id == self.being_played:
            raise RefusedError("history-being-played")
        return [replace(self.roster.marks(self.game(game_id).stored.id), deleted=deleted)]

    def delete_person(self, person_id: str, deleted: bool) -> list[Entry]:
        if not (person := self.people.get(person_id) or self.roster.people.get(person_id)) or not person.name:
            raise RefusedError("roster-no-person")
        if deleted and person.id in self.playing:
            raise RefusedError("roster-has-games", name=person.name)
        return [replace(person, deleted=deleted)]

    def name_seats(self, game_id: str, names: Mapping[str, str]) -> list[Entry]:
        """Say who played under each of a game's names. An empty name, or "Player N", is nobody."""
        game, marks = self.game(game_id), self.roster.marks(game_id)
        if not names.keys() <= game.people.keys() - set(game.summary.computers):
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

    def game(self, game_id: str) -> Result:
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
        """A name that was merged into somebody, or deleted, can be taken. Its games do not go with it."""
        if (bearer := self.roster.bearer(name)).id in self.people:
            raise RefusedError("roster-taken", name=self.people[bearer.id].name)
        checked_new_name(name, (who.name for who in self.people.values() if who.id != taker))  # or looks like one
        if bearer.merged_into:
            return [self.roster.renamed(bearer, "", self.tables)]
        if taker and (bearer.deleted or bearer.id in self.roster.spellings):
            return [replace(self.roster.renamed(bearer, f"{bearer.name} (2)", self.tables), deleted=True)]
        return []
