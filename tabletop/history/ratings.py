"""Each person's rating after each game of the league, by openskill's Plackett-Luce model."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import TypeAdapter

from tabletop.history.cache_file import CacheFile, worth_saving

RATINGS_NAME = "ratings-cache.json"
NEWCOMER = 1000.0
_SCALE, _CAUTION = 20, 3
_FORMAT = 1
"""Raise this whenever the model or its settings change."""
Placed = tuple[str, ...]
"""The ids of a game's people, the winner first, with "" for nobody."""
Skill = tuple[float, float]
"""The model's mean and its standard deviation."""
Rated = tuple[Placed, tuple[Skill, ...]]


def rating(skill: Skill) -> float:
    """What the person is almost surely at least, so that one lucky night does not top the table."""
    mean, deviation = skill
    return NEWCOMER + _SCALE * (mean - _CAUTION * deviation)


def latest(rated: Sequence[Rated]) -> dict[str, Skill]:
    newest: dict[str, Skill] = {}
    for placed, skills in rated:
        newest.update(zip(placed, skills, strict=True))
    newest.pop("", None)
    return newest


def _rate(games: Sequence[Placed], skills: dict[str, Skill]) -> Iterator[Rated]:
    from openskill.models import PlackettLuce  # only when needed, to keep it out of the start-up

    model = PlackettLuce()
    for placed in games:
        teams = model.rate([[model.rating(*skills.get(person, (model.mu, model.sigma)))] for person in placed])
        after = tuple((team[0].mu, team[0].sigma) for team in teams)
        skills |= latest([(placed, after)])  # which keeps nothing for nobody, who is a newcomer every time
        yield placed, after


class Ratings:
    """Safe to use from any thread. Only the games from the first one that has changed are rated again."""

    def __init__(self, folder: Path) -> None:
        self._file = CacheFile(folder / RATINGS_NAME, TypeAdapter(tuple[int, list[Rated]]), _FORMAT)
        self._lock = threading.Lock()
        self._rated: list[Rated] | None = None
        self._unsaved = 0

    def after_each(self, games: Sequence[Placed]) -> list[Rated]:
        """`games` are the oldest first."""
        with self._lock:
            known = (self._file.load() or []) if self._rated is None else self._rated
            rated: list[Rated] = []
            for placed, game in zip(games, known, strict=False):
                if placed != game[0] or len(placed) != len(game[1]):
                    break
                rated.append(game)
            if fresh := games[len(rated) :]:
                rated += _rate(fresh, latest(rated))
                self._unsaved += len(fresh)
            if worth_saving(self._unsaved, len(rated)):
                self._file.save(rated)
                self._unsaved = 0
            self._rated = rated
            return rated
