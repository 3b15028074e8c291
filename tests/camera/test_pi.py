import importlib
import math
import os
import sys
import threading
import time
from pathlib import Path

import pytest

from tabletop.camera import pi, supervised
from tabletop.camera.base import Tuning
from tabletop.camera.profiles import known_profiles
from tabletop.camera.supervised import Limits, Supervised
from tabletop.text.wording import say
from tests.camera.fake_picamera2 import WHOLE_VIEW
from tests.camera.faults import fault_of


def open_files():
    return len(list(Path("/dev/fd").iterdir()))


@pytest.mark.parametrize("lean", [False, True])
@pytest.mark.parametrize(
    ("model", "sensor", "name"),
    [
        ("imx219", "imx219", "Camera Module 2"),
        ("imx708", "imx708", "Camera Module 3"),
        ("imx708_noir", "imx708", "Camera Module 3"),
        ("imx708_wide", "imx708", "Camera Module 3 Wide"),
        ("imx708_wide_noir", "imx708", "Camera Module 3 Wide"),
        ("imx477", "imx477", "HQ Camera"),
        ("arducam_64mp", "arducam_64mp", "arducam_64mp"),
    ],
)
def test_every_camera_keeps_its_whole_view_and_gives_blue_first(rig, opened, monkeypatch, model, sensor, name, lean):
    rig.model = model
    monkeypatch.setattr(pi, "_short_of_memory", lambda: lean)
    camera = opened("pi")
    picture, mode = camera.capture(), rig.owner.camera_config["sensor"]["output_size"]
    height, width, _ = picture.shape
    assert camera.optics.name == name
    assert mode in WHOLE_VIEW[sensor]
    assert width / height == pytest.approx(mode[0] / mode[1], rel=0.002)
    assert width * height <= (3.1e6 if lean else 12e6)
    assert picture[0, 0].tolist() == [0, 0, 255]


def test_frames_are_fresh_their_buffers_go_back_and_the_mode_is_set_once(rig, opened):
    camera = opened("pi")
    for _ in range(8):
        asked = time.monotonic_ns()
        camera.capture()
        assert rig.owner._flushes[-1] >= asked - 67e6
    camera.tune(Tuning())
    assert rig.owner.camera_config["queue"] is False
    assert rig.owner._configured == 1


@pytest.mark.parametrize(("focus", "held"), [(1.4, 1.4), ("fails", 1.25), ("never ends", 1.25)])
def test_it_focuses_once_and_holds_the_lens(rig, opened, focus, held):
    rig.focus = focus
    assert opened("pi").tune(Tuning()) == Tuning(held, 0)
    assert (rig.owner._controls["AfMode"], rig.owner._controls["LensPosition"]) == (0, held)


def test_a_stored_tuning_is_applied_within_the_cameras_range(rig, opened):
    camera = opened("pi", lens_position=1.11, exposure_value=-0.5)
    assert (rig.owner._controls["LensPosition"], rig.owner._controls["ExposureValue"]) == (1.11, -0.5)
    assert camera.tune(Tuning(250, -20)) == Tuning(15, -8)


def test_opening_waits_for_the_exposure_to_settle(rig, opened):
    opened("pi", lens_position=1)
    assert rig.owner._frames == 11


def test_a_camera_with_no_motor_gets_no_focus_controls(rig, opened):
    rig.model = "imx477"
    assert opened("pi", lens_position=1.4).tune(Tuning()).lens_position is None


@pytest.mark.parametrize(("mains_hz", "mode", "period"), [(0, None, None), (50, 1, 10000), (60, 1, 8333)])
def test_flicker_follows_the_mains(rig, opened, mains_hz, mode, period):
    opened("pi", mains_hz)
    assert (rig.owner._controls.get("AeFlickerMode"), rig.owner._controls.get("AeFlickerPeriod")) == (mode, period)


