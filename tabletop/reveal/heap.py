"""The dice that came into view at one place in one roll. If they came from under a cup, they are a hand.

A die joins once. Pushing, covering and scooping it afterwards change nothing, and what could be a member in a new
place or on a new face does not join.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from tabletop.reveal.tracks import Track

# Radii, in edges, of the circle round the dice's middles.
IN_A_CUP, _SPILT = 2.3, 3.0
IN_ITS_PLACE = 0.75  # edges
PLAINLY_A_DIE = 0.9
TOGETHER_S = 0.7
"""One lift uncovers its dice within this time."""
_PASSING_S = 0.6
"""A die that lay for less than this may have been sliding as the cup came off."""


def radius(tracks: Sequence[Track]) -> float:
    places = np.array([(track.place.real, track.place.imag) for track in tracks], np.float32)
    return float(cv2.minEnclosingCircle(places)[1]) * len(tracks) / sum(track.die.size for track in tracks)


@dataclass(eq=False)
class Member:
    id: int
    track: Track
    came: float
    moved_to: Track | None = None
    """The die in view that it probably is now."""

    @property
    def missing(self) -> bool:
        return not self.track.in_view and self.moved_to is None


@dataclass(eq=False)
class Heap:
    members: list[Member] = field(default_factory=list)
    beside: list[Track] = field(default_factory=list)
    """Dice in view that came later and did not join. They may belong all the same, if the hand is short."""
    vouched: bool = False
    """The table has said that these dice are in play."""
    taken_for_a_hand: bool = False
    in_the_open: bool = False
    """It has been in view since the reveal opened, so it was no peek."""

    @property
    def tracks(self) -> list[Track]:
        return [member.track for member in self.members]

    @property
    def middle(self) -> complex:
        return sum(track.place for track in self.tracks) / len(self.members)

    @property
    def came(self) -> float:
        return min(member.came for member in self.members)

    @property
    def grew(self) -> float:
        return max(member.came for member in self.members)

    @property
    def seen(self) -> float:
        return max((member.moved_to or member.track).seen for member in self.members)

    @property
    def put_down(self) -> bool:
        return 2 * sum(track.put_down for track in self.tracks) > len(self.members)

    @property
    def in_view(self) -> int:
        return sum(not member.missing for member in self.members)

    def has_room_for(self, track: Track) -> bool:
        """Whether it lies near enough to have come from the same cup."""
        return radius([*self.tracks, track]) <= _SPILT

    def add(self, track: Track) -> None:
        self.members.append(Member(track.id, track, track.shown if math.isfinite(track.came) else track.came))

    def vouch_for(self, tracks: Sequence[Track]) -> None:
        self.vouched = True
        for track in tracks:
            if track not in self.tracks:
                self.add(track)

    def offer(self, track: Track) -> bool:
        """Take a die that lies within reach if it is one more from the cup, or a member seen better."""
        hidden = [member for member in self.members if not member.track.in_view and member.track.seen < track.shown]
        if under := next((m for m in hidden if m.track.edges_from(track.place) < IN_ITS_PLACE), None):
            old = under.track
            passing = old.seen - under.came < _PASSING_S and track.came - old.seen < _PASSING_S
            if passing or (not old.die.sure and track.die.confidence > old.die.confidence):
                under.track = track
                return True
            return False  # turned over, or it lay under a stacked die
        missing = [member for member in hidden if member.missing]
        if any(m.track.die.face == track.die.face or m.track.gone is not None or not m.track.die.sure for m in missing):
            return False
        if track.put_down and not self.put_down and track.came - self.came > TOGETHER_S:
            return False
        self.add(track)
        return True

    def drop_glimpses(self) -> None:
        """A knuckle can pass for a die for a moment."""
        self.members = [
            m for m in self.members if m.track.die.probable and (m.track.in_view or m.track.die.real > PLAINLY_A_DIE)
        ]
