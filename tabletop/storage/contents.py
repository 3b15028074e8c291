"""The games and entries in an open database of any version, with the checksums that vouch for them.

Whatever does not add up raises ValueError.
"""

from __future__ import annotations

import json
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from tabletop.referee import moves
from tabletop.referee.events import Log, fold
from tabletop.storage import codec
from tabletop.storage.database import DamagedError, NewerError, reading, version_of

Row = tuple[float, str, str]
"""A stored event: its time, kind and body."""
Pause = Callable[[], None]
"""Long work calls this often, so that the caller can do something urgent, or raise to stop it."""
ON_TABLE = 2
_SAVE_GAME = """
INSERT INTO games (id, started, updated, events, void, checksum, brought_in) VALUES (?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE
SET updated = excluded.updated, events = excluded.events, void = excluded.void, checksum = excluded.checksum
"""
_ADD_EVENT = "INSERT INTO events (game, at, kind, body) VALUES (?, ?, ?, ?)"


class Heading(NamedTuple):
    """A row of the games table."""

    number: int
    id: str
    started: float
    updated: float
    events: int
    void: int
    checksum: int | None = None
    """None for a game that version 1 stored, until it is upgraded."""
    brought_in: int = 0
    """It came from another box, so it is never the game on the table."""


class Entry(NamedTuple):
    """A named value beside the games, such as a preference or a person."""

    value: str
    """JSON."""
    revision: int = 0
    """How often it has been written, so that the later of two copies is known."""


class Extent(NamedTuple):
    """How much a file holds. Events and edits are only ever added, so of two copies the later has more."""

    events: int = 0
    edits: int = 0
    games: int = 0
    """Not those whose start was undone."""

    def plus(self, other: Extent) -> Extent:
        return Extent(*(ours + theirs for ours, theirs in zip(self, other, strict=True)))

    def beyond(self, other: Extent) -> Extent:
        return Extent(*(max(ours - theirs, 0) for ours, theirs in zip(self, other, strict=True)))

    def covers(self, other: Extent) -> bool:
        return self.events >= other.events and self.edits >= other.edits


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


def _heading(row: Sequence[Any]) -> Heading:
    if len(row) not in (6, 7, 8) or not all(map(isinstance, row, (int, str, float, float, int))):
        raise ValueError("the list of games is garbled")
    return Heading(*row)


def headings(database: sqlite3.Connection) -> Iterator[Heading]:
    """The newest first."""
    return map(_heading, database.execute("SELECT * FROM games ORDER BY number DESC"))


def on_table(database: sqlite3.Connection) -> list[GameRows]:
    """The game that undoing a start goes back to, and then the game on the table. Both are known to load."""
    own = (heading for heading in headings(database) if not (heading.void or heading.brought_in))
    return [sound_game(database, heading.id, decode=True) for heading in islice(own, ON_TABLE)][::-1]


def extent(database: sqlite3.Connection) -> Extent:
    events, games = database.execute("SELECT total(events), total(NOT void) FROM games").fetchone()
    edits = database.execute("SELECT total(revision) FROM preferences").fetchone()[0] if version_of(database) > 1 else 0
    return Extent(int(events), int(edits), int(games))


def heading_of(database: sqlite3.Connection, game_id: str) -> Heading | None:
    row = database.execute("SELECT * FROM games WHERE id = ?", (game_id,)).fetchone()
    return _heading(row) if row else None


def read_game(database: sqlite3.Connection, game_id: str) -> GameRows:
    """Empty if there is no such game."""
    heading = heading_of(database, game_id)
    rows = database.execute("SELECT at, kind, body FROM events WHERE game = ? ORDER BY number", (game_id,)).fetchall()
    if not heading and not rows:
        return GameRows(game_id)
    if not heading or not rows or len(rows) != heading.events:
        raise ValueError("a game has lost events")
    game = GameRows(game_id).then(rows, bool(heading.void))
    listed = heading.checksum, heading.started, heading.updated
    if heading.checksum is not None and listed != (game.checksum, rows[0][0], rows[-1][0]):
        raise ValueError("a game does not match its checksum")
    return game


