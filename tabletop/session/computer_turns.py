"""Plays the turns of computer players, at a person's pace."""

from __future__ import annotations

import random
import time
from collections.abc import Callable
from contextlib import suppress

from tabletop.bots import Choice, drawn, policy
from tabletop.referee import moves
from tabletop.referee.view import View
from tabletop.rules import Bid, Game, RefusedError
from tabletop.session.computer_dice import ComputerDice
from tabletop.session.game_session import GameSession

# No pause depends on a hand, so none gives one away.
ANSWER_S = 3.0
OPENING_S = 12.0
"""The table hears the verdict, disputes it if need be, and shakes. A bid ends the chance to correct a die."""
ALONE_OPENING_S = 6.0
"""Once only computers are left, nobody has a cup to shake."""
AFTER_UNDO_S = 8.0
"""Time to undo further, or to mend what came before."""


def _pause(view: View, game: Game) -> float:
    if game.under_way:
        usual = ANSWER_S
    else:
        usual = ALONE_OPENING_S if all(player.computer for player in game.playing) else OPENING_S
    return max(usual, AFTER_UNDO_S) if view.undone else usual


def _move(choice: Choice) -> moves.Move:
    if isinstance(choice, Bid):
        return moves.PlaceBid(choice)
    return moves.Pass() if choice == "paso" else moves.MakeCall(choice)


class ComputerTurns:
    def __init__(self, session: GameSession, dice: ComputerDice, clock: Callable[[], float] = time.monotonic) -> None:
        self._session, self._dice, self._clock = session, dice, clock
        self._revision, self._since = -1, clock()

    def step(self) -> None:
        """Call a few times a second. A computer waits while a menu or a correction is open."""
        snapshot, now = self._session.snapshot, self._clock()
        view, game, name = snapshot.view, snapshot.view.game, snapshot.view.computer_to_move
        if view.revision != self._revision or not name or self._session.held or snapshot.from_another_day:
            self._revision, self._since = view.revision, now
            return
        assert game
        assert snapshot.game_id
        if now - self._since < _pause(view, game):
            return
        level, rng = game.player(name).computer, random.Random(self._dice.draw(snapshot.game_id, game))
        assert level
        with suppress(RefusedError):  # somebody changed the game while it thought
            hand = self._session.computer_hand(name, view.revision)
            self._session.do_as_computer(_move(drawn(policy(game, name, hand, level), rng)), view.revision)
