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


def _in_view(track: Track, cover: Cover, now: float) -> None:
    track.gone = None
    if now in (track.appeared, track.shown):
        track.cups_over |= {cup: cup.held_dice for cup in cover.cups_over(track.place) if cup not in track.cups_in_view}
        track.covered_for = max(track.covered_for, cover.lying.before(track.place, now))
        track.lay_covered |= track.covered_for > 0 and track.shown == track.came
    if now == track.came:
        track.fingers_near = not cover.clear_round(track.place)
    _discount_standing_cups(track, now)
    if track.die.probable and not track.seat_cleared and now - track.shown < t.NEXT_CUP_S:
        track.seat_cleared = cover.lying.cleared(track.place, track.shown - t.COVERED_S)
    if math.isinf(track.clear_at) and track.at_rest and track.die.probable and cover.clear_round(track.place):
        track.clear_at = now


def _discount_standing_cups(track: Track, now: float) -> None:
    """A die that is put down at the rim of a cup is as near to it as some that lay under it."""
    stayed = [cup for cup in track.cups_over if cup.stayed]
    for cup in (cup for cup in stayed if cup.seen == now > track.shown + t.SLIDING_S):
        del track.cups_over[cup]
        track.cups_in_view.add(cup)
    still_there = {cup for cup in stayed if cup.seen == now or (track.put_down and math.isinf(cup.left))}
    track.cups_not_off = still_there | {cup for cup in track.cups_in_view if math.isinf(cup.left)}


def _out_of_view(track: Track, cover: Cover, now: float) -> None:
    """A die is gone once its place shows bare table, or has come to rest uncovered."""
    # A peek soon after the slam shows dice on table that was just bare, though nobody put them down.
    track.peeked_at |= cover.cup_stands_on(track.place, track.seen)
    uncovered = cover.open_at(track.place)
    if (uncovered and track.place_is_still) or track.place_is_bare:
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
        if track.die.probable and track.put_down and now - track.came < t.TOGETHER_S:
            track.dragged_cup = max(track.dragged_cup, cover.cup_dragged_to(track.place))
