"""How one simulated player moves two hands, a head and a cup.

Each action starts at the time given, or when the hand that it needs is free, and returns the time when it is done.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from tabletop.arrays import Array
from tabletop.sim.figures import CUP_HEIGHT, fingertip, zoom_at
from tabletop.sim.habits import Habits
from tabletop.sim.paint import Rng, pick, turn
from tabletop.sim.places import AWAY, HEAD_HEIGHT, beside
from tabletop.sim.scene import Arm, Seat

REACH_S = 0.4
STANDING = CUP_HEIGHT / 2
FLAT, GRIP, POINT = (0.1, 0.0), (0.7, 0.0), (1.0, 1.0)
"""How far the fingers curl, and how far the first one points."""


class Body:
    def __init__(self, seat: Seat, habits: Habits, rng: Rng) -> None:
        self.seat, self._habits, self._rng = seat, habits, rng
        self.lifted = False
        self._side = pick(rng, (1, 1, -1))
        self._main, self._other = (seat.right, seat.left)[:: self._side]

    @property
    def free_at(self) -> float:
        return max(self._main.path.ends, self._other.path.ends, self.seat.head.ends)

    def hover(self, over: Array, time: float, seconds: float = 1, height: float = 2) -> float:
        """Hold the other hand flat over a place."""
        time = self._reach(self._other, time, REACH_S, over / zoom_at(height), height, FLAT)
        return self.take_hand_away(time + seconds)

    def rest_hand(self, on: Array, time: float) -> float:
        """Leave the other hand lying on a place until it is next needed."""
        return self._reach(self._other, time, REACH_S, on, 1.2, FLAT)

    def point(self, places: Sequence[Array], time: float) -> float:
        """At each in turn, as when counting aloud."""
        for number, place in enumerate(places):
            seconds = 0.25 if number else REACH_S + 0.2
            time = self._touch(time, seconds, place / zoom_at(2.5), POINT, 2.5, short=0.9) + 0.15
        return self.take_hand_away(time)

    def lean(self, time: float, seconds: float = 1.5) -> float:
        """Far enough for the head to hide this seat's dice."""
        head, over = self.seat.head, beside(self.seat, self._rng.uniform(0, 5), 0) / zoom_at(HEAD_HEIGHT)
        time, back = max(time, head.ends), head.last
        head.move(time, time + 0.8, [*over, HEAD_HEIGHT])
        head.move(time + 0.8 + seconds, time + 1.6 + seconds, back)
        return head.ends

    def take_hand_away(self, time: float) -> float:
        return self._clear_away(self._other, time)

    def _reach(
        self, arm: Arm, time: float, seconds: float, to: Array, height: float, fingers: tuple[float, float]
    ) -> float:
        time = max(time, arm.path.ends)
        arm.path.move(time, time + seconds, [*to, height, *fingers])
        return time + seconds

    def _touch(
        self, time: float, seconds: float, at: Array, fingers: tuple[float, float], height: float = 1, short: float = 0
    ) -> float:
        """Bring the other hand's fingertip to `short` edges before a place."""
        palm = at - self._other.heading(at) * (fingertip(*fingers) + short)
        return self._reach(self._other, time, seconds, palm, height, fingers)

    def _take_cup(self, time: float) -> float:
        cup = self.seat.cup.last
        return self._reach(self._main, time, REACH_S, cup[:2] - self._main.heading(cup) * 2.5, cup[2] + STANDING, GRIP)

    def _carry(
        self, time: float, seconds: float, to: Array, height: float, tip: float, grip: tuple[float, float] = (2.5, 0)
    ) -> float:
        """Move the cup, with the palm so far behind its middle and so far to the side."""
        time, heading = max(time, self._main.path.ends), self._main.heading(to)
        self.seat.cup.move(time, time + seconds, [*to, height, tip, self.seat.cup.last[4]])
        palm = to - heading * grip[0] + turn(math.pi / 2) @ heading * grip[1] * self._side
        return self._reach(self._main, time, seconds, palm, height + STANDING * (tip < 2) - 0.1, GRIP)

    def _rest(self, arm: Arm, time: float) -> float:
        """While the cup is down, a restless player leaves a hand on it or on the table beside it."""
        if self.lifted or self._rng.random() >= self._habits.restless:
            return self._clear_away(arm, time)
        if arm is self._main:
            return self._take_cup(time)
        return self.rest_hand(beside(self.seat, self._rng.uniform(1, 7), -self._side * self._rng.uniform(5, 7)), time)

    def _clear_away(self, arm: Arm, time: float) -> float:
        """Well back from the dice: to the table's edge, or for a tidy player out of the picture."""
        out = self._rng.uniform(10, 15) if self._rng.random() < self._habits.restless else AWAY
        return self._reach(arm, time, REACH_S + 0.1, beside(self.seat, out, -7 if arm.left else 7), 1, FLAT)
