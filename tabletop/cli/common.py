"""Options and endings that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from tabletop.storage.places import SIMULATED_FOLDER, Places

if TYPE_CHECKING:
    from tabletop.settings.file import Settings

CAMERAS = "auto, pi, webcam, webcam:N, a video device, a picture or a folder of pictures"
USUAL_CAMERA = "By default the one in the settings, or auto."

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line, one for each file.")]
StateDir = Annotated[
    Path | None,
    typer.Option(
        metavar="FOLDER",
        file_okay=False,
        help="Where games, calibration and settings are kept. By default the installed service's folder, or your own.",
        show_default=False,
    ),
]
SettingsFile = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Pins and devices. By default settings.toml in the state folder, if it is there."
    ),
]


def fail(message: object) -> NoReturn:
    typer.echo(f"tabletop: {message}", err=True)
    raise typer.Exit(1)


def owner_settings(places: Places, given: Path | None) -> Settings:
    from tabletop.settings.file import SettingsError, load_settings

    if given and not given.exists():
        fail(f"{given} does not exist. Leave out --settings to use the usual ones.")
    try:
        return load_settings(given or places.settings)
    except SettingsError as error:
        fail(error)


def simulated(places: Places) -> Places:
    """Pretend games and calibrations are kept apart from the real ones."""
    return Places(places.root / SIMULATED_FOLDER)


def check_camera(source: str) -> None:
    """A device may be plugged in later, but a misspelt name or a video will never work."""
    from tabletop.camera.base import CameraError
    from tabletop.camera.choose import is_device
    from tabletop.camera.files import refuse_video
    from tabletop.text import say

    if is_device(source):
        return
    try:
        Path(source).expanduser().stat()
        refuse_video(Path(source).expanduser())
    except (OSError, RuntimeError):  # the second is for ~ of a user who does not exist
        raise typer.BadParameter(f"{source} is no camera or file. Give {CAMERAS}.", param_hint="--camera") from None
    except CameraError as error:
        advice = "To judge it, name it on a `video` line of a record, and run `tabletop replay`."
        raise typer.BadParameter(f"{say(error.why)} {advice}", param_hint="--camera") from None
