"""What one simulated player can do with a cup and some dice.

Each action starts at the time given, or when the hand that it needs is free, and returns the time when it is done.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from tabletop.arrays import Array
from tabletop.sim.body import FLAT, GRIP, POINT, REACH_S, STANDING, Body
from tabletop.sim.figures import CUP_RADIUS
from tabletop.sim.habits import Aside, Habits, Lost
from tabletop.sim.paint import Rng, pick, turn
from tabletop.sim.paths import Path
from tabletop.sim.places import AWAY, DIE_ROOM, beside, free_spot
from tabletop.sim.scene import Die, Scene
from tabletop.sim.table import DieLook

_LIFT_S = 0.5
_CARRIED = 6.5
_IN_CUP = ((-0.6, -0.5), (0.7, -0.2), (-0.1, 0.8))


class Player(Body):
    def __init__(self, scene: Scene, number: int, habits: Habits, rng: Rng) -> None:
        self.keeps_lost: Lost = pick(rng, habits.lost)
        super().__init__(scene.seats[number], habits, rng)
        self.number, self._scene = number, scene
        self.hand: list[Die] = []
        self.lost: list[Die] = []
        """Those of this player's lost dice that lie on the table."""
        self._pocketed = 0
        """And how many do not."""
        self._scooped = False
        self.spot = self.seat.home
        """Where the cup last came down."""

    @property
    def faces(self) -> list[int]:
        return [die.look.face for die in self.hand]

    # The cup

    def deal(self, faces: Sequence[int], time: float = 0, stacked: bool = False) -> None:
        """These dice lie under the cup from now on. With `stacked`, the last lies on the first."""
        for die in self.hand:
            die.until = min(die.until, time)
        table, self._scooped = self._scene.table, False
        scattered = table.scatter(self._rng, self.number, faces)
        places = [self.spot + (at - table.seats[self.number]) / table.die_px for _, at in scattered]
        self.hand = [self._new_die(face, place, time) for face, place in zip(faces, places, strict=True)]
        if stacked and len(faces) > 1:
            self.hand[-1].on, self.hand[-1].path = self.hand[0], Path(*self.hand[0].place * 0.99)

    def scoop(self, time: float) -> float:
        """With the cup held mouth up, the other hand drops the dice into it, a few at a time."""
        time = max(time, self.free_at)
        if self._scooped:
            return time
        self._scooped, at = True, beside(self.seat, 4, 5 * self._side)
        time = self._carry(self._take_cup(time), 0.45, at, STANDING + 1, math.pi, grip=(3, 2.4))
        for first in range(0, len(self.hand), 3):
            some = self.hand[first : first + 3]
            middle = np.mean([die.place for die in some], 0)
            time = self._reach(self._other, time, 0.35, middle, 1.5, FLAT)
            for die in some:
                die.path.move(time - 0.1, time + 0.1, middle)
                die.until = min(die.until, time + 0.1)
            time = self._reach(self._other, time + 0.1, 0.3, at, _CARRIED + 1, GRIP)
            for place in _IN_CUP[: len(some) * (first == 0)]:
                look = DieLook(self.number, int(self._rng.integers(1, 7)), 0.4)
                self.seat.in_cup.append(Die(look, Path(*place), time))
        return time

    def shake(self, faces: Sequence[int], time: float, stacked: bool = False, by: Array | None = None) -> float:
        """Scoop up whatever dice lie there, shake, and slam the cup down over these faces, `by` off its usual place."""
        time, rng = self.scoop(time), self._rng
        over = beside(self.seat, rng.uniform(1, 6), 0)
        self._reach(self._other, time, 0.3, over, _CARRIED + 3, FLAT)
        for beat in range(int(rng.integers(4, 9))):
            to = over + self.seat.outward * (-1) ** beat * 1.5 + rng.normal(0, 0.5, 2)
            self._reach(self._other, time, 0.17, to, _CARRIED + 3, FLAT)
            time = self._carry(time, 0.17, to, _CARRIED, math.pi)
        self._rest(self._other, time)
        aim = self.seat.home + rng.normal(0, self._habits.wander, 2) + (0 if by is None else by)
        self.spot = free_spot(self._scene, rng, aim, CUP_RADIUS + 0.1, self.seat, [self.seat.cup])
        time = self._carry(self._carry(time, 0.25, self.spot, _CARRIED, 0.3), 0.12, self.spot, STANDING, 0)
        self._scene.mount.knock(time)
        for die in self.seat.in_cup:
            die.until = min(die.until, time)
        self.deal(faces, time, stacked)
        self.lifted = False
        return self._rest(self._main, time + rng.uniform(0.1, 0.6))

    def spill(self, faces: Sequence[int], time: float, seconds: float = 1.5) -> float:
        """A die escapes the slam. So long after, the cup comes up, and all are shaken again to these faces."""
        self.shake(self._rng.integers(1, 7, len(faces)).tolist(), time)
        time = self.roll_away(self.hand[0], self.hand[0].since, 0.5) + seconds
        return self.shake(faces, self.lift(time, "held") + 0.3)

    def cock(self, index: int = 0, shows: int | None = None) -> None:
        """Until `tip_flat`, one of the hand's dice stands on an edge, with a neighbour of its face uppermost."""
        die = self.hand[index]
        neighbours = [face for face in range(1, 7) if die.look.face not in (face, 7 - face)]
        die.cocked_until, die.cocked_face = math.inf, shows or pick(self._rng, neighbours)

    def tip_flat(self, time: float) -> float:
        for die in self.hand:
            if die.cocked_until == math.inf:
                die.cocked_until, die.rolls_until = time, time + 0.15
                die.path.move(time, die.rolls_until, self._room_for_die(die.place, die))
        return time + 0.15

    def peek(self, time: float, seconds: float = 1, degrees: float = 70) -> float:
        """Tilt the cup away. Beyond about 50 degrees the camera sees dice under it."""
        tip, inward = math.radians(degrees), -self.seat.outward
        along = CUP_RADIUS * (1 - math.cos(tip)) + STANDING * math.sin(tip)
        height = CUP_RADIUS * math.sin(tip) + STANDING * math.cos(tip)
        time = self._carry(self._take_cup(time), 0.3, self.spot + inward * along, height, tip, grip=(0, 3.6))
        return self._rest(self._main, self._carry(time + seconds, 0.25, self.spot, STANDING, 0))

    def slide(self, time: float, by: Array) -> float:
        """Drag the cup, and the dice under it, across the table."""
        start, old = self._take_cup(time), self.spot
        self.spot = free_spot(
            self._scene, self._rng, old + by, CUP_RADIUS + 0.1, self.seat, [self.seat.cup, *self.hand]
        )
        time = self._carry(start, _LIFT_S, self.spot, STANDING, 0)
        for die in self.hand:
            die.path.move(start, time, die.place + self.spot - old)
        return time

    def lift(self, time: float, aside: Aside | None = None) -> float:
        """Returns when the cup is clear of the dice, which is before the hand is back at rest."""
        aside, rng, self.lifted = aside or pick(self._rng, self._habits.aside), self._rng, True
        self.take_hand_away(time)
        time = self._carry(self._take_cup(time), 0.2, self.spot + self.seat.outward * 0.5, _CARRIED - 1, 0.2)
        if aside == "off":
            return self._carry(time, _LIFT_S * 1.5, beside(self.seat, AWAY, 6 * self._side), _CARRIED, 1)
        near = self.spot + turn(-self._side * rng.uniform(0.3, 1.2)) @ self.seat.outward * rng.uniform(6, 8)
        to = free_spot(self._scene, rng, near, CUP_RADIUS + 0.8, ignoring=[self.seat.cup])
        tip = {"down": 0, "up": math.pi, "on-its-side": math.pi / 2, "held": rng.uniform(0.6, 2.4)}[aside]
        time = self._carry(time, _LIFT_S, to, STANDING + 1.5 * (aside == "held"), tip)
        if aside != "held":
            self._rest(self._main, time)
        return time

    def put_cup_away(self, time: float) -> float:
        """Of a player who is out."""
        time = self.scoop(time)
        self.hand, self.lifted = [], False
        self.take_hand_away(time)
        return self._carry(time, 0.8, beside(self.seat, AWAY, 0), _CARRIED, 2)

    # Single dice

    def push(self, dice: Sequence[Die], time: float, by: Array | None = None, to: Array | None = None) -> float:
        """Slide each with a fingertip: forward, unless `by` says how far and which way, or `to` says where."""
        for die in dice:
            step = -self.seat.outward * self._rng.uniform(3, 4.5) if by is None else by
            place = self._room_for_die(die.place + step if to is None else to, die)
            start = self._touch(time, REACH_S, die.place, POINT, short=0.6)
            time = self._touch(start, 0.35, place, POINT, short=0.6)
            die.path.move(start, time, place)
        return self.take_hand_away(time)

    def roll_away(self, die: Die, time: float, seconds: float = 1) -> float:
        """It is knocked by the rising cup, and shows its face only when it stops."""
        die.path.move(time, time + seconds, self._room_for_die(die.place - self.seat.outward * 4.5))
        die.rolls_until = time + seconds
        return die.rolls_until

    def unstack(self, time: float) -> float:
        top = self.hand[-1]
        time = self._pick_up(top, time)
        self.hand[-1] = self._put_down(top.look.face, self._room_for_die(top.place), time)
        return self.take_hand_away(time)

    def turn_over(self, index: int, face: int, time: float) -> float:
        """A cheat: under the fingers one of the hand's dice gets another face."""
        old = self.hand[index]
        self.hand[index] = self._put_down(face, old.place, self._pick_up(old, time))
        return self.take_hand_away(time)

    def slip_in(self, face: int, time: float) -> float:
        """A cheat: one more die is put among the hand."""
        self.hand.append(self._put_down(face, self._room_for_die(self.spot), time))
        return self.take_hand_away(time)

    def take_away(self, index: int, time: float) -> float:
        """One of the hand's dice leaves the table."""
        return self.take_hand_away(self._pick_up(self.hand.pop(index), time))

    def pay(self, time: float, where: Lost | None = None) -> float:
        time = self._pick_up(self.hand.pop(), time) if self.hand and self.lifted else time
        if (place := self._place_for_lost(where or self.keeps_lost)) is not None:
            self.lost.append(self._put_down(int(self._rng.integers(1, 7)), place, time))
        self._pocketed += place is None
        return self.take_hand_away(time)

    def has_lost(self, face: int, where: Lost | None = None) -> None:
        """A die that was lost before the camera started."""
        if (place := self._place_for_lost(where or self.keeps_lost)) is not None:
            self.lost.append(self._new_die(face, place, 0))
        self._pocketed += place is None

    def rest_on_lost(self, face: int, time: float) -> float:
        """Bring a lost die back beside the cup, and leave the hand lying on it."""
        time = self.rest_hand(place := self._beside_the_cup(), time)
        self.lost.append(self._new_die(face, place, time))
        return time

    def win_back(self, time: float) -> float:
        if self.lost:
            return self.take_hand_away(self._pick_up(self.lost.pop(), time))
        self._pocketed = max(0, self._pocketed - 1)
        return time

    def toy(self, time: float, faces: Sequence[int] | None = None) -> float:
        """Take up lost dice, rattle them in a fist and throw them at this seat. By default it is all of them."""
        if faces is None:
            faces = self._rng.integers(1, 7, len(self.lost) + self._pocketed).tolist()
        taken, self.lost = self.lost[: len(faces)], self.lost[len(faces) :]
        self._pocketed = max(0, self._pocketed - len(faces) + len(taken))
        for die in taken:
            time = self._pick_up(die, time)
        over = beside(self.seat, 3, 0)
        for beat in range(4):
            time = self._reach(self._other, time, 0.15 if beat else REACH_S, over + (-1) ** beat, 4, GRIP)
        for face in faces:
            place = self._room_for_die(beside(self.seat, self._rng.uniform(-3, 0), self._rng.normal(0, 1.2)))
            self.lost.append(die := self._new_die(face, over, time))
            die.rolls_until = time + self._rng.uniform(0.4, 0.7)
            die.path.move(time, die.rolls_until, place)
        return max(self.take_hand_away(time + 0.1), time + 0.7)

    def fiddle(self, time: float, seconds: float = 1) -> float:
        """Pick up a lost die, toy with it, and drop it nearby on another face."""
        old = self.lost.pop(0)
        time = self._touch(self._pick_up(old, time), seconds, old.place + self.seat.outward * 2, GRIP, 3)
        place = free_spot(self._scene, self._rng, old.place + self._rng.normal(0, 0.9, 2), DIE_ROOM)
        self.lost.append(self._put_down(int(self._rng.integers(1, 7)), place, time))
        return self.take_hand_away(time)

    def _new_die(self, face: int, place: Array, time: float) -> Die:
        self._scene.dice.append(die := Die(DieLook(self.number, face, self._rng.uniform(0, 6)), Path(*place), time))
        return die

    def _room_for_die(self, near: Array, *moving: Die) -> Array:
        return free_spot(self._scene, self._rng, near, DIE_ROOM, self.seat, moving)

    def _place_for_lost(self, where: Lost) -> Array | None:
        if where == "middle":
            return free_spot(self._scene, self._rng, np.zeros(2), DIE_ROOM)
        return self._beside_the_cup() if where == "beside" else None

    def _beside_the_cup(self) -> Array:
        return free_spot(self._scene, self._rng, beside(self.seat, -0.5, -4 * self._side), DIE_ROOM)

    def _pick_up(self, die: Die, time: float) -> float:
        die.until = self._touch(time, REACH_S, die.place, GRIP, short=-1) + 0.1
        return die.until + 0.05

    def _put_down(self, face: int, place: Array, time: float) -> Die:
        time = self._touch(time, REACH_S + 0.1, place, GRIP, short=-1)
        return self._new_die(face, place, time)
