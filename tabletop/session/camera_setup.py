"""What passes between the page and the camera while the owner aims and calibrates it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from tabletop.reveal.layout import Zone
from tabletop.rules import Note


@dataclass(frozen=True)
class Choices:
    """What the owner says at a calibration. What is not said is kept from the calibration before."""

    emblem: int | Literal["keep"] | None = "keep"
    """The face that a picture stands for, or None to have it found in play."""
    discard_zone: Zone | Literal["keep"] | None = "keep"


@dataclass(frozen=True)
class SeatInView:
    area: Zone
    """Where its dice may fall, which may reach beyond the picture."""
    inside: bool


@dataclass(frozen=True)
class Aim:
    """How the camera hangs at this moment, over a die at every seat. It holds no die's face."""

    seats: tuple[SeatInView, ...]
    die_px: int | None
    large_enough: bool
    advice: tuple[Note, ...]
    """Empty when there is nothing to change."""
    emblem: int | None
    discard_zone: Zone | None
    """These two are what a calibration would keep."""
