"""The buttons, LEDs and buzzer on their pins. A part that fails is named in `broken`, and the rest carry on."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from gpiozero import LED, Buzzer, DigitalInputDevice, PWMOutputDevice

from tabletop.panel.logic.presses import Contact, Edge
from tabletop.settings.file import Settings

BOUNCE_S = 0.02
"""With lgpio a level must hold this long to count, so a longer time would delay presses and drop quick ones."""


class Board:
    """`heard` runs on lgpio's one callback thread, which an exception would kill: it must only queue the edge.

    Parts go by their keys in the settings: "buttons.ok", "leds.seat1", "buzzer.pin".
    """

    def __init__(
        self,
        settings: Settings,
        factory: Any,
        heard: Callable[[Edge], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._settings, self._factory, self._heard, self._clock = settings, factory, heard, clock
        self._makers: dict[str, Callable[[], Any]] = {
            **{f"buttons.{key}": partial(self._button, key) for key in settings.buttons},
            **{f"leds.{name}": partial(LED, pin, pin_factory=factory) for name, pin in settings.leds.items()},
        }
        if settings.buzzer.pin is not None:
            kind = partial(PWMOutputDevice, frequency=None) if settings.buzzer.type == "passive" else Buzzer
            self._makers["buzzer.pin"] = partial(kind, settings.buzzer.pin, pin_factory=factory)
        self._parts: dict[str, Any] = {}
        self._levels: dict[str, int] = {}
        self._down: set[str] = set()
        self.broken: dict[str, str] = {}
        """The cause, for each part that is not working."""
        self.mend()

    @property
    def has_buttons(self) -> bool:
        return any(f"buttons.{key}" in self._parts for key in self._settings.buttons)

    def mend(self) -> None:
        """Open every part that is not open."""
        for name, make in self._makers.items():
            if name not in self._parts:
                with self._tolerating(name):
                    self._parts[name] = make()
                    self.broken.pop(name, None)

    def light(self, lit: Collection[str]) -> None:
        """These LEDs on, and the others off."""
        for name in self._settings.leds:
            if (led := self._to_change(f"leds.{name}", name in lit)) is not None:
                with self._tolerating(f"leds.{name}"):
                    led.value = name in lit

    def sound(self, hertz: int) -> None:
        """0 is silence."""
        if (buzzer := self._to_change("buzzer.pin", hertz)) is not None:
            with self._tolerating("buzzer.pin"):
                if self._settings.buzzer.type == "passive":
                    # lgpio times its pulses in software, and goes on waking for them even at a duty of nothing.
                    buzzer.frequency, buzzer.value = (hertz, 0.5) if hertz else (None, 0)
                else:
                    buzzer.value = bool(hertz)

    def check_releases(self) -> None:
        """An edge can be lost, which would leave a button held for ever."""
        for key in tuple(self._down):
            with self._tolerating(f"buttons.{key}"):
                if (button := self._parts.get(f"buttons.{key}")) is None or not button.is_active:
                    self._edge(key, "up")

    def close(self) -> None:
        for name in tuple(self._parts):
            self._drop(name)
        self._factory.close()

    def _button(self, key: str) -> Any:
        """gpiozero's Button is this plus a polling thread for holds, which `Fingers` times itself."""
        pin = self._settings.buttons[key]
        button = DigitalInputDevice(pin, pull_up=True, bounce_time=BOUNCE_S, pin_factory=self._factory)
        button.when_activated = lambda: self._edge(key, "down")
        button.when_deactivated = lambda: self._edge(key, "up")
        if button.is_active:
            self._edge(key, "jammed")
        return button

    def _edge(self, key: str, contact: Contact) -> None:
        (self._down.discard if contact == "up" else self._down.add)(key)
        self._heard(Edge(key, contact, self._clock()))

    def _to_change(self, name: str, level: int) -> Any:
        if name not in self._parts or self._levels.get(name, 0) == level:
            return None
        self._levels[name] = level
        return self._parts[name]

    def _drop(self, name: str) -> None:
        self._levels.pop(name, None)
        if (part := self._parts.pop(name, None)) is not None:
            with suppress(Exception):
                # gpiozero leaves its lgpio callback behind, to raise on the callback thread once the pins reopen.
                part.pin.when_changed = None
            with suppress(Exception):
                part.close()

    @contextmanager
    def _tolerating(self, name: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # lgpio's errors have no narrower base
            self.broken[name] = str(error)
            self._drop(name)
