"""A simulated picamera2 that fails in the ways the real one does. test_signatures.py holds it to the real API."""

import atexit
import contextlib
import errno
import os
import threading
import time
from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np

WHOLE_VIEW = {
    "imx219": [(1640, 1232), (3280, 2464)],
    "imx708": [(2304, 1296), (4608, 2592)],
    "imx477": [(2028, 1520), (4056, 3040)],
    "arducam_64mp": [(9152, 6944)],
}
_CONTROLS = {
    "ExposureTime": (26, 220_000_000, 20_000),
    "ExposureValue": (-8.0, 8.0, 0.0),
    "FrameDurationLimits": (17_849, 220_000_000, 33_333),
    "AeFlickerMode": (0, 1, 0),
    "AeFlickerPeriod": (100, 1_000_000, None),
}
_MOTOR = {"AfMode": (0, 2, 0), "LensPosition": (0.0, 15.0, 1.0)}


@dataclass
class Rig:
    """The hardware, for a test to break."""

    model: str | None = "imx708"
    webcam_listed: bool = False
    owner: object = None
    heap_error: Exception | None = None
    out_of_memory: bool = False
    ribbon_loose: bool = False
    focus: float | str = 1.4
    """Where autofocus ends up, or "fails", or "never ends"."""
    scene: object = None
    """Makes a picture, blue first, of the size given. By default the table is pure red."""
    kernel: threading.Event = field(default_factory=threading.Event)
    """Cleared, calls block whatever their time limit."""
    cameras: list = field(default_factory=list)

    def __post_init__(self):
        self.kernel.set()

    def module(self):
        return SimpleNamespace(Picamera2=type("Picamera2", (FakePicamera2,), {"_rig": self}))


class FakeRequest:
    def __init__(self, camera):
        self._camera = camera

    def make_array(self, name):
        stream = self._camera.camera_config[name]
        width, height = stream["size"]
        scene = self._camera._rig.scene
        picture = scene(width, height) if scene else np.broadcast_to(np.uint8([0, 0, 255]), (height, width, 3))
        return {"RGB888": picture, "BGR888": picture[..., ::-1]}[stream["format"]].copy()


class FakePicamera2:
    _rig: Rig

    @classmethod
    def global_camera_info(cls):
        ribbon = [{"Model": cls._rig.model, "Id": "/base/soc/i2c0mux/i2c@1/sensor@1a", "Num": 1}] * bool(cls._rig.model)
        return ribbon + [{"Model": "C920", "Id": "/base/scb/pcie@0/usb@0,0-1.1", "Num": 0}] * cls._rig.webcam_listed

    def __init__(self, camera_num=0):
        rig = self._rig
        rig.cameras.append(self)
        reading, self.notifyme_w = os.pipe()
        self.notifymeread = os.fdopen(reading, "rb")
        self.is_open, self.camera_config = False, None
        self._started, self._stale_jobs, self._held = False, 0, 0
        self._controls, self._flushes, self._configured, self._frames = {}, [], 0, 0
        sensor = self.global_camera_info()[camera_num]["Model"].removesuffix("_noir").removesuffix("_wide")
        self.sensor_resolution = WHOLE_VIEW[sensor][-1]
        self._ranges = _CONTROLS | (_MOTOR if sensor == "imx708" else {})
        if rig.owner:
            busy = RuntimeError("Failed to acquire camera: Device or resource busy")
            raise RuntimeError("Camera __init__ sequence did not complete.") from busy
        rig.owner, self.is_open = self, True
        atexit.register(self.close)
        if rig.heap_error:
            raise rig.heap_error

    @property
    def camera_controls(self):
        return dict(self._ranges)

    def create_video_configuration(
        self, main, raw=(), buffer_count=6, controls=(), display="main", encode="main", queue=True, sensor=()
    ):
        assert set(sensor) <= {"output_size", "bit_depth"}
        return {"main": main, "sensor": sensor, "buffer_count": buffer_count, "controls": controls, "queue": queue}

    def configure(self, camera_config):
        if self._rig.out_of_memory:
            raise OSError(errno.ENOMEM, "Cannot allocate memory")
        self.camera_config = camera_config
        self._configured += 1
        self._controls = {}
        self.set_controls(camera_config["controls"])

    def set_controls(self, controls):
        for name in controls.keys() - self._ranges.keys():
            raise RuntimeError(f"Control {name} is not advertised by libcamera")
        self._controls.update(controls)

    def start(self):
        self._started = True

    def _next_frame(self, wait, comes=True):
        assert type(wait) in (int, float), "without a number of seconds it waits for ever"
        assert wait > 0, "with 0 it returns a job"
        self._rig.kernel.wait()
        stalled = self._stale_jobs or self._held >= self.camera_config["buffer_count"]
        if stalled or self._rig.ribbon_loose or not (comes and self._started):
            self._stale_jobs += 1
            raise TimeoutError
        self._frames += 1

    @contextlib.contextmanager
    def captured_request(self, wait=None, flush=None):
        self._next_frame(wait)
        self._flushes.append(time.monotonic_ns() if flush is True else flush)
        self._held += 1
        try:
            yield FakeRequest(self)
        finally:
            self._held -= 1

    def capture_metadata(self, wait=None):
        self._next_frame(wait)
        metering = {"ExposureTime": 2000 * min(self._frames, 10), "AnalogueGain": 2.0}
        return metering | {"LensPosition": self._controls.get("LensPosition", 1.0)}

    def autofocus_cycle(self, wait=None):
        self.set_controls({"AfMode": 1})
        self._next_frame(wait, comes=self._rig.focus != "never ends")
        if self._rig.focus == "fails":
            return False
        self._controls["LensPosition"] = self._rig.focus
        return True

    def cancel_all_and_flush(self):
        self._stale_jobs = 0

    def close(self):
        atexit.unregister(self.close)
        if not self.is_open:
            return
        if self._stale_jobs:
            threading.Event().wait()
        self._rig.owner, self.is_open = None, False
        self.notifymeread.close()
        os.close(self.notifyme_w)
