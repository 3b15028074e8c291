"""Follows the dice that rest on the table, reading only what changed. It knows nothing of the game."""

from __future__ import annotations

import itertools
import math
import statistics
from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

import cv2

from tabletop.arrays import Picture
from tabletop.reveal import thresholds as t
from tabletop.reveal.bare_table import RecentFrames, Surroundings
from tabletop.reveal.leans import Leans, share_cocked_faces
from tabletop.reveal.motion import Motion
from tabletop.reveal.shifted_dice import common_move
from tabletop.reveal.tracks import BEYOND_DOUBT, Track
from tabletop.reveal.viewpoint import Viewpoint
from tabletop.vision.cups import Sight
from tabletop.vision.die import SURE, Die, alike
from tabletop.vision.parts import Part
from tabletop.vision.pictures import crop_around

CROP_REACH = 0.75
"""Of a die's edge: enough for the die, and too little to show what lies under a cup beside it."""
_LOOKS_AT_A_DOUBT = 3
_MOST_TRACKS = 200
_IDS = itertools.count(100_001)
"""Never reused, and clear of a photograph's, so that a correction cannot land on another die."""


class DiceReader(Protocol):
    def candidates(self, picture: Picture, die_px: float | None = None, emblem: int | None = 1) -> list[Die]: ...


class TableReader(DiceReader, Protocol):
    def in_parts(self, frame: Picture, parts: Sequence[Part], die_px: float | None, emblem: int) -> list[Die]: ...

    def flatness(self, picture: Picture, die: Die, normal: complex) -> float: ...


class CupSpotter(Protocol):
    def look(self, picture: Picture, die_px: float) -> Sight: ...


def _likeness(known: Picture, new: Picture) -> float:
    """Up to 1, for two crops of a die that has not been touched."""
    first, second = (cv2.resize(cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY), (32, 32)) for crop in (known, new))
    middle = first[5:-5, 5:-5]  # of the known die, since a blank template would match anything
    return float(cv2.matchTemplate(second[2:-2, 2:-2], middle, cv2.TM_CCOEFF_NORMED).max())


