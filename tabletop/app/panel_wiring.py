"""The panel with whichever of its devices this machine has."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import Literal, TypeVar

from PIL import Image

from tabletop.panel.devices.i2c import Digits, Display, Feeder, Frame, Output, figure_text
from tabletop.panel.devices.pins import gpio_factory, mock_factory, on_a_pi
from tabletop.panel.logic.mode import BoxActions
from tabletop.panel.output import PanelOutput
from tabletop.panel.thread import RunningPanel
from tabletop.rules import Note, note
from tabletop.session import GameSession
from tabletop.settings.file import Settings
from tabletop.sim.game import SimulatedTable

__all__ = ["RunningPanel", "open_panel"]

T = TypeVar("T")


@contextmanager
def _feeding(
    session: GameSession,
    panel: RunningPanel,
    name: str,
    output: Callable[[], Output[T]],
    part: Callable[[PanelOutput, Image.Image], T],
) -> Iterator[Feeder[T]]:
    def report(cause: Note | None) -> None:
        session.notify(f"panel-{name}", note(f"panel-no-{name}", cause=cause) if cause else None)

    with closing(Feeder(name, output, report)) as feeder:
        stop = panel.watch(lambda face, image: feeder.put(part(face, image)))
        try:
            yield feeder
        finally:
            stop()


@contextmanager
def open_panel(
    session: GameSession,
    settings: Settings,
    *,
    pins: Literal["auto", "gpio", "mock"],
    terminal: bool,
    quit: Callable[[], None],  # noqa: A002
    power_off: Callable[[], None] | None,
    open_hotspot: Callable[[], None] | None = None,
    simulated: SimulatedTable | None = None,
) -> Iterator[RunningPanel]:
    """A device that fails is a notice on the session. The three functions must return without closing the panel."""
    real = pins == "gpio" or (pins == "auto" and on_a_pi())
    box = BoxActions(power_off, open_hotspot)
    with ExitStack() as stack:
        panel = RunningPanel(session, settings, gpio_factory if real else mock_factory, box)
        stack.callback(panel.close)
        if real and settings.display.controller != "none":
            display = partial(Display, settings.display)
            panel.display = stack.enter_context(
                _feeding(session, panel, "display", display, lambda output, image: Frame(image, output.screen))
            )
        if real and settings.digits.enabled:
            digits = partial(Digits, settings.digits)
            stack.enter_context(
                _feeding(session, panel, "digits", digits, lambda face, image: figure_text(face.figure))
            )
        if terminal:
            from tabletop.panel.devices.keyboard import Keyboard
            from tabletop.panel.display.terminal import Terminal

            screen = stack.enter_context(closing(Terminal(session)))
            stack.callback(panel.watch(lambda face, image: screen.show(face)))
            if table := simulated:
                stack.callback(table.subscribe(lambda: screen.show_hand(table.human_hand())))
                screen.show_hand(table.human_hand())
            if sys.stdin and sys.stdin.isatty():
                stack.enter_context(closing(Keyboard(panel.drive, quit)))
        yield panel
