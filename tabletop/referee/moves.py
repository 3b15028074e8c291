"""The moves: each is one statement of a game record, one event in the journal and one step for undo.

The journal stores these fields by name, so they are part of its format.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from tabletop.reveal.report import Reading
from tabletop.rules import Bid, CallKind, Direction, Rules


@dataclass(frozen=True)
class Start:
    """A new game."""

    names: tuple[str, ...]
    rules: Rules = field(default_factory=Rules)
    dice: tuple[int, ...] | None = None
    starter: str | None = None


@dataclass(frozen=True)
class SetDirection:
    direction: Direction


@dataclass(frozen=True)
class PlaceBid:
    bid: Bid
    by: str | None = None
    """Named to catch up on unlogged bids."""


@dataclass(frozen=True)
class MakeCall:
    kind: CallKind
    caller: str | None = None


@dataclass(frozen=True)
class ShowFaces:
    """Settle the call by every die in play."""

    faces: tuple[int, ...]


@dataclass(frozen=True)
class GiveCount:
    """Settle the call by the number of matching dice."""

    count: int
    unseen: int = 0
    """How many dice in play the count leaves out, since they could not change the verdict."""


@dataclass(frozen=True)
class Counted:
    """The camera settled the call."""

    count: int
    unseen: int
    dice: tuple[Reading, ...]
    decided_s: float | None = None


@dataclass(frozen=True)
class Unsettled:
    """Dice that the table gave by a photograph or a correction. A verdict on them is a step of its own."""

    dice: tuple[Reading, ...] = ()
    """For a correction, every die that was known, with the corrected or added one last."""
    owner: str | None = None
    """Whose hand the photograph shows, if not the whole table."""
    correction: bool = False


@dataclass(frozen=True)
class Reroll:
    pass


@dataclass(frozen=True)
class SetHand:
    name: str
    dice: int


@dataclass(frozen=True)
class Leave:
    name: str


@dataclass(frozen=True)
class Join:
    name: str
    dice: int
    after: str


@dataclass(frozen=True)
class ChangeRules:
    settings: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Rename:
    name: str
    new_name: str


@dataclass(frozen=True)
class Reseat:
    names: tuple[str, ...]


Arrangement = SetDirection | SetHand | Leave | Join | ChangeRules | Rename | Reseat
"""What the table settles for itself, as against the play of a round."""

Move = Start | PlaceBid | MakeCall | ShowFaces | GiveCount | Counted | Unsettled | Reroll | Arrangement
