"""Whole, fresh frames from a webcam through OpenCV, whatever its pace, with a stalled stream started again."""

from __future__ import annotations

import logging
import os
import sys
from pathlib import Path
from time import monotonic

import cv2

from tabletop.arrays import Picture
from tabletop.camera.base import CameraError, Size
from tabletop.camera.whole_frames import whole_picture

STALL_S = 3
"""OpenCV on Linux waits this long for a frame, the first one included. Left alone it waits ten seconds."""
USUAL_SIZE, LARGEST_SIZE = (2560, 1440), (3840, 2160)
_MAC_SIZE = (1920, 1080)
_BACKENDS = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION}
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
_FPS = 15
_LEAST_FRAMES = 3  # a changed control takes some frames to show
_WHOLE_FRAME_WAIT_S = 2.0
_log = logging.getLogger(__name__)


class WebcamStream:
    """`source` is a device on Linux, and a number elsewhere."""

    def __init__(self, source: Path | int) -> None:
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", str(STALL_S))
        self._source, self._video = source, cv2.VideoCapture()
        self._controls: dict[int, float] = {}
        self._asked: Size | None = None
        self.size: Size | None = None
        """None until it has been started."""
        self.compressed = True
        self.cut_frames = self.stalls = 0

    def run_at(self, size: Size | None) -> None:
        """At the webcam's nearest size. None is the usual size, or a larger one where the webcam lacks that."""
        if self.size is None or size not in (self._asked, self.size):
            self._asked = size
            self._start()

    def set(self, control: int, value: float) -> bool:
        """Whether the webcam took it. It is set again after a stall."""
        if taken := self._video.set(control, value):
            self._controls[control] = value
        return taken

    def get(self, control: int) -> float:
        return self._video.get(control)

    def grab(self) -> None:
        """Take the next frame off the driver's queue, without decoding it."""
        if self._video.grab():
            return
        if self._unplugged():
            raise CameraError("camera-unplugged")
        self.stalls += 1
        _log.warning("The webcam stalled, and is being started again.")
        self._start()
        if not all(self._video.grab() for _ in range(_LEAST_FRAMES)):
            raise CameraError("camera-silent")

    def wait(self, seconds: float) -> None:
        """By the clock, since some webcams give only five frames a second."""
        until, frames = monotonic() + seconds, 0
        while frames < _LEAST_FRAMES or monotonic() < until:
            self.grab()
            frames += 1

    def picture(self) -> Picture:
        self.grab()
        until = monotonic() + _WHOLE_FRAME_WAIT_S
        while True:
            retrieved, frame = self._video.retrieve()
            if retrieved and (picture := whole_picture(frame)) is not None:
                return picture
            self.cut_frames += 1
            if monotonic() > until:
                raise CameraError("camera-cut-off")
            self.grab()

    def close(self) -> None:
        self._video.release()

    def _unplugged(self) -> bool:
        return isinstance(self._source, Path) and not self._source.exists()

    def _open(self) -> None:
        source, backend = self._source, _BACKENDS.get(sys.platform, cv2.CAP_ANY)
        self._video.release()
        if not isinstance(source, Path):
            if not self._video.open(source, backend):
                raise CameraError("camera-absent")
        elif not source.exists():
            raise CameraError("camera-absent")
        elif not os.access(source, os.R_OK | os.W_OK):
            raise CameraError("camera-forbidden")
        elif not self._video.open(str(source.resolve()), backend):
            raise CameraError("camera-busy")

    def _ask_for(self, size: Size) -> Size:
        self._video.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
        self._video.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
        return round(self.get(cv2.CAP_PROP_FRAME_WIDTH)), round(self.get(cv2.CAP_PROP_FRAME_HEIGHT))

    def _start(self) -> None:
        self._open()
        self._video.set(cv2.CAP_PROP_FOURCC, _MJPG)  # before the size: raw frames are far slower
        if self._asked or sys.platform == "darwin":  # macOS scales up to any size, where the others give their nearest
            self.size = self._ask_for(self._asked or _MAC_SIZE)
        else:
            self.size = self._ask_for(USUAL_SIZE)
            if self.size[1] < USUAL_SIZE[1]:  # the nearest that a 4K webcam has is often 1080p
                self.size = self._ask_for(LARGEST_SIZE)
        self._video.set(cv2.CAP_PROP_FPS, _FPS)
        if sys.platform == "linux":
            self.compressed = self.get(cv2.CAP_PROP_FOURCC) == _MJPG
            # OpenCV's own decoding fills a cut-off frame with rows of an earlier picture.
            self._video.set(cv2.CAP_PROP_CONVERT_RGB, int(not self.compressed))
        began = monotonic()
        if not self._video.grab():
            if self._unplugged():
                raise CameraError("camera-unplugged")
            raise CameraError("camera-busy" if monotonic() - began < STALL_S / 2 else "camera-silent")
        for control, value in self._controls.items():
            self._video.set(control, value)
