"""`tabletop restore`."""

from __future__ import annotations

import json
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tabletop.cli.common import StateDir, fail

if TYPE_CHECKING:
    from tabletop.storage.journal import Journal


def _mend(journal: Journal) -> None:
    """The first new backup checks every page, and whatever that finds is mended."""
    from tabletop.text import say

    journal.wait_for_upkeep(None)
    if journal.trouble:
        fail(f"{journal.archive.path} cannot be written: {say(journal.trouble)}.")
    if journal.notice:
        typer.echo(say(journal.notice))


def _bring_in(journal: Journal, backup: Path, with_roster: bool) -> None:
    from tabletop.history.roster_store import RosterStore
    from tabletop.session.backup_files import bring_in_backup
    from tabletop.text import say

    brought = bring_in_backup(RosterStore(journal, nullcontext()), backup, playing=False, with_roster=with_roster)
    journal.keep({name: json.dumps(value) for name, value in brought.preferences.items()})
    typer.echo("\n".join(map(say, brought.report)))


def restore(
    backup: Annotated[
        Path | None,
        typer.Argument(metavar="BACKUP", help="A backup or a copy of games.sqlite3, whose games are brought in."),
    ] = None,
    with_roster: Annotated[
        bool, typer.Option("--with-roster", help="Bring in its people, seasons and events too, where they are missing.")
    ] = False,
    state_dir: StateDir = None,
) -> None:
    """Check the stored games and mend them from their backups. Games played since are kept. Stop the referee first."""
    from tabletop.storage.database import FAULTS, JournalError
    from tabletop.storage.journal import open_journal
    from tabletop.storage.places import Places

    places = Places.find(state_dir)
    if backup and not backup.is_file():
        fail(f"{backup} is not a file. Name a backup, or none for those in the state folder.")
    if not backup and not any(places.root.rglob("games*.sqlite3")):
        fail(f"{places.root} holds no games and no backup. If you keep a copy elsewhere, name that file.")
    try:
        with open_journal(places) as journal:
            _mend(journal)
            if backup:
                _bring_in(journal, backup.resolve(), with_roster)
            elif not journal.notice:
                typer.echo("Nothing to restore: the stored games are sound, and no backup holds more.")
    except JournalError as error:
        fail(error)
    except FAULTS as error:
        fail(f"{places.journal} cannot be written ({error}). Check the disk, then try again.")
