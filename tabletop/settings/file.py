"""Pins and devices: the shipped calibration/settings.toml, with the owner's lines over it."""

from __future__ import annotations

import difflib
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, get_args

from tabletop.assets import asset
from tabletop.rules import TabletopError
from tabletop.storage.textfile import TextFileError, read_text

MOST_KB = 16
RESERVED_PINS = {
    **dict.fromkeys((0, 1), "a HAT's memory"),
    **dict.fromkeys((2, 3), "I2C"),
    **dict.fromkeys((14, 15), "the serial console"),
}
_HEADER_PINS = range(28)
_I2C_ADDRESSES = range(0x08, 0x78)
_VOICES = "sound.piper_voices"
_AS_TYPED = str.maketrans("\u00a0\u202f“”‘’", "  \"\"''")  # noqa: RUF001

BuzzerType = Literal["passive", "active"]
Controller = Literal["ssd1306", "sh1106", "ssd1309", "none"]
Engine = Literal["auto", "espeak", "piper", "off"]


class SettingsError(TabletopError, ValueError):
    """The settings cannot be used. The message names the file, the key and what would do."""


@dataclass(frozen=True)
class BuzzerSettings:
    pin: int | None
    type: BuzzerType


@dataclass(frozen=True)
class DisplaySettings:
    controller: Controller
    address: int
    bus: int
    upside_down: bool


@dataclass(frozen=True)
class DigitsSettings:
    enabled: bool
    address: int
    bus: int
    brightness: int


@dataclass(frozen=True)
class KeypadSettings:
    enabled: bool
    device: str


@dataclass(frozen=True)
class CameraSettings:
    source: str
    mains_hz: int


@dataclass(frozen=True)
class SoundSettings:
    engine: Engine
    card: str
    piper_voices: Mapping[str, Path]
    """By language."""


@dataclass(frozen=True)
class EvidenceSettings:
    cap_mb: int


@dataclass(frozen=True)
class Settings:
    buttons: Mapping[str, int]
    """The GPIO number of each button that is fitted."""
    leds: Mapping[str, int]
    buzzer: BuzzerSettings
    display: DisplaySettings
    digits: DigitsSettings
    keypad: KeypadSettings
    camera: CameraSettings
    sound: SoundSettings
    evidence: EvidenceSettings


_ALLOWED: dict[str, range | tuple[object, ...]] = {
    "buzzer.type": get_args(BuzzerType),
    "display.controller": get_args(Controller),
    "display.address": _I2C_ADDRESSES,
    "display.bus": range(100),
    "digits.address": _I2C_ADDRESSES,
    "digits.bus": range(100),
    "digits.brightness": range(16),
    "camera.mains_hz": (0, 50, 60),
    "sound.engine": get_args(Engine),
    "evidence.cap_mb": range(1, 1_000_001),
}
_KINDS = {bool: "true or false", int: "a whole number with no quotes", str: "text in quotes"}


def _shown(value: object) -> str:
    if isinstance(value, int) and abs(value) > 10**12:
        return "so large a number"
    if isinstance(value, dict | list):
        return "a list" if isinstance(value, list) else "a section"
    text = repr(value) if isinstance(value, str) else str(value).lower()
    return text if len(text) <= 60 else f"{text[:60]}..."


def _toml(text: str) -> dict[str, Any]:
    try:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            return tomllib.loads(text.translate(_AS_TYPED))  # pasted from a web page or a word processor
    except tomllib.TOMLDecodeError as error:
        at = re.search(r"at line (\d+)", str(error))
        line = text.rstrip().split("\n")[-1] if at is None else text.split("\n")[int(at[1]) - 1]
        advice = "Write each key once, as key = value under its [section], with words in quotes."
        raise SettingsError(f"{_shown(line.strip())} is not TOML: {error}. {advice}") from None
    except (RecursionError, ValueError):
        raise SettingsError("a value is nested too deeply or is too long. Write one key = value a line.") from None


def _lines(table: Mapping[str, Any], section: str = "") -> Iterator[tuple[str, Any]]:
    """Each value under its dotted key, which may be written in any case and with dashes."""
    for written, value in table.items():
        key = section + written.lower().replace("-", "_")
        if isinstance(value, dict) and (not section or key == _VOICES):
            yield from _lines(value, f"{key}.")
        else:
            yield key, value


def _is_pin(key: str) -> bool:
    return key.startswith(("buttons.", "leds.")) or key == "buzzer.pin"


