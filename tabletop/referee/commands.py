"""What the table can ask of the referee besides a plain move."""

from __future__ import annotations

from dataclasses import dataclass

from tabletop.referee.moves import Arrangement, Move
from tabletop.reveal.report import Reading
from tabletop.rules import Bid, CallKind


@dataclass(frozen=True)
class Undo:
    sure: bool = False
    """The table has been shown the view's `undo_warning`, and wants to go on."""


@dataclass(frozen=True)
class Redo:
    pass


@dataclass(frozen=True)
class Arrange:
    """Changes to the table, all or none. Unlike the bare moves, they replace the earlier changes that they revise."""

    moves: tuple[Arrangement, ...]


@dataclass(frozen=True)
class AmendBid:
    """Replace the standing bid, which stays one step for undo."""

    bid: Bid


@dataclass(frozen=True)
class CorrectCall:
    """The call as it really was, whether or not one is open, with the bid that it really was on."""

    kind: CallKind
    caller: str
    bid: Bid
    bidder: str | None = None
    """One of `rules.bidders`, by default the first."""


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
    owner: str | None = None


@dataclass(frozen=True)
class SayInPlay:
    """These dice are in play, or only lie on the table."""

    ids: tuple[int, ...]
    in_play: bool


@dataclass(frozen=True)
class NameHand:
    """Whose the hand is that the camera asks about."""

    name: str


@dataclass(frozen=True)
class TrustCamera:
    """Yes, or OK, in answer to a question that takes it."""


@dataclass(frozen=True)
class Deny:
    """No, in answer to a question that takes it."""


@dataclass(frozen=True)
class Judge:
    """A photograph's dice. They settle the call, or leave it open with a question."""

    readings: tuple[Reading, ...]
    owner: str | None = None
    """Whose hand it shows. Hands add up, whereas a photograph of the whole table stands alone."""
    evidence: str | None = None
    """The name that its picture is kept under."""


Answer = TrustCamera | Deny | NameHand
Correction = CorrectDie | AddDie | SayInPlay
Command = Move | Undo | Redo | Arrange | AmendBid | CorrectCall | Correction | Answer | Judge
