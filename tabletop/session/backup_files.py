"""Bringing in a backup file: another box's games, or this box's own after a new card."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter

from tabletop.history.other_box import with_its_games, with_its_roster
from tabletop.history.roster import HandResult, Roster
from tabletop.history.roster_store import RosterStore, entries_in
from tabletop.rules import Note, note
from tabletop.session.snapshot import Preferences
from tabletop.storage import contents, dates
from tabletop.storage.archive import Archive
from tabletop.storage.arrivals import Arrivals
from tabletop.storage.database import DamagedError, reading, size_of

_MOST_NAMED = 10


class NotABackupError(DamagedError):
    """The fault is in the file that was offered, and not in this box's journal."""


@dataclass(frozen=True)
class BroughtIn:
    report: list[Note]
    preferences: dict[str, object]
    """Those that a box with nothing on it takes from the backup."""


def _rows_in(backup: Path) -> dict[str, str]:
    """Raises JournalError if it is not a backup, or is a newer Tabletop's."""
    try:
        with reading(backup) as stored:
            kinds = {kind for (kind,) in stored.execute("SELECT type FROM sqlite_master")}
            if not size_of(backup) or kinds - {"table", "index"}:
                raise ValueError("it is not a Tabletop backup")
            contents.refuse_unknown_kinds(stored)
            next(contents.headings(stored), None)
    except DamagedError as error:
        raise NotABackupError(str(error)) from error
    return {name: entry.value for name, entry in contents.readable_entries(backup).items()}


def _preferences(rows: Mapping[str, str], ours: Mapping[str, str]) -> Iterator[tuple[str, object]]:
    """Filming is never switched on by a file."""
    for name in (asdict(Preferences()).keys() & rows.keys()) - ours.keys() - {"recording"}:
        with suppress(ValueError):
            yield name, getattr(TypeAdapter(Preferences).validate_python({name: json.loads(rows[name])}), name)


def _report(arrivals: Arrivals, by_hand: int, store: RosterStore) -> Iterator[Note]:
    if added := len(arrivals.added) + by_hand:
        yield note("backup-added", count=added)
    if arrivals.completed:
        yield note("backup-completed", count=len(arrivals.completed))
    archive = store.journal.archive
    different = [game for game in archive.games() if game.id in arrivals.different] if arrivals.different else []
    for game in different[:_MOST_NAMED]:
        names = tuple(player.name for player in archive.log(game.id).game.players)
        day = f"{datetime.fromtimestamp(game.started):%Y-%m-%d}"
        yield note("backup-different", number=game.number, day=day, names=names)
    if unnamed := len(arrivals.different) - len(different[:_MOST_NAMED]):
        yield note("backup-more-different", count=unnamed)
    if arrivals.unreadable:
        yield note("backup-unreadable", count=arrivals.unreadable)


def bring_in_backup(store: RosterStore, backup: Path, *, playing: bool, with_roster: bool = False) -> BroughtIn:
    """Its games come in, and nothing else unless it is asked for or this box is empty. Raises one of FAULTS."""
    journal, rows = store.journal, _rows_in(backup)
    empty = not (journal.archive.games(1) or store.roster.people or store.roster.by_hand)
    theirs = Roster().with_entries(entries_in(rows))
    if not empty:
        store.expect(Archive(backup), theirs)
    arrivals = journal.bring_in(backup, foreign=not empty, playing=playing)

    ours = journal.kept()
    # A try that was cut short has left games here that still lack their marks.
    arrived = {game.id for game in journal.archive.games() if empty or game.brought_in}
    corrections = {name: rows[name] for game in arrived if (name := dates.PREFIX + game) in rows and name not in ours}
    journal.keep({name: value for name, value in corrections.items() if dates.is_correction(value)})
    whole = empty or with_roster
    entries = (with_its_roster if whole else with_its_games)(store.roster, theirs, arrived)
    store.keep(entries)
    journal.wait_for_upkeep(None)

    report = list(_report(arrivals, sum(isinstance(entry, HandResult) for entry in entries), store))
    if whole and entries:
        report.append(note("backup-roster"))
    return BroughtIn(report or [note("backup-nothing-new")], dict(_preferences(rows, ours)) if empty else {})
