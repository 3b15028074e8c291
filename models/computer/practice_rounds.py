"""The rounds that the network learns from: their tables, their players and what each outcome pays."""

from __future__ import annotations

import random
from dataclasses import fields

import numpy as np

from tabletop import rules
from tabletop.arrays import Array
from tabletop.bots.habits import Habits
from tabletop.bots.rounds import Rounds
from tabletop.bots.stakes import chances_to_win
from tabletop.rules import FACES, FULL_HAND, MOST_PLAYERS, PRESETS, SWITCHES, Rules

_TABLE_SIZES = {2: 42, 3: 16, 4: 28, 5: 5, 6: 5, 7: 1, 8: 1, 9: 1, 10: 1}
_HABITS_FROM = Habits(0.0, 0.0, 0.55, -0.02, 0.004, 0.0, -0.15, 0.25, 0.3)
_HABITS_TO = Habits(1.0, 0.35, 1.0, 0.06, 0.12, 1.3, 0.25, 0.9, 0.9)


def _house(rng: random.Random) -> Rules:
    if (kind := rng.random()) < 0.45:
        return Rules()
    if kind < 0.8:
        return rng.choice([*PRESETS.values(), PRESETS["dudo"], Rules(calza="off")])
    return Rules().switched((switch, rng.choice(values)) for switch, values in SWITCHES.items() if rng.random() < 0.5)


def openings(count: int, rng: random.Random) -> Rounds:
    """The starts of at least so many rounds, met in games whose verdicts fall by chance."""
    met: list[Rounds] = []
    while len(met) < count:
        (size,) = rng.choices(list(_TABLE_SIZES), list(_TABLE_SIZES.values()))
        game = rules.new_game([str(seat) for seat in range(size)], _house(rng))
        while not game.winner:
            if rng.random() < 0.5:
                met.append(Rounds.of(game))
            name = rng.choice(game.playing).name
            gains = rng.random() < 0.1 and not rules.call_barred(game, "calza", name)
            game, _ = (rules.gained if gains else rules.lost)(game, name)
    return Rounds.joined(met)


def rolled(rounds: Rounds, rng: np.random.Generator) -> Array:
    """How many dice of each face each seat holds."""
    faces = rng.integers(len(FACES), size=(*rounds.dice.shape, FULL_HAND), dtype=np.int8)
    faces[np.arange(FULL_HAND) >= rounds.dice[..., None]] = -1
    return np.stack([(faces == face).sum(-1) for face in range(len(FACES))], -1)


def random_habits(count: int, rng: np.random.Generator) -> Array:
    """A column for each of so many players. Half bluff little, and most are careful."""
    low, high = (
        np.array([[getattr(end, field.name)] for field in fields(Habits)]) for end in (_HABITS_FROM, _HABITS_TO)
    )
    share = Habits(*rng.random((len(low), count)))
    skewed = {**vars(share), "bluffing": share.bluffing**2, "sloppiness": share.sloppiness**3}
    habits = Habits(*(low + (high - low) * np.array(list(skewed.values()))))
    return np.array(list({**vars(habits), "foresight": np.minimum(habits.foresight, 1)}.values()))


def payoffs(rounds: Rounds) -> Array:
    """By round, outcome (a loss or a right calza), the seat that it befalls, and the seat that is paid.

    Each seat gets 0 for its own loss and on average 1 for another's, so that every round teaches as much.
    """
    own = np.eye(MOST_PLAYERS, dtype=int)
    seated = rounds.dice > 0
    change = np.stack([-own * seated[..., None], own * rounds.gains[..., None]], 1)
    chances = chances_to_win(rounds.held[:, None, None] + change)
    own_loss = np.einsum("nss->ns", chances[:, 0])
    others_loss = ((chances[:, 0] * seated[..., None]).sum(1) - own_loss) / (rounds.seats[:, None] - 1)
    paid: Array = (chances - own_loss[:, None, None]) / np.maximum(others_loss - own_loss, 1e-6)[:, None, None]
    return paid.astype(np.float32)
