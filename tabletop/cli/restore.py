"""`tabletop restore`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from tabletop.cli.common import StateDir, fail


def restore(
    backup: Annotated[
        Path | None,
        typer.Argument(metavar="BACKUP", help="A backup or a copy of games.sqlite3. By default every backup there is."),
    ] = None,
    state_dir: StateDir = None,
) -> None:
    """Bring back the games in a backup. Games played since are kept. Stop the referee first."""
    from tabletop.storage import restore as restoring
    from tabletop.storage.database import JournalError
    from tabletop.storage.places import Places

    try:
        done, lost = restoring.restore(Places.find(state_dir), backup)
    except JournalError as error:
        fail(error)
    for restored in done:
        if restored.games:
            typer.echo(f"Restored {restored.games} game{'' if restored.games == 1 else 's'} from {restored.backup}.")
    if lost:
        typer.echo(f"{lost} game{'' if lost == 1 else 's'} could not be read whole in any copy.")
    elif not any(restored.games for restored in done):
        typer.echo(f"Nothing to restore: every game in {done[0].backup} is here already.")
