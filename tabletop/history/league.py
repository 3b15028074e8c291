"""The league over a span of time: its table, head-to-head, and the course of the ratings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from tabletop.history import ratings
from tabletop.history.ratings import Rated
from tabletop.history.results import Result, marks_along, people_in
from tabletop.history.roster import Person
from tabletop.rules.names import folded


class Standing(NamedTuple):
    place: int
    """Shared by those who are level on wins and points."""
    id: str
    name: str
    games: int
    wins: int
    points: int
    """One for each player outlasted in each game."""
    rating: float | None
    """After the span's last game. None while older games are still being read."""
    change: float | None


class Rival(NamedTuple):
    id: str
    name: str
    ahead: int
    """Games in which the rival was outlasted."""
    behind: int


@dataclass(frozen=True)
class Season:
    """The league's games that started from `start` until `end`. Ratings run on from one season to the next."""

    league: Sequence[Result]
    """Every game that counts, the oldest first."""
    rated: Sequence[Rated]
    """One for each of them, or none."""
    start: float
    end: float

    @cached_property
    def _places(self) -> list[int]:
        return [at for at, game in enumerate(self.league) if self.start <= game.stored.started < self.end]

    @cached_property
    def games(self) -> list[Result]:
        return [self.league[at] for at in self._places]

    @cached_property
    def _people(self) -> dict[str, Person]:
        return people_in(self.games[::-1])

    def _ratings(self, start: int, end: int) -> dict[str, float]:
        return {person: ratings.rating(skill) for person, skill in ratings.latest(self.rated[start:end]).items()}

    def table(self) -> list[Standing]:
        """By wins, and then by points."""
        if not self.games:
            return []
        played = Counter(chain.from_iterable(game.placed for game in self.games))
        wins = Counter(game.placed[0] for game in self.games)
        points = dict.fromkeys(played, 0)
        for game in self.games:
            for outlasted, person in enumerate(reversed(game.placed)):
                points[person] += outlasted
        del played[""]
        before, after = self._ratings(0, self._places[0]), self._ratings(self._places[0], self._places[-1] + 1)
        rows: list[Standing] = []
        for person in sorted(played, key=lambda who: (-wins[who], -points[who], folded(self._people[who].name))):
            level = rows and (rows[-1].wins, rows[-1].points) == (wins[person], points[person])
            place, rating = rows[-1].place if level else len(rows) + 1, after.get(person)
            change = None if rating is None else rating - before.get(person, ratings.NEWCOMER)
            name = self._people[person].name
            rows.append(Standing(place, person, name, played[person], wins[person], points[person], rating, change))
        return rows

    def rivals(self, person: str) -> list[Rival]:
        """Everyone whom the person has played against, the most often met first."""
        together = [(game.placed, game.placed.index(person)) for game in self.games if person in game.placed]
        ahead = Counter(other for placed, at in together for other in placed[at + 1 :] if other)
        behind = Counter(other for placed, at in together for other in placed[:at] if other)
        met = [Rival(other, self._people[other].name, ahead[other], behind[other]) for other in ahead | behind]
        return sorted(met, key=lambda rival: (-rival.ahead - rival.behind, folded(rival.name)))

    def course(self, people: Sequence[str], points: int) -> list[tuple[int, list[float | None]]]:
        """These people's ratings after so many of the season's games, from none to all. None before a first game."""
        if not (self.games and self.rated):
            return []
        skills: dict[str, ratings.Skill] = {}
        course, done = [], 0
        for played in sorted(marks_along(len(self.games), points)):
            until = self._places[played - 1] + 1 if played else self._places[0]
            skills |= ratings.latest(self.rated[done:until])
            done = until
            course.append((played, [ratings.rating(skills[who]) if who in skills else None for who in people]))
        for (_, earlier), (_, later) in pairwise(course):
            for at, rating in enumerate(later):
                if rating is not None and earlier[at] is None:
                    earlier[at] = ratings.NEWCOMER  # so that a first game draws a line
        return course
