"""A game's standing steps with the time of each, written as a film record."""

from __future__ import annotations

from collections import defaultdict, deque
from itertools import accumulate

from tabletop.record.export import heading, statement
from tabletop.referee import moves
from tabletop.referee.events import Step

_CAMERA_SLACK_S = 3
"""A replay's camera may be this much later than the table's was, before the recount takes the verdict from it."""


def _kinds(steps: tuple[Step, ...]) -> list[tuple[int, type]]:
    """What makes a rewritten step the same step: the roll that it left, and its sort of move."""
    return [(step.game.roll, type(step.move)) for step in steps]


class TimedRecord:
    def __init__(self) -> None:
        self._steps: tuple[Step, ...] = ()
        self._times: list[float] = []

    def follow(self, steps: tuple[Step, ...], now: float) -> None:
        """A step that was only mended keeps its time, so that a corrected call still meets its dice in the film."""
        earlier: defaultdict[tuple[int, type], deque[float]] = defaultdict(deque)
        for kind, time in zip(_kinds(self._steps), self._times, strict=True):
            earlier[kind].append(time)
        times = [earlier[kind].popleft() if earlier[kind] else now for kind in _kinds(steps)]
        self._steps, self._times = steps, list(accumulate(reversed(times), min))[::-1]

    def text(self, film: str, began: float) -> str:
        """`film` is the film statement, and `began` the time of its first frame. Earlier steps are made at 0."""
        steps, times = self._steps, [*self._times, float("inf")]
        lines = [*heading(steps[0].game), film]
        ruled = {step.game.roll - 1 for step in steps if step.verdict} | {steps[-1].game.roll}
        for at, step in enumerate(steps[1:], 1):
            before, time = steps[at - 1].game, times[at]
            made = f"recount {step.verdict.count}" if step.verdict else statement(before, step)
            if isinstance(step.move, moves.Counted) and time >= began:
                time = min(time + _CAMERA_SLACK_S, times[at + 1])
            # The replay's camera would rule on a call that the table went on to void.
            void = isinstance(step.move, moves.MakeCall) and before.roll not in ruled
            if made:
                lines.append(f"{'# ' * void}at {max(0, time - began):.3f} {made}")
        return "\n".join(lines) + "\n"
