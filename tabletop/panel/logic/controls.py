"""The panel's state machine: edges and time in, commands and one PanelOutput out. It has no clock or device."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tabletop.panel.display.game_screens import game_look, live_view_look
from tabletop.panel.logic import key_meanings
from tabletop.panel.logic.menus import main_menu
from tabletop.panel.logic.mode import Mode, PanelContext
from tabletop.panel.logic.presses import DIGITS, KEYS, Edge, Fingers, Gestures, Press, label
from tabletop.panel.output import LIGHTS, Look, PanelOutput, Screen
from tabletop.rules import Note, RefusedError, note
from tabletop.session import GameSession, Snapshot

GUARD_S = 1.0
REFUSAL_S = 4.0
BEAT_S = 2.0
_VERDICTS = ("lost", "gained", "palifico", "won")
_HOLDER, _STUCK = "panel", "panel-stuck"


def _meaning(snapshot: Snapshot) -> object:
    """Changes whenever the digits and OK come to mean something else."""
    game, view = snapshot.view.game, snapshot.view
    round_so_far = game and (game.roll, bool(game.call), game.winner)
    return snapshot.game_id, round_so_far, view.question, snapshot.from_another_day, snapshot.live_view == "asked"


class Controls:
    """For one thread. Call `tick` whenever the session changes and several times a second."""

    def __init__(
        self,
        session: GameSession,
        now: float,
        power_off: Callable[[], None] | None = None,
        chance: random.Random | None = None,
    ) -> None:
        self._session, self._power_off, self._chance = session, power_off, chance or random.SystemRandom()
        self.fingers = Fingers()
        self._mode: Mode | None = None
        self._opened_on = session.snapshot
        self._meaning = _meaning(session.snapshot)
        self._pressed_at = self._shown_at = self._guarded_until = self._refused_until = now
        self._refusal: Note | None = None
        self._stuck: tuple[str, ...] = ()
        self._shown: object = None
        self._announced: tuple[str, object, int | None] | None = None
        self._tone = (0, "")
        self.face = self._face(now)

    def edge(self, edge: Edge) -> None:
        self._catch_up(edge.at)
        if press := self.fingers.edge(edge, Gestures()):
            self._press(press, edge.at)
        self.face = self._face(edge.at)

    def tick(self, now: float) -> None:
        self._catch_up(now)
        if press := self.fingers.tick(now):
            self._press(press, now)
        if (stuck := self.fingers.stuck(now)) != self._stuck:
            self._stuck = stuck
            self._session.notify(_STUCK, note("panel-stuck", keys=tuple(map(label, stuck))) if stuck else None)
        self.face = self._face(now)

    def reset(self) -> None:
        """Close whatever is open, and leave nothing of the panel's on the session."""
        self._enter(None)
        self._stuck = ()
        self._session.notify(_STUCK, None)

    def _table(self) -> PanelContext:
        snapshot = self._opened_on if self._mode else self._session.snapshot
        return PanelContext(self._session, snapshot, self._chance, self._power_off)

    def _enter(self, mode: Mode | None) -> None:
        was_open, self._mode = self._mode is not None, mode
        if was_open != (mode is not None):
            self._session.hold(_HOLDER, mode is not None)

    def _catch_up(self, now: float) -> None:
        """Take in what the camera, a page or the clock has changed."""
        if self._mode and self._session.snapshot.view.revision != self._opened_on.view.revision:
            self._enter(None)
            self._guard(now)
        if self._mode and now >= self._pressed_at + self._mode.patience:
            self._attempt(partial(self._mode.expire, self._table()), now)
            self._enter(None)
            self._guard(now)
        snapshot = self._session.snapshot
        if snapshot.view.revision != self._opened_on.view.revision:
            self.fingers.stop_repeating()
        self._opened_on = snapshot if not self._mode else self._opened_on
        if (meaning := _meaning(snapshot)) != self._meaning:
            self._meaning, self._refusal = meaning, None
            self._guard(now)

    def _guard(self, now: float) -> None:
        self._guarded_until = now + GUARD_S
        self.fingers.stop_repeating()

    def _press(self, press: Press, now: float) -> None:
        self._pressed_at, self._refusal = now, None
        if self._attempt(partial(self._act, press.key, now), now, quietly=press.repeated):
            self._sound("press")
        self._catch_up(now)

    def _attempt(self, action: Callable[[], None], now: float, quietly: bool = False) -> bool:
        try:
            action()
        except RefusedError as refusal:
            self.fingers.stop_repeating()
            if not quietly:
                self._refusal, self._refused_until = refusal.why, now + REFUSAL_S
                self._sound("refused")
            return False
        return True

    def _act(self, key: str, now: float) -> None:
        if now < self._guarded_until and (key in DIGITS or key == "ok"):
            raise RefusedError("panel-too-soon")
        if key not in (*KEYS, "menu"):
            raise RefusedError("panel-not-listed")
        session, table, mode = self._session, self._table(), self._mode
        if session.snapshot.live_view == "asked":
            (session.allow_live_view if key == "ok" else session.close_live_view)()
        elif key == "menu":
            mode = None if mode and self.face.stage == "menu" else main_menu(table)
        else:
            mode = mode.press(key, table) if mode else key_meanings.press(key, table)
        # Noted before the hold is let go, so that a verdict which then falls counts as the camera's doing.
        self._meaning = _meaning(session.snapshot)
        self._opened_on = table.snapshot if mode else session.snapshot
        self._enter(mode)

    def _sound(self, tune: str) -> None:
        if not self._session.snapshot.preferences.muted:
            self._tone = self._tone[0] + 1, tune

    def _look(self, snapshot: Snapshot, beat: int) -> Look:
        if snapshot.live_view == "asked":
            return live_view_look()
        if self._mode:
            return self._mode.look(self._table())
        look = game_look(snapshot, beat)
        return replace(look, screen=replace(look.screen, notices=snapshot.notices))

    def _face(self, now: float) -> PanelOutput:
        snapshot = self._session.snapshot
        view, game = snapshot.view, snapshot.view.game
        if now >= self._refused_until:
            self._refusal = None
        if (shown := (view.revision, view.question, self._mode, self._refusal, snapshot.notices)) != self._shown:
            self._shown, self._shown_at = shown, now
        beat = int(max(0, now - self._shown_at) / BEAT_S)
        look = self._look(snapshot, beat)
        self._announce(look.stage, snapshot)

        screen, prompt = look.screen, look.prompt
        if self._refusal:
            screen, prompt = Screen(note("panel-refused"), (self._refusal,), screen.big), (self._refusal,)
        players = (*(game.players if game else ()), *(view.ruling.before.players if view.ruling else ()))
        screen = replace(screen, names=tuple(player.name for player in players), language=snapshot.preferences.language)
        standing = game.standing.bid if game and game.standing else None
        lights = {light: look.lights.get(light, "off") for light in LIGHTS}
        figure = standing if look.figure is None else look.figure
        return PanelOutput(look.stage, screen, beat, lights, prompt, figure, self._tone)

    def _announce(self, stage: str, snapshot: Snapshot) -> None:
        """Each mode has its tune, as has each verdict and each die asked about."""
        game, question = snapshot.view.game, snapshot.view.question
        roll = snapshot.game_id, game and game.roll
        news = stage, roll, question.die if question and stage == "question" else None
        if self._announced and self._announced != news and not self._refusal:
            old_verdict = stage in _VERDICTS and self._announced[1] == roll
            self._sound("bidding" if old_verdict else stage)
        self._announced = news
