"""From the owner's word for a camera to an open one."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

from tabletop.arrays import Picture
from tabletop.camera.base import Camera, CameraError, Size, Tuning
from tabletop.camera.files import Files
from tabletop.camera.pi import PiCamera
from tabletop.camera.supervised import Supervised
from tabletop.camera.webcam import Webcam, find_webcam

_WEBCAM = re.compile(r"webcam(?::([0-9]{1,2}))?")
_VIDEO_DEVICES = ("/dev/v4l/", "/dev/video")


def is_device(source: str) -> bool:
    """Whether `open_camera` takes this for a camera, and not for a picture or a folder."""
    return source in ("auto", "pi") or bool(_WEBCAM.fullmatch(source)) or source.startswith(_VIDEO_DEVICES)


def _any_camera(tuning: Tuning, mains_hz: int, size: Size | None) -> Camera:
    try:
        return Supervised(PiCamera(mains_hz), tuning)
    except CameraError as error:
        # A Pi camera that is there but at fault is the one that was calibrated, so no webcam stands in for it.
        if error.why.key not in ("camera-absent", "camera-library", "camera-forbidden"):
            raise
        without_pi = error
    try:
        return Supervised(Webcam(find_webcam(0), mains_hz, size), tuning)
    except CameraError as error:
        raise (without_pi if error.why.key == "camera-absent" else error) from None


def open_camera(
    source: str, *, load: Callable[[Path], Picture], tuning: Tuning, mains_hz: int = 0, size: Size | None = None
) -> Camera:
    """`source` is auto, pi, webcam, webcam:N (from 0), a video device, a picture or a folder. Raises CameraError.

    `mains_hz` is 50 or 60 to keep the lamps' flicker out of the picture, or 0. `size` is asked of a webcam.
    """
    if source == "auto":
        return _any_camera(tuning, mains_hz, size)
    if source == "pi":
        return Supervised(PiCamera(mains_hz), tuning)
    if numbered := _WEBCAM.fullmatch(source):
        return Supervised(Webcam(find_webcam(int(numbered[1] or 0)), mains_hz, size), tuning)
    if source.startswith(_VIDEO_DEVICES):
        return Supervised(Webcam(Path(source), mains_hz, size), tuning)
    if not source.strip():
        raise CameraError("camera-unknown", source='""')
    try:
        return Files(Path(source).expanduser().absolute(), load)
    except RuntimeError:  # ~ of a user who does not exist
        raise CameraError("camera-unknown", source=source) from None
