"""Lost dice that a resting hand uncovers at a seat look like its hand, unless a cup was seen to come off the others."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import combinations

from tabletop.reveal import thresholds as t
from tabletop.reveal.identity import Followed
from tabletop.reveal.lifts import Lift, radius

_MOST_RIVALS = 5


def _uncovered_with(lift: Lift, die: Followed) -> bool:
    """Whether it came from under something as the lift's dice did, and is no die that was seen before."""
    track = die.first
    at_the_seat = abs(track.came - lift.came) <= t.GLIMPSE_S and lift.edges_from(track.place) < t.BESIDE_THE_CUP
    new = track.covered_for > t.SHAKE_S and not track.put_down and die.rival < 1 - t.LIKELY
    return at_the_seat and new and die.came_to_rest and die.legible


def rival_hands(lift: Lift, counted: Sequence[Followed], uncounted: Collection[Followed]) -> list[set[Followed]]:
    """Other dice that the cup may as well have stood over: as many as were counted, and with some that were not."""
    if not counted or any(die.first.vouched or die.first.counted for die in counted):
        return []
    cup = max((die.first.cup for die in counted if die.first.peeked_at or not lift.showed_earlier(die)), default=0)
    least_cup = cup if cup > t.DRAGGED_SHARE / 2 else 0
    near = (die for die in uncounted if die.first.cup >= least_cup and _uncovered_with(lift, die))
    rivals = [die for die in near if radius([*counted, die]) > t.IN_A_CUP][:_MOST_RIVALS]
    hands = (hand for hand in combinations([*counted, *rivals], len(counted)) if not set(hand).isdisjoint(rivals))
    return [set(hand) for hand in hands if radius(hand) <= t.CLOSE]
