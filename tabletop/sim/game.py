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
from tabletop.sim.stage import Stage
from tabletop.sim.still import OPTICS, die_at_every_seat
from tabletop.sim.table import DrawnTable

NAMES = ("Ana", "Ben", "Cy", "Dee")
LOOKING_S = 5.0

_Roll = tuple[str | None, int, tuple[int, ...]]


def _usual_table(seats: int) -> DrawnTable:
    return DrawnTable(seats, seed=1)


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
        self._stage: Stage | None = None
        self._roll: _Roll | None = None
        self._hands: list[tuple[int, ...]] = []
        self._last: tuple[_Roll | None, list[tuple[int, ...]]] = (None, [])
        """So that undoing a verdict brings back its dice."""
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
            now, stage = self._clock() - self._began, self._stage or self._set_up(len(NAMES))
            stage.forget(now)
            if self._session.snapshot.live_view == "open":
                return die_at_every_seat(stage.table)
            return stage.picture(now)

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
            ready = now >= self._busy_until
            shown = self._opponents and not game.winner and (ready or game.bids)
            own = (game.players[0].name, tuple(sorted(self._hands[0]))) if shown else None
            if own != self._own:
                self._own = own
                for changed in tuple(self._listeners):
                    changed()
            if snapshot.view.revision != self._revision or not ready:
                self._revision, self._revised = snapshot.view.revision, now
            waiting = snapshot.from_another_day or snapshot.live_view != "closed" or self._session.held or game.call
            if self._opponents and not waiting and now - self._revised > self._thinking_s:
                self._play(game)

    def _play(self, game: Game) -> None:
        if game.turn and (seat := game.players.index(game.player(game.turn))):
            with contextlib.suppress(RefusedError):  # somebody pressed a button first
                self._session.do(opponents.choose(game, game.turn, self._hands[seat], self._rng), self._revision)

    def _set_up(self, seats: int) -> Stage:
        self._stage, self._lifted = Stage(self._lay_table(seats), self._rng.getrandbits(32)), False
        self._stage.put_glass(1)
        return self._stage

    def _follow(self, snapshot: Snapshot, game: Game, now: float) -> None:
        stage = self._stage if self._stage and len(self._stage.cups) == len(game.players) else None
        stage = stage or self._set_up(len(game.players))
        roll = snapshot.game_id, game.roll, tuple(player.dice for player in game.players)
        start = max(now, self._busy_until)
        if roll != self._roll:
            fresh = [tuple(self._rng.choices(range(1, 7), k=player.dice)) for player in game.players]
            hands = self._last[1] if roll == self._last[0] else fresh
            self._last, self._roll, self._hands = (self._roll, self._hands), roll, hands
            if any(stage.hands):
                # With no opponents to set the pace, the next call can come at once, and must find new dice.
                start = stage.scoop(start + LOOKING_S * bool(self._opponents and snapshot.view.ruling))
            self._busy_until, self._lifted = self._keep_pile(stage, game, start), False
            stage.deal(hands, start)
        elif bool(game.call) != self._lifted:
            act, seats = stage.lift if game.call else stage.cover, range(len(game.players))
            self._busy_until = max(act(seat, start + self._rng.uniform(0.2, 1)) for seat in seats)
            self._lifted = not self._lifted

    def _keep_pile(self, stage: Stage, game: Game, time: float) -> float:
        lost = FULL_HAND * len(game.players) - game.dice_in_play
        while len(stage.pile) > lost:
            stage.take_back(time)
        done = time
        while len(stage.pile) < lost:
            piled = [die.look.seat for die in stage.pile]
            seat = max(range(len(game.players)), key=lambda seat: -game.players[seat].dice - piled.count(seat))
            done = stage.discard(seat, self._rng.randint(1, 6), time)
        return done
