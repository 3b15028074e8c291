"""How the people of the simulated table play. It is also the baseline that computer players are measured against."""

from __future__ import annotations

import random
from collections.abc import Sequence

from tabletop import rules
from tabletop.history.odds import odds
from tabletop.referee import moves
from tabletop.rules import FACES, Bid, Game

_BLUFF = 0.15
"""How often a bid is chosen for an imagined hand, so that bids do not give the real one away."""
_BELIEF = 0.6
"""The chance that somebody who names a face holds one more of it than luck alone would give."""
_SAFE_ENOUGH = 0.8
"""Above this chance one bid is as good as another, and the higher one passes more of the risk on."""
_RAISE_BONUS = 0.1
"""A poor raise may yet go uncalled, whereas a call is settled at once."""
_CALZA_FROM = 0.38
_FALSE_PASS = 0.1
_DOUBTS_A_PASS = 0.6
_TO_THE_RIGHT = 0.4
"""How often an opener who may choose the direction sends the round to the right."""


def choose(game: Game, name: str, hand: Sequence[int], rng: random.Random) -> moves.Move:
    """A legal move for `name`, who is on turn and holds `hand`."""
    standing, bids = game.standing, rules.legal_bids(game)
    if game.passer and (not bids or rng.random() < _DOUBTS_A_PASS):
        return moves.MakeCall("dudo", name)
    if game.passer:
        return moves.PlaceBid(_favourite(game, name, hand, bids, rng))
    if not rules.pass_refusal(game) and (rules.bears_out_pass(game.rules, hand) or rng.random() < _FALSE_PASS):
        return moves.Pass()
    if standing is None:
        if game.rules.direction == "opener" and game.direction == "left" and rng.random() < _TO_THE_RIGHT:
            return moves.SetDirection("right")
        return moves.PlaceBid(_favourite(game, name, hand, bids, rng))
    fails = 1 - _belief(game, name, standing.bid, hand)
    raise_holds = max((_belief(game, name, bid, hand) for bid in bids), default=0)
    exact = odds(game, standing.bid, hand, exactly=True)
    gains = len(hand) < game.rules.start_dice or game.rules.calza_spare
    tempted = gains and exact >= max(_CALZA_FROM, fails, raise_holds) * rng.uniform(0.6, 1.3)
    if tempted and name in rules.callers(game, "calza"):
        return moves.MakeCall("calza", name)
    if not raise_holds or fails > raise_holds + _RAISE_BONUS * rng.uniform(0, 2):
        return moves.MakeCall("dudo", name)
    return moves.PlaceBid(_favourite(game, name, hand, bids, rng))


def _belief(game: Game, name: str, bid: Bid, hand: Sequence[int]) -> float:
    """The chance that a bid holds, half trusting the others who have named its face."""
    backers = {said.bidder for said in game.bids if said.bid.face == bid.face} - {name}
    plain = odds(game, bid, hand)
    trusted = odds(game, bid, [*hand, *[bid.face] * len(backers)])
    return plain + _BELIEF * (trusted - plain)


def _favourite(game: Game, name: str, hand: Sequence[int], bids: Sequence[Bid], rng: random.Random) -> Bid:
    if rng.random() < _BLUFF:
        hand = rng.choices(FACES, k=len(hand))

    def appeal(bid: Bid) -> float:
        boldness = bid.quantity / game.dice_in_play
        return min(_belief(game, name, bid, hand), _SAFE_ENOUGH) + 0.15 * boldness + rng.uniform(0, 0.03)

    return max(bids, key=appeal)
