"""The live referee: opens everything, keeps it running, and closes it again."""

from __future__ import annotations

import logging
import signal
import threading
import time
import webbrowser
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Literal

from tabletop.app.panel_wiring import RunningPanel, open_panel
from tabletop.app.vision_thread import VisionThread
from tabletop.calibration.cameras import camera_opener
from tabletop.mqtt import publish_events
from tabletop.network.running import run_wifi
from tabletop.network.wifi import Wifi
from tabletop.recording.folder import Recordings
from tabletop.recording.recorder import Recorder
from tabletop.rules import Note, note
from tabletop.session import GameSession
from tabletop.session.computer_dice import ComputerDice
from tabletop.session.computer_turns import ComputerTurns
from tabletop.settings.file import Settings
from tabletop.sim.game import SimulatedTable
from tabletop.storage.database import JournalError
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import open_journal
from tabletop.storage.places import Places
from tabletop.system import service
from tabletop.system.calendar import Calendar
from tabletop.system.hardware_claim import HardwareClaim
from tabletop.system.own_log import keeping_a_log
from tabletop.text import say
from tabletop.voice import Voice, speak

TICK_S = 0.5
_VISION_STUCK_S = 120
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    places: Places
    settings: Settings
    camera: str
    pins: Literal["auto", "gpio", "mock"] = "auto"
    terminal: bool = False
    host: str = "127.0.0.1"
    port: int | None = None
    opponents: bool = False
    open_browser: bool = False
    settings_fault: Note | None = None
    """Why the default settings stand in for the owner's."""
    presses: bool = True
    """Whether the simulated players log their rounds."""


def _power_off() -> Callable[[], None] | None:
    return service.power_off if service.can_power_off() else None


class _Hardware:
    """The panel and the camera, which are let go whenever `doctor` or `calibrate` asks for them."""

    def __init__(
        self,
        options: Options,
        session: GameSession,
        vision: VisionThread,
        voice: Voice,
        stop: threading.Event,
        simulated: SimulatedTable | None,
        wifi: Wifi | None,
    ) -> None:
        self._simulated, self._wifi = simulated, wifi
        self._options, self._session, self._vision, self._voice, self._stop = options, session, vision, voice, stop
        self._claim, self._open = HardwareClaim(options.places), ExitStack()
        self._letting_go: threading.Event | None = None
        self._prompt: tuple[Note, ...] = ()
        self.panel: RunningPanel | None = None

    def tend(self) -> None:
        if self.panel and self._claim.wanted():
            self._letting_go = self._vision.lend(True)
            self.close_panel()
        if self._letting_go and self._letting_go.is_set():
            self._letting_go = None
            self._claim.release()
        elif self.panel is None and not self._letting_go and self._claim.take():
            self._open_panel()
            self._vision.lend(False)
        self._session.notify("lent", None if self.panel else note("hardware-lent"))

    def _open_panel(self) -> None:
        options = self._options
        opening = open_panel(
            self._session,
            options.settings,
            pins=options.pins,
            terminal=options.terminal,
            quit=self._stop.set,
            power_off=_power_off(),
            open_hotspot=self._wifi.open_hotspot if self._wifi else None,
            simulated=self._simulated,
        )
        self.panel = self._open.enter_context(opening)
        self._open.callback(self.panel.subscribe(self._speak_for_display))

    def _speak_for_display(self) -> None:
        if (panel := self.panel) and (prompt := panel.prompt()) != self._prompt:
            self._prompt = prompt
            if prompt and panel.real and not panel.has_display():
                self._voice.interject(prompt)

    def close_panel(self) -> None:
        self.panel = None
        self._open.close()

    def close(self) -> None:
        self.close_panel()
        self._claim.release()


def _log_notices(session: GameSession) -> Callable[[], None]:
    """With no terminal, the log is where an owner looks for them."""
    shown: set[Note] = set()

    def check() -> None:
        for notice in set(notices := session.snapshot.notices) - shown:
            _log.warning("%s", say(notice))
        shown.clear()
        shown.update(notices)

    return check


def play(options: Options, announce: Callable[[str], None], stop: threading.Event | None = None) -> None:
    """Referee until `stop` is set, or on the main thread until a signal. Raises JournalError and PageError."""
    places, settings, systemd = options.places, options.settings, service.Systemd()
    if stop is None:
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            # Not `stop.set` itself: a handler that interrupts `stop.wait` could wait for ever on its lock.
            signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    with ExitStack() as running:
        journal = running.enter_context(open_journal(places))
        running.enter_context(keeping_a_log(places))  # only once the folder is known to be this run's
        calendar = Calendar(journal)
        evidence, dice = Evidence(places.evidence, settings.evidence.cap_mb), ComputerDice(places.root / "dice-secret")
        session = GameSession(journal, evidence, calendar, secret_hands=dice.hands)
        computers = ComputerTurns(session, dice)
        running.callback(session.close)
        if options.settings_fault:
            unusable = note("settings-unusable", file=str(places.settings), cause=options.settings_fault)
            session.notify("settings", unusable)
        table = SimulatedTable(session, options.opponents, presses=options.presses) if options.camera == "sim" else None
        if table:
            session.roster_store.rehearse()
            session.subscribe(lambda now: session.roster_store.mark_simulated(now.game_id, now.view.game))
        opener = None if options.camera == "none" else camera_opener(options.camera, settings)
        recorder = Recorder(session, Recordings(places.recordings), settings.recording.cap_mb)
        running.callback(recorder.close)
        vision = running.enter_context(
            VisionThread(
                session,
                (lambda _: table) if table else opener,
                places.calibration,
                film=recorder.film,
                emblem=1 if table else None,
            )
        )
        running.enter_context(publish_events(session, settings.mqtt))
        voice = running.enter_context(speak(session, settings.sound))
        wifi = running.enter_context(run_wifi(session, places, settings.network)) if options.port is not None else None
        hardware = _Hardware(options, session, vision, voice, stop, table, wifi)
        running.callback(hardware.close)
        if options.port is not None:
            from tabletop.web import serve

            serving = serve(
                session,
                vision,
                host=options.host,
                port=options.port,
                panel=lambda: hardware.panel,
                simulated=table if options.opponents else None,
                secret_file=places.root / "page-secret",
                power_off=_power_off(),
                tell_date=calendar.tell,
            )
            url = running.enter_context(serving).url
            announce(f"The table's page is at {url}")
            if code := session.snapshot.code:  # a box with no display has nowhere else to show it
                announce(f"Phones join with the code {code}")
            if options.open_browser:
                threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        hardware.tend()
        has_keys = options.terminal or settings.keypad.enabled or not hardware.panel or hardware.panel.real
        if not has_keys and options.port is None:
            _log.warning("There is no panel, keyboard or page to play on. Use a terminal, or add --port 8080.")
        systemd.ready()
        running.callback(systemd.stopping)
        log_notices = _log_notices(session)
        while not stop.wait(TICK_S):
            calendar()  # so that it notices network time arriving
            session.notify("date", calendar.notice)
            session.tick()
            computers.step()
            hardware.tend()
            if not options.terminal:
                log_notices()
            if (not hardware.panel or hardware.panel.alive()) and time.monotonic() - vision.stepped < _VISION_STUCK_S:
                systemd.alive()
    if journal.unsaved:
        raise JournalError(say(note("stopped-unsaved", cause=journal.trouble)))
