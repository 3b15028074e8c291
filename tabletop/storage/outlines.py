"""Who played each stored game and how far it got, without reading its moves."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from tabletop.referee.events import Step
from tabletop.rules import Game
from tabletop.storage import codec
from tabletop.storage.archive import Archive, StoredGame
from tabletop.storage.database import reading

_VERDICTS = ("reveal", "count", "counted")
_BACKWARDS = "SELECT kind, number FROM events WHERE game = ? ORDER BY number DESC"


@dataclass(frozen=True)
class Outline:
    game: Game
    """As its last move left it."""
    rounds: int | None
    """How many were settled, if they were counted."""


def _standing(database: sqlite3.Connection, game_id: str) -> Iterator[tuple[str, int]]:
    """The kind and number of each step that has not been undone, the last first."""
    undone = 0
    for kind, number in database.execute(_BACKWARDS, (game_id,)):
        if kind == "undo":
            undone += 1
        elif kind != "kept" and undone:
            undone -= 1
        elif kind != "kept":
            yield kind, number


def _outline(database: sqlite3.Connection, game_id: str, counted: bool) -> Outline | None:
    try:
        kind, number = next(_standing(database, game_id))
        last = codec.decode(kind, *database.execute("SELECT body FROM events WHERE number = ?", (number,)).fetchone())
    except (StopIteration, ValueError):
        return None
    assert isinstance(last, Step)
    if not counted:
        return Outline(last.game, None)
    kinds = [kind for kind, _ in _standing(database, game_id)]
    return Outline(last.game, sum(kind in _VERDICTS for kind in kinds)) if kinds[-1] == "start" else None


def outlines(
    archive: Archive, games: Sequence[StoredGame], counted: Callable[[StoredGame], bool] = lambda _: False
) -> Iterator[tuple[StoredGame, Outline | None]]:
    """None for a game that is seen to be damaged. Raises JournalError.

    Counting a game's rounds takes every page that the game lies on, which is many times the rest of the work.
    """
    if games:
        with reading(archive.path) as database:
            for stored in games:
                yield stored, _outline(database, stored.id, counted(stored))
