"""The players of a simulated table going through a round together, each according to the table's habits."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence

import numpy as np

from tabletop.arrays import Array
from tabletop.sim.habits import Habits
from tabletop.sim.paint import pick, turn
from tabletop.sim.places import set_scene
from tabletop.sim.player import Player
from tabletop.sim.table import DrawnTable

Hands = Sequence[Sequence[int]]


class People:
    """Each step of the round starts at the time given, and returns the time when it is done."""

    def __init__(self, table: DrawnTable, habits: Habits, seed: int = 0) -> None:
        self.habits, self._rng = habits, np.random.default_rng(seed)
        self.scene = set_scene(table, habits, self._rng)
        self.players = [Player(self.scene, number, habits, self._rng) for number in range(len(table.seats))]
        self._gone: set[Player] = set()
        self.mishaps: list[str] = []
        """What was untidy about the last shake."""

    @property
    def playing(self) -> list[Player]:
        return [player for player in self.players if player.hand]

    @property
    def free_at(self) -> float:
        return max(player.free_at for player in self.players)

    def scoop(self, time: float) -> float:
        """Everybody gathers their dice, and holds them in the cup."""
        return max(player.scoop(time + self._rng.uniform(0, 1.2)) for player in self.playing)

    def shake(self, hands: Hands, time: float) -> float:
        """Everybody scoops, shakes and slams, and those with no dice left put their cups away."""
        done, self.mishaps = time, []
        for player, faces in zip(self.players, hands, strict=True):
            start = time + self._rng.uniform(0, 1.2)
            if faces:
                done = max(done, self._shake(player, faces, start, sum(map(bool, hands))))
                self._gone.discard(player)
            elif player not in self._gone:
                done = max(done, player.put_cup_away(start))
                self._gone.add(player)
        return done

    def _shake(self, player: Player, faces: Sequence[int], time: float, players: int) -> float:
        habits = self.habits
        if self._chance(habits.spilt / players):
            self.mishaps.append("spilt")
            return player.spill(faces, time, self._rng.uniform(0.5, 2))
        stacked, by = self._chance(habits.stacking / players), None
        if self._chance(habits.wandering):
            by = self._any_way_but_back(player) * self._rng.uniform(2.5, 5)
        done = player.shake(faces, time, stacked, by)
        if not stacked and self._chance(habits.cocked / players):
            player.cock()
            self.mishaps.append("cocked")
        self.mishaps += ["stacked"] * stacked
        return done

    def _any_way_but_back(self, player: Player) -> Array:
        return np.asarray(turn(self._rng.uniform(-1.7, 1.7)) @ -player.seat.outward)

    def peek(self, time: float) -> float:
        """Everybody looks at their dice, and some so carelessly that the camera sees them."""
        done, rng = time, self._rng
        for player in self.playing:
            degrees = rng.uniform(55, 80) if self._chance(self.habits.restless / 2) else rng.uniform(20, 40)
            done = max(done, player.peek(time + rng.uniform(0, 1), rng.uniform(0.5, 1.4), degrees))
        return done

    def fidget(self, time: float) -> float:
        """One of the things that happen during the bidding, or nothing."""
        rng, player = self._rng, pick(self._rng, self.playing)
        if self._chance(self.habits.nudges / 3):
            x, y = rng.uniform(-1.5, 1.5, 2) - self.scene.mount.pose(time)[:2]  # so that nudges do not add up
            self.scene.mount.nudge(time, x, y, rng.normal())
        self._toy(time)
        if not self._chance(self.habits.restless) or player.free_at > time:
            return time
        if (kind := rng.random()) < 0.35 and player.lost:
            return player.fiddle(time, rng.uniform(0.3, 1.5))
        if kind < 0.55:
            return player.peek(time, rng.uniform(0.4, 1), rng.uniform(25, 75))
        if kind < 0.8:
            return player.point([pick(rng, self.playing).seat.home * 0.5], time)
        return player.hover(player.seat.home * 0.4, time, rng.uniform(0.3, 1), height=7)

    def _toy(self, time: float) -> None:
        for player in self.players:
            if player in self._gone and player.free_at <= time and self._chance(self.habits.toying / 2):
                player.toy(time + self._rng.uniform(0, 1))

    def lift(self, time: float, first: int = 0, in_turn: bool | None = None, but: Player | None = None) -> float:
        """Together, or one after another from seat `first`. Returns when the last cup is clear of its dice.

        A stacked die is lifted off a little later, and a cocked one tips flat.
        """
        in_turn = self._chance(self.habits.in_turn) if in_turn is None else in_turn
        done = time
        self._toy(time)
        for player in self.players[first:] + self.players[:first]:
            if player.hand and not player.lifted and player is not but:
                start = time + self._rng.uniform(0, 0.3 if in_turn else 0.9)
                if self._chance(self.habits.dragged):
                    player.slide(start, self._any_way_but_back(player) * self._rng.uniform(1, 5))
                clear = player.lift(start)
                if player.hand[-1].on:
                    player.unstack(clear + self._rng.uniform(1.5, 4))
                if any(die.cocked_until == math.inf for die in player.hand):
                    player.tip_flat(clear + self._rng.uniform(0.3, 2.5))
                time, done = clear + self._rng.uniform(0.2, 1) if in_turn else time, max(done, clear)
        return done

    def count(self, matching: Collection[int], time: float) -> float:
        """Somebody points at the matching dice or leans in, and their owners push them forward."""
        done, rng = time, self._rng
        dice = {p: [die for die in p.hand if die.look.face in matching and p.lifted] for p in self.playing}
        if self._chance(self.habits.restless / 2):
            done = pick(rng, self.playing).lean(time + rng.uniform(-0.8, 0.5), rng.uniform(0.5, 2))
        if self._chance(self.habits.gathered):
            done = max(done, self.gather(matching, time))
        elif self._chance(self.habits.pushing):
            for player, own in dice.items():
                if own and self._chance(0.7):
                    done = max(done, player.push(own, time + rng.uniform(0, 1)))
        elif self._chance(self.habits.restless):
            places = [die.place for own in dice.values() for die in own]
            done = max(done, pick(rng, self.playing).point(places[:8], time + rng.uniform(-0.3, 0.5)))
        return done

    def gather(self, matching: Collection[int], time: float) -> float:
        """Everybody whose cup is up pushes their matching dice to one place in the middle."""
        done, place = time, self._rng.uniform(-2, 2, 2)
        for player in self.playing:
            if player.lifted and (own := [die for die in player.hand if die.look.face in matching]):
                done = max(done, player.push(own, time + self._rng.uniform(0, 1), to=place))
        return done

    def settle_up(self, dice: Sequence[int], time: float) -> float:
        """Whoever holds more dice than these pays, and whoever holds fewer takes lost ones back."""
        done = time
        for player, due in zip(self.players, dice, strict=True):
            for _ in range(len(player.hand) - due):
                done = max(done, player.pay(time) - 0.5)
            for _ in range(due - len(player.hand)):
                done = max(done, player.win_back(time) - 0.5)
        return done

    def _chance(self, chance: float) -> bool:
        return bool(chance and self._rng.random() < chance)
