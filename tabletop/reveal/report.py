"""What passes between the referee and whoever watches the table."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from tabletop.vision.die import Die

Hands = tuple[tuple[str, int], ...]
"""The players who have dice, in turn order, with how many."""


@dataclass(frozen=True)
class Reading:
    """A live die. Its id holds for as long as it lies still."""

    id: int
    die: Die
    owner: str | None = None
    misfit: bool = False
    """It belongs in nobody's hand, going by the seats' colours."""


def numbered(dice: Iterable[Die]) -> tuple[Reading, ...]:
    """The dice of one photograph, all taken to be in play."""
    return tuple(Reading(number, die) for number, die in enumerate(dice, 1))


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
    """Goes up when the table says that the dice of unknown past are in play."""

    @property
    def in_play(self) -> int:
        return sum(dice for _, dice in self.hands)


@dataclass(frozen=True)
class Report:
    """What the watcher saw. With no call open it holds no dice, so that nothing hidden can leak."""

    context: RoundContext
    readings: tuple[Reading, ...] = ()
    waited: bool = False
    """Nothing has changed for a while, so it is time to rule on what there is, or to ask."""
    closed: bool = False
    """The dice have been scooped or covered; `readings` are as they lay."""
    unvouched: int = 0
    """Dice of unknown past that would exactly make up the number."""
    uncalled: bool = False
    """Most dice lie in the open and no call is logged."""
