"""`tabletop report`."""

from __future__ import annotations

import json
import platform
import zipfile
from importlib import metadata
from pathlib import Path
from typing import Annotated

import typer

from tabletop.cli.common import StateDir, fail, simulated

_PACKAGES = ("perudo-tabletop", "numpy", "onnxruntime")


def report(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The zip file to write.")] = Path("tabletop-report.zip"),
    films: Annotated[
        int, typer.Option(min=0, metavar="N", help="Add the last N filmed games that have ended, names and all.")
    ] = 0,
    state_dir: StateDir = None,
) -> None:
    """Pack the log and corrected dice into a bug report.

    It holds close crops of the dice that players corrected, and no picture of the table.
    """
    from tabletop.recording.folder import Recording, Recordings, pack
    from tabletop.storage.archive import Archive, JournalError
    from tabletop.storage.evidence import Evidence
    from tabletop.storage.places import Places
    from tabletop.system.own_log import log_files

    versions = {"platform": platform.platform(), **{name: metadata.version(name) for name in _PACKAGES}}
    places = Places.find(state_dir)
    filmed: list[list[Recording]] = []
    if films:
        try:
            for table in (places, simulated(places)):  # simulated games stand in where no real one was filmed
                filmed = filmed or Recordings(table.recordings).of_ended_games(Archive(table.journal))[:films]
        except JournalError as error:
            fail(str(error))
        if not filmed:
            fail("No filmed game has ended yet. Switch filming on in the menu, and play a game to its end.")
    try:
        file.touch(exist_ok=False)
    except FileExistsError:
        fail(f"{file} exists already. Name another file.")
    except OSError as error:
        fail(f"{file} cannot be written: {error.strerror}.")
    try:
        with zipfile.ZipFile(file, "w", strict_timestamps=False) as packed:
            # Undated, since a zip file cannot hold a time before 1980, which a Pi's clock may well show.
            entry = zipfile.ZipInfo("versions.json")
            entry.external_attr = 0o644 << 16
            packed.writestr(entry, json.dumps(versions, indent=2))
            dice = Evidence(places.evidence).export_corrections(packed)
            for log in filter(Path.is_file, (*log_files(places), *log_files(simulated(places)))):
                packed.write(log, log.relative_to(places.root))
            records = pack([part for parts in filmed for part in parts], packed)
    except OSError as error:
        file.unlink()  # or it would stand in the way of the next try
        fail(f"{file} cannot be written: {error.strerror}{f' ({error.filename})' if error.filename else ''}.")
    games = f" and {len(filmed)} filmed {'game' if len(filmed) == 1 else 'games'}" if filmed else ""
    typer.echo(f"Wrote {file}, with {dice} corrected {'die' if dice == 1 else 'dice'}{games}.")
    for record in records:
        typer.echo(f"  {record}")
