"""Bringing back a backup's games, beside those played since."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from tabletop.storage import damage, database
from tabletop.storage.backups import backups_in, verify
from tabletop.storage.database import DamagedError, JournalError
from tabletop.storage.journal import sole_use
from tabletop.storage.places import Places

_EVENTS = "SELECT game, at, kind, body FROM events WHERE game = ? ORDER BY number"
_GAMES = "SELECT id, started, updated, events, void FROM games ORDER BY number"


@dataclass(frozen=True)
class Restored:
    backup: Path
    games: int
    """How many were added or completed."""


def _renumber(target: sqlite3.Connection, present: list[str], backed_up: list[str]) -> None:
    """Each restored game follows the one that it followed in the backup, so newer games stay the latest."""
    known, leader = set(present), None
    following: dict[str | None, list[str]] = defaultdict(list)
    for game_id in backed_up:
        if game_id in known:
            leader = game_id
        else:
            following[leader].append(game_id)
    if following:
        order = [*following[None], *(each for game_id in present for each in (game_id, *following[game_id]))]
        target.execute("UPDATE games SET number = -number")
        target.executemany("UPDATE games SET number = ? WHERE id = ?", enumerate(order, 1))


def _merge(source: sqlite3.Connection, target: sqlite3.Connection) -> int:
    present = {game_id: events for game_id, _, _, events, _ in target.execute(_GAMES)}
    games, restored = source.execute(_GAMES).fetchall(), 0
    for game_id, started, updated, events, void in games:
        if (stored := present.get(game_id, 0)) >= events:
            continue
        rows = source.execute(_EVENTS, (game_id,)).fetchall()
        if rows[:stored] != target.execute(_EVENTS, (game_id,)).fetchall():
            continue  # it has been played on differently since
        target.execute(database.SAVE_GAME, (game_id, started, updated, events, void))
        target.executemany(database.ADD_EVENT, rows[stored:])
        restored += not void
    _renumber(target, list(present), [game_id for game_id, *_ in games])
    target.executemany("INSERT OR IGNORE INTO preferences VALUES (?, ?)", source.execute("SELECT * FROM preferences"))
    return restored


def _restore(backup: Path, journal: Path) -> Restored:
    with database.reading(backup) as source:
        try:
            with closing(database.writer(journal)) as target, target:
                return Restored(backup, _merge(source, target))
        except (sqlite3.Error, OSError) as error:
            raise JournalError(f"{journal} cannot be written ({error}). Check the disk, then try again.") from error


def _newest_good(folder: Path) -> Path | None:
    for backup in backups_in(folder):
        try:
            verify(backup)
        except DamagedError:
            continue
        return backup
    return None


def _is_damaged(journal: Path) -> bool:
    try:
        if database.size_of(journal):
            verify(journal)
    except DamagedError:
        return True
    return damage.has_vanished(journal)


def restore(places: Places, backup: Path | None = None) -> list[Restored]:
    """Merge in the backup named, or else the newest good one of each set. No game is removed or shortened.

    Raises JournalError.
    """
    try:
        if backup:
            if not backup.is_file():
                raise JournalError(f"{backup} is not a file. Name a backup, or none for the newest good one.")
            verify(backup := backup.resolve())
        with sole_use(places) as claim:
            claim()
            if _is_damaged(places.journal):
                folder = damage.set_aside(places.journal)
                if backup and not backup.exists():
                    backup = Places(folder).backups / backup.name
            if backup:
                return [_restore(backup, places.journal)]
            done = []
            for folder in (places.backups, *damage.awaiting_restore(places)):
                if newest := _newest_good(folder):
                    done.append(_restore(newest, places.journal))
                if folder != places.backups:
                    damage.mark_restored(folder)
    except OSError as error:
        raise JournalError(f"{error.filename or places.root} cannot be used: {error.strerror}.") from error
    if not done:
        raise JournalError(f"{places.root} holds no good backup. If you keep a copy elsewhere, name that file.")
    return done
