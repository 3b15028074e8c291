"""The moves that the seat on turn weighs, and their odds from its own dice."""

from __future__ import annotations

from functools import cache
from math import comb

import numpy as np

from tabletop.arrays import Array
from tabletop.bots.rounds import FACE_NUMBERS, Rounds
from tabletop.rules import FACES, FULL_HAND, MOST_PLAYERS

RAISES = 4
"""How many quantities are weighed on each face: the least, and then three that are not far below what is likely."""
DUDO, CALZA, PASO = range(len(FACES) * RAISES, len(FACES) * RAISES + 3)
"""The moves are numbered: the raises face by face, and then these."""

_MOST_DICE = FULL_HAND * MOST_PLAYERS


@cache
def _tails() -> Array:
    """The chance of at least so many matches, by how many faces match less one, the dice, and the matches."""
    exact = np.zeros((2, _MOST_DICE + 1, _MOST_DICE + 2))
    for faces, chance in enumerate((1 / 6, 2 / 6)):
        for dice in range(_MOST_DICE + 1):
            for count in range(dice + 1):
                exact[faces, dice, count] = comb(dice, count) * chance**count * (1 - chance) ** (dice - count)
    return np.cumsum(exact[..., ::-1], -1)[..., ::-1].astype(np.float32)


def bear_out_pass(rounds: Rounds, hands: Array) -> Array:
    """Whether each hand, given as a count of each face, is what a pass claims."""
    pairs = (hands * (hands - 1) // 2).sum(1)
    full_house, five_alike, all_different = pairs == 4, pairs == 10, pairs == 0
    true: Array = (hands.sum(1) == FULL_HAND) & (full_house | five_alike | (all_different & (rounds.paso == 2)))
    return true


class Outlook:
    """`hands` is how many dice of each face the seat on turn holds, for each round. No other die is known here."""

    def __init__(self, rounds: Rounds, hands: Array) -> None:
        self.rounds, self.hands = rounds, hands
        self.in_play = rounds.dice.sum(1)
        self.unseen = self.in_play - rounds.at(rounds.dice)
        self.own = rounds.matching(hands)
        self._doubled = (rounds.wild[:, None] & (FACE_NUMBERS > 1)).astype(int)
        self.backers = (rounds.named > 0).sum(1) - (rounds.at(rounds.named) > 0)
        """How many of the others have named each face."""

        least = rounds.least_quantities()
        mean, spread = self.expected(self.in_play)
        second = np.maximum(least + 1, np.floor(mean - spread).astype(int))
        self.quantities = np.stack([least, *(second + step for step in range(RAISES - 1))], -1)
        self.legal = self._legal()

    def expected(self, dice: Array) -> tuple[Array, Array]:
        """The mean and the standard deviation of each face's count among so many dice."""
        chance = (self._doubled + 1) / len(FACES)
        return dice[:, None] * chance, np.sqrt(dice[:, None] * chance * (1 - chance))

    def chance(self, quantities: Array, known: Array | None = None, dice: Array | None = None) -> Array:
        """That bids by face hold, if `known` dice match and so many `dice` are unseen. The default is our hand."""
        known, dice = self.own if known is None else known, self.unseen if dice is None else dice
        needed = np.clip(quantities - known[..., None], 0, _MOST_DICE + 1)
        chances: Array = _tails()[self._doubled[..., None], dice[:, None, None], needed]
        return chances

    def of_standing(self, by_face: Array) -> Array:
        taken: Array = by_face[np.arange(len(by_face)), self.rounds.face - 1]
        return taken

    def standing_chance(self, more: int = 0, known: Array | None = None, dice: Array | None = None) -> Array:
        """That the standing bid holds, or would with so many `more`."""
        return self.of_standing(self.chance(self.rounds.quantity[:, None, None] + more, known, dice))[:, 0]

    def _legal(self) -> Array:
        rounds = self.rounds
        raises = rounds.open_faces()[..., None] & (self.quantities <= self.in_play[:, None, None])
        on_bid = (rounds.quantity > 0) & ~rounds.passed
        calza = on_bid & rounds.at(rounds.may_calza) & (rounds.bidder != rounds.turn)
        paso = on_bid & (rounds.paso > 0) & (rounds.at(rounds.dice) == FULL_HAND)
        return np.column_stack([raises.reshape(-1, DUDO), on_bid | rounds.passed, calza, paso])

    def sensible(self) -> Array:
        """The legal moves, less those that our own hand shows to be wrong."""
        rounds, moves = self.rounds, self.legal.copy()
        on_bid = (rounds.quantity > 0) & ~rounds.passed
        needed = rounds.quantity - self.of_standing(self.own)
        moves[:, CALZA] &= needed >= 0
        others = moves.sum(1) > moves[:, DUDO]
        moves[:, DUDO] &= ~(on_bid & (needed <= 0) & others)
        moves[on_bid & (needed > self.unseen)] = np.arange(PASO + 1) == DUDO
        return moves
