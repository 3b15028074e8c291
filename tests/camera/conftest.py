import sys

import pytest

from tabletop.camera import pi, supervised, webcam
from tabletop.camera.base import Tuning
from tabletop.camera.choose import open_camera
from tabletop.vision.pictures import load_picture
from tests.camera.fake_picamera2 import Rig
from tests.camera.fake_webcam import connected
from tests.camera.real_picamera2 import hold_to_real_signatures, real_picamera2


@pytest.fixture(autouse=True)
def no_real_cameras(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    monkeypatch.setattr(webcam, "LINKS", tmp_path / "by-id")
    monkeypatch.setattr(pi, "DEVICES", tmp_path)
    monkeypatch.setattr(pi, "board", lambda: None)
    monkeypatch.setattr(pi, "_short_of_memory", lambda: False)
    monkeypatch.setattr(supervised, "_closing", {})


@pytest.fixture
def rig(monkeypatch):
    rig = Rig()
    module = rig.module()
    if real := real_picamera2():
        hold_to_real_signatures(module.Picamera2, real.Picamera2)
    monkeypatch.setitem(sys.modules, "picamera2", module)
    yield rig
    rig.kernel.set()


@pytest.fixture
def usb(monkeypatch, tmp_path):
    with connected(monkeypatch, tmp_path) as usb:
        yield usb


@pytest.fixture
def opened():
    cameras = []

    def opened(source, mains_hz=0, size=None, **tuning):
        tuning = Tuning(**tuning)
        cameras.append(open_camera(str(source), load=load_picture, tuning=tuning, mains_hz=mains_hz, size=size))
        return cameras[-1]

    yield opened
    for camera in cameras:
        camera.close()
