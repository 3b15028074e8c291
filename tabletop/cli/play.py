"""`tabletop play`."""

from __future__ import annotations

import enum
import logging
import os
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from tabletop.cli.common import (
    CAMERAS,
    USUAL_CAMERA,
    SettingsFile,
    StateDir,
    check_camera,
    fail,
    owner_settings,
    simulated,
)
from tabletop.storage.places import Places

if TYPE_CHECKING:
    from tabletop.rules import Note
    from tabletop.settings.file import Settings

EXAMPLES = """\b
Examples:
  tabletop play --camera sim --opponents --port 8080 --open   try it out
  tabletop play --camera webcam --port 8080 --host 0.0.0.0    phones join
  tabletop play --camera none                                 type the counts
"""


class Pins(enum.StrEnum):
    AUTO = "auto"
    GPIO = "gpio"
    MOCK = "mock"


def _has_desktop() -> bool:
    """Without one, Python would start a text browser in the game's own terminal."""
    return sys.platform in ("darwin", "win32") or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def _service_settings(places: Places) -> tuple[Settings, Note | None]:
    """A service that stopped at a typing mistake would leave its owner with a dark box and no message."""
    from tabletop.settings.file import SettingsError, load_settings

    try:
        return load_settings(places.settings), None
    except SettingsError as error:
        return load_settings(), error.why


def play(
    camera: Annotated[
        str | None,
        typer.Option(
            metavar="SOURCE", help=f"{CAMERAS}; sim for a simulated table; none to type the counts. {USUAL_CAMERA}"
        ),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help="Serve the table's page on this port, such as 8080."),
    ] = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets phones on the network join with the table's code.")
    ] = "127.0.0.1",
    open_browser: Annotated[bool, typer.Option("--open", help="Open the page in a browser.")] = False,
    opponents: Annotated[
        bool, typer.Option("--opponents", help="At the simulated table, every seat but the first plays by itself.")
    ] = False,
    no_presses: Annotated[
        bool, typer.Option("--no-presses", help="At the simulated table, nobody presses after the first round.")
    ] = False,
    pins: Annotated[Pins, typer.Option(help="The panel's pins. auto is gpio on a Pi and mock elsewhere.")] = Pins.AUTO,
    state_dir: StateDir = None,
    settings: SettingsFile = None,
) -> None:
    """Referee a live game. Off a Pi, the keyboard stands in for the panel. Ctrl-C stops it; the game is kept."""
    from tabletop.app import play as live
    from tabletop.storage.archive import JournalError

    places, as_service = Places.find(state_dir), "NOTIFY_SOCKET" in os.environ and settings is None
    chosen, settings_fault = _service_settings(places) if as_service else (owner_settings(places, settings), None)
    camera = camera or chosen.camera.source
    terminal = bool(sys.stdin and sys.stdout and sys.stdin.isatty() and sys.stdout.isatty())
    if camera == "sim" and state_dir is None:
        places = simulated(places)
    if port is None and (open_browser or host != "127.0.0.1"):
        raise typer.BadParameter("the page needs a port, such as --port 8080.", param_hint="--open and --host")
    if opponents and camera != "sim":
        raise typer.BadParameter("they play only at the simulated table. Add --camera sim.", param_hint="--opponents")
    if no_presses and camera != "sim":
        raise typer.BadParameter("it is for the simulated table. Add --camera sim.", param_hint="--no-presses")
    if camera not in ("sim", "none"):
        check_camera(camera)
    logging.basicConfig(level=logging.WARNING, format="tabletop: %(message)s")
    options = live.Options(
        places,
        chosen,
        camera,
        pins.value,
        terminal,
        host,
        port,
        opponents,
        open_browser and _has_desktop(),
        settings_fault,
        presses=not no_presses,
    )
    try:
        live.play(options, typer.echo)
    except (JournalError, OSError) as error:
        fail(getattr(error, "strerror", None) or error)
