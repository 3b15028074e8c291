"""The odds that a die belongs to the hand that it lies with, whatever size that hand should be."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from tabletop.reveal import thresholds as t
from tabletop.reveal.identity import Followed
from tabletop.reveal.lifts import Lift, radius
from tabletop.reveal.tracks import Track
from tabletop.vision.die import alike


def _odds_within(lift: Lift, die: Followed, came: float, reveal_began: float) -> float:
    """For a die that lies where the lift's cup stood, and did not appear with its dice."""
    if came < lift.came:
        at_a_peek = (die.first.peeked_at or die.first.lay_covered) and die.first.cup_glimpsed
        if came < reveal_began and die.first.cup < 0.5 and not at_a_peek:
            return t.PUT_BESIDE
        if lift.came - die.last.shown > t.COVERED_S:
            under_it = die.first.lay_covered and die.first.cup > 0.5 and lift.edges_from(die.first.place) <= t.IN_A_CUP
            return t.AT_THE_RIM if under_it else t.LAY_BESIDE_THE_CUP  # a cup may stay tilted until it is lifted
        cup = max(track.cup for track in die.tracks if track.edges_from(die.first.place) < t.SAME_PLACE)
        if cup < lift.cup - 0.5 or (lift.put_down and die.first.lay_covered):
            cup_was_there = die.first.cup_glimpsed or (die.first.peeked_at and len(lift.core) > 1)
            under_it = cup_was_there and die.first.lay_covered and radius([*lift.core, die]) <= t.CLOSE
            return t.AT_THE_RIM if under_it else t.OUTSIDE_THE_CUP
    if any(d.last.gone is not None and d.last.seen < came for d in lift.core):  # it may be that one, picked up
        return t.PUT_BESIDE
    if came > lift.clear_at + t.COVERED_S:
        return t.AT_THE_RIM if came - die.first.covered_for < lift.came else t.PUT_BESIDE
    if radius([*lift.core, die]) > t.IN_A_CUP:
        return t.OUTSIDE_THE_CUP
    return min(_by_its_gap(lift, die), t.UNCOVERED_LATER)


def _from_under_a_die(lift: Lift, die: Followed) -> bool:
    """Whether one of the lift's dice lay on another, and has been lifted off so that one more now shows."""
    new = die.first
    left = (lay for top in lift.members for lay in top.tracks[:-1] if lay.seen < new.came)
    if any(new.edges_from(lay.place) < t.IN_ITS_PLACE for lay in left):
        return True
    # The top die of two alike seems to stay almost where it was.
    twins = [top for top in lift.members if top.first.die.face == new.die.face]
    changes = [time for twin in twins for time in twin.first.shifted_at]
    changes += [b.came for twin in twins for a, b in pairwise(twin.tracks) if a.edges_from(b.place) < t.IN_ITS_PLACE]
    beside = new.put_down and lift.edges_from(new.place) < t.TWO_CUPS
    return beside and any(abs(changed - new.came) < t.GLIMPSE_S for changed in changes)


def _fell_flat(lift: Lift, die: Followed) -> bool:
    """Whether it came up with the lift's dice, cocked and unread."""
    if not (mark := die.first.fallen_from) or lift.edges_from(mark.place) > t.SPILT:
        return False
    return any(abs(time - lift.came) <= t.GLIMPSE_S for time in (mark.came, mark.shown))


