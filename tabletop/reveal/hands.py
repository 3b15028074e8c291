"""Which of a reveal's heaps are hands, and whose. Only those are counted."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tabletop.reveal.discards import Discards
from tabletop.reveal.heap import IN_A_CUP, IN_ITS_PLACE, PLAINLY_A_DIE, TOGETHER_S, Heap, radius
from tabletop.reveal.report import Hands
from tabletop.reveal.reveal import Reveal
from tabletop.reveal.seats import Seats, Shown, owners, round_the_table
from tabletop.reveal.tracks import Track
from tabletop.rules import FULL_HAND

AT_REST_S, PAUSE_S = 0.3, 0.8
"""How long after its last die a hand is taken: as a rule, and when that die might be a discard."""
_NEXT_CUP_S, _LONG_AGO_S = 4.0, 20.0
_PUSHED_AT_ONCE_S, _PUSHED_UNSEEN_S, _ONE_THROW_S = 1.5, 4.0, 2.0
_UNDER_THE_CUP, _PUSHED = 3.0, 7.0  # edges
_A_FEW = 2
"""So few dice may well be discards. More, that came into view together, hardly are."""


@dataclass(frozen=True)
class Hand:
    heap: Heap
    dice: dict[int, Track]
    """By the id that each keeps."""
    owner: str | None = None
    held: int | None = None
    """How many it should have, where that is known."""
    taken_at: float = -math.inf

    def with_faint(self, faint: Sequence[Track]) -> Hand:
        """What is probably no die may still be the one that this hand lacks."""
        if self.held is not None and len(self.dice) >= self.held:
            return self
        near = {t.id: t for t in faint if t.came >= self.heap.came - TOGETHER_S and self.heap.has_room_for(t)}
        return replace(self, dice=self.dice | near)


@dataclass(frozen=True)
class FoundHands:
    hands: list[Hand] = field(default_factory=list)
    shown: list[Shown] = field(default_factory=list)
    """Every heap that may be a hand, for learning the seats."""
    whole: bool = False
    """Every player has a hand, and of the right size."""


class HandFinder:
    """Judges a reveal as it stands at one moment."""

    def __init__(self, reveal: Reveal, discards: Discards, seats: Seats, hands: Hands, now: float) -> None:
        self._reveal, self._discards, self._seats, self._hands = reveal, discards, seats, hands
        self._in_play = sum(held for _, held in hands)
        tracks = [track for heap in reveal.heaps for track in (*heap.tracks, *heap.beside)]
        self._fiddled = discards.could_be(tracks, [*reveal.lay_long, *(t for t in tracks if math.isinf(t.came))])
        self._began = min(reveal.opened if reveal.opened is not None else now, now)
        for came in sorted((heap.came for heap in reveal.heaps if not heap.put_down), reverse=True):
            self._began = min(self._began, came) if self._began - came < _NEXT_CUP_S else self._began
        self._trusted = [h for h in reveal.heaps if (h.in_view or h.in_the_open) and self._is_a_hand(h)]

    def _at_a_seat(self, heap: Heap) -> bool:
        seat = self._seats.nearest(heap.middle, self._hands)
        return seat is not None and abs(seat - heap.middle) < _UNDER_THE_CUP * heap.tracks[0].die.size

    def _beside_a_cup(self, heap: Heap) -> bool:
        seat = self._seats.nearest(heap.middle, self._hands)
        return seat is not None and not (heap.taken_for_a_hand or self._at_a_seat(heap) or self._seats.uncovered(seat))

    def _is_a_hand(self, heap: Heap) -> bool:
        """Whether it came from under a cup, by all that can be seen."""
        if heap.vouched:
            return True
        few, seated, early = len(heap.members) <= _A_FEW, self._at_a_seat(heap), self._began - heap.came
        if math.isinf(heap.came) or early > (0 if few and not seated else _LONG_AGO_S):
            return False
        if few and (self._beside_a_cup(heap) or (not seated and self._reveal.lay_long.issuperset(heap.tracks))):
            return False
        if few and all(track in self._fiddled for track in heap.tracks):
            nudged = any(self._fiddled[track].edges_from(track.place) < 1 for track in heap.tracks)
            return seated and not (nudged or heap.put_down)
        if heap.put_down:
            at_once = heap.grew - heap.came <= TOGETHER_S
            like_a_hand = not few and radius(heap.tracks) < IN_A_CUP and self._discards.hidden(heap.tracks) <= _A_FEW
            return (
                (seated or like_a_hand) and at_once and not (few and early > 0) and not self._reveal.may_be_moved(heap)
            )
        return seated or not self._reveal.may_be_moved(heap)

    def _spare(self, heap: Heap) -> list[Track]:
        """The members that may be discards, the likeliest first."""
        if heap.vouched:
            return []
        spare = [t for t in heap.tracks if t in self._fiddled or t in self._reveal.lay_long]
        spare.sort(key=lambda track: -track.edges_from(heap.middle))
        spare += [m.track for m in heap.members if m.came < min(self._began, heap.grew - 2 * TOGETHER_S)]
        if len(heap.members) > 1 and radius(heap.tracks) > IN_A_CUP:
            furthest = min(heap.tracks, key=lambda track: radius([t for t in heap.tracks if t is not track]))
            spare.append(furthest)
        spare += [track for track in heap.tracks if track.die.real < PLAINLY_A_DIE]
        return list(dict.fromkeys(spare))[: len(heap.members) - 1]

    def _more(self, heap: Heap, generously: bool) -> list[Track]:
        """Dice in view that belong to this hand if it is short by so many."""
        others = [other for other in self._reveal.heaps if other is not heap and other.came > heap.came]
        near = [t for other in others for t in other.tracks if t.in_view and self._nearest(t, other) is heap]
        near = [track for track in (*heap.beside, *near) if track not in self._fiddled]
        missing = [member.track for member in heap.members if member.missing]
        if generously or any(track.gone is not None for track in missing):
            return near if generously else []
        on_a_place = [track for track in near if any(old.edges_from(track.place) < IN_ITS_PLACE for old in heap.tracks)]
        # People push the dice that match as the cup comes off, before the camera has seen them lie.
        within = _PUSHED_UNSEEN_S if any(track.seen_late for track in heap.tracks) else _PUSHED_AT_ONCE_S
        pushed = [track for track in near if track.came - heap.came < within and track not in on_a_place]
        # When a stacked die is lifted off, one more die than before lies in view, and one of them where it lay.
        handled = {m.track.die.face for m in heap.members if m.moved_to or m.track.shown > m.came}
        twins = [track for track in near if track.die.face in handled and track not in pushed]
        return pushed + ([] if missing else (on_a_place or twins)[:1])

    def _nearest(self, track: Track, own: Heap) -> Heap | None:
        heaps = [heap for heap in self._trusted if heap is not own and track.edges_from(heap.middle) < _PUSHED]
        return min(heaps, key=lambda heap: track.edges_from(heap.middle), default=None)

    def _hand(self, heap: Heap, owner: str | None, held: int | None, more: Sequence[Track] = ()) -> Hand:
        spare, dice = self._spare(heap), {member.id: member.track for member in heap.members}
        grew, careful = heap.grew, len(dice) <= _A_FEW and self._seats.known(self._hands) and not self._at_a_seat(heap)
        if held is not None and 0 < len(more) == held - len(dice):
            dice |= {track.id: track for track in more}
            grew, careful = max(grew, *(track.came for track in more)), careful or heap.in_view < len(heap.members)
        if held is not None and len(dice) >= held:
            left_out = spare[: len(dice) - held]
        else:
            left_out = [track for track in spare if track.die.real >= PLAINLY_A_DIE]
        careful |= len(spare) > len(left_out)
        dice = {number: track for number, track in dice.items() if track not in left_out}
        return Hand(heap, dice, owner, held, grew + (PAUSE_S if careful else AT_REST_S))

    def find(self, generously: bool = False) -> FoundHands:
        """`generously` takes any dice in view for a hand, to find those that the table should be asked about."""
        heaps = [h for h in self._reveal.heaps if h in self._trusted or (generously and h.in_view == len(h.members))]
        heaps.sort(key=lambda heap: heap.came)
        more = {heap: self._more(heap, generously) for heap in heaps}
        shown = [
            Shown(heap.middle, heap.tracks[0].die.size, len(heap.members), len(self._spare(heap)), len(more[heap]))
            for heap in heaps
        ]
        hands, held = self._seated(heaps, shown, more, generously), sorted(held for _, held in self._hands)
        whole = sorted(len(hand.dice) for hand in hands if len(hand.dice) == hand.held) == held
        if not whole and not self._seats.known(self._hands) and sorted(heap.dice for heap in shown) == held:
            unnamed = [self._hand(heap, None, len(heap.members)) for heap in heaps]
            return FoundHands(unnamed, shown, True)  # the names were not given in seating order
        for hand in [] if generously else hands:
            hand.heap.taken_for_a_hand = True
        return FoundHands(hands, shown, True) if whole else self._thrown(generously) or FoundHands(hands, shown)

    def _seated(
        self, heaps: Sequence[Heap], shown: Sequence[Shown], more: dict[Heap, list[Track]], generously: bool
    ) -> list[Hand]:
        hands = self._hands
        fits = self._seats.fits(shown, hands) if self._seats.known(hands) else []
        # One heap away from the seats is not taken for the one hand that is missing: someone who is out may play along.
        away = len(hands) - len(fits[0].heaps) if fits else len(hands)
        if away > (0 if generously or any(heap.vouched for heap in heaps) else 1):
            anew = round_the_table(shown, hands)
            fits = anew if anew and (not fits or anew[0].whole(hands)) else fits
        # Where two heaps could each be the one hand, neither is counted.
        unseated = set(range(len(heaps))) if len(heaps) < len(hands) else set()
        agreed = set.intersection(*({*fit.heaps.values()} for fit in fits)) if fits else unseated
        in_hands = {track for index in agreed for track in heaps[index].tracks}
        names, most, found = owners(fits), max(held for _, held in hands), []
        for index in sorted(agreed):
            heap = heaps[index]
            sizes = {held for fit in fits for name, held in hands if fit.heaps.get(name) == index} if fits else set()
            if len(sizes) > 1 and fits[0].misfit and len(fits[0].heaps) == len(hands):
                sizes = {held for name, held in hands if fits[0].heaps.get(name) == index}  # so that a surplus shows
            held = sizes.pop() if len(sizes) == 1 else most if len(heap.members) >= most else None
            owner = names.get(index) if held == dict(hands).get(names.get(index, "")) or held is None else None
            found.append(self._hand(heap, owner, held, [track for track in more[heap] if track not in in_hands]))
        return found

    def _thrown(self, generously: bool) -> FoundHands | None:
        """Dice that are thrown or tipped out lie in no heaps. They count if they all came with this reveal."""
        heaps = [heap for heap in self._reveal.heaps if generously or math.isfinite(heap.came)]
        tracks = [t for heap in heaps for t in (*heap.tracks, *heap.beside) if t.in_view and t not in self._fiddled]
        whole = len(tracks) == self._in_play
        hidden = any(not member.track.in_view for heap in self._trusted for member in heap.members)
        if self._seats.known(self._hands) or hidden or 2 * len(tracks) <= self._in_play or (generously and not whole):
            return None
        first, last = min(track.came for track in tracks), max(track.came for track in tracks)
        sizes = {held for _, held in self._hands} - {1}
        from_cups = 2 * sum(len(heap.members) for heap in self._trusted if len(heap.members) in sizes) > self._in_play
        scattered = whole and len(heaps) != len(self._hands) and last - first < _ONE_THROW_S
        put_down = 2 * sum(track.put_down for track in tracks) > len(tracks)
        # A few thrown dice can fall like hands by chance, and a moving camera may not have seen the table bare.
        few_at_once = whole and self._in_play <= FULL_HAND and last - first < TOGETHER_S
        few_at_once &= len(self._trusted) < len(self._hands)
        if not few_at_once and (from_cups or not (generously or scattered or put_down)):
            return None
        if any(self._reveal.may_be_moved(heap) for heap in heaps):
            return None
        hands = [Hand(heap, {t.id: t for t in tracks if t in (*heap.tracks, *heap.beside)}) for heap in heaps]
        return FoundHands([replace(hand, taken_at=last + AT_REST_S) for hand in hands if hand.dice], [], whole)
