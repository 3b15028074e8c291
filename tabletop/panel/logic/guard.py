"""Keeps a press from acting on something other than what the player was looking at."""

from __future__ import annotations

import math

from tabletop.panel.logic.presses import Press
from tabletop.session import Snapshot

GUARD_S = 1.0
BACKING_OUT_S = 5.0


def _position(snapshot: Snapshot) -> object:
    """Changes whenever every key comes to mean something else."""
    return snapshot.view.revision, snapshot.live_view == "asked", snapshot.power_request


def _asked(snapshot: Snapshot, under_a_mode: bool) -> object:
    """Changes whenever the digits and OK do."""
    view = snapshot.view
    return None if under_a_mode else (view.question, view.uncalled), snapshot.from_another_day


class SlipGuard:
    def __init__(self, snapshot: Snapshot) -> None:
        self.accept(snapshot, under_a_mode=False)
        self._all_until = self._answers_until = self._backing_out_until = -math.inf
        self._spent = "", -math.inf

    def accept(self, snapshot: Snapshot, under_a_mode: bool) -> None:
        """The panel's own press has brought this about."""
        self._position, self._asked = _position(snapshot), _asked(snapshot, under_a_mode)

    def watch(self, snapshot: Snapshot, under_a_mode: bool, now: float) -> bool:
        """Take in what a page or the camera has changed, and say whether there was anything."""
        moved, asked = _position(snapshot) != self._position, _asked(snapshot, under_a_mode) != self._asked
        if moved or asked:
            self.pause(now, every_key=moved)
            self.accept(snapshot, under_a_mode)
        return moved or asked

    def pause(self, now: float, every_key: bool) -> None:
        """For a moment, refuse the digits and OK, or every key. The menu can always be opened."""
        self._answers_until = now + GUARD_S
        if every_key:
            self._all_until = now + GUARD_S

    def too_soon(self, press: Press) -> bool:
        is_answer = press.key.isdigit() or press.key == "ok"
        return press.key != "menu" and press.began < (self._answers_until if is_answer else self._all_until)

    def spend(self, key: str, now: float) -> None:
        """This key has just put another screen under the finger, so a second tap is ignored."""
        self._spent = key, now + GUARD_S

    def is_spent(self, press: Press) -> bool:
        return press.key == self._spent[0] and press.began < self._spent[1]

    def note_backing_out(self, backing_out: bool, now: float) -> None:
        self._backing_out_until = now + BACKING_OUT_S if backing_out else -math.inf

    def still_backing_out(self, now: float) -> bool:
        """Whether an UNDO now may be one too many for leaving the menu."""
        return now < self._backing_out_until
