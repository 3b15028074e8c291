"""Where a die that has just appeared may have come from, and the weight of each origin."""

from __future__ import annotations

import math
from collections.abc import Collection

from tabletop.reveal import thresholds as t
from tabletop.reveal.tracks import Track
from tabletop.vision.die import alike

NEVER = 1e-12
_HARDLY = 0.01


def _together(a: Track, b: Track) -> bool:
    return abs(a.came - b.came) <= t.TOGETHER_S


def _among_them(track: Track, tracks: Collection[Track]) -> bool:
    """Whether it lies within a cup's width of the middle of the dice that came with it, and not off to one side."""
    places = [other.place for other in tracks if _together(other, track) and track.edges_from(other.place) < t.TWO_CUPS]
    return bool(places) and track.edges_from(sum(places) / len(places)) <= t.IN_A_CUP


def as_new(track: Track, tracks: Collection[Track]) -> float:
    """That it is seen for the first time."""
    if track.counted:
        return 1 / NEVER
    if track.fallen_from and track.fallen_from.covered_for:
        return t.FROM_UNDER_SOMETHING + track.fallen_from.cup * t.FROM_A_CUP
    near = [other for other in tracks if other is not track and track.edges_from(other.place) < 2 * t.IN_A_CUP]
    if any(in_its_place(other, track) and (other.lay_flat or other.die.face == track.die.face) for other in near):
        return t.FROM_UNDER_A_DIE
    company = [other for other in near if _together(other, track)]
    beside_a_hand = sum(-math.inf < other.clear_at < track.came - t.GLIMPSE_S and other.cup > 0 for other in near)
    if beside_a_hand > len(company):
        return t.PUT_DOWN
    in_company = t.IN_COMPANY ** min(len(company), 3 if _among_them(track, tracks) else 1)
    # A peek or a short drag shows bare table at the rim of a cup, so the die next to it may know better.
    uncovered = (other for other in company if other.covered_for and not other.put_down)
    if track.put_down and all(track.edges_from(other.place) >= t.IN_A_CUP for other in uncovered):
        cup = max(each.cup for each in (track, *company)) if _among_them(track, tracks) else track.cup
        return t.PUT_DOWN * (1 + cup * t.FROM_A_CUP * in_company)
    from_under = t.FROM_UNDER_SOMETHING if track.covered_for else t.FROM_UNDER_A_PASSING_HAND
    return (from_under + track.cup * t.FROM_A_CUP) * in_company


def _covered_all_along(earlier: Track, track: Track) -> bool:
    """Whether its place was covered while the earlier die still lay in view, too far off for one hand to hide both."""
    return track.came - track.covered_for < earlier.seen - t.GLIMPSE_S and track.edges_from(earlier.place) > t.TWO_CUPS


def toyed_with(track: Track, tracks: Collection[Track], lost: Collection[Track]) -> bool:
    """Whether enough lost dice were in somebody's fingers nearby to be it and all that came with it."""
    near = [other for other in tracks if track.edges_from(other.place) < t.BESIDE_THE_CUP]
    taken = [
        old.seen
        for old in lost
        if track.edges_from(old.place) < t.BESIDE_THE_CUP
        and old.seen < track.came < (old.gone or -math.inf) + t.CARRIED_S
        and not _covered_all_along(old, track)
    ]
    first = min(taken, default=math.inf)
    since = (other for other in near if first < other.came < track.came - t.TOGETHER_S)
    put_back = sum(other.put_down and other.at_rest for other in since)
    held, with_it = len(taken) - put_back, sum(_together(other, track) for other in near)
    return held > 0 and track.cup < 0.5 and held >= with_it - (held > 2)


def from_lost_dice(track: Track, tracks: Collection[Track], lost: Collection[Track]) -> float:
    """A die that has lain in the open since watching began is a lost one too."""
    always_there = (other for other in tracks if other.always_there and other.lay_flat)
    earlier = (old for old in (*lost, *always_there) if old.came < track.came)
    return min((track.edges_from(old.place) for old in earlier), default=math.inf)


def in_its_place(earlier: Track, track: Track) -> bool:
    """There is no room for both, so the earlier die has been turned or has left."""
    follows = earlier.came < track.came and 0 <= track.came - earlier.seen < t.COVERED_S
    return follows and earlier.edges_from(track.place) < t.IN_ITS_PLACE


