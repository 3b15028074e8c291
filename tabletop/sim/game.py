"""The simulated table of `--camera sim`: it follows the session's game, and is seen only through its pictures."""

from __future__ import annotations

import contextlib
import random
import threading
import time
from collections.abc import Callable

from tabletop.arrays import Picture
from tabletop.bots import opponents
from tabletop.camera.base import Tuning
from tabletop.referee import moves
from tabletop.rules import FULL_HAND, Game, RefusedError
from tabletop.session import GameSession, Snapshot
from tabletop.sim.habits import Habits
from tabletop.sim.people import People
from tabletop.sim.still import OPTICS, die_at_every_seat
from tabletop.sim.table import DrawnTable

NAMES = ("Ana", "Ben", "Cy", "Dee")
HABITS = Habits(
    lost=("middle", "beside"),
    aside=("down", "up", "on-its-side", "held"),
    clutter=True,
    restless=0.5,
    in_turn=0.3,
    pushing=0.4,
)
LOOKING_S = 3.0
"""How long people look at the dice after a verdict."""

_Roll = tuple[str | None, int, tuple[int, ...]]
_Hands = list[tuple[int, ...]]


def _usual_table(seats: int) -> DrawnTable:
    return DrawnTable(seats, seed=1, size=(1920, 1080) if seats <= 6 else (2304, 1296), die_px=30)


class SimulatedTable:
    """A Camera. With `opponents`, every seat but the first plays by itself."""

    optics = OPTICS
    stills = False

    def __init__(
        self,
        session: GameSession,
        opponents: bool,
        seed: int | None = None,
        clock: Callable[[], float] = time.monotonic,
        lay_table: Callable[[int], DrawnTable] = _usual_table,
        thinking_s: float = 2.2,
    ) -> None:
        self._session, self._opponents, self._rng = session, opponents, random.Random(seed)
        self._clock, self._began = clock, clock()
        self._lay_table, self._thinking_s = lay_table, thinking_s
        self._lock = threading.Lock()
        self._listeners: list[Callable[[], None]] = []
        self._people: People | None = None
        self._roll: _Roll | None = None
        self.hands: _Hands = []
        """What the cups hold for the game's present roll, or will once they have been shaken."""
        self._last: tuple[_Roll | None, _Hands] = (None, [])
        """So that undoing a verdict brings back its dice."""
        self._dealt: _Roll | None = None
        self._lifted = False
        self._busy_until = 0.0
        self._revision, self._revised = -1, 0.0
        self._own: tuple[str, tuple[int, ...]] | None = None
        if opponents and session.snapshot.view.game is None:
            session.do(moves.Start(NAMES))

    def human_hand(self) -> tuple[str, tuple[int, ...]] | None:
        return self._own

    def subscribe(self, changed: Callable[[], None]) -> Callable[[], None]:
        self._listeners.append(changed)
        return lambda: self._listeners.remove(changed)

    def capture(self) -> Picture:
        self.advance()
        with self._lock:
            now, scene = self._clock() - self._began, (self._people or self._seat(len(NAMES))).scene
            scene.forget(now)
            if self._session.snapshot.live_view == "open":
                return die_at_every_seat(scene.table)
            return scene.picture(now)

    def tune(self, tuning: Tuning) -> Tuning:
        return tuning

    def close(self) -> None:
        """There is nothing to release."""

    def advance(self) -> None:
        """Let the players catch up with the game."""
        with self._lock:
            snapshot, now = self._session.snapshot, self._clock() - self._began
            if (game := snapshot.view.game) is None:
                return
            self._follow(snapshot, game, now)
            ready = self._dealt == self._roll and now >= self._busy_until
            shown = self._opponents and not game.winner and (ready or game.bids)
            own = (game.players[0].name, tuple(sorted(self.hands[0]))) if shown else None
            if own != self._own:
                self._own = own
                for changed in tuple(self._listeners):
                    changed()
            if snapshot.view.revision != self._revision or not ready:
                self._revision, self._revised = snapshot.view.revision, now
            waiting = snapshot.from_another_day or snapshot.live_view != "closed" or self._session.held or game.call
            if self._opponents and not waiting and now - self._revised > self._thinking_s:
                self._play(game, now)

    def _play(self, game: Game, now: float) -> None:
        if self._people and game.turn and (seat := game.players.index(game.player(game.turn))):
            with contextlib.suppress(RefusedError):  # somebody pressed a button first
                self._session.do(opponents.choose(game, game.turn, self.hands[seat], self._rng), self._revision)
                self._people.fidget(now)

    def _seat(self, seats: int) -> People:
        self._people, self._dealt = People(self._lay_table(seats), HABITS, self._rng.getrandbits(32)), None
        return self._people

    def _follow(self, snapshot: Snapshot, game: Game, now: float) -> None:
        """People finish one step of the round before they begin the next, so that an undo can still turn them."""
        people = self._people if self._people and len(self._people.players) == len(game.players) else None
        people = people or self._seat(len(game.players))
        roll = snapshot.game_id, game.roll, tuple(player.dice for player in game.players)
        if roll != self._roll:
            fresh = [tuple(self._rng.choices(range(1, 7), k=player.dice)) for player in game.players]
            hands = self._last[1] if roll == self._last[0] else fresh
            self._last, self._roll, self.hands = (self._roll, self.hands), roll, hands
            # With no opponents to set the pace, the next call can come at once, and must find new dice.
            self._busy_until = max(self._busy_until, now + LOOKING_S * bool(self._opponents and self._lifted))
        if self._dealt is None:
            for player, faces in zip(people.players, self.hands, strict=True):
                player.deal(faces, now)
                for _ in range(FULL_HAND - len(faces)):
                    player.has_lost(self._rng.randint(1, 6))
            self._dealt, self._lifted, self._busy_until = roll, False, now
        elif now < self._busy_until:
            return
        elif self._dealt != roll:
            self._busy_until = people.shake(self.hands, people.settle_up([len(hand) for hand in self.hands], now))
            self._dealt, self._lifted = roll, False
        elif game.call and game.standing and not self._lifted:
            lifted = people.lift(now + 0.2, game.players.index(game.player(game.call.caller)))
            people.count(game.matching_faces(game.standing.bid.face), lifted + 0.8)
            self._busy_until, self._lifted = lifted, True
        elif self._lifted and not game.call:
            # The matching dice may have been pushed out of the cups' reach, so the same faces are slammed down again.
            self._busy_until, self._lifted = people.shake(self.hands, now), False
