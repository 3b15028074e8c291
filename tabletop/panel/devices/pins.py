"""Where pins come from: the Pi's header through lgpio, or gpiozero's mock."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path
from types import ModuleType
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPWMPin

from tabletop.rules import Note, TabletopError, note
from tabletop.text import cause_of, say

MODEL_FILE = Path("/proc/device-tree/model")
DEVICES = Path("/dev")
_HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")


class PinsError(TabletopError, OSError):
    """The header's pins cannot be used, and `why` says why."""

    def __init__(self, why: Note) -> None:
        super().__init__(say(why))
        self.why = why


def on_a_pi() -> bool:
    try:
        return b"Raspberry Pi" in MODEL_FILE.read_bytes()
    except OSError:
        return False


class _ForgetfulPin(MockPWMPin):  # type: ignore[misc]
    """A mock pin remembers every level it has had, which adds up over an evening of blinking."""

    def _change_state(self, value: float) -> bool:
        del self.states[:-100]
        return bool(super()._change_state(value))


def mock_factory() -> Any:
    return MockFactory(revision="c04170", pin_class=_ForgetfulPin)


def _import_lgpio() -> ModuleType:
    """On import lgpio makes a pipe in LG_WD, or else here, and then moves the whole process to LG_WD."""
    here = Path.cwd()
    if "LG_WD" not in os.environ:
        os.environ["LG_WD"] = os.environ.get("RUNTIME_DIRECTORY") or tempfile.mkdtemp(prefix="tabletop-")
    try:
        import lgpio
    finally:
        os.chdir(here)
    module: ModuleType = lgpio
    return module


def header_chip(lgpio: Any) -> int:
    """Found by its label, since its number moves from one kernel to the next."""
    refusals = []
    numbers = (path.name.removeprefix("gpiochip") for path in DEVICES.glob("gpiochip*"))
    for number in sorted(int(number) for number in numbers if number.isdecimal()):
        try:
            handle = lgpio.gpiochip_open(number)
        except lgpio.error:
            refusals.append(f"gpiochip{number}")
            continue
        try:
            if lgpio.gpio_get_chip_info(handle)[-1] in _HEADER_LABELS:
                return number
        finally:
            lgpio.gpiochip_close(handle)
    if refusals:
        raise PinsError(note("pins-forbidden", chip=refusals[0]))
    raise PinsError(note("pins-no-header"))


def gpio_factory() -> Any:
    """lgpio or nothing: left to itself, gpiozero would fall back on other drivers with only a warning."""
    try:
        chip = header_chip(_import_lgpio())
        from gpiozero.pins.lgpio import LGPIOFactory

        return LGPIOFactory(chip=chip)
    except PinsError:
        raise
    except ModuleNotFoundError as error:
        raise PinsError(note("library-missing", name="lgpio")) from error
    except Exception as error:  # lgpio's errors have no narrower base
        raise PinsError(cause_of(error)) from error
