"""Raspberry Pi cameras, through picamera2."""

from __future__ import annotations

import atexit
import contextlib
import gc
import importlib
import os
import time
from pathlib import Path
from typing import Any

import cv2

from tabletop.arrays import Picture
from tabletop.camera.base import CameraError, Optics, Tuning
from tabletop.camera.profiles import Mode, profile_of
from tabletop.camera.supervised import Driver, in_its_own_words
from tabletop.notes import note

DEVICES = Path("/dev")
_FRAME_WAIT_S = 2.0
_FOCUS_WAIT_S = 6.0
_FRAME_US = (66_666, 100_000)  # 10-15 frames a second: each one costs picamera2 some work, captured or not
_SETTLING_FRAMES = (6, 25)  # controls take some frames to arrive, and metering may never lock
_USUAL_DIOPTRES = 1.25  # 80 cm
_MANUAL_FOCUS, _MANUAL_FLICKER = 0, 1


def board() -> str | None:
    """The Raspberry Pi's model, or None on any other computer."""
    with contextlib.suppress(OSError):
        model = Path("/proc/device-tree/model").read_text(errors="replace").strip("\0\n")
        return model if model.startswith("Raspberry Pi") else None
    return None


def _short_of_memory() -> bool:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") < 700e6


def _picamera2() -> Any:
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:WARN")
    try:
        return importlib.import_module("picamera2").Picamera2
    except Exception as error:  # under the wrong numpy it is a ValueError
        if isinstance(error, ModuleNotFoundError) and not board():
            raise CameraError("camera-absent") from None
        raise CameraError("camera-library", cause=in_its_own_words(error)) from error


def _absence() -> CameraError:
    """Outside the video group, libcamera simply lists nothing."""
    barred = any(not os.access(node, os.R_OK | os.W_OK) for node in DEVICES.glob("media*"))
    return CameraError("camera-forbidden" if barred else "camera-absent")


class PiCamera(Driver):
    device = "pi"

    def __init__(self, mains_hz: int = 0) -> None:
        self._mains_hz = mains_hz
        self._camera: Any = None
        self._ranges: dict[str, tuple[Any, Any, Any]] = {}

    def open(self) -> Optics:
        picamera2 = _picamera2()
        ribbons = [(n, info) for n, info in enumerate(picamera2.global_camera_info()) if "/usb" not in info["Id"]]
        if not ribbons:
            raise _absence()
        number, info = ribbons[0]
        # In two steps, because a constructor that fails keeps its pipe and may keep the camera.
        self._camera = camera = picamera2.__new__(picamera2)
        camera.__init__(number)
        atexit.unregister(camera.close)  # or a hung camera would keep the program from ending
        profile = profile_of(info["Model"], tuple(camera.sensor_resolution))
        self._configure(profile.lean_mode if _short_of_memory() else profile.mode)
        if self._mains_hz:
            self._set(AeFlickerMode=_MANUAL_FLICKER, AeFlickerPeriod=round(500_000 / self._mains_hz))
        camera.start()
        camera.capture_metadata(wait=2 * _FRAME_WAIT_S)
        return profile.optics

    def _configure(self, mode: Mode) -> None:
        """Once only: changing modes, or even listing them, can use up a small board's buffer memory."""
        camera = self._camera
        paced = "FrameDurationLimits" in camera.camera_controls
        camera.configure(
            camera.create_video_configuration(
                main={"size": mode.picture, "format": "RGB888"},  # blue first, despite its name
                raw=None,
                sensor={"output_size": mode.sensor, "bit_depth": mode.bit_depth},  # left alone, it may crop the view
                buffer_count=3 if mode.picture[0] * mode.picture[1] < 6e6 else 2,
                controls={"FrameDurationLimits": _FRAME_US} if paced else {},
                display=None,
                encode=None,
                queue=False,
            )
        )
        self._ranges = camera.camera_controls

    def _set(self, **controls: float) -> None:
        """A control that the camera lacks would raise."""
        self._camera.set_controls({name: value for name, value in controls.items() if name in self._ranges})

    def _allowed(self, control: str, value: float) -> float:
        least, most, _ = self._ranges[control]
        return float(min(max(value, least), most))

    def capture(self) -> Picture:
        # Flushing reads each frame's exposure time, and picamera2's own thread dies where there is none.
        since = time.monotonic_ns() - 1000 * _FRAME_US[0] if "ExposureTime" in self._ranges else None
        with self._camera.captured_request(wait=_FRAME_WAIT_S, flush=since) as request:
            pixels: Picture = request.make_array("main")
        match self._camera.camera_config["main"]["format"]:  # a request may have been adjusted
            case "RGB888":
                return pixels
            case "NV12":
                return cv2.cvtColor(pixels, cv2.COLOR_YUV2BGR_NV12)
            case other:
                raise CameraError("camera-failed", cause=note("cause-picture-format", name=other))

    def tune(self, tuning: Tuning) -> Tuning:
        stops = self._allowed("ExposureValue", tuning.exposure_value) if "ExposureValue" in self._ranges else 0
        self._set(ExposureValue=stops)
        lens = None
        if "LensPosition" in self._ranges:
            lens = self._focus() if tuning.lens_position is None else tuning.lens_position
            lens = self._allowed("LensPosition", lens)
            self._set(AfMode=_MANUAL_FOCUS, LensPosition=lens)  # held, or it would follow every hand
        self._settle()
        return Tuning(lens, stops)

    def _focus(self) -> float:
        """A dark or bare table gives nothing to focus on."""
        try:
            if self._camera.autofocus_cycle(wait=_FOCUS_WAIT_S):
                return float(self._camera.capture_metadata(wait=_FRAME_WAIT_S)["LensPosition"])
        except TimeoutError:
            self._camera.cancel_all_and_flush()
        return _USUAL_DIOPTRES

    def _settle(self) -> None:
        least, most = _SETTLING_FRAMES
        before = 0.0
        for frame in range(1, most + 1):
            metadata = self._camera.capture_metadata(wait=_FRAME_WAIT_S)
            light = metadata.get("ExposureTime", 0) * metadata.get("AnalogueGain", 1)
            if frame >= least and abs(light - before) <= 0.02 * light:
                return
            before = light

    def close(self) -> None:
        camera, self._camera = self._camera, None
        if getattr(camera, "is_open", False):
            camera.cancel_all_and_flush()  # a job that timed out stays queued, and stopping would wait behind it
            camera.close()
            gc.collect()  # picamera2 leaves two open files in a cycle, and a loose ribbon means reopening all night
        elif hasattr(camera, "notifymeread"):
            camera.notifymeread.close()
            os.close(camera.notifyme_w)
