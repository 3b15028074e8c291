"""The one view of the game that every light, display and page shows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tabletop.referee.events import Log
from tabletop.referee.moves import Counted, GiveCount
from tabletop.referee.open_call import hands_of
from tabletop.referee.questions import Question, wanted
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
    dice: tuple[Reading, ...] = ()
    """Those resting in the open. Empty unless a call is open."""
    prompt: Note | None = None
    placings: tuple[str, ...] | None = None
    """Once the game is won, the winner and then the others."""
    undo: Note | None = None
    redo: Note | None = None
    """What each would take back or put back, as a phrase, if anything."""
    undo_warning: Note | None = None
    """What the table must be told before that undo."""
    undone: Note | None = None
    """What the last change took back or put back, if it was an undo or a redo."""

    @property
    def offers_ok(self) -> bool:
        """Whether TrustCamera answers the question."""
        return bool(self.question and self.question.yes)

    @property
    def offers_no(self) -> bool:
        """Whether Deny does."""
        return bool(self.question and self.question.no)

    @property
    def total(self) -> int:
        """How many of the dice in the open match the bid that was called."""
        if not (self.game and self.game.standing):
            return 0
        matching = self.game.matching_faces(self.game.standing.bid.face)
        return sum(reading.die.probable and reading.die.face in matching for reading in self.dice)

    @property
    def tally(self) -> Tally:
        """The running total after each cup that is up. Empty unless every die's owner is known."""
        if not self.game:
            return ()
        as_lifted = list(dict.fromkeys(reading.owner for reading in self.dice if reading.owner))
        return cup_by_cup(self.game, self.dice) or _running_total(self.game, self.dice, as_lifted)

    @property
    def wanted(self) -> tuple[str, ...]:
        """Whose hands the open call still lacks, whole or in part."""
        return wanted(self.dice, hands_of(self.game)) if self.game and self.game.call else ()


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
    return _running_total(game, dice, order)


def _running_total(game: Game, dice: Sequence[Reading], order: Sequence[str]) -> Tally:
    if not game.standing or any(reading.owner not in order for reading in dice):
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


def standing_verdict_at(log: Log) -> int | None:
    """Where the last verdict is among the steps, if no bid or new roll has followed it."""
    for index in reversed(range(len(log.steps))):
        step = log.steps[index]
        if step.game.bids or step.game.roll != log.game.roll:
            break
        if step.verdict:
            return index
    return None


def standing_ruling(log: Log) -> Ruling | None:
    at = standing_verdict_at(log)
    return None if at is None else ruling_at(log, at)
