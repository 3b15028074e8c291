"""What the table can ask of the referee besides a plain move."""

from __future__ import annotations

from dataclasses import dataclass

from tabletop.referee.moves import Move
from tabletop.reveal.report import Reading
from tabletop.rules import Bid, CallKind


@dataclass(frozen=True)
class Undo:
    pass


@dataclass(frozen=True)
class AmendBid:
    """Replace the standing bid, which stays one step for undo."""

    bid: Bid


@dataclass(frozen=True)
class CorrectCall:
    """The call as it really was, whether or not one is open, catching up on the bid if that differs."""

    kind: CallKind
    caller: str
    bid: Bid


@dataclass(frozen=True)
class CorrectDie:
    """A die's real face, or None if it is no die. After a verdict, the verdict is judged again."""

    id: int
    face: int | None


@dataclass(frozen=True)
class AddDie:
    """A die that the camera missed, with its place in the picture if known."""

    face: int
    x: float = -1
    y: float = -1


@dataclass(frozen=True)
class TrustCamera:
    """OK, in answer to a question that offers it: let the camera rule again."""


@dataclass(frozen=True)
class Judge:
    """Settle the call on these dice and no others, or leave it open with a question."""

    readings: tuple[Reading, ...]
    decided_s: float | None = None
    unvouched: int = 0


Command = Move | Undo | AmendBid | CorrectCall | CorrectDie | AddDie | TrustCamera | Judge