class Tracker:
    def __init__(self, reader: TableReader, cups: CupSpotter, die_px: float | None = None, emblem: int = 1) -> None:
        self._reader, self._cups, self._emblem = reader, cups, emblem
        self._leans = Leans()
        self._sight: Sight | None = None
        self.die_px, self.edge = die_px, 1.0
        """A die's edge if it is known, and the one that the last frame was looked at with."""
        self.tracks: list[Track] = []
        self._motion: Motion | None = None
        self._recent = RecentFrames()

    @property
    def viewpoint(self) -> Viewpoint:
        return self._motion.small_frame.viewpoint if self._motion else Viewpoint()

    def look(self, picture: Picture, now: float, even_moving: bool = False) -> Sight:
        """Every picture must have the first one's shape. Returns the cups and arms in this one."""
        before = self._motion.small_frame.time if self._motion else -math.inf
        if self._motion is None:
            self._motion = Motion(picture, now, self.die_px)
        else:
            self._motion.advance(picture, now)
        motion = self._motion
        self.edge = edge = self.die_px or max(picture.shape) / 25
        if self._sight is None or motion.stirred:
            self._sight = self._cups.look(picture, edge)
            motion.see(self._sight)
        changed = {each for each in self.tracks if motion.unread(self.viewpoint.in_picture(each.place), each.die.size)}
        watched = [
            (
                self.viewpoint.in_picture(track.place),
                edge * (2 * t.UNDER_THE_CUP if now - track.came < t.GLIMPSE_S else 1),
            )
            for track in self.tracks
            if track.in_view and track.die.probable
        ]
        boxes = motion.take_unread(edge * 0.8, watched, even_moving)
        parts = [Part(box, math.ceil(edge * 1.2), motion.just_taken, motion.covered) for box in boxes]
        found = self._read(picture, parts)
        self._follow_the_dice(motion, found, changed)
        places = [self.viewpoint.on_table(complex(die.x, die.y)) for die in found if die.probable]
        places += [track.place for track in self.tracks if track.in_view and track not in changed]
        sighted = {self._sighted(motion, die, picture, places, before) for die in found}
        changed |= {
            each for each in self.tracks if each.in_view and any(s.edges_from(each.place) < t.ONE_DIE for s in sighted)
        }
        changed -= {each for each in changed - sighted if self._overlooked(each, picture, sighted)}
        for track in self.tracks:
            spot = self.viewpoint.in_picture(track.place)
            if track in changed and track not in sighted and motion.unread(spot, track.die.size):
                motion.read_again(spot, track.die.size)  # even if it comes back as it was
            if track in sighted or (track.in_view and track not in changed):
                track.at_rest |= track not in sighted
                track.seen_for += now - track.seen if track.in_view else 0
                track.shown, track.seen, track.in_view = track.shown if track.in_view else now, now, True
            else:
                self._missed(motion, track)
        self.keep(lambda track: track.in_view or (track.at_rest and (track.die.probable or track.seen_for > 2)))
        self._recent.add(motion.small_frame)
        if found:
            looked_at = [track for track in self.tracks if any(track.looks[-1] is die for die in found)]
            self._leans.judge(looked_at, edge, partial(self._reader.flatness, picture))
            share_cocked_faces([track for track in self.tracks if track.in_view])
            self._measure()
        for track in self.tracks:
            if track.cocked and now - track.seen < t.GLIMPSE_S:  # it may fall flat with hardly a change
                motion.read_again(self.viewpoint.in_picture(track.place), track.die.size)
        return self._sight

    def _follow_the_dice(self, motion: Motion, found: list[Die], changed: set[Track]) -> None:
        now = motion.small_frame.time
        lay = [track for track in self.tracks if track.lay_flat and now - track.seen < t.COVERED_S < track.seen_for]
        moved = [track for track in lay if track in changed or not track.in_view]
        if move := common_move(moved, found, len(lay) - len(moved), self.viewpoint):
            before, knocked = self.viewpoint, statistics.median(track.seen for track in moved)
            motion.correct_camera(move)
            for track in (track for track in self.tracks if track.came > knocked):  # they were placed wrongly
                track.place = self.viewpoint.on_table(before.in_picture(track.place))

    def _overlooked(self, track: Track, picture: Picture, sighted: set[Track]) -> bool:
        """A die of the table's colour is not found at every look, though it lies there just as it did."""
        if not (track.in_view and track.at_rest and track.die.real > t.LIKELY) or track.cocked:
            return False
        if any(other.edges_from(track.place) < t.IN_ITS_PLACE for other in sighted):
            return False
        spot = self.viewpoint.in_picture(track.place)
        crop = crop_around(picture, spot.real, spot.imag, track.die.size * CROP_REACH)
        return _likeness(track.crop, crop) > t.LOOKS_JUST_THE_SAME

    def _missed(self, motion: Motion, track: Track) -> None:
        track.in_view = False
        if track.gone is None and track.die.probable:
            track.place_is_still = not motion.moving(self.viewpoint.in_picture(track.place), track.die.size)
            track.place_is_bare = bool(track.surroundings.bare_in([motion.small_frame])[0])

    def keep(self, wanted: Callable[[Track], bool]) -> None:
        tracks = list(filter(wanted, self.tracks))
        stalest = sorted(tracks, key=lambda track: (track.seen, track.die.real))[:-_MOST_TRACKS]
        self.tracks = [track for track in tracks if track not in stalest]

    def _read(self, picture: Picture, parts: Sequence[Part]) -> list[Die]:
        found = self._reader.in_parts(picture, parts, self.die_px, self._emblem) if parts else []
        return [die for die in found if self.die_px is None or 0.55 < die.size / self.die_px < 1.8]

    def _sighted(self, motion: Motion, die: Die, picture: Picture, dice_at: list[complex], before: float) -> Track:
        spot, now = complex(die.x, die.y), motion.small_frame.time
        motion.was_read(spot, die.size)
        place, crop = self.viewpoint.on_table(spot), crop_around(picture, die.x, die.y, die.size * CROP_REACH)
        near = sorted(self.tracks, key=lambda track: abs(track.place - place))[:4]
        track = next((track for track in near if self._is(track, die, place, crop, now)), None)
        if track and track.die.sure and not die.sure:
            track.at_rest |= die.face == track.die.face or now - track.came >= t.READ_S  # or else it rolls on
            return track  # half hidden by a finger: what was seen before stands
        if (
            track
            and track.in_view
            and track.known_well
            and die.face == track.die.face
            and now - track.came > t.GLIMPSE_S
        ):
            track.place = place
            return track
        others = [other for other in dice_at if 0.5 < abs(other - place) / die.size < 2.5]
        surroundings = Surroundings.of(place, die.size, others, motion.small_frame)
        if track is None:
            came = now if math.isfinite(before) and motion.moving(spot, die.size) else before  # it lay there then too
            track = Track(next(_IDS), place, die, crop, came, now, came, surroundings)
            self.tracks.append(track)
        if not track.in_view or track.seen == now:
            track.appeared = now
        track.at_rest |= track.seen < now or not motion.moving(spot, die.size)
        track.place, track.surroundings = place, surroundings
        track.see(die, crop)
        if (
            die.probable and now - track.came < t.GLIMPSE_S and not track.put_down
        ):  # by then the hand beside it has gone
            track.bare_before = max(track.bare_before, self._recent.last_bare(surroundings, track.came - t.SLIDING_S))
            track.bare_once |= track.put_down or self._recent.ever_bare(surroundings, track.came - t.READ_S)
        if track.die.real > 0.1 and track.die.confidence < BEYOND_DOUBT and len(track.looks) < _LOOKS_AT_A_DOUBT:
            motion.read_again(spot, die.size)
        return track

    @staticmethod
    def _is(track: Track, die: Die, place: complex, crop: Picture, now: float) -> bool:
        """Whether this is the track's die, untouched."""
        if (away := track.edges_from(place)) > (t.SAME_PLACE if track.at_rest else t.AT_REST):
            # The camera's motion can be misjudged while everybody moves, and no other die could lie so near.
            shifted = track.at_rest and away < t.IN_ITS_PLACE and now - track.seen < t.GLIMPSE_S
            return shifted and die.face == track.die.face and _likeness(track.crop, crop) > t.LOOKS_JUST_THE_SAME
        if track.cocked and die.face != track.die.face:
            return False
        turned = die.face != track.die.face and min(die.confidence, track.die.confidence) > 0.9
        if track.in_view and turned:
            just_uncovered = track.seen_for < t.GLIMPSE_S  # a finger may have hidden some pips
            unsure = not (die.sure and track.die.sure) and _likeness(track.crop, crop) > t.LOOKS_THE_SAME
            return track.at_rest and (unsure or (just_uncovered and not track.die.sure))
        if track.in_view or (die.face != track.die.face and (turned or track.die.sure)):
            return track.in_view
        if now - track.seen < t.GLIMPSE_S and track.gone is None:
            return True
        return alike(track.die, die) and _likeness(track.crop, crop) > t.LOOKS_THE_SAME

    def _measure(self) -> None:
        """Take the dice's size from the dice, so that no calibration is needed and a stale one does no harm."""
        sizes = [
            each.die.size for each in self.tracks if each.in_view and each.die.confidence >= SURE and each.die.face > 1
        ]
        if len(sizes) >= 3 and (self.die_px is None or not 0.85 < statistics.median(sizes) / self.die_px < 1.18):
            self.die_px = statistics.median(sizes)
