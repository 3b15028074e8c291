"""What the camera says of the round as a whole, as against the dice of an open call."""

from __future__ import annotations

from dataclasses import dataclass

from tabletop.referee import known_dice, missed_round, questions
from tabletop.referee.computers import at_the_table
from tabletop.referee.events import Log
from tabletop.referee.open_call import OpenCall, Stage
from tabletop.referee.questions import Question
from tabletop.referee.readings import Dice
from tabletop.referee.rewriting import round_start
from tabletop.reveal.report import Doubt, DoubtKind, Report, Unsettled
from tabletop.rules import FACES, Direction, Game


@dataclass(frozen=True)
class Uncalled:
    """Every die on the table, seen with all the cups up and no call logged."""

    faces: tuple[int, ...]
    """In rising order."""
    wild: bool
    """Whether ones count for every face in this round."""
    number: int = 0
    """Goes up by one with each such reveal, so that each is told once."""

    def count(self, face: int) -> int:
        return self.faces.count(face)

    def with_ones(self, face: int) -> int:
        return self.count(face) + (self.count(1) if face != 1 else 0)

    @property
    def rows(self) -> tuple[tuple[int, int, int], ...]:
        """Each face with its count, without wild ones and with them."""
        return tuple((face, self.count(face), self.with_ones(face)) for face in FACES)


@dataclass(frozen=True)
class Sight:
    """The camera's last word in this roll."""

    tally: Dice = ()
    unsettled: Unsettled | None = None
    doubt: Doubt | None = None
    waited: bool = False
    cups_up: bool = False
    direction: Direction = "left"
    """As the table has given it since the round ended, and so the next round's."""

    def reported(self, report: Report, tally: Dice) -> Sight:
        """`tally` is the report's, read again with what is known of the table's dice."""
        sure = all(reading.die.sure and not reading.cocked for reading in tally)
        direction = self.direction if report.unsettled else "left"
        return Sight(tally if sure else (), report.unsettled, report.doubt, report.waited, report.uncalled, direction)

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple(sorted(reading.die.face for reading in self.tally))

    @property
    def later_tally(self) -> Dice:
        """The tally, if it is of the reveal after the one that has no verdict."""
        if not self.unsettled or {r.id for r in self.tally} == {r.id for r in self.unsettled.dice}:
            return ()
        return self.tally

    def doubts(self, kind: DoubtKind) -> bool:
        return self.doubt is not None and self.doubt.kind == kind

    def uncalled(self, game: Game, number: int) -> Uncalled | None:
        if not self.tally or game.call or game.winner:
            return None
        wild = game.rules.wild_ones if self.later_tally else game.ones_are_wild
        return Uncalled(self.faces, wild, number)

    def round_over(self, log: Log, call: OpenCall) -> Unsettled | None:
        """The camera's word that the running round is over. It does not outweigh a table that is busy with its call."""
        unsettled, game = self.unsettled, log.game
        if unsettled and game.call and len(game.bids) <= unsettled.bids:
            return None if call.stage is Stage.RULED or known_dice.given(log) else unsettled
        return unsettled

    def ending_place(self, log: Log, call: OpenCall) -> int | None:
        """Where among the steps the unknown ending of the last round belongs, if there is one."""
        if unsettled := self.round_over(log, call):
            return missed_round.place_after(log.steps, unsettled.bids)
        gap = missed_round.open_gap(log.steps)
        return gap if gap == round_start(log.steps) - 1 else None

    def question(self, log: Log, call: OpenCall) -> Question | None:
        """The one thing that the table is asked now."""
        steps, game, unsettled = log.steps, log.game, self.round_over(log, call)
        if game.winner:
            return None
        if not unsettled and (gap := missed_round.open_gap(steps)):
            return questions.about_loser(steps[gap - 1].game, earlier=gap < len(steps) - 1)
        about_owner = None
        if self.doubt and self.doubt.kind == "whose-hand":
            about_owner = questions.about_owner(self.doubt.dice, at_the_table(game))
        if game.call and self.doubts("last-reveal") and call.takes_reports(log):
            return questions.ABOUT_LAST_REVEAL
        if game.call and not unsettled:
            own = call.question
            return own if own and (own.answers or own.marked) else about_owner or own
        computer_waits = any(player.computer for player in game.playing)
        call_waits = game.call and (self.waited or known_dice.given(log))
        cannot_wait = unsettled and (unsettled.player or computer_waits or call_waits)
        if self.doubts("who-lost") or (cannot_wait and not about_owner):
            played_on = self.later_tally or (unsettled and len(game.bids) > unsettled.bids)
            return questions.about_loser(game, earlier=bool(unsettled and played_on))
        return about_owner
