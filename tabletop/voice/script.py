"""Which lines are still worth saying, and in what order. It has no clock, thread or sound."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile
from typing import Literal

from tabletop.referee.view import View
from tabletop.rules import Note, note
from tabletop.session import Snapshot
from tabletop.session.narration import events_between, narration, takes_back, tells_a_verdict
from tabletop.text.announce import is_reminder, is_running_total, where_it_stands

SETTLE_S = 0.7
"""A bid waits this long after its last change, since `+` or `-` may follow.

So does a running total at a table that lifts its cups together, since the verdict is then close behind.
"""
LATE_S = 30.0
"""A line that has waited this long is dropped, unless it is a standing notice."""
VOICE_LOST = note("voice-lost")

Kind = Literal["live-view", "aside", "verdict", "play", "notice"]
_PRECEDENCE: dict[Kind, int] = {"live-view": 0, "aside": 1, "verdict": 2, "play": 2, "notice": 3}


@dataclass(frozen=True, eq=False)
class Line:
    kind: Kind
    notes: tuple[Note, ...]
    due: float
    told: Snapshot
    """It tells of the events up to this snapshot's last."""
    base: Snapshot | None = None
    """And of those after this one's."""


def _is_a_computers_move(view: View) -> bool:
    game = view.game
    mover = game and not game.call and (game.passer or (game.standing and game.standing.bidder))
    return bool(game and mover and game.player(mover).computer)


def _overtaken(line: Line, snapshot: Snapshot, begun: bool) -> bool:
    """A verdict outlives the bids after it. Any other word lasts only until the next event, or until a cup comes up.

    Nobody else says a computer player's move, so once begun it is finished though another bid has come.
    """
    events, was, view = events_between(line.told, snapshot), line.told.view, snapshot.view
    if line.kind == "verdict":
        return any((event.takes_back or event).kind == "verdict" for event in events)
    if begun and _is_a_computers_move(was):
        return any(event.kind != "bid" for event in events)
    if is_running_total(line.notes) and len(view.dice) != len(was.dice):
        return True
    tally_gone = was.uncalled is not None and view.uncalled is None
    return bool(events) or tally_gone or (was.question or was.prompt) not in (None, view.question, view.prompt)


def _leads_in(line: Line, view: View) -> bool:
    """A call that is being said as its verdict falls is finished, and serves as the verdict's opening."""
    only_a_call = line.kind == "play" and [said.key for said in line.notes] == ["said-call"]
    return only_a_call and view.ruling is not None and view.ruling.before == line.told.view.game


class Script:
    def __init__(self) -> None:
        self.snapshot = Snapshot(View(0, None))
        self.speaking: Line | None = None
        """Becomes None when the line is no longer worth finishing."""
        self._waiting: list[Line] = []
        self._begun = False

    def see(self, snapshot: Snapshot, now: float) -> None:
        was, self.snapshot = self.snapshot, snapshot
        if snapshot.view.revision != was.view.revision:
            self._drop(self._lines("aside"))
        self._drop([line for line in self._lines("live-view", "notice") if line.notes[0] not in snapshot.notices])
        if snapshot.preferences.muted:
            self.speaking, self._waiting = None, []
        else:
            if was.preferences.muted:
                self.interject([note("voice-on")], now)
            self._see_notices(() if was.preferences.muted else was.notices, now)
            self._see_game(was, now)
            if self._begun and snapshot.repeats != was.repeats:
                self._drop(self._lines("verdict", "play"))
                self.interject(where_it_stands(snapshot.view), now)
        self._begun = True

    def interject(self, notes: Sequence[Note], now: float) -> None:
        self._drop(self._lines("aside"))
        if notes and not self.snapshot.preferences.muted:
            self._waiting.append(Line("aside", tuple(notes), now, self.snapshot))

    @property
    def due(self) -> float | None:
        """When `take` will next have a line."""
        return min((line.due for line in self._waiting), default=None)

    def take(self, now: float) -> Line | None:
        """Begin the next line, the one before being over."""
        self._drop([line for line in self._lines("aside", "verdict", "play") if now - line.due > LATE_S])
        ready = [line for line in self._waiting if line.due <= now]
        line = min(ready, key=lambda line: _PRECEDENCE[line.kind], default=None)
        self._drop([line] if line else [])
        self.speaking = line
        return line

    def finish(self) -> None:
        self.speaking = None

    def _lines(self, *kinds: Kind) -> list[Line]:
        return [line for line in (self.speaking, *self._waiting) if line and line.kind in kinds]

    def _drop(self, lines: Sequence[Line]) -> None:
        self._waiting = [line for line in self._waiting if line not in lines]
        self.speaking = None if self.speaking in lines else self.speaking

    def _see_notices(self, known: Sequence[Note], now: float) -> None:
        for notice in self.snapshot.notices:
            if notice not in known and notice != VOICE_LOST:
                kind: Kind = "live-view" if notice.key.startswith("live-view") else "notice"
                self._waiting.append(Line(kind, (notice,), now, self.snapshot))

    def _see_game(self, was: Snapshot, now: float) -> None:
        """Lines that events have overtaken are dropped, and one line tells all that the table has yet to hear."""
        snapshot, view = self.snapshot, self.snapshot.view
        if view.game is None or snapshot.from_another_day or (view.game.winner and not self._begun):
            return
        base: Snapshot | None = was
        if was.game_id != snapshot.game_id or was.from_another_day:
            self._drop(self._lines("verdict", "play"))
            base = None
        leads_in = self.speaking is not None and _leads_in(self.speaking, view)
        lines = self._lines("verdict", "play")[leads_in:]
        dropped = list(dropwhile(lambda line: not _overtaken(line, snapshot, line is self.speaking), lines))
        base = dropped[0].base if dropped else base
        notes = narration(base, snapshot)
        if self.speaking and self.speaking in dropped:
            since_heard = narration(self.speaking.told, snapshot)
            if takes_back(since_heard) or not notes:
                base, notes = self.speaking.told, since_heard
        self._drop(dropped)
        if notes := [said for said in notes if not (leads_in and is_reminder(said))]:
            ruled = tells_a_verdict(base, snapshot) and not takes_back(notes)
            bidding = view.game.bids and not (view.game.call or view.uncalled or _is_a_computers_move(view))
            lifting = view.game.rules.count_up == "together" and is_running_total(notes)
            due = now + SETTLE_S if bidding or lifting else now
            self._waiting.append(Line("verdict" if ruled else "play", tuple(notes), due, snapshot, base))
