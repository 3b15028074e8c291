"""The camera, the dice reader and the voice."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import closing

from tabletop.calibration.cameras import camera_opener
from tabletop.calibration.file import Calibration, CalibrationError, load_calibration
from tabletop.camera.base import CameraError
from tabletop.doctor.finding import Finding, Owner, join_group
from tabletop.settings.file import Settings, SoundSettings
from tabletop.sim.table import photograph
from tabletop.storage.places import Places
from tabletop.text import say
from tabletop.vision.reader import Reader
from tabletop.voice import SpeechError, say_test_line

_FRAMES, _SLOWEST_FPS, _DARKEST = 5, 3, 12
_KNOWN_HANDS = ([2, 3, 4], [5, 6, 6])
_CALIBRATE = "Run: tabletop calibrate"
_RESEAT = "Switch off, reseat both ends of the ribbon or the USB plug, and switch on."
_CAMERA_REMEDIES = {
    "camera-absent": f'{_RESEAT} To play without one, set camera.source to "none".',
    "camera-busy": "Close the other program. To find it: sudo fuser -v /dev/media* /dev/video*",
    "camera-silent": f"{_RESEAT} Keep the ribbon to 30 cm.",
    "camera-hung": _RESEAT,
    "camera-unplugged": "Plug it in again, without a hub or an extension.",
    "camera-forbidden": join_group("video"),
    "camera-memory": "Reboot, and run no other camera program.",
    "camera-library": "Run the installer again: it fits picamera2 and keeps numpy at the system's version.",
    "camera-failed": "Try rpicam-hello --list-cameras, and see: journalctl -u tabletop -e",
    "camera-unknown": "Check --camera, or camera.source in the settings.",
    "camera-no-pictures": "Put JPEG, PNG, WebP or HEIC pictures in that folder.",
}


def model() -> Iterator[Finding]:
    picture, reader = photograph(_KNOWN_HANDS, 1), Reader()
    began = time.perf_counter()
    read = sorted(die.face for die in reader.read(picture, 36))
    ms, known = 1000 * (time.perf_counter() - began), sorted(face for hand in _KNOWN_HANDS for face in hand)
    if read == known:
        yield Finding("model", "ok", f"It read a simulated table rightly, in {ms:.0f} ms.")
    else:
        yield Finding("model", "fail", f"It read {read} on a simulated table of {known}.", "Run the installer again.")


def camera(source: str, settings: Settings, places: Places) -> Iterator[Finding]:
    if source in ("none", "sim"):
        yield Finding("camera", "skip", f'The source is "{source}".')
        return
    try:
        calibration = load_calibration(places.calibration)
    except CalibrationError as error:
        calibration = None
        yield Finding("calibration", "fail", str(error), _CALIBRATE)
    try:
        with closing(camera_opener(source, settings)((calibration or Calibration()).tuning)) as opened:
            began = time.perf_counter()
            for _ in range(_FRAMES):
                picture = opened.capture()
            fps = _FRAMES / (time.perf_counter() - began)
    except CameraError as error:
        yield Finding("camera", "fail", say(error.why), _CAMERA_REMEDIES[error.why.key])
        return
    said = f"{opened.optics.name}, {picture.shape[1]}x{picture.shape[0]}"
    if picture[::16, ::16].mean() < _DARKEST:
        yield Finding("camera", "warn", f"{said}, but the picture is black.", "Uncover the lens, and light the table.")
    elif opened.stills:
        yield Finding("camera", "ok", f"{said}.")
    elif fps < _SLOWEST_FPS:
        yield Finding("camera", "warn", f"{said}, at only {fps:.1f} frames a second.", "Add light, and use no USB hub.")
    else:
        yield Finding("camera", "ok", f"{said}, {fps:.0f} frames a second.")
    if calibration is None or opened.stills:
        return
    if calibration.layout.die_px is None:
        yield Finding("calibration", "warn", "The table is not calibrated.", _CALIBRATE)
    elif not calibration.fits(picture):
        yield Finding("calibration", "fail", "It was made with another camera.", _CALIBRATE)
    else:
        yield Finding("calibration", "ok", f"Dice of {calibration.layout.die_px:.0f} pixels.")


def sound(settings: SoundSettings, owner: Owner | None) -> Iterator[Finding]:
    """A box needs no voice, so a silent one has failed only if its settings ask for one."""
    if settings.engine == "off":
        yield Finding("sound", "skip", "The voice is off.")
        return
    wanted = settings.engine != "auto" or settings.card or settings.piper_voices
    try:
        engine = say_test_line(settings)
    except SpeechError as error:
        yield Finding("sound", "fail" if wanted else "warn", "There is no voice.", str(error))
        return
    if owner and not owner.confirm("Did you hear a verdict?"):
        remedy = "Set sound.card to the speaker's name from aplay -l, and turn it up with alsamixer."
        yield Finding("sound", "fail" if wanted else "warn", f"{engine} spoke, but was not heard.", remedy)
    else:
        yield Finding("sound", "ok", f"{engine} spoke on {settings.card or 'the default card'}.")
