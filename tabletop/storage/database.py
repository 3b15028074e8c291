"""The SQLite file that holds the games: its format, its connections and its faults."""

from __future__ import annotations

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from filelock import Timeout

from tabletop.rules import Note, TabletopError, note

_TO_VERSION_1 = """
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
"""
_TO_VERSION_2 = """
ALTER TABLE games ADD COLUMN checksum INTEGER;
ALTER TABLE preferences ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE preferences ADD COLUMN checksum INTEGER;
"""
_TO_VERSION_3 = """
ALTER TABLE games ADD COLUMN brought_in INTEGER NOT NULL DEFAULT 0;
CREATE INDEX events_by_kind ON events (kind, game);
"""
_MIGRATIONS = (_TO_VERSION_1, _TO_VERSION_2, _TO_VERSION_3)
VERSION = len(_MIGRATIONS)
_PLAUSIBLE_VERSIONS = range(32)
"""Any other is a garbled header, which must not pass for a newer Tabletop's."""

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
}


class JournalError(TabletopError):
    """The stored games cannot be used. The message names the cause and the next step."""


class NewerError(JournalError):
    """The file is sound, but a later release wrote it."""


class DamagedError(JournalError):
    """The fault is in the file, not in the disk or its permissions."""


FAULTS = (sqlite3.Error, OSError, ValueError, JournalError)
"""All that a bad file or disk can raise. `is_damage` tells the two apart."""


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
    if isinstance(error, Timeout):
        return note("games-in-use")
    if isinstance(cause := error.__cause__ or error, OSError):
        return note(_SYSTEM_CAUSES.get(cause.errno, "disk-failing"))
    return note(_SQLITE_CAUSES.get(_code(cause), "disk-failing"))


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except (FileNotFoundError, NotADirectoryError):
        return 0


def version_of(database: sqlite3.Connection) -> int:
    """0 until it has its tables. Raises NewerError."""
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version not in _PLAUSIBLE_VERSIONS:
        raise ValueError("its header is garbled")
    if version > VERSION:
        raise NewerError(f"format {version}")
    return version


def _migrate(database: sqlite3.Connection) -> None:
    if (version := version_of(database)) < VERSION:
        database.executescript(f"BEGIN; {''.join(_MIGRATIONS[version:])} PRAGMA user_version = {VERSION}; COMMIT;")


def _reader(path: Path, options: str = "", locking: str = "NORMAL") -> sqlite3.Connection | None:
    """None if the file was never given its tables."""
    with ExitStack() as unused:
        uri = f"{path.absolute().as_uri()}?mode=ro{options}"
        database = unused.enter_context(closing(sqlite3.connect(uri, uri=True)))
        database.executescript(f"PRAGMA locking_mode = {locking}; BEGIN")
        if not (version_of(database) or database.execute("SELECT 1 FROM sqlite_master").fetchone()):
            return None
        unused.pop_all()
        return database


def _any_reader(path: Path, alone: bool) -> sqlite3.Connection | None:
    if not alone:
        try:
            return _reader(path)
        except sqlite3.Error as error:
            # A full or read-only disk has no room for the index that readers and the writer share.
            if _code(error) not in _NO_ROOM_TO_SHARE:
                raise
    has_log = size_of(beside(path, "-wal"))
    return _reader(path, "&vfs=unix-none", "EXCLUSIVE") if has_log else _reader(path, "&immutable=1")


@contextmanager
def reading(path: Path | None, alone: bool = False) -> Iterator[sqlite3.Connection]:
    """One moment's view of the file, which is never changed. Raises JournalError, also for faults in the block.

    A missing or empty file reads as one with no games. A reader that is `alone` with the file makes nothing beside it.
    """
    try:
        if not (path and size_of(path) and (database := _any_reader(path, alone))):
            _migrate(database := sqlite3.connect(":memory:"))
        with closing(database):
            yield database
    except NewerError as error:
        raise NewerError(f"{path} is from a newer Tabletop ({error}). Upgrade Tabletop to open it.") from error
    except (sqlite3.Error, OSError, ValueError) as error:
        if is_damage(error):
            raise DamagedError(f"{path} is damaged ({error}).") from error
        raise JournalError(f"{path} cannot be read ({error}). Check the disk and the file's permissions.") from error


def parts(path: Path) -> list[Path]:
    """The file and those that belong to it, which would corrupt another database of that name."""
    return [beside(path, suffix) for suffix in ("", "-wal", "-shm", "-journal")]


def remove(path: Path) -> None:
    for part in reversed(parts(path)):
        part.unlink(missing_ok=True)


def make_file(path: Path) -> None:
    """SQLite would ignore the umask, and lock out the others who share the folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        path.touch(exist_ok=False)


def writer(path: Path, *, log: bool = True) -> sqlite3.Connection:
    """A connection whose commits outlast a power cut, to a file that is made or migrated if need be.

    Without a write-ahead log the database stays one file, as a backup should, but has to wait for its readers.
    """
    make_file(path)
    database = sqlite3.connect(path, timeout=0.2 if log else 5, check_same_thread=False)
    try:
        version_of(database)  # refuses a newer format
        database.execute(f"PRAGMA journal_mode = {'WAL' if log else 'DELETE'}")
        database.execute("PRAGMA synchronous = EXTRA")
        _migrate(database)
    except BaseException:
        database.close()
        raise
    return database
