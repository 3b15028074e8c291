"""Groups a roll's dice by the cup that came off them, and gives each group its odds of being a hand."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from tabletop.reveal import thresholds as t
from tabletop.reveal.bursts import bursts_of
from tabletop.reveal.identity import Followed
from tabletop.reveal.lifts import Lift, radius
from tabletop.reveal.members import admit_core, admit_neighbours
from tabletop.reveal.tracks import Track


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


def _displaced(die: Followed, dice: Sequence[Followed]) -> bool:
    """Whether it was only another die, seen half hidden or from the side, since there is no room for both."""
    track, others = die.first, (other for each in dice if each is not die for other in each.tracks)
    return not die.as_it_counts[1].sure and any(
        other.die.sure and other.seen >= track.seen and other.edges_from(track.place) < t.IN_ITS_PLACE
        for other in others
    )


def _reveal_began(bursts: Sequence[Lift], opened: float) -> float:
    """Cups may have come up one after another for some time before the call."""
    began = opened
    for came in sorted((b.came for b in bursts if b.cup_came_off or len(b.core) > 1 or not b.put_down), reverse=True):
        if math.isinf(began) or began - came < t.NEXT_CUP_S:
            began = min(began, came)
    return began


def _for_what_lay_there(lift: Lift) -> float:
    if lift.put_down:
        return t.CAME_ONTO_BARE_TABLE
    return t.LAY_COVERED if lift.covered else float(t.BRIEFLY_COVERED ** (1 - lift.cup))


def _for_having_shown(lift: Lift) -> float:
    """During the bidding, at a peek or else as lost dice do."""
    if lift.cup < t.DRAGGED_SHARE / 2 and not (lift.seat_cleared or lift.cup_set_aside):
        return t.SEEN_BEFORE
    if all(die.first.peeked_at for die in lift.core):
        return 1
    return t.SEEN_AT_A_PEEK if all(die.first.lay_covered for die in lift.core) else t.SEEN_BEFORE


def _odds_of_a_hand(lift: Lift, lifts: Sequence[Lift], timing: Timing, reveal_began: float) -> float:
    if any(die.first.vouched for die in lift.members):
        return t.VOUCHED
    # Somebody who is out may throw all five lost dice, so number counts only where something came off them.
    most = 2 if lift.may_be_thrown else len(t.BY_NUMBER) - 1
    odds = t.BY_NUMBER[min(max(1, len(lift.plain)), most)]
    if math.isinf(lift.came):
        return odds * t.LAY_THERE_ALREADY
    odds *= _for_what_lay_there(lift)
    odds *= t.CUP_CAME_OFF**lift.cup * lift.against_its_player
    odds *= t.THROWN_WITH_LOST_DICE if (lift.may_be_thrown or lift.toyed_with) and lift.with_a_lost_die else 1
    odds *= t.AMONG_LOST_DICE if lift.among_lost_dice and not lift.cup_glimpsed else 1
    odds *= t.ILLEGIBLE if lift.cup < 0.5 and not any(die.legible for die in lift.core) else 1
    odds *= t.SEAT_CLEARED if lift.seat_cleared else 1
    odds *= t.CUP_GLIMPSED if lift.cup_glimpsed and lift.cup_beside < t.DRAGGED_SHARE / 2 else 1
    odds *= t.CUP_SET_ASIDE if lift.cup_set_aside else 1
    odds *= t.STILL_IN_A_CUP if 2 * sum(die.first.in_a_cup for die in lift.core) > len(lift.core) else 1
    if all(map(lift.showed_earlier, lift.core)):
        odds *= _for_having_shown(lift)
    odds /= 1 + t.A_KNOWN_STRAY ** max(0, 1 - 2 * lift.cup) * min(die.rival for die in lift.core)
    others = [other for other in lifts if other is not lift and (other.cup_came_off or not other.put_down)]
    if reveal_began - t.GLIMPSE_S <= lift.came < timing.scooping + t.GLIMPSE_S * (not lift.put_down):
        odds *= t.IN_TIME * (t.WITH_OTHER_CUPS if any(other.came >= reveal_began for other in others) else 1)
    elif not lift.cup_came_off:
        first_in_turn = lift.cup > t.DRAGGED_SHARE / 2 and 0 < reveal_began - lift.came < t.NEXT_CUP_S
        odds *= 1 if first_in_turn else t.OUT_OF_TIME**2
    elif lift.put_down or not (lift.cup > 0.5 and lift.came < timing.scooping and math.isfinite(lift.clear_at)):
        odds *= t.OUT_OF_TIME
    if lift.came < min(timing.began + t.SHAKE_S, timing.opened):
        odds *= t.OUT_OF_TIME**2
    return float(odds)


def _own_cup(lift: Lift, neighbour: Lift) -> bool:
    """Whether another cup came off it than off its neighbour: at another time, or after being dragged there."""
    two_cups = any(abs(a - b) > t.TWO_CUPS * lift.edge for a in lift.dragged_from for b in neighbour.dragged_from)
    dragged = lift.dragged_cup > t.DRAGGED_SHARE / 2 and (two_cups or neighbour.dragged_cup <= t.DRAGGED_SHARE / 2)
    came_off = lift.cup > (t.DRAGGED_SHARE / 2 if lift.cup_set_aside else 0.5)
    later = came_off and abs(lift.came - neighbour.came) > t.TOGETHER_S
    return (later or dragged) and lift.edges_from(neighbour.middle) > t.UNDER_THE_CUP


def _rules_out(better: Lift, lift: Lift) -> bool:
    """For two that lie too close to be two hands. Fewer dice that came from under nothing are only a rival."""
    plain = better.covered or better.cup > 0.5 or len(better.plain) >= len(lift.plain)
    return plain and not _own_cup(lift, better)


def _holds(home: Lift, burst: Lift) -> bool:
    """Whether the burst's dice may have been under the same cup. Those that came at once were parted already."""
    lag = t.TOGETHER_S if len(burst.core) > 1 else 0
    at_once = abs(burst.came - home.came) <= lag and burst.covered and not burst.put_down
    return radius([*home.core, *burst.core]) <= (t.IN_A_CUP if at_once else t.SPILT) and not _own_cup(burst, home)


def lifts_of(dice: Sequence[Followed], taken_for_lost: Collection[Track], timing: Timing) -> list[Lift]:
    """Every die is in one lift, alone if need be. The likeliest hands come first."""
    bursts = bursts_of([die for die in dice if not _displaced(die, dice)], timing.arrived)
    reveal_began = _reveal_began(bursts, timing.opened)
    for burst in bursts:
        burst.with_a_lost_die = any(map(burst.came_with, taken_for_lost))
        admit_core(burst)
    lifts: list[Lift] = []
    for burst in sorted(bursts, key=lambda burst: -_odds_of_a_hand(burst, bursts, timing, reveal_began)):
        homes = [lift for lift in lifts if _holds(lift, burst)]
        if not homes or math.isinf(burst.came):
            lifts.append(burst)
            continue
        home = min(homes, key=lambda lift: lift.edges_from(burst.middle))
        admit_neighbours(home, burst.core, timing.arrived, reveal_began)
    for lift in lifts:
        lift.odds = _odds_of_a_hand(lift, lifts, timing, reveal_began)
    lifts.sort(key=lambda lift: -lift.odds)
    for number, lift in enumerate(lifts):
        near = (better for better in lifts[:number] if lift.edges_from(better.middle) < t.TWO_CUPS)
        if lift.odds < t.VOUCHED and any(_rules_out(better, lift) for better in near):
            lift.odds, lift.crowded_out = lift.odds * t.OUT_OF_TIME, True
    return lifts
