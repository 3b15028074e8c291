"""A profile of the table's dice as bytes: JSON with a version. It holds no picture and no roll."""

from __future__ import annotations

from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tabletop.arrays import Array
from tabletop.notes import TabletopError
from tabletop.vision.die import Colour
from tabletop.vision.emblems import MOST_COLOURS, MOST_PATTERNS, Emblem
from tabletop.vision.examples import NO_DIE, Example
from tabletop.vision.look import EMBLEM, RINGS, SPOKES
from tabletop.vision.profile import MOST_EMBLEMS, MOST_EXAMPLES, DiceProfile

MOST_BYTES = 400_000
"""A full profile is a little smaller."""

_Pattern = Annotated[bytes, Field(min_length=RINGS * SPOKES, max_length=RINGS * SPOKES)]
_Count = Annotated[float, Field(ge=0, le=100)]


class ProfileError(TabletopError):
    """The bytes are not a profile that this version can use."""


class _Stored(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", allow_inf_nan=False)


class _Emblem(_Stored):
    patterns: list[_Pattern] = Field(min_length=1, max_length=MOST_PATTERNS)
    colours: list[Colour] = Field(min_length=1, max_length=MOST_COLOURS)
    ones: _Count
    sixes: _Count
    answer: Annotated[int, Field(ge=1, le=6)] | None


class _Example(_Stored):
    colour: Colour
    kind: int = Field(ge=NO_DIE, le=EMBLEM)
    pattern: _Pattern
    told: bool
    agreed: bool = False


class _Profile(_Stored):
    version: Literal[1]
    emblems: list[_Emblem] = Field(max_length=MOST_EMBLEMS)
    examples: list[_Example] = Field(max_length=MOST_EXAMPLES)


def _packed(pattern: Array) -> bytes:
    return bytes(np.rint(pattern * 127 / (np.abs(pattern).max() + 1e-9)).astype(np.int8).tobytes())


def _unpacked(packed: bytes) -> Array:
    pattern = np.frombuffer(packed, np.int8).reshape(RINGS, SPOKES).astype(np.float32)
    return np.asarray(pattern / (np.linalg.norm(pattern) + 1e-6))


def to_bytes(profile: DiceProfile) -> bytes:
    emblems = [
        _Emblem(
            patterns=[_packed(pattern) for pattern in emblem.patterns],
            colours=list(emblem.colours),
            ones=emblem.ones,
            sixes=emblem.sixes,
            answer=emblem.answer,
        )
        for emblem in profile.emblems
    ]
    examples = [
        _Example(colour=e.colour, kind=e.kind, pattern=_packed(e.pattern), told=e.told, agreed=e.agreed)
        for e in profile.examples
    ]
    return _Profile(version=1, emblems=emblems, examples=examples).model_dump_json().encode()


def from_bytes(data: bytes) -> DiceProfile:
    """Raises ProfileError. A profile is soon learnt again, so the caller can go on with an empty one."""
    if len(data) > MOST_BYTES:
        raise ProfileError(f"The profile of the dice has {len(data):,} bytes, and the most is {MOST_BYTES:,}.")
    try:
        stored = _Profile.model_validate_json(data)
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["loc"] == ("version",) and fault["type"] != "missing":
            raise ProfileError("The profile of the dice was written by another version of Tabletop.") from error
        raise ProfileError(f"The profile of the dice is damaged: {fault['msg']}.") from error
    emblems = (
        Emblem(np.array([_unpacked(packed) for packed in e.patterns]), tuple(e.colours), e.ones, e.sixes, e.answer)
        for e in stored.emblems
    )
    examples = (Example(e.colour, e.kind, _unpacked(e.pattern), e.told, e.agreed) for e in stored.examples)
    return DiceProfile(tuple(emblems), tuple(examples))
