"""Who played each stored game and how far it got, without reading its moves."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter

from tabletop.rules import Game
from tabletop.storage.archive import Archive, StoredGame
from tabletop.storage.database import reading

_VERDICTS = ("reveal", "count", "counted")
_BACKWARDS = "SELECT kind, body FROM events WHERE game = ? ORDER BY number DESC"


@dataclass(frozen=True)
class Outline:
    game: Game
    """As its last move left it."""
    rounds: int | None
    """How many were settled, if they were counted."""


@dataclass(frozen=True)
class _Left:
    """The one part of a stored step that is wanted. Decoding the move too would take several times as long."""

    game: Game


_LEFT = TypeAdapter(_Left)


def _standing(database: sqlite3.Connection, game_id: str) -> Iterator[tuple[str, str]]:
    """The kind and body of each step that has not been undone, the last first."""
    undone = 0
    for kind, body in database.execute(_BACKWARDS, (game_id,)):
        if kind == "undo":
            undone += 1
        elif kind != "kept" and undone:
            undone -= 1
        elif kind != "kept":
            yield kind, body


def _outline(steps: Iterator[tuple[str, str]], counted: bool) -> Outline | None:
    try:
        kind, body = next(steps)
        game = _LEFT.validate_json(body).game
    except (StopIteration, ValueError):
        return None
    if not counted:
        return Outline(game, None)
    kinds = [kind, *(earlier for earlier, _ in steps)]
    return Outline(game, sum(kind in _VERDICTS for kind in kinds)) if kinds[-1] == "start" else None


def outlines(
    archive: Archive, games: Sequence[StoredGame], counted: Callable[[StoredGame], bool] = lambda _: False
) -> Iterator[tuple[StoredGame, Outline | None]]:
    """None for a game that is seen to be damaged. Raises JournalError.

    Counting a game's rounds takes every page that the game lies on, which is many times the rest of the work.
    """
    if games:
        with reading(archive.path) as database:
            for stored in games:
                yield stored, _outline(_standing(database, stored.id), counted(stored))
