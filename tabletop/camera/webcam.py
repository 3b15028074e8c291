"""USB webcams, through OpenCV."""

from __future__ import annotations

import contextlib
import os
import struct
import sys
from pathlib import Path

import cv2

from tabletop.arrays import Picture
from tabletop.camera.base import CameraError, Optics, Tuning
from tabletop.camera.supervised import Driver

LINKS = Path("/dev/v4l/by-id")
_FOCUS_FRAMES, _SETTLING_FRAMES = 30, 8
_VIDIOC_S_CTRL, _POWER_LINE_FREQUENCY, _MAINS = 0xC008561C, 0x00980918, {50: 1, 60: 2}


def find_webcam(number: int) -> Path | int:
    """On Linux by its lasting link: /dev/videoN moves, and on a Pi most of those are not cameras."""
    if sys.platform != "linux":
        return number
    links = sorted(LINKS.glob("*-video-index0"))
    if number >= len(links):
        raise CameraError("camera-absent")
    return links[number]


def _backend() -> tuple[int, int, int]:
    """With the size to ask for. Linux and Windows give their nearest, but macOS would scale up to it."""
    return {
        "linux": (cv2.CAP_V4L2, 2560, 1440),
        "win32": (cv2.CAP_MSMF, 2560, 1440),
        "darwin": (cv2.CAP_AVFOUNDATION, 1920, 1080),
    }.get(sys.platform, (cv2.CAP_ANY, 1920, 1080))


def _set_mains(node: Path, mains_hz: int) -> None:
    """OpenCV has no property for the flicker filter, and not every webcam has the filter."""
    if sys.platform == "linux" and mains_hz in _MAINS:
        import fcntl

        with contextlib.suppress(OSError), node.open("rb", buffering=0) as device:
            fcntl.ioctl(device, _VIDIOC_S_CTRL, struct.pack("Ii", _POWER_LINE_FREQUENCY, _MAINS[mains_hz]))


def _sharpness(picture: Picture) -> float:
    return float(cv2.meanStdDev(cv2.Laplacian(cv2.pyrDown(cv2.extractChannel(picture, 1)), cv2.CV_16S))[1][0, 0])


class Webcam(Driver):
    def __init__(self, source: Path | int, mains_hz: int = 0) -> None:
        self.device = str(source)
        self._source, self._mains_hz = source, mains_hz
        self._video = cv2.VideoCapture()

    def open(self) -> Optics:
        source, video = self._source, self._video
        backend, width, height = _backend()
        if isinstance(source, Path):
            if not source.exists():
                raise CameraError("camera-absent")
            if not os.access(source, os.R_OK | os.W_OK):
                raise CameraError("camera-forbidden")
            if not video.open(str(source.resolve()), backend):
                raise CameraError("camera-busy")
            _set_mains(source, self._mains_hz)
        elif not video.open(source, backend):
            raise CameraError("camera-absent")
        video.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # before the size: raw frames are far slower
        video.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        video.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        video.set(cv2.CAP_PROP_FPS, 15)
        if not video.grab():
            raise self._fault("camera-busy")
        self.idle_every_s = 0.01
        return Optics(
            source.name.removeprefix("usb-").removesuffix("-video-index0") if isinstance(source, Path) else "Webcam"
        )

    def _fault(self, key: str) -> CameraError:
        return CameraError("camera-unplugged" if isinstance(self._source, Path) and not self._source.exists() else key)

    def idle(self) -> None:
        """Keeps the driver's queue empty, so that no old frame waits in it. Grabbing does not decode."""
        self.idle_every_s = 0.01 if self._video.grab() else None

    def _skip(self, frames: int) -> None:
        if not all(self._video.grab() for _ in range(frames)):
            raise self._fault("camera-silent")

    def capture(self) -> Picture:
        self._skip(1 if self.idle_every_s else _SETTLING_FRAMES)  # after a failed grab, frames may have piled up
        self.idle_every_s = 0.01
        for _ in range(3):  # a frame that was damaged on the cable does not decode
            decoded, picture = self._video.retrieve()
            if decoded and picture.ndim == 3 and picture.shape[2] == 3:
                return picture
            self._skip(1)
        raise self._fault("camera-silent")

    def tune(self, tuning: Tuning) -> Tuning:
        """Webcams have no exposure compensation, so their own metering stands."""
        lens = self._focus() if tuning.lens_position is None else self._hold_focus(tuning.lens_position)
        self._skip(_SETTLING_FRAMES)
        return Tuning(lens)

    def _hold_focus(self, position: float) -> float | None:
        self._video.set(cv2.CAP_PROP_AUTOFOCUS, 0)
        if self._video.set(cv2.CAP_PROP_FOCUS, position):
            return position
        self._video.set(cv2.CAP_PROP_AUTOFOCUS, 1)
        return None

    def _focus(self) -> float | None:
        """Some webcams report a position that is not where autofocus left the lens. Those stay automatic."""
        if not self._video.set(cv2.CAP_PROP_AUTOFOCUS, 1):
            return None
        self._skip(_FOCUS_FRAMES)
        automatic = _sharpness(self.capture())
        position = self._hold_focus(self._video.get(cv2.CAP_PROP_FOCUS))
        self._skip(_SETTLING_FRAMES)
        if _sharpness(self.capture()) >= 0.8 * automatic:
            return position
        self._video.set(cv2.CAP_PROP_AUTOFOCUS, 1)
        self._skip(_FOCUS_FRAMES)
        return None

    def close(self) -> None:
        self._video.release()
