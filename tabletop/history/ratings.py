"""Each person's rating after each game of the league, by openskill's Bradley-Terry model with full pairing.

It takes a game as a win over everybody placed below, so beating nine is worth more than beating one.
`benchmarks/ratings.py` compares the models on simulated seasons.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

NEWCOMER = 1000.0
_SCALE = 20
_LUCK = 25.0
"""The model's beta. Perudo has far more luck in it than the default allows for."""
Placed = tuple[tuple[str, ...], tuple[int, ...]]
"""The ids of a game's people, the winner first and with "" for nobody, and their places."""
Rated = dict[str, float]
"""The ratings of one game's people after it."""


def latest(rated: Sequence[Rated]) -> Rated:
    return {person: rating for game in rated for person, rating in game.items()}


@lru_cache(maxsize=1)  # a TV asks every few seconds
def after_each(games: tuple[Placed, ...]) -> list[Rated]:
    """`games` are the oldest first. Nobody is a newcomer every time."""
    from openskill.models import BradleyTerryFull, BradleyTerryFullRating  # kept out of the start-up

    model, rated = BradleyTerryFull(beta=_LUCK), []
    skills: dict[str, BradleyTerryFullRating] = {}
    for people, places in games:
        teams = model.rate([[skills.get(person) or model.rating()] for person in people], ranks=[*places])
        after = {person: team[0] for person, team in zip(people, teams, strict=True) if person}
        skills |= after
        rated.append({person: NEWCOMER + _SCALE * (skill.mu - model.mu) for person, skill in after.items()})
    return rated