def odds_apart(lift: Lift, die: Followed, came: float) -> float:
    """For a die that was first seen away from the lift's cup, or on table that had been bare."""
    away = lift.edges_from(die.first.place)
    if (die.first.came if away > t.SPILT else came) < lift.came - t.TOGETHER_S:
        return 0
    if _from_under_a_die(lift, die) or _fell_flat(lift, die):
        return t.UNCOVERED_LATER
    at_the_rim = away <= t.SPILT or (away < t.TWO_CUPS and came == lift.came)
    if at_the_rim and die.first.covered_for and not die.first.put_down and came <= lift.clear_at + t.COVERED_S:
        if away > t.SPILT and die.first.cup < lift.cup / 2:
            return t.UNDER_A_HAND_BESIDE_IT
        under_it = (die.first.cup > 0.5 and away <= t.SPILT) or radius([*lift.core, die]) <= t.CLOSE
        return t.AT_THE_RIM if under_it else t.OUTSIDE_THE_CUP
    # Once a hand has lain clear and short, its missing die is under another and not under a finger.
    in_time = came <= min(lift.clear_at + t.PUSHED_S + away / t.PUSH_SPEED, lift.came + t.NEXT_CUP_S)
    in_time &= came > lift.came or away < t.BESIDE_THE_CUP  # a long push takes a moment
    onto_open_table = die.first.put_down or die.first.covered_for < t.SHAKE_S
    pushed = in_time and away > t.SPILT and onto_open_table and not die.first.toyed_with
    # A knocked die seldom shows before the rest, or under more of a cup than they do.
    odds = t.OUTSIDE_THE_CUP if came < lift.came or die.first.cup > max(0.5, lift.cup) else t.PUSHED_UNSEEN
    return (odds if pushed else t.PUT_BESIDE) / (1 + (away / (3 * t.BESIDE_THE_CUP)) ** 4)


def _odds_of_a_peek(lift: Lift, die: Followed) -> float:
    """For a die that was seen during the bidding: it was peeked at, or else it is a lost one beside the cup."""
    track = die.first
    if not any(each.covered_for for each in die.tracks) and (track.cup < 0.5 or track.shown == track.came):
        return t.LAY_BESIDE_THE_CUP
    under_a_cup_then, under_this_cup = track.lay_covered or track.peeked_at, track.cup > lift.cup - 0.5
    return t.PEEKED_AT[under_a_cup_then + under_this_cup]


def _may_have_been_pushed(lift: Lift, die: Followed) -> bool:
    """Whether one of its face has left its place or is hidden there, so that the two may be one."""
    track = die.first
    left = (other.first for other in lift.core if not other.first.in_view and other.first.die.face == track.die.face)
    return any(other.seen < track.came or (other.seen == track.came and die not in lift.core) for other in left)


def _side_of_another(lift: Lift, die: Followed) -> bool:
    """Whether it was read so close to an earlier or a flatter die, while that lay in view, that both had no room."""
    track = die.first
    before = (d.first for d in lift.core if (d.first.came, d.first.cocked) < (track.came, track.cocked))
    return any(track.came <= other.seen and other.edges_from(track.place) < t.NO_ROOM for other in before)


def _of_another_colour(lift: Lift, die: Followed) -> bool:
    """Than the rest of a hand that is all of one."""
    others = [other.as_it_counts[1] for other in lift.core if other is not die]
    return bool(others) and all(alike(others[0], other) and not alike(other, die.as_it_counts[1]) for other in others)


def admit(lift: Lift, die: Followed, odds: float) -> None:
    if odds and not die.came_to_rest:
        odds = t.PUT_BESIDE
    if odds < t.UNCOVERED_LATER and die.came_to_rest and lift.has_an_unread_die:
        odds *= t.IN_PLACE_OF_ANOTHER
    if die.first.from_lost_dice < t.CLOSE and not die.first.under_the_foot:
        odds = min(odds, t.AT_THE_RIM)
    if odds < t.UNCOVERED_LATER:
        odds *= t.ANOTHER_COLOUR if _of_another_colour(lift, die) else 1
        odds *= t.AMONG_LOST_DICE if die.first.among_lost_dice else 1
    if _may_have_been_pushed(lift, die):
        odds = min(odds, t.AT_THE_RIM)
    if _side_of_another(lift, die):
        odds = min(odds, t.LAY_BESIDE_THE_CUP)
    if lift.showed_earlier(die):
        odds = min(odds, _odds_of_a_peek(lift, die))
    # The rival of a die that was put down with no cup is measured against its being a stray, not against this hand.
    rival = die.rival if die.first.put_down and not die.first.cup and die not in lift.core else odds * die.rival
    if die.first.put_down and lift.edges_from(die.first.place) > t.TWO_CUPS:  # as among dice that are being gathered
        rival = max(rival, die.rival_if_alone)
    lift.members[die] = t.VOUCHED if die.first.vouched else odds / (1 + rival)


