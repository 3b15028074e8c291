import os
import sys
import threading
import tomllib
from collections import deque
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from packaging.requirements import Requirement
from typer.testing import CliRunner

from tabletop.calibration.file import Calibration, save_calibration
from tabletop.camera import pi, webcam
from tabletop.cli import app
from tabletop.doctor import camera, examine, sound, system
from tabletop.reveal.layout import Layout
from tabletop.settings.file import parse_settings
from tabletop.storage.places import Places
from tabletop.system.hardware_claim import HardwareClaim, borrow_hardware
from tabletop.text.wording import catalogue
from tabletop.voice import SpeechError
from tabletop.voice.speaker import Outlet
from tests.camera.fake_picamera2 import Rig
from tests.camera.fake_webcam import YUYV, connected

DEPENDENCIES = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]["dependencies"]
RUNNING = {"LoadState": "loaded", "ActiveState": "active", "UnitFileState": "enabled", "NRestarts": "0"}


@pytest.fixture(autouse=True)
def answers(monkeypatch, tmp_path):
    """What each system program prints. No test reaches this machine's own service, camera or speaker."""
    answers = {}
    monkeypatch.setattr(system, "_output", lambda program, *_: answers.get(program, ""))
    monkeypatch.setattr(sound, "say_test_line", lambda settings: "espeak-ng")
    monkeypatch.setattr(sound, "outlet", lambda card: Outlet("aplay"))
    monkeypatch.setattr("tabletop.doctor.board", lambda: None)
    monkeypatch.setattr(webcam, "LINKS", tmp_path / "by-id")
    monkeypatch.setattr(pi, "DEVICES", tmp_path)
    monkeypatch.setattr(camera, "_SLOWEST_FPS", 0)  # or a busy machine would make every camera slow
    return answers


@pytest.fixture(autouse=True)
def rig(monkeypatch):
    rig = Rig()
    monkeypatch.setitem(sys.modules, "picamera2", rig.module())
    return rig


def worst(findings):
    findings = list(findings)
    assert all(finding.remedy for finding in findings if finding.level in ("warn", "fail"))
    finding = max(findings, key=lambda finding: ["skip", "ok", "warn", "fail"].index(finding.level))
    return f"{finding.level} {finding.said} {finding.remedy}"


def test_a_sound_box_passes_and_every_part_is_named():
    run = CliRunner().invoke(app, ["doctor"])
    assert run.exit_code == 0, run.output
    parts = {line[6:19].strip() for line in run.output.splitlines()}
    assert parts >= {"camera", "pins", "display", "sound", "model", "disk", "power", "service"}
    assert "Camera Module 3, 2304x1296" in run.output


def test_faults_do_not_stop_the_checks_after_them(places, rig, monkeypatch):
    places.root.mkdir()
    places.settings.write_text("[buttons]\nok = 2")
    monkeypatch.setattr(camera, "Reader", lambda: 1 / 0)
    rig.ribbon_loose = True
    run = CliRunner().invoke(app, ["doctor"])
    assert run.exit_code == 1
    assert [line.split()[1] for line in run.output.splitlines() if line[:4] == "fail"] == [
        "settings",
        "model",
        "camera",
    ]
    assert "ok    sound" in run.output


def test_it_borrows_the_camera_from_a_running_game_and_gives_it_back(places, rig):
    claim, done = HardwareClaim(places), threading.Event()
    assert claim.take()
    rig.owner = "the game"

    def game():
        while not claim.wanted() and not done.wait(0.02):
            pass
        rig.owner = None
        claim.release()

    threading.Thread(target=game).start()
    levels = {finding.part: finding.level for finding in examine(places, places.settings, None, None)}
    done.set()
    assert levels["camera"] == "ok"
    assert rig.owner is None
    assert claim.take()
    claim.release()


def test_a_second_doctor_leaves_the_hardware_alone(places, rig):
    with borrow_hardware(places):
        assert "Another" in worst(examine(places, places.settings, None, None))
    assert not rig.cameras


def test_breaking_off_the_walk_ends_it_and_frees_the_hardware(places):
    run = CliRunner().invoke(app, ["doctor", "--walk"], input="")
    assert run.exit_code == 130
    assert "check itself" not in run.output
    assert not HardwareClaim(places).wanted()


def test_every_camera_fault_has_a_remedy():
    source = "".join(path.read_text() for path in Path(pi.__file__).parent.glob("*.py"))
    assert {key for key in catalogue() if key.startswith("camera-") and f'"{key}"' in source} == set(
        camera._CAMERA_REMEDIES
    )


@pytest.mark.parametrize(
    ("size", "expected"), [(None, "warn The table is not"), ((640, 480), "fail It was made"), ((2304, 1296), "ok")]
)
def test_the_calibration_must_be_this_camera_s(places, size, expected):
    if size:
        save_calibration(places.calibration, Calibration(Layout(die_px=30), picture_size=size))
    assert worst(camera.camera("pi", parse_settings(""), places)).startswith(expected)


def test_a_covered_lens_and_a_damaged_calibration_are_noticed(places, rig):
    places.root.mkdir()
    places.calibration.write_text("{")
    rig.scene = lambda width, height: np.zeros((height, width, 3), np.uint8)
    damaged, black = camera.camera("pi", parse_settings(""), places)
    assert (damaged.level, black.level) == ("fail", "warn")
    assert "Uncover the lens" in black.remedy


