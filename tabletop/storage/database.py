"""The SQLite file that holds the games: its format, its connections and its faults."""

from __future__ import annotations

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from tabletop.rules import Note, TabletopError, note

VERSION = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE games (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    started REAL NOT NULL,
    updated REAL NOT NULL,
    events INTEGER NOT NULL,
    void INTEGER NOT NULL DEFAULT 0  -- its start was undone
);
CREATE TABLE events (
    number INTEGER PRIMARY KEY,
    game TEXT NOT NULL REFERENCES games (id),
    at REAL NOT NULL,
    kind TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX events_by_game ON events (game);
CREATE TABLE preferences (name TEXT PRIMARY KEY, value TEXT NOT NULL);
PRAGMA user_version = {VERSION};
COMMIT;
"""
SAVE_GAME = (
    "INSERT INTO games (id, started, updated, events, void) VALUES (?, ?, ?, ?, ?) "
    "ON CONFLICT (id) DO UPDATE SET updated = excluded.updated, events = excluded.events, void = excluded.void"
)
ADD_EVENT = "INSERT INTO events (game, at, kind, body) VALUES (?, ?, ?, ?)"

# A plain error means a missing table or column, and a failed constraint an index that has lost its rows.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)
_NO_ROOM_TO_SHARE = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL)
_SQLITE_CAUSES = {
    sqlite3.SQLITE_FULL: "disk-full",
    sqlite3.SQLITE_READONLY: "disk-read-only",
    sqlite3.SQLITE_CANTOPEN: "disk-read-only",
    sqlite3.SQLITE_BUSY: "games-in-use",
}
_SYSTEM_CAUSES: dict[int | None, str] = {
    errno.ENOSPC: "disk-full",
    errno.EDQUOT: "disk-full",
    errno.EROFS: "disk-read-only",
    errno.EACCES: "disk-forbidden",
    errno.EPERM: "disk-forbidden",
    errno.EAGAIN: "games-in-use",
}


class JournalError(TabletopError):
    """The stored games cannot be used. The message names the cause and the next step."""


class NewerError(JournalError):
    """The file is in a later version's format."""


class DamagedError(JournalError):
    """The fault is in the file, not in the disk or its permissions."""


def _code(error: BaseException) -> int:
    code: int = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)  # text that does not decode has none
    return code & 0xFF


def is_damage(error: BaseException) -> bool:
    return isinstance(error, DamagedError | ValueError) or (
        isinstance(error, sqlite3.Error) and _code(error) in _DAMAGE
    )


def cause_of(error: BaseException) -> Note:
    """Why nothing can be saved, for the table."""
    if isinstance(error, NewerError):
        return note("games-newer")
    if isinstance(error, OSError):
        return note(_SYSTEM_CAUSES.get(error.errno, "disk-failing"))
    return note(_SQLITE_CAUSES.get(_code(error.__cause__ or error), "disk-failing"))


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except (FileNotFoundError, NotADirectoryError):
        return 0


def version_of(database: sqlite3.Connection) -> int:
    """0 until it has its tables."""
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    return version


def _reader(path: Path, options: str, locking: str = "NORMAL") -> sqlite3.Connection:
    database = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro{options}", uri=True)
    try:
        database.execute(f"PRAGMA locking_mode = {locking}")
        database.execute("BEGIN")
        if (version := version_of(database)) > VERSION:
            raise NewerError(f"{path} is from a newer Tabletop (format {version}). Upgrade Tabletop to open it.")
    except BaseException:
        database.close()
        raise
    return database


def _any_reader(path: Path) -> sqlite3.Connection:
    has_wal = size_of(beside(path, "-wal")) > 0
    if not has_wal:
        with suppress(sqlite3.Error):
            _reader(path, "&immutable=1").close()  # refuses a newer file before anything is made beside it
    try:
        return _reader(path, "")
    except sqlite3.Error as error:
        if _code(error) not in _NO_ROOM_TO_SHARE:
            raise
    # A full or read-only disk has no room for the index that readers and the writer share.
    return _reader(path, "&vfs=unix-none", "EXCLUSIVE") if has_wal else _reader(path, "&immutable=1")


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One moment's view of the file, which is never changed. Raises JournalError, also for faults in the block."""
    try:
        with closing(_any_reader(path)) as database:
            yield database
    except (sqlite3.Error, OSError, ValueError) as error:
        if is_damage(error):
            raise DamagedError(f"{path} is damaged ({error}).") from error
        raise JournalError(f"{path} cannot be read ({error}). Check the disk and the file's permissions.") from error


def make_file(path: Path) -> None:
    """SQLite would ignore the umask, and lock out the others who share the folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        path.touch(exist_ok=False)


def writer(path: Path) -> sqlite3.Connection:
    """A connection whose commits outlast a power cut, to a file that is made if need be."""
    make_file(path)
    database = sqlite3.connect(path, timeout=0.2, check_same_thread=False)
    try:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = FULL")
        if not version_of(database):
            database.executescript(_SCHEMA)
    except BaseException:
        database.close()
        raise
    return database
