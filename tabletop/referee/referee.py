"""The referee: commands and the camera's reports in, events out. It has no clock, disk or device."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from tabletop import rules
from tabletop.referee import commands, decide, moves
from tabletop.referee.commands import Command
from tabletop.referee.count import Claim, Count, Question, weigh
from tabletop.referee.events import Event, Kept, Log, Undone, fold
from tabletop.referee.known_dice import KnownDice
from tabletop.referee.view import View, standing_ruling
from tabletop.reveal.report import Hands, Reading, Report, RoundContext
from tabletop.rules import Game, RefusedError, note


def _hands(game: Game) -> Hands:
    return tuple((player.name, player.dice) for player in game.playing)


def _claim(game: Game) -> Claim:
    said, call = rules.open_call(game)
    return Claim(said.bid.quantity, game.matching_faces(said.bid.face), call.kind == "calza", _hands(game))


def _unvouched(count: int) -> Question:
    return Question(note("in-play", count=count))


class Referee:
    """Each method that changes the game returns its events, which the caller stores in one transaction.

    A command that is refused raises RefusedError and changes nothing. `name_evidence` names the picture of a verdict.
    """

    def __init__(self, log: Log | None = None, name_evidence: Callable[[], str | None] = lambda: None) -> None:
        self.log = log or Log()
        self._name_evidence = name_evidence
        self._revision = self._games = self._resumed = self._vouched = 0
        self._known_dice = KnownDice()
        self._question: Question | None = None
        self._uncalled = self._held = False
        self._deferred = False
        """Something that could settle the call came up during the hold."""
        self._on_photo = False
        """A player's photograph stands in for the camera until the call is settled or taken back."""
        self._paused = bool(self.log.steps and self.log.game.call)
        """The camera rules again only on OK: it cannot know whether the dice in view are this roll's."""

    @property
    def context(self) -> RoundContext | None:
        if not self.log.steps:
            return None
        game = self.log.game
        return RoundContext(
            (self._games, game.roll), _hands(game), len(game.bids), bool(game.call), self._resumed, self._vouched
        )

    @property
    def watching(self) -> bool:
        """Whether the camera's reports are being taken."""
        return not (self._paused or self._on_photo)

    def view(self) -> View:
        if not self.log.steps:
            return View(self._revision, None)
        game = self.log.game
        if not game.call:
            prompt = note("log-the-call") if self._uncalled and not game.winner else None
            return View(self._revision, game, standing_ruling(self.log), prompt=prompt)
        question, stopped = self._question, not self._on_photo and (self._paused or self._known_dice.closed)
        vouching = bool(self._known_dice.unvouched) and (stopped or question is not None)
        if vouching:
            question = _unvouched(self._known_dice.unvouched)
        elif stopped:
            question = Question(note("did-it-hold"))
        dice = tuple(r for r in self._known_dice.dice if r.die.probable or (question and r.id == question.die))
        return View(self._revision, game, None, question, stopped or vouching, dice)

    def do(self, command: Command) -> list[Event]:
        if isinstance(command, moves.Start):
            step = decide.opening(command)
            self.resume(Log())
            return self._commit([step])
        if not self.log.steps:
            raise RefusedError("no-game")
        match command:
            case commands.Undo():
                return self._undo()
            case commands.AmendBid():
                kept = [Kept(self.log.kept)] if self.log.kept else []  # a new bid would drop them
                return self._commit([*decide.amend_bid(self.log, command), *kept])
            case commands.CorrectCall():
                return self._commit(decide.correct_call(self.log, command)) + self._rule_on_kept()
            case commands.CorrectDie(die_id, face):
                return self._correct(lambda known_dice: known_dice.with_face(die_id, face))
            case commands.AddDie(face, x, y):
                return self._correct(lambda known_dice: known_dice.with_die(face, x, y))
            case commands.TrustCamera():
                return self._trust()
            case commands.Judge():
                return self._judge(command)
            case moves.MakeCall() | moves.SetHand():
                return self._commit([decide.play(self.log.game, command)]) + self._rule_on_kept()
            case _:
                return self._commit([decide.play(self.log.game, command)])

    def resume(self, log: Log) -> None:
        """Turn to another game."""
        self.log, self._games, self._revision = log, self._games + 1, self._revision + 1
        self._forget_roll()
        self._paused = bool(log.steps and log.game.call)

    def see(self, report: Report) -> list[Event]:
        """Take the camera's report, unless the game has moved on since it was made."""
        if report.context != self.context:
            return []
        self._uncalled = report.uncalled
        if not report.context.called or self._on_photo:
            return []
        if self._paused:
            self._known_dice = replace(self._known_dice, unvouched=report.unvouched)
            return []
        was_closed, self._known_dice = self._known_dice.closed, self._known_dice.updated(report)
        if (events := self._rule()) or report.closed == was_closed:
            return events
        return self._commit([Kept(self._known_dice.dice if report.closed else ())])

    def hold(self, held: bool) -> list[Event]:
        """No verdict falls while a correction or the menu is open."""
        self._held = held
        return self._rule() if self._deferred else []

    def _forget_roll(self) -> None:
        self._known_dice, self._question = KnownDice(), None
        self._paused = self._on_photo = self._uncalled = self._deferred = False

    def _commit(self, events: list[Event]) -> list[Event]:
        roll = self.log.game.roll if self.log.steps else None
        self.log = fold(events, self.log)
        if any(not isinstance(event, Kept) for event in events):
            self._revision += 1
            if roll != self.log.game.roll:
                self._forget_roll()
            elif not self.log.game.call:
                # The watcher will report afresh at the next call, and a mistyped face will be asked for again.
                self._known_dice, self._question, self._on_photo = KnownDice(), None, False
        return events

    def _undo(self) -> list[Event]:
        if len(self.log.steps) == 1:
            raise RefusedError("nothing-to-undo")
        roll = self.log.game.roll
        if isinstance(self.log.steps[-1].move, moves.Unsettled):
            self._known_dice, self._on_photo = KnownDice(), False
        events, self._question = self._commit([Undone()]), None
        if self.log.game.call and self.log.game.roll != roll:
            self._paused, self._known_dice = True, KnownDice.kept(self.log.kept or ())
        return events

    def _trust(self) -> list[Event]:
        if not self.view().offers_ok:
            raise RefusedError("nothing-to-confirm")
        self._vouched += bool(self._known_dice.unvouched)
        self._resumed += 1
        self._known_dice, self._question, self._paused = KnownDice(corrected=self._known_dice.corrected), None, False
        return self._commit([Kept(())]) if self.log.kept else []

    def _rule_on_kept(self) -> list[Event]:
        """A changed bid, caller or hand is judged on the dice as they lay, even if they have gone."""
        self._question = None
        if self.log.game.call and self.log.kept:
            self._paused, self._known_dice = True, KnownDice.kept(self.log.kept)
        return self._rule()

    def _rule(self) -> list[Event]:
        self._deferred = self._held
        if not self.log.steps or not self.log.game.call or self._held:
            return []
        if self._paused and not self._known_dice.closed and not self._on_photo:
            return []
        outcome = weigh(self._known_dice.dice, _claim(self.log.game), self._known_dice.waited)
        if isinstance(outcome, Count):
            return self._settle(outcome)
        self._question = outcome or (self._question if self._question and self._question.die is None else None)
        return []

    def _settle(self, count: Count, decided_s: float | None = None, evidence: str | None = None) -> list[Event]:
        step = decide.play(self.log.game, moves.Counted(count.matching, count.unseen, count.dice, decided_s))
        return self._commit([replace(step, evidence=evidence or self._name_evidence())])

    def _correct(self, change: Callable[[KnownDice], KnownDice]) -> list[Event]:
        last = self.log.steps[-1]
        if self.log.game.call:
            self._known_dice = change(self._known_dice)
            self._revision += 1  # or two people would each add the same missed die
            if not self._known_dice.closed:
                return self._rule()
            return self._rule() or self._commit([Kept(self._known_dice.dice)])
        if not isinstance(last.move, moves.Counted):
            raise RefusedError("no-dice-to-correct")
        dice: tuple[Reading, ...] = change(KnownDice.kept(last.move.dice)).dice
        events = self._undo()
        outcome = weigh(dice, _claim(self.log.game), waited=True)
        if isinstance(outcome, Count):
            return events + self._settle(outcome, evidence=last.evidence)
        self._known_dice = KnownDice.kept(dice)
        return events + self._commit([Kept(dice)])

    def _judge(self, command: commands.Judge) -> list[Event]:
        outcome = weigh(command.readings, _claim(self.log.game), waited=True)
        if isinstance(outcome, Count):
            return self._settle(outcome, command.decided_s)
        stale = [Kept(())] if self.log.kept else []
        events = self._commit([decide.play(self.log.game, moves.Unsettled()), *stale])
        self._known_dice, self._on_photo = KnownDice(command.readings, waited=True), True
        self._question = _unvouched(command.unvouched) if command.unvouched else outcome
        return events
