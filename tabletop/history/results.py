"""Stored games with the roster's people in their seats, and each person's figures over them."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tabletop.history.roster import HandResult, Person, Roster, is_unnamed
from tabletop.history.statistics import Score, Summary, summary_by_hand, total
from tabletop.rules.names import folded
from tabletop.storage.archive import StoredGame


class Result(NamedTuple):
    stored: StoredGame
    summary: Summary
    people: dict[str, Person | None]
    """By the name that they played under."""
    placed: tuple[str, ...]
    """The people's ids by placing, with "" for nobody. Empty if the game is unfinished."""
    counts: bool
    """Whether it is in the league: finished, real, not left out, and with somebody in it."""

    @property
    def by_hand(self) -> bool:
        """It was played without the box, and has no number."""
        return not self.stored.events

    @property
    def points(self) -> list[int]:
        """For each placing, one for each player placed below."""
        places = self.summary.places
        return [len(places) - bisect_right(places, place) for place in places]

    @property
    def winners(self) -> list[str]:
        return [*map(self.name_now, self.summary.winners)]

    def name_now(self, played_as: str) -> str:
        return person.name if (person := self.people.get(played_as)) else played_as


def result(stored: StoredGame, summary: Summary, roster: Roster) -> Result:
    people = roster.seated(stored.id, summary.players, summary.computers)
    placed = tuple([person.id if (person := people[name]) else "" for name in summary.placings])
    return Result(stored, summary, people, placed, any(placed) and roster.may_count(stored.id, bool(summary.computers)))


def listed(by_hand: HandResult) -> tuple[StoredGame, Summary]:
    return StoredGame(0, by_hand.id, by_hand.started, by_hand.started, 0), summary_by_hand(by_hand.placings)


def people_in(results: Sequence[Result]) -> dict[str, Person]:
    """By id."""
    return {person.id: person for game in results for person in game.people.values() if person}


@dataclass
class Career:
    name: str
    id: str | None
    """None for all who played as one "Player N"."""
    scores: list[Score] = field(default_factory=list)


def careers(results: Iterable[Result]) -> list[tuple[Career, Score]]:
    """Each player over all these games, the most wins first."""
    found: dict[str, Career] = {}
    for game in results:
        for name, person in game.people.items():
            if person or is_unnamed(name):
                if (key := person.id if person else folded(name)) not in found:
                    found[key] = Career(game.name_now(name), person.id if person else None)
                found[key].scores.append(game.summary.scores[name])
    totals = [(career, total(career.scores)) for career in found.values()]
    return sorted(totals, key=lambda row: (-row[1].wins, -row[1].games, folded(row[0].name)))


def marks_along(games: int, points: int) -> set[int]:
    """At most `points` + 1 evenly spread numbers from 0 to `games`, at which a chart has its points."""
    return {round(games * point / points) for point in range(points + 1)}


def wins_so_far(results: Sequence[Result], ids: Sequence[str], points: int) -> list[tuple[int, list[int]]]:
    """After so many finished games, each person's wins: from none to all. `results` are the newest first."""
    winners = [game.placed[: len(game.summary.winners)] for game in reversed(results) if game.placed]
    marks = marks_along(len(winners), points)
    wins: Counter[str] = Counter()
    course = [(0, [0] * len(ids))]
    for games, sharing in enumerate(winners, 1):
        wins.update(sharing)
        if games in marks:
            course.append((games, [wins[person] for person in ids]))
    return course
