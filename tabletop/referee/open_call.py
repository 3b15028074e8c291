"""The open call as a state machine: what the camera may do, and what the table is being asked.

    WAITING --dice seen--> READING <--a doubt lasts, or is answered--> ASKING
       ^                      |                                           |
       |                      +--------- the dice are scooped ------------+--> CLOSED  (also after a restart)
       |                      +--------- a verdict falls -----------------+--> RULED   (met again only by undo)
       +------------------------- OK, from CLOSED or RULED

A reveal belongs to one roll. In CLOSED and RULED the camera cannot know that the dice in view are still that roll's.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, auto

from tabletop.referee import known_dice
from tabletop.referee.computers import at_the_table
from tabletop.referee.count import Claim, Count, weigh
from tabletop.referee.events import Log
from tabletop.referee.learning import Learning
from tabletop.referee.passes import weigh_pass
from tabletop.referee.questions import Question, about_doubted, about_pass
from tabletop.referee.readings import Dice, presence
from tabletop.referee.twins import twins
from tabletop.reveal.report import Hands, Report
from tabletop.rules import Game, note, open_call


def hands_of(game: Game) -> Hands:
    return tuple((player.name, player.dice) for player in game.playing)


def claim_of(game: Game) -> Claim:
    said, call = open_call(game)
    return Claim(said.bid.quantity, game.matching_faces(said.bid.face), call.kind == "calza", hands_of(game))


class Stage(Enum):
    WAITING = auto()
    READING = auto()
    ASKING = auto()
    RULED = auto()
    CLOSED = auto()


@dataclass(frozen=True)
class OpenCall:
    """One roll's. Each method returns the next state."""

    stage: Stage = Stage.WAITING
    report: Report | None = None
    """The camera's last word."""
    question: Question | None = None
    dice: Dice = ()
    """All that is known, from every source."""
    called_again: bool = False
    """The call was taken back since the kept dice were seen, so the cups may have been shaken meanwhile."""
    told_apart: frozenset[tuple[int, ...]] = frozenset()
    """The dice of each two photographs that look alike, and that the table says are two hands."""

    @classmethod
    def restarted(cls, log: Log) -> OpenCall:
        called = bool(log.steps and log.game.call)
        return cls(Stage.CLOSED, called_again=not called) if called or log.kept else cls()

    @property
    def stopped(self) -> bool:
        return self.stage in (Stage.RULED, Stage.CLOSED)

    def takes_reports(self, log: Log) -> bool:
        return not self.stopped and not known_dice.photographed(log)

    @property
    def seen(self) -> Dice:
        """The camera's dice, if it has any to speak of."""
        readings = self.report.readings if self.report else ()
        return readings if any(reading.die.probable for reading in readings) else ()

    def reported(self, report: Report, log: Log) -> OpenCall:
        after = replace(self, report=report)
        nothing_to_read_again = bool(log.kept) and report.waited and not (after.seen or report.doubted)
        return replace(after, stage=Stage.CLOSED) if report.closed or nothing_to_read_again else after

    def withdrawn(self) -> OpenCall:
        return OpenCall(self.stage if self.stopped else Stage.WAITING, called_again=True)

    def read_again(self) -> OpenCall:
        return OpenCall(called_again=self.called_again)

    def confirmed(self) -> OpenCall:
        """The table says that the kept dice are this call's."""
        return replace(self, called_again=False)

    def two_hands(self, dice: tuple[int, ...]) -> OpenCall:
        return replace(self, told_apart=self.told_apart | {dice})

    def weighed(self, log: Log, learning: Learning, computers: Dice = ()) -> tuple[OpenCall, Count | None]:
        """With the question that now stands, and the count if the known dice settle the call."""
        game = log.game
        on_the_table = learning.judged(known_dice.known(log, self.seen or log.kept or (), at_the_table(game)), log)
        dice = tuple(reading for reading in (*on_the_table, *computers) if game.doubted in (None, reading.owner))
        count, question = self._of_pass(log, dice) if game.doubted else self._of_bid(log, dice)
        if not on_the_table and count and count.unseen and not (self.report and self.report.waited):
            count = None  # the computers' dice would do, but people lift their cups too
        stage = self.stage if self.stopped else Stage.ASKING if question else Stage.READING if dice else Stage.WAITING
        return replace(self, stage=stage, question=question, dice=dice), count

    def _of_pass(self, log: Log, hand: Dice) -> tuple[Count | None, Question]:
        from_the_camera = not known_dice.photographed(log) and any(reading.source == "camera" for reading in hand)
        may_be_another_rolls = from_the_camera and not self.seen and (self.called_again or not self.stopped)
        return None if may_be_another_rolls else weigh_pass(hand, log.game), about_pass(log.game)

    def _about_twins(self, log: Log, dice: Dice) -> Question | None:
        for earlier, later in twins(dice, known_dice.photos_of_hands(log)):
            if (ids := tuple(reading.id for reading in (*earlier, *later))) not in self.told_apart:
                asked = note("same-hand-twice", first=earlier[0].owner, second=later[0].owner)
                return Question(asked, owner=later[0].owner, yes="two-hands", dice=ids)
        return None

    def _of_bid(self, log: Log, dice: Dice) -> tuple[Count | None, Question | None]:
        if about_twins := self._about_twins(log, dice):
            return None, about_twins
        report = self.report
        outcome = weigh([reading for reading in dice if presence(reading)], claim_of(log.game))
        count, question = (outcome, None) if isinstance(outcome, Count) else (None, outcome)
        if known_dice.photographed(log):
            question = question or Question(note("did-it-hold"), yes="same-dice")
        elif self.stopped and log.kept and self.called_again:
            count, question = None, Question(note("same-dice"), yes="same-dice", no="read-again")
        elif self.stopped:
            if not (question and known_dice.corrected(log)):
                question = Question(note("did-it-hold"), yes="read-again")
        elif log.kept and not self.seen:  # reading again, and the old dice stay until there are new ones
            count, question = None, about_doubted(report.doubted) if report and report.doubted else None
        elif report and report.doubted and report.waited:
            question = about_doubted(report.doubted)
        elif not (report and report.waited):
            patient = report is not None and not report.paused and not known_dice.corrected(log)
            count = None if count and len(count.dice) < log.game.dice_in_play and patient else count
            question = question if known_dice.corrected(log) and not report else None
        return count, question
