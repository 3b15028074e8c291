"""A game's standing steps and the table's answers, with the time of each, written as a film record."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate, takewhile

from tabletop.record.export import heading, statement
from tabletop.record.filming import answer_statement, computers_statements, filmed_statements
from tabletop.referee import commands, moves
from tabletop.referee.events import Step

_CAMERA_SLACK_S = 3
"""A replay's camera may be this much later than the table's was, before the recount takes the verdict from it."""

_Line = tuple[float, str, bool]
"""A time, a statement, and whether the table went on to void it."""


class TimedRecord:
    def __init__(self) -> None:
        self._steps: tuple[Step, ...] = ()
        self._times: list[float] = []
        self._answers: list[_Line] = []

    def follow(self, steps: tuple[Step, ...], now: float) -> None:
        """A step that was only mended keeps its time, so that a corrected call still meets its dice in the film."""
        kept = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(self._steps, steps, strict=False)))
        times = self._times[:kept] + [now] * (len(steps) - kept)
        old, new = ([type(step.move) for step in each[kept:]] for each in (self._steps, steps))
        for was, at, length in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
            times[kept + at : kept + at + length] = self._times[kept + was : kept + was + length]
        self._steps, self._times = steps, list(accumulate(reversed(times), min))[::-1]

    def answered(self, answer: commands.Answer, now: float) -> None:
        self._answers.append((now, answer_statement(answer), False))

    def text(self, film: str, began: float) -> str:
        """`film` is the film statement, and `began` the time of its first frame. Earlier steps are made at 0."""
        answers = (line for line in self._answers if line[0] >= began)
        timed = sorted([*answers, *self._statements(began)], key=lambda line: line[0])  # an answer before its verdict
        lines = (f"{'# ' * void}at {max(0, time - began):.3f} {made}" for time, made, void in timed)
        return "\n".join([*heading(self._steps[0].game), film, *lines]) + "\n"

    def _statements(self, began: float) -> Iterator[_Line]:
        steps, times = self._steps, [*self._times, float("inf")]
        verdicts = {step.game.roll - 1: step for step in steps if step.verdict}
        for at, step in enumerate(steps[1:], 1):
            before, time, void = steps[at - 1].game, times[at], False
            made = filmed_statements(before, step)
            if isinstance(step.move, moves.MakeCall):
                if verdict := verdicts.get(before.roll):
                    made = [*computers_statements(verdict), *made]
                # The replay's camera would rule on a call that the table went on to void.
                void = not verdict and before.roll != steps[-1].game.roll
            elif isinstance(step.move, moves.Counted) and time >= began:
                time = min(time + _CAMERA_SLACK_S, times[at + 1])
            elif isinstance(step.move, moves.EndRound | moves.Missed) and time < began:  # no camera will see it again
                made = list(filter(None, [statement(before, step)]))
            yield from ((time, each, void) for each in made)