def _pin(key: str, value: object) -> int | None:
    if isinstance(value, str) and value.lower() == "none":
        return None
    if type(value) is not int or value not in _HEADER_PINS:
        raise SettingsError(f'{key} must be a GPIO number from 4 to 27 with no quotes, or "none", not {_shown(value)}.')
    if value in RESERVED_PINS:
        raise SettingsError(f"{key} is on GPIO {value}, which is reserved for {RESERVED_PINS[value]}. Choose another.")
    return value


def _checked(key: str, value: Any, defaults: Mapping[str, Any]) -> Any:
    if key not in defaults:
        near = difflib.get_close_matches(key[:60], defaults, 1, 0.4)
        advice = f"Did you mean {near[0]}?" if near else "docs/settings.md lists the keys."
        raise SettingsError(f"there is no setting {_shown(key)}. {advice}")
    if _is_pin(key):
        return _pin(key, value)
    kind, allowed = type(defaults[key]), _ALLOWED.get(key)
    if type(value) is not kind:
        raise SettingsError(f"{key} must be {_KINDS[kind]}, not {_shown(value)}.")
    if isinstance(value, str) and re.search(r"[\x00-\x1f]", value):
        raise SettingsError(f"{key} holds a control character. Put a path with backslashes in 'single quotes'.")
    if allowed is None:
        return value
    value = value.lower() if isinstance(value, str) else value
    if value in allowed:
        return value
    choice = f"from {allowed[0]} to {allowed[-1]}" if isinstance(allowed, range) else " or ".join(map(repr, allowed))
    raise SettingsError(f"{key} must be {choice}, not {_shown(value)}.")


def _check_sharing(values: Mapping[str, Any]) -> None:
    users: dict[int, str] = {}
    for key, pin in values.items():
        if _is_pin(key) and pin is not None and users.setdefault(pin, key) != key:
            raise SettingsError(
                f'GPIO {pin} is used twice, by {users[pin]} and {key}. Move one of them, or set it to "none".'
            )
    both_fitted = values["digits.enabled"] and values["display.controller"] != "none"
    if both_fitted and all(values[f"display.{key}"] == values[f"digits.{key}"] for key in ("bus", "address")):
        raise SettingsError(f"display.address and digits.address are both {values['digits.address']:#x}. Change one.")


def parse_settings(text: str, folder: Path = Path()) -> Settings:
    """The defaults with `text` over them. A voice's path is from `folder`."""
    shipped = tomllib.loads(asset("calibration", "settings.toml").read_text(encoding="utf-8"))
    defaults = {**dict(_lines(shipped)), f"{_VOICES}.en": "", f"{_VOICES}.es": ""}
    given: dict[str, Any] = {}
    written = _toml(text)
    for name, table in written.items():
        if table == {} and name.lower() not in shipped:
            raise SettingsError(f"there is no section {_shown(name)}. The sections are {', '.join(shipped)}.")
    for key, value in _lines(written):
        if key in given:
            raise SettingsError(f"{key} is set twice. Keep one.")
        given[key] = _checked(key, value, defaults)
    values = defaults | given
    _check_sharing(values)

    def section(name: str) -> dict[str, Any]:
        return {key.rpartition(".")[2]: value for key, value in values.items() if key.rpartition(".")[0] == name}

    def fitted(name: str) -> Mapping[str, int]:
        return MappingProxyType({part: pin for part, pin in section(name).items() if pin is not None})

    voices = {language: (folder / path).absolute() for language, path in section(_VOICES).items() if path}
    return Settings(
        fitted("buttons"),
        fitted("leds"),
        BuzzerSettings(**section("buzzer")),
        DisplaySettings(**section("display")),
        DigitsSettings(**section("digits")),
        KeypadSettings(**section("keypad")),
        CameraSettings(**section("camera")),
        SoundSettings(**section("sound"), piper_voices=MappingProxyType(voices)),
        EvidenceSettings(**section("evidence")),
    )


def load_settings(path: Path | None = None) -> Settings:
    """The defaults with the owner's file over them, if there is one at `path`."""
    if path is None:
        return parse_settings("")
    try:
        return parse_settings(read_text(path, MOST_KB), path.parent)
    except TextFileError as error:
        if isinstance(error.__context__, FileNotFoundError):
            return parse_settings("")
        raise SettingsError(str(error)) from error
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from None
