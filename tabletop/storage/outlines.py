"""Who played each stored game and how far it got, without decoding its moves."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter

from tabletop.rules import Game
from tabletop.storage.archive import Archive, StoredGame

_BACKWARDS = "SELECT kind, body FROM events WHERE game = ? ORDER BY number DESC"
_ANY_LEFT = "SELECT 1 FROM events WHERE kind = 'leave' AND game = ?"
_NO_VERDICT = '"verdict":null'


@dataclass(frozen=True)
class Outline:
    game: Game
    """As its last move left it."""
    left: tuple[str, ...]
    """Those who left part-way."""
    rounds: int | None
    """How many were settled, if they were counted."""


@dataclass(frozen=True)
class _GameOnly:
    """The one part of a stored step that is wanted. Decoding the move too would take several times as long."""

    game: Game


_GAME_ONLY = TypeAdapter(_GameOnly)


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


def _outline(database: sqlite3.Connection, game_id: str, counted: bool) -> Outline | None:
    backwards = _standing(database, game_id)
    try:
        steps = [next(backwards)]
        game = _GAME_ONLY.validate_json(steps[0][1]).game
        if not counted and not database.execute(_ANY_LEFT, (game_id,)).fetchone():
            return Outline(game, (), None)
        steps += backwards
        left = tuple(json.loads(body)["move"]["name"] for kind, body in steps if kind == "leave")
    except (StopIteration, ValueError, KeyError):
        return None
    rounds = sum(_NO_VERDICT not in body for _, body in steps)
    return Outline(game, left, rounds) if steps[-1][0] == "start" else None


def outlines(
    archive: Archive, games: Sequence[StoredGame], counted: bool = False
) -> Iterator[tuple[StoredGame, Outline | None]]:
    """None for a game that is seen to be damaged. Raises JournalError.

    Counting a game's rounds takes every page that the game lies on, which is many times the rest of the work.
    """
    if games:
        with archive.reading() as database:
            for stored in games:
                yield stored, _outline(database, stored.id, counted)
