"""A simulated USB webcam with its own clock, and a stand-in for cv2.VideoCapture in front of it.

tests/camera/v4l2.py puts the same webcam behind OpenCV's real driver instead.
"""

import os
import threading
from collections import deque
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from tabletop.camera import webcam, webcam_exposure, webcam_stream
from tests.camera import v4l2

SHARP_AT = 40
MANUAL, AUTOMATIC = 1, 3
METERED = 0.18
"""The share of white that the webcam's own metering makes of the table."""
MJPG, YUYV = (cv2.VideoWriter.fourcc(*name) for name in ("MJPG", "YUYV"))


@lru_cache(16)
def frame(size, shade, sharp, compressed):
    picture = np.full((size[1], size[0], 3), shade, np.uint8)
    picture[..., 0] //= 2  # no table is the decoder's own grey
    picture[30:42, 58:70] = 255
    if not sharp:
        picture[:72, :128] = cv2.GaussianBlur(picture[:72, :128], (0, 0), 4)
    if compressed:
        return cv2.imencode(".jpg", picture)[1].tobytes()
    return np.dstack([picture[..., 1], np.full(picture.shape[:2], 128, np.uint8)]).tobytes()


@dataclass
class Usb:
    """The hardware, for a test to break."""

    sizes: tuple = ((320, 180),)
    formats: tuple = (YUYV, MJPG)
    fps: float = 15
    waking_s: float = 0.5
    present: bool = True
    busy: bool = False
    motor: bool = True
    reports_focus: bool = True
    exposable: bool = True
    exposure_modes: tuple = (MANUAL, AUTOMATIC)
    light: float = 1
    """At 1, an exposure of 10 ms is what the metering would choose."""
    stalled: bool = False
    """Until the stream is started again."""
    dead: bool = False
    damage: deque = field(default_factory=deque)
    """A function of its bytes for each of the next frames."""
    waiting: deque = field(default_factory=deque)
    """The shades of old frames in the driver's queue."""
    drained: threading.Event = field(default_factory=threading.Event)
    controls: dict = field(
        default_factory=lambda: {
            cv2.CAP_PROP_AUTOFOCUS: 1,
            cv2.CAP_PROP_FOCUS: 0,
            cv2.CAP_PROP_AUTO_EXPOSURE: AUTOMATIC,
            cv2.CAP_PROP_EXPOSURE: 250,
        }
    )
    size: tuple = (320, 180)
    fourcc: int = YUYV
    streaming: bool = False
    starts: int = 0
    opened: list = field(default_factory=list)
    now: float = 0
    next_frame_at: float = 0

    def __call__(self):
        return FakeVideoCapture(self)

    def choose(self, fourcc, width, height):
        """As Linux's uvcvideo does, the size whose area differs least where the two are laid over each other."""
        self.fourcc = fourcc if fourcc in self.formats else self.formats[0]
        self.size = min(self.sizes, key=lambda size: size[0] * size[1] - 2 * min(size[0], width) * min(size[1], height))

    def has(self, control):
        focus = control in (cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_FOCUS)
        return self.present and control in self.controls and (self.motor if focus else self.exposable)

    def set(self, control, value):
        """A manual value is refused while its automatic is on."""
        if control == cv2.CAP_PROP_FOCUS and self.controls[cv2.CAP_PROP_AUTOFOCUS]:
            return False
        if control == cv2.CAP_PROP_EXPOSURE and self.controls[cv2.CAP_PROP_AUTO_EXPOSURE] != MANUAL:
            return False
        if control == cv2.CAP_PROP_AUTO_EXPOSURE and value not in self.exposure_modes:
            return False
        self.controls[control] = value
        return True

    def get(self, control):
        if control == cv2.CAP_PROP_FOCUS and self.reports_focus:
            return SHARP_AT
        return self.controls[control]

    def start(self):
        if self.busy or not self.present:
            return False
        self.streaming, self.stalled, self.next_frame_at = True, False, self.now + self.waking_s
        self.starts += 1
        return True

    def wait(self, limit_s):
        """Whether a frame came in time."""
        if self.stalled or self.dead or self.next_frame_at > self.now + limit_s:
            self.now += limit_s
            return False
        self.now = max(self.now, self.next_frame_at)
        self.next_frame_at = self.now + 1 / self.fps
        return True

    def take(self):
        level = METERED
        if self.controls[cv2.CAP_PROP_AUTO_EXPOSURE] == MANUAL:
            level *= self.light * self.controls[cv2.CAP_PROP_EXPOSURE] / 100
        shade = round(255 * min(level, 1) ** (1 / 2.2))
        if self.waiting:
            shade = self.waiting.popleft()
            if not self.waiting:
                self.drained.set()
        sharp = not self.motor or self.controls[cv2.CAP_PROP_AUTOFOCUS] or self.controls[cv2.CAP_PROP_FOCUS] == SHARP_AT
        data = frame(self.size, shade, bool(sharp), self.fourcc == MJPG)
        return self.damage.popleft()(data) if self.damage else data


