"""What the cups and arms say of each die: what came off it, and whether one that is out of view has gone."""

from __future__ import annotations

import math
from collections.abc import Sequence

from tabletop.reveal import thresholds as t
from tabletop.reveal.cover import Cover
from tabletop.reveal.tracks import Track


def note_cover(tracks: Sequence[Track], cover: Cover, now: float) -> None:
    """Call it once for each frame, after the tracker and the cover have seen that frame."""
    for track in tracks:
        if track.in_view:
            _in_view(track, cover, now)
        elif track.gone is None and track.die.probable:
            _out_of_view(track, cover, now)
    _credit_dragged_cups(tracks, cover, now)
    _discount_cups_put_back(tracks, cover, now)
    _discount_passing_cups(tracks, cover, now)
    _credit_cups_set_aside(tracks, cover, now)


def _in_view(track: Track, cover: Cover, now: float) -> None:
    track.gone = None
    if now in (track.appeared, track.shown):
        if not (track.put_down and track.seen_for >= t.LYING_S):  # else a cup that leaves it has only passed over
            over = (cup for cup in cover.cups_over(track.place) if cup not in track.cups_in_view)
            track.cups_over |= {cup: cup.held_dice for cup in over}
        if covered_for := cover.lying.before(track.place, now):
            track.covered_for = max(track.covered_for, covered_for)
            track.cup_glimpsed |= cover.cup_glimpsed_over(track.place, now - covered_for)
            glimpsed_only = track.came < track.shown and track.seen_for < t.LYING_S
            track.peeked_at |= track.put_down and glimpsed_only and track.cup_glimpsed and covered_for > t.SHAKE_S
        track.lay_covered |= track.covered_for > 0 and track.shown == track.came
    if now == track.came:
        track.fingers_near = not cover.clear_round(track.place)
    if now - track.came < t.TOGETHER_S:
        track.cups_tilted |= cover.cups_tilted_by(track.place)
    if track.hidden_at and now - track.shown < t.TOGETHER_S and track.edges_from(track.hidden_at) > t.UNTOUCHED:
        track.shifted_at |= {track.shown}
    _discount_standing_cups(track, now)
    if track.die.probable and now - track.shown < t.NEXT_CUP_S:
        track.seat_cleared = track.seat_cleared or cover.lying.cleared(track.place, track.shown - t.COVERED_S)
    if track.die.probable and now - track.shown < t.COVERED_S and not cover.cup_stood_near(track.place):
        track.under_part_of_a_cup |= cover.lying.cup_left(track.place, track.shown - t.GLIMPSE_S)
    if math.isinf(track.clear_at) and track.at_rest and track.die.probable and cover.clear_round(track.place):
        track.clear_at = now


def _discount_standing_cups(track: Track, now: float) -> None:
    """A die that is put down at the rim of a cup is as near to it as some that lay under it."""
    stayed = [cup for cup in track.cups_over if cup.stayed]
    never_clear = math.isinf(track.clear_at) and now - track.shown > t.COVERED_S  # a hand may hide the cup yet
    may_stand = track.put_down or never_clear
    still_there = {cup for cup in stayed if cup.seen == now or (may_stand and math.isinf(cup.left))}
    for cup in still_there:
        if now - track.shown > (t.SLIDING_S if cup.seen == now else t.NEXT_CUP_S):
            del track.cups_over[cup]
            track.cups_in_view.add(cup)
    track.cups_not_off = still_there | {cup for cup in track.cups_in_view if math.isinf(cup.left)}


def _out_of_view(track: Track, cover: Cover, now: float) -> None:
    """A die is gone once its place shows bare table, or has come to rest uncovered."""
    track.hidden_at = track.place
    # A peek soon after the slam shows dice on table that was just bare, though nobody put them down.
    track.peeked_at |= cover.cup_stands_on(track.place, track.seen)
    uncovered = cover.open_at(track.place)
    if not uncovered and track.seen - track.came < t.LYING_S and t.SLIDING_S < now - track.seen < t.COVERED_S:
        track.peeked_at |= any(abs(cup.seen - track.seen) < t.TOGETHER_S for cup in track.cups_tilted)
    if (uncovered and track.place_is_still) or (track.place_is_bare and not cover.hides_all_round(track.place)):
        track.gone = now
    elif not uncovered and track.covered_at < track.seen:
        track.covered_at = now


def _credit_dragged_cups(tracks: Sequence[Track], cover: Cover, now: float) -> None:
    """Their dice come up on table that was bare a moment ago, as if they had been put down."""
    for track in tracks:
        if track.die.probable and now in (track.appeared, track.shown) and not track.put_down:
            first_sight = track.lay_covered and track.shown == track.came
            cover.came_off_a_die(track.place, t.UNDER_THE_CUP if first_sight else t.IN_A_CUP)
    for track in tracks:
        if track.die.probable and (track.put_down or not track.covered_for) and now - track.came < t.TOGETHER_S:
            for cup in cover.cups_dragged_to(track.place):
                track.dragged_from[cup] = t.DRAGGED_SHARE * cup.held_dice


def _discount_cups_put_back(tracks: Sequence[Track], cover: Cover, now: float) -> None:
    """A cup that stands on where it stood, or comes off dice there, was only tilted or hidden, and dragged nowhere."""
    just_up = (each for each in tracks if each.came == now and each.lay_covered and each.die.probable)
    came_off = [cup for die in just_up for cup, chance in die.cups_over.items() if cup.stayed and chance > t.COVERED]
    for track in (track for track in tracks if track.dragged_from):
        track.dragged_from = {
            old: chance
            for old, chance in track.dragged_from.items()
            if not cover.stands_again(old)
            if all(abs(old.place - cup.place) > t.CLOSE * track.die.size for cup in came_off)
        }


def _discount_passing_cups(tracks: Sequence[Track], cover: Cover, now: float) -> None:
    """A cup that has come off its dice may be carried over lost ones just as they are uncovered."""
    for track in (track for track in tracks if track.lay_covered and now - track.came < t.TOGETHER_S):
        if not any(cup.stayed for cup in track.cups_over) and cover.cup_came_off_others(track.place):
            track.cups_over.clear()


def _credit_cups_set_aside(tracks: Sequence[Track], cover: Cover, now: float) -> None:
    """A hand can hide a cup from the slam to the lift. It is from the nearest dice that it may have come off."""
    just_up = [each for each in tracks if each.die.probable and now - each.shown < t.COVERED_S]
    uncovered = [each for each in just_up if each.covered_for or each.cup > t.A_TRACE_OF_A_CUP]
    dragged = [each for each in just_up if each.came == each.shown and not each.toyed_with]
    for cup in cover.new_cups():
        near = [each for each in uncovered if each.edges_from(cup.place) < t.DRAGGED]
        if not near and not any(earlier.stood for earlier in cover.cups_over(cup.place)):  # else it has only shifted
            near = [each for each in dragged if each.edges_from(cup.place) < t.DRAGGED and each.came <= cup.came]
        own = min(near, key=lambda each: (each.cup < t.DRAGGED_SHARE / 2, each.edges_from(cup.place)), default=None)
        if own and (own.edges_from(cup.place) > t.TWO_CUPS or not cup.may_have_stood_unseen):
            for track in uncovered if own in uncovered else dragged:
                track.cup_set_aside |= track.edges_from(own.place) < t.SPILT
