"""The one view of the game that every light, display and page shows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tabletop.referee.count import Question
from tabletop.referee.events import Log
from tabletop.referee.moves import Counted, GiveCount
from tabletop.reveal.report import Reading
from tabletop.rules import Game, Note, Verdict

Tally = tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Ruling:
    """A verdict, with what it rests on."""

    verdict: Verdict
    before: Game
    """The game as it stood at the call."""
    dice: tuple[Reading, ...] = ()
    unseen: int = 0
    evidence: str | None = None

    @property
    def tally(self) -> Tally:
        return cup_by_cup(self.before, self.dice)


@dataclass(frozen=True)
class View:
    revision: int
    """Goes up whenever the game changes."""
    game: Game | None
    ruling: Ruling | None = None
    """The last verdict, until the next bid."""
    question: Question | None = None
    offers_ok: bool = False
    """Whether TrustCamera answers the question."""
    dice: tuple[Reading, ...] = ()
    """Those resting in the open. Empty unless a call is open."""
    prompt: Note | None = None

    @property
    def tally(self) -> Tally:
        return cup_by_cup(self.game, self.dice) if self.game else ()


def cup_by_cup(game: Game, dice: Sequence[Reading]) -> Tally:
    """The running total after each cup: the caller's first, then round to the left, the bidder's last.

    Empty unless the table counts that way and every die's owner is known.
    """
    if game.rules.count_up != "cup-by-cup" or not game.call or not game.standing:
        return ()
    order = [game.call.caller]
    while len(order) < len(game.playing):
        order.append(game.after(order[-1]))
    order = [*(name for name in order if name != game.standing.bidder), game.standing.bidder]
    if any(reading.owner not in order for reading in dice):
        return ()
    matching, total, tally = game.matching_faces(game.standing.bid.face), 0, []
    for name in order:
        if hand := [reading.die.face for reading in dice if reading.owner == name]:
            total += sum(face in matching for face in hand)
            tally.append((name, total))
    return tuple(tally)


def ruling_at(log: Log, index: int) -> Ruling | None:
    """The ruling that the step at `index` gave, if it gave one."""
    step = log.steps[index]
    if step.verdict is None:
        return None
    dice = step.move.dice if isinstance(step.move, Counted) else ()
    unseen = step.move.unseen if isinstance(step.move, Counted | GiveCount) else 0
    return Ruling(step.verdict, log.steps[index - 1].game, dice, unseen, step.evidence)


def standing_ruling(log: Log) -> Ruling | None:
    for index in reversed(range(len(log.steps))):
        game = log.steps[index].game
        if game.bids or game.roll != log.game.roll:
            break
        if ruling := ruling_at(log, index):
            return ruling
    return None