def _by_its_gap(lift: Lift, die: Followed) -> float:
    """The odds for a die, by how far it lies from those that show more sign of the cup than it does."""
    track, others = die.first, [other.first for other in lift.core if other is not die]

    def gap(dice: Iterable[Track], default: float = 0) -> float:
        return min((track.edges_from(other.place) for other in dice), default=default)

    dragged_a_little = lift.put_down and len(others) > 1 and radius(lift.core) <= t.CLOSE
    no_sign = track.cup < t.A_TRACE_OF_A_CUP and not (track.peeked_at or dragged_a_little)
    if no_sign and not track.cup_glimpsed and gap(other for other in others if other.cup > 0.5) > t.SPILT:
        return t.OUTSIDE_THE_CUP
    if no_sign and lift.cup >= t.PART_OF_A_CUP:
        apart = gap(other for other in others if other.cup >= t.PART_OF_A_CUP) > t.IN_A_CUP
    else:
        # A tall cup also hides lost dice that lie behind it, where its foot never showed.
        hidden = track.covered_for > 0 and not track.cup_glimpsed
        behind = hidden and gap(other for other in others if other.under_the_foot) > t.IN_A_CUP
        unlike = track.cup < lift.cup - 0.5 or track.put_down > lift.put_down
        apart = behind or (unlike and gap(others, math.inf) > t.SPILT)
    return t.AT_THE_RIM if apart else t.CAME_WITH_THE_HAND


def _furthest(lift: Lift) -> Followed | None:
    """If no cup could have held all its dice, the one that is least likely to have been under it."""

    def rank(die: Followed) -> tuple[float, bool, bool, float]:
        rest = radius([other for other in lift.core if other is not die])
        return max(rest, t.IN_A_CUP), die.first.cup > 0.5, bool(die.first.covered_for), rest

    return min(lift.core, key=rank) if radius(lift.core) > t.IN_A_CUP else None


def _too_far_out(lift: Lift) -> dict[Followed, float]:
    """The dice that appeared with the rest and lie too far out for its cup, with their odds."""
    under = [die for die in lift.core if die.first.cup > lift.cup / 2]
    if under and radius(under) <= t.CLOSE:
        with_each = {die: radius([*under, die]) for die in lift.core if die not in under}
        if wide := {die: size for die, size in with_each.items() if size > t.CLOSE}:
            return {die: t.OUTSIDE_THE_CUP if size > t.IN_A_CUP else t.AT_THE_RIM for die, size in wide.items()}
    if far := _furthest(lift):
        outside = far.first.cup < lift.cup / 2 or far.first.put_down > lift.put_down
        return {far: t.OUTSIDE_THE_CUP if outside else t.AT_THE_RIM}
    return {}


def admit_core(lift: Lift) -> None:
    by_the_cups_width = _too_far_out(lift)
    for die in lift.core:
        admit(lift, die, min(_by_its_gap(lift, die), by_the_cups_width.get(die, t.CAME_WITH_THE_HAND)))


def admit_neighbours(lift: Lift, dice: Sequence[Followed], arrived: Mapping[Track, float], reveal_began: float) -> None:
    """For dice that lie with the lift's, and came into view together at another time."""
    seemed_bare = all(die.first.bare_once and not die.first.peeked_at for die in dice)
    was_bare = lift.dragged_cup > 0 or all(die.first.bare_once for die in lift.core)
    dragged = lift.put_down or (was_bare and not any(die.first.covered_for for die in lift.core))
    for die in dice:
        came = arrived[die.first]
        lifted = [lift.came, *(each.first.shown for each in lift.core if lift.clear_at >= came)]  # or first tilted
        as_it_was_dragged = len(dice) > 1 and 0 < lift.came - came < t.COVERED_S
        as_it_came_off = any(abs(came - time) <= t.READ_S for time in lifted)
        with_the_cup = die.first.cup > 0.5 and (as_it_was_dragged or as_it_came_off)
        from_fingers = (die.first.put_down or (seemed_bare and came > lift.came)) and not with_the_cup
        uncovered = not (_from_under_a_die(lift, die) or _fell_flat(lift, die)) and (not from_fingers or dragged)
        admit(lift, die, _odds_within(lift, die, came, reveal_began) if uncovered else odds_apart(lift, die, came))
