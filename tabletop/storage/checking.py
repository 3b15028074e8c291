"""Going through a whole database to find damage."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from tabletop.storage import contents
from tabletop.storage.database import reading
from tabletop.storage.merge import Transaction


def _check_pages(database: sqlite3.Connection, table: str = "") -> None:
    if database.execute(f"PRAGMA integrity_check({table or 1})").fetchone() != ("ok",):
        raise ValueError("its pages do not add up")


def check_games(path: Path, writing: Transaction | None = None) -> Iterator[None]:
    """One game a step, the newest first. Raises JournalError. With `writing`, missing checksums are filled in."""
    with reading(path) as database:
        listed = list(contents.headings(database))
        dict(contents.entries(database))
        # The events' pages are left to their checksums: checking them all at once would hold up the log for minutes.
        for table in ("games", "preferences") if contents.has_tables(database) else ():
            _check_pages(database, table)
    if writing and listed:
        with writing() as database:
            unchecked = {name for (name,) in database.execute("SELECT name FROM preferences WHERE checksum IS NULL")}
            contents.save_entries(database, [each for each in contents.entries(database) if each[0] in unchecked])
    for heading in reversed(listed):
        yield
        with reading(path) as database:
            game = contents.sound_game(database, heading.id)
        if writing and heading.checksum is None:
            with writing() as database:
                contents.save_checksum(database, game)


def verify(path: Path) -> None:
    """Raises JournalError unless every page and every game is sound."""
    with reading(path) as database:
        _check_pages(database)
    for _ in check_games(path):
        pass
