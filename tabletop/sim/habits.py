"""How one table differs from the next."""

from __future__ import annotations

import random
from dataclasses import dataclass
from typing import Literal, get_args

from tabletop.sim.figures import Make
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
    cups: tuple[Make, ...] = ("plain",)
    """Each player has one of these."""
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
    pushing: float = 0
    stacking: float = 0
    wandering: float = 0
    """A cup is slammed down somewhere new."""
    dragged: float = 0
    """A cup is slid over the table with its dice before it is lifted."""
    quick: float = 0
    """The table counts at a glance, and scoops within two seconds."""
    gathered: float = 0
    """Everybody pushes their matching dice to one place in the middle."""
    spilt: float = 0
    """A die escapes the slam, so its owner lifts the cup, gathers the dice and shakes again."""
    cocked: float = 0
    """A die stands on an edge, and tips flat after the lift."""
    toying: float = 0
    """Somebody who is out throws their lost dice."""
    long_bidding: float = 0
    """The bidding takes a minute or two."""
    late_press: float = 0
    """The cups come up before the call is pressed."""
    very_late_press: float = 0
    """The table counts by eye, and presses the call only after the scoop or after the next shake."""
    unlogged: float = 0
    """Nothing is pressed in a round. The first round is always logged."""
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
            dragged=rng.choice((0, 0, 0.15, 0.4)),
            cups=rng.choice((*((make,) for make in get_args(Make)), get_args(Make))),
            wandering=rng.choice((0, 0, 0.15, 0.5)),
            quick=rng.choice((0, 0.2, 0.7)),
            gathered=rng.choice((0, 0, 0.4)),
            spilt=rng.choice((0, 0.05, 0.2)),
            cocked=rng.choice((0, 0.05, 0.2)),
            toying=rng.choice((0, 0, 0.5)),
            long_bidding=0.01,
            very_late_press=rng.choice((0, 0, 0.1)),
            unlogged=rng.choices((0, 0.2, 1), (6, 3, 1))[0],
        )
