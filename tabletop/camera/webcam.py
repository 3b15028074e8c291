"""USB webcams: finding one, and setting its size, focus and exposure."""

from __future__ import annotations

import contextlib
import struct
import sys
from pathlib import Path

import cv2

from tabletop.arrays import Picture
from tabletop.camera.base import CameraError, Optics, Size, Tuning
from tabletop.camera.supervised import Driver, Limits
from tabletop.camera.webcam_exposure import SETTLING_S, WebcamExposure
from tabletop.camera.webcam_stream import STALL_S, WebcamStream
from tabletop.notes import Note, note

LINKS = Path("/dev/v4l/by-id")
_FOCUSING_S, _DRAIN_EVERY_S = 2.0, 0.01
_VIDIOC_S_CTRL, _POWER_LINE_FREQUENCY, _MAINS = 0xC008561C, 0x00980918, {50: 1, 60: 2}


def find_webcam(number: int) -> Path | int:
    """On Linux by its lasting link: /dev/videoN moves, and on a Pi most of those are not cameras."""
    if sys.platform != "linux":
        return number
    links = sorted(LINKS.glob("*-video-index0"))
    if number >= len(links):
        raise CameraError("camera-absent")
    return links[number]


def _set_mains(node: Path, mains_hz: int) -> None:
    """OpenCV has no property for the flicker filter, and not every webcam has the filter."""
    if sys.platform == "linux" and mains_hz in _MAINS:
        import fcntl

        with contextlib.suppress(OSError), node.open("rb", buffering=0) as device:
            fcntl.ioctl(device, _VIDIOC_S_CTRL, struct.pack("Ii", _POWER_LINE_FREQUENCY, _MAINS[mains_hz]))


def _sharpness(picture: Picture) -> float:
    return float(cv2.meanStdDev(cv2.Laplacian(cv2.pyrDown(cv2.extractChannel(picture, 1)), cv2.CV_16S))[1][0, 0])


class Webcam(Driver):
    """`size` is the owner's choice, which comes before a calibration's."""

    limits = Limits(capture=3 * STALL_S, tune=30)  # a capture may have to outwait a stall and start the stream again

    def __init__(self, source: Path | int, mains_hz: int = 0, size: Size | None = None) -> None:
        self.device = str(source)
        self._source, self._mains_hz, self._size = source, mains_hz, size
        self._stream = WebcamStream(source)
        self._exposure = WebcamExposure(self._stream, mains_hz)
        self._fault: CameraError | None = None

    def open(self) -> Optics:
        """The stream itself starts at the first tuning, which says at what size."""
        if not isinstance(self._source, Path):
            return Optics("Webcam")
        _set_mains(self._source, self._mains_hz)
        return Optics(self._source.name.removeprefix("usb-").removesuffix("-video-index0"))

    def idle(self) -> None:
        """Keeps the driver's queue empty, so that no old frame waits in it."""
        try:
            self._stream.grab()
        except CameraError as error:
            self._fault, self.idle_every_s = error, None

    def capture(self) -> Picture:
        if self._fault:
            raise self._fault
        picture = self._stream.picture()
        self._exposure.follow(picture)
        return picture

    def tune(self, tuning: Tuning) -> Tuning:
        self._stream.run_at(self._size or tuning.picture_size)
        lens = None
        if tuning.autofocus:
            self._stream.set(cv2.CAP_PROP_AUTOFOCUS, 1)
        else:
            lens = self._focus() if tuning.lens_position is None else self._hold_focus(tuning.lens_position)
        stops = self._exposure.compensate(tuning.exposure_value)
        self._stream.wait(SETTLING_S)
        self._fault, self.idle_every_s = None, _DRAIN_EVERY_S
        return Tuning(lens, stops, autofocus=lens is None, picture_size=self._stream.size)

    def remarks(self) -> list[Note]:
        stream, remarks = self._stream, []
        if stream.size and self._size not in (None, stream.size):
            remarks.append(note("camera-other-size", width=stream.size[0], height=stream.size[1]))
        if not stream.compressed:
            remarks.append(note("camera-uncompressed"))
        if self._exposure.refused:
            remarks.append(note("camera-fixed-exposure"))
        if stream.cut_frames:
            remarks.append(note("camera-cut-frames", count=stream.cut_frames))
        if stream.stalls:
            remarks.append(note("camera-stalled"))
        return remarks

    def _hold_focus(self, position: float) -> float | None:
        self._stream.set(cv2.CAP_PROP_AUTOFOCUS, 0)
        if self._stream.set(cv2.CAP_PROP_FOCUS, position):
            return position
        self._stream.set(cv2.CAP_PROP_AUTOFOCUS, 1)
        return None

    def _focus(self) -> float | None:
        """Some webcams report a position that is not where autofocus left the lens. Those stay automatic."""
        stream = self._stream
        if not stream.set(cv2.CAP_PROP_AUTOFOCUS, 1):
            return None
        stream.wait(_FOCUSING_S)
        automatic = _sharpness(stream.picture())
        position = self._hold_focus(stream.get(cv2.CAP_PROP_FOCUS))
        stream.wait(SETTLING_S)
        if _sharpness(stream.picture()) >= 0.8 * automatic:
            return position
        stream.set(cv2.CAP_PROP_AUTOFOCUS, 1)
        stream.wait(_FOCUSING_S)
        return None

    def close(self) -> None:
        self._exposure.close()
        self._stream.close()
