"""The panel's state machine: edges and time in, commands and one PanelOutput out. It has no clock or device."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tabletop.panel.display.invitations import request_look
from tabletop.panel.display.presenter import Presenter
from tabletop.panel.logic import key_meanings
from tabletop.panel.logic.guard import SlipGuard
from tabletop.panel.logic.menus import main_menu
from tabletop.panel.logic.mode import SOURCE, BoxActions, Mode, PanelContext
from tabletop.panel.logic.presses import STEPS, Edge, Fingers, Gestures, Press, label
from tabletop.panel.output import MENU_STAGES, PanelOutput
from tabletop.rules import RefusedError, note
from tabletop.session import GameSession

_STUCK = "panel-stuck"


class Controls:
    """For one thread. Call `tick` whenever the session changes and several times a second."""

    def __init__(
        self,
        session: GameSession,
        now: float,
        box: BoxActions | None = None,
        chance: random.Random | None = None,
    ) -> None:
        self._session, self._box, self._chance = session, box or BoxActions(), chance or random.SystemRandom()
        self.fingers = Fingers()
        self._mode: Mode | None = None
        self._seen = session.snapshot
        """The game that the next press is about."""
        self._guard, self._presenter = SlipGuard(self._seen), Presenter(self._seen, now)
        self._pressed_at = now
        self._stuck: tuple[str, ...] = ()
        self.output = self._output(now)

    def edge(self, edge: Edge) -> None:
        self._catch_up(edge.at)
        if press := self.fingers.overtaken(edge):
            self._press(press, edge.at)
        if press := self.fingers.edge(edge, self._gestures()):
            self._press(press, edge.at)
        self.output = self._output(edge.at)

    def tick(self, now: float) -> None:
        self._catch_up(now)
        if press := self.fingers.tick(now):
            self._press(press, now)
        if (stuck := self.fingers.stuck(now)) != self._stuck:
            self._stuck = stuck
            keys = tuple(note("panel-key-undo") if key == "undo" else label(key) for key in stuck)
            self._session.notify(_STUCK, note("panel-stuck", keys=keys) if stuck else None)
        self.output = self._output(now)

    def reset(self) -> None:
        """Close whatever is open, and leave nothing of the panel's on the session."""
        self._enter(None)
        self._stuck = ()
        self._session.notify(_STUCK, None)

    def _table(self, guest: bool = False) -> PanelContext:
        return PanelContext(self._session, self._seen, self._chance, self._box, guest)

    def _gestures(self) -> Gestures:
        mode, game = self._mode, self._seen.view.game
        gestures = mode.gestures(self._table()) if mode else key_meanings.gestures(self._table())
        if game and game.rules.paso and (mode is None or mode.takes_paso):
            return replace(gestures, holds={**gestures.holds, "calza": "paso"})
        return gestures

    def _output(self, now: float) -> PanelOutput:
        return self._presenter.output(self._seen, self._mode.look(self._table()) if self._mode else None, now)

    def _enter(self, mode: Mode | None) -> None:
        was_open, self._mode = self._mode is not None, mode
        if was_open != (mode is not None):
            self._session.hold(SOURCE, mode is not None)

    def _catch_up(self, now: float) -> None:
        """Take in what the camera, a page or the clock has changed."""
        overtaken = self._session.snapshot.view.revision != self._seen.view.revision
        if self._mode and not (overtaken or self.fingers.waiting) and now >= self._pressed_at + self._mode.patience:
            table = self._table()
            self._attempt(partial(self._mode.expire, table), now)
            # Once a call has been logged by waiting, `+` and UNDO mean what they were expected to.
            self._guard.pause(now, every_key=table.snapshot is self._seen)
            self._settle(None, table)
            self.fingers.stop_repeating()
        snapshot = self._session.snapshot
        if self._mode and snapshot.view.revision != self._seen.view.revision:
            self._enter(None)
            snapshot = self._session.snapshot
        self._seen = snapshot
        if self._guard.watch(snapshot, self._mode is not None, now):
            self.fingers.stop_repeating()
            self._presenter.clear()

    def _press(self, press: Press, now: float) -> None:
        wakes_only = self.output.resting and press.key == "ok"
        self._pressed_at = now
        if self._guard.is_spent(press):
            return
        self._presenter.pressed(now)
        if wakes_only or self._attempt(partial(self._act, press, now), now, quietly=press.repeated):
            self._presenter.sound("press", self._session.snapshot)
        self._catch_up(now)

    def _attempt(self, action: Callable[[], None], now: float, quietly: bool = False) -> bool:
        try:
            action()
        except RefusedError as refusal:
            self.fingers.stop_repeating()
            if not quietly:
                self._presenter.refuse(refusal.why, self._seen, now)
            return False
        return True

    def _act(self, press: Press, now: float) -> None:
        if self._guard.too_soon(press):
            raise RefusedError("panel-too-soon")
        key, table, was, in_menu = press.key, self._table(press.guest), self._mode, self.output.stage in MENU_STAGES
        if request_look(table.snapshot):
            self._answer_request(key == "ok", table)
            mode = was
        elif key == "menu":
            mode = None if was and in_menu else main_menu(table)
        elif was and (key == "redo" or (key == "paso" and not was.takes_paso)):
            raise RefusedError("panel-not-listed")
        elif was:
            mode = was.press(key, table)
        else:
            mode = key_meanings.press(key, table, self._guard.still_backing_out(now))
        left_a_mode = was is not None and mode is None
        self._guard.note_backing_out(key == "undo" and left_a_mode and (in_menu or bool(self._seen.view.ruling)), now)
        before, after = self._seen.view, table.snapshot.view
        answered = was is None and (before.question, before.uncalled) != (after.question, after.uncalled)
        if key not in ("undo", "menu", *STEPS) and (left_a_mode or answered or (mode and mode.confirms)):
            self._guard.spend(key, now)
        self._settle(mode, table)

    def _settle(self, mode: Mode | None, table: PanelContext) -> None:
        """The panel's own doing is noted before the hold is let go, since a verdict may fall as soon as it is."""
        self._seen = table.snapshot
        self._guard.accept(table.snapshot, mode is not None)
        self._enter(mode)

    def _answer_request(self, allowed: bool, table: PanelContext) -> None:
        if allowed:
            table.check_at_the_box()
        if table.snapshot.live_view == "asked":
            (self._session.allow_live_view if allowed else self._session.close_live_view)()
        elif request := table.snapshot.power_request:
            request.answer(allowed)
