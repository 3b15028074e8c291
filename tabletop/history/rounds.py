"""A game's settled rounds. Only verdicts that stand are read, so nothing here knows of a die that is still hidden."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from tabletop.history.odds import BidOdds, bid_odds
from tabletop.referee import moves
from tabletop.referee.events import Log
from tabletop.referee.view import Ruling, ruling_at
from tabletop.rules import Game

BLUFF_BELOW = 0.5


@dataclass(frozen=True)
class Round:
    number: int
    ruling: Ruling
    after: Game
    bids: tuple[BidOdds, ...]
    faces: tuple[int, ...]
    """Of the dice that were surely read or were typed in, whoever's they were."""
    last_names: Mapping[str, str]
    """What each of the round's players was called by the end of the game."""
    unlogged_bids: bool
    """Whether the table caught up on bids that it had not logged, as it always does when it logs calls only."""

    @property
    def call_was_right(self) -> bool:
        verdict = self.ruling.verdict
        return verdict.player != verdict.caller or verdict.change >= 0


def is_bluff(bid: BidOdds) -> bool | None:
    """Whether the bidder's own dice made the bid less likely than not. None where those dice are not known."""
    return bid.chance < BLUFF_BELOW if bid.knew_hand else None


def settled_rounds(log: Log) -> list[Round]:
    rounds: list[Round] = []
    becomes: dict[str, str] = {}
    number = len(log.verdicts)
    caught_up = {step.game.roll for step in log.steps if isinstance(step.move, moves.PlaceBid) and step.move.by}
    for index in reversed(range(len(log.steps))):
        step = log.steps[index]
        if isinstance(step.move, moves.Rename):
            for was, now in zip(log.steps[index - 1].game.players, step.game.players, strict=True):
                if was.name != now.name:
                    becomes[was.name.casefold()] = becomes.pop(now.name.casefold(), now.name)
        if ruling := ruling_at(log, index):
            names = {player.name: becomes.get(player.name.casefold(), player.name) for player in step.game.players}
            read = (reading.die.face for reading in ruling.dice if reading.die.sure)
            faces = tuple(sorted(step.move.faces if isinstance(step.move, moves.ShowFaces) else read))
            bids, unlogged = tuple(bid_odds(ruling)), ruling.before.roll in caught_up
            rounds.append(Round(number - len(rounds), ruling, step.game, bids, faces, names, unlogged))
    return rounds[::-1]
