"""The moves: each is one statement of a game record, one event in the journal and one step for undo.

The journal stores these fields by name, so they are part of its format.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from tabletop.reveal.report import Reading
from tabletop.rules import Bid, CallKind, Direction, Level, Rules


@dataclass(frozen=True)
class Start:
    """A new game."""

    names: tuple[str, ...]
    rules: Rules = field(default_factory=Rules)
    dice: tuple[int, ...] | None = None
    starter: str | None = None
    computers: tuple[Level | None, ...] | None = None
    """For each name, the level of the computer that plays it, or None for a person."""


@dataclass(frozen=True)
class SetDirection:
    direction: Direction


@dataclass(frozen=True)
class PlaceBid:
    bid: Bid
    by: str | None = None
    """Named to catch up on unlogged bids."""
    presumed: bool = False
    """It followed a round whose loser was not known. So `by` is only who seemed to be on turn, and the move is taken
    whatever that round did to the hands and to palifico."""


@dataclass(frozen=True)
class Pass:
    by: str | None = None
    presumed: bool = False
    """Both as for a bid."""


@dataclass(frozen=True)
class MakeCall:
    kind: CallKind
    caller: str | None = None
    logged: tuple[PlaceBid | Pass, ...] | None = field(default=None, compare=False)
    """The round as it was logged, if this call mended it. A correction of the call starts from there again."""
    presumed: bool = False
    """As for a bid, though the caller is known."""


@dataclass(frozen=True)
class ShowFaces:
    """Settle the call by every die in play, or a doubted pass by the passer's."""

    faces: tuple[int, ...]


@dataclass(frozen=True)
class GiveCount:
    """Settle the call by the number of matching dice."""

    count: int
    unseen: int = 0
    """How many dice in play the count leaves out, since they could not change the verdict."""
    dice: tuple[Reading, ...] = ()
    """Those of computer players, which the count includes."""


@dataclass(frozen=True)
class JudgePass:
    """Settle a doubted pass by the table's word."""

    true: bool


@dataclass(frozen=True)
class EndRound:
    """A player loses or gains a die by a call that nobody logged."""

    name: str
    change: Literal[-1, 1]
    dice: tuple[Reading, ...] = ()
    """As they lay, if all were seen."""
    by_camera: bool = False


@dataclass(frozen=True)
class Missed:
    """A round ended, and nobody has said how. No hand changes."""


@dataclass(frozen=True)
class EndNow:
    """The table stops the game, and is placed by the dice held."""


@dataclass(frozen=True)
class Counted:
    """The camera settled the call."""

    count: int
    """The dice that surely match. It means nothing for a doubted pass."""
    unseen: int
    """How many dice in play were hidden or in doubt."""
    dice: tuple[Reading, ...]
    decided_s: float | None = None
    doubtful: tuple[int, ...] = ()
    """The ids of the dice that are among the unseen, since it is not sure whether they match."""


@dataclass(frozen=True)
class Unsettled:
    """Dice that the table gave by a photograph or a correction. A verdict on them is a step of its own."""

    dice: tuple[Reading, ...] = ()
    """For a correction, every die that was known, with the corrected or added one last."""
    owner: str | None = None
    """Whose hand the photograph shows, if not the whole table."""
    correction: bool = False
    was: int | None = None
    """The face that a corrected die was read as."""


@dataclass(frozen=True)
class InPlay:
    """The table's word on whether these dice of the open call are in play."""

    dice: tuple[Reading, ...]
    in_play: bool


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
    computer: Level | None = None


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

Settlement = ShowFaces | GiveCount | Counted | JudgePass | EndRound
"""What gives a verdict."""

Move = Start | PlaceBid | Pass | MakeCall | Unsettled | InPlay | Settlement | Reroll | Missed | EndNow | Arrangement
