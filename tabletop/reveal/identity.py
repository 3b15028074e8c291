"""Which tracks are one die. Dice are conserved: one that appears is new, or an earlier one that has left its place."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.optimize import linear_sum_assignment

from tabletop.arrays import Array
from tabletop.reveal import origins
from tabletop.reveal import thresholds as t
from tabletop.reveal.tracks import Track
from tabletop.vision.die import Die


@dataclass(frozen=True)
class Followed:
    """One die that this roll has shown, through every place where it has lain."""

    tracks: tuple[Track, ...]
    rival: float = 0
    """The odds that it is, after all, a die that was seen before."""
    rival_if_alone: float = 0
    """The same, if it and the dice that appeared with it are no hand."""
    exchanged: float = 0
    """The odds that it is a lost die which another has been taken for, and that the other is new."""

    @property
    def first(self) -> Track:
        return self.tracks[0]

    @property
    def last(self) -> Track:
        return self.tracks[-1]

    @cached_property
    def as_it_counts(self) -> tuple[Track, Die]:
        """A die that seems to have changed its face since the tally is in doubt: it may be mistaken for another."""
        track, die = self._as_it_first_lay_flat()
        told = self.first.tallied_as
        return track, _either(told, die) if told and told.face != die.face else die

    def keep_as_tallied(self) -> None:
        die = self.as_it_counts[1]
        if not self.first.tallied_as and die.confidence >= t.CERTAIN:
            self.first.tallied_as = die

    def _as_it_first_lay_flat(self) -> tuple[Track, Die]:
        """A die that was turned over under somebody's fingers is in doubt."""
        counted = self.first
        for before, track in pairwise(self.tracks):
            lay = counted if counted.at_rest else before  # what was only glimpsed yields to the face that it stops on
            in_place = lay.edges_from(track.place) < t.IN_ITS_PLACE or origins.tipped(counted, track)
            untouched = (
                in_place and track.lay_flat and not track.handled_since(counted) and _seen_to_fall(counted, track)
            )
            if counted.lay_flat and not untouched and track.die.face != counted.die.face:
                turned = in_place and track.lay_flat and track is self.last
                return counted, _either(counted.die, track.die) if turned else counted.die
            if not (in_place or counted.cocked) and track.die.face != counted.die.face:
                break
            fell_flat = counted.cocked and _read_alike(before, track)
            if counted.cocked and counted.edges_from(before.place if fell_flat else track.place) > t.TWO_CUPS:
                break  # so far off, it may be anybody's die that is being gathered
            tumbling = counted.cocked and track.die.confidence < t.CERTAIN and track.seen_for < t.SLIDING_S
            if ((track.at_rest and not tumbling) or fell_flat) and (
                not counted.lay_flat or untouched or track.die.confidence > counted.die.confidence
            ):
                counted = track
        alike = (track.die for track in self.tracks if track.die.face == counted.die.face and not track.cocked)
        return counted, max(alike, key=lambda die: die.confidence, default=counted.die)

    @property
    def came_to_rest(self) -> bool:
        """Or else was read alike twice as it slid, and once beyond question."""
        legible = [track.die.face for track in self.tracks if track.die.confidence > t.LIKELY]
        return any(track.at_rest or (track.die.sure and legible.count(track.die.face) > 1) for track in self.tracks)

    @property
    def legible(self) -> bool:
        """Whether it shows some one face, or is plainly a die whichever it shows."""
        return any(track.die.confidence > t.LIKELY or track.die.real > t.READ for track in self.tracks)

    @property
    def lies_as_read(self) -> bool:
        return self.last.in_view and self.last.die.face == self.as_it_counts[0].die.face


def _read_alike(a: Track, b: Track) -> bool:
    return a.die.face == b.die.face and all(track.die.sure and not track.cocked for track in (a, b))


def _seen_to_fall(earlier: Track, track: Track) -> bool:
    """Between slow frames, a finger may have taken one flat die and put another at its place or next to it."""
    at_once = track.came - earlier.seen <= t.TOGETHER_S
    stayed = earlier.edges_from(track.place) < t.IN_ITS_PLACE and earlier.gone is None and not track.put_down
    balanced = earlier.seen_for < t.LYING_S  # one that has lain for longer does not fall by itself
    plainly = track.die.confidence >= t.CERTAIN  # or else a finger may hide some of its pips
    return (balanced and (at_once or stayed) and plainly) or not earlier.lay_flat


