"""Solves an endgame by discounted counterfactual regret minimisation, over all positions and hands at once.

Where a player remembers only the last bids, positions with the same last bids share one strategy.
"""

from __future__ import annotations

from math import factorial, prod

import numpy as np

from tabletop.arrays import Array
from tabletop.bots.endgames import Endgame, Group, Strategy

_PARTS = 250
"""A stored row of chances is in so many parts."""


def _shares(weights: Array) -> Array:
    weights = weights + np.float32(1e-30)
    shares: Array = weights / weights.sum(-1, keepdims=True)
    return shares


class Tree:
    """An endgame's positions as rows of arrays. What a round pays the two players adds up to 1."""

    def __init__(self, endgame: Endgame) -> None:
        self.endgame, self.positions = endgame, endgame.positions()
        self.priors = [self._prior(player) for player in (0, 1)]
        self._rows: dict[Group, slice] = {}
        self._sizes = [0, 0]
        for (player, standing), positions in self.positions.items():
            self._rows[player, standing] = slice(self._sizes[player], self._sizes[player] + len(positions))
            self._sizes[player] += len(positions)
        self._next = {group: self._next_rows(group) for group in self.positions}
        self._calls = {group: self._calls_pay(group) for group in self.positions}

    def _prior(self, player: int) -> Array:
        ways = [1 / prod(factorial(hand.count(face)) for face in set(hand)) for hand in self.endgame.hands(player)]
        return _shares(np.array(ways, np.float32))

    def _next_rows(self, group: Group) -> Array:
        """By position and raise, the other player's row that it leads to."""
        player, standing = group
        raises = self.endgame.raises[player][standing]
        rows = [
            self._rows[1 - player, bid].start + self.positions[1 - player, bid][self.endgame.after(recalled, bid)]
            for recalled in self.positions[group]
            for bid in raises
        ]
        return np.array(rows, int).reshape(len(self.positions[group]), len(raises))

    def _calls_pay(self, group: Group) -> Array:
        """By call, the caller's hand and the bidder's."""
        (player, standing), endgame = group, self.endgame
        bid = endgame.bids[standing]
        own, other = (
            np.array([sum(face in (bid.face, endgame.wild_face) for face in hand) for hand in endgame.hands(each)])
            for each in (player, 1 - player)
        )
        count = own[:, None] + other
        pay = {"dudo": count < bid.quantity, "calza": (count == bid.quantity) * (endgame.calza[player] or 0)}
        return np.array([pay[call] for call in endgame.calls(group)], np.float32).reshape(-1, *count.shape)

    def zeros(self) -> Strategy:
        return {
            group: np.zeros((len(rows), len(self.priors[group[0]]), rows.shape[1] + len(self._calls[group])), "f")
            for group, rows in self._next.items()
        }

    def reach(self, strategy: Strategy, player: int) -> Strategy:
        """By position and this player's hand, the chance of that hand and of their own moves that lead there."""
        reach = [np.zeros((size, len(self.priors[player])), np.float32) for size in self._sizes]
        reach[0][0] = self.priors[player]
        for group, rows in self._next.items():
            here = reach[group[0]][self._rows[group]][:, None]
            moved = here * strategy[group][..., : rows.shape[1]].transpose(0, 2, 1) if group[0] == player else here
            np.add.at(reach[1 - group[0]], rows, moved)
        return {group: reach[group[0]][rows] for group, rows in self._rows.items()}

    def evaluate(self, strategy: Strategy, player: int, best_reply: bool = False) -> tuple[float, Strategy]:
        """What the round pays this player, and the counterfactual value of each of their moves.

        With `best_reply` they take the best move everywhere, which is exact if they remember every bid.
        """
        others = self.reach(strategy, 1 - player)
        # By row, the hand of the player on turn and the other hand: what the round pays the player on turn.
        pay = [np.empty((self._sizes[p], len(self.priors[p]), len(self.priors[1 - p])), np.float32) for p in (0, 1)]
        values = {}
        for group, rows in reversed(self._next.items()):
            raised = 1 - pay[1 - group[0]][rows].transpose(0, 3, 1, 2)
            called = self._calls[group].transpose(1, 0, 2)
            moves = np.concatenate([raised, np.broadcast_to(called, (len(rows), *called.shape))], 2)
            chances = strategy[group]
            if group[0] == player:
                values[group] = np.einsum("phmo,po->phm", moves, others[group])
                if best_reply:
                    chances = np.eye(moves.shape[2], dtype=np.float32)[values[group].argmax(-1)]
            pay[group[0]][self._rows[group]] = np.einsum("phmo,phm->pho", moves, chances)
        opener = float(self.priors[0] @ pay[0][0] @ self.priors[1])
        return 1 - opener if player else opener, values

    def solve(self, iterations: int) -> Strategy:
        regrets, totals = self.zeros(), self.zeros()
        strategy = {group: _shares(regret) for group, regret in regrets.items()}
        for step in range(1, iterations + 1):
            kept = np.float32(step**1.5 / (step**1.5 + 1))
            for player in (0, 1):
                own, (_, values) = self.reach(strategy, player), self.evaluate(strategy, player)
                for group, value in values.items():
                    totals[group] += (step / iterations) ** 3 * own[group][..., None] * strategy[group]
                    regret = regrets[group] + value - (value * strategy[group]).sum(-1, keepdims=True)
                    regrets[group] = regret * np.where(regret > 0, kept, np.float32(0.5))
                    strategy[group] = _shares(np.maximum(regrets[group], 0))
        return {group: _shares(total) for group, total in totals.items()}

    def packed(self, strategy: Strategy) -> Array:
        """As bytes. A row that the player's own moves never lead to is left empty, so that the table compresses."""
        parts = {group: np.round(chances * _PARTS).astype(np.uint8) for group, chances in strategy.items()}
        rounded = {group: row / row.sum(-1, keepdims=True) for group, row in parts.items()}
        reach = [self.reach(rounded, player) for player in (0, 1)]
        return np.concatenate([(row * (reach[group[0]][group][..., None] > 0)).ravel() for group, row in parts.items()])
