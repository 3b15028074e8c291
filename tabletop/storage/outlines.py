"""Who played each stored game and how far it got, without reading its moves."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tabletop.referee.events import Step
from tabletop.rules import Game
from tabletop.storage import codec
from tabletop.storage.archive import Archive, StoredGame
from tabletop.storage.database import reading

_VERDICTS = ("reveal", "count", "counted")
_KINDS = "SELECT group_concat(kind) FROM (SELECT kind FROM events WHERE game = ? ORDER BY number)"
_EVENT = "SELECT kind, body FROM events WHERE game = ? ORDER BY number DESC LIMIT 1 OFFSET ?"


@dataclass(frozen=True)
class Outline:
    game: Game
    """As its last move left it."""
    rounds: int


def _outline(database: sqlite3.Connection, stored: StoredGame) -> Outline | None:
    kinds = (database.execute(_KINDS, (stored.id,)).fetchone()[0] or "").split(",")
    standing: list[int] = []
    for at, kind in enumerate(kinds):
        if kind == "undo":
            del standing[-1:]
        elif kind != "kept":
            standing.append(at)
    if len(kinds) < stored.events or not standing or kinds[standing[0]] != "start":
        return None
    try:
        last = codec.decode(*database.execute(_EVENT, (stored.id, len(kinds) - 1 - standing[-1])).fetchone())
    except ValueError:
        return None
    return Outline(last.game, sum(kinds[at] in _VERDICTS for at in standing)) if isinstance(last, Step) else None


def outlines(archive: Archive, games: Sequence[StoredGame]) -> Iterator[tuple[StoredGame, Outline | None]]:
    """None for a game that is damaged. Raises JournalError."""
    if games:
        with reading(archive.path) as database:
            for stored in games:
                yield stored, _outline(database, stored)
