"""The display and the large digits. Each is fed on a thread of its own, since a frame takes a tenth of a second."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, Protocol, TypeVar

from luma.core.error import Error as LumaError
from luma.core.interface.serial import i2c
from luma.oled import device as controllers
from PIL import Image

from tabletop.rules import Bid
from tabletop.session import Mailbox
from tabletop.settings.file import DigitsSettings, DisplaySettings

RETRY_S = 2.0
FAULTS = (OSError, LumaError)
"""luma raises its own errors for commands, and plain OSError while sending pixels."""

_NO_OPERATION = 0xE3
_SEGMENTS = dict(zip("0123456789- ", b"\x3f\x06\x5b\x4f\x66\x6d\x7d\x07\x7f\x6f\x40\x00", strict=True))
_CLOCK_ON, _LIGHT_ON, _BRIGHTNESS = 0x21, 0x81, 0xE0

T = TypeVar("T")
Shown = TypeVar("Shown", contravariant=True)


class Output(Protocol[Shown]):
    """Opening one, and each method, may raise one of FAULTS."""

    def show(self, value: Shown, /) -> None: ...

    def check(self) -> None: ...

    def close(self) -> None: ...


def open_bus(number: int) -> Any:
    from smbus2 import SMBus  # needs fcntl, which Windows lacks

    bus = SMBus()
    try:
        bus.open(number)
    except FileNotFoundError:
        raise OSError(f"I2C bus {number} is not switched on") from None
    except OSError:
        bus.close()
        raise
    return bus


class Display:
    def __init__(self, settings: DisplaySettings) -> None:
        self._bus = open_bus(settings.bus)
        self._wire = i2c(bus=self._bus, address=settings.address)
        try:
            self.check()  # before luma's driver, which leaves an exit hook behind at every try
            self._driver = getattr(controllers, settings.controller)(self._wire, rotate=2 * settings.upside_down)
        except FAULTS:
            self._bus.close()
            raise

    def show(self, image: Image.Image) -> None:
        self._driver.display(image)

    def check(self) -> None:
        self._wire.command(_NO_OPERATION)

    def close(self) -> None:
        with suppress(*FAULTS):
            self._driver.hide()
        self._bus.close()


def figure_text(figure: Bid | int | None) -> str:
    if isinstance(figure, Bid):
        return f"{figure.quantity:2}-{figure.face}"
    return "    " if figure is None else f"{figure:2}  "


class Digits:
    """Four seven-segment digits on an HT16K33, wired as Adafruit's backpacks are: the third word is the colon."""

    def __init__(self, settings: DigitsSettings) -> None:
        self._settings, self._bus = settings, open_bus(settings.bus)
        try:
            self.check()
        except FAULTS:
            self._bus.close()
            raise

    def show(self, text: str) -> None:
        first, second, third, fourth = (_SEGMENTS[letter] for letter in text)
        memory = [first, 0, second, 0, 0, 0, third, 0, fourth, 0, *[0] * 6]
        self._bus.write_i2c_block_data(self._settings.address, 0, memory)

    def check(self) -> None:
        for command in (_CLOCK_ON, _BRIGHTNESS | self._settings.brightness, _LIGHT_ON):
            self._bus.write_byte(self._settings.address, command)

    def close(self) -> None:
        with suppress(*FAULTS):
            self.show(figure_text(None))
        self._bus.close()


class Feeder(Generic[T]):
    """Keeps an output showing the newest value. `report` is told the cause when it is lost, and None on its return."""

    def __init__(self, name: str, open_output: Callable[[], Output[T]], report: Callable[[str | None], None]) -> None:
        self._open, self._report = open_output, report
        self.trouble: str | None = None
        self._mailbox: Mailbox[T] = Mailbox()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    def put(self, value: T) -> None:
        self._mailbox.put(value)

    def close(self) -> None:
        self._mailbox.close()
        self._thread.join(2)

    def _run(self) -> None:
        output: Output[T] | None = None
        newest: T | None = None
        while (fresh := self._mailbox.take(RETRY_S)) is not None or not self._mailbox.closed:
            if fresh == newest:
                fresh = None
            newest, cause = newest if fresh is None else fresh, None
            try:
                if output is None:
                    output, fresh = self._open(), newest
                if fresh is None:
                    output.check()
                else:
                    output.show(fresh)
            except FAULTS as error:
                cause = self.trouble or getattr(error, "strerror", None) or str(error)
                if output:
                    output.close()
                output = None
            if cause != self.trouble:
                self.trouble = cause
                self._report(cause)
        if output:
            output.close()
        if self.trouble:
            self._report(None)
