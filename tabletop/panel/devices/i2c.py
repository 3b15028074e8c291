"""The display and the large digits. Each is fed on a thread of its own, since a frame takes a tenth of a second."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from luma.core.error import Error as LumaError
from luma.core.interface.serial import i2c
from luma.oled import device as controllers
from PIL import Image

from tabletop.rules import Bid, Note, TabletopError, note
from tabletop.session import Mailbox
from tabletop.settings.file import DigitsSettings, DisplaySettings
from tabletop.text import cause_of, say

RETRY_S, SET_UP_AGAIN_S, DIM_AFTER_S = 2.0, 5.0, 300.0
FAULTS = (OSError, LumaError)
"""luma raises its own errors for commands, and plain OSError while sending pixels."""

_NO_OPERATION, _OFF, _ON, _CONTRAST, _DIM = 0xE3, 0xAE, 0xAF, 0x81, 1
_SEGMENTS = dict(zip("0123456789- ", b"\x3f\x06\x5b\x4f\x66\x6d\x7d\x07\x7f\x6f\x40\x00", strict=True))
_CLOCK_ON, _LIGHT_ON, _BRIGHTNESS = 0x21, 0x81, 0xE0

T = TypeVar("T")
Shown = TypeVar("Shown", contravariant=True)


class Output(Protocol[Shown]):
    """Opening one, and each method, may raise one of FAULTS."""

    def show(self, value: Shown, /) -> None: ...

    def check(self) -> None: ...

    def close(self) -> None: ...


class BusOffError(TabletopError, OSError):
    def __init__(self, number: int) -> None:
        self.why = note("i2c-off", bus=number)
        super().__init__(say(self.why))


def fault_cause(error: Exception) -> Note:
    """For one of FAULTS. luma words its own errors in English, over the system's that led to them."""
    if isinstance(error, BusOffError):
        return error.why
    return cause_of(
        error.__context__ if isinstance(error, LumaError) and isinstance(error.__context__, OSError) else error
    )


def open_bus(number: int) -> Any:
    from smbus2 import SMBus  # needs fcntl, which Windows lacks

    bus = SMBus()
    try:
        bus.open(number)
    except FileNotFoundError:
        raise BusOffError(number) from None
    except OSError:
        bus.close()
        raise
    return bus


class Frame(NamedTuple):
    image: Image.Image
    news: object = None
    """What the image is of. While this stays equal, nobody is playing, though the image's text may scroll."""


class _Wire(i2c):  # type: ignore[misc]
    """Remembers the commands with which luma sets a display up, which it has no way of sending twice."""

    def __init__(self, bus: Any, address: int) -> None:
        super().__init__(bus=bus, address=address)
        self.recording: list[tuple[int, ...]] | None = []

    def command(self, *command: int) -> None:
        if self.recording is not None:
            self.recording.append(command)
        super().command(*command)


class Display:
    """After a blip in its power an OLED is dark and takes pixels without an error, so it is set up again and again.

    It dims while nothing happens, which slows burn-in.
    """

    def __init__(self, settings: DisplaySettings) -> None:
        self._bus = open_bus(settings.bus)
        self._wire = wire = _Wire(self._bus, settings.address)
        try:
            wire.command(_NO_OPERATION)  # before luma's driver, which leaves an exit hook behind at every try
            self._driver = getattr(controllers, settings.controller)(wire, rotate=2 * settings.upside_down)
        except FAULTS:
            self._bus.close()
            raise
        sent, wire.recording = wire.recording or [], None
        # Without switching it off first, or a sound display would blink.
        self._set_up = [command[command[0] == _OFF :] for command in sent if command[0] not in (_CONTRAST, _ON)]
        self._bright = self._contrast = next(command[1] for command in sent if command[0] == _CONTRAST)
        self._frame: Frame | None = None
        self._set_up_at = self._news_at = monotonic()

    def show(self, frame: Frame) -> None:
        if self._frame is None or frame.news != self._frame.news:
            self._news_at = monotonic()
        self._frame = frame
        self._send(frame.image)

    def check(self) -> None:
        self._wire.command(_NO_OPERATION)
        self._send(None)

    def _send(self, image: Image.Image | None) -> None:
        now = monotonic()
        if again := now >= self._set_up_at + SET_UP_AGAIN_S:
            self._set_up_at, image = now, self._frame.image if self._frame else None
            for command in self._set_up:
                self._wire.command(*command)
        contrast = _DIM if now >= self._news_at + DIM_AFTER_S else self._bright
        if again or contrast != self._contrast:
            self._contrast = contrast
            self._driver.contrast(contrast)
        if image is not None:
            self._driver.display(image)
        if again:
            self._driver.show()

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
            self.show(figure_text(None))
        except FAULTS:
            self._bus.close()
            raise

    def show(self, text: str) -> None:
        first, second, third, fourth = (_SEGMENTS[letter] for letter in text)
        self._memory = [first, 0, second, 0, 0, 0, third, 0, fourth, 0, *[0] * 6]
        self.check()

    def check(self) -> None:
        """Everything is sent again, since a blip in its power clears both its set-up and its digits."""
        address = self._settings.address
        self._bus.write_byte(address, _CLOCK_ON)
        self._bus.write_i2c_block_data(address, 0, self._memory)
        self._bus.write_byte(address, _BRIGHTNESS | self._settings.brightness)
        self._bus.write_byte(address, _LIGHT_ON)

    def close(self) -> None:
        with suppress(*FAULTS):
            self.show(figure_text(None))
        self._bus.close()


class Feeder(Generic[T]):
    """Keeps an output showing the newest value. `report` is told the cause when it is lost, and None on its return."""

    def __init__(self, name: str, open_output: Callable[[], Output[T]], report: Callable[[Note | None], None]) -> None:
        self._open, self._report = open_output, report
        self.trouble: Note | None = None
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
                cause = self.trouble or fault_cause(error)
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
