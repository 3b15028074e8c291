"""What a computer player would do, at each level."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from tabletop.arrays import Array
from tabletop.bots.endgames import solved
from tabletop.bots.habits import Habits, habitual
from tabletop.bots.network import learnt
from tabletop.bots.outlook import CALZA, DUDO, PASO, RAISES, Outlook
from tabletop.bots.rounds import Rounds
from tabletop.rules import FACES, LEVELS, Bid, Game, RefusedError

Choice = Bid | Literal["dudo", "calza", "paso"]

_BEGINNER = Habits(
    trust=0.0,
    bluffing=0.0,
    safe_enough=0.6,
    boldness=0.05,
    sloppiness=0.07,
    foresight=0.0,
    reluctance=0.25,
    calza_from=0.4,
    doubts_passes=0.6,
)
_REGULAR = Habits(
    trust=0.5,
    bluffing=0.15,
    safe_enough=0.8,
    boldness=0.02,
    sloppiness=0.015,
    foresight=1.0,
    reluctance=0.05,
    calza_from=0.4,
    doubts_passes=0.6,
)
_FORGETS_WILD_ONES = 0.5
_RAREST = 0.01
"""Rarer moves are dropped: they add no useful doubt, and look like blunders."""


def _beginner(outlook: Outlook) -> Array:
    """Never bluffs, reads nothing into a bid, doubts too late, and half the time forgets its own wild ones."""
    forgetful = Outlook(outlook.rounds, outlook.hands)
    forgetful.own = outlook.hands
    return (1 - _FORGETS_WILD_ONES) * habitual(outlook, _BEGINNER) + _FORGETS_WILD_ONES * habitual(forgetful, _BEGINNER)


def _check(game: Game, name: str, hand: Sequence[int], level: str) -> None:
    if level not in LEVELS:
        raise RefusedError("unknown-level", level=level, known=LEVELS)
    turn, player = game.bidding(), game.acting(name)
    if player.name != turn:
        raise RefusedError("not-their-turn", name=player.name, turn=turn)
    for face in hand:
        if face not in FACES:
            raise RefusedError("no-such-face", face=face)
    if len(hand) != player.dice:
        raise RefusedError("wrong-hand", name=player.name, held=player.dice, shown=len(hand))


def policy(game: Game, name: str, hand: Sequence[int], level: str = "expert") -> dict[Choice, float]:
    """The chance of each move that `name`, who is on turn and holds `hand`, might make. Every move is legal."""
    _check(game, name, hand, level)
    if level == "expert" and (known := solved(game, hand)):
        return known
    outlook = Outlook(Rounds.of(game), np.array([[list(hand).count(face) for face in FACES]]))
    if level == "expert":
        chances = learnt(outlook)[0]
    else:
        chances = (_beginner(outlook) if level == "beginner" else habitual(outlook, _REGULAR))[0]
    words: dict[int, Choice] = {DUDO: "dudo", CALZA: "calza", PASO: "paso"}
    kept = {
        words.get(move) or Bid(int(outlook.quantities.flat[move]), move // RAISES + 1): chance
        for move, chance in enumerate(chances.tolist())
        if chance >= _RAREST
    }
    total = sum(kept.values())
    return {choice: chance / total for choice, chance in kept.items()}


def drawn(chances: Mapping[Choice, float], rng: random.Random) -> Choice:
    return rng.choices(list(chances), list(chances.values()))[0]
