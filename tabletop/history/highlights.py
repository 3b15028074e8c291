"""The moments of a game that are worth telling. Each is claimed only where the logged rounds show it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from tabletop.history.odds import known_hands, odds
from tabletop.history.results import Result
from tabletop.history.rounds import Round, is_bluff
from tabletop.referee import moves
from tabletop.referee.events import Log
from tabletop.rules import Bid, Rules

LEAST_DEFICIT = 2
"""Nearly every winner has been one die behind."""


@dataclass(frozen=True)
class Bluff:
    """A bid that the bidder's own dice made less likely than not, and that cost them nothing."""

    name: str
    bid: Bid
    chance: float
    hand: tuple[int, ...]
    how: Literal["raised", "held"]
    opponent: str
    """Who raised it, or who doubted it and lost."""
    rules: Rules


@dataclass(frozen=True)
class RightCalza:
    name: str
    bid: Bid
    in_play: int
    chance: float
    knew_hand: bool
    """Whether `chance` is given the caller's own dice. If not, it is the public odds."""
    rules: Rules


@dataclass(frozen=True)
class Comeback:
    name: str
    dice: int
    leader: str
    leaders_dice: int
    rounds: int
    """From then until the win."""

    @property
    def deficit(self) -> int:
        return self.leaders_dice - self.dice


def _name_now(game: Result, settled: Round, name: str) -> str:
    return game.name_now(settled.last_names[name])


def bluffs_that_stood(game: Result, settled: Round) -> Iterator[Bluff]:
    hands, verdict = known_hands(settled.ruling), settled.ruling.verdict
    for at, said in enumerate(settled.bids):
        how: Literal["raised", "held"]
        if at + 1 < len(settled.bids):
            if settled.unlogged_bids:  # it is not known who answered this bid, nor surely who made it
                continue
            how, opponent = "raised", settled.bids[at + 1].bidder
        elif verdict.call == "dudo" and verdict.caller and verdict.bid == said.bid and not settled.call_was_right:
            how, opponent = "held", verdict.caller
        else:
            continue
        if is_bluff(said):
            name, opponent = _name_now(game, settled, said.bidder), _name_now(game, settled, opponent)
            yield Bluff(name, said.bid, said.chance, hands[said.bidder], how, opponent, settled.ruling.before.rules)


def right_calzas(game: Result, settled: Round) -> Iterator[RightCalza]:
    verdict, before = settled.ruling.verdict, settled.ruling.before
    if verdict.call == "calza" and verdict.caller and verdict.bid and settled.call_was_right:
        hand = known_hands(settled.ruling).get(verdict.caller, ())
        chance = odds(before, verdict.bid, hand, exactly=True)
        yield RightCalza(
            _name_now(game, settled, verdict.caller), verdict.bid, before.dice_in_play, chance, bool(hand), before.rules
        )


def comebacks(game: Result, log: Log, rounds: Sequence[Round]) -> Iterator[Comeback]:
    """Each time that the winner was well behind. Only the rounds since the hands were last set, or in doubt, count."""
    if not rounds or not rounds[-1].after.winner:  # it was ended early, or the others left
        return
    winner = rounds[-1].last_names[rounds[-1].after.winner]
    not_played = moves.SetHand | moves.Join | moves.Leave | moves.Missed
    since = max((step.game.roll for step in log.steps if isinstance(step.move, not_played)), default=0)
    for played, settled in enumerate(rounds, 1):
        held = {settled.last_names[player.name]: player.dice for player in settled.after.players}
        leader = max(held, key=held.__getitem__)
        if settled.after.roll > since and held[leader] - held[winner] >= LEAST_DEFICIT:
            yield Comeback(
                game.name_now(winner), held[winner], game.name_now(leader), held[leader], len(rounds) - played
            )
