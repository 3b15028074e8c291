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
from tabletop.referee.view import View
from tabletop.rules import Game, Player, RefusedError
from tabletop.session import GameSession, Snapshot
from tabletop.sim.habits import Habits
from tabletop.sim.people import People
from tabletop.sim.scene import Scene
from tabletop.sim.still import OPTICS, die_at_every_seat
from tabletop.sim.table import DrawnTable
from tabletop.sim.unlogged import UnloggedPlay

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
_ANSWERING_S = 4.0

_Roll = tuple[str | None, int, tuple[int, ...]]
_Hands = list[tuple[int, ...]]


def _usual_table(seats: int) -> DrawnTable:
    return DrawnTable(seats, seed=1, size=(1920, 1080) if seats <= 6 else (2304, 1296), die_px=30)


class SimulatedTable:
    """A Camera. With `opponents`, every person but the first plays by themselves.

    Without `presses`, everybody plays on after the first round and logs nothing.
    """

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
        presses: bool = True,
    ) -> None:
        self._session, self._opponents, self._rng = session, opponents, random.Random(seed)
        self._clock, self._began = clock, clock()
        self._lay_table, self._thinking_s = lay_table, thinking_s
        self._presses = presses
        self.unlogged: UnloggedPlay | None = None
        self._lock = threading.Lock()
        self._listeners: list[Callable[[], None]] = []
        self._people: People | None = None
        self._roll: _Roll | None = None
        self.hands: _Hands = []
        """What the people's cups hold for the game's present roll, or will once they have been shaken."""
        self._last: tuple[_Roll | None, _Hands] = (None, [])
        """So that undoing a verdict brings back its dice."""
        self._dealt: _Roll | None = None
        self._busy_until = self._changed = 0.0
        self._state: object = None
        self._own: tuple[str, tuple[int, ...]] | None = None
        if opponents and session.snapshot.view.game is None:
            session.do(moves.Start(NAMES))

    @property
    def scene(self) -> Scene:
        """Its time runs from when this table was made."""
        return (self._people or self._seat(len(NAMES))).scene

    def human_hand(self) -> tuple[str, tuple[int, ...]] | None:
        return self._own

    def subscribe(self, changed: Callable[[], None]) -> Callable[[], None]:
        self._listeners.append(changed)
        return lambda: self._listeners.remove(changed)

    def capture(self) -> Picture:
        self.advance()
        with self._lock:
            now, scene = self._clock() - self._began, self.scene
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
            if self.unlogged and self._roll and self._roll[0] != snapshot.game_id:
                self.unlogged = self._people = None
            if not self.unlogged:
                self._follow(snapshot, game, now)
            ready = self._dealt == self._roll and now >= self._busy_until
            if ready and self._people and self._stops_pressing(game):
                self.unlogged = UnloggedPlay(self._people, game, len(self._session.log.verdicts), self._rng, now)
            self._show_own_hand(game, shown=not self.unlogged and (ready or game.under_way))
            if (state := (snapshot.view.revision, snapshot.view.question)) != self._state or not ready:
                self._state, self._changed = state, now
            waiting = snapshot.from_another_day or snapshot.live_view != "closed" or self._session.held
            with contextlib.suppress(RefusedError):  # somebody pressed a button first
                if self.unlogged:
                    self._play_unlogged(self.unlogged, snapshot.view, now)
                elif self._opponents and not waiting and now - self._changed > self._thinking_s:
                    self._play(game, snapshot.view.revision, now)

    def _stops_pressing(self, game: Game) -> bool:
        """Not while a computer player needs the bids, or a spare could be lost with no die to show for it."""
        if self._presses or self.unlogged or game.under_way or game.winner or not self._session.log.verdicts:
            return False
        return not any(player.computer or player.spares for player in game.players)

    def _show_own_hand(self, game: Game, shown: bool) -> None:
        seated, own = _seated(game), None
        if shown and seated and self._opponents and not game.winner:
            own = seated[0].name, tuple(sorted(self.hands[0]))
        if own != self._own:
            self._own = own
            for changed in tuple(self._listeners):
                changed()

    def _play(self, game: Game, revision: int, now: float) -> None:
        names = [player.name for player in _seated(game)]
        if self._people and not game.call and game.turn in names[1:]:
            hand = self.hands[names.index(game.turn)]
            self._session.do(opponents.choose(game, game.turn, hand, self._rng), revision)
            self._people.fidget(now)

    def _play_unlogged(self, play: UnloggedPlay, view: View, now: float) -> None:
        play.advance(now)
        if now - self._changed > _ANSWERING_S and (answer := play.answer(view, len(self._session.log.verdicts))):
            self._session.do(answer, view.revision)

    def _thrown(self, dice: int) -> tuple[int, ...]:
        return tuple(self._rng.choices(range(1, 7), k=dice))

    def _seat(self, seats: int) -> People:
        self._people, self._dealt = People(self._lay_table(seats), HABITS, self._rng.getrandbits(32)), None
        return self._people

    def _follow(self, snapshot: Snapshot, game: Game, now: float) -> None:
        """People finish one step of the round before they begin the next, so that an undo can still turn them."""
        seated = _seated(game)
        people = self._people if self._people and len(self._people.players) == len(seated) else None
        people = people or self._seat(len(seated))
        roll = snapshot.game_id, game.roll, tuple(player.dice for player in seated)
        if roll != self._roll:
            fresh = [self._thrown(player.dice) for player in seated]
            hands = self._last[1] if roll == self._last[0] else fresh
            self._last, self._roll, self.hands = (self._roll, self.hands), roll, hands
            # With no opponents to set the pace, the next call can come at once, and must find new dice.
            self._busy_until = max(self._busy_until, now + LOOKING_S * (self._opponents and _any_up(people)))
        if self._dealt is None:
            for player, faces in zip(people.players, self.hands, strict=True):
                player.deal(faces, now)
                for _ in range(game.rules.start_dice - len(faces)):
                    player.has_lost(self._rng.randint(1, 6))
            self._dealt, self._busy_until = roll, now
        elif now < self._busy_until:
            return
        elif self._dealt != roll:
            self._busy_until = people.shake(self.hands, people.settle_up([len(hand) for hand in self.hands], now))
            self._dealt = roll
        elif game.call:
            self._busy_until = _lift(people, game, now)
        elif _any_up(people):
            # The matching dice may have been pushed out of the cups' reach, so the same faces are slammed down again.
            self._busy_until = people.shake(self.hands, now)


def _seated(game: Game) -> list[Player]:
    """A computer player has no cup."""
    return [player for player in game.players if not player.computer]


def _any_up(people: People) -> bool:
    return any(player.lifted for player in people.playing)


def _lift(people: People, game: Game, now: float) -> float:
    """Every cup that the open call needs and that is still down. A doubted pass needs only the passer's."""
    names = [player.name for player in _seated(game)]
    down = [player for player in people.playing if not player.lifted and game.doubted in (None, names[player.number])]
    if not down or not game.call:
        return now
    if game.doubted or not game.standing:
        return down[0].lift(now + 0.2)
    lifted = people.lift(now + 0.2, names.index(game.call.caller) if game.call.caller in names else 0)
    people.count(game.matching_faces(game.standing.bid.face), lifted + 0.8)
    return lifted
