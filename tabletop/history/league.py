"""The league over a span of time: its table, head-to-head, and the course of the ratings."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from tabletop.history import ratings
from tabletop.history.nights import Nights
from tabletop.history.ratings import Rated
from tabletop.history.results import Result, marks_along, people_in
from tabletop.history.roster import Event, Person, Roster, Season
from tabletop.rules.names import folded


class Standing(NamedTuple):
    place: int
    """Shared by those who are level."""
    id: str
    name: str
    games: int
    wins: int
    points: int
    """One for each player outlasted in each game."""
    rating: float | None
    """After the span's last game. None while older games are still being read."""
    change: float | None
    computer: bool = False
    finalist: bool = False


class Rival(NamedTuple):
    id: str
    name: str
    ahead: int
    """Games in which the rival was outlasted."""
    behind: int


@dataclass(frozen=True)
class Span:
    """The league's games that started from `start` until `end`. Ratings run on from one span to the next."""

    league: Sequence[Result]
    """Every game that counts, the oldest first."""
    rated: Sequence[Rated]
    """One for each of them, or none."""
    start: float = -math.inf
    end: float = math.inf
    event: Event | None = None

    @cached_property
    def _places(self) -> list[int]:
        return [at for at, game in enumerate(self.league) if self.start <= game.stored.started < self.end]

    @cached_property
    def games(self) -> list[Result]:
        return [self.league[at] for at in self._places]

    @cached_property
    def final(self) -> Result | None:
        return next((game for game in self.games if self.event and game.stored.id == self.event.final), None)

    @cached_property
    def _people(self) -> dict[str, Person]:
        return people_in(self.games)

    def table(self) -> list[Standing]:
        """Those who played an event's final by their places in it, and then everyone by wins and by points."""
        if not self.games:
            return []
        played, wins, points = Counter[str](), Counter[str](), Counter[str]()
        for game in self.games:
            for person, place, outlasted in zip(game.placed, game.summary.places, game.points, strict=True):
                played[person] += 1
                wins[person] += place == 1
                points[person] += outlasted
        del played[""]
        final = dict(zip(self.final.placed, self.final.summary.places, strict=True)) if self.final else {}
        merit = {who: (0, final[who], 0) if who in final else (1, -wins[who], -points[who]) for who in played}
        first, last = self._places[0], self._places[-1]
        before, after = ratings.latest(self.rated[:first]), ratings.latest(self.rated[first : last + 1])
        rows: list[Standing] = []
        for who in sorted(played, key=lambda who: (merit[who], folded(self._people[who].name))):
            level = rows and merit[rows[-1].id] == merit[who]
            # A guest with no name who is placed in the final keeps that place from everybody else.
            guests = self.final.placed.count("") if self.final else 0
            place = final.get(who) or (rows[-1].place if level else len(rows) + guests + 1)
            entrant, rating = self._people[who], after.get(who)
            change = None if rating is None else rating - before.get(who, ratings.NEWCOMER)
            figures = played[who], wins[who], points[who], rating, change
            rows.append(Standing(place, who, entrant.name, *figures, entrant.is_computer, who in final))
        return rows

    def rivals(self, person: str) -> list[Rival]:
        """Everyone whom the person has played against, the most often met first."""
        met, ahead, behind = Counter[str](), Counter[str](), Counter[str]()
        for game in self.games:
            places = dict(zip(game.placed, game.summary.places, strict=True))
            for other in places.keys() - {person, ""} if person in places else ():
                met[other] += 1
                ahead[other] += places[person] < places[other]
                behind[other] += places[person] > places[other]
        rivals = [Rival(other, self._people[other].name, ahead[other], behind[other]) for other in met]
        return sorted(rivals, key=lambda rival: (-met[rival.id], folded(rival.name)))

    def course(self, people: Sequence[str], points: int) -> list[tuple[int, list[float | None]]]:
        """These people's ratings after so many of the span's games, from none to all. None before a first game."""
        if not (self.games and self.rated):
            return []
        now: Rated = {}
        course, done = [], 0
        for played in sorted(marks_along(len(self.games), points)):
            until = self._places[played - 1] + 1 if played else self._places[0]
            now |= ratings.latest(self.rated[done:until])
            done = until
            course.append((played, [now.get(who) for who in people]))
        for (_, earlier), (_, later) in pairwise(course):
            for at, rating in enumerate(later):
                if rating is not None and earlier[at] is None:
                    earlier[at] = ratings.NEWCOMER  # so that a first game draws a line
        return course


def event_on(roster: Roster, night: date) -> Event | None:
    return next((event for event in roster.events.values() if event.night == night and not event.deleted), None)


def current_season(roster: Roster, tonight: date) -> Season | None:
    """Of the seasons that have begun, one that has not ended comes first, and then the latest to begin."""
    begun = (season for season in roster.seasons.values() if season.first <= tonight and not season.deleted)
    return max(begun, key=lambda season: (season.last >= tonight, season.first), default=None)


@dataclass(frozen=True)
class League:
    games: Sequence[Result]
    """Those that count, the oldest first."""
    rated: Sequence[Rated]
    """Empty until every game has been read."""
    roster: Roster

    def between(self, nights: Nights, first: date | None, last: date | None) -> Span:
        start, end = nights.start(first) if first else -math.inf, nights.end(last) if last else math.inf
        return Span(self.games, self.rated, start, end)

    def night(self, nights: Nights, night: date) -> Span:
        return Span(self.games, self.rated, nights.start(night), nights.end(night), event_on(self.roster, night))
