"""What players do at the simulated table, scripted in seconds. Each action returns the time when it is done."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.sim.paint import turn
from tabletop.sim.table import DieLook, DrawnTable, Look, Placed, PropLook

_REACH_S, _LIFT_S = 0.35, 0.35
_DICE, _STACKED, _CUPS, _HANDS = range(4)


@dataclass(eq=False)
class Actor:
    look: Look
    layer: int
    path: list[tuple[float, Array]] = field(default_factory=list)
    """It appears at the first of these times, and moves evenly between them."""
    gone: float = math.inf
    tumbling_until: float = -math.inf

    @property
    def place(self) -> Array:
        return self.path[-1][1]

    def move(self, start: float, end: float, to: Array) -> None:
        start = max(start, self.path[-1][0])
        self.path += [(start, self.place), (max(start, end), to)]

    def at(self, time: float) -> Placed:
        times, places = zip(*self.path, strict=True)
        place = np.array([np.interp(time, times, axis) for axis in np.transpose(places)])
        if isinstance(self.look, DieLook) and time < self.tumbling_until:
            return replace(self.look, face=int(time * 37) % 6 + 1, yaw=round(time * 9 % 6), rolling=True), place
        return self.look, place


class Stage:
    """Times start at zero."""

    def __init__(self, table: DrawnTable, seed: int = 0) -> None:
        self.table, self._rng = table, np.random.default_rng(seed)
        self.cups = [Actor(PropLook("cup", seat), _CUPS, [(0, at)]) for seat, at in enumerate(table.seats)]
        self.hands: list[list[Actor]] = [[] for _ in table.seats]
        self.pile: list[Actor] = []
        self._actors = list(self.cups)

    def picture(self, time: float, brightness: float = 1) -> Picture:
        present = [actor for actor in self._actors if actor.path[0][0] <= time < actor.gone]
        return self.table.draw([actor.at(time) for actor in sorted(present, key=lambda a: a.layer)], brightness)

    def forget(self, before: float) -> None:
        """Drop the script up to this time, so that a long night takes no more memory than a round."""
        self._actors = [actor for actor in self._actors if actor.gone > before]
        for actor in self._actors:
            del actor.path[: max(0, sum(time <= before for time, _ in actor.path) - 1)]

    def _add(self, look: Look, layer: int, time: float, place: Array) -> Actor:
        self._actors.append(actor := Actor(look, layer, [(time, place)]))
        return actor

    def _edges(self, x: float, y: float) -> Array:
        return np.array([x * self.table.die_px, y * self.table.die_px])

    def _reach(self, seat: int, time: float, *stops: tuple[float, Array]) -> float:
        """A hand comes in, is at each place that many seconds after it arrives, and goes."""
        outward = self.table.outward[seat]
        away = self.table.seats[seat] + outward * 15 * self.table.die_px
        hand = self._add(PropLook("hand", seat, math.atan2(-outward[1], -outward[0])), _HANDS, time, away)
        hand.path += [(time + _REACH_S + after, place) for after, place in stops]
        hand.gone = hand.path[-1][0] + _REACH_S
        hand.path.append((hand.gone, away))
        return hand.gone

    def deal(self, hands: Sequence[Sequence[int]], time: float = 0) -> None:
        """New dice under the cups, which must be down."""
        for die in (die for hand in self.hands for die in hand):
            die.gone = min(die.gone, time)
        scattered = [self.table.scatter(self._rng, seat, faces) for seat, faces in enumerate(hands)]
        self.hands = [[self._add(look, _DICE, time, at) for look, at in hand] for hand in scattered]

    def stack(self, seat: int) -> None:
        """The seat's last die lands on its first."""
        under, over = self.hands[seat][0], self.hands[seat][-1]
        over.layer, over.path = _STACKED, [(over.path[0][0], under.place + self._edges(0.08, 0.05))]

    def lift(self, seat: int, time: float) -> float:
        cup, beside = self.cups[seat], self.table.beside(seat)
        done = self._reach(seat, time, (0, cup.place), (_LIFT_S, beside))
        cup.move(time + _REACH_S, time + _REACH_S + _LIFT_S, beside)
        return done

    def cover(self, seat: int, time: float) -> float:
        cup, home = self.cups[seat], self.table.seats[seat]
        done = self._reach(seat, time, (0, cup.place), (_LIFT_S, home))
        cup.move(time + _REACH_S, time + _REACH_S + _LIFT_S, home)
        return done

    def peek(self, seat: int, time: float, seconds: float = 1) -> float:
        """The cup is tilted far enough for the camera to see under it."""
        home = self.table.seats[seat]
        self.cups[seat].move(time, time + 0.2, home - self.table.outward[seat] * 3.2 * self.table.die_px)
        self.cups[seat].move(time + 0.2 + seconds, time + 0.4 + seconds, home)
        return time + 0.4 + seconds

    def hover(self, seat: int, time: float, seconds: float, over: Array | None = None) -> float:
        over = self.table.seats[seat] if over is None else over
        wavering = np.linspace(0, seconds, 2 + int(seconds * 3)).tolist()
        return self._reach(seat, time, *((at, over + self._edges(*self._rng.normal(0, 0.15, 2))) for at in wavering))

    def push(self, die: Actor, to: Array, time: float, seat: int, seconds: float = 0.5) -> float:
        """With the fingertips, which hide it on the way."""
        wrist = self.table.outward[seat] * 3 * self.table.die_px
        done = self._reach(seat, time, (0, die.place + wrist), (seconds, to + wrist))
        die.move(time + _REACH_S, time + _REACH_S + seconds, to)
        return done

    def tumble(self, die: Actor, to: Array, time: float, seconds: float = 0.8) -> float:
        """From under its cup the die rolls away, and only then shows its face."""
        die.move(time, time + seconds, to)
        die.tumbling_until = time + seconds
        return time + seconds

    def scoop(self, time: float) -> float:
        """Everybody sweeps their dice under their cup and shakes it."""
        done = time
        for seat, (cup, home) in enumerate(zip(self.cups, self.table.seats, strict=True)):
            start = time + self._rng.uniform(0, 0.3)
            shakes = [home + self._edges(*self._rng.normal(0, 0.7, 2)) for _ in range(4)]
            stops = [(0.0, cup.place), *((_LIFT_S + 0.2 * n, at) for n, at in enumerate([home, *shakes, home]))]
            done = max(done, self._reach(seat, start, *stops))
            cup.path += [(max(cup.path[-1][0], start + _REACH_S + after), at) for after, at in stops]
            for die in self.hands[seat]:
                die.gone = start + _REACH_S + _LIFT_S
        return done

    def pile_spot(self, number: int) -> Array:
        """Lost dice are kept in the middle of the table."""
        x, y = self._rng.uniform(-0.08, 0.08, 2).tolist()
        return np.asarray(self.table.middle + self._edges(x + number % 6 * 1.55 - 4, y + number // 6 * 1.55 - 2))

    def discard(self, seat: int, face: int, time: float = 0) -> float:
        """A lost die is put on the pile; at time zero it lies there already."""
        look, spot = DieLook(seat, face, self._rng.uniform(0, math.tau)), self.pile_spot(len(self.pile))
        self.pile.append(self._add(look, _DICE, time and time + _REACH_S, spot))
        return time and self._reach(seat, time, (0, spot), (0.1, spot))

    def take_back(self, time: float) -> None:
        self.pile.pop().gone = time

    def put_glass(self, seat: int, time: float = 0) -> Actor:
        place = self.table.seats[seat] + turn(-1.2) @ self.table.outward[seat] * 7 * self.table.die_px
        return self._add(PropLook("glass", seat), _CUPS, time, place)

    def put_panel(self) -> None:
        self._add(PropLook("panel"), _DICE, 0, self.table.middle * (0.2, 0.35))
