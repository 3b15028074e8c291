"""Going through a whole database to find damage."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from tabletop.storage import contents
from tabletop.storage.database import reading
from tabletop.storage.merge import Transaction

_EVENTS_A_STEP = 100


def _check_pages(database: sqlite3.Connection, table: str = "") -> None:
    if database.execute(f"PRAGMA integrity_check({table or 1})").fetchone() != ("ok",):
        raise ValueError("its pages do not add up")


def check_games(path: Path, writing: Transaction | None = None) -> Iterator[None]:
    """A game or so a step, the newest first. Raises JournalError. `writing` fills in missing checksums."""
    with reading(path) as database:
        listed = list(contents.headings(database))
    yield
    with reading(path) as database:
        dict(contents.entries(database))
        # The events' pages are left to their checksums: checking them all at once would hold up the log for minutes.
        for table in ("games", "preferences") if contents.has_tables(database) else ():
            _check_pages(database, table)
    if writing and listed:
        with writing() as database:
            unchecked = {name for (name,) in database.execute("SELECT name FROM preferences WHERE checksum IS NULL")}
            contents.save_entries(database, [each for each in contents.entries(database) if each[0] in unchecked])
    while listed:
        yield
        unchecked_games, events = [], 0
        with reading(path) as database:
            while listed and events < _EVENTS_A_STEP:
                game = contents.sound_game(database, (heading := listed.pop()).id)
                events += len(game.rows)
                if heading.checksum is None:
                    unchecked_games.append(game)
        if writing and unchecked_games:
            with writing() as database:
                for game in unchecked_games:
                    contents.save_checksum(database, game)


def verify(path: Path) -> None:
    """Raises JournalError unless every page and every game is sound."""
    with reading(path) as database:
        _check_pages(database)
    for _ in check_games(path):
        pass
