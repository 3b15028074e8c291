"""The games and entries in an open database of any version, with the checksums that vouch for them.

Whatever does not add up raises ValueError.
"""

from __future__ import annotations

import json
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from tabletop.referee import moves
from tabletop.referee.events import Log, fold
from tabletop.storage import codec
from tabletop.storage.database import DamagedError, JournalError, NewerError, reading, version_of

Row = tuple[float, str, str]
"""A stored event: its time, kind and body."""
Inventory = dict[str, int]
"""Each game's number of events, in order, and each entry's revision. Both only grow, so a later copy has more."""
ENTRY = "entry:"
"""In an inventory, an entry's name starts with this."""
ON_TABLE = 2
_SAVE_GAME = """
INSERT INTO games (id, started, updated, events, void, checksum, brought_in) VALUES (?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE
SET updated = excluded.updated, events = excluded.events, void = excluded.void, checksum = excluded.checksum
"""
_SAVE_ENTRY = """
INSERT OR REPLACE INTO preferences SELECT :name, :value, :revision, :checksum
WHERE NOT EXISTS (SELECT 1 FROM preferences WHERE name = :name AND revision >= :revision AND checksum IS NOT NULL)
"""


class StoredGame(NamedTuple):
    """A row of the games table."""

    number: int
    """The order played. The clock cannot be trusted to give it."""
    id: str
    started: float
    updated: float
    events: int
    void: int = 0
    """Its start was undone."""
    checksum: int | None = None
    """With `events`, it changes whenever the game does. Version 1 stored none."""
    brought_in: int = 0
    """It came from another box, so it is never the game on the table."""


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
    brought_in: bool = False
    sums: tuple[int, ...] = (0,)
    """The running checksum before the first row, and after each."""

    def then(self, rows: Sequence[Row], void: bool = False) -> GameRows:
        sums = [*self.sums]
        for at, kind, body in rows:
            sums.append(zlib.crc32(f"{self.id} {at!r} {kind} {body}\n".encode(), sums[-1]))
        return replace(self, rows=(*self.rows, *rows), void=void, sums=tuple(sums))

    @property
    def heading(self) -> StoredGame:
        """With no number yet."""
        times, checksum = (self.rows[0][0], self.rows[-1][0]), self.sums[-1] ^ self.void
        return StoredGame(0, self.id, *times, len(self.rows), self.void, checksum, self.brought_in)

    def continues(self, earlier: GameRows) -> bool:
        return self.rows[: len(earlier.rows)] == earlier.rows

    def log(self) -> Log:
        try:
            log = fold(codec.decode(kind, body) for _, kind, body in self.rows)
        except (TypeError, IndexError) as error:
            raise ValueError("an event makes no sense") from error
        if self.rows and not (isinstance(log.steps[0].move, moves.Start) if log.steps else self.void):
            raise ValueError("a game has lost its start")
        return log


def checked_heading(row: Sequence[Any]) -> StoredGame:
    if len(row) not in (6, 7, 8) or not all(map(isinstance, row, (int, str, float, float, int, int))):
        raise ValueError("the list of games is garbled")
    return StoredGame(*row)


def headings(database: sqlite3.Connection) -> Iterator[StoredGame]:
    """The newest first."""
    return map(checked_heading, database.execute("SELECT * FROM games ORDER BY number DESC"))


def on_table(database: sqlite3.Connection, decode: bool = False) -> list[GameRows]:
    """The game that undoing a start goes back to, and then the game on the table."""
    own = (sound_game(database, heading, decode) for heading in headings(database) if not heading.brought_in)
    return [*islice((game for game in own if not game.void), ON_TABLE)][::-1]


