"""The panel's thread: it takes edges off the queue, lets the controls decide, and sets lights before all else."""

from __future__ import annotations

import io
import logging
import queue
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from PIL import Image

from tabletop.panel.devices.board import Board
from tabletop.panel.devices.i2c import Feeder, Frame
from tabletop.panel.devices.keypad import Keypad
from tabletop.panel.devices.pins import PinsError
from tabletop.panel.devices.tunes import pitch_at
from tabletop.panel.display.paint import paint, paint_resting
from tabletop.panel.logic.controls import Controls
from tabletop.panel.logic.mode import BoxActions
from tabletop.panel.logic.presses import KEYS, PAD_DIGITS, SHORTCUTS, Edge
from tabletop.panel.output import PanelOutput
from tabletop.rules import Note, note
from tabletop.session import GameSession
from tabletop.settings.file import Settings

BLINK_S = 0.25
MEND_S = 5.0
STALLED_S = 10.0
_HELD_TICK_S = 0.02
_PINS = "panel-pins"
_log = logging.getLogger(__name__)

Watcher = Callable[[PanelOutput, Image.Image], None]


class RunningPanel:
    """Safe to use from any thread. `open_factory` gives gpiozero's pins, or raises PinsError."""

    def __init__(
        self,
        session: GameSession,
        settings: Settings,
        open_factory: Callable[[], Any],
        box: BoxActions | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._session, self._settings, self._open_factory, self._clock = session, settings, open_factory, clock
        self._queue: queue.SimpleQueue[Edge | threading.Event | None] = queue.SimpleQueue()
        self._controls = Controls(session, clock(), box)
        self._factory: Any = None
        self._board: Board | None = None
        self._trouble: Note | None = None
        self._watchers: list[Watcher] = []
        self._lock, self._fingers = threading.RLock(), threading.Lock()
        self._closed = False
        self._advanced_at = self._mended_at = self._tune_at = self._blink_at = clock()
        self.output = self._controls.output
        self._image = paint(self.output.screen)
        self._mend()
        self.display: Feeder[Frame] | None = None
        self._keypad = None
        if settings.keypad.enabled:
            self._keypad = Keypad(settings.keypad.device, self._queue.put, self._keypad_lost, clock)
        self._unsubscribe = session.subscribe(lambda _: self._queue.put(None))
        self._thread = threading.Thread(target=self._run, name="panel", daemon=True)
        self._thread.start()

    @property
    def real(self) -> bool:
        """Whether somebody at the box can press it."""
        on_the_header = self._board is not None and self._board.has_buttons and not self._mocked
        return on_the_header or (self._keypad is not None and self._keypad.connected)

    def has_display(self) -> bool:
        """Whether a real display is working."""
        return self.display is not None and self.display.trouble is None

    def alive(self) -> bool:
        return self._thread.is_alive() and self._clock() < self._advanced_at + STALLED_S

    def drive(self, key: str, down: bool, guest: bool = False) -> None:
        """Play the finger on a mock pin. A real pin cannot be driven, so then the edge is simply queued.

        A `guest` is a joined phone, whose presses play as any others do but grant nothing. No pin could carry that.
        """
        if key not in (*KEYS, *PAD_DIGITS, *SHORTCUTS):
            raise ValueError(f"There is no button {key!r}. The buttons are {', '.join(KEYS)}.")
        with self._fingers:
            if self._mocked and key in self._settings.buttons and not (self._closed or guest):
                pin = self._factory.pin(self._settings.buttons[key])
                (pin.drive_low if down else pin.drive_high)()
            else:
                self._queue.put(Edge(key, "down" if down else "up", self._clock(), guest))

    def settle(self, timeout: float = 10) -> bool:
        """Wait until all that has happened so far is on show."""
        self._queue.put(done := threading.Event())
        return done.wait(timeout)

    def lights(self) -> Mapping[str, str]:
        return self.output.lights

    def prompt(self) -> tuple[Note, ...]:
        """What the panel is asking or refusing, beyond the session's own view."""
        return self.output.prompt

    def display_png(self) -> bytes:
        """The display's pixels for a page, so with no password on them."""
        with self._lock:
            screen, image = self.output.screen, self._image.copy()
        if screen.public:
            image = paint(screen.for_anyone())
        image.save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    def subscribe(self, changed: Callable[[], None]) -> Callable[[], None]:
        """Call `changed` now and whenever lights, pixels or prompt change. It must only wake its own thread."""
        return self.watch(lambda output, image: changed())

    def watch(self, watcher: Watcher) -> Callable[[], None]:
        """As `subscribe`, for a device that shows the PanelOutput or its pixels."""
        with self._lock:
            self._watchers.append(watcher)
            watcher(self.output, self._image)

        def stop() -> None:
            with self._lock, suppress(ValueError):
                self._watchers.remove(watcher)

        return stop

    def close(self) -> None:
        with self._fingers:
            if self._closed:
                return
            self._closed = True
        self._unsubscribe()
        self._queue.put(None)
        self._thread.join(5)
        if self._keypad:
            self._keypad.close()
        if self._board:
            self._board.close()
        self._controls.reset()
        self._session.notify(_PINS, None)

    @property
    def _mocked(self) -> bool:
        return hasattr(getattr(self._factory, "pin_class", None), "drive_low")

    def _keypad_lost(self, cause: Note | None) -> None:
        self._session.notify("panel-keypad", note("panel-no-keypad", cause=cause) if cause else None)

    def _report(self, trouble: Note | None) -> None:
        if trouble != self._trouble:
            self._trouble = trouble
            self._session.notify(_PINS, trouble)

    def _mend(self) -> None:
        self._mended_at, wired = self._clock(), self._settings
        if self._board:
            self._board.mend()
        elif wired.buttons or wired.leds or wired.buzzer.pin is not None:
            try:
                self._factory = self._open_factory()
            except PinsError as error:
                self._report(note("panel-no-pins", cause=error.why))
            else:
                self._board = Board(wired, self._factory, self._queue.put, self._clock)

    def _run(self) -> None:
        wait = 0.0
        while not self._closed:
            try:
                wait = self._turn(wait)
                self._advanced_at = self._clock()
            except Exception:
                # The buttons outlive one bad turn. If every turn fails, `alive` says so.
                _log.exception("The panel failed and went back to the game.")
                self._controls.reset()
                wait = 1.0

    def _turn(self, wait: float) -> float:
        """Take whatever has come within `wait` seconds, show the result, and say how long the next wait may be."""
        waiting = []
        with suppress(queue.Empty):
            while True:
                item, wait = self._queue.get(timeout=wait), 0
                if isinstance(item, Edge):
                    self._controls.edge(item)
                elif item:
                    waiting.append(item)
        now = self._clock()
        self._controls.tick(now)
        if now >= self._mended_at + MEND_S:
            self._mend()
        wait = self._work_pins(self._controls.output, now)
        self._publish(self._controls.output)
        for done in waiting:
            done.set()
        return min(wait, _HELD_TICK_S) if self._controls.fingers.waiting else wait

    def _work_pins(self, output: PanelOutput, now: float) -> float:
        if output.tone != self.output.tone:
            self._tune_at = now
        if output.lights != self.output.lights:
            self._blink_at = now  # a blink starts lit, so that no light is late
        blinked = now - self._blink_at
        hertz, left = pitch_at(output.tone[1], now - self._tune_at) or (0, BLINK_S)
        if board := self._board:
            lit = ("on", "blink") if blinked % (2 * BLINK_S) < BLINK_S else ("on",)
            board.light([name for name, state in output.lights.items() if state in lit])
            board.sound(hertz)
            board.check_releases()
            self._report(note("panel-no-part", parts=tuple(board.broken)) if board.broken else None)
        return min(left, BLINK_S - blinked % BLINK_S) + 0.001

    def _publish(self, output: PanelOutput) -> None:
        was, image = self.output, self._image
        if (output.screen, output.beat, output.resting) != (was.screen, was.beat, was.resting):
            image = (paint_resting if output.resting else paint)(output.screen, output.beat)
        if image is not self._image and image.tobytes() == self._image.tobytes():
            image = self._image
        changed = image is not self._image or output.screen != was.screen
        with self._lock:
            self.output, self._image = output, image
            if changed or (output.lit, output.prompt, output.figure) != (was.lit, was.prompt, was.figure):
                for watcher in self._watchers:
                    watcher(output, image)
