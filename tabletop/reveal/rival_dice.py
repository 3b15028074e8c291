"""Lost dice that a resting hand uncovers at a seat look like its hand, unless a cup was seen to come off the others."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations

from tabletop.reveal import thresholds as t
from tabletop.reveal.identity import Followed
from tabletop.reveal.lifts import Lift, radius
from tabletop.reveal.tracks import Track
from tabletop.vision.die import alike

_MOST_RIVALS = 5


@dataclass(frozen=True)
class Hidden:
    """What the camera knows that it cannot see."""

    lost_dice: int
    """How many could be under somebody's hand."""
    under_cups: Collection[complex]
    """The places of the cups that came down for this roll, and still stand."""
    marks: Collection[Track]
    """Things that were taken for no dice, but may be cocked ones or have fallen flat since."""


def _uncovered_at_the_seat(lift: Lift, die: Followed) -> bool:
    """Whether it came from under something as the lift's dice did, and is no die that was seen before."""
    track = die.first
    new = track.covered_for > t.SHAKE_S and not track.put_down and die.rival < 1 - t.LIKELY
    return new and die.legible and lift.edges_from(track.place) < t.BESIDE_THE_CUP


def _may_be_beside_the_cup(lift: Lift, others: Sequence[Followed]) -> bool:
    """No cup was seen to come off its dice, and the seat's may still be down or may have come off the `others`."""
    if not lift.covered or lift.cup >= t.A_TRACE_OF_A_CUP:
        return False
    seems_up = lift.seat_cleared or lift.cup_set_aside or lift.cup_glimpsed
    as_likely = (die for die in others if die.first.under_the_foot or not (lift.cup_glimpsed and lift.cup_set_aside))
    return not seems_up or any(die.first.came > lift.came - t.NEXT_CUP_S for die in as_likely)


def _may_all_be_strays(lift: Lift, counted: Sequence[Followed], up: Sequence[Lift]) -> bool:
    """As dice are that are toyed with, paid, spilt or being scooped, or that another player keeps at their seat."""
    from_cups = [other for other in up if other.cup > 0.5]
    no_cup = lift.cup < t.A_TRACE_OF_A_CUP and not lift.cup_glimpsed and lift.odds < t.PLAINLY_A_HAND
    # At best something has left their seat, which may have been a neighbour's cup, or an arm during the scoop.
    faint = no_cup and not (lift.covered or lift.cup_set_aside)
    if faint and not any(other.covered or other.cup_came_off for other in up):
        return True
    reach = t.DRAGGED if faint else t.TWO_CUPS
    at_anothers_seat = no_cup and any(lift.edges_from(other.middle) < reach for other in from_cups)
    toyed_with = lift.toyed_with and lift.cup < 0.5 and (lift.with_a_lost_die or not lift.cup_came_off)
    lay_in_the_bidding = lift.showed_earlier(counted[0]) and not counted[0].first.peeked_at and lift.cup < 0.5
    unlike_a_hand = lift.odds < t.HARDLY_A_HAND or lift.may_be_paid or (lift.put_down and lift.with_a_lost_die)
    lone = len(counted) == 1 and (unlike_a_hand or lay_in_the_bidding)
    return (bool(from_cups) and lift.from_under_nothing) or at_anothers_seat or toyed_with or lone


def _far_off_in_place_of_others(lift: Lift, counted: Sequence[Followed]) -> set[Followed]:
    """Those that seem to have been pushed unseen, while dice that the cup may have come off are left out."""
    left_out = (die for die in lift.members if die not in counted and die.came_to_rest and not lift.showed_earlier(die))
    if not any(die.first.cup > 0.5 for die in left_out):
        return set()
    return {die for die in counted if lift.edges_from(die.first.place) > t.TWO_CUPS}


def _in_place_of_a_changed_face(counted: Sequence[Followed]) -> set[Followed]:
    """Those that may be an earlier die of their face, since what was taken for that one plainly shows another."""
    changed = [
        die.first
        for die in counted
        if die.first.lay_flat and any(later.die.sure and later.die.face != die.first.die.face for later in die.tracks)
    ]
    return {
        die
        for die in counted
        if any(earlier.seen < die.first.came and earlier.die.face == die.first.die.face for earlier in changed)
    }


def _uncovered_on_the_way(lift: Lift) -> bool:
    """Whether the cup, as it was dragged, came more plainly off as many other dice just afterwards."""
    later = (die for die, odds in lift.members.items() if odds < t.AT_THE_RIM and lift.came_with(die.first))
    from_the_cup = sum(die.first.cup > t.LIKELY and die.came_to_rest for die in later)
    return lift.cup < t.RIVALLED and from_the_cup >= len(lift.core)


def _unread_among_them(lift: Lift, counted: Sequence[Followed], marks: Collection[Track]) -> list[Followed]:
    """What came up with the dice, has their colour and is the side of none, though one cup would hardly hold all."""

    def could_be_one(mark: Track) -> bool:
        own = any(mark is die.first.fallen_from or mark.edges_from(die.first.place) <= t.NO_ROOM for die in counted)
        return lift.came_with(mark) and not own and alike(mark.die, counted[0].first.die)

    unread = (Followed((mark,)) for mark in marks if could_be_one(mark))
    return [die for die in unread if radius([*counted, die]) > t.CLOSE]


def rivalled(
    lift: Lift,
    counted: Sequence[Followed],
    seat: complex | None,
    uncounted: Collection[Followed],
    hidden: Hidden,
    up: Sequence[Lift],
) -> set[Followed]:
    """Those of the counted dice in whose place the cup may as well have stood over others, or may stand yet.

    `seat` is where their player's dice usually come up, and `up` are the lifts of all the hands.
    """
    if not counted or any(die.first.vouched or die.first.counted for die in counted):
        return set()
    near = [die for die in uncounted if _uncovered_at_the_seat(lift, die)]
    beside_the_cup = len(counted) <= hidden.lost_dice and _may_be_beside_the_cup(lift, near)
    cup_at_the_seat = seat is not None and any(abs(cup - seat) < t.SEAT_REACH * lift.edge for cup in hidden.under_cups)
    still_down = cup_at_the_seat and not (lift.cup > 0.5 or lift.cup_glimpsed)
    if beside_the_cup or still_down or _may_all_be_strays(lift, counted, up) or _uncovered_on_the_way(lift):
        return set(counted)
    cup = max((die.first.cup for die in counted if die.first.peeked_at or not lift.showed_earlier(die)), default=0)
    least_cup = cup if cup > t.DRAGGED_SHARE / 2 else 0
    with_them = (die for die in near if abs(die.first.came - lift.came) <= t.GLIMPSE_S and die.came_to_rest)
    foot_unseen = cup <= t.PART_OF_A_CUP and not lift.cup_glimpsed
    as_likely = (die for die in with_them if die.first.cup >= least_cup or (foot_unseen and die.first.cup_glimpsed))
    rivals = [die for die in as_likely if radius([*counted, die]) > t.IN_A_CUP]
    rivals += _unread_among_them(lift, counted, hidden.marks) if len(counted) > 1 else []
    hands = (hand for hand in combinations([*counted, *rivals[:_MOST_RIVALS]], len(counted)) if radius(hand) <= t.CLOSE)
    exchanged = {die for die in counted if die.exchanged > 1 - t.LIKELY and die.first.cup < t.A_TRACE_OF_A_CUP}
    outside = {die for hand in hands for die in counted if die not in hand}
    return exchanged | outside | _far_off_in_place_of_others(lift, counted) | _in_place_of_a_changed_face(counted)
