"""Dice that came into view at one place and time, with the evidence that a cup came off them."""

from __future__ import annotations

import math
import statistics
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import pairwise

import cv2
import numpy as np

from tabletop.arrays import Array
from tabletop.reveal import thresholds as t
from tabletop.reveal.identity import Followed
from tabletop.reveal.tracks import Track

_VOUCHED = 1e12


def radius(dice: Sequence[Followed]) -> float:
    """In edges, of the circle round the places where these first lay."""
    places = np.array([(die.first.place.real, die.first.place.imag) for die in dice], np.float32)
    return float(cv2.minEnclosingCircle(places)[1]) * len(dice) / sum(die.first.die.size for die in dice)


@cache
def size_weights(held: int, most: int) -> Array:
    """For a hand of `held` dice that shows none, one, and so on up to `most`."""
    off = np.arange(most + 1) - held
    weights = np.where(off < 0, t.ONE_SHORT, t.ONE_LONG) * t.EACH_FURTHER ** (np.abs(off) - 1.0)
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

    @cached_property
    def middle(self) -> complex:
        return sum(die.first.place for die in self.core) / len(self.core)

    @cached_property
    def edge(self) -> float:
        return sum(die.first.die.size for die in self.core) / len(self.core)

    @cached_property
    def put_down(self) -> bool:
        return 2 * sum(die.first.put_down for die in self.core) > len(self.core)

    @cached_property
    def cup(self) -> float:
        return statistics.median(die.first.cup for die in self.core)

    @cached_property
    def cup_beside(self) -> float:
        return statistics.median(die.first.cup_beside for die in self.core)

    @property
    def cup_still_down(self) -> bool:
        """No cup came off it, and one stood beside it."""
        return self.cup_beside - self.cup > 0.5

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


@dataclass(frozen=True)
class Timing:
    """When things happened in one roll."""

    arrived: Mapping[Track, float]
    began: float
    """When the last roll's dice left the table."""
    opened: float
    """When the call was logged or most dice lay in the open, if either has happened."""
    scooping: float
    """When the first hand was scooped, if one has been."""


def _bursts(dice: Sequence[Followed], arrived: Mapping[Track, float]) -> list[Lift]:
    bursts: list[Lift] = []
    for die in sorted(dice, key=lambda die: (arrived[die.first], die.first.id)):
        came = arrived[die.first]
        fitting = [b for b in bursts if came == b.came or came - b.came <= t.TOGETHER_S]
        room = [(size, number) for number, b in enumerate(fitting) if (size := radius([*b.core, die])) <= t.SPILT]
        if room:
            fitting[min(room)[1]].core.append(die)
        else:
            bursts.append(Lift([die], came))
    return bursts


def _reveal_began(bursts: Sequence[Lift], opened: float) -> float:
    """Cups may have come up one after another for some time before the call."""
    began = opened
    for came in sorted((b.came for b in bursts if b.cup > 0.5 or len(b.core) > 1 or not b.put_down), reverse=True):
        if math.isinf(began) or began - came < t.NEXT_CUP_S:
            began = min(began, came)
    return began


def _odds_within(lift: Lift, die: Followed, came: float, reveal_began: float) -> float:
    """For a die that lies where the lift's cup stood, and did not appear with its dice."""
    if came < lift.came:
        if came < reveal_began and die.first.cup < 0.5:
            return t.PUT_BESIDE
        return t.LAY_BESIDE_THE_CUP if lift.came - die.first.shown > t.COVERED_S else t.UNCOVERED_LATER
    picked_up = any(d.last.gone is not None and d.last.seen < came for d in lift.core)
    return t.PUT_BESIDE if picked_up or came > lift.clear_at + t.COVERED_S else t.UNCOVERED_LATER


def _displaced(die: Followed, dice: Sequence[Followed]) -> bool:
    """Whether it was only another die, seen half hidden or from the side, since there is no room for both."""
    track, others = die.first, (other for each in dice if each is not die for other in each.tracks)
    return not die.as_it_counts[1].sure and any(
        other.die.sure and other.seen >= track.seen and other.edges_from(track.place) < t.IN_ITS_PLACE
        for other in others
    )


def _from_under_a_die(lift: Lift, die: Followed) -> bool:
    """Whether one of the lift's dice lay on another, and has been lifted off so that one more now shows."""
    new = die.first
    left = (lay for top in lift.members for lay in top.tracks[:-1] if lay.seen < new.came)
    if any(new.edges_from(lay.place) < t.IN_ITS_PLACE for lay in left):
        return True
    # The top die of two alike seems to stay where it was, a little changed.
    twins = [top for top in lift.members if top.first.die.face == new.die.face]
    changes = [twin.first.changed_at for twin in twins]
    changes += [b.came for twin in twins for a, b in pairwise(twin.tracks) if a.edges_from(b.place) < t.IN_ITS_PLACE]
    beside = new.put_down and lift.edges_from(new.place) < t.TWO_CUPS
    return beside and any(abs(changed - new.came) < t.GLIMPSE_S for changed in changes)


