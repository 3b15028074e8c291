"""Which of openskill's models best finds known strengths in simulated seasons, and what a win is worth in each.

    python -m benchmarks.ratings [SEASONS]

A season has 16 people and 60 games. Each round costs one player a die, the weaker the likelier. Half of the people
prefer small tables and half large ones, so that a model that favours either size ranks them wrongly.
"""

from __future__ import annotations

import argparse
import math
import random
import statistics
import time
from collections.abc import Callable
from typing import Any

from openskill import models
from scipy.stats import spearmanr

_PEOPLE, _GAMES, _SPREAD, _DICE = 16, 60, 0.3, 5
_MODELS = ("PlackettLuce", "BradleyTerryFull", "BradleyTerryPart", "ThurstoneMostellerFull", "ThurstoneMostellerPart")
_BETAS = (25 / 6, 25 / 2, 25)
_Season = tuple[list[float], list[list[int]]]


def _placings(table: list[int], strengths: list[float], draw: random.Random) -> list[int]:
    dice, out = dict.fromkeys(table, _DICE), []
    while len(dice) > 1:
        (loser,) = draw.choices([*dice], [math.exp(-strengths[person]) for person in dice])
        dice[loser] -= 1
        if not dice[loser]:
            out.append(loser)
            del dice[loser]
    return [*dice, *reversed(out)]


def _season(seed: int) -> _Season:
    draw = random.Random(seed)
    strengths, games = [draw.gauss(0, _SPREAD) for _ in range(_PEOPLE)], []
    for _ in range(_GAMES):
        size = draw.choice((2, 2, 3, 4, 5, 6, 8, 10))
        keenest = sorted(range(_PEOPLE), key=lambda person: draw.random() - 0.5 * (person % 2 == (size > 4)))
        games.append(_placings(keenest[:size], strengths, draw))
    return strengths, games


def _rated(model: Any, games: list[list[int]]) -> list[Any]:
    ratings = [model.rating() for _ in range(_PEOPLE)]
    for placed in games:
        for person, (after,) in zip(placed, model.rate([[ratings[person]] for person in placed]), strict=True):
            ratings[person] = after
    return ratings


def _agreement(seasons: list[_Season], rated: list[list[Any]], shown: Callable[[Any], float]) -> str:
    each = [spearmanr(known, [*map(shown, ratings)])[0] for (known, _), ratings in zip(seasons, rated, strict=True)]
    return f"{statistics.mean(each):.3f} ± {statistics.stdev(each) / len(each) ** 0.5:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("seasons", type=int, nargs="?", default=100)
    seasons = [_season(seed) for seed in range(parser.parse_args().seasons)]
    print("model, beta: rank correlation of mu | of mu - 3 sigma | gain in mu for beating 1, 3, 9 | s for 10,000 games")
    for name in _MODELS:
        for beta in _BETAS:
            model, began = getattr(models, name)(beta=beta), time.process_time()
            rated = [_rated(model, games) for _, games in seasons]
            seconds = (time.process_time() - began) * 10_000 / (_GAMES * len(seasons))
            gains = ", ".join(f"{_rated(model, [[*range(size)]])[0].mu - model.mu:.1f}" for size in (2, 4, 10))
            mean = _agreement(seasons, rated, lambda rating: rating.mu)
            cautious = _agreement(seasons, rated, lambda rating: rating.ordinal())
            print(f"{name}, {beta:.1f}: {mean} | {cautious} | {gains} | {seconds:.1f}")


if __name__ == "__main__":
    main()
