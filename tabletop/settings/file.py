"""Pins and devices: the shipped calibration/settings.toml, with the owner's lines over it.

To add a setting, give it a typed field here, a default in the shipped file and a row in docs/settings.md.
"""

from __future__ import annotations

import difflib
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, reduce
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import StrictBool, StrictInt, TypeAdapter, ValidationError

from tabletop.assets import asset
from tabletop.rules import Note, RefusedError, TabletopError, note
from tabletop.settings.values import FittedPins, PathsByName, PictureSize, Pin, Text, between, one_of, word_of
from tabletop.storage.textfile import TextFileError, read_text
from tabletop.text import cause_of, say

MOST_KB = 16
_VOICES = "sound.piper_voices"
_HIDDEN = "..."
"""Stands for a password in a complaint, which every screen shows."""
_AS_TYPED = str.maketrans("\u00a0\u202f“”‘’", "  \"\"''")  # noqa: RUF001
_KINDS = {"bool_type": "settings-a-switch", "int_type": "settings-a-number", "string_type": "settings-a-text"}

BuzzerType = Literal["passive", "active"]
Controller = Literal["ssd1306", "sh1106", "ssd1309", "none"]
Engine = Literal["auto", "espeak", "piper", "off"]
_I2CAddress = Annotated[StrictInt, between(0x08, 0x77)]
_I2CBus = Annotated[StrictInt, between(0, 99)]


class SettingsError(TabletopError, ValueError):
    """The settings cannot be used. `why` names the key and what would do, and the message adds the file."""

    def __init__(self, why: Note, message: str | None = None) -> None:
        super().__init__(message or say(why))
        self.why = why


@dataclass(frozen=True)
class BuzzerSettings:
    pin: Pin
    type: Annotated[BuzzerType, word_of(BuzzerType)]


@dataclass(frozen=True)
class DisplaySettings:
    controller: Annotated[Controller, word_of(Controller)]
    address: _I2CAddress
    bus: _I2CBus
    upside_down: StrictBool


@dataclass(frozen=True)
class DigitsSettings:
    enabled: StrictBool
    address: _I2CAddress
    bus: _I2CBus
    brightness: Annotated[StrictInt, between(0, 15)]


@dataclass(frozen=True)
class KeypadSettings:
    enabled: StrictBool
    device: Text


@dataclass(frozen=True)
class CameraSettings:
    source: Text
    mains_hz: Annotated[StrictInt, one_of(0, 50, 60)]
    size: PictureSize


@dataclass(frozen=True)
class SoundSettings:
    engine: Annotated[Engine, word_of(Engine)]
    card: Text
    piper_voices: PathsByName
    """By language."""


@dataclass(frozen=True)
class EvidenceSettings:
    cap_mb: Annotated[StrictInt, between(1, 1_000_000)]


@dataclass(frozen=True)
class RecordingSettings:
    cap_mb: Annotated[StrictInt, between(1, 1_000_000)]


@dataclass(frozen=True)
class NetworkSettings:
    hotspot: StrictBool


@dataclass(frozen=True)
class MqttSettings:
    host: Text
    """Empty for no MQTT."""
    port: Annotated[StrictInt, between(1, 65535)]
    topic: Text
    username: Text
    password: Text = field(repr=False)


@dataclass(frozen=True)
class Settings:
    buttons: FittedPins
    """The GPIO number of each button that is fitted."""
    leds: FittedPins
    buzzer: BuzzerSettings
    display: DisplaySettings
    digits: DigitsSettings
    keypad: KeypadSettings
    camera: CameraSettings
    sound: SoundSettings
    evidence: EvidenceSettings
    network: NetworkSettings
    mqtt: MqttSettings
    recording: RecordingSettings

    def __post_init__(self) -> None:
        pins = {f"{part}.{name}": pin for part in ("buttons", "leds") for name, pin in getattr(self, part).items()}
        users: dict[int, str] = {}
        for key, pin in {**pins, "buzzer.pin": self.buzzer.pin}.items():
            if pin is not None and users.setdefault(pin, key) != key:
                raise RefusedError("settings-pin-twice", pin=pin, first=users[pin], second=key)
        display, digits = self.display, self.digits
        both_fitted = digits.enabled and display.controller != "none"
        if both_fitted and (display.bus, display.address) == (digits.bus, digits.address):
            raise RefusedError("settings-same-address", address=hex(digits.address))


