"""One roll's dice, gathered into heaps from the first cup that comes up until they are scooped."""

from __future__ import annotations

import math
from collections.abc import Sequence

from tabletop.reveal.heap import TOGETHER_S, Heap, Member
from tabletop.reveal.tracks import BEYOND_DOUBT, Track
from tabletop.vision.die import alike

_PUSHED = 9.0  # edges
_SCOOPED_S, _COVERED_S = 1.0, 6.0
_NEXT_CUP_S, _A_PEEK_S = 4.0, 2.5


class Reveal:
    def __init__(self, since: float) -> None:
        self.since = since
        """Dice that came before this are another roll's."""
        self.heaps: list[Heap] = []
        self.opened: float | None = None
        """When the call was logged or most dice lay in the open. Until then, what is hidden again was a peek."""
        self.lay_long: set[Track] = set()
        """Dice that came from under something and lay in view during the bidding: discards, or a careless peek."""
        self.closed: float | None = None
        self.shown = since
        """When a fair share of its dice was last in view."""

    @property
    def members(self) -> list[Member]:
        return [member for heap in self.heaps for member in heap.members]

    @property
    def grew(self) -> float:
        return max((heap.grew for heap in self.heaps if not heap.put_down), default=-math.inf)

    def open(self, now: float) -> None:
        self.opened = now if self.opened is None else self.opened

    def leave_out(self, tracks: Sequence[Track]) -> None:
        for heap in self.heaps:
            heap.members = [member for member in heap.members if member.track not in tracks]
        self.heaps = [heap for heap in self.heaps if heap.members]

    def gather(self, tracks: Sequence[Track], now: float) -> None:
        """`tracks` are the dice at rest in view that are not known to be discards."""
        for heap in self.heaps:
            heap.drop_glimpses()
            heap.beside = []
        # Dice that were put down may yet turn out to be members that were pushed, so they are gathered afresh.
        self.heaps = [h for h in self.heaps if h.members and (h.vouched or not h.put_down or h.taken_for_a_hand)]
        self._once_only()
        self.lay_long = {track for track in self.lay_long if track.gone is None or now - track.gone < _NEXT_CUP_S}
        taken = {member.track for member in self.members}
        new = sorted((track for track in tracks if track not in taken), key=lambda track: (track.shown, track.id))
        new = self._follow_moved(new)
        self.heaps = [heap for heap in self.heaps if heap.in_the_open or now - heap.seen < _A_PEEK_S]
        for track in new:
            near = [heap for heap in self.heaps if heap.has_room_for(track) and self._of_a_kind(heap, track)]
            if (nearest := min(near, key=lambda heap: track.edges_from(heap.middle), default=None)) is None:
                self.heaps.append(nearest := Heap())
                nearest.add(track)
            elif not nearest.offer(track):
                nearest.beside.append(track)
        for heap in self.heaps:
            if self.opened is not None and heap.in_view:  # a peek may still be under way at the call
                heap.in_the_open |= heap.came >= self.opened or now - self.opened > _A_PEEK_S / 2

    def _once_only(self) -> None:
        """A die that the table has given to one hand leaves the heap that it was in."""
        vouched = {track for heap in self.heaps if heap.vouched for track in heap.tracks}
        for heap in self.heaps:
            heap.members = [member for member in heap.members if heap.vouched or member.track not in vouched]
        self.heaps = [heap for heap in self.heaps if heap.members]

    @staticmethod
    def _of_a_kind(heap: Heap, track: Track) -> bool:
        """A die that was put down earlier, or was there from the start, does not gather a hand round itself."""
        if math.isinf(heap.came) or math.isinf(track.came):
            return heap.came == track.came
        if track.put_down:
            return heap.put_down or heap.came - track.came < TOGETHER_S
        return not heap.put_down or track.shown - heap.came < TOGETHER_S

    def _follow_moved(self, new: list[Track]) -> list[Track]:
        """Pair members that have left their place with dice of their face that have come since."""
        for member in self.members:
            member.moved_to = None
        pairs = [
            (member.track.edges_from(track.place), member.id, track.id, member, track)
            for heap in self.heaps
            for member in heap.members
            for track in ([] if member.track.in_view else new)
            if member.track.seen < track.came
            and member.track.die.face == track.die.face
            and member.track.edges_from(track.place) < _PUSHED
            and alike(member.track.die, track.die)
            and (track.put_down or heap.has_room_for(track))
        ]
        left = list(new)
        for *_, member, track in sorted(pairs):
            if member.moved_to is None and track in left:
                member.moved_to = track
                left.remove(track)
                if member.track.die.confidence < min(track.die.confidence, BEYOND_DOUBT):
                    track.bare_before, member.track, member.moved_to = member.track.bare_before, track, None
        return left

    def may_be_moved(self, heap: Heap) -> bool:
        """Whether this heap could be dice of the other heaps, pushed or scooped into a cup."""
        missing = [
            member.track
            for other in self.heaps
            if other is not heap and not other.put_down
            for member in other.members
            if member.missing and member.track.seen < heap.came
        ]
        for track in heap.tracks:
            same = [t for t in missing if alike(t.die, track.die) and t.edges_from(track.place) < _PUSHED]
            same = [t for t in same if t.die.face == track.die.face] or [t for t in same if t.gone is not None]
            if not same:
                return False
            missing.remove(same[0])
        return True

    def notice_scooping(self, hands: Sequence[Heap], in_play: int, now: float) -> None:
        members = [member for heap in hands for member in heap.members]
        missing = [member for member in members if member.missing]
        if 4 * len(missing) < 3 * len(members) or not members:
            self.shown = now
            return
        scooped = 3 * sum(member.track.gone is not None for member in missing) >= len(members)
        patience = _SCOOPED_S if scooped else _COVERED_S
        if now - self.shown >= (patience if 2 * len(members) > in_play else patience + _NEXT_CUP_S):
            self.closed = self.shown
