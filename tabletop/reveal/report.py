"""What passes between the referee and whoever watches the table."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from tabletop.vision.die import Die

Hands = tuple[tuple[str, int], ...]
"""The players who have dice, in turn order, with how many."""

Source = Literal["camera", "photo", "player", "computer"]


@dataclass(frozen=True)
class Reading:
    """A die in play. Its id holds for the whole reveal. The journal stores these fields by name."""

    id: int
    die: Die
    owner: str | None = None
    misfit: bool = False
    """It is one too many for its hand."""
    source: Source = "camera"
    in_play: float = 1.0
    """The chance that, if it is a die at all, it was under a cup in this roll."""
    cocked: bool = False
    """It does not lie flat, so its chances say nothing yet."""


def numbered(dice: Iterable[Die]) -> tuple[Reading, ...]:
    """The dice of one photograph, all taken to be in play."""
    return tuple(Reading(number, die, source="photo") for number, die in enumerate(dice, 1))


DoubtKind = Literal["last-reveal", "whose-hand", "who-lost"]


@dataclass(frozen=True)
class Doubt:
    """Something that only the table can tell the watcher. It stands for as long as reports carry it.

    - last-reveal: is the open call about these dice, which were shown before the last shake? Yes or no.
    - whose-hand: whose are these dice, which have lain in the open? A name.
    - who-lost: a reveal ended with no verdict, and the camera cannot work it out. No `Answer` is needed: the table says
      who lost or gained a die, or that the round was rolled again. With two players left this asks who won.
    """

    id: int
    kind: DoubtKind
    dice: tuple[Reading, ...] = ()


@dataclass(frozen=True)
class Answer:
    doubt: int
    """The id of the doubt."""
    reply: bool | str


@dataclass(frozen=True)
class Unsettled:
    """A reveal that is over and has no verdict. The cups have been shaken since, or its dice scooped."""

    bids: int
    """How many of the logged bids were made in that round. Any others belong to the round after it."""
    dice: tuple[Reading, ...] = ()
    """Every die as it lay, if all were seen."""
    player: str | None = None
    change: int = 0
    """Who lost (-1) or gained (1) a die by it, once the camera has worked that out."""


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
    answers: tuple[Answer, ...] = ()
    """The table's answers to doubts in this game, oldest first."""

    @property
    def in_play(self) -> int:
        return sum(dice for _, dice in self.hands)


@dataclass(frozen=True)
class Report:
    """What the watcher saw. With no call open it holds dice only once every cup is up, so nothing hidden can leak."""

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
    tally: tuple[Reading, ...] = ()
    """Every die in play, each one sure, once all lie in the open with no call. It lasts until the next shake."""
    unsettled: Unsettled | None = None
    """The round that the referee still takes to be running. While a call is open, this says that the call is not that
    round's but the next one's, and `readings` are the next one's dice. A late call gets that round's own dice as
    `readings`, with `closed`, and this is None."""
    doubt: Doubt | None = None