def tipped(earlier: Track, track: Track) -> bool:
    """A die that goes by itself as another face shows beside it was cocked, whether or not it seemed so."""
    lag = track.came - earlier.seen
    by_itself = earlier.gone is not None and lag < t.GLIMPSE_S and earlier.covered_at < earlier.seen
    by_itself &= not (earlier.lay_flat and track.fingers_near)
    nudged = earlier.cocked and lag < t.CARRIED_S
    reach = t.SPILT if earlier.cocked and by_itself else t.TIPPING
    return (by_itself or nudged) and earlier.at_rest and earlier.edges_from(track.place) < reach


def _never_left(earlier: Track, track: Track) -> bool:
    """Whether it is the earlier die where it always lay, which a shadow or a finger made look different."""
    alike_there = earlier.die.face == track.die.face and earlier.edges_from(track.place) < t.ONE_DIE
    stayed = not earlier.last_rolls and (earlier.gone or math.inf) > track.came - t.GLIMPSE_S
    return earlier.came < track.came and alike_there and (stayed or earlier.seen >= track.came)


def _outlasts_a_cocked_face(earlier: Track, track: Track) -> bool:
    """The faces of a cocked die may be read by turns, and the light on them may give them another colour."""
    follows = earlier.came <= track.came < earlier.seen + t.COVERED_S and earlier.seen < track.seen
    return earlier.cocked and follows and earlier.edges_from(track.place) < t.IN_ITS_PLACE


def as_moved(earlier: Track, track: Track, lost: bool, gone: bool) -> float:
    """That it is the earlier die, which may be a `lost` one, and may be known to have `gone` from its place."""
    if _never_left(earlier, track) or _outlasts_a_cocked_face(earlier, track):
        return t.SETTLED
    if not alike(earlier.die, track.die):
        return 0
    same_face = earlier.die.face == track.die.face
    if in_its_place(earlier, track):
        if earlier.lay_flat and track.handled_since(earlier):
            return t.TURNED if not same_face else t.SLID if lost and not earlier.last_rolls else t.NUDGED
        if same_face or earlier.cocked or not earlier.die.sure:
            return t.SETTLED
        return t.FELL_OVER if earlier.lay_flat else t.ROLLED_OVER
    if track.came <= earlier.seen:
        return 0
    if tipped(earlier, track):
        return t.SETTLED if earlier.cocked and earlier.edges_from(track.place) < t.TIPPING else t.SLID
    return _as_carried(earlier, track, lost, gone)


def _as_carried(earlier: Track, track: Track, lost: bool, gone: bool) -> float:
    away, lag = earlier.edges_from(track.place), track.came - earlier.seen
    same_face = earlier.die.face == track.die.face
    taken = earlier.seen if away > t.BESIDE_THE_CUP else earlier.gone or track.came
    if track.came - taken > t.CARRIED_S or not (same_face or earlier.lay_flat or earlier.cocked or lost):
        return 0
    if same_face and gone and lag < t.GLIMPSE_S and away < t.IN_A_CUP:
        return t.SLID if earlier.at_rest else t.SETTLED
    if same_face and not (earlier.at_rest or lost) and lag < t.GLIMPSE_S and (track.put_down or away < t.TWO_CUPS):
        return t.MOVED if away < t.TWO_CUPS else t.UNDER_WAY
    # The face of a lost die that has long been in somebody's fingers says little.
    picked_up = lost and lag > t.COVERED_S and away > t.BESIDE_THE_CUP
    weight = earlier.die.real * (t.MOVED if same_face and not picked_up else t.DROPPED) / (1 + min(away, t.FAR) ** 2)
    if not gone:
        long_under_a_hand = lost and lag > t.COVERED_S and away < t.TWO_CUPS
        weight *= t.LONG_UNSEEN if long_under_a_hand else t.UNSEEN_TO_GO
    if not track.put_down:  # it would have had to be slid under whatever lay here
        weight *= _HARDLY ** ((away > t.TWO_CUPS) + (not lost and (not same_face or lag > t.COVERED_S)))
    if not (lost or same_face or earlier.cocked) and away > t.BESIDE_THE_CUP:  # a die that is gathered keeps its face
        weight *= _HARDLY
    only_shifted = away < t.TIPPING and not earlier.last_rolls
    if (lost and not only_shifted) or away > t.TWO_CUPS:
        weight *= (_HARDLY / 10) ** track.cup
    return weight
