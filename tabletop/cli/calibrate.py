"""`tabletop calibrate`."""

from __future__ import annotations

from contextlib import closing, suppress
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tabletop.cli.common import CAMERAS, SettingsFile, StateDir, check_camera, fail, owner_settings, simulated
from tabletop.rules import FACES

if TYPE_CHECKING:
    from tabletop.reveal.layout import Zone


def _zone(text: str | None) -> Zone | Literal["keep"] | None:
    if not text:
        return "keep"
    if text.strip().lower() == "none":
        return None
    try:
        left, top, right, bottom = (float(part) / 100 for part in text.split(","))
        if 0 <= left < right <= 1 and 0 <= top < bottom <= 1:
            return left, top, right, bottom
    except ValueError:
        pass
    raise typer.BadParameter(
        "give four percentages of the picture, such as 40,40,60,60, or none.", param_hint="--discard-zone"
    )


def _emblem(text: str | None) -> int | Literal["keep"] | None:
    if text is None:
        return "keep"
    if text.strip().lower() == "auto":
        return None
    with suppress(ValueError):
        if int(text) in FACES:
            return int(text)
    raise typer.BadParameter("give a face from 1 to 6, or auto.", param_hint="--emblem")


def calibrate(
    camera: Annotated[str | None, typer.Option(metavar="SOURCE", help=f"{CAMERAS}; sim to try it out.")] = None,
    emblem: Annotated[
        str | None,
        typer.Option(
            metavar="FACE", help="The face that a picture stands for, or auto to have it found in play. It is kept."
        ),
    ] = None,
    discard_zone: Annotated[
        str | None,
        typer.Option(
            metavar="L,T,R,B",
            help="Where lost dice go, in percent of the picture, or none. Or pile three dice there. It is kept.",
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
    from tabletop.calibration.file import Calibration, CalibrationError, load_calibration, save_calibration
    from tabletop.camera.base import CameraError, Tuning
    from tabletop.session.camera_setup import Choices
    from tabletop.sim.still import SetTable
    from tabletop.storage.places import Places
    from tabletop.system.hardware_claim import LendingError, borrow_hardware
    from tabletop.text import say
    from tabletop.vision.reader import Reader

    choices, places = Choices(_emblem(emblem), _zone(discard_zone)), Places.find(state_dir)
    chosen = owner_settings(places, settings)
    source = camera or chosen.camera.source
    if source == "none":
        fail("there is no camera to calibrate. Name one with --camera, or try it out with --camera sim.")
    if source != "sim":
        check_camera(source)
    elif state_dir is None:
        places = simulated(places)
    try:
        before = load_calibration(places.calibration)
    except CalibrationError as error:
        before = Calibration()
        typer.echo(f"{error} It will be kept as calibration.previous.json.")
    try:
        with borrow_hardware(places):
            opened = SetTable() if source == "sim" else camera_opener(source, chosen)(Tuning())
            with closing(opened):
                found, advice = measure.calibrate(opened, Reader(), before, choices)
            for sentence in advice:
                typer.echo(say(sentence))
            if found is None:
                kept_zone = advice[0].key == "calibrate-zone-kept-covers-seat"
                remedy = "Add --discard-zone none to clear it" if kept_zone else "Change that"
                fail(f"nothing was saved. {remedy}, and calibrate again.")
            save_calibration(places.calibration, found)
    except CameraError as error:
        fail(f"{say(error.why)} Run `tabletop doctor`, or choose another with --camera.")
    except (LendingError, CalibrationError) as error:
        fail(error)
    face = found.layout.emblem
    picture = (
        f"A picture on a die counts as a {face}" if face else "What a picture on a die stands for is found in play"
    )
    typer.echo(f"Saved {places.calibration}. {picture}; --emblem changes that.")
