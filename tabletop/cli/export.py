"""`tabletop export`."""

from __future__ import annotations

import shlex
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tabletop.cli.common import StateDir, fail, simulated

if TYPE_CHECKING:
    from tabletop.storage.archive import Archive, StoredGame


def _listing(archive: Archive, games: list[StoredGame]) -> Iterator[str]:
    from tabletop.history.roster import Roster
    from tabletop.history.roster_store import entries_in
    from tabletop.storage.outlines import outlines
    from tabletop.text import isolated

    roster = Roster().with_entries(entries_in(archive.preferences()))
    for stored, outline in outlines(archive, games, counted=True):
        heading = f"{stored.number:5}  {time.strftime('%Y-%m-%d %H:%M', time.localtime(stored.started))}"
        if outline is None:
            yield f"{heading}  damaged"
            continue
        game, rounds = outline.game, outline.rounds
        players = ", ".join(isolated(player.name) for player in game.players)
        ending = f"{' and '.join(map(isolated, game.leaders))} won" if game.winner else "unfinished"
        deleted = " (deleted)" if roster.is_deleted(stored.id) else ""
        yield f"{heading}  {players}: {rounds} round{'' if rounds == 1 else 's'}, {ending}{deleted}"


def _write(text: str, output: Path) -> None:
    """An empty file holds nothing to lose, and is what a power cut during an earlier try would leave."""
    try:
        if output.is_file() and not output.is_symlink() and not output.stat().st_size:
            output.unlink()
        file = output.open("x", encoding="utf-8")
        try:
            with file:
                file.write(text)
        except BaseException:
            output.unlink()
            raise
    except FileExistsError:
        fail(f"{output} exists already. Name another file, or remove it first.")
    except OSError as error:
        fail(f"{output} cannot be written: {error.strerror}.")


def export(
    number: Annotated[
        int | None,
        typer.Argument(metavar="GAME", min=1, help="A number from --list. By default the latest game."),
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the stored games, the latest first.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write a new file instead of printing.")
    ] = None,
    state_dir: StateDir = None,
) -> None:
    """Write a stored game as a record that replay reads. It is safe while a game is being played."""
    from tabletop.record.export import export_record
    from tabletop.storage.archive import Archive
    from tabletop.storage.database import DamagedError, JournalError
    from tabletop.storage.places import Places

    if listing and (number or output):
        raise typer.BadParameter("it takes no game and no file.", param_hint="--list")
    places = Places.find(state_dir)
    archive = Archive(places.journal)
    try:
        if not (games := archive.games() if listing or number else archive.on_table() or archive.games(1)):
            step = "Play one, or name another folder with --state-dir."
            if simulated(places).journal.exists():
                step = f"For the simulated ones, add --state-dir {shlex.quote(str(simulated(places).root))}"
            fail(f"No games are stored in {places.root}. {step}")
        if listing:
            typer.echo("\n".join(_listing(archive, games)))
            return
        if (chosen := next((stored for stored in games if number in (None, stored.number)), None)) is None:
            fail(f'There is no game {number}. "tabletop export --list" shows the numbers.')
        text = export_record(archive.standing_log(chosen))
    except DamagedError as error:
        fail(f'{error} "tabletop restore" sets it aside and brings back the last backup.')
    except JournalError as error:
        fail(error)
    if output:
        _write(text, output)
    else:
        typer.echo(text.encode(), nl=False)  # a record is UTF-8 whatever the terminal is
