"""Each test runs on a stand-in for cv2.VideoCapture, and the last runs them all again on OpenCV's real driver."""

import fcntl
import math
import os
import shutil
import struct
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import cv2
import pytest

from tabletop.camera import webcam
from tabletop.camera.base import Tuning
from tabletop.text import say
from tests.camera import v4l2
from tests.camera.fake_webcam import AUTOMATIC, MANUAL, METERED, MJPG, SHARP_AT, YUYV, plug_in
from tests.camera.faults import fault_of

HD, QHD, UHD = (1920, 1080), (2560, 1440), (3840, 2160)
stand_in_only = pytest.mark.skipif(bool(v4l2.SHIM), reason="OpenCV here has only Linux's driver")


@pytest.fixture
def driver(usb):
    """Without the thread that drains it, so that the webcam's clock moves only when a test takes a frame."""
    with closing(webcam.Webcam(webcam.find_webcam(0), mains_hz=50)) as driver:
        driver.open()
        yield driver


def stops_from_metering(picture):
    return math.log2((picture[100, 200, 1] / 255) ** 2.2 / METERED)


@pytest.mark.parametrize(
    ("sizes", "chosen", "calibrated", "expected"),
    [
        (((640, 480), HD), None, None, HD),
        ((HD, QHD, UHD), None, None, QHD),
        ((HD, UHD), None, None, UHD),
        ((HD, UHD), None, HD, HD),
        ((HD, QHD, UHD), UHD, HD, UHD),
    ],
)
def test_the_size_is_the_owners_then_the_calibrations_then_the_least_that_is_enough(
    usb, opened, sizes, chosen, calibrated, expected
):
    usb.sizes = sizes
    camera = opened("webcam", size=chosen, picture_size=calibrated, autofocus=True)
    assert (camera.capture().shape[1::-1], usb.fourcc, usb.starts, camera.remarks()) == (expected, MJPG, 1, [])


def test_calibrating_again_finds_the_larger_size(usb, driver):
    usb.sizes, usb.motor = (HD, UHD), False
    assert driver.tune(Tuning(picture_size=HD)).picture_size == HD
    assert driver.tune(Tuning()).picture_size == UHD
    assert driver.tune(Tuning(picture_size=UHD)).picture_size == UHD
    assert usb.starts == 2


def test_a_size_or_a_format_that_it_lacks_is_remarked_on(usb, opened):
    usb.formats = (YUYV,)
    camera = opened("webcam", size=UHD)
    assert camera.capture().shape == (180, 320, 3)
    assert [remark.key for remark in camera.remarks()] == ["camera-other-size", "camera-uncompressed"]
    assert "gives 320x180" in say(camera.remarks()[0])


@pytest.mark.parametrize("fps", [2, 5, 30])
def test_a_slow_webcam_opens_in_time(usb, driver, fps):
    usb.fps, usb.reports_focus, usb.waking_s = fps, False, 2.5
    assert driver.tune(Tuning(exposure_value=-1)).exposure_value == -1
    assert usb.now < driver.limits.tune * 0.7


def test_old_frames_are_drained_between_captures(usb, opened):
    camera = opened("webcam")
    usb.waiting.extend([10] * 4)
    assert usb.drained.wait(30)
    assert camera.capture()[100, 200, 1] > 100


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) * 3 // 4],
        lambda data: data[:-60],
        lambda data: data[:-400] + bytes(400),
        lambda data: data[:-400] + data[-2:],
        lambda data: data[:100],
        lambda data: bytes(len(data)),
    ],
    ids=["cut", "barely cut", "padded", "middle lost", "header only", "blank"],
)
def test_a_cut_off_frame_is_passed_over(usb, driver, damage):
    driver.tune(Tuning(autofocus=True))
    whole = driver.capture()
    usb.damage.extend([damage] * 5)
    assert (driver.capture() == whole).all()
    assert [say(remark) for remark in driver.remarks()] == ["5 frames arrived cut off."]
    usb.damage.extend([damage] * 100)
    assert fault_of(driver.capture).key == "camera-cut-off"


