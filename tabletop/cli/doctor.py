"""`tabletop doctor`."""

from __future__ import annotations

import sys
from contextlib import closing
from typing import Annotated

import typer

from tabletop.cli.common import CAMERAS, SettingsFile, StateDir, fail

_COLOURS = {"ok": "green", "skip": None, "warn": "yellow", "fail": "red"}
_INDENT = " " * 19


class _Terminal:
    def tell(self, text: str) -> None:
        typer.echo(f"{_INDENT}{text}")

    def confirm(self, question: str) -> bool:
        try:
            return typer.confirm(f"{_INDENT}{question}", default=True)
        except typer.Abort:
            raise KeyboardInterrupt from None  # which no check takes for a fault of its own


def doctor(
    camera: Annotated[str | None, typer.Option(metavar="SOURCE", help=f"{CAMERAS}; none to leave it out.")] = None,
    walk: Annotated[
        bool | None,
        typer.Option(
            "--walk/--no-walk",
            help="Try each button, LED and sound with you, then play a first round. The default at a terminal.",
        ),
    ] = None,
    state_dir: StateDir = None,
    settings: SettingsFile = None,
) -> None:
    """Check each part of the box and say how to mend it. A running game lends its hardware meanwhile."""
    from tabletop.doctor import examine
    from tabletop.storage.places import Places

    if settings and not settings.exists():
        fail(f"{settings} does not exist. Leave out --settings to use the usual ones.")
    if walk is None:
        walk = bool(sys.stdin and sys.stdin.isatty())
    places, levels = Places.find(state_dir), []
    with closing(examine(places, settings or places.settings, camera, _Terminal() if walk else None)) as findings:
        for finding in findings:
            levels.append(finding.level)
            level = typer.style(f"{finding.level:6}", fg=_COLOURS[finding.level])
            typer.echo(f"{level}{finding.part:13}{finding.said}")
            if finding.remedy:
                typer.echo(f"{_INDENT}{finding.remedy}")
    failed, warned = levels.count("fail"), levels.count("warn")
    typer.echo(f"\n{failed} to mend, {warned} to look at." if failed or warned else "\nAll is well.")
    raise typer.Exit(bool(failed))
