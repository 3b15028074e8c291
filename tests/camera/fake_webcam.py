"""A simulated cv2.VideoCapture, with a real driver's queue of old frames."""

import threading
from collections import deque
from dataclasses import dataclass, field

import cv2
import numpy as np


@dataclass
class Usb:
    """The hardware, for a test to break."""

    shade: int = 10
    present: bool = True
    busy: bool = False
    motor: bool = True
    reports_focus: bool = True
    damaged_frames: int = 0
    opened: list = field(default_factory=list)
    settings: dict = field(default_factory=dict)
    waiting: deque = field(default_factory=deque)
    drained: threading.Event = field(default_factory=threading.Event)
    decoded: int = 0
    released: int = 0
    lens: float = 0

    def __call__(self):
        return FakeVideoCapture(self)


class FakeVideoCapture:
    SHARP_AT = 40

    def __init__(self, usb):
        self._usb, self._grabbed = usb, None

    def open(self, source, backend):
        self._usb.opened.append((source, backend))
        return self._usb.present

    def set(self, setting, value):
        usb = self._usb
        if setting in (cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_FOCUS) and not usb.motor:
            return False
        usb.settings[setting] = value
        if setting == cv2.CAP_PROP_FOCUS:
            usb.lens = value
        elif setting == cv2.CAP_PROP_AUTOFOCUS and value:
            usb.lens = self.SHARP_AT
        return True

    def get(self, setting):
        assert setting == cv2.CAP_PROP_FOCUS
        return self._usb.lens if self._usb.reports_focus else 0

    def grab(self):
        usb = self._usb
        if usb.waiting:
            self._grabbed = usb.waiting.popleft()
            if not usb.waiting:
                usb.drained.set()
        else:
            self._grabbed = usb.shade
        return usb.present and not usb.busy

    def retrieve(self):
        usb = self._usb
        usb.decoded += 1
        if usb.damaged_frames:
            usb.damaged_frames -= 1
            return False, None
        picture = np.full((72, 128, 3), self._grabbed, np.uint8)
        picture[30:42, 58:70] = 255
        return True, picture if usb.lens == self.SHARP_AT else cv2.GaussianBlur(picture, (0, 0), 4)

    def release(self):
        self._usb.released += 1