@pytest.mark.parametrize("quirk", [lambda data: data[:-2], lambda data: data + bytes(999)], ids=["no end", "padded"])
def test_a_whole_frame_is_taken_however_it_ends(usb, driver, quirk):
    driver.tune(Tuning(autofocus=True))
    usb.damage.append(quirk)
    assert (driver.capture() == driver.capture()).all()
    assert driver.remarks() == []


@pytest.mark.parametrize("between_captures", [False, True])
def test_a_stall_is_over_within_five_seconds_with_focus_and_exposure_as_they_were(usb, driver, between_captures):
    usb.waking_s = 1.5
    driver.tune(Tuning(SHARP_AT, -1))
    before, controls, began = driver.capture(), dict(usb.controls), usb.now
    usb.stalled = True
    usb.controls |= {cv2.CAP_PROP_AUTOFOCUS: 1, cv2.CAP_PROP_AUTO_EXPOSURE: AUTOMATIC, cv2.CAP_PROP_EXPOSURE: 250}
    if between_captures:
        driver.idle()
    after = driver.capture()
    assert usb.now - began <= 5
    assert (usb.controls, [remark.key for remark in driver.remarks()]) == (controls, ["camera-stalled"])
    assert (after == before).all()


def test_a_webcam_that_stays_silent_is_named_within_a_captures_limit(usb, driver):
    driver.tune(Tuning())
    usb.dead, began = True, usb.now
    driver.idle()
    assert fault_of(driver.capture).key == "camera-silent"
    assert usb.now - began < driver.limits.capture


def test_an_unplugged_webcam_is_found_again_under_another_number(usb, opened, tmp_path):
    camera = opened("webcam")
    (webcam.LINKS / "usb-Acme_Cam-video-index0").unlink()
    usb.present = False
    assert fault_of(camera.capture).key == "camera-unplugged"
    camera.close()
    assert fault_of(opened, "webcam").key == "camera-absent"
    usb.present = True
    (tmp_path / "video4").unlink()
    plug_in(webcam.LINKS, tmp_path / "video7")
    assert opened("webcam").capture().shape == (180, 320, 3)


def test_busy_forbidden_and_absent_are_told_apart(usb, opened, monkeypatch):
    usb.busy = True
    assert fault_of(opened, "auto").key == "camera-busy"
    assert fault_of(opened, "webcam:1").key == "camera-absent"
    assert fault_of(opened, "/dev/v4l/by-id/no-such-camera").key == "camera-absent"
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    assert fault_of(opened, "webcam").key == "camera-forbidden"


@stand_in_only
@pytest.mark.parametrize(("platform", "backend"), [("darwin", cv2.CAP_AVFOUNDATION), ("win32", cv2.CAP_MSMF)])
def test_other_systems_open_by_number_and_keep_their_own_metering(usb, opened, monkeypatch, platform, backend):
    monkeypatch.setattr(sys, "platform", platform)
    camera = opened("webcam:2", 50)
    assert (camera.capture().shape, usb.opened) == ((180, 320, 3), [(2, backend)])
    assert camera.tune(Tuning(exposure_value=1)).exposure_value == 0
    usb.present = False
    assert fault_of(opened, "auto").key == "camera-absent"


@pytest.mark.parametrize(
    ("motor", "reports_focus", "held"), [(True, True, SHARP_AT), (True, False, None), (False, True, None)]
)
def test_focus_is_held_only_where_that_keeps_it_sharp_and_is_tried_once(usb, driver, motor, reports_focus, held):
    usb.motor, usb.reports_focus = motor, reports_focus
    found = driver.tune(Tuning())
    assert (found.lens_position, found.autofocus) == (held, held is None)
    began = usb.now
    assert driver.tune(found) == found
    assert (usb.now - began < 1, usb.controls[cv2.CAP_PROP_AUTOFOCUS]) == (True, held is None)


