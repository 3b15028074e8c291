"""Which roll each of the referee's rounds is. Presses are evidence of that, and may come late or never."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from tabletop.reveal import thresholds as t
from tabletop.reveal.cover import Cover
from tabletop.reveal.report import RoundContext
from tabletop.reveal.roll import Roll
from tabletop.reveal.seats import Seats
from tabletop.reveal.tracks import Track

_MOST_ROLLS = 12
_LATE_BID_S = t.SHAKE_S - t.SCOOPED_S
"""A bid that is logged so soon after the scoop belongs to the round that has ended."""


@dataclass
class Call:
    at: float
    roll: Roll | None
    """None until the roll that it is about is known."""
    before: Roll | None = None
    """The last reveal with no verdict, if it could be about that or about the next."""
    after: Roll | None = None
    in_doubt: bool = False
    """Only the table can say which."""


class Rounds:
    def __init__(self, context: RoundContext, now: float) -> None:
        self.context, self.seats = context, Seats()
        self.roll = Roll(context.hands, self.seats)
        """The one that is on the table."""
        self.unsettled: deque[Roll] = deque(maxlen=_MOST_ROLLS)
        """Reveals that are over and have no verdict, the oldest first."""
        self.call: Call | None = None
        self._settled: deque[tuple[int, Roll]] = deque(maxlen=_MOST_ROLLS)
        self._settled_at = -math.inf
        self._bid_times: list[float] = [-math.inf] * context.bids
        if context.called:  # the table may have counted and shaken again unseen
            self.unsettled.append(unseen := Roll(context.hands, self.seats))
            unseen.ended, self.call = now, Call(now, unseen)

    def after(self, roll: Roll) -> Roll:
        rolls = [*self.unsettled, self.roll]
        return rolls[rolls.index(roll) + 1]

    def follow(self, context: RoundContext, now: float) -> None:
        """Take in what has happened in the game since the last frame."""
        before, self.context = self.context, context
        if context.roll[0] != before.roll[0]:
            self._new_game(now)
        elif context.roll[1] > before.roll[1]:
            self._settle(range(before.roll[1], context.roll[1]), now)
        elif context.roll[1] < before.roll[1]:
            self._take_back(context.roll[1])
        else:
            self.seats.follow_renames([name for name, _ in before.hands], [name for name, _ in context.hands])
        for roll in (roll for roll in (*self.unsettled, self.roll) if not roll.settled):
            roll.held = context.hands
        if self.unsettled and context.roll[1] > before.roll[1]:  # only now are the sizes of its hands known
            self._learn_seats(self.unsettled[0])
        # A call that stays open while an earlier round is settled has been waiting since it was pressed.
        waiting = self.call and context.roll > before.roll and self.call.roll and not self.call.roll.settled
        called_at = self.call.at if self.call and waiting else now
        if self.call and (not context.called or context.roll != before.roll):
            self.roll.call(self.roll.called_at if self.roll.settled else math.inf)
            self.call = None
        if context.called and not self.call:
            self._called(called_at, again=context.roll[1] < before.roll[1])
        if self.call and context.resumed != before.resumed:
            self._read_again(self.call, now)
        for roll in (roll for roll in (*self.unsettled, self.roll) if now < roll.ended + _LATE_BID_S):
            roll.bids = context.bids
        times = self._bid_times if context.roll == before.roll else [-math.inf] * context.bids
        self._bid_times = (times + [now] * context.bids)[: context.bids]

    def _new_game(self, now: float) -> None:
        self.unsettled.clear()
        self._settled.clear()
        self.seats.forget()
        self.roll.settled, self._settled_at = True, now

    def _settle(self, numbers: Sequence[int], now: float) -> None:
        for number in numbers:
            roll = self.unsettled.popleft() if self.unsettled else self.roll
            roll.settled, self._settled_at = True, now
            self._settled.append((number, roll))
            for later in self.unsettled:
                later.bids = max(0, later.bids - roll.bids)

    def _take_back(self, number: int) -> None:
        while self._settled and self._settled[-1][0] >= number:
            _, roll = self._settled.pop()
            roll.settled, roll.disputed = False, True
            if roll.over and roll not in self.unsettled:
                self.unsettled.appendleft(roll)

    def _called(self, at: float, again: bool) -> None:
        """`again` if the call is open because its verdict was undone."""
        self.call = call = Call(at, None)
        if again and self.unsettled:
            self.decide(call, self.unsettled[0])
        elif self.unsettled and math.isinf(self.roll.opened):
            call.before, call.after = self.unsettled[-1], self.roll
        elif not self.roll.settled:
            self.decide(call, self.roll)

    def decide(self, call: Call, roll: Roll | None) -> None:
        call.roll, call.in_doubt = roll, False
        if roll and not roll.over:
            roll.call(call.at)

    def _read_again(self, call: Call, now: float) -> None:
        """The table says that the call is about whatever is on the table now."""
        self.unsettled.clear()
        self.roll.settled, self.roll.on_trust, self.roll.spilt_at, call.at = False, True, -math.inf, now
        self.decide(call, self.roll)

    def advance(self, in_view: Sequence[Track], cover: Cover, now: float) -> None:
        roll = self.roll
        roll.advance(in_view, cover, now)
        if not self.unsettled or (self.call and self.call.roll is self.unsettled[0]):
            roll.count_once(now)
        if roll.settled and not roll.shown:
            # The round was ended with no reveal that was seen. Cups that come up at once are only being emptied.
            roll.settled = not (self.context.bids or self.call or now - self._settled_at > t.ROUND_S)
            roll.held = roll.held if roll.settled else self.context.hands
        if roll.over:
            self._next_roll(in_view)
        if self.call and not self.call.roll:
            self._place_call(self.call, now)

    def _next_roll(self, in_view: Sequence[Track]) -> None:
        last = self.roll
        # With few dice, the scoop may be plain only when the next round's bidding has begun.
        last.bids = sum(time < last.ended + _LATE_BID_S for time in self._bid_times)
        if not self.unsettled:  # else the hands' sizes are not known yet
            self._learn_seats(last)
        if not last.settled and (last.all_came_up or not last.spilt):
            self.unsettled.append(last)
        self.roll = last.followed_by(self.context.hands, in_view)

    def _learn_seats(self, roll: Roll) -> None:
        self.seats.learn(roll.hands().seatings if roll.all_came_up else ())

    def drop_oldest(self) -> None:
        """The oldest reveal with no verdict changed no hand, and was only a spill or has been logged past."""
        self.unsettled.popleft()

    def _place_call(self, call: Call, now: float) -> None:
        """A late call is about the last reveal that has no verdict. One that cups come up for is about those."""
        if not call.before:
            self.decide(call, None if self.roll.settled else self.roll)
            return
        if call.in_doubt:
            return
        since, bid_since = call.at - call.before.ended, self.context.bids > call.before.bids
        lifted = any(hand.lift.clear_at <= now or now - hand.lift.came > t.COVERED_S for hand in self.roll.up)
        maybe_lifted = any(hand.chance > 0.5 for hand in self.roll.hands().hands)
        if since < t.SHAKE_S or (not bid_since and since < t.LATE_CALL_S and not call.before.disputed):
            self.decide(call, call.before)
        elif lifted:
            self.decide(call, self.roll)
        elif now - call.at >= t.NEXT_CUP_S and since < t.ROUND_S and not (call.before.disputed or maybe_lifted):
            self.decide(call, call.before)
        else:
            call.in_doubt = now - call.at >= t.ASK_EMPTY_S