def _shown(value: object) -> Note | str:
    if isinstance(value, int) and abs(value) > 10**12:
        return note("settings-a-huge-number")
    if isinstance(value, dict | list):
        return note("settings-a-list" if isinstance(value, list) else "settings-a-section")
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
        why = note("settings-not-toml", line=_shown(re.sub(r"(?i)(password).*", rf"\1 = {_HIDDEN}", line.strip())))
        raise SettingsError(why, f"{say(why)} {error}.") from None
    except (RecursionError, ValueError):
        raise SettingsError(note("settings-too-deep")) from None


def _lines(table: Mapping[str, Any], section: str = "") -> Iterator[tuple[str, Any]]:
    """Each value under its dotted key, which may be written in any case and with dashes."""
    for written, value in table.items():
        key = section + written.lower().replace("-", "_")
        if isinstance(value, dict) and (not section or key == _VOICES):
            yield from _lines(value, f"{key}.")
        else:
            yield key, value


@cache
def _shape() -> TypeAdapter[Settings]:
    return TypeAdapter(Settings)


def _validated(values: Mapping[str, Any], folder: Path) -> Settings:
    sections: dict[str, Any] = {}
    for key, value in values.items():
        *names, last = key.split(".")
        reduce(lambda section, name: section.setdefault(name, {}), names, sections)[last] = value
    try:
        return _shape().validate_python(sections, context=folder)
    except ValidationError as refusal:
        error = refusal.errors()[0]
    setting = ".".join(map(str, error["loc"]))
    about = {"setting": setting, "given": _HIDDEN if setting.endswith("password") else _shown(error["input"])}
    if isinstance(refused := error.get("ctx", {}).get("error"), RefusedError):
        raise SettingsError(note(refused.why.key, **dict(refused.why.details) | about))
    if kind := _KINDS.get(error["type"]):
        raise SettingsError(note("settings-must-be", wanted=note(kind), **about))
    raise SettingsError(note("settings-cannot-be", **about))


def parse_settings(text: str, folder: Path = Path()) -> Settings:
    """The defaults with `text` over them. A voice's path is from `folder`."""
    shipped = tomllib.loads(asset("calibration", "settings.toml").read_text(encoding="utf-8"))
    defaults = {**dict(_lines(shipped)), f"{_VOICES}.en": "", f"{_VOICES}.es": ""}
    given: dict[str, Any] = {}
    written = _toml(text)
    for name, table in written.items():
        if table == {} and name.lower() not in shipped:
            raise SettingsError(note("settings-no-section", name=_shown(name), known=tuple(shipped)))
    for key, value in _lines(written):
        if key in given:
            raise SettingsError(note("settings-twice", setting=key))
        if key not in defaults:
            near = tuple(difflib.get_close_matches(key[:60], defaults, 1, 0.4))
            raise SettingsError(
                note("settings-misspelt" if near else "settings-no-key", setting=_shown(key), near=near)
            )
        given[key] = value
    return _validated(defaults | given, folder)


def load_settings(path: Path | None = None) -> Settings:
    """The defaults with the owner's file over them, if there is one at `path`."""
    if path is None:
        return parse_settings("")
    try:
        return parse_settings(read_text(path, MOST_KB), path.parent)
    except TextFileError as error:
        if isinstance(error.__context__, FileNotFoundError):
            return parse_settings("")
        why = note("settings-not-text", kb=MOST_KB)
        if isinstance(error.__cause__, OSError):
            why = note("settings-unreadable", cause=cause_of(error.__cause__))
        raise SettingsError(why, str(error)) from error
    except SettingsError as error:
        raise SettingsError(error.why, f"{path}: {error}") from None