def test_a_stored_focus_and_the_mains_are_applied(usb, opened, monkeypatch):
    controls = []
    monkeypatch.setattr(fcntl, "ioctl", lambda file, request, control: controls.append(struct.unpack("Ii", control)))
    opened("webcam", 60, lens_position=35)
    assert (usb.controls[cv2.CAP_PROP_FOCUS], controls) == (35, [(0x00980918, 2)])


@pytest.mark.parametrize(("light", "stops"), [(1, -0.7), (1, 1), (20, -2), (0.3, -1), (0.5, 1.5)])
def test_exposure_is_moved_by_so_many_stops_and_free_of_flicker(usb, driver, light, stops):
    usb.light = light
    assert driver.tune(Tuning(exposure_value=stops)).exposure_value == stops
    assert stops_from_metering(driver.capture()) == pytest.approx(stops, abs=0.45)
    ticks = usb.controls[cv2.CAP_PROP_EXPOSURE]
    assert ticks < 100 or ticks % 100 == 0
    driver.close()
    assert usb.controls[cv2.CAP_PROP_AUTO_EXPOSURE] == AUTOMATIC


@pytest.mark.parametrize(("light", "mode", "stops"), [(4, MANUAL, -1), (0.25, MANUAL, -1), (0.005, AUTOMATIC, 0)])
def test_exposure_follows_the_rooms_light_until_only_the_webcams_gain_can(usb, driver, light, mode, stops):
    driver.tune(Tuning(exposure_value=-1))
    usb.light, began = light, usb.now
    while usb.now < began + 10:
        picture = driver.capture()
    assert usb.controls[cv2.CAP_PROP_AUTO_EXPOSURE] == mode
    assert stops_from_metering(picture) == pytest.approx(stops, abs=0.45)


@pytest.mark.parametrize(("exposable", "light"), [(False, 1), (True, 0.02)])
def test_a_webcam_that_does_no_better_by_hand_keeps_its_own_metering(usb, driver, exposable, light):
    usb.exposable, usb.light = exposable, light
    assert driver.tune(Tuning(exposure_value=1)).exposure_value == 0
    assert stops_from_metering(driver.capture()) == pytest.approx(0, abs=0.1)


def test_a_webcam_whose_automatic_exposure_is_mode_0_is_compensated_and_handed_back(usb, driver):
    usb.exposure_modes, usb.controls[cv2.CAP_PROP_AUTO_EXPOSURE] = (0, MANUAL), 0
    assert driver.tune(Tuning(exposure_value=-1)).exposure_value == -1
    assert (stops_from_metering(driver.capture()), driver.remarks()) == (pytest.approx(-1, abs=0.45), [])
    driver.close()
    assert usb.controls[cv2.CAP_PROP_AUTO_EXPOSURE] == 0


@pytest.mark.parametrize("modes", [(MANUAL,), (AUTOMATIC,)])
def test_a_webcam_with_one_exposure_mode_is_left_alone_and_remarked_on(usb, driver, modes):
    usb.exposure_modes = modes
    assert driver.tune(Tuning(exposure_value=-1)).exposure_value == 0
    assert usb.controls[cv2.CAP_PROP_AUTO_EXPOSURE] == AUTOMATIC
    assert "exposure cannot be set" in say(driver.remarks()[0])


@stand_in_only
@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="it needs Linux and a C compiler")
def test_all_of_this_holds_on_opencvs_own_driver(tmp_path):
    shim = tmp_path / "v4l2_shim.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", shim, Path(__file__).with_name("v4l2_shim.c")], check=True)
    ran = subprocess.run(
        [sys.executable, "-m", "pytest", "-qx", "-p", "no:cacheprovider", "--basetemp", tmp_path / "again", __file__],
        env={**os.environ, "LD_PRELOAD": str(shim), "V4L2_SHIM": str(shim)},
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, " 3 skipped" in ran.stdout) == (0, True), ran.stdout + ran.stderr
