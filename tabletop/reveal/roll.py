"""One roll as the camera follows it: the hands taken so far, and what to tell the referee."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tabletop.reveal.discards import Discards
from tabletop.reveal.hands import AT_REST_S, PAUSE_S, FoundHands, Hand, HandFinder
from tabletop.reveal.heap import Heap
from tabletop.reveal.report import Reading, Report, RoundContext
from tabletop.reveal.reveal import Reveal
from tabletop.reveal.seats import Seats
from tabletop.reveal.tracks import Track
from tabletop.reveal.viewpoint import Viewpoint

_ASK_S, _ASK_WHOLE_S, _ASK_EMPTY_S = 2.4, 1.2, 6.0
"""How long after the last die the table is asked: as a rule, with every hand there, and with no dice at all."""
_BUSY_S = 8.0
_A_DISCARD_S = 3.0
_LATE_CALL_S = 30.0
"""A whole table that was scooped up to this long before the call is asked about. It may have been shaken again."""


@dataclass(frozen=True)
class _Scooped:
    time: float
    hands: list[Hand]


class Roll:
    def __init__(self, context: RoundContext, since: float, discards: Discards, seats: Seats) -> None:
        self.context, self._discards, self._seats = context, discards, seats
        self._called_at = -math.inf
        self._scooped: _Scooped | None = None
        self._as_they_lie = False
        """The table has asked for it to be read, which answers for dice whose past is unknown."""
        self._begin(since)

    def missed_frames(self, now: float) -> None:
        """The table may have counted by eye and shaken again, so what comes up next cannot settle an open call."""
        if self.context.called:
            self.reveal.closed, self._shown_since_call = now, True

    def _begin(self, since: float) -> None:
        self.reveal, self.found = Reveal(since), FoundHands()
        self._taken: dict[Heap, Hand] = {}
        self._doubted: list[Hand] = []
        self._shown_since_call = False
        """Dice that came up before the call count only if they are still there after it."""

    @property
    def _most(self) -> float:
        """More dice than this in the open are no peek."""
        return max(self.context.in_play / 2, *(held for _, held in self.context.hands))

    @property
    def _grew(self) -> float:
        return max((hand.taken_at - AT_REST_S for hand in self.found.hands), default=-math.inf)

    def busy(self, now: float) -> bool:
        """Whether cups are coming up, or are about to."""
        if self.reveal.closed is not None or (self.found.whole and now - self._grew > _ASK_WHOLE_S):
            return self.reveal.closed is None and now - self._called_at < _ASK_WHOLE_S
        return now - max(self._grew, self._called_at) < _BUSY_S

    def follow(self, context: RoundContext, now: float) -> None:
        """Take in what has happened in the game since the last frame."""
        before, self.context = self.context, context
        if context.called and not before.called:
            self._called_at, self._shown_since_call = now, False
            self.reveal.open(now)
        if before.called and not context.called:
            self._called_at = -math.inf
            if sum(len(hand.dice) for hand in self._taken.values()) <= self._most:
                self._begin(self.reveal.since)
        if context.resumed != before.resumed:
            self._called_at, self._as_they_lie, self._scooped = now, True, None
            if self.reveal.closed is not None:
                self._begin(self.reveal.since)
                self.reveal.open(now)
        if context.vouched != before.vouched:
            if self._scooped and self._doubted is self._scooped.hands:
                self._taken, self.reveal.closed = {hand.heap: hand for hand in self._scooped.hands}, now
                self._shown_since_call = True
            for hand in self._doubted:
                hand.heap.vouch_for(list(hand.dice.values()))
        if context.denied != before.denied:
            self._discard([track for hand in self._doubted for track in hand.dice.values()])
            self._scooped = None

    def _discard(self, tracks: Sequence[Track]) -> None:
        self._discards.add(tracks)
        self.reveal.leave_out(tracks)

    def advance(self, in_view: Sequence[Track], now: float, ended: bool = False) -> None:
        """`in_view` are the dice that could be in play by where they lie."""
        reveal, context = self.reveal, self.context
        if self._scooped and now - self._scooped.time > _LATE_CALL_S and not context.called:
            self._scooped = None
        if reveal.closed is not None:
            if context.called and self._shown_since_call:
                return
            self._scooped = _Scooped(reveal.closed, [*self._taken.values()]) if self.found.whole else None
            self._begin(reveal.since)
            reveal = self.reveal
            reveal.opened = now if context.called else None
        new = [track for track in in_view if track.came >= reveal.since and track not in self._discards]
        reveal.gather([track for track in new if track.at_rest and track.die.probable], now)
        self._find_hands(finder := HandFinder(reveal, self._discards, self._seats, context.hands, now))
        sliding = [track for track in new if track.die.probable and not (track.at_rest or track.put_down)]
        before, self._taken = self._taken, {}
        for hand in self.found.hands:
            wait = PAUSE_S if any(map(hand.heap.has_room_for, sliding)) else 0
            if ended or now >= hand.taken_at + wait - 1e-3:
                self._taken[hand.heap] = hand.with_faint([t for t in new if t.at_rest and not t.die.probable])
            elif hand.heap in before:
                self._taken[hand.heap] = before[hand.heap]
        if self._in_the_open > self._most:
            reveal.open(now)
            for heap in reveal.heaps:
                heap.in_the_open |= heap.taken_for_a_hand
        if reveal.opened is not None:
            reveal.notice_scooping([hand.heap for hand in self.found.hands], context.in_play, now)
            self._shown_since_call |= context.called and reveal.shown == now
        else:
            self._note_discards(finder)

    @property
    def _in_the_open(self) -> int:
        return sum(len(hand.dice) for hand in self.found.hands if hand.heap.in_view)

    def _find_hands(self, finder: HandFinder) -> None:
        self.found, self._doubted = finder.find(), []
        if self.context.called and not self.found.whole:
            generous = finder.find(generously=True)
            counted = {track for hand in self.found.hands for track in hand.dice.values()}
            if generous.whole and self._as_they_lie:
                self.found = generous
            elif generous.whole:
                rest = [{n: t for n, t in hand.dice.items() if t not in counted} for hand in generous.hands]
                self._doubted = [replace(h, dice=dice) for h, dice in zip(generous.hands, rest, strict=True) if dice]
            elif self._scooped and not counted:
                self._doubted = self._scooped.hands

    def _note_discards(self, finder: HandFinder) -> None:
        """Dice that lie in view while the cups are down, unless they could be the whole table."""
        hands = {hand.heap for hand in self.found.hands}
        others = [track for heap in self.reveal.heaps if heap not in hands for track in heap.tracks]
        lying = [track for track in others if track.in_view and track.seen_for >= _A_DISCARD_S]
        lying = [track for track in lying if track not in self.reveal.lay_long]
        if lying and not finder.find(generously=True).whole:
            uncovered = [track for track in lying if math.isfinite(track.came) and not track.put_down]
            self.reveal.lay_long.update(uncovered)
            self._discard([track for track in lying if track not in uncovered])

    def end(self) -> None:
        """The roll is over. If the hands made up the number, what else came into view is not in play."""
        self._seats.learn(self.found.shown, self.context.hands)
        self._seats.remember(track for hand in self.found.hands for track in hand.heap.tracks)
        if self.found.whole and self.reveal.closed is None:
            counted = {track for hand in self.found.hands for track in hand.dice.values()}
            others = [member.track for member in self.reveal.members if member.track not in counted]
            self._discards.add(self._discards.could_be([track for track in others if track.in_view]))

    def tracks(self) -> dict[int, Track]:
        """The counted dice, by the ids of their readings."""
        return {number: track for hand in self._taken.values() for number, track in hand.dice.items()}

    def report(self, viewpoint: Viewpoint, now: float) -> Report:
        if not self.context.called:
            return Report(self.context, uncalled=self.reveal.closed is None and self._in_the_open > self._most)
        hands, quiet = [*self._taken.values()] * self._shown_since_call, now - self._grew
        closed = self.reveal.closed is not None and self._shown_since_call
        patience = _ASK_WHOLE_S if self.found.whole else _ASK_S if hands or self._doubted else _ASK_EMPTY_S
        waited = closed or (quiet >= patience and now - self._called_at >= (_ASK_WHOLE_S if hands else patience))
        doubted = () if closed else _readings(self._doubted, viewpoint)
        paused = waited or quiet >= PAUSE_S
        return Report(self.context, _readings(hands, viewpoint), waited, closed, doubted, paused=paused)


def _readings(hands: Sequence[Hand], viewpoint: Viewpoint) -> tuple[Reading, ...]:
    readings = []
    for hand in hands:
        likeliest = sorted(hand.dice.values(), key=lambda track: -track.die.real)
        for number, track in hand.dice.items():
            spot, misfit = viewpoint.in_picture(track.place), track in likeliest[hand.held or len(likeliest) :]
            readings.append(Reading(number, replace(track.die, x=spot.real, y=spot.imag), hand.owner, misfit))
    return tuple(readings)
