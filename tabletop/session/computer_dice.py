"""The dice of computer players, and the draws that pick their moves."""

from __future__ import annotations

import hmac
import logging
import os
import secrets
from pathlib import Path

from tabletop.rules import FACES, Game

_SECRET_BYTES = 32
_log = logging.getLogger(__name__)


def _stored_secret(file: Path) -> bytes:
    secret = secrets.token_bytes(_SECRET_BYTES)
    try:
        if file.is_file() and len(kept := file.read_bytes()) == _SECRET_BYTES:
            return kept
        file.parent.mkdir(parents=True, exist_ok=True)
        with open(file, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as stored:
            stored.write(secret)
            stored.flush()
            os.fsync(stored.fileno())
    except OSError as error:
        _log.warning("Computer players' dice cannot be stored, so a restart will roll them again: %s", error)
    return secret


class ComputerDice:
    """Every roll follows from one secret, drawn from the system's secure random numbers and stored in `file`.

    So no restart or undo changes a roll, and the journal, its backups and its exports hold no hidden die.
    """

    def __init__(self, file: Path | None = None) -> None:
        self._secret = _stored_secret(file) if file else secrets.token_bytes(_SECRET_BYTES)

    def _number(self, *about: object) -> int:
        return int.from_bytes(hmac.digest(self._secret, repr(about).encode(), "sha256"))

    def hands(self, game_id: str, game: Game) -> dict[str, tuple[int, ...]]:
        """Of the computers that are still playing. A hand that is fixed in mid-round keeps the dice that stay."""
        return {
            player.name: tuple(
                FACES[self._number("die", game_id, game.roll, player.seat, die) % len(FACES)]
                for die in range(player.dice)
            )
            for player in game.playing
            if player.computer
        }

    def draw(self, game_id: str, game: Game) -> int:
        """The seed of a move. It is the same after an undo, or undoing would show how a hand is played."""
        said = [(said.bid.quantity, said.bid.face) for said in game.bids]
        return self._number("move", game_id, game.roll, game.player(game.in_progress()).seat, said)
