"""The statements of a record that are not simply the referee's commands."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from tabletop.referee import commands, moves

Zone = tuple[float, float, float, float]


@dataclass(frozen=True)
class Heading:
    """`players`, `rules`, `dice`, `starter` or `computers`: it gives one field of the game's Start."""

    keyword: str
    field: str
    value: Any


@dataclass(frozen=True)
class Photo:
    path: str
    die_px: float | None = None
    emblem: int | None = 1
    seat: int | None = None
    """The place in the list of players, from 1, of the one whose hand it shows."""


@dataclass(frozen=True)
class Video:
    path: str
    at: float
    die_px: float | None = None
    emblem: int | None = 1


@dataclass(frozen=True)
class Film:
    path: str
    die_px: float | None = None
    emblem: int | None = 1
    fps: float | None = None
    play_area: Zone | None = None
    discard_zone: Zone | None = None
    reference: str | None = None
    """The path of a picture of the table as it was when the zones were drawn."""


@dataclass(frozen=True)
class Recount:
    count: int
    unseen: int = 0


@dataclass(frozen=True)
class AboutDie:
    """The table's word on one die. A die is known by its place in the picture, since its id differs from run to run."""

    word: int | Literal["none", "in", "out"]
    """Its face, that it is no die, or that it is or is not in play."""
    x: float = -1
    y: float = -1
    owner: str | None = None


@dataclass(frozen=True)
class Holds:
    """A computer player's dice in this roll."""

    name: str
    faces: tuple[int, ...]


@dataclass(frozen=True)
class At:
    """A statement that is made so many seconds into the film."""

    time: float
    statement: Statement


Statement = (
    Heading | Photo | Video | Film | At | Recount | AboutDie | Holds | commands.Undo | commands.Answer | moves.Move
)
