"""The games and entries in an open database of any version, with the checksums that vouch for them.

Whatever does not add up raises ValueError.
"""

from __future__ import annotations

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tabletop.referee import moves
from tabletop.referee.events import Log, fold
from tabletop.storage import codec
from tabletop.storage.database import ADD_EVENT, SAVE_GAME, version_of

Row = tuple[float, str, str]
"""A stored event: its time, kind and body."""


class Heading(NamedTuple):
    """A row of the games table."""

    number: int
    id: str
    started: float
    updated: float
    events: int
    void: int
    checksum: int | None = None
    """None for a game that version 1 stored, until it has been checked."""


class Entry(NamedTuple):
    """A named value beside the games, such as a preference or a person."""

    value: str
    """JSON."""
    revision: int = 0
    """How often it has been written, so that the later of two copies is known."""


@dataclass(frozen=True)
class GameRows:
    id: str
    rows: tuple[Row, ...] = ()
    void: bool = False
    running_sum: int = 0

    def then(self, rows: Sequence[Row], void: bool = False) -> GameRows:
        running_sum = self.running_sum
        for at, kind, body in rows:
            running_sum = zlib.crc32(f"{self.id} {at!r} {kind} {body}\n".encode(), running_sum)
        return GameRows(self.id, (*self.rows, *rows), void, running_sum)

    @property
    def checksum(self) -> int:
        return self.running_sum ^ self.void

    def continues(self, earlier: GameRows) -> bool:
        return self.rows[: len(earlier.rows)] == earlier.rows


def fold_rows(rows: Iterable[Row]) -> Log:
    try:
        log = fold(codec.decode(kind, body) for _, kind, body in rows)
    except (TypeError, IndexError) as error:
        raise ValueError("an event makes no sense") from error
    if log.steps and not isinstance(log.steps[0].move, moves.Start):
        raise ValueError("a game has lost its start")
    return log


def has_tables(database: sqlite3.Connection) -> bool:
    """A power cut can leave a file that was never given any."""
    return bool(version_of(database) or database.execute("SELECT 1 FROM sqlite_master").fetchone())


def _heading(row: Sequence[Any]) -> Heading:
    if len(row) not in (6, 7) or not all(map(isinstance, row, (int, str, float, float, int))):
        raise ValueError("the list of games is garbled")
    return Heading(*row)


def headings(database: sqlite3.Connection, latest: int | None = None) -> Iterator[Heading]:
    """In the order played: all, or only so many of the latest."""
    games = "games" if latest is None else f"(SELECT * FROM games ORDER BY number DESC LIMIT {latest})"
    return map(_heading, database.execute(f"SELECT * FROM {games} ORDER BY number") if has_tables(database) else ())


def heading_of(database: sqlite3.Connection, game_id: str) -> Heading | None:
    row = database.execute("SELECT * FROM games WHERE id = ?", (game_id,)).fetchone()
    return _heading(row) if row else None


def read_game(database: sqlite3.Connection, game_id: str) -> tuple[GameRows, bool]:
    """The game, empty if there is none, and whether a checksum has vouched for it."""
    heading = heading_of(database, game_id)
    rows = database.execute("SELECT at, kind, body FROM events WHERE game = ? ORDER BY number", (game_id,)).fetchall()
    if not heading and not rows:
        return GameRows(game_id), False
    if not heading or not rows or len(rows) != heading.events:
        raise ValueError("a game has lost events")
    game = GameRows(game_id).then(rows, bool(heading.void))
    if heading.checksum is None:
        return game, False
    if (heading.checksum, heading.started, heading.updated) != (game.checksum, rows[0][0], rows[-1][0]):
        raise ValueError("a game does not match its checksum")
    return game, True


def sound_game(database: sqlite3.Connection, game_id: str, decode: bool = False) -> GameRows:
    """A listed game. Decoding it is slow, so that is done only on request or for want of a checksum."""
    game, vouched = read_game(database, game_id)
    if not game.rows or ((decode or not vouched) and not fold_rows(game.rows).steps and not game.void):
        raise ValueError("a game has lost its moves")
    return game


def save_game(database: sqlite3.Connection, game: GameRows) -> None:
    """The file says how much it has, so a commit that only seemed to fail is not written twice."""
    stored = heading.events if (heading := heading_of(database, game.id)) else 0
    database.execute(SAVE_GAME, (game.id, game.rows[0][0], game.rows[-1][0], len(game.rows), game.void))
    database.executemany(ADD_EVENT, [(game.id, *row) for row in game.rows[stored:]])
    save_checksum(database, game)


def save_checksum(database: sqlite3.Connection, game: GameRows) -> None:
    """Unless the game has moved on since it was read."""
    update = "UPDATE games SET checksum = ? WHERE id = ? AND events = ?"
    database.execute(update, (game.checksum, game.id, len(game.rows)))


def _entry_checksum(name: str, entry: Entry) -> int:
    return zlib.crc32(f"{name} {entry.revision} {entry.value}".encode())


def entries(database: sqlite3.Connection) -> Iterator[tuple[str, Entry]]:
    """Every sound entry comes first, so that a garbled one does not hide the others."""
    garbled = False
    for name, value, *since_1 in database.execute("SELECT * FROM preferences") if has_tables(database) else ():
        revision, checksum = since_1 or (0, None)
        entry = Entry(value, revision)
        try:
            json.loads(value)
        except (ValueError, TypeError):
            garbled = True
            continue
        if isinstance(revision, int) and checksum in (None, _entry_checksum(name, entry)):
            yield name, entry
        else:
            garbled = True
    if garbled:
        raise ValueError("a preference does not match its checksum")


def save_entries(database: sqlite3.Connection, named: Iterable[tuple[str, Entry]]) -> None:
    for name, entry in named:
        replace = "INSERT OR REPLACE INTO preferences VALUES (?, ?, ?, ?)"
        database.execute(replace, (name, *entry, _entry_checksum(name, entry)))
