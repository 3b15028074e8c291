"""`tabletop replay`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from tabletop.cli.common import Json


def replay(
    records: Annotated[
        list[str],
        typer.Argument(metavar="RECORD...", help="Text files, as export writes them, to 1 MB and 10,000 statements."),
    ],
    as_json: Json = False,
) -> None:
    """Run game records through the referee. It prints each verdict and how the game stands."""
    from tabletop.replay.output import complaint, facts, story
    from tabletop.replay.replayer import Replayer

    replayer, failed = Replayer(), False
    for record in records:
        replayed = replayer.replay_file(Path(record))
        failed |= replayed.error is not None
        if as_json:
            typer.echo(json.dumps(facts(record, replayed)))
            continue
        if len(records) > 1 and replayed.log.steps:
            typer.echo(f"{typer.format_filename(record)}:")
        for line in story(replayed):
            typer.echo(line)
        if message := complaint(record, replayed):
            typer.echo(message, err=True)
    raise typer.Exit(failed)