def _patience_s():
    return int(os.environ.get("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", 10))


class FakeVideoCapture:
    def __init__(self, usb):
        self._usb, self._open = usb, False

    def open(self, source, backend):
        self._usb.opened.append((source, backend))
        self._open, self._convert, self._width = self._usb.present, True, 640
        self._usb.choose(YUYV, 640, 480)
        return self._open

    def set(self, setting, value):
        usb = self._usb
        if not self._open:
            return False
        if setting == cv2.CAP_PROP_FOURCC:
            usb.choose(value, *usb.size)
        elif setting == cv2.CAP_PROP_FRAME_WIDTH:
            self._width = value
        elif setting == cv2.CAP_PROP_FRAME_HEIGHT:
            usb.choose(usb.fourcc, self._width, value)
        elif setting == cv2.CAP_PROP_CONVERT_RGB:
            self._convert = bool(value)
        elif setting != cv2.CAP_PROP_FPS:
            return usb.has(setting) and usb.set(setting, round(value))
        return True

    def get(self, setting):
        usb = self._usb
        facts = {cv2.CAP_PROP_FRAME_WIDTH: usb.size[0], cv2.CAP_PROP_FRAME_HEIGHT: usb.size[1]}
        facts[cv2.CAP_PROP_FOURCC] = usb.fourcc
        return facts[setting] if setting in facts else usb.get(setting) if usb.has(setting) else -1

    def grab(self):
        usb = self._usb
        if not usb.present or not (usb.streaming or usb.start()) or not usb.wait(_patience_s()):
            return False
        self._data = np.frombuffer(usb.take(), np.uint8)
        return True

    def retrieve(self):
        if self._usb.fourcc == YUYV:
            return True, cv2.cvtColor(self._data.reshape(*self._usb.size[::-1], 2), cv2.COLOR_YUV2BGR_YUYV)
        return True, cv2.imdecode(self._data, cv2.IMREAD_COLOR) if self._convert else self._data[None]

    def release(self):
        if self._open:
            self._open = self._usb.streaming = False


def plug_in(links: Path, node: Path):
    """A device under a lasting link. It is as long as a driver's buffers, which OpenCV maps from it."""
    with node.open("wb") as file:
        file.truncate(4 << 20)
    links.mkdir(exist_ok=True)
    (links / "usb-Acme_Cam-video-index0").symlink_to(node)


@contextmanager
def connected(monkeypatch, folder):
    """One webcam, at /dev/video4, on whose clock the driver runs."""
    usb = Usb()
    monkeypatch.setattr(webcam, "LINKS", folder / "by-id")
    plug_in(webcam.LINKS, folder / "video4")
    (webcam.LINKS / "usb-Acme_Cam-video-index1").symlink_to(folder / "video5")
    for module in (webcam_stream, webcam_exposure):
        monkeypatch.setattr(module, "monotonic", lambda: usb.now)
    if not v4l2.SHIM:
        monkeypatch.setattr(cv2, "VideoCapture", usb)
    with v4l2.behind_opencv(usb) if v4l2.SHIM else nullcontext():
        yield usb
