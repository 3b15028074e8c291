"""One reveal: its live dice, from the first cup that comes up until they are scooped."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from tabletop.reveal.tracks import Track
from tabletop.vision.die import SURE

QUIET_S, LONGEST_WAIT_S = 2.5, 6.0
"""The longer wait is for the first cup to come up, or for a hand to leave the dice that it hides."""
SCOOPED_S, _ONE_CUP_COVERED_S = 1.5, 6.0
_LATE_BID_S, _LATE_CALL_S = 5.0, 15.0
_ABANDONED_S = 120.0


def solid(tracks: list[Track]) -> list[Track]:
    return [track for track in tracks if track.die.probable]


def in_view(tracks: list[Track]) -> int:
    return sum(track.in_view for track in solid(tracks))


@dataclass
class Reveal:
    opened: float
    changed: float
    """When the live dice last changed, or the call came."""
    shown: float
    """When a fair share of them was last in view."""
    closed: float | None = None
    stirred: float = -math.inf
    """When something last moved over a die that has gone out of view."""
    last_bid: float = -math.inf
    live: list[Track] = field(default_factory=list)
    fullest: list[Track] = field(default_factory=list)
    surplus: list[Track] = field(default_factory=list)
    """The live dice when there were too many, until the table is quiet with fewer."""

    @property
    def bid_since_closing(self) -> bool:
        return self.closed is not None and self.last_bid >= self.closed

    def was_a_mishap(self, now: float) -> bool:
        """At a call: whether these dice went so long ago that they were spilt and shaken again."""
        return self.closed is not None and (
            now - self.closed > _LATE_CALL_S or self.last_bid - self.closed > _LATE_BID_S
        )

    def waited(self, now: float, expecting: bool) -> bool:
        return now - self.changed >= (LONGEST_WAIT_S if expecting or now - self.stirred < 1 else QUIET_S)

    def advance(self, live: list[Track], in_play: int, handled: bool, now: float) -> None:
        fullest = len(solid(self.fullest))
        if self.closed is not None:
            if 2 * in_view(self.fullest) <= fullest or now - self.changed > _ABANDONED_S:
                return
            self.closed, self.changed = None, now  # the same dice again: they were only covered
        if solid(live) != solid(self.live):
            self.changed = now
        if handled:
            self.stirred = now
        # A hand over one of too many dice must not make the rest look like the whole table.
        if sum(track.die.real >= SURE for track in live) > in_play:
            self.surplus = live
        elif now - self.changed >= QUIET_S and now - self.stirred >= 1 and 2 * in_view(live) > in_play:
            self.surplus = []
        self.live = live
        if len(solid(live)) >= min(fullest, in_play):
            self.fullest = self.surplus or live
        if 4 * in_view(live) > fullest or not fullest:
            self.shown = now
        patience = SCOOPED_S if 2 * fullest > in_play else _ONE_CUP_COVERED_S
        if now - self.shown > patience or now - self.changed > _ABANDONED_S:
            self.closed = now
