"""A profile of the table's dice as bytes: JSON with a version. It holds no picture and no roll."""

from __future__ import annotations

from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tabletop.arrays import Array
from tabletop.notes import TabletopError
from tabletop.vision.dice_sets import MOST_COLOURS, MOST_VIEWS, DiceSet, View
from tabletop.vision.die import Colour, same_colours
from tabletop.vision.examples import NO_DIE, Example
from tabletop.vision.look import EMBLEM, RINGS, SPOKES
from tabletop.vision.profile import MOST_EXAMPLES, MOST_SETS, DiceProfile

MOST_BYTES = 400_000
"""A full profile is a little smaller."""

_Pattern = Annotated[bytes, Field(min_length=RINGS * SPOKES, max_length=RINGS * SPOKES)]
_Count = Annotated[float, Field(ge=0, le=100)]
_Face = Annotated[int, Field(ge=1, le=6)]


class ProfileError(TabletopError):
    """The bytes are not a profile that this version can use."""


class _Stored(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", allow_inf_nan=False)


class _View(_Stored):
    pattern: _Pattern
    answer: _Face | None


class _Set(_Stored):
    colours: list[Colour] = Field(min_length=1, max_length=MOST_COLOURS)
    tally: list[_Count] = Field(min_length=EMBLEM, max_length=EMBLEM)
    views: list[_View] = Field(max_length=MOST_VIEWS)
    answer: _Face | None
    taken_for: _Face | None


class _Emblem(_Stored):
    """Version 1 has these in place of sets: a design, the colours that bear it, and their pipped ones and sixes."""

    patterns: list[_Pattern] = Field(min_length=1, max_length=10)
    colours: list[Colour] = Field(min_length=1, max_length=12)
    ones: _Count
    sixes: _Count
    answer: _Face | None


class _Example(_Stored):
    colour: Colour
    kind: int = Field(ge=NO_DIE, le=EMBLEM)
    pattern: _Pattern
    told: bool
    agreed: bool = False


class _Profile(_Stored):
    version: Literal[1, 2]
    sets: list[_Set] = Field(default=[], max_length=MOST_SETS)
    emblems: list[_Emblem] = Field(default=[], max_length=16, exclude=True)
    examples: list[_Example] = Field(max_length=MOST_EXAMPLES)


def _packed(pattern: Array) -> bytes:
    return bytes(np.rint(pattern * 127 / (np.abs(pattern).max() + 1e-9)).astype(np.int8).tobytes())


def _unpacked(packed: bytes) -> Array:
    pattern = np.frombuffer(packed, np.int8).reshape(RINGS, SPOKES).astype(np.float32)
    return np.asarray(pattern / (np.linalg.norm(pattern) + 1e-6))


def _set(stored: _Set) -> DiceSet:
    views = tuple(View(_unpacked(view.pattern), view.answer) for view in stored.views)
    return DiceSet(tuple(stored.colours), np.array(stored.tally), views, stored.answer, stored.taken_for)


def _from_version_1(emblems: list[_Emblem]) -> list[DiceSet]:
    """A set for each colour. Faces that were not tallied are taken to have turned up as often as those that were."""
    sets: list[DiceSet] = []
    answered_last = sorted(emblems, key=lambda emblem: emblem.answer is not None)
    for colour in (colour for emblem in answered_last for colour in emblem.colours):
        if same_colours([colour], [own.colours[0] for own in sets]).any():
            continue
        borne = [emblem for emblem in answered_last if same_colours([colour], emblem.colours).any()]
        ones, sixes = max(emblem.ones for emblem in borne), max(emblem.sixes for emblem in borne)
        each, share = max(ones, sixes, 1), max(1, MOST_VIEWS // len(borne))
        views = [View(_unpacked(packed), emblem.answer) for emblem in borne for packed in emblem.patterns[-share:]]
        tally = np.array([ones, each, each, each, each, sixes, each])
        sets.append(DiceSet((colour,), tally, tuple(views[-MOST_VIEWS:]), borne[-1].answer))
    return sorted(sets, key=lambda own: own.answer is not None)


def to_bytes(profile: DiceProfile) -> bytes:
    sets = [
        _Set(
            colours=list(own.colours),
            tally=own.tally.round(3).tolist(),
            views=[_View(pattern=_packed(view.pattern), answer=view.answer) for view in own.views],
            answer=own.answer,
            taken_for=own.taken_for,
        )
        for own in profile.sets
    ]
    examples = [
        _Example(colour=e.colour, kind=e.kind, pattern=_packed(e.pattern), told=e.told, agreed=e.agreed)
        for e in profile.examples
    ]
    return _Profile(version=2, sets=sets, examples=examples).model_dump_json().encode()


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
    examples = (Example(e.colour, e.kind, _unpacked(e.pattern), e.told, e.agreed) for e in stored.examples)
    return DiceProfile((*_from_version_1(stored.emblems), *map(_set, stored.sets))[-MOST_SETS:], tuple(examples))
