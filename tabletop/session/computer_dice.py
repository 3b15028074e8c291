"""The dice of computer players, and the draws that pick their moves."""

from __future__ import annotations

import hmac
import logging
import os
import secrets
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from tabletop.rules import FACES, Game

_SECRET_BYTES = 32
_GAMES_KEPT = 2
"""Undo can go back to the game before."""
_log = logging.getLogger(__name__)


@dataclass
class _Rolls:
    """One game's rolls, by number. Undo makes a number come round again."""

    current: int = 1
    shown: set[int] = field(default_factory=set)
    spent: dict[int, int] = field(default_factory=dict)
    """How often each was shown, taken back whole and then played again, so that it had to be rolled afresh."""

    def follow(self, game: Game, retracing: bool) -> bool:
        """Whether anything changed."""
        before = self.current, set(self.shown)
        if game.roll > self.current and not retracing:
            for roll in [roll for roll in self.shown if roll > self.current]:
                self.shown.remove(roll)
                self.spent[roll] = self.spent.get(roll, 0) + 1
        self.current = game.roll
        if game.call:
            self.shown.add(game.roll)
        return (self.current, self.shown) != before


_GAMES = TypeAdapter(dict[str, _Rolls])


class ComputerDice:
    """Every roll follows from one secret, drawn from the system's secure random numbers and stored in `file`.

    So no restart or undo changes a round's dice, and the journal, its backups and its exports hold no hidden die.
    """

    def __init__(self, file: Path | None = None) -> None:
        self._file, self._lock = file, threading.Lock()
        self._secret, self._games = secrets.token_bytes(_SECRET_BYTES), dict[str, _Rolls]()
        with suppress(OSError, ValidationError):  # there is nothing to go on with, so a new secret is stored
            if file and len(stored := file.read_bytes()) >= _SECRET_BYTES:
                self._secret = stored[:_SECRET_BYTES]
                self._games = _GAMES.validate_json(stored[_SECRET_BYTES:] or "{}")
                return
        self._store()

    def _store(self) -> None:
        if self._file is None:
            return
        partial = self._file.with_suffix(".partial")
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with open(partial, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as stored:
                stored.write(self._secret + _GAMES.dump_json(self._games))
                stored.flush()
                os.fsync(stored.fileno())
            partial.replace(self._file)
        except OSError as error:
            _log.warning("Computer players' dice cannot be stored, so a restart may roll them again: %s", error)

    def _follow(self, game_id: str, game: Game, retracing: bool) -> None:
        with self._lock:
            rolls = self._games.pop(game_id, None) or _Rolls()
            self._games = dict([*self._games.items(), (game_id, rolls)][-_GAMES_KEPT:])
            if rolls.follow(game, retracing):
                self._store()

    def _roll(self, game_id: str, game: Game) -> tuple[str, int, int]:
        with self._lock:
            return game_id, game.roll, self._games.get(game_id, _Rolls()).spent.get(game.roll, 0)

    def _number(self, *about: object) -> int:
        return int.from_bytes(hmac.digest(self._secret, repr(about).encode(), "sha256"))

    def hands(self, game_id: str, game: Game, retracing: bool = False) -> dict[str, tuple[int, ...]]:
        """Of the computers still playing. Ask at every change of the game, so that it knows what has been shown.

        `retracing` says that the change is an undo or a redo, which brings a round back with the dice that it had.
        """
        self._follow(game_id, game, retracing)
        roll = self._roll(game_id, game)
        return {
            player.name: tuple(FACES[self._number(roll, player.seat, die) % len(FACES)] for die in range(player.dice))
            for player in game.playing
            if player.computer
        }

    def draw(self, game_id: str, game: Game) -> int:
        """The seed of a move. It is the same after an undo, or undoing would show how a hand is played."""
        said = [(said.bid.quantity, said.bid.face) for said in game.bids]
        return self._number(self._roll(game_id, game), game.player(game.in_progress()).seat, said)
