"""The kinds of value that a setting can take, as pydantic types.

A refusal is a RefusedError, to which the caller adds the `setting` and the value that was `given`.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Annotated, get_args

from pydantic import AfterValidator, BeforeValidator, GetPydanticSchema, PlainValidator, StrictStr, ValidationInfo

from tabletop.rules import Note, RefusedError, note

RESERVED_PINS = {
    **dict.fromkeys((0, 1), note("settings-for-hat")),
    **dict.fromkeys((2, 3), note("settings-for-i2c")),
    **dict.fromkeys((14, 15), note("settings-for-console")),
}
_HEADER_PINS = range(28)
_FROM_CALLER = {"setting": None, "given": None}


def must_be(wanted: Note) -> RefusedError:
    return RefusedError("settings-must-be", wanted=wanted, **_FROM_CALLER)


def _among(allowed: range | tuple[int, ...], wanted: Note) -> AfterValidator:
    def check(value: int) -> int:
        if value not in allowed:
            raise must_be(wanted)
        return value

    return AfterValidator(check)


def between(least: int, most: int) -> AfterValidator:
    """Unlike pydantic's own bounds, a refusal names both ends."""
    return _among(range(least, most + 1), note("settings-a-range", least=least, most=most))


def one_of(*allowed: int) -> AfterValidator:
    """Unlike a Literal, this does not take false for 0."""
    return _among(allowed, note("settings-a-choice", choices=allowed))


def word_of(words: object) -> BeforeValidator:
    """One of a Literal's words, in any case."""

    def check(value: object) -> str:
        if not isinstance(value, str) or value.lower() not in get_args(words):
            raise must_be(note("settings-a-choice", choices=tuple(map(repr, get_args(words)))))
        return value.lower()

    return BeforeValidator(check)


def _pin(value: object) -> int | None:
    if isinstance(value, str) and value.lower() == "none":
        return None
    if type(value) is not int or value not in _HEADER_PINS:
        raise must_be(note("settings-a-pin"))
    if value in RESERVED_PINS:
        raise RefusedError("settings-reserved-pin", pin=value, use=RESERVED_PINS[value], **_FROM_CALLER)
    return value


def _text(value: str) -> str:
    if re.search(r"[\x00-\x1f]", value):
        raise RefusedError("settings-control-character", **_FROM_CALLER)
    return value


def _picture_size(value: object) -> tuple[int, int] | None:
    written = value.strip().lower() if isinstance(value, str) else ""
    if written == "auto":
        return None
    sides = re.fullmatch(r"([0-9]{3,4})\s*[x×]\s*([0-9]{3,4})", written)
    if not sides or not all(320 <= int(side) <= 8192 for side in sides.groups()):
        raise must_be(note("settings-a-size"))
    return int(sides[1]), int(sides[2])


def _written_as(shape: object) -> GetPydanticSchema:
    return GetPydanticSchema(lambda _, schema_of: schema_of(shape))


def _fitted(pins: Mapping[str, int | None]) -> Mapping[str, int]:
    return MappingProxyType({part: pin for part, pin in pins.items() if pin is not None})


def _from_folder(paths: Mapping[str, str], facts: ValidationInfo) -> Mapping[str, Path]:
    folder = Path(facts.context or ".")
    return MappingProxyType({name: (folder / path).absolute() for name, path in paths.items() if path})


Text = Annotated[StrictStr, AfterValidator(_text)]
Pin = Annotated[int | None, PlainValidator(_pin)]
PictureSize = Annotated[tuple[int, int] | None, PlainValidator(_picture_size)]
"""None for "auto"."""
FittedPins = Annotated[Mapping[str, int], _written_as(dict[str, Pin]), AfterValidator(_fitted)]
"""The parts set to "none" are left out."""
PathsByName = Annotated[Mapping[str, Path], _written_as(dict[str, Text]), AfterValidator(_from_folder)]
"""Relative to the settings file's folder. Empty ones are left out."""
