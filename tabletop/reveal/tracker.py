"""Follows the dice that rest on the table, reading only what changed."""

from __future__ import annotations

import itertools
import math
import statistics
from collections.abc import Iterator
from dataclasses import replace
from typing import Protocol

from tabletop.arrays import Picture
from tabletop.reveal.motion import Box, Motion
from tabletop.reveal.tracks import Past, Track
from tabletop.vision.die import SURE, Die, alike, edges_apart
from tabletop.vision.pictures import crop_around

CROP_REACH = 0.75
"""Of a die's edge: enough for the die, and too little to show what lies under a cup beside it."""
_LOOKS_AT_A_DOUBT = 3
_MOST_TRACKS = 200
_IDS = itertools.count(1001)
"""Never reused, and clear of a photograph's, so that a correction cannot land on another die."""


class DiceReader(Protocol):
    def candidates(self, picture: Picture, die_px: float | None = None, emblem: int = 1) -> list[Die]: ...


class Tracker:
    def __init__(self, reader: DiceReader, die_px: float | None = None, emblem: int = 1) -> None:
        self._reader, self._emblem = reader, emblem
        self.die_px = die_px
        self.tracks: list[Track] = []
        self._motion: Motion | None = None

    def interrupt(self, now: float) -> None:
        """Frames were missed for long enough that anything may have happened."""
        for track in self.tracks:
            track.lost = now
        self._motion, self.tracks = None, []

    def forget(self, gone_for: float, now: float, *pasts: Past) -> None:
        """Drop the dice with these pasts that have been out of view for so long."""
        self.tracks = [t for t in self.tracks if t.lost is None or now - t.lost < gone_for or t.past not in pasts]

    def handled(self, track: Track) -> bool:
        """Whether a die is out of view under something that moves."""
        die = track.die
        return not track.in_view and self._motion is not None and self._motion.moving(die.x, die.y, 3 * die.size)

    def look(self, picture: Picture, now: float) -> None:
        if self._motion is None or self._motion.shape != picture.shape:
            self.interrupt(now)
            self._motion = Motion(picture, self.die_px)
            return
        motion = self._motion
        motion.advance(picture, now)
        for track in self.tracks:
            if track.in_view and motion.unread(track.die.x, track.die.y, track.die.size):
                track.lost = now
        edge = self.die_px or max(picture.shape) / 25
        seen = [die for box in motion.to_read(edge * 0.8) for die in self._read(picture, box, edge)]
        motion.mark_read()
        for die in seen:
            if not motion.moving(die.x, die.y, die.size):
                track = self._sighted(die, picture, now, motion.changed_at(die.x, die.y, die.size))
                if track.die.real > 0.1 and track.die.confidence < 0.999 and len(track.looks) < _LOOKS_AT_A_DOUBT:
                    motion.read_again(die.x, die.y, die.size)
        self.tracks = [track for track in self.tracks if track.in_view or track.die.probable][-_MOST_TRACKS:]
        if seen:
            self._measure()

    def _read(self, picture: Picture, box: Box, edge: float) -> Iterator[Die]:
        margin = math.ceil(edge * 1.2)
        left, top = max(0, box[0] - margin), max(0, box[1] - margin)
        for found in self._reader.candidates(
            picture[top : box[3] + margin, left : box[2] + margin], self.die_px, self._emblem
        ):
            die = replace(found, x=found.x + left, y=found.y + top)
            right_size = self.die_px is None or 0.55 < die.size / self.die_px < 1.8
            if right_size and box[0] <= die.x < box[2] and box[1] <= die.y < box[3]:
                yield die

    def _sighted(self, die: Die, picture: Picture, now: float, came: float) -> Track:
        crop = crop_around(picture, die.x, die.y, die.size * CROP_REACH)
        here = sorted(
            (track for track in self.tracks if edges_apart(track.die, die) < 0.6), key=lambda t: edges_apart(t.die, die)
        )
        past = Past.NEW if math.isfinite(came) else Past.UNKNOWN
        if here:
            old = here[0]
            turned = die.face != old.die.face and max(die.chances) > 0.9 and max(old.die.chances) > 0.9
            if old.in_view or (
                edges_apart(old.die, die) < 0.2 and not turned and (die.real > 0.5) == (old.die.real > 0.5)
            ):
                old.see(die, crop)
                return old
            if die.real < 0.5 <= old.die.real:
                return old  # half hidden by a finger: what was seen before stands
            if alike(old.die, die) and old.past is not Past.NEW:
                past, came = old.past, old.came
            elif old.die.real < 0.5 and old.past is not Past.NEW:
                past = Past.UNKNOWN
        track = Track(next(_IDS), die, crop, came, now, past)
        track.see(die, crop)
        self.tracks = [*(other for other in self.tracks if other not in here), track]
        return track

    def _measure(self) -> None:
        """Take the dice's size from the dice, so that no calibration is needed and a stale one does no harm."""
        sizes = [t.die.size for t in self.tracks if t.in_view and t.die.confidence >= SURE and t.die.face > 1]
        if len(sizes) >= 3 and (self.die_px is None or not 0.85 < statistics.median(sizes) / self.die_px < 1.18):
            self.die_px = statistics.median(sizes)
