"""Events, and the one fold that turns them into a game.

An event holds its outcome, so folding runs neither the rules nor the reader and a later fix rewrites no game.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise

from tabletop.referee.moves import Counted, Move, PlaceBid, Rename, Unsettled
from tabletop.reveal.report import Reading
from tabletop.rules import Game, Verdict
from tabletop.rules.placings import places
from tabletop.rules.seating import with_name


@dataclass(frozen=True)
class Step:
    """A move, and the game as it left it."""

    move: Move
    game: Game
    verdict: Verdict | None = None
    evidence: str | None = None
    """The name of the picture kept with a verdict."""
    with_call: bool = field(default=False, compare=False)
    """This bid was logged by the call that follows it, and is taken back with that call."""


@dataclass(frozen=True)
class Undone:
    """The last step is taken back."""


@dataclass(frozen=True)
class Kept:
    """The dice of a reveal that closed without a verdict."""

    dice: tuple[Reading, ...]


Event = Step | Undone | Kept


@dataclass(frozen=True)
class Log:
    """One game: the steps that stand, the first being its Start."""

    steps: tuple[Step, ...] = ()
    kept: tuple[Reading, ...] | None = None
    """The dice of the roll on the table, if they have been seen and no verdict stands on them."""

    @property
    def game(self) -> Game:
        return self.steps[-1].game

    @property
    def verdicts(self) -> list[Step]:
        return [step for step in self.steps if step.verdict]

    @property
    def placings(self) -> tuple[str, ...] | None:
        """The winner and then the others, the last to go out first. None until somebody has won."""
        return tuple(self.places) or None

    @property
    def places(self) -> dict[str, int]:
        """Each of the placings with its place from 1. In a game that the table ended, equal hands share a place."""
        if not self.steps or not self.game.winner:
            return {}
        games = [self.steps[0].game]
        for before, step in pairwise(self.steps):
            if isinstance(step.move, Rename):
                was, now = before.game.player(step.move.name).name, step.game.player(step.move.new_name).name
                games = [with_name(game, was, now) for game in games]
            elif step.game.players != before.game.players:
                games.append(step.game)
        return places(games)

    def then(self, event: Event) -> Log:
        match event:
            case Kept(dice):
                return Log(self.steps, dice)
            case Undone():
                return Log(self.steps[:-1], self._kept_after_undo())
            case Step(move, game):
                bidding_on = isinstance(move, PlaceBid) and move.by is None
                same_roll = bool(self.steps) and self.game.roll == game.roll
                steps = self.steps + (event,)  # noqa: RUF005 (unpacking would copy a long game twice)
                return Log(steps, self.kept if same_roll and not bidding_on else None)

    def _kept_after_undo(self) -> tuple[Reading, ...] | None:
        last = self.steps[-1]
        if isinstance(last.move, Counted):
            return tuple(reading for reading in last.move.dice if reading.source != "computer")
        same_roll = len(self.steps) > 1 and self.steps[-2].game.roll == last.game.roll
        is_photo = isinstance(last.move, Unsettled) and not last.move.correction
        gone = not same_roll or (is_photo and any(reading.source == "photo" for reading in self.kept or ()))
        return None if gone else self.kept


def fold(events: Iterable[Event], log: Log | None = None) -> Log:
    return reduce(Log.then, events, log or Log())
