"""From contacts closing and opening to presses: double taps, holds, repeats and stuck buttons."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

DIGITS = ("1", "2", "3", "4", "5", "6")
STEPS = {"minus": -1, "plus": 1}
KEYS = (*DIGITS, *STEPS, "dudo", "calza", "undo", "ok")

SAME_PRESS_S = 0.3
CHATTER_S = 0.03
HOLD_S = 0.8
FIRST_REPEAT_S, REPEAT_S = 0.45, 0.18
STUCK_S = 8.0

Contact = Literal["down", "up", "jammed"]
"""A jammed contact is one found closed at the start, which nobody pressed."""


class Edge(NamedTuple):
    key: str
    contact: Contact
    at: float


class Press(NamedTuple):
    key: str
    """One of KEYS, or "menu" for OK held."""
    repeated: bool = False


def label(key: str) -> str:
    """What is printed on a button."""
    return {"minus": "-", "plus": "+"}.get(key, key.upper())


@dataclass
class _Held:
    since: float
    due: float | None = None
    """When it next acts for being held, if it still can."""
    doubled: bool = False


class Fingers:
    def __init__(self) -> None:
        self._held: dict[str, _Held] = {}
        self._last_key, self._not_before = "", 0.0

    def edge(self, edge: Edge) -> Press | None:
        key, contact, at = edge
        if contact == "up":
            return self._release(key, at)
        if key in self._held:
            return None
        doubled = key == self._last_key and key not in STEPS and at < self._not_before
        held = self._held[key] = _Held(at, doubled=doubled)
        if contact == "jammed" or (doubled and key != "ok"):  # a doubled OK can still become a hold
            return None
        if not doubled:
            self._last_key, self._not_before = key, at + SAME_PRESS_S
        for other in self._held.values():  # a finger still resting on + must not raise the next player's bid
            other.due = None
        if key == "ok":
            held.due = at + HOLD_S
            return None
        held.due = at + FIRST_REPEAT_S if key in STEPS else None
        return Press(key)

    def tick(self, now: float) -> Press | None:
        for key, held in self._held.items():
            if held.due is not None and now >= held.due:
                held.due = now + REPEAT_S if key in STEPS and now < held.since + STUCK_S else None
                return Press(key, repeated=True) if key in STEPS else Press("menu")
        return None

    def stop_repeating(self) -> None:
        for key in STEPS.keys() & self._held.keys():
            self._held[key].due = None

    def stuck(self, now: float) -> tuple[str, ...]:
        return tuple(key for key, held in self._held.items() if now >= held.since + STUCK_S)

    @property
    def waiting(self) -> bool:
        """Whether a held button is yet to act."""
        return any(held.due is not None for held in self._held.values())

    def _release(self, key: str, at: float) -> Press | None:
        if (held := self._held.pop(key, None)) is None:
            return None
        if key == self._last_key:
            self._not_before = max(self._not_before, at + CHATTER_S)
        if key != "ok" or held.due is None:
            return None
        if at >= held.due:
            return Press("menu")
        return None if held.doubled else Press("ok")
