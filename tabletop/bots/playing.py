"""A choice made, and a call settled, where every hand is known: in practice games and in benchmarks."""

from __future__ import annotations

import random
from collections.abc import Mapping

from tabletop import rules
from tabletop.bots.levels import Choice
from tabletop.rules import FACES, Bid, Game, Verdict

Hands = Mapping[str, tuple[int, ...]]


def rolled(game: Game, rng: random.Random) -> Hands:
    return {player.name: tuple(sorted(rng.choices(FACES, k=player.dice))) for player in game.playing}


def made(game: Game, choice: Choice) -> Game:
    """By the player on turn."""
    if isinstance(choice, Bid):
        return rules.place_bid(game, choice)
    return rules.make_pass(game) if choice == "paso" else rules.make_call(game, choice)


def settled(game: Game, hands: Hands) -> tuple[Game, Verdict]:
    if game.doubted:
        return rules.settle_pass(game, rules.pass_is_true(game, hands[game.doubted]))
    return rules.settle(game, rules.count_faces(game, [face for hand in hands.values() for face in hand]))
