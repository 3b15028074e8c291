"""Events as the journal stores them: a kind, and JSON. The kinds' names are part of the format."""

from __future__ import annotations

import json
from dataclasses import fields as fields_of
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from tabletop.referee import moves
from tabletop.referee.events import Event, Kept, Step, Undone
from tabletop.rules import Game, Verdict
from tabletop.vision.die import without_look

_KINDS: dict[str, type] = {
    "start": moves.Start,
    "direction": moves.SetDirection,
    "bid": moves.PlaceBid,
    "call": moves.MakeCall,
    "reveal": moves.ShowFaces,
    "count": moves.GiveCount,
    "counted": moves.Counted,
    "unsettled": moves.Unsettled,
    "pass": moves.Pass,
    "pass-judged": moves.JudgePass,
    "in-play": moves.InPlay,
    "round-ended": moves.EndRound,
    "missed": moves.Missed,
    "end": moves.EndNow,
    "reroll": moves.Reroll,
    "set": moves.SetHand,
    "leave": moves.Leave,
    "join": moves.Join,
    "change": moves.ChangeRules,
    "rename": moves.Rename,
    "seats": moves.Reseat,
    "undo": Undone,
    "kept": Kept,
}
_NAMES = {shape: kind for kind, shape in _KINDS.items()}
KINDS = frozenset(_KINDS)
UNRULED_DICE: tuple[type, ...] = (moves.Unsettled, moves.InPlay)
"""The moves that hold dice on which no verdict has been given."""


@cache
def _adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def _by_name(value: Any) -> dict[str, Any]:
    """One level of a dataclass. `asdict` would copy every level first, which takes longer than writing the JSON."""
    return without_look((field.name, getattr(value, field.name)) for field in fields_of(value))


def encode(event: Event) -> tuple[str, str]:
    kind = _NAMES[type(event.move if isinstance(event, Step) else event)]
    return kind, json.dumps(event, default=_by_name, separators=(",", ":"))


def decode(kind: str, text: str) -> Event:
    """Raises ValueError if this is not an event."""
    if kind not in KINDS:
        raise ValueError(f"an event is of the unknown kind {kind!r}")
    try:
        shape, fields = _KINDS[kind], json.loads(text)
        if shape in (Undone, Kept):
            event: Event = _adapter(shape).validate_python(fields)
            return event
        verdict = fields["verdict"] and _adapter(Verdict).validate_python(fields["verdict"])
        move, game = _adapter(shape).validate_python(fields["move"]), _adapter(Game).validate_python(fields["game"])
        return Step(move, game, verdict, fields["evidence"], bool(fields.get("with_call")))
    except (KeyError, TypeError) as error:
        raise ValueError(f"a stored {kind!r} event is malformed") from error