def odds_apart(lift: Lift, die: Followed, came: float) -> float:
    """For a die that was first seen away from the lift's cup, or on table that had been bare."""
    away = lift.edges_from(die.first.place)
    if (die.first.came if away > t.SPILT else came) < lift.came - t.TOGETHER_S:
        return 0
    if _from_under_a_die(lift, die):
        return t.UNCOVERED_LATER
    # Once a hand has lain clear and short, its missing die is under another and not under a finger.
    in_time = away > t.SPILT and came <= min(lift.clear_at + t.PUSHED_S + away / t.PUSH_SPEED, lift.came + t.NEXT_CUP_S)
    return (t.PUSHED_UNSEEN if in_time else t.PUT_BESIDE) / (1 + (away / (3 * t.BESIDE_THE_CUP)) ** 4)


def admit(lift: Lift, die: Followed, odds: float) -> None:
    if odds and not die.came_to_rest:
        odds = t.PUT_BESIDE
    cup = max(each.first.cup for each in lift.core)
    if lift.showed_earlier(die) and die.first.cup < cup / 2:  # unlike one that was peeked at
        odds = min(odds, t.LAY_BESIDE_THE_CUP)
    lift.members[die] = _VOUCHED if die.first.vouched else odds / (1 + odds * die.rival)


def _admit_core(lift: Lift) -> None:
    stray = None
    if len(lift.core) > 1 and radius(lift.core) > t.IN_A_CUP:
        stray = min(lift.core, key=lambda die: (radius([d for d in lift.core if d is not die]), die.first.cup))
    for die in lift.core:
        outside = die.first.cup < lift.cup / 2 or die.first.put_down > lift.put_down
        admit(lift, die, t.CAME_WITH_THE_HAND if die is not stray else t.OUTSIDE_THE_CUP if outside else t.AT_THE_RIM)


def _odds_of_a_hand(lift: Lift, lifts: Sequence[Lift], timing: Timing, reveal_began: float) -> float:
    if any(die.first.vouched for die in lift.members):
        return _VOUCHED
    odds = t.BY_NUMBER[min(max(1, len(lift.plain)), len(t.BY_NUMBER) - 1)]
    if math.isinf(lift.came):
        return odds * t.LAY_THERE_ALREADY
    odds *= t.CAME_ONTO_BARE_TABLE if lift.put_down else t.LAY_COVERED
    odds *= t.CUP_CAME_OFF**lift.cup * t.CUP_STILL_DOWN ** max(0, lift.cup_beside - lift.cup)
    odds *= t.STILL_IN_A_CUP if 2 * sum(die.first.in_a_cup for die in lift.core) > len(lift.core) else 1
    if lift.cup < t.DRAGGED_SHARE / 2 and all(map(lift.showed_earlier, lift.core)):
        odds *= t.SEEN_BEFORE
    odds /= 1 + t.A_KNOWN_STRAY ** max(0, 1 - 2 * lift.cup) * min(die.rival for die in lift.core)
    others = [other for other in lifts if other is not lift and (other.cup > 0.5 or not other.put_down)]
    if reveal_began - t.GLIMPSE_S <= lift.came < timing.scooping:
        odds *= t.IN_TIME * (t.WITH_OTHER_CUPS if any(other.came >= reveal_began for other in others) else 1)
    else:
        lifted_clear = lift.came < timing.scooping and math.isfinite(lift.clear_at)
        odds *= t.OUT_OF_TIME ** (2 if lift.cup < 0.5 else not lifted_clear)
    if lift.came < min(timing.began + t.SHAKE_S, timing.opened):
        odds *= t.OUT_OF_TIME**2
    return float(odds)


def lifts_of(dice: Sequence[Followed], timing: Timing) -> list[Lift]:
    """Every die is in one lift, alone if need be. The likeliest hands come first."""
    bursts = _bursts([die for die in dice if not _displaced(die, dice)], timing.arrived)
    reveal_began = _reveal_began(bursts, timing.opened)
    lifts: list[Lift] = []
    for burst in sorted(bursts, key=lambda b: (b.came < reveal_began, b.put_down and b.cup < 0.5, -len(b.core))):
        homes = [lift for lift in lifts if radius([*lift.core, *burst.core]) <= t.SPILT]
        if not homes or math.isinf(burst.came):
            _admit_core(burst)
            lifts.append(burst)
            continue
        home = min(homes, key=lambda lift: lift.edges_from(burst.middle))
        for die in burst.core:
            came = timing.arrived[die.first]
            from_fingers = die.first.put_down or (die.first.bare_once and not die.first.peeked_at and came > home.came)
            uncovered = not _from_under_a_die(home, die) and (not from_fingers or home.put_down)
            admit(home, die, _odds_within(home, die, came, reveal_began) if uncovered else odds_apart(home, die, came))
    for lift in lifts:
        lift.odds = _odds_of_a_hand(lift, lifts, timing, reveal_began)
    lifts.sort(key=lambda lift: -lift.odds)
    for number, lift in enumerate(lifts):
        if lift.odds < _VOUCHED and any(lift.edges_from(better.middle) < t.TWO_CUPS for better in lifts[:number]):
            lift.odds *= t.OUT_OF_TIME
    return lifts
