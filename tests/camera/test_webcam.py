import fcntl
import os
import struct
import sys

import cv2
import pytest

from tabletop.camera import webcam
from tabletop.camera.base import Tuning
from tests.camera.faults import fault_of


def test_it_asks_for_mjpg_before_the_size(usb, opened, tmp_path):
    opened("webcam")
    assert usb.opened == [(str(tmp_path / "video4"), cv2.CAP_V4L2)]
    assert list(usb.settings)[:3] == [cv2.CAP_PROP_FOURCC, cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT]
    assert usb.settings[cv2.CAP_PROP_FOURCC] == int.from_bytes(b"MJPG", "little")


def test_old_frames_are_drained_undecoded_between_captures(usb, opened):
    camera = opened("webcam")
    decoded, usb.shade = usb.decoded, 200
    usb.waiting.extend([10] * 4)
    assert usb.drained.wait(30)
    assert camera.capture()[0, 0, 0] == 200
    assert usb.decoded == decoded + 1


def test_a_damaged_frame_is_passed_over(usb, opened):
    camera = opened("webcam")
    usb.damaged_frames = 2
    assert camera.capture().shape == (72, 128, 3)
    usb.damaged_frames = 3
    assert fault_of(camera.capture).key == "camera-silent"


def test_an_unplugged_webcam_is_found_again_under_another_number(usb, opened, tmp_path):
    camera, link = opened("webcam"), webcam.LINKS / "usb-Acme_Cam-video-index0"
    usb.present = False
    link.unlink()
    assert fault_of(camera.capture).key == "camera-unplugged"
    camera.close()
    assert usb.released == 1
    assert fault_of(opened, "webcam").key == "camera-absent"
    usb.present = True
    (tmp_path / "video7").touch()
    link.symlink_to(tmp_path / "video7")
    opened("webcam").capture()
    assert usb.opened[-1][0] == str(tmp_path / "video7")


def test_busy_forbidden_and_absent_are_told_apart(usb, opened, monkeypatch):
    usb.busy = True
    assert fault_of(opened, "auto").key == "camera-busy"
    assert usb.released == 1
    assert fault_of(opened, "webcam:1").key == "camera-absent"
    assert fault_of(opened, "/dev/v4l/by-id/no-such-camera").key == "camera-absent"
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    assert fault_of(opened, "webcam").key == "camera-forbidden"


@pytest.mark.parametrize(("platform", "backend"), [("darwin", cv2.CAP_AVFOUNDATION), ("win32", cv2.CAP_MSMF)])
def test_other_systems_open_by_number(usb, opened, monkeypatch, platform, backend):
    monkeypatch.setattr(sys, "platform", platform)
    assert opened("webcam:2", 50).capture().shape == (72, 128, 3)
    assert usb.opened == [(2, backend)]
    usb.present = False
    assert fault_of(opened, "auto").key == "camera-absent"


@pytest.mark.parametrize(
    ("motor", "reports_focus", "held", "automatic"),
    [(True, True, 40, 0), (True, False, None, 1), (False, True, None, None)],
)
def test_focus_is_held_only_where_holding_keeps_it_sharp(usb, opened, motor, reports_focus, held, automatic):
    usb.motor, usb.reports_focus = motor, reports_focus
    assert opened("webcam").tune(Tuning(exposure_value=1)) == Tuning(held, 0)
    assert usb.settings.get(cv2.CAP_PROP_AUTOFOCUS) == automatic


def test_a_stored_focus_and_the_mains_are_applied(usb, opened, monkeypatch):
    controls = []
    monkeypatch.setattr(fcntl, "ioctl", lambda file, request, control: controls.append(struct.unpack("Ii", control)))
    opened("webcam", 60, lens_position=35)
    assert (usb.lens, controls) == (35, [(0x00980918, 2)])
