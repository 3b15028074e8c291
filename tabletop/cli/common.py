"""Options and endings that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, NoReturn

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line, one for each file.")]
StateDir = Annotated[
    Path | None,
    typer.Option(
        metavar="FOLDER",
        help="Where games, calibration and settings are kept. By default the installed service's folder, or your own.",
        show_default=False,
    ),
]


def fail(message: object) -> NoReturn:
    typer.echo(f"tabletop: {message}", err=True)
    raise typer.Exit(1)
