"""The running game. One caller at a time decides, commits and publishes; nothing slower happens under its lock."""

from __future__ import annotations

import threading
import time
import uuid
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from tabletop.arrays import Picture
from tabletop.referee import commands, moves
from tabletop.referee.commands import Command
from tabletop.referee.count import Question
from tabletop.referee.events import Event, Step
from tabletop.referee.referee import Referee
from tabletop.reveal.report import Cue, Report
from tabletop.rules import Note, RefusedError, note
from tabletop.session.current_game import Shelf
from tabletop.session.reveal_pictures import Exhibit, Exhibits
from tabletop.session.snapshot import LiveView, Snapshot
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal

LIVE_VIEW_ASKED_S, LIVE_VIEW_OPEN_S = 30, 300
Listener = Callable[[Snapshot], None]


class Desk:
    """Safe to use from any thread. A refused request raises RefusedError and changes nothing."""

    def __init__(
        self,
        journal: Journal,
        evidence: Evidence,
        calendar: Callable[[], float] = time.time,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.archive, self.evidence, self._clock = journal.archive, evidence, clock
        self._lock = threading.RLock()
        self._shelf = Shelf(journal, calendar)
        self._referee = Referee(self._shelf.opening_log, self._name_evidence)
        self._listeners: list[Listener] = []
        self._notices: dict[str, Note] = {}
        self._holders: set[str] = set()
        self._blind = False
        self._live_view: tuple[LiveView, float] = ("closed", 0)
        self._exhibits = Exhibits(evidence)
        self.snapshot = Snapshot(self._referee.view())
        self.cue: Cue | None = None
        self._publish()

    @property
    def held(self) -> bool:
        return bool(self._holders)

    @property
    def watching(self) -> bool:
        """Whether the camera's reports are being taken."""
        return self._referee.watching

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """Call `listener` now and at every change, until the function returned is called.

        It runs under the desk's lock, so it must only hand the snapshot to its own thread.
        """
        with self._lock:
            self._listeners.append(listener)
            listener(self.snapshot)

        def unsubscribe() -> None:
            with self._lock:
                self._listeners.remove(listener)

        return unsubscribe

    def do(self, command: Command, revision: int | None = None, exhibit: Exhibit | None = None) -> None:
        """On return the command is on disk, unless a notice says otherwise. `revision` is the view it was made on."""
        with self._lock:
            before, log = self.snapshot.view, self._referee.log
            if revision is not None and revision != before.revision:
                raise RefusedError("stale")
            if isinstance(command, commands.Undo) and len(log.steps) == 1 and self._shelf.can_go_back:
                self._referee.resume(self._shelf.go_back())
                events = []
            else:
                if exhibit and before.game and before.game.call:
                    self._exhibits.put(before.game.roll, exhibit)
                events = self._referee.do(command)
            if isinstance(command, moves.Start):
                self._shelf.begin(log)
                self._exhibits.clear()
            if isinstance(command, commands.CorrectDie | commands.AddDie):
                game, dice = (before.ruling.before, before.ruling.dice) if before.ruling else (log.game, before.dice)
                self._exhibits.keep_correction(game.roll, command, dice)
            self._shelf.resume()
            self._live_view = ("closed", 0)
            self._commit(events)

    def see(self, report: Report, frame: Picture, crops: Mapping[int, Picture]) -> None:
        with self._lock:
            if report.cue == self.cue and report.readings and self._referee.watching:
                self._exhibits.watched(self._referee.log.game.roll, frame, crops, report.closed)
            self._commit(self._referee.see(report))

    def hold(self, holder: str, held: bool) -> None:
        """No verdict falls from the camera while anyone holds."""
        with self._lock:
            (self._holders.add if held else self._holders.discard)(holder)
            self._commit(self._referee.hold(bool(self._holders)))

    def resume(self) -> None:
        """The answer "resume" to "resume or new?"."""
        with self._lock:
            self._shelf.resume()
            self._set_live_view("closed")

    def prefer(self, **changes: Any) -> None:
        with self._lock:
            self._shelf.prefer(replace(self._shelf.preferences, **changes))
            self._publish()

    def notify(self, topic: str, notice: Note | None) -> None:
        """Put up a standing notice, or with None take that topic's down."""
        with self._lock:
            if notice is None:
                self._notices.pop(topic, None)
            else:
                self._notices[topic] = notice
            self._publish()

    def set_blind(self, blind: bool) -> None:
        """With no camera to wait for, an open call asks for the count at once."""
        with self._lock:
            self._blind = blind
            self._publish()

    def advertise(self, address: str | None, code: str | None) -> None:
        with self._lock:
            self._publish(address=address, code=code)

    def ask_live_view(self) -> None:
        """It opens at once between games. During one, somebody at the box must allow it."""
        with self._lock:
            view = self.snapshot.view
            between_games = view.game is None or (view.game.winner and view.ruling)  # not a win by fixing hands
            needs_leave = not between_games and self._live_view[0] != "open"
            self._set_live_view("asked" if needs_leave else "open")

    def allow_live_view(self) -> None:
        with self._lock:
            if self._live_view[0] != "asked":
                raise RefusedError("live-view-not-asked")
            self._set_live_view("open")

    def close_live_view(self) -> None:
        with self._lock:
            self._set_live_view("closed")

    def tick(self) -> None:
        """Call about once a second. That it returns shows that the referee is not stuck."""
        with self._lock:
            if self._clock() > self._live_view[1]:
                self._live_view = ("closed", 0)
            self._shelf.retry()
            self._publish()

    def close(self) -> None:
        with self._lock:
            self._shelf.close()
            self._exhibits.clear()
        self.evidence.close()

    def _set_live_view(self, state: LiveView) -> None:
        self._live_view = state, self._clock() + (LIVE_VIEW_OPEN_S if state == "open" else LIVE_VIEW_ASKED_S)
        self._publish()

    def _name_evidence(self) -> str | None:
        return uuid.uuid4().hex if self._exhibits.get(self._referee.log.game.roll) else None

    def _commit(self, events: list[Event]) -> None:
        for step in events:
            if isinstance(step, Step) and isinstance(step.move, moves.Counted) and step.evidence:
                self._exhibits.keep_verdict(step.game.roll - 1, step.evidence, step.move)
        if events:
            self._shelf.append(events)
            if not (log := self._referee.log).game.call and not log.kept:
                self._exhibits.put(log.game.roll, None)
        self._publish()

    def _publish(self, **changes: Any) -> None:
        view, live_view = self._referee.view(), self._live_view[0]
        notices = [*self._shelf.notices, *self._notices.values()]
        if self._blind and view.game and view.game.call and not (view.dice and view.question):
            view = replace(view, question=Question(note("give-the-count")), offers_ok=False)
        exhibit = self._exhibits.get(view.game.roll) if view.game and view.dice else None
        self.cue = self._referee.cue
        snapshot = replace(
            self.snapshot,
            view=view,
            game_id=self._shelf.game_id,
            preferences=self._shelf.preferences,
            notices=tuple(notices if live_view == "closed" else [note(f"live-view-{live_view}"), *notices]),
            live_view=live_view,
            from_another_day=self._shelf.from_another_day,
            can_undo=len(self._referee.log.steps) > 1 or self._shelf.can_go_back,
            picture_size=(exhibit.frame.shape[1], exhibit.frame.shape[0]) if exhibit else None,
            crops={r.id: exhibit.crops[r.id] for r in view.dice if r.id in exhibit.crops} if exhibit else {},
            **changes,
        )
        if snapshot != self.snapshot:
            self.snapshot = snapshot
            for listener in self._listeners:
                listener(snapshot)
