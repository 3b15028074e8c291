"""Correcting a die after its verdict."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from tabletop.referee import decide, mending, moves
from tabletop.referee.events import Log, Undone
from tabletop.referee.learning import Learning
from tabletop.referee.open_call import OpenCall, Stage
from tabletop.referee.readings import Dice
from tabletop.referee.rewriting import then
from tabletop.referee.view import standing_verdict_at
from tabletop.rules import RefusedError

DieChange = Callable[[Dice], moves.Move]


def rejudged(log: Log, change: DieChange, learning: Learning) -> Log:
    """The verdict is judged again in its own place, or the call is open again if the dice no longer settle it."""
    steps, at = log.steps, standing_verdict_at(log)
    if at is None or not isinstance(counted := steps[at].move, moves.Counted):
        raise RefusedError("no-dice-to-correct")
    mended, kept = then(steps[:at], change(counted.dice)), Log(steps[: at + 1]).then(Undone()).kept
    computers = tuple(reading for reading in counted.dice if reading.source == "computer")
    _, count = OpenCall(Stage.RULED).weighed(Log(mended, kept), learning, computers)
    if count:
        mended = (*mended, replace(decide.play(mended[-1].game, count.move()), evidence=steps[at].evidence))
    return Log(mending.rearranged(mended, steps[at + 1 :]), None if count else kept)
