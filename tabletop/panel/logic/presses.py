"""From contacts closing and opening to presses: double taps, holds, repeats and stuck buttons."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

DIGITS = ("1", "2", "3", "4", "5", "6")
STEPS = {"minus": -1, "plus": 1}
KEYS = (*DIGITS, *STEPS, "dudo", "calza", "undo", "ok")
PAD_DIGITS = ("7", "8", "9", "0")
"""A number pad's other digits. 0 is UNDO unless it continues a typed number."""
SHORTCUTS = ("10", "redo", "paso")
"""Keys that stand for a hold, for a terminal, which reports no releases."""

SAME_PRESS_S = 0.3
CHATTER_S = 0.03
HOLD_S, DIGIT_HOLD_S = 0.8, 0.5
FIRST_REPEAT_S, REPEAT_S = 0.45, 0.18
STUCK_S = 8.0

Contact = Literal["down", "up", "jammed"]
"""A jammed contact is one found closed at the start, which nobody pressed."""


class Edge(NamedTuple):
    key: str
    contact: Contact
    at: float
    guest: bool = False
    """Made on the panel as a joined phone draws it, so not by somebody at the box."""


class Press(NamedTuple):
    key: str
    """One of KEYS, a larger number, "menu" for OK held, "redo" for UNDO held or "paso" for CALZA held."""
    began: float
    repeated: bool = False
    guest: bool = False


@dataclass(frozen=True)
class Gestures:
    """What the screen on show accepts besides plain presses."""

    holds: Mapping[str, str] = field(default_factory=dict)
    """What a key stands for when held. Such a key acts on its release."""
    next_digits: frozenset[str] = frozenset()
    """The digits that would continue a typed number. They count even straight after themselves."""


def holds_for(numbers: Iterable[int]) -> dict[str, str]:
    """Holding a digit adds six to it. These are the holds that reach some of `numbers`."""
    wanted = set(numbers)
    return {digit: str(int(digit) + len(DIGITS)) for digit in DIGITS if int(digit) + len(DIGITS) in wanted}


def label(key: str) -> str:
    """What is printed on a button."""
    return {"minus": "-", "plus": "+"}.get(key, key.upper())


@dataclass
class _Held:
    since: float
    guest: bool
    tapped: str | None = None
    """What it stands for if it is let go before `due`."""
    held: str | None = None
    """What it stands for at `due`."""
    due: float | None = None


class Fingers:
    def __init__(self) -> None:
        self._down: dict[str, _Held] = {}
        self._last_key, self._not_before, self._quiet_from = "", 0.0, 0.0

    def overtaken(self, edge: Edge) -> Press | None:
        """Call before `edge`. A quick typist presses the next key before letting the last go, which makes it a tap."""
        if edge.contact == "down" and edge.key not in self._down:
            for key, finger in self._down.items():
                if key != "ok" and finger.tapped and finger.due is not None:
                    finger.due = None
                    return Press(finger.tapped, finger.since, guest=finger.guest)
        return None

    def edge(self, edge: Edge, gestures: Gestures) -> Press | None:
        key, contact, at, guest = edge
        if contact == "up":
            return self._release(key, at)
        if key in self._down:
            return None
        finger = self._down[key] = _Held(at, guest)
        if contact == "jammed":
            return None
        continues = key in gestures.next_digits
        meaning = "undo" if key == "0" and not continues else key
        doubled = key == self._last_key and key not in STEPS and at < self._not_before
        if doubled and continues and at >= self._quiet_from:
            doubled = False
        finger.held = "menu" if key == "ok" else key if key in STEPS else gestures.holds.get(meaning)
        if doubled and not finger.held:  # a doubled key can still become a hold
            return None
        if not doubled:
            self._last_key, self._not_before = key, at + SAME_PRESS_S
        for other in self._down.values():  # a finger still resting on + must not raise the next player's bid
            other.due = None
        if finger.held:
            finger.due = at + (FIRST_REPEAT_S if key in STEPS else DIGIT_HOLD_S if key in DIGITS else HOLD_S)
        if key in STEPS or not finger.held:
            return Press(meaning, at, guest=guest)
        finger.tapped = None if doubled else meaning
        return None

    def tick(self, now: float) -> Press | None:
        for key, finger in self._down.items():
            if finger.held and finger.due is not None and now >= finger.due:
                finger.due = now + REPEAT_S if key in STEPS and now < finger.since + STUCK_S else None
                return Press(finger.held, finger.since, repeated=key in STEPS, guest=finger.guest)
        return None

    def stop_repeating(self) -> None:
        for key in STEPS.keys() & self._down.keys():
            self._down[key].due = None

    def stuck(self, now: float) -> tuple[str, ...]:
        return tuple(key for key, finger in self._down.items() if now >= finger.since + STUCK_S)

    @property
    def waiting(self) -> bool:
        """Whether a held button is yet to act."""
        return any(finger.due is not None for finger in self._down.values())

    def _release(self, key: str, at: float) -> Press | None:
        if (finger := self._down.pop(key, None)) is None:
            return None
        if key == self._last_key:
            self._quiet_from = at + CHATTER_S
            self._not_before = max(self._not_before, self._quiet_from)
        if key in STEPS or finger.due is None:
            return None
        meaning = finger.held if at >= finger.due else finger.tapped
        return Press(meaning, finger.since, guest=finger.guest) if meaning else None
