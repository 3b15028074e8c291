"""Changing a step that has already been played, so that the log reads as if the slip had never been made."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from tabletop.referee.decide import play
from tabletop.referee.events import Event, Step, Undone
from tabletop.referee.moves import Move
from tabletop.rules.names import same_name

Steps = tuple[Step, ...]
T = TypeVar("T")

_NAME_FIELDS = {"name", "names", "new_name", "starter", "after", "by", "opener", "turn"}
_NAME_FIELDS |= {"bidder", "caller", "player", "owner", "passer", "reply"}


def then(steps: Steps, move: Move) -> Steps:
    return (*steps, play(steps[-1].game, move))


def followed_by(steps: Steps, later: Iterable[Step]) -> Steps:
    """The later steps' moves, judged again after these steps. Raises RefusedError if one no longer can be made."""
    for step in later:
        again = play(steps[-1].game, step.move)
        steps = (*steps, replace(step, game=again.game, verdict=again.verdict))
    return steps


def last_index(steps: Steps, wanted: Callable[[Step], object]) -> int:
    """Where the latest such step stands, or 0, which is the start, if there is none."""
    return next((at for at in reversed(range(len(steps))) if wanted(steps[at])), 0)


def round_start(steps: Steps) -> int:
    """Where the running round's own steps begin: just after the one that had the cups shaken."""
    roll = steps[-1].game.roll
    return 1 if steps[0].game.roll == roll else last_index(steps, lambda step: step.game.roll != roll) + 2


def shared_steps(steps: Steps, others: Steps) -> int:
    """How many steps two logs begin with alike."""
    if (most := min(len(steps), len(others))) and steps[most - 1] is others[most - 1]:
        return most  # a step is made anew whenever one before it changes
    differ = (at for at, (a, b) in enumerate(zip(steps, others, strict=False)) if a is not b and a != b)
    return next(differ, most)


def events_between(steps: Steps, wanted: Steps) -> list[Event]:
    """The fewest events that turn one log's steps into another's."""
    shared = shared_steps(steps, wanted)
    return [*[Undone()] * (len(steps) - shared), *wanted[shared:]]


def with_name(value: T, name: str, new_name: str) -> T:
    """Steps, dice or any other frozen values, with one player's name exchanged in every field that holds a name."""

    def exchanged(part: Any, holds_names: bool) -> Any:
        if isinstance(part, str):
            return new_name if holds_names and same_name(part, name) else part
        if isinstance(part, tuple):
            items = tuple(exchanged(item, holds_names) for item in part)
            return part if all(map(operator.is_, items, part)) else items
        if not is_dataclass(part) or isinstance(part, type):
            return part
        old = {field.name: getattr(part, field.name) for field in fields(part)}
        new = {field: exchanged(was, field in _NAME_FIELDS) for field, was in old.items()}
        return part if all(map(operator.is_, new.values(), old.values())) else replace(part, **new)

    result: T = exchanged(value, False)
    return result
