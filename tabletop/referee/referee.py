"""The referee: commands and the camera's reports in, events out. It has no clock, disk or device."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from tabletop.referee import arranging, commands, computers, decide, known_dice, mending, missed_round, moves, photos
from tabletop.referee.commands import Command
from tabletop.referee.events import Event, Kept, Log, Undone, fold
from tabletop.referee.learning import Learning
from tabletop.referee.open_call import OpenCall, Stage, hands_of
from tabletop.referee.questions import Question, Reply
from tabletop.referee.readings import Dice, present
from tabletop.referee.rejudging import DieChange, rejudged
from tabletop.referee.rewriting import Steps, events_between, then, with_name
from tabletop.referee.sight import Sight
from tabletop.referee.view import View, standing_ruling
from tabletop.reveal.report import Answer, Report, RoundContext, Unsettled
from tabletop.rules import Note, RefusedError, note
from tabletop.rules.names import tidy_name


@dataclass(frozen=True)
class Position:
    """A moment that the referee can be put back to."""

    log: Log
    open_call: OpenCall
    answers: tuple[Answer, ...]


class Referee:
    """Each method that changes the game returns its events, which the caller stores in one transaction.

    A command that is refused raises RefusedError and changes nothing. `name_evidence` names the picture of a verdict.
    """

    def __init__(
        self,
        log: Log | None = None,
        name_evidence: Callable[[], str | None] = lambda: None,
        secret_hands: computers.SecretHands = lambda _: {},
    ) -> None:
        self._name_evidence, self._secret_hands = name_evidence, secret_hands
        self._revision = self._games = -1
        self._replies: Counter[Reply] = Counter()
        self._held, self._tallies = False, 0
        self.log, self.learning = Log(), Learning()
        self.resume(log or Log())

    def resume(self, log: Log) -> None:
        """Turn to another game."""
        self.learning = Learning(self.learning.profile(self.log), self.learning.emblem, log)
        self.log, self._games, self._revision = log, self._games + 1, self._revision + 1
        self._open_call, self._sight = OpenCall.restarted(log), Sight()
        self._answers: tuple[Answer, ...] = ()
        self._inferred: set[int] = set()
        """The rolls that the camera has ended. If one is running again, the table has taken that back."""
        self._news: Note | None = None
        self._tallied: set[tuple[int, int]] = set()
        """The id and the face of each die of the last tally."""
        self._deferred = False
        """Something that could settle the call came up during the hold."""
        self._commit([])

    @property
    def context(self) -> RoundContext | None:
        if not self.log.steps:
            return None
        game, replies = self.log.game, self._replies
        told = replies["read-again"], replies["in-play"], replies["not-in-play"], self._answers
        return RoundContext(
            (self._games, game.roll), computers.at_the_table(game), len(game.bids), bool(game.call), *told
        )

    @property
    def watching(self) -> bool:
        """Whether the camera's dice are being taken for an open call."""
        return self._open_call.takes_reports(self.log)

    @property
    def revision(self) -> int:
        return self._revision

    @property
    def position(self) -> Position:
        return Position(self.log, self._open_call, self._answers)

    @property
    def computer_dice(self) -> Dice:
        """Those that the open call has shown."""
        return computers.shown_dice(self.log.game, self._secret_hands) if self.log.steps else ()

    def view(self) -> View:
        if not self.log.steps:
            return View(self._revision, None)
        game, question, place = self.log.game, self._question(), self._ending_place()
        marked, known = question.marked if question else (), self._open_call.dice if game.call else ()
        return View(
            self._revision,
            game,
            None if game.call or place is not None or self._sight.tally else standing_ruling(self.log),
            question,
            tuple(reading for reading in known if present(reading) or reading.id in marked),
            note("log-the-call") if self._sight.cups_up and not (game.call or self._sight.tally) else None,
            self.log.placings,
            uncalled=self._sight.uncalled(game, self._tallies),
            missed=place is not None,
            bids_afresh=place is not None and not missed_round.bid_since(self.log.steps, place),
            news=self._news,
        )

    def do(self, command: Command) -> list[Event]:
        news, self._news = self._news, None
        try:
            return self._do(command)
        except RefusedError:
            self._news = news
            raise

    def _do(self, command: Command) -> list[Event]:
        if isinstance(command, moves.Start):
            step = decide.opening(command)
            self.resume(Log())
            return self._commit([step])
        if not self.log.steps:
            raise RefusedError("no-game")
        steps, unsettled = self.log.steps, self._unsettled()
        match command:
            case commands.Undo():
                if len(steps) == 1:
                    raise RefusedError("nothing-to-undo")
                return self._commit([Undone()])
            case commands.Redo():
                raise RefusedError("nothing-to-redo")
            case commands.AmendBid(bid):
                amended = mending.amended_bid(steps, bid, missed_round.leniently if unsettled else then)
                return self._rewrite(amended, self.log.kept)
            case commands.CorrectCall():
                corrected = mending.corrected_call(steps, command, unsettled.bids if unsettled else 0)
                return self._rewrite(corrected, self.log.kept) + self._rule()
            case commands.Arrange():
                return self._arrange(command)
            case commands.CorrectDie(die_id, face):
                return self._correct(lambda dice: known_dice.with_face(dice, die_id, face))
            case commands.AddDie(face, x, y, owner):
                question = self._open_call.question
                owner = self.log.game.player(owner).name if owner else question.owner if question else None
                return self._correct(lambda dice: known_dice.with_die(dice, face, x, y, owner))
            case commands.SayInPlay(ids, in_play):
                return self._correct(lambda dice: known_dice.told_of(dice, ids, in_play))
            case commands.TrustCamera() | commands.Deny():
                return self._answer(yes=isinstance(command, commands.TrustCamera))
            case commands.NameHand(name):
                if not self._sight.doubts("whose-hand"):
                    raise RefusedError("nothing-to-confirm")
                return self._tell_the_camera(self.log.game.acting(name).name)
            case commands.Judge():
                return self._judge(command)
            case moves.EndRound() | moves.Reroll():
                return self._end_round(command)
            case _:
                return self._move(command)

    def append(self, move: moves.Move) -> list[Event]:
        """The move just as the rules have it, after the last step."""
        return self._commit([decide.play(self.log.game, move)])

    def rewind(self, steps: Steps) -> list[Event]:
        """Return to these steps, as undo would."""
        return self._commit(events_between(self.log.steps, steps))

    def restore(self, position: Position) -> list[Event]:
        """Return to an earlier or a later moment of this game. No verdict falls by it."""
        log, then_open, self._news = position.log, position.open_call, None
        if log.steps == self.log.steps:  # an answer is taken back, and the camera must not act on it
            self._revision += 1
            if position.answers != self._answers:
                self._answers = position.answers
                return []
            self._open_call = then_open if then_open.stopped else replace(then_open, stage=Stage.CLOSED)
            return self._rewrite(log.steps, log.kept or then_open.seen)
        same_roll = log.game.roll == self.log.game.roll
        kept = log.kept or (self.log.kept if same_roll else None)
        # The dice kept from a verdict include the players' corrections, which may be what is being taken back.
        as_given = same_roll and known_dice.given(log) == known_dice.given(self.log)
        if log.game.call and not as_given and (self._open_call.stopped or not same_roll):
            kept = log.kept or then_open.seen
        call_moves_back = not same_roll and log.game.call and self.log.game.call
        events = self._rewrite(log.steps, kept)
        if not same_roll and (call_moves_back or not log.game.call):
            self._open_call = then_open
        return events

    def see(self, report: Report, video_s: float | None = None) -> list[Event]:
        """Take the camera's report, unless the game has moved on since it was made. `video_s` is its frame's time."""
        if report.context != self.context or self.log.game.winner:
            return []
        self._sight = self._sight.reported(report, self._judged(report.tally))
        tally = {(reading.id, reading.die.face) for reading in self._sight.tally}
        if tally and not report.context.called and tally != self._tallied:
            self._tallied, self._tallies = tally, self._tallies + 1
        if unsettled := self._unsettled():
            return self._infer(unsettled)
        if not report.context.called or not self.watching or self._sight.doubts("last-reveal"):
            return []
        report = replace(report, readings=self._judged(report.readings))
        call = self._open_call = self._open_call.reported(report, self.log)
        events: list[Event] = []
        if call.seen and (report.closed or self.log.kept):
            self._open_call = call.confirmed()
            events = self._commit([Kept(call.seen if report.closed else ())])
        # Finding nothing to read again is no reason to rule on the kept dice.
        return events + self._rule(video_s) if call.seen or not self.log.kept else self._commit([])

    def lose_sight(self) -> None:
        """The camera has gone, so nothing waits for its next word."""
        self._sight = Sight()

    def hold(self, held: bool) -> list[Event]:
        """No verdict falls while a correction or the menu is open."""
        self._held = held
        return self._rule() if self._deferred else []

    def _judged(self, dice: Dice) -> Dice:
        """Dice are stored with their doubts, since after a restart they cannot be read again."""
        return self.learning.judged(dice, self.log)

    def _unsettled(self) -> Unsettled | None:
        return self._sight.round_over(self.log, self._open_call)

    def _ending_place(self) -> int | None:
        return self._sight.ending_place(self.log, self._open_call)

    def _question(self) -> Question | None:
        return self._sight.question(self.log, self._open_call)

    def _commit(self, events: list[Event]) -> list[Event]:
        """Apply the events, and bring the open call and its question up to date. No verdict falls here."""
        before, self.log = self.log, fold(events, self.log)
        self._revision += any(not isinstance(event, Kept) for event in events)
        if not self.log.steps:
            return events
        game = self.log.game
        if not before.steps or before.game.roll != game.roll:
            self._open_call = OpenCall(Stage.RULED if game.call else Stage.WAITING)
            self._sight, self._deferred = Sight(), False
        elif before.game.call and not game.call:
            self._open_call, self._deferred = self._open_call.withdrawn(), False
        elif before.game.call and hands_of(before.game) != hands_of(game) and not self._open_call.stopped:
            self._open_call = self._open_call.read_again()  # the last report sorted the dice into other hands
        if game.call:
            self._open_call, _ = self._open_call.weighed(self.log, self.learning, self.computer_dice)
        return events

    def _rule(self, video_s: float | None = None) -> list[Event]:
        self._deferred = self._held
        if not self.log.steps or not self.log.game.call:
            return []
        self._open_call, count = self._open_call.weighed(self.log, self.learning, self.computer_dice)
        if count is None or self._held or self._ending_place() is not None:
            return []
        step = decide.play(self.log.game, count.move(video_s))
        return self._commit([replace(step, evidence=self._name_evidence())])

    def _rewrite(self, steps: Steps, kept: Dice | None) -> list[Event]:
        """A changed bid, caller or hand is judged on the `kept` dice as they lay, even if they have gone."""
        events = events_between(self.log.steps, steps)
        if (fold(events, self.log).kept or ()) != (kept or ()):
            events.append(Kept(kept or ()))
        return self._commit(events)

    def _move(self, move: moves.Move) -> list[Event]:
        steps = self.log.steps
        if (place := self._ending_place()) is None:
            events = self.append(move)
        elif self._unsettled():
            events = self._carry_on(missed_round.logged_meanwhile(steps, place, move, self._sight.direction))
        else:
            events = self._carry_on(missed_round.leniently(steps, move))
        return events + self._rule() if isinstance(move, moves.MakeCall | moves.SetHand) else events

    def _carry_on(self, steps: Steps) -> list[Event]:
        """Turn to steps in which an open call may have moved on to the next roll, where the camera reads it afresh."""
        roll, sight = self.log.game.roll, self._sight
        events = self._commit(events_between(self.log.steps, steps))
        if self.log.game.roll != roll:
            self._open_call, self._sight = OpenCall(), Sight(sight.later_tally)
        return events + self._commit([])

    def _end_round(self, ending: moves.EndRound | moves.Reroll) -> list[Event]:
        steps, unsettled = self.log.steps, self._unsettled()
        place = self._ending_place() if unsettled else missed_round.open_gap(steps)
        if isinstance(ending, moves.EndRound) and not ending.dice:
            ending = replace(ending, dice=unsettled.dice if unsettled else () if place else self._sight.tally)
        if place is None:
            return self.append(ending)
        return self._carry_on(missed_round.with_ending(steps, place, ending, self._sight.direction)) + self._rule()

    def _infer(self, unsettled: Unsettled) -> list[Event]:
        """End the round as the camera has worked out, unless the table has taken that back or its moves forbid it."""
        roll = self.log.game.roll
        if self._held:
            self._sight = replace(self._sight, unsettled=replace(unsettled, player=None))
        elif unsettled.player and roll not in self._inferred:
            lost = unsettled.change < 0
            with suppress(RefusedError):
                ending = moves.EndRound(
                    unsettled.player, -1 if lost else 1, self._judged(unsettled.dice), by_camera=True
                )
                events = self._end_round(ending)
                self._inferred.add(roll)
                self._news = note("camera-saw-loss" if lost else "camera-saw-gain", name=unsettled.player)
                return events
        return []

    def _arrange(self, command: commands.Arrange) -> list[Event]:
        game = self.log.game
        changes = arranging.in_order(command.moves, game)
        steps = arranging.arranged(self.log.steps, changes)
        kept = self.log.kept if steps[-1].game.roll == game.roll else None
        for move in changes:
            if isinstance(move, moves.Rename):
                named = kept, self._open_call, self._sight, self._answers
                kept, self._open_call, self._sight, self._answers = with_name(
                    named, move.name, tidy_name(move.new_name)
                )
            elif isinstance(move, moves.SetDirection) and self._unsettled():
                self._sight = replace(self._sight, direction=move.direction)
        events = self._rewrite(steps, kept)
        resized = [held for _, held in hands_of(game)] != [held for _, held in hands_of(self.log.game)]
        return events + self._rule() if resized and game.call else events

    def _answer(self, yes: bool) -> list[Event]:
        question = self._question()
        if question is None or not (reply := question.yes if yes else question.no):
            raise RefusedError("nothing-to-confirm")
        match reply:
            case "last-reveal" | "not-last-reveal":
                return self._tell_the_camera(yes)
            case "true-pass" | "false-pass":
                return self._move(moves.JudgePass(yes))
            case "count-them" | "leave-them-out":
                return self._correct(lambda dice: known_dice.told_of(dice, question.dice, reply == "count-them"))
        self._replies[reply] += 1
        self._revision += 1
        if reply in ("same-dice", "two-hands"):
            call = self._open_call
            self._open_call = call.confirmed() if reply == "same-dice" else call.two_hands(question.dice)
            return self._rule()
        other_dice = reply == "read-again" and not yes
        self._open_call = self._open_call.read_again()
        return self._commit([Kept(())] if other_dice else [])

    def _tell_the_camera(self, reply: bool | str) -> list[Event]:
        assert self._sight.doubt
        self._answers = (*self._answers, Answer(self._sight.doubt.id, reply))
        self._sight, self._revision = replace(self._sight, doubt=None), self._revision + 1
        return []

    def _correct(self, change: DieChange) -> list[Event]:
        if not self.log.game.call:
            log, self._sight = rejudged(self.log, change, self.learning), Sight()
            return self._rewrite(log.steps, log.kept)
        correction = change(self._open_call.dice)
        self._open_call = self._open_call.confirmed()
        return self.append(correction) + self._rule()

    def _judge(self, command: commands.Judge) -> list[Event]:
        decide.require_call(self.log.game)
        photo = photos.photo(self.log, self._judged(command.readings), command.owner, self._open_call.dice)
        events = self._commit([replace(decide.play(self.log.game, photo), evidence=command.evidence)])
        held, self._held = self._held, False  # a photograph is the table's own doing
        events += self._rule()
        self._held = held
        return events