@pytest.mark.parametrize(
    ("part", "broken", "key"),
    [
        ("model", None, "camera-absent"),
        ("owner", "rpicam-hello", "camera-busy"),
        ("ribbon_loose", True, "camera-silent"),
        ("out_of_memory", True, "camera-memory"),
        ("heap_error", PermissionError(13, "Permission denied"), "camera-forbidden"),
        ("heap_error", RuntimeError("Could not open any dmaHeap device"), "camera-failed"),
    ],
)
def test_a_fault_is_named_leaks_nothing_and_can_be_mended(rig, opened, part, broken, key):
    sound, files, threads = getattr(rig, part), open_files(), set(threading.enumerate())
    setattr(rig, part, broken)
    for _ in range(5):
        assert fault_of(opened, "pi").key == key
    assert open_files() <= files
    assert set(threading.enumerate()) <= threads
    setattr(rig, part, sound)
    assert opened("pi").capture().shape == (1296, 2304, 3)


def test_a_ribbon_that_comes_loose_times_out_and_the_camera_still_closes(rig, opened):
    camera = opened("pi")
    rig.ribbon_loose = True
    assert fault_of(camera.capture).key == "camera-silent"
    camera.close()
    camera.close()
    assert rig.owner is None
    rig.ribbon_loose = False
    assert opened("pi").capture().any()


def test_a_driver_that_hangs_gets_one_thread_and_is_picked_up_when_it_returns(rig, opened):
    camera = Supervised(pi.PiCamera(), Tuning(), Limits(capture=0.05, close=0.05))
    rig.kernel.clear()
    assert fault_of(camera.capture).key == "camera-hung"
    camera.close()
    threads = set(threading.enumerate())
    for _ in range(20):
        assert fault_of(opened, "auto").key == "camera-hung"
    assert set(threading.enumerate()) <= threads
    assert supervised._closing["pi"].daemon
    rig.kernel.set()
    supervised._closing["pi"].join(30)
    assert opened("auto").capture().any()


def test_picamera2_is_kept_from_closing_at_exit_where_it_could_hang(rig, opened, monkeypatch):
    at_exit = []
    monkeypatch.setattr("atexit.register", at_exit.append)
    monkeypatch.setattr("atexit.unregister", lambda hook: at_exit.remove(hook) if hook in at_exit else None)
    opened("pi")
    assert rig.owner.close not in at_exit


def test_a_webcam_in_libcameras_list_is_no_pi_camera(rig, opened):
    rig.model, rig.webcam_listed = None, True
    assert fault_of(opened, "pi").key == "camera-absent"


def test_a_camera_hidden_by_permissions_is_not_called_absent(rig, opened, tmp_path, monkeypatch):
    rig.model = None
    (tmp_path / "media0").touch()
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    assert fault_of(opened, "pi").key == "camera-forbidden"


def test_the_wrong_numpy_is_not_called_a_missing_camera(opened, tmp_path, monkeypatch):
    (tmp_path / "picamera2.py").write_text("raise ValueError('numpy.dtype size changed')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "picamera2")
    importlib.invalidate_caches()
    assert say(fault_of(opened, "auto")) == "picamera2 does not load: numpy.dtype size changed"


@pytest.mark.parametrize(("board", "key"), [(None, "camera-absent"), ("Raspberry Pi 5", "camera-library")])
def test_picamera2_is_missed_only_on_a_pi(opened, monkeypatch, board, key):
    monkeypatch.setattr(pi, "board", lambda: board)
    assert fault_of(opened, "pi").key == key


def test_auto_prefers_the_pi_camera_and_takes_a_webcam_only_without_one(rig, usb, opened):
    assert opened("auto").optics.name == "Camera Module 3"
    assert fault_of(opened, "auto").key == "camera-busy"
    rig.model = None
    assert opened("auto").optics.name == "Acme_Cam"


@pytest.mark.parametrize("profile", known_profiles().values(), ids=known_profiles())
def test_every_profile_gives_a_readable_die_from_90_cm(profile):
    across_mm = 2 * 900 * math.tan(math.radians(profile.optics.view_degrees[0] / 2))
    assert 14 * profile.mode.picture[0] / across_mm >= 24
