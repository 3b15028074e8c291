"""The one view of the game that every light, display and page shows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tabletop.referee.events import Log
from tabletop.referee.moves import Counted, EndRound, GiveCount
from tabletop.referee.open_call import hands_of
from tabletop.referee.questions import Choice, Question, endings, wanted
from tabletop.referee.readings import present
from tabletop.referee.sight import Uncalled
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
    """How many dice were hidden or in doubt. The true count may be so much higher than the verdict's."""
    evidence: str | None = None
    doubtful: tuple[int, ...] = ()
    """The ids of the dice that are in doubt."""
    by_camera: bool = False
    """Nobody logged the call, and the camera worked out who lost or gained."""

    @property
    def ringed(self) -> tuple[int, ...]:
        """The ids of the dice that make up the count. A doubted pass rings the whole hand."""
        if self.verdict.paso:
            return tuple(reading.id for reading in self.dice)
        matching = self.before.matching_faces(self.verdict.bid.face) if self.verdict.bid else frozenset()
        return tuple(r.id for r in self.dice if r.die.face in matching and r.id not in self.doubtful)

    @property
    def tally(self) -> Tally:
        counted_by_eye = all(reading.source == "computer" for reading in self.dice)
        return () if counted_by_eye else cup_by_cup(self.before, self.dice, self.ringed)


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
    uncalled: Uncalled | None = None
    """The tally of a reveal with no call, until the next shake."""
    missed: bool = False
    """The last round ended with no verdict, so the turn, the hands and the standing bid may all be out of date."""
    bids_afresh: bool = False
    """The standing bid, if any, is that round's, so the next bid opens and need not beat it."""
    news: Note | None = None
    """What the camera has worked out about a round that nobody logged, until the table next does something."""

    @property
    def endings(self) -> tuple[Choice, ...]:
        """The ways to end the round without a call."""
        game = self.game
        return endings(game) if game and not game.winner and (self.missed or not game.call) else ()

    @property
    def computer_to_move(self) -> str | None:
        game = self.game
        waiting = not game or not game.turn or game.call or self.missed or self.uncalled
        return game.turn if game and game.turn and not waiting and game.player(game.turn).computer else None

    @property
    def offers_direction(self) -> bool:
        """Whether the round's direction can be given, which it can until its verdict."""
        return self.game is not None and not self.game.winner and self.game.rules.direction == "opener"

    @property
    def offers_ok(self) -> bool:
        """Whether TrustCamera answers the question."""
        return bool(self.question and self.question.yes)

    @property
    def offers_no(self) -> bool:
        """Whether Deny does."""
        return bool(self.question and self.question.no)

    @property
    def ringed(self) -> tuple[int, ...]:
        """The ids of the dice in the open that match the bid that was called."""
        if not (self.game and self.game.standing) or self.game.doubted:
            return ()
        matching = self.game.matching_faces(self.game.standing.bid.face)
        return tuple(r.id for r in self.dice if present(r) and not r.cocked and r.die.face in matching)

    @property
    def total(self) -> int:
        return len(self.ringed)

    @property
    def computers_total(self) -> int:
        """How many of those are computer players'. The box adds them to a count that the table gives."""
        ringed = self.ringed
        return sum(reading.source == "computer" and reading.id in ringed for reading in self.dice)

    @property
    def tally(self) -> Tally:
        """The running total after each cup that is up. Empty unless every die's owner is known."""
        if not self.game or self.game.doubted:
            return ()
        as_lifted = list(dict.fromkeys(reading.owner for reading in self.dice if reading.owner))
        return cup_by_cup(self.game, self.dice, self.ringed) or _running_total(self.dice, self.ringed, as_lifted)

    @property
    def wanted(self) -> tuple[str, ...]:
        """Whose hands the open call still lacks, whole or in part."""
        if not (self.game and self.game.call):
            return ()
        return wanted(self.dice, tuple(hand for hand in hands_of(self.game) if self.game.doubted in (None, hand[0])))


def cup_by_cup(game: Game, dice: Sequence[Reading], ringed: Sequence[int]) -> Tally:
    """The running total after each cup: the caller's first, then round to the left, the bidder's last.

    Empty unless the table counts that way and every die's owner is known.
    """
    if game.rules.count_up != "cup-by-cup" or not game.call or not game.standing or game.doubted:
        return ()
    order = [game.call.caller]
    while len(order) < len(game.playing):
        order.append(game.after(order[-1]))
    order = [*(name for name in order if name != game.standing.bidder), game.standing.bidder]
    return _running_total(dice, ringed, order)


def _running_total(dice: Sequence[Reading], ringed: Sequence[int], order: Sequence[str]) -> Tally:
    if any(reading.owner not in order for reading in dice):
        return ()
    total, tally = 0, []
    for name in order:
        if hand := [reading.id for reading in dice if reading.owner == name]:
            total += sum(die_id in ringed for die_id in hand)
            tally.append((name, total))
    return tuple(tally)


def ruling_at(log: Log, index: int) -> Ruling | None:
    """The ruling that the step at `index` gave, if it gave one."""
    step = log.steps[index]
    if step.verdict is None:
        return None
    ruling = Ruling(step.verdict, log.steps[index - 1].game, evidence=step.evidence)
    match step.move:
        case Counted(dice=dice, unseen=unseen, doubtful=doubtful):
            return replace(ruling, dice=dice, unseen=unseen, doubtful=doubtful)
        case GiveCount(dice=dice, unseen=unseen):
            return replace(ruling, dice=dice, unseen=unseen)
        case EndRound(dice=dice, by_camera=by_camera):
            return replace(ruling, dice=dice, by_camera=by_camera)
        case _:
            return ruling


def standing_verdict_at(log: Log) -> int | None:
    """Where the last verdict is among the steps, if no bid or new roll has followed it."""
    for index in reversed(range(len(log.steps))):
        step = log.steps[index]
        if step.game.under_way or step.game.roll != log.game.roll:
            break
        if step.verdict:
            return index
    return None


def standing_ruling(log: Log) -> Ruling | None:
    at = standing_verdict_at(log)
    return None if at is None else ruling_at(log, at)
