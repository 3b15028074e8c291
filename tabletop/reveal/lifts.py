"""Dice that came into view at one place and time, with the evidence that a cup came off them."""

from __future__ import annotations

import statistics
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache

import cv2
import numpy as np

from tabletop.arrays import Array
from tabletop.reveal import thresholds as t
from tabletop.reveal.identity import Followed
from tabletop.reveal.tracks import Track
from tabletop.vision.die import Die


def radius(dice: Sequence[Followed]) -> float:
    """In edges, of the circle round the places where these first lay."""
    places = np.array([(die.first.place.real, die.first.place.imag) for die in dice], np.float32)
    return float(cv2.minEnclosingCircle(places)[1]) * len(dice) / sum(die.first.die.size for die in dice)


@cache
def size_weights(held: int, most: int) -> Array:
    """For a hand of `held` dice that shows none, one, and so on up to `most`."""
    off = np.arange(most + 1) - held
    weights = np.where(off < 0, t.ONE_SHORT * t.EACH_FURTHER ** (-off - 1.0), t.ONE_LONG ** np.abs(off))
    return np.asarray(np.where(off == 0, 1, weights) * (np.arange(most + 1) > 0))


@lru_cache(4096)
def _by_number(chances: tuple[float, ...]) -> Array:
    numbers = np.ones(1)
    for chance in chances:
        numbers = np.convolve(numbers, (1 - chance, chance))
    return numbers


@lru_cache(1024)
def _belonging(chances: tuple[float, ...], held: int) -> tuple[float, ...]:
    weights, found = size_weights(held, len(chances)), []
    for number, chance in enumerate(chances):
        others = _by_number(chances[:number] + chances[number + 1 :])
        with_it = chance * others @ weights[1:]
        found.append(float(with_it / (with_it + (1 - chance) * others @ weights[:-1])))
    return tuple(found)


