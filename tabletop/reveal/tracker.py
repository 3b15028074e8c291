"""Follows the dice that rest on the table, reading only what changed. It knows nothing of the game."""

from __future__ import annotations

import itertools
import math
import statistics
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Protocol

import cv2
import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.reveal.bare_table import RecentFrames, Surroundings
from tabletop.reveal.motion import Box, Motion
from tabletop.reveal.tracks import BEYOND_DOUBT, Track
from tabletop.reveal.viewpoint import Viewpoint
from tabletop.vision.die import SURE, Die, alike
from tabletop.vision.pictures import crop_around

CROP_REACH = 0.75
"""Of a die's edge: enough for the die, and too little to show what lies under a cup beside it."""
_LOOKS_AT_A_DOUBT = 3
_MOST_TRACKS = 200
_AT_REST, _SAME_PLACE, _ONE_DIE, _SHIFTED = 0.15, 0.3, 0.55, 0.85  # edges
_ROUND_A_NEW_DIE, _NEW_S = 7.0, 1.2
"""The edges across, and the time, within which the rest of its hand is expected."""
_A_GLIMPSE_S = 1.2
_SLIDING_S = 0.55
"""A die may slide onto bare table as its cup comes off."""
_SLOW_S = 0.4
_LOOKS_THE_SAME, _LOOKS_JUST_THE_SAME = 0.7, 0.85
_IDS = itertools.count(100_001)
"""Never reused, and clear of a photograph's, so that a correction cannot land on another die."""


class DiceReader(Protocol):
    def candidates(
        self,
        picture: Picture,
        die_px: float | None = None,
        emblem: int | None = 1,
        where: Callable[[Array], Array] | None = None,
    ) -> list[Die]: ...


def _likeness(a: Picture, b: Picture) -> float:
    """Up to 1, for two crops of a die that has not been touched."""
    first, second = (cv2.resize(cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY), (32, 32)) for crop in (a, b))
    return float(cv2.matchTemplate(first[2:-2, 2:-2], second[5:-5, 5:-5], cv2.TM_CCOEFF_NORMED).max())


