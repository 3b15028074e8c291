"""The exact chance that a bid holds, on fair dice."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import comb
from statistics import fmean

from tabletop.referee.view import Ruling
from tabletop.reveal.report import Reading
from tabletop.rules import FACES, FULL_HAND, Bid, Game, Rules, bears_out_pass, open_call
from tabletop.vision.die import SURE


@dataclass(frozen=True)
class BidOdds:
    bidder: str
    bid: Bid
    chance: float
    knew_hand: bool
    """Whether `chance` is given the bidder's own dice. If not, it is the public odds."""


@cache
def _ways(dice: int, faces: int, fewest: int, most: int) -> int:
    """The rolls of so many dice in which `fewest` to `most` of them show one of so many faces."""
    counts = range(max(fewest, 0), min(most, dice) + 1)
    return sum(comb(dice, count) * faces**count * (len(FACES) - faces) ** (dice - count) for count in counts)


def odds(game: Game, bid: Bid, hand: Sequence[int] = (), exactly: bool = False) -> float:
    """The chance of at least the bid's quantity (or of `exactly` it), given that `hand` is among the dice in play."""
    matching, others = game.matching_faces(bid.face), game.dice_in_play - len(hand)
    needed = bid.quantity - sum(face in matching for face in hand)
    rolls: int = len(FACES) ** others
    return _ways(others, len(matching), needed, needed if exactly else others) / rolls


def public_odds(game: Game, bid: Bid) -> float:
    """From what everybody knows: the rules, and how many dice are in play."""
    return odds(game, bid)


def call_odds(game: Game, hand: Sequence[int] = ()) -> float:
    """The chance that the open call against a bid is right."""
    said, call = open_call(game)
    return odds(game, said.bid, hand, exactly=True) if call.kind == "calza" else 1 - odds(game, said.bid, hand)


@cache
def pass_odds(rules: Rules) -> float:
    """The share of all hands that bear a pass out."""
    return fmean(bears_out_pass(rules, roll) for roll in product(FACES, repeat=FULL_HAND))


def known_hands(ruling: Ruling) -> dict[str, tuple[int, ...]]:
    """The hands that were seen whole and surely, and known for one player's."""

    def certain(reading: Reading) -> bool:
        flat_and_its_own = not reading.cocked and not reading.misfit and reading.in_play >= SURE
        return reading.die.sure and flat_and_its_own and reading.id not in ruling.doubtful

    hands = {}
    for player in ruling.before.playing:
        own = [reading for reading in ruling.dice if reading.owner == player.name]
        if len(own) == player.dice and all(map(certain, own)):
            hands[player.name] = tuple(sorted(reading.die.face for reading in own))
    return hands


def bid_odds(ruling: Ruling) -> list[BidOdds]:
    """Every bid of the round that `ruling` ended, in order."""
    game, hands = ruling.before, known_hands(ruling)
    return [
        BidOdds(said.bidder, said.bid, odds(game, said.bid, hands.get(said.bidder, ())), said.bidder in hands)
        for said in game.bids
    ]
