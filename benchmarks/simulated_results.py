"""What the referee made of a simulated round, compared with the truth."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from benchmarks.figures import QUESTION_GRACE_S
from benchmarks.simulated_game import CameraRuling, SimulatedGame
from tabletop import rules
from tabletop.rules import Game, Note, Verdict

Pressed = Literal["in time", "after the scoop", "after the shake", "never"]
Outcome = Literal["unaided", "rightly asked", "asked", "silent", "miscounted", "wrong"]


@dataclass
class Round:
    """The truth. Times are filled in as the round is played."""

    number: int
    """From 0."""
    called: Game
    hands: dict[str, list[int]]
    pressed: Pressed
    began_s: float
    tags: list[str] = field(default_factory=list)
    said_s: float = math.inf
    lifted_s: float = math.inf
    called_s: float = math.inf
    seen_s: float = math.inf
    ended_s: float = math.inf
    """When the next roll was down."""
    helped_s: float = -math.inf
    """When the table answered a question about the round before, which is counted against that round alone."""
    seen: tuple[int, ...] = ()
    """The faces that lay whole and still in view."""
    hands_named: int = 0
    """If the table had to say whose hand was whose, how often it has done so in this game."""
    faces_given: bool = False
    """Whether the table had to give a die's face."""

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple(sorted(face for hand in self.hands.values() for face in hand))

    @property
    def count(self) -> int:
        return rules.count_faces(self.called, self.faces)

    @property
    def settled(self) -> tuple[Game, Verdict]:
        return rules.settle(self.called, self.count)

    @property
    def hidden(self) -> int:
        return len(self.faces) - len(self.seen)

    @property
    def decidable(self) -> bool:
        """Whether a camera that saw all there was to see could have ruled."""
        if self.pressed == "never":
            return not self.hidden and not self.settled[0].winner
        matching = self.called.matching_faces(rules.open_call(self.called)[0].bid.face)
        least = sum(face in matching for face in self.seen)
        return len({_ending(rules.settle(self.called, least + more)[1]) for more in range(self.hidden + 1)}) == 1


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    """A right verdict is "asked" too, if a question stood more than a second after the dice had been seen."""
    pressed: Pressed
    delay_s: float | None
    """To the verdict, from the later of the press and the time when the last die to show had been seen."""
    said_s: float
    seen_s: float
    hidden: int = 0
    """How many dice never lay whole and still in view."""
    tallied: bool = False
    mistallied: bool = False
    """Whether the table was told every die of this roll, and whether it was told anything else."""
    held_up: bool = False
    """Whether its call had to wait for an answer about the round before."""
    tags: tuple[str, ...] = ()
    asked: tuple[Note, ...] = ()


def _ending(verdict: Verdict) -> tuple[str, int]:
    return verdict.player, verdict.change


def is_wrong(played: Round, heard: CameraRuling) -> bool:
    """A verdict on another round's call is wrong even if it happens to name the right player."""
    verdict, truth = heard.ruling.verdict, played.settled[1]
    return _ending(verdict) != _ending(truth) or verdict.bid not in (None, truth.bid)


def _outcome(table: SimulatedGame, played: Round, heard: CameraRuling | None, following: Round | None) -> Outcome:
    if not heard:
        excused = not played.decidable or (played.pressed == "never" and following and following.hidden)
        return "silent" if not table.view.question else "rightly asked" if excused else "asked"
    count = heard.ruling.verdict.count
    if is_wrong(played, heard):
        return "wrong"
    if count is not None and not count <= played.count <= count + heard.ruling.unseen:
        return "miscounted"
    if played.faces_given:
        return "asked" if played.decidable else "rightly asked"
    if played.hands_named:
        return "rightly asked" if played.hands_named == 1 else "asked"
    spans = pairwise([*table.questions, (math.inf, None)])
    due = max(played.seen_s, played.called_s, played.helped_s) + QUESTION_GRACE_S
    needless = any(
        question and since < heard.at and min(until, heard.at) > due for (since, question), (until, _) in spans
    )
    return "asked" if needless and not played.hidden else "unaided"


def judged(table: SimulatedGame, played: Round, following: Round | None) -> Result:
    """Before the table gives any help. The reveal of the `following` round is what shows who lost an unlogged one."""
    heard = table.ruling_on(played.number)
    timed = heard and played.pressed != "never"
    return Result(
        _outcome(table, played, heard, following),
        played.pressed,
        max(0, heard.at - max(played.seen_s, played.called_s)) if heard and timed else None,
        played.said_s,
        played.seen_s,
        played.hidden,
        held_up=played.helped_s > played.called_s,
        tags=tuple(played.tags),
        asked=tuple(question for at, question in table.questions if question and at >= played.began_s),
    )


def with_tallies(table: SimulatedGame, played: Round, result: Result) -> Result:
    """Once the next roll is down, since dice that are spilt in the shake could be told too."""
    tallies = [faces for at, faces in table.tallies if played.began_s <= at < played.ended_s]
    return replace(result, tallied=played.faces in tallies, mistallied=any(faces != played.faces for faces in tallies))