class Tracker:
    def __init__(self, reader: DiceReader, die_px: float | None = None, emblem: int = 1) -> None:
        self._reader, self._emblem = reader, emblem
        self.die_px = die_px
        self.tracks: list[Track] = []
        self._motion: Motion | None = None
        self._recent = RecentFrames()

    @property
    def viewpoint(self) -> Viewpoint:
        return self._motion.small_frame.viewpoint if self._motion else Viewpoint()

    def look(self, picture: Picture, now: float, even_moving: bool = False) -> None:
        first = self._motion is None or self._motion.shape != picture.shape
        before = -math.inf if self._motion is None or first else self._motion.small_frame.time
        if self._motion is None or first:
            self._motion, self._recent, self.tracks = Motion(picture, now, self.die_px), RecentFrames(), []
        else:
            self._motion.advance(picture, now)
        motion, edge = self._motion, self.die_px or max(picture.shape) / 25
        changed = {t for t in self.tracks if motion.unread(self.viewpoint.in_picture(t.place), t.die.size)}
        watched = [
            (self.viewpoint.in_picture(track.place), edge * (_ROUND_A_NEW_DIE if now - track.came < _NEW_S else 1))
            for track in self.tracks
            if track.in_view and track.die.probable
        ]
        boxes = motion.take_unread(edge * 0.8, watched, even_moving)
        found = [die for box in boxes for die in self._read(motion, picture, box, edge)]
        places = [self.viewpoint.on_table(complex(die.x, die.y)) for die in found if die.probable]
        places += [track.place for track in self.tracks if track.in_view and track not in changed]
        sighted = {self._sighted(motion, die, picture, places, before) for die in found}
        changed |= {t for t in self.tracks if t.in_view and any(s.edges_from(t.place) < _ONE_DIE for s in sighted)}
        for track in self.tracks:
            if track not in sighted and motion.unread(spot := self.viewpoint.in_picture(track.place), track.die.size):
                motion.read_again(spot, track.die.size)  # even if it comes back as it was
            if track in sighted or (track.in_view and track not in changed):
                track.at_rest |= track not in sighted
                track.seen_for += now - track.seen if track.in_view else 0
                track.shown, track.seen, track.in_view = track.shown if track.in_view else now, now, True
                track.gone = None
            else:
                track.in_view = False
                if track.gone is None and track.die.probable and track in changed:
                    track.gone = now if self.bare(track) else None
        self.keep(lambda track: track.in_view or (track.at_rest and (track.die.probable or track.seen_for > 2)))
        self._recent.add(motion.small_frame)
        if found:
            self._measure()

    def bare(self, track: Track) -> bool:
        """Whether the place where this die once lay shows bare table now."""
        return self._motion is not None and bool(track.surroundings.bare_in([self._motion.small_frame])[0])

    def keep(self, wanted: Callable[[Track], bool]) -> None:
        tracks = list(filter(wanted, self.tracks))
        stalest = sorted(tracks, key=lambda track: (track.seen, track.die.real))[:-_MOST_TRACKS]
        self.tracks = [track for track in tracks if track not in stalest]

    def _read(self, motion: Motion, picture: Picture, box: Box, edge: float) -> Iterator[Die]:
        margin = math.ceil(edge * 1.2)
        left, top = max(0, box[0] - margin), max(0, box[1] - margin)

        def in_the_box(spots: Array) -> Array:
            x, y = spots[:, 0] + left, spots[:, 1] + top
            return np.asarray((box[0] <= x) & (x < box[2]) & (box[1] <= y) & (y < box[3]) & motion.just_taken(x, y))

        part = picture[top : box[3] + margin, left : box[2] + margin]
        for die in self._reader.candidates(part, self.die_px, self._emblem, where=in_the_box):
            if self.die_px is None or 0.55 < die.size / self.die_px < 1.8:
                yield replace(die, x=die.x + left, y=die.y + top)

    def _sighted(self, motion: Motion, die: Die, picture: Picture, dice_at: list[complex], before: float) -> Track:
        spot, now = complex(die.x, die.y), motion.small_frame.time
        place, crop = self.viewpoint.on_table(spot), crop_around(picture, die.x, die.y, die.size * CROP_REACH)
        near = sorted(self.tracks, key=lambda track: abs(track.place - place))[:4]
        track = next((track for track in near if self._is(track, die, place, crop, now)), None)
        if track and track.die.sure and not die.sure:
            track.at_rest = True
            return track  # half hidden by a finger: what was seen before stands
        others = [other for other in dice_at if 0.5 < abs(other - place) / die.size < 2.5]
        surroundings = Surroundings.of(place, die.size, others, motion.small_frame)
        if track is None:
            came = now if math.isfinite(before) and motion.moving(spot, die.size) else before  # it lay there then too
            track = Track(next(_IDS), place, die, crop, came, now, came, surroundings, seen_late=now - before > _SLOW_S)
            self.tracks.append(track)
        track.at_rest |= track.seen < now or not motion.moving(spot, die.size)
        track.place, track.surroundings = place, surroundings
        track.see(die, crop)
        if die.probable and now - track.came < _A_GLIMPSE_S:  # by then the hand beside it has gone
            track.bare_before = max(track.bare_before, self._recent.last_bare(surroundings, track.came - _SLIDING_S))
        if track.die.real > 0.1 and track.die.confidence < BEYOND_DOUBT and len(track.looks) < _LOOKS_AT_A_DOUBT:
            motion.read_again(spot, die.size)
        return track

    @staticmethod
    def _is(track: Track, die: Die, place: complex, crop: Picture, now: float) -> bool:
        """Whether this is the track's die, untouched."""
        if (away := track.edges_from(place)) > (_SAME_PLACE if track.at_rest else _AT_REST):
            # The camera's motion can be misjudged while everybody moves, and no other die could lie so near.
            shifted = track.at_rest and away < _SHIFTED and now - track.seen < _A_GLIMPSE_S
            return shifted and die.face == track.die.face and _likeness(track.crop, crop) > _LOOKS_JUST_THE_SAME
        turned = die.face != track.die.face and min(die.confidence, track.die.confidence) > 0.9
        if track.in_view:
            just_uncovered = track.seen_for < _A_GLIMPSE_S  # a finger may have hidden some pips
            return not turned or (track.at_rest and (just_uncovered or _likeness(track.crop, crop) > _LOOKS_THE_SAME))
        if turned:
            return False
        if now - track.seen < _A_GLIMPSE_S and track.gone is None:
            return True
        return alike(track.die, die) and _likeness(track.crop, crop) > _LOOKS_THE_SAME

    def _measure(self) -> None:
        """Take the dice's size from the dice, so that no calibration is needed and a stale one does no harm."""
        sizes = [t.die.size for t in self.tracks if t.in_view and t.die.confidence >= SURE and t.die.face > 1]
        if len(sizes) >= 3 and (self.die_px is None or not 0.85 < statistics.median(sizes) / self.die_px < 1.18):
            self.die_px = statistics.median(sizes)
