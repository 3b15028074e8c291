"""The kinds of value that a setting can take, as pydantic types.

A refusal is worded to follow the setting's key. With `must_be`, the value that was given follows it in turn.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, GetPydanticSchema, PlainValidator, StrictStr, ValidationInfo
from pydantic_core import PydanticCustomError

RESERVED_PINS = {
    **dict.fromkeys((0, 1), "a HAT's memory"),
    **dict.fromkeys((2, 3), "I2C"),
    **dict.fromkeys((14, 15), "the serial console"),
}
_HEADER_PINS = range(28)


def must_be(expected: str) -> PydanticCustomError:
    return PydanticCustomError("setting", "must be {expected}", {"expected": expected})


def _among(allowed: range | tuple[int, ...], expected: str) -> AfterValidator:
    def check(value: int) -> int:
        if value not in allowed:
            raise must_be(expected)
        return value

    return AfterValidator(check)


def between(least: int, most: int) -> AfterValidator:
    """Unlike pydantic's own bounds, a refusal names both ends."""
    return _among(range(least, most + 1), f"from {least} to {most}")


def one_of(*allowed: int) -> AfterValidator:
    """Unlike a Literal, this does not take false for 0."""
    return _among(allowed, " or ".join(map(str, allowed)))


def _pin(value: object) -> int | None:
    if isinstance(value, str) and value.lower() == "none":
        return None
    if type(value) is not int or value not in _HEADER_PINS:
        raise must_be('a GPIO number from 4 to 27 with no quotes, or "none"')
    if value in RESERVED_PINS:
        raise ValueError(f"is on GPIO {value}, which is reserved for {RESERVED_PINS[value]}. Choose another.")
    return value


def _text(value: str) -> str:
    if re.search(r"[\x00-\x1f]", value):
        raise ValueError("holds a control character. Put a path with backslashes in 'single quotes'.")
    return value


def _picture_size(value: object) -> tuple[int, int] | None:
    written = value.strip().lower() if isinstance(value, str) else ""
    if written == "auto":
        return None
    sides = re.fullmatch(r"([0-9]{3,4})\s*[x×]\s*([0-9]{3,4})", written)
    if not sides or not all(320 <= int(side) <= 8192 for side in sides.groups()):
        raise must_be('"auto", or a width and a height from 320 to 8192 such as "3840x2160"')
    return int(sides[1]), int(sides[2])


def _written_as(shape: object) -> GetPydanticSchema:
    return GetPydanticSchema(lambda _, schema_of: schema_of(shape))


def _fitted(pins: Mapping[str, int | None]) -> Mapping[str, int]:
    return MappingProxyType({part: pin for part, pin in pins.items() if pin is not None})


def _from_folder(paths: Mapping[str, str], facts: ValidationInfo) -> Mapping[str, Path]:
    folder = Path(facts.context or ".")
    return MappingProxyType({name: (folder / path).absolute() for name, path in paths.items() if path})


ANY_CASE = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
Text = Annotated[StrictStr, AfterValidator(_text)]
Pin = Annotated[int | None, PlainValidator(_pin)]
PictureSize = Annotated[tuple[int, int] | None, PlainValidator(_picture_size)]
"""None for "auto"."""
FittedPins = Annotated[Mapping[str, int], _written_as(dict[str, Pin]), AfterValidator(_fitted)]
"""The parts set to "none" are left out."""
PathsByName = Annotated[Mapping[str, Path], _written_as(dict[str, Text]), AfterValidator(_from_folder)]
"""Relative to the settings file's folder. Empty ones are left out."""
