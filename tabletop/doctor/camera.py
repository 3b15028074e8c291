"""The camera, its calibration and the dice reader."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import closing
from importlib.metadata import version

from tabletop.arrays import Picture
from tabletop.calibration.cameras import camera_opener
from tabletop.calibration.file import Calibration, CalibrationError, load_calibration
from tabletop.calibration.mounting import SMALLEST_PX, too_low
from tabletop.camera.base import CameraError
from tabletop.camera.supervised import Supervised
from tabletop.doctor.finding import Finding, join_group
from tabletop.settings.file import Settings
from tabletop.sim.table import photograph
from tabletop.storage.places import Places
from tabletop.text import say
from tabletop.vision.reader import Reader

_FRAMES, _SLOWEST_FPS, _DARKEST = 5, 3, 12
_KNOWN_HANDS = ([2, 3, 4], [5, 6, 6])
_CALIBRATE = "Run: tabletop calibrate"
_RESEAT = "Switch off, reseat both ends of the ribbon or the USB plug, and switch on."
_PLUG_STRAIGHT_IN = "Plug it straight into the Pi, without a hub or an extension, and use the official supply."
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
    "camera-bad-picture": "Replace that file. tabletop read says what is wrong with it.",
    "camera-video": "Name a camera, a picture or a folder of pictures. tabletop replay judges a video.",
    "camera-cut-off": f"{_PLUG_STRAIGHT_IN} Or set a smaller camera.size.",
    "camera-cut-frames": f"They are passed over, which costs time. {_PLUG_STRAIGHT_IN}",
    "camera-stalled": _PLUG_STRAIGHT_IN,
    "camera-other-size": 'Set camera.size to "auto", or to a size from: v4l2-ctl --list-formats-ext',
    "camera-uncompressed": "Try it in a blue USB 3 port, or use a webcam that has MJPG.",
    "camera-fixed-exposure": "If the dice are too bright or too dark, change the lamp or the cloth.",
}
TOO_LOW = "The camera is too low, and sees the sides of the dice.", "Hang it over the table, looking down."


def camera_fault(part: str, error: CameraError) -> Finding:
    return Finding(part, "fail", say(error.why), _CAMERA_REMEDIES[error.why.key])


def model() -> Iterator[Finding]:
    if version("onnxruntime") == "1.21.0":  # before it is run, since the crash would end the doctor too
        yield Finding("model", "fail", "onnxruntime 1.21.0 crashes a Pi 4.", "Run the installer again.")
        return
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
            remarks = opened.remarks() if isinstance(opened, Supervised) else []
    except CameraError as error:
        yield camera_fault("camera", error)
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
    for remark in remarks:
        yield Finding("camera", "warn", say(remark), _CAMERA_REMEDIES[remark.key])
    if not opened.stills and too_low(Reader().read(picture)):
        yield Finding("camera", "warn", *TOO_LOW)
    if calibration and not opened.stills:
        yield _fit(calibration, picture)


def _fit(calibration: Calibration, picture: Picture) -> Finding:
    die_px, emblem = calibration.layout.die_px, calibration.layout.emblem
    if die_px is None:
        return Finding("calibration", "warn", "The table is not calibrated.", _CALIBRATE)
    if not calibration.fits(picture):
        return Finding("calibration", "fail", "It was made with another camera, or another camera.size.", _CALIBRATE)
    if die_px < SMALLEST_PX:
        return Finding("calibration", "warn", f"Dice of {die_px:.0f} pixels are too small.", _CALIBRATE)
    meaning = f"counts as a {emblem}" if emblem else "is worked out in play"
    return Finding("calibration", "ok", f"Dice of {die_px:.0f} pixels. A picture on a die {meaning}.")
