"""Groups the dice that came into view at one time and place. The nearest are joined first, whichever showed first."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations

from tabletop.reveal import thresholds as t
from tabletop.reveal.identity import Followed
from tabletop.reveal.lifts import Lift, radius
from tabletop.reveal.tracks import Track


def _gap(one: Followed, other: Followed) -> float:
    return one.first.edges_from(other.first.place)


def _may_be_a_hand(dice: Sequence[Followed]) -> bool:
    uncovered = any(die.first.covered_for and not die.first.put_down for die in dice)
    return uncovered or all(die.first.dragged_cup > t.DRAGGED_SHARE / 2 for die in dice)


def _room(fewer: Sequence[Followed], more: Sequence[Followed], gap: float) -> float:
    """The cup's rim may knock a die aside. So may a neighbour's hand lie close, or a die that is pushed forward."""
    pushed = all(one.first.put_down != other.first.put_down for one in fewer for other in more)
    return t.IN_A_CUP if pushed or (gap >= t.SPILT and _may_be_a_hand(fewer)) else t.SPILT


def bursts_of(dice: Sequence[Followed], arrived: Mapping[Track, float]) -> list[Lift]:
    """In the order in which they came."""

    def together(some: Sequence[Followed]) -> bool:
        times = [arrived[die.first] for die in some]
        return max(times) <= min(times) + t.TOGETHER_S

    dice = sorted(dice, key=lambda die: (arrived[die.first], die.first.id))
    group_of = {die.first: [die] for die in dice}
    pairs = (pair for pair in combinations(dice, 2) if _gap(*pair) <= 2 * t.SPILT and together(pair))
    for one, other in sorted(pairs, key=lambda pair: _gap(*pair)):
        fewer, more = sorted((group_of[other.first], group_of[one.first]), key=len)
        both = more + fewer
        if fewer is not more and together(both) and radius(both) <= _room(fewer, more, _gap(one, other)):
            group_of |= {die.first: both for die in both}
    bursts: dict[Track, Lift] = {}
    for die in dice:
        bursts.setdefault(group_of[die.first][0].first, Lift([], arrived[die.first])).core.append(die)
    return list(bursts.values())
