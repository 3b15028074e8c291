"""`tabletop calibrate`."""

from __future__ import annotations

import sys
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from tabletop.cli.common import CAMERAS, SettingsFile, StateDir, check_camera, fail, owner_settings, simulated

if TYPE_CHECKING:
    from tabletop.reveal.layout import Zone


def _zone(text: str) -> Zone:
    try:
        left, top, right, bottom = (float(part) / 100 for part in text.split(","))
        if 0 <= left < right <= 1 and 0 <= top < bottom <= 1:
            return left, top, right, bottom
    except ValueError:
        pass
    raise typer.BadParameter("give four percentages of the picture, such as 40,40,60,60.", param_hint="--discard-zone")


def _ask_emblem() -> int:
    if not typer.confirm("Do the dice have a picture in place of one face's pips?", default=True):
        return 1
    while not 1 <= (face := int(typer.prompt("Which face does it stand for?", default=1, type=int))) <= 6:
        typer.echo("Give a number from 1 to 6.")
    return face


def calibrate(
    camera: Annotated[str | None, typer.Option(metavar="SOURCE", help=f"{CAMERAS}; sim to try it out.")] = None,
    emblem: Annotated[
        int | None,
        typer.Option(min=1, max=6, metavar="FACE", help="The face that a picture stands for. Asked the first time."),
    ] = None,
    discard_zone: Annotated[
        str | None,
        typer.Option(
            metavar="L,T,R,B", help="Where lost dice go, in percent of the picture. Or pile three dice there."
        ),
    ] = None,
    state_dir: StateDir = None,
    settings: SettingsFile = None,
) -> None:
    """Set the camera's focus, exposure and play area.

    First take the cups away and put a die at every seat. It says what to change if the camera hangs badly.
    """
    from tabletop.calibration import measure
    from tabletop.calibration.cameras import camera_opener
    from tabletop.calibration.file import CalibrationError, load_calibration, save_calibration
    from tabletop.camera.base import CameraError, Tuning
    from tabletop.sim.still import SetTable
    from tabletop.storage.places import Places
    from tabletop.system.hardware_claim import LendingError, borrow_hardware
    from tabletop.text import say
    from tabletop.vision.reader import Reader

    zone, places = _zone(discard_zone) if discard_zone else None, Places.find(state_dir)
    chosen = owner_settings(places, settings)
    source = camera or chosen.camera.source
    if source == "none":
        fail("there is no camera to calibrate. Name one with --camera, or try it out with --camera sim.")
    if source != "sim":
        check_camera(source)
    elif state_dir is None:
        places = simulated(places)
    if emblem is None and places.calibration.exists():
        try:
            emblem = load_calibration(places.calibration).layout.emblem
        except CalibrationError as error:
            typer.echo(f"{error} It will be kept as calibration.previous.json.")
    emblem = emblem or (_ask_emblem() if sys.stdin.isatty() else 1)
    try:
        with borrow_hardware(places):
            eye = SetTable() if source == "sim" else camera_opener(source, chosen)(Tuning())
            with closing(eye):
                found, advice = measure.calibrate(eye, Reader(), emblem, zone)
            for sentence in advice:
                typer.echo(say(sentence))
            if found is None:
                fail("nothing was saved. Change that, and calibrate again.")
            save_calibration(places.calibration, found)
    except CameraError as error:
        fail(f"{say(error.why)} Run `tabletop doctor`, or choose another with --camera.")
    except (LendingError, CalibrationError) as error:
        fail(error)
    typer.echo(f"Saved {places.calibration}. A picture on a die counts as a {emblem}; --emblem changes that.")