def count_games(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT count(*) FROM games WHERE NOT void").fetchone()[0])


def inventory(database: sqlite3.Connection) -> Inventory:
    """It is fetched as one row, since Python's lock would have to be won back after each of thousands."""
    revision = "revision" if version_of(database) > 1 else "0"
    counts = f"SELECT id, events FROM games UNION ALL SELECT '{ENTRY}' || name, {revision} FROM preferences"
    (text,) = database.execute(f"SELECT json_group_object(id, ifnull(events | 0, 0)) FROM ({counts})").fetchone()
    return dict(json.loads(text))


def beyond(ours: Inventory, theirs: Inventory) -> list[str]:
    return [name for name, count in ours.items() if count > theirs.get(name, -1)]


def catch_up(behind: sqlite3.Connection, ahead: sqlite3.Connection) -> None:
    lacking = beyond(inventory(ahead), inventory(behind))
    games = [name for name in lacking if not name.startswith(ENTRY)]
    with behind:
        save(behind, (read_game(ahead, game_id) for game_id in games), entries(ahead) if games != lacking else {})


def holds_more(file: Path, held: Inventory) -> bool | None:
    """None if the file cannot say."""
    with suppress(JournalError), reading(file) as stored:
        return bool(beyond(inventory(stored), held))
    return None


def heading_of(database: sqlite3.Connection, game_id: str) -> StoredGame | None:
    row = database.execute("SELECT * FROM games WHERE id = ?", (game_id,)).fetchone()
    return checked_heading(row) if row else None


def read_game(database: sqlite3.Connection, game_id: str) -> GameRows:
    """A listed game, checked against its checksum."""
    heading = heading_of(database, game_id)
    rows = database.execute("SELECT at, kind, body FROM events WHERE game = ? ORDER BY number", (game_id,)).fetchall()
    if not heading or not rows or len(rows) != heading.events:
        raise ValueError("a game has lost events")
    game = GameRows(game_id, brought_in=bool(heading.brought_in)).then(rows, bool(heading.void))
    if heading.checksum is not None and heading._replace(number=0) != game.heading:
        raise ValueError("a game does not match its checksum")
    return game


def sound_game(database: sqlite3.Connection, heading: StoredGame, decode: bool = False) -> GameRows:
    """Decoding a game is slow, so that is done only on request or for want of a checksum.

    Raises NewerError for one that is as it was written and still cannot be decoded.
    """
    game = read_game(database, heading.id)
    if heading.checksum is None:
        game.log()
    elif decode:
        try:
            game.log()
        except ValueError as error:
            raise NewerError(str(error)) from error
    return game


def refuse_unknown_kinds(database: sqlite3.Connection) -> None:
    """Raises NewerError. The index makes this one look-up for each kind. No older file can hold an unknown one."""
    kind, following = "", "SELECT kind, game FROM events WHERE kind > ? ORDER BY kind LIMIT 1"
    while version_of(database) >= 3 and (event := database.execute(following, (kind,)).fetchone()):
        if (kind := event[0]) not in codec.KINDS:
            if any(written == kind for _, written, _ in read_game(database, event[1]).rows):
                raise NewerError(f"an event is of the unknown kind {kind!r}")
            raise ValueError("an index is garbled")


def verify(database: sqlite3.Connection, pause: Callable[[], None] = lambda: None) -> None:
    """Check every page, entry and game. It calls `pause` often, which may do something urgent, or raise to stop it."""
    database.set_progress_handler(pause, 100_000)
    if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise ValueError("its pages do not add up")
    entries(database)
    for heading in headings(database):
        sound_game(database, heading)
        pause()


def save_game(database: sqlite3.Connection, game: GameRows) -> None:
    """Make the file hold exactly this game. The rows that it has already are not written again."""
    heading, stored = heading_of(database, game.id), 0
    if heading and 0 < heading.events < len(game.sums) and heading.checksum == game.sums[heading.events] ^ heading.void:
        stored = heading.events
    else:
        database.execute("DELETE FROM events WHERE game = ?", (game.id,))
    database.execute(_SAVE_GAME, game.heading[1:])
    rows = [(game.id, *row) for row in game.rows[stored:]]
    database.executemany("INSERT INTO events (game, at, kind, body) VALUES (?, ?, ?, ?)", rows)


def _entry_checksum(name: str, entry: Entry) -> int:
    return zlib.crc32(f"{name} {entry.revision} {entry.value}".encode())


def _entry(row: Sequence[Any]) -> tuple[str, Entry]:
    name, value, *since_1 = row
    revision, checksum = since_1 or (0, None)
    entry = Entry(value, revision)
    if not (isinstance(value, str) and isinstance(revision, int) and checksum in (None, _entry_checksum(name, entry))):
        raise ValueError("a preference does not match its checksum")
    json.loads(value)
    return name, entry


def entries(database: sqlite3.Connection) -> dict[str, Entry]:
    return dict(map(_entry, database.execute("SELECT * FROM preferences")))


def readable_entries(file: Path) -> dict[str, Entry]:
    """Those that are sound, in a file that may be damaged."""
    found = []
    with suppress(DamagedError), reading(file) as stored:
        for row in stored.execute("SELECT * FROM preferences"):
            with suppress(ValueError):
                found.append(_entry(row))
    return dict(found)


def save(database: sqlite3.Connection, games: Iterable[GameRows], named: Mapping[str, Entry]) -> None:
    """An entry is passed over if the file has a later one."""
    for game in games:
        save_game(database, game)
    for name, entry in named.items():
        database.execute(_SAVE_ENTRY, {"name": name, **entry._asdict(), "checksum": _entry_checksum(name, entry)})


def add_missing_checksums(database: sqlite3.Connection) -> None:
    """For what version 1 stored. A game gets one only if it is seen to load."""
    for row in database.execute("SELECT * FROM games WHERE checksum IS NULL").fetchall():
        with database:
            save_game(database, sound_game(database, checked_heading(row)))
    with database:
        save(database, (), dict(map(_entry, database.execute("SELECT * FROM preferences WHERE checksum IS NULL"))))