@pytest.mark.parametrize(
    ("written", "fault", "expected"),
    [
        ("", {"fps": 5}, "ok Acme_Cam, 320x180"),
        ("", {"damage": deque([lambda data: data[:700]] * 9999)}, "fail The camera's pictures arrive cut off"),
        ("", {"damage": deque([lambda data: data[:700]] * 60)}, "arrived cut off. They are passed over"),
        ("", {"dead": True}, "fail No picture from the camera"),
        ("", {"formats": (YUYV,)}, "warn The webcam has no MJPG"),
        ('camera.size = "3840x2160"', {}, "warn The webcam lacks the size in the settings, and gives 320x180"),
    ],
)
def test_a_webcams_faults_are_named(places, monkeypatch, tmp_path, written, fault, expected):
    with connected(monkeypatch, tmp_path) as usb:
        vars(usb).update(fault)
        found = list(camera.camera("webcam", parse_settings(written), places))
    assert expected in worst(finding for finding in found if finding.part == "camera")


def test_a_slow_camera_is_named(places, monkeypatch):
    monkeypatch.setattr(camera, "_SLOWEST_FPS", float("inf"))
    assert "frames a second. Add light" in worst(camera.camera("pi", parse_settings(""), places))


def test_a_video_and_a_crashing_onnxruntime_are_named(places, monkeypatch, tmp_path):
    (tmp_path / "game.mov").touch()
    assert "is a video" in worst(camera.camera(str(tmp_path / "game.mov"), parse_settings(""), places))
    monkeypatch.setattr(camera, "version", lambda package: "1.21.0")
    assert worst(camera.model()).startswith("fail onnxruntime 1.21.0 crashes")
    (wanted,) = (Requirement(line) for line in DEPENDENCIES if line.startswith("onnxruntime>="))
    assert ("1.21.0" in wanted.specifier, "1.21.1" in wanted.specifier) == (False, True)


@pytest.mark.parametrize(("loose", "said"), [(False, "Passed over."), (True, "Mend the faults above")])
def test_the_walk_ends_with_a_first_round_once_the_parts_work(rig, loose, said):
    rig.ribbon_loose = loose
    run = CliRunner().invoke(app, ["doctor", "--walk"], input="y\nn\n")
    assert f"skip  first round  {said}" in run.output


def test_a_model_that_misreads_fails(monkeypatch):
    monkeypatch.setattr(camera, "Reader", lambda: SimpleNamespace(read=lambda *_: []))
    assert worst(camera.model()).startswith("fail It read []")


@pytest.mark.parametrize(("written", "level"), [("", "warn"), ('card = "Device"', "fail"), ('engine = "off"', "skip")])
def test_silence_fails_only_where_a_voice_was_asked_for(monkeypatch, written, level):
    def mute(settings):
        raise SpeechError("aplay failed.")

    monkeypatch.setattr(sound, "say_test_line", mute)
    assert worst(sound.sound(parse_settings(f"[sound]\n{written}").sound, None)).startswith(level)


@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        ({}, "ok Running"),
        ({"LoadState": "not-found"}, "skip Not installed"),
        ({"ActiveState": "inactive"}, "fail Stopped"),
        ({"ActiveState": "activating"}, "warn Still starting"),
        ({"ActiveState": "activating", "NRestarts": "7"}, "fail It does not stay running"),
        ({"NRestarts": "2"}, "warn Running. Restarts after a crash or a hang: 2"),
        ({"UnitFileState": "disabled"}, "warn It does not start at boot"),
    ],
)
def test_the_service(answers, changed, expected):
    answers["systemctl"] = "".join(f"{key}={value}\n" for key, value in (RUNNING | changed).items())
    assert worst(system.service()).startswith(expected)


def test_the_service_s_user_needs_the_device_groups(answers):
    answers["systemctl"] = "".join(f"{key}={value}\n" for key, value in RUNNING.items())
    answers.update(id="tabletop video i2c audio input\n", getent="it exists")
    assert "not in the group gpio." in worst(system.service())


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("throttled=0x0", "ok"),
        ("throttled=0x50005", "fail The voltage is too low"),
        ("throttled=0x50000", "warn The voltage has been"),
        ("throttled=0xe0008", "warn The Pi has slowed"),
        ("", "warn vcgencmd"),
    ],
)
def test_power(answers, printed, expected):
    answers["vcgencmd"] = printed
    assert worst(system.power("Raspberry Pi 5")).startswith(expected)


@pytest.mark.parametrize(("free", "level"), [(10e6, "fail"), (200e6, "warn"), (9e9, "ok")])
def test_room_on_the_disk(places, monkeypatch, free, level):
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=int(free)))
    assert worst(system.disk(places)).startswith(level)


def test_a_disk_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert "cannot be written" in worst(system.disk(Places(tmp_path / "file" / "state")))


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder to another user")
def test_games_copied_in_by_root_are_noticed_but_its_settings_will_do(places):
    places.root.mkdir()
    os.chown(places.root, 4321, 4321)
    places.root.chmod(0o2770)
    for path in (places.settings, places.journal):
        path.touch()
        path.chmod(0o644)
    assert f"do not share {places.journal}" in worst(system.disk(places))
    places.journal.chmod(0o664)
    assert worst(system.disk(places)).startswith("ok")
