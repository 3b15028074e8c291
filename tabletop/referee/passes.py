"""A doubted pass, which is judged on the passer's hand alone."""

from __future__ import annotations

from functools import cache, reduce
from itertools import product

import numpy as np

from tabletop.arrays import Array
from tabletop.referee.count import RISK, Count
from tabletop.referee.readings import Dice, presence, present
from tabletop.rules import FACES, FULL_HAND, Game, Rules, bears_out_pass
from tabletop.vision.die import SURE


@cache
def _true_hands(rules: Rules) -> Array:
    """For every five faces, whether they bear a pass out."""
    hands = product(FACES, repeat=FULL_HAND)
    return np.reshape([bears_out_pass(rules, hand) for hand in hands], (len(FACES),) * FULL_HAND)


def weigh_pass(hand: Dice, game: Game) -> Count | None:
    """The passer's five dice, if the faces as read give a certain verdict."""
    dice = tuple(filter(present, hand))
    if len(dice) != FULL_HAND or any(r.cocked or r.in_play < 1 - RISK or presence(r) < SURE for r in dice):
        return None
    chances = reduce(np.multiply.outer, (np.array(reading.die.chances) for reading in dice))
    true = _true_hands(game.rules)
    as_read = true[tuple(reading.die.face - 1 for reading in dice)]
    return Count(0, 0, dice) if chances[true != as_read].sum() < RISK else None
