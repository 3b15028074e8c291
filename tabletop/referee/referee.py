"""The referee: commands and the camera's reports in, events out. It has no clock, disk or device."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from tabletop import rules
from tabletop.referee import arranging, commands, decide, known_dice, mending, moves
from tabletop.referee.commands import Command
from tabletop.referee.events import Event, Kept, Log, Undone, fold
from tabletop.referee.known_dice import Dice
from tabletop.referee.learning import Learning
from tabletop.referee.open_call import OpenCall, Stage, hands_of
from tabletop.referee.questions import Reply
from tabletop.referee.rewriting import Steps, events_between, then, with_name
from tabletop.referee.view import View, standing_ruling, standing_verdict_at
from tabletop.reveal.report import Report, RoundContext
from tabletop.rules import RefusedError, note
from tabletop.rules.names import tidy_name


@dataclass(frozen=True)
class Position:
    """A moment that the referee can be put back to."""

    log: Log
    open_call: OpenCall


class Referee:
    """Each method that changes the game returns its events, which the caller stores in one transaction.

    A command that is refused raises RefusedError and changes nothing. `name_evidence` names the picture of a verdict.
    """

    def __init__(self, log: Log | None = None, name_evidence: Callable[[], str | None] = lambda: None) -> None:
        self._name_evidence = name_evidence
        self._revision = self._games = -1
        self._replies: Counter[Reply] = Counter()
        self._held = False
        self.log, self.learning = Log(), Learning()
        self.resume(log or Log())

    def resume(self, log: Log) -> None:
        """Turn to another game."""
        self.learning = Learning(self.learning.profile(self.log), self.learning.emblem, log)
        self.log, self._games, self._revision = log, self._games + 1, self._revision + 1
        self._open_call, self._uncalled = OpenCall.restarted(log), False
        self._deferred = False
        """Something that could settle the call came up during the hold."""
        self._commit([])

    @property
    def context(self) -> RoundContext | None:
        if not self.log.steps:
            return None
        game, replies = self.log.game, self._replies
        answers = replies["read-again"], replies["in-play"], replies["not-in-play"]
        return RoundContext((self._games, game.roll), hands_of(game), len(game.bids), bool(game.call), *answers)

    @property
    def watching(self) -> bool:
        """Whether the camera's reports are being taken."""
        return self._open_call.takes_reports(self.log)

    @property
    def revision(self) -> int:
        return self._revision

    @property
    def position(self) -> Position:
        return Position(self.log, self._open_call)

    def view(self) -> View:
        if not self.log.steps:
            return View(self._revision, None)
        game = self.log.game
        if not game.call:
            prompt = note("log-the-call") if self._uncalled and not game.winner else None
            return View(self._revision, game, standing_ruling(self.log), prompt=prompt, placings=self.log.placings)
        question = self._open_call.question
        dice = tuple(r for r in self._open_call.dice if r.die.probable or (question and r.id == question.die))
        return View(self._revision, game, None, question, dice)

    def do(self, command: Command) -> list[Event]:
        if isinstance(command, moves.Start):
            step = decide.opening(command)
            self.resume(Log())
            return self._commit([step])
        if not self.log.steps:
            raise RefusedError("no-game")
        match command:
            case commands.Undo():
                if len(self.log.steps) == 1:
                    raise RefusedError("nothing-to-undo")
                return self.take_back_to(len(self.log.steps) - 1)
            case commands.Redo():
                raise RefusedError("nothing-to-redo")
            case commands.AmendBid(bid):
                return self._rewrite(mending.amended_bid(self.log.steps, bid), self.log.kept)
            case commands.CorrectCall():
                return self._rewrite(mending.corrected_call(self.log.steps, command), self.log.kept) + self._rule()
            case commands.Arrange():
                return self._arrange(command)
            case commands.CorrectDie(die_id, face):
                return self._correct(lambda dice: known_dice.with_face(dice, die_id, face))
            case commands.AddDie(face, x, y, owner):
                question = self._open_call.question
                owner = self.log.game.player(owner).name if owner else question.owner if question else None
                return self._correct(lambda dice: known_dice.with_die(dice, face, x, y, owner))
            case commands.TrustCamera():
                return self._answer(yes=True)
            case commands.Deny():
                return self._answer(yes=False)
            case commands.Judge():
                return self._judge(command)
            case moves.MakeCall() | moves.SetHand():
                return self._commit([decide.play(self.log.game, command)]) + self._rule()
            case _:
                return self._commit([decide.play(self.log.game, command)])

    def take_back_to(self, steps: int) -> list[Event]:
        """Undo until so many steps stand."""
        return self._commit([Undone()] * (len(self.log.steps) - steps))

    def restore(self, position: Position) -> list[Event]:
        """Return to an earlier or a later moment of this game. No verdict falls by it."""
        log, then_open = position.log, position.open_call
        if log.steps == self.log.steps:  # an answer is taken back, and the camera must not act on it
            self._revision += 1
            self._open_call = then_open if then_open.stopped else replace(then_open, stage=Stage.CLOSED)
            return self._rewrite(log.steps, log.kept or then_open.seen)
        same_roll = log.game.roll == self.log.game.roll
        kept = log.kept or (self.log.kept if same_roll else None)
        # The dice kept from a verdict include the players' corrections, which may be what is being taken back.
        as_given = same_roll and known_dice.given(log) == known_dice.given(self.log)
        if log.game.call and not as_given and (self._open_call.stopped or not same_roll):
            kept = log.kept or then_open.seen
        events = self._rewrite(log.steps, kept)
        if not same_roll and not log.game.call:
            self._open_call = then_open
        return events

    def see(self, report: Report, video_s: float | None = None) -> list[Event]:
        """Take the camera's report, unless the game has moved on since it was made. `video_s` is its frame's time."""
        if report.context != self.context:
            return []
        self._uncalled = report.uncalled
        if not report.context.called or not self.watching:
            return []
        report = replace(report, readings=self._judged(report.readings))
        call = self._open_call = self._open_call.reported(report, self.log)
        events: list[Event] = []
        if call.seen and (report.closed or self.log.kept):
            self._open_call = call.confirmed()
            events = self._commit([Kept(call.seen if report.closed else ())])
        # Finding nothing to read again is no reason to rule on the kept dice.
        return events + self._rule(video_s) if call.seen or not self.log.kept else self._commit([])

    def hold(self, held: bool) -> list[Event]:
        """No verdict falls while a correction or the menu is open."""
        self._held = held
        return self._rule() if self._deferred else []

    def _judged(self, dice: Dice) -> Dice:
        """Dice are stored with their doubts, since after a restart they cannot be read again."""
        return self.learning.judged(dice, self.log)

    def _commit(self, events: list[Event]) -> list[Event]:
        """Apply the events, and bring the open call and its question up to date. No verdict falls here."""
        before, self.log = self.log, fold(events, self.log)
        self._revision += any(not isinstance(event, Kept) for event in events)
        if not self.log.steps:
            return events
        game = self.log.game
        if not before.steps or before.game.roll != game.roll:
            self._open_call = OpenCall(Stage.RULED if game.call else Stage.WAITING)
            self._uncalled = self._deferred = False
        elif before.game.call and not game.call:
            self._open_call, self._deferred = self._open_call.withdrawn(), False
        elif before.game.call and hands_of(before.game) != hands_of(game) and not self._open_call.stopped:
            self._open_call = self._open_call.read_again()  # the last report sorted the dice into other hands
        if game.call:
            self._open_call, _ = self._open_call.weighed(self.log, self.learning)
        return events

    def _rule(self, video_s: float | None = None) -> list[Event]:
        self._deferred = self._held
        if not self.log.steps or not self.log.game.call:
            return []
        self._open_call, count = self._open_call.weighed(self.log, self.learning)
        if count is None or self._held:
            return []
        step = decide.play(self.log.game, moves.Counted(count.matching, count.unseen, count.dice, video_s))
        return self._commit([replace(step, evidence=self._name_evidence())])

    def _rewrite(self, steps: Steps, kept: Dice | None) -> list[Event]:
        """A changed bid, caller or hand is judged on the `kept` dice as they lay, even if they have gone."""
        events = events_between(self.log.steps, steps)
        if (fold(events, self.log).kept or ()) != (kept or ()):
            events.append(Kept(kept or ()))
        return self._commit(events)

    def _arrange(self, command: commands.Arrange) -> list[Event]:
        steps, game = arranging.arranged(self.log.steps, command.moves), self.log.game
        kept = self.log.kept if steps[-1].game.roll == game.roll else None
        for move in command.moves:
            if isinstance(move, moves.Rename):
                new_name = tidy_name(move.new_name)
                kept, self._open_call = with_name((kept, self._open_call), move.name, new_name)
        events = self._rewrite(steps, kept)
        resized = [held for _, held in hands_of(game)] != [held for _, held in hands_of(self.log.game)]
        return events + self._rule() if resized and game.call else events

    def _answer(self, yes: bool) -> list[Event]:
        question = self.view().question
        if not (reply := question and (question.yes if yes else question.no)):
            raise RefusedError("nothing-to-confirm")
        self._replies[reply] += 1
        self._revision += 1
        if reply == "same-dice":
            self._open_call = self._open_call.confirmed()
            return self._rule()
        other_dice = reply == "read-again" and not yes
        self._open_call = self._open_call.read_again()
        return self._commit([Kept(())] if other_dice else [])

    def _correct(self, change: Callable[[Dice], moves.Unsettled]) -> list[Event]:
        if not self.log.game.call:
            return self._correct_verdict(change)
        correction = change(self._open_call.dice)
        self._open_call = self._open_call.confirmed()
        return self._commit([decide.play(self.log.game, correction)]) + self._rule()

    def _correct_verdict(self, change: Callable[[Dice], moves.Unsettled]) -> list[Event]:
        """The verdict is judged again in its own place, or the call is open again if the dice no longer settle it."""
        steps, at = self.log.steps, standing_verdict_at(self.log)
        if at is None or not isinstance(counted := steps[at].move, moves.Counted):
            raise RefusedError("no-dice-to-correct")
        mended = then(steps[:at], change(counted.dice))
        _, count = OpenCall(Stage.RULED).weighed(Log(mended, counted.dice), self.learning)
        if count:
            verdict = decide.play(mended[-1].game, moves.Counted(count.matching, count.unseen, count.dice))
            mended = (*mended, replace(verdict, evidence=steps[at].evidence))
        events = self._rewrite(mending.rearranged(mended, steps[at + 1 :]), None if count else counted.dice)
        self._uncalled = False
        return events

    def _judge(self, command: commands.Judge) -> list[Event]:
        game = self.log.game
        rules.open_call(game)
        owner = command.owner and game.acting(command.owner).name
        step = decide.play(game, known_dice.photo(self.log, self._judged(command.readings), owner))
        events = self._commit([replace(step, evidence=command.evidence)])
        held, self._held = self._held, False  # a photograph is the table's own doing
        events += self._rule()
        self._held = held
        return events
