"""What the camera says of the round as a whole, as against the dice of an open call."""

from __future__ import annotations

from dataclasses import dataclass

from tabletop.referee import questions
from tabletop.referee.computers import at_the_table
from tabletop.referee.questions import Question
from tabletop.referee.readings import Dice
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

    def doubts(self, kind: DoubtKind) -> bool:
        return self.doubt is not None and self.doubt.kind == kind

    def uncalled(self, game: Game, number: int) -> Uncalled | None:
        if not self.tally or game.call or game.winner:
            return None
        wild = game.rules.wild_ones if self.unsettled else game.ones_are_wild
        return Uncalled(self.faces, wild, number)

    def question(self, game: Game) -> Question | None:
        if not self.doubt or game.winner:
            return None
        if self.doubt.kind == "who-lost":
            return None if game.call else questions.about_loser(game, earlier=False)
        if self.doubt.kind == "whose-hand":
            return questions.about_owner(self.doubt.dice, at_the_table(game))
        return questions.ABOUT_LAST_REVEAL if game.call else None
