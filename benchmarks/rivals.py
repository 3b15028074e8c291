"""Players to measure the computer against. None shares code with those that it was trained against."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement
from math import exp, factorial, prod

from tabletop import rules
from tabletop.bots import Choice, opponents
from tabletop.history.odds import odds
from tabletop.referee import moves
from tabletop.rules import FACES, Bid, Game

Chooser = Callable[[Game, Sequence[int], random.Random], Choice]


def baseline(game: Game, hand: Sequence[int], rng: random.Random) -> Choice:
    """The people of the simulated table."""
    while True:
        match opponents.choose(game, game.in_progress(), hand, rng):
            case moves.PlaceBid(bid):
                return bid
            case moves.MakeCall(kind):
                return kind
            case moves.Pass():
                return "paso"


def _least_raises(game: Game) -> list[Bid]:
    return [bid for face in FACES if (bid := rules.least_bid(game, face))]


def _likeliest(game: Game, chance: Callable[[Bid], float], rng: random.Random) -> Choice:
    """The dudo or the least raise that is most likely to be right."""
    chances: dict[Choice, float] = {bid: chance(bid) for bid in _least_raises(game)}
    if game.standing:
        chances["dudo"] = 1 - chance(game.standing.bid)
    return max(chances, key=lambda choice: chances[choice] + rng.uniform(0, 0.01))


def counter(game: Game, hand: Sequence[int], rng: random.Random) -> Choice:
    """Goes by the odds of its own hand alone."""
    return _likeliest(game, lambda bid: odds(game, bid, hand), rng)


def bluffer(game: Game, hand: Sequence[int], rng: random.Random) -> Choice:
    """Doubts as the counter does, but bids on any plausible face, so that its bids say almost nothing."""
    honest = counter(game, hand, rng)
    plausible = [bid for bid in _least_raises(game) if odds(game, bid) > 0.4]
    return rng.choice(plausible) if plausible and honest != "dudo" else honest


def mind_reader(game: Game, hand: Sequence[int], rng: random.Random) -> Choice:
    """Weighs every hand that the last bidder could hold by how well it suits the faces that they named."""
    if not game.standing:
        return counter(game, hand, rng)
    bidder = game.player(game.standing.bidder)
    named = [game.matching_faces(face) for face in {said.bid.face for said in game.bids if said.bidder == bidder.name}]
    weights = {
        theirs: exp(0.6 * sum(die in faces for die in theirs for faces in named))
        / prod(factorial(theirs.count(face)) for face in set(theirs))
        for theirs in combinations_with_replacement(FACES, bidder.dice)
    }
    guesses = rng.choices(list(weights), list(weights.values()), k=30)
    return _likeliest(game, lambda bid: sum(odds(game, bid, [*hand, *each]) for each in guesses) / len(guesses), rng)
