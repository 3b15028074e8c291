"""A game's settled rounds. Only verdicts that stand are read, so nothing here knows of a die that is still hidden."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from tabletop.history.odds import BidOdds, bid_odds
from tabletop.history.seats import last_names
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
    passes: tuple[str, ...] = ()
    """Who passed, in order."""

    @property
    def bound(self) -> Literal["exactly", "at least", "at most"] | None:
        """How the number announced stands to the true count. None for a verdict that counted nothing."""
        verdict = self.ruling.verdict
        if verdict.count is None or verdict.bid is None:
            return None
        if not self.ruling.unseen:
            return "exactly"
        return "at least" if verdict.count >= verdict.bid.quantity else "at most"

    @property
    def announced(self) -> int | None:
        """The number that `bound` goes with."""
        count = self.ruling.verdict.count
        return count + self.ruling.unseen if count is not None and self.bound == "at most" else count

    @property
    def call_was_right(self) -> bool:
        verdict = self.ruling.verdict
        return verdict.player != verdict.caller or verdict.change >= 0


def is_bluff(bid: BidOdds) -> bool | None:
    """Whether the bidder's own dice made the bid less likely than not. None where those dice are not known."""
    return bid.chance < BLUFF_BELOW if bid.knew_hand else None


def settled_rounds(log: Log) -> list[Round]:
    rounds: list[Round] = []
    said = [step for step in log.steps if isinstance(step.move, moves.PlaceBid | moves.Pass)]
    caught_up = {step.game.roll for step in said if getattr(step.move, "by", None)}
    passed = [(step.game.roll, step.game.passer) for step in said if step.game.passer]
    for index, (step, names) in enumerate(zip(log.steps, last_names(log), strict=True)):
        if ruling := ruling_at(log, index):
            read = (reading.die.face for reading in ruling.dice if reading.die.sure)
            faces = tuple(sorted(step.move.faces if isinstance(step.move, moves.ShowFaces) else read))
            # A round that ended with no call logged may have had any number of bids beyond those that were.
            unlogged = ruling.before.roll in caught_up or ruling.verdict.call is None
            bids, passes = tuple(bid_odds(ruling)), tuple(name for roll, name in passed if roll == ruling.before.roll)
            rounds.append(Round(len(rounds) + 1, ruling, step.game, bids, faces, names, unlogged, passes))
    return rounds
