"""The referee: commands and the camera's reports in, events out. It has no clock, disk or device."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from tabletop import rules
from tabletop.referee import commands, decide, known_dice, moves
from tabletop.referee.commands import Command
from tabletop.referee.events import Event, Kept, Log, Undone, fold
from tabletop.referee.known_dice import Dice
from tabletop.referee.open_call import OpenCall, Stage, hands_of
from tabletop.referee.questions import Reply
from tabletop.referee.view import View, standing_ruling
from tabletop.reveal.report import Report, RoundContext
from tabletop.rules import RefusedError, note


class Referee:
    """Each method that changes the game returns its events, which the caller stores in one transaction.

    A command that is refused raises RefusedError and changes nothing. `name_evidence` names the picture of a verdict.
    """

    def __init__(self, log: Log | None = None, name_evidence: Callable[[], str | None] = lambda: None) -> None:
        self._name_evidence = name_evidence
        self._revision = self._games = -1
        self._replies: Counter[Reply] = Counter()
        self._held = False
        self.resume(log or Log())

    def resume(self, log: Log) -> None:
        """Turn to another game."""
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

    def view(self) -> View:
        if not self.log.steps:
            return View(self._revision, None)
        game = self.log.game
        if not game.call:
            prompt = note("log-the-call") if self._uncalled and not game.winner else None
            return View(self._revision, game, standing_ruling(self.log), prompt=prompt)
        question = self._open_call.question
        dice = tuple(r for r in self._open_call.dice(self.log) if r.die.probable or (question and r.id == question.die))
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
            case commands.AmendBid():
                return self._commit(self._with_dice_kept(decide.amend_bid(self.log, command)))
            case commands.CorrectCall():
                return self._commit(self._with_dice_kept(decide.correct_call(self.log, command))) + self._rule()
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

    def see(self, report: Report, video_s: float | None = None) -> list[Event]:
        """Take the camera's report, unless the game has moved on since it was made. `video_s` is its frame's time."""
        if report.context != self.context:
            return []
        self._uncalled = report.uncalled
        if not report.context.called or not self.watching:
            return []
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
            self._open_call, _ = self._open_call.weighed(self.log)
        return events

    def _rule(self, video_s: float | None = None, evidence: str | None = None) -> list[Event]:
        self._deferred = self._held
        if not self.log.steps or not self.log.game.call:
            return []
        self._open_call, count = self._open_call.weighed(self.log)
        if count is None or self._held:
            return []
        step = decide.play(self.log.game, moves.Counted(count.matching, count.unseen, count.dice, video_s))
        return self._commit([replace(step, evidence=evidence or self._name_evidence())])

    def _with_dice_kept(self, events: list[Event]) -> list[Event]:
        """A changed bid or caller is judged on the dice as they lay, even if they have gone."""
        after = fold(events, self.log)
        if after.game.call and not known_dice.given(after):
            events = [*events, *(replace(step, game=after.game) for step in known_dice.given(self.log))]
        return [*events, Kept(self.log.kept)] if self.log.kept and not after.kept else events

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
        """After a verdict, the verdict is taken back and judged again."""
        last, events = self.log.steps[-1], []
        if self.log.game.call:
            correction = change(self._open_call.dice(self.log))
        elif isinstance(last.move, moves.Counted):
            correction = change(last.move.dice)
            events = self.take_back_to(len(self.log.steps) - 1)
        else:
            raise RefusedError("no-dice-to-correct")
        self._open_call = self._open_call.confirmed()
        events += self._commit([decide.play(self.log.game, correction)])
        held, self._held = self._held, self._held and not last.verdict
        events += self._rule(evidence=last.evidence if last.verdict else None)
        self._held = held
        return events

    def _judge(self, command: commands.Judge) -> list[Event]:
        game = self.log.game
        rules.open_call(game)
        owner = command.owner and game.acting(command.owner).name
        step = decide.play(game, known_dice.photo(self.log, command.readings, owner))
        events = self._commit([replace(step, evidence=command.evidence)])
        held, self._held = self._held, False  # a photograph is the table's own doing
        events += self._rule()
        self._held = held
        return events
