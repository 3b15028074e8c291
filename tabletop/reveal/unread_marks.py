"""A die that stands on an edge shows two faces, and the reader may take it for no die at all until it falls flat."""

from __future__ import annotations

from collections.abc import Sequence

from tabletop.reveal import thresholds as t
from tabletop.reveal.cover import Cover
from tabletop.reveal.tracks import Track
from tabletop.vision.die import alike


class UnreadMarks:
    """Things of a die's size that lie still on open table, and are neither a die nor the side of one."""

    def __init__(self) -> None:
        self._marks: set[Track] = set()

    def see(self, tracks: Sequence[Track], cover: Cover, now: float) -> None:
        """Gives each die that has just appeared the mark that it may have `fallen_from`."""
        dice = [track for track in tracks if track.in_view and track.die.probable]
        self._marks = {mark for mark in self._marks if now - mark.seen < t.NEXT_CUP_S and not mark.die.probable}
        self._marks |= {
            track
            for track in tracks
            if track.in_view and track.at_rest and not track.die.probable and cover.open_at(track.place)
            if all(die.edges_from(track.place) > t.NO_ROOM for die in dice)
        }
        for die in (die for die in dice if now - die.came < t.GLIMPSE_S and not die.fallen_from):
            unclaimed = self._marks - {other.fallen_from for other in dice}
            gone = (mark for mark in unclaimed if _went_as_it_came(mark, die) and cover.open_at(mark.place))
            die.fallen_from = min(gone, key=lambda mark: mark.came, default=None)


def _went_as_it_came(mark: Track, die: Track) -> bool:
    """So faint a mark is not found at every look. After a gap, nobody may have been near enough to put the die down."""
    at_once = abs(die.came - mark.seen) < t.GLIMPSE_S
    in_turn = not mark.in_view and mark.came < die.came and (at_once or not die.fingers_near)
    return in_turn and die.edges_from(mark.place) < t.SPILT and alike(mark.die, die.die)
