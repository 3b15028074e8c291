"""What passes between the referee and whoever watches the table."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from tabletop.vision.die import Die

Hands = tuple[tuple[str, int], ...]
"""The players who have dice, in turn order, with how many."""

Source = Literal["camera", "photo", "player"]


@dataclass(frozen=True)
class Reading:
    """A die in play. Its id holds for the whole reveal. The journal stores these fields by name."""

    id: int
    die: Die
    owner: str | None = None
    misfit: bool = False
    """It is one too many for its hand."""
    source: Source = "camera"


def numbered(dice: Iterable[Die]) -> tuple[Reading, ...]:
    """The dice of one photograph, all taken to be in play."""
    return tuple(Reading(number, die, source="photo") for number, die in enumerate(dice, 1))


@dataclass(frozen=True)
class RoundContext:
    """What the watcher must know of the game."""

    roll: tuple[int, int]
    """Differs for every roll of every game."""
    hands: Hands
    bids: int = 0
    called: bool = False
    resumed: int = 0
    """Goes up when the table tells the camera to read again."""
    vouched: int = 0
    """Goes up when the table says that the doubted dice are in play."""
    denied: int = 0
    """Goes up when the table says that they are not."""

    @property
    def in_play(self) -> int:
        return sum(dice for _, dice in self.hands)


@dataclass(frozen=True)
class Report:
    """What the watcher saw. With no call open it holds no dice, so that nothing hidden can leak."""

    context: RoundContext
    readings: tuple[Reading, ...] = ()
    """Hand by hand, in the order in which the cups came up."""
    waited: bool = False
    """No die has come up for so long that it is time to ask."""
    closed: bool = False
    """The dice have been scooped; `readings` are as they lay."""
    doubted: tuple[Reading, ...] = ()
    """Dice in the open that would make up one hand, but were not seen to come from under a cup."""
    uncalled: bool = False
    """Most dice lie in the open and no call is logged."""
    paused: bool = False
    """No die has come up for a moment, so a verdict on part of the table cuts no lift short."""