@dataclass(eq=False)
class Lift:
    core: list[Followed]
    """The dice that appeared together."""
    came: float
    members: dict[Followed, float] = field(default_factory=dict)
    """Those and any others that may belong, each with the odds that it does, whatever size the hand should be."""
    odds: float = 0
    """That these are a hand of this roll, whoever's and whatever size it should be."""
    with_a_lost_die: bool = False
    """One more came up with them, and is taken for a lost die."""
    crowded_out: bool = False
    """A likelier hand lies too close for this to be another."""

    @cached_property
    def middle(self) -> complex:
        return sum(die.first.place for die in self.core) / len(self.core)

    @cached_property
    def dragged_from(self) -> set[complex]:
        """Where the cups stood that may have been dragged here."""
        return {cup.place for die in self.core for cup, chance in die.first.dragged_from.items() if chance}

    @cached_property
    def stood_at(self) -> complex:
        """Where its cup stood during the bidding, if just one may have been dragged here."""
        cups = self.dragged_from
        one_cup = cups and max(abs(a - b) for a in cups for b in cups) < t.UNDER_THE_CUP * self.edge
        return sum(cups) / len(cups) if one_cup and self.put_down else self.middle

    @cached_property
    def edge(self) -> float:
        return sum(die.first.die.size for die in self.core) / len(self.core)

    @cached_property
    def put_down(self) -> bool:
        return 2 * sum(die.first.put_down for die in self.core) > len(self.core)

    @cached_property
    def cup(self) -> float:
        return max(die.first.cup for die in self.core)

    @cached_property
    def dragged_cup(self) -> float:
        return min(die.first.dragged_cup for die in self.core)

    @cached_property
    def cup_beside(self) -> float:
        return statistics.median(die.first.cup_beside for die in self.core)

    @cached_property
    def seat_cleared(self) -> bool:
        return 2 * sum(die.first.seat_cleared for die in self.core) >= len(self.core)

    @cached_property
    def cup_glimpsed(self) -> bool:
        return any(die.first.under_the_foot for die in self.core)

    @cached_property
    def cup_set_aside(self) -> bool:
        return any(die.first.cup_set_aside for die in self.core)

    @cached_property
    def covered(self) -> bool:
        """Whether something had lain where it came up, for longer than a fist that rattles dice."""
        return any(die.first.covered_for > t.SHAKE_S for die in self.core)

    @property
    def among_lost_dice(self) -> bool:
        return 2 * sum(die.first.among_lost_dice for die in self.core) >= len(self.core)

    @property
    def toyed_with(self) -> bool:
        return 2 * sum(die.first.toyed_with and not die.first.peeked_at for die in self.core) > len(self.core)

    @property
    def may_be_thrown(self) -> bool:
        return not (self.covered or self.cup_glimpsed) and self.cup < t.DRAGGED_SHARE / 2

    @property
    def from_under_nothing(self) -> bool:
        """Whether their place was seen bare, and nothing left their seat as a cup would that was dragged unseen."""
        was_bare = self.put_down or any(die.first.bare_once for die in self.core)
        return was_bare and self.may_be_thrown and not (self.seat_cleared or self.cup_set_aside)

    @property
    def may_be_paid(self) -> bool:
        """A die that is paid appears near the place that its cup has left, as a dragged one does, but later."""
        track, *others = (die.first for die in self.core)
        late = all(self.came - cup.left > t.COVERED_S for cup in track.dragged_from)
        return not others and track.put_down and late and 0 < track.cup == track.dragged_cup

    @cached_property
    def cups_beside(self) -> set[complex]:
        return {cup.place for die in self.core for cup in die.first.cups_beside | die.first.cups_not_off if cup.chance}

    @property
    def against_its_player(self) -> float:
        """The weight of the cups that stood beside it, against its being the hand of one of their players."""
        own_cup = self.cup * (2 if self.covered and not self.put_down else 1)
        return float(t.CUP_STILL_DOWN ** max(0, self.cup_beside - own_cup))

    @property
    def cup_came_off(self) -> bool:
        """Plainly, or as plainly as a dragged one can."""
        return self.cup > 0.5 or (self.cup > t.DRAGGED_SHARE / 2 and self.seat_cleared)

    @property
    def cup_still_down(self) -> bool:
        """No cup came off it, and one stood beside it."""
        return self.cup_beside - self.cup > 0.5

    @property
    def has_an_unread_die(self) -> bool:
        """Whether one that may be its own is left out, as a lost die or because it was only glimpsed."""
        return self.with_a_lost_die or any(not die.came_to_rest for die in (*self.core, *self.members))

    def came_with(self, track: Track) -> bool:
        return abs(track.came - self.came) <= t.GLIMPSE_S and self.edges_from(track.place) < 2 * t.IN_A_CUP

    def showed_earlier(self, die: Followed) -> bool:
        """Whether this die was first seen well before the lift, as a lost die is or one that was peeked at."""
        return die.first.came < self.came - t.COVERED_S

    @property
    def clear_at(self) -> float:
        """When it first lay with no finger or cup near enough to hide a die."""
        return min(die.first.clear_at for die in self.core)

    @property
    def plain(self) -> list[Followed]:
        return [die for die, odds in self.members.items() if odds > 1 and die.as_it_counts[1].probable]

    @property
    def as_read(self) -> list[Die]:
        return [die.as_it_counts[1] for die in self.plain or self.core]

    def edges_from(self, place: complex) -> float:
        return abs(self.middle - place) / self.edge

    def _chances(self) -> tuple[float, ...]:
        return tuple(odds / (1 + odds) * die.as_it_counts[1].real for die, odds in self.members.items())

    def fits(self, sizes: Collection[int]) -> dict[int, float]:
        """How well it fits a hand of each size: 1 at best."""
        numbers = _by_number(self._chances())
        return {held: float(numbers @ size_weights(held, len(numbers) - 1)) for held in sizes}

    def belonging(self, held: int) -> dict[Followed, float]:
        """The chance of each member that it is one of a hand of this size."""
        return dict(zip(self.members, _belonging(self._chances(), held), strict=True))
