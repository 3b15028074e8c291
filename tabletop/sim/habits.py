"""How one table differs from the next."""

from __future__ import annotations

import random
from dataclasses import dataclass
from typing import Literal, get_args

from tabletop.sim.mount import Holding

Aside = Literal["down", "up", "on-its-side", "held", "off"]
"""Where a lifted cup goes: beside the dice in one of three ways, kept in the hand, or off the table."""
Lost = Literal["middle", "beside", "off"]
"""Where a lost die is kept."""


@dataclass(frozen=True)
class Habits:
    """The defaults are a tidy table under a steady camera. Numbers are chances, for each round or each player."""

    alike: bool = False
    """Everybody has the same white dice and the same cup."""
    camera: Holding = "fixed"
    nudges: float = 0
    flicker: bool = False
    lost: tuple[Lost, ...] = ("middle",)
    """Each player picks one of these for the night, and one of `aside` at each lift."""
    aside: tuple[Aside, ...] = ("down",)
    wander: float = 0.4
    """By about how many die edges a cup misses its usual place."""
    clutter: bool = False
    """Drinks and the panel stand on the table."""
    restless: float = 0
    """Hands rest on the table and on cups, and people peek, gesture, point, lean in and fiddle with lost dice."""
    in_turn: float = 0
    sliding: float = 0
    """A cup is dragged forward before it is lifted."""
    pushing: float = 0
    stacking: float = 0
    late_press: float = 0
    """The cups come up before the call is pressed."""
    last_bid_only: bool = False

    @classmethod
    def random(cls, seed: int) -> Habits:
        rng = random.Random(seed)
        return cls(
            alike=rng.random() < 0.4,
            camera=rng.choices(get_args(Holding), (6, 3, 1))[0],
            nudges=rng.choice((0, 0, 0, 0.25)),
            flicker=rng.random() < 0.25,
            lost=rng.choice((("middle",), ("beside",), ("beside",), ("off",), get_args(Lost))),
            aside=tuple(rng.sample(get_args(Aside), rng.randint(2, 5))),
            wander=rng.uniform(0.3, 1),
            clutter=rng.random() < 0.8,
            restless=rng.uniform(0.3, 0.9),
            in_turn=rng.choice((0, 0.3, 1)),
            pushing=rng.choice((0, 0.4, 0.8)),
            stacking=0.06,
            late_press=rng.choice((0.2, 0.5, 0.8)),
            last_bid_only=rng.random() < 0.3,
            sliding=rng.choice((0, 0, 0.15)),
        )