def _either(first: Die, second: Die) -> Die:
    chances = tuple((0.51 * a + 0.49 * b) for a, b in zip(first.chances, second.chances, strict=True))
    return replace(first, chances=chances, look=None)


def _prefer_a_pushed_die(track: Track, earlier: Sequence[Track], as_moved: Array, as_new: float) -> None:
    """A cocked die is not taken to have fallen some way off to a face, while a flat one of that face is missing."""
    fallen = [old.cocked and old.edges_from(track.place) > t.IN_ITS_PLACE for old in earlier]
    pushed = as_moved[[old.lay_flat and old.die.face == track.die.face for old in earlier]].max(initial=0)
    if pushed > t.PLAINLY_MOVED * as_new:
        as_moved[fallen] = np.minimum(as_moved[fallen], pushed / 2)


def _skip_no_sighting(tracks: Sequence[Track], earlier: Sequence[Track], in_its_place: Array, as_moved: Array) -> None:
    """Of three sightings in a row at one place, the first and last are not one die with another die in between."""
    rows, may_follow = {track: row for row, track in enumerate(tracks)}, in_its_place & (as_moved > 0)
    for column, between in enumerate(earlier):
        if between in rows:
            after, before = may_follow[:, column], may_follow[rows[between]]
            as_moved[np.outer(after, before)] = 0


def followed(tracks: Sequence[Track], lost: Sequence[Track]) -> tuple[list[Followed], dict[Track, Track]]:
    """The dice that `tracks` show for the first time, and for each `lost` die that has been moved, where it is now."""
    earlier = [(track, False) for track in tracks if not track.in_view]
    earlier += [(old, True) for old in lost if not old.in_view and old.die.probable]
    lying = [old for old in lost if old.lay_flat and old.seen_for > t.SLIDING_S and not old.last_rolls]
    for track in tracks:
        track.toyed_with = origins.toyed_with(track, tracks, lying)
        track.from_lost_dice = origins.from_lost_dice(track, tracks, lying)
    as_new = np.array([origins.as_new(track, tracks) for track in tracks])
    olds, shape = [old for old, _ in earlier], (len(tracks), len(earlier))
    in_its_place = np.array([[origins.in_its_place(old, new) for old in olds] for new in tracks], bool).reshape(shape)
    gone = {old for old in olds if old.gone is not None or not old.at_rest}
    gone |= {old for column, old in enumerate(olds) if in_its_place[:, column].any()}
    as_moved = np.array(
        [[origins.as_moved(old, track, is_lost, old in gone) for old, is_lost in earlier] for track in tracks]
    ).reshape(shape)
    _skip_no_sighting(tracks, olds, in_its_place, as_moved)
    if any(old.cocked for old in olds):
        for row, track in enumerate(tracks):
            _prefer_a_pushed_die(track, olds, as_moved[row], as_new[row])
    weights = np.hstack([as_moved, np.diag(as_new)])
    rows, columns = linear_sum_assignment(np.log(weights + origins.NEVER), maximize=True)
    became = {earlier[c][0]: tracks[r] for r, c in zip(rows, columns, strict=True) if c < len(earlier)}
    unclaimed = np.array([old not in became for old, _ in earlier], bool)

    def onwards(track: Track) -> tuple[Track, ...]:
        return (track, *onwards(became[track])) if track in became else (track,)

    new = [row for row, column in zip(rows, columns, strict=True) if column >= len(earlier)]
    odds = as_moved / as_new[:, None]
    taken = [(r, c) for r, c in zip(rows, columns, strict=True) if c < len(earlier) and earlier[c][1]]
    dice = [
        Followed(
            onwards(tracks[row]),
            odds[row, unclaimed].max(initial=0),
            as_moved[row, unclaimed].max(initial=0) / t.PUT_DOWN,
            max((odds[row, c] / odds[r, c] for r, c in taken if tracks[r].lay_covered), default=0),
        )
        for row in new
    ]
    return dice, {old: onwards(old)[-1] for old in lost if old in became}
