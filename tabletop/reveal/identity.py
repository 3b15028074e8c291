"""Which tracks are one die. Dice are conserved: one that appears is new, or an earlier one that has left its place."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from tabletop.reveal import thresholds as t
from tabletop.reveal.tracks import Track
from tabletop.vision.die import Die, alike

_NEVER = 1e-12
_HARDLY = 0.01


@dataclass(frozen=True)
class Followed:
    """One die that this roll has shown, through every place where it has lain."""

    tracks: tuple[Track, ...]
    rival: float = 0
    """The odds that it is, after all, a die that was seen before."""

    @property
    def first(self) -> Track:
        return self.tracks[0]

    @property
    def last(self) -> Track:
        return self.tracks[-1]

    @property
    def as_it_counts(self) -> tuple[Track, Die]:
        """As it first lay flat. A die that was turned over under somebody's fingers is in doubt."""
        counted = self.first
        for track in self.tracks[1:]:
            in_place = counted.edges_from(track.place) < t.IN_ITS_PLACE or _tipped(counted, track)
            untouched = in_place and track.lay_flat and not track.handled_since(counted)
            if counted.lay_flat and not untouched and track.die.face != counted.die.face:
                turned = in_place and track.lay_flat and track is self.last
                return counted, _either(counted.die, track.die) if turned else counted.die
            if not in_place and track.die.face != counted.die.face:
                break
            if track.at_rest and (not counted.lay_flat or untouched or track.die.confidence > counted.die.confidence):
                counted = track
        return counted, counted.die

    @property
    def came_to_rest(self) -> bool:
        """Or else was read alike twice as it slid."""
        glimpsed = [track.die.face for track in self.tracks if track.die.sure]
        return any(track.at_rest for track in self.tracks) or len(glimpsed) > len(set(glimpsed))

    @property
    def lies_as_read(self) -> bool:
        return self.last.in_view and self.last.die.face == self.as_it_counts[0].die.face


def _either(first: Die, second: Die) -> Die:
    chances = tuple((0.51 * a + 0.49 * b) for a, b in zip(first.chances, second.chances, strict=True))
    return replace(first, chances=chances, look=None)


def _as_new(track: Track, tracks: Collection[Track]) -> float:
    if track.counted:
        return 1 / _NEVER
    near = [other for other in tracks if other is not track and track.edges_from(other.place) < 2 * t.IN_A_CUP]
    if any(_in_its_place(other, track) and other.lay_flat for other in near):
        return t.FROM_UNDER_A_DIE
    company = sum(abs(other.came - track.came) <= t.TOGETHER_S for other in near)
    beside_a_hand = sum(-math.inf < other.clear_at < track.came - t.GLIMPSE_S and other.cup > 0 for other in near)
    if beside_a_hand > company:
        return t.PUT_DOWN
    in_company = t.IN_COMPANY ** min(company, 2)
    if track.put_down:
        return t.PUT_DOWN * (1 + track.cup * t.FROM_A_CUP * in_company)
    return (t.FROM_UNDER_SOMETHING + track.cup * t.FROM_A_CUP) * in_company


def _toyed_with(track: Track, tracks: Collection[Track], lost: Collection[Track]) -> bool:
    def near(other: Track) -> bool:
        return track.edges_from(other.place) < t.BESIDE_THE_CUP

    picked_up = sum(near(old) and old.seen < track.came < (old.gone or -math.inf) + t.CARRIED_S for old in lost)
    with_it = (other for other in tracks if near(other) and abs(other.came - track.came) <= t.TOGETHER_S)
    return picked_up > 0 and track.cup < 0.5 and picked_up >= sum(1 for _ in with_it) - (picked_up > 2)


def _in_its_place(earlier: Track, track: Track) -> bool:
    """There is no room for both, so the earlier die has been turned or has left."""
    return 0 < track.came - earlier.seen < t.COVERED_S and earlier.edges_from(track.place) < t.IN_ITS_PLACE


def _tipped(earlier: Track, track: Track) -> bool:
    """A die that goes by itself as another face shows beside it was cocked, whether or not it seemed so."""
    by_itself = (
        earlier.gone is not None and track.came - earlier.seen < t.GLIMPSE_S and earlier.covered_at < earlier.seen
    )
    nudged = earlier.cocked and track.came - earlier.seen < t.CARRIED_S
    return (by_itself or nudged) and earlier.at_rest and earlier.edges_from(track.place) < t.TIPPING


def _as_moved(earlier: Track, track: Track, lost: bool, gone: bool) -> float:
    if earlier.seen >= track.came or not alike(earlier.die, track.die):
        return 0
    away, lag = earlier.edges_from(track.place), track.came - earlier.seen
    same_face = earlier.die.face == track.die.face
    if _in_its_place(earlier, track):
        if not (earlier.lay_flat and track.handled_since(earlier)):
            return t.SETTLED
        return t.NUDGED if same_face else t.TURNED
    if _tipped(earlier, track):
        return t.SLID
    if track.came - (earlier.gone or track.came) > t.CARRIED_S or not (same_face or earlier.lay_flat or lost):
        return 0
    weight = earlier.die.real * (t.MOVED if same_face else t.DROPPED) / (1 + min(away, t.FAR) ** 2)
    if not gone:
        long_under_a_hand = lost and lag > t.COVERED_S and away < t.TWO_CUPS
        weight *= t.LONG_UNSEEN if long_under_a_hand else t.UNSEEN_TO_GO
    if same_face and gone and lag < t.GLIMPSE_S and away < t.IN_A_CUP:
        return t.SLID
    if not track.put_down:  # it would have had to be slid under whatever lay here
        weight *= _HARDLY ** ((away > t.TWO_CUPS) + (not lost and (not same_face or lag > t.COVERED_S)))
    if lost or away > t.TWO_CUPS:
        weight *= (_HARDLY / 10) ** track.cup
    return weight


def followed(tracks: Sequence[Track], lost: Sequence[Track]) -> tuple[list[Followed], dict[Track, Track]]:
    """The dice that `tracks` show for the first time, and for each `lost` die that has been moved, where it is now."""
    earlier = [(track, False) for track in tracks if not track.in_view]
    earlier += [(old, True) for old in lost if not old.in_view and old.die.probable]
    for track in tracks:
        track.toyed_with = _toyed_with(track, tracks, [old for old in lost if old.lay_flat and not old.last_rolls])
    as_new = np.array([_as_new(track, tracks) for track in tracks])
    gone = {old for old, _ in earlier if old.gone is not None or not old.at_rest}
    gone |= {old for old, _ in earlier if any(_in_its_place(old, track) for track in tracks)}
    as_moved = np.array([[_as_moved(old, track, is_lost, old in gone) for old, is_lost in earlier] for track in tracks])
    as_moved = as_moved.reshape(len(tracks), len(earlier))
    weights = np.hstack([as_moved, np.diag(as_new)])
    rows, columns = linear_sum_assignment(np.log(weights + _NEVER), maximize=True)
    became = {earlier[c][0]: tracks[r] for r, c in zip(rows, columns, strict=True) if c < len(earlier)}
    unclaimed = np.array([old not in became for old, _ in earlier], bool)

    def onwards(track: Track) -> tuple[Track, ...]:
        return (track, *onwards(became[track])) if track in became else (track,)

    new = [row for row, column in zip(rows, columns, strict=True) if column >= len(earlier)]
    dice = [Followed(onwards(tracks[r]), as_moved[r, unclaimed].max(initial=0) / as_new[r]) for r in new]
    return dice, {old: onwards(old)[-1] for old in lost if old in became}