def sound_game(database: sqlite3.Connection, game_id: str, decode: bool = False) -> GameRows:
    """A listed game. Decoding it is slow, so that is done only on request or for want of a checksum.

    Raises NewerError for a game that is as it was written and still cannot be decoded.
    """
    if not (heading := heading_of(database, game_id)):
        raise ValueError("a game is missing from the list")
    game = read_game(database, game_id)
    if decode or heading.checksum is None:
        try:
            steps = fold_rows(game.rows).steps
        except ValueError as error:
            if heading.checksum is None:
                raise
            raise NewerError(str(error)) from error
        if not (steps or game.void):
            raise ValueError("a game has lost its moves")
    return game


def refuse_unknown_kinds(database: sqlite3.Connection) -> None:
    """Raises NewerError. The index makes this one look-up for each kind. No older file can hold an unknown one."""
    kind, following = "", "SELECT kind, game FROM events WHERE kind > ? ORDER BY kind LIMIT 1"
    while version_of(database) >= 3 and (event := database.execute(following, (kind,)).fetchone()):
        if (kind := event[0]) not in codec.KINDS:
            sound_game(database, event[1], decode=True)
            raise ValueError("an index is garbled")


def check_pages(database: sqlite3.Connection, table: str = "") -> None:
    if database.execute(f"PRAGMA integrity_check({table or 1})").fetchone() != ("ok",):
        raise ValueError("its pages do not add up")


def verify(database: sqlite3.Connection, pause: Pause = lambda: None) -> None:
    """Check every page, entry and game."""
    database.set_progress_handler(pause, 100_000)
    check_pages(database)
    entries(database)
    for heading in headings(database):
        sound_game(database, heading.id)
        pause()


def save_game(database: sqlite3.Connection, game: GameRows, brought_in: bool = False) -> None:
    """The file says how much it has, so a commit that only seemed to fail is not written twice."""
    stored = heading.events if (heading := heading_of(database, game.id)) else 0
    started, updated = game.rows[0][0], game.rows[-1][0]
    database.execute(_SAVE_GAME, (game.id, started, updated, len(game.rows), game.void, game.checksum, brought_in))
    database.executemany(_ADD_EVENT, [(game.id, *row) for row in game.rows[stored:]])


def replace_game(database: sqlite3.Connection, game: GameRows) -> None:
    database.execute("DELETE FROM events WHERE game = ?", (game.id,))
    database.execute("UPDATE games SET events = 0 WHERE id = ?", (game.id,))
    save_game(database, game)


def _entry_checksum(name: str, entry: Entry) -> int:
    return zlib.crc32(f"{name} {entry.revision} {entry.value}".encode())


def _entry(row: Sequence[Any]) -> Entry:
    name, value, *since_1 = row
    revision, checksum = since_1 or (0, None)
    entry = Entry(value, revision)
    if not (isinstance(value, str) and isinstance(revision, int) and checksum in (None, _entry_checksum(name, entry))):
        raise ValueError("a preference does not match its checksum")
    json.loads(value)
    return entry


def entries(database: sqlite3.Connection) -> dict[str, Entry]:
    return {row[0]: _entry(row) for row in database.execute("SELECT * FROM preferences")}


def readable_entries(file: Path) -> dict[str, Entry]:
    """Those that are sound, in a file that may be damaged."""
    found = {}
    with suppress(DamagedError), reading(file) as stored:
        for row in stored.execute("SELECT * FROM preferences"):
            with suppress(ValueError):
                found[row[0]] = _entry(row)
    return found


def save_entries(database: sqlite3.Connection, named: Mapping[str, Entry]) -> None:
    for name, entry in named.items():
        replace = "INSERT OR REPLACE INTO preferences VALUES (?, ?, ?, ?)"
        database.execute(replace, (name, *entry, _entry_checksum(name, entry)))
