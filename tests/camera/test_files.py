import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from tabletop.cli import app
from tabletop.text.wording import say
from tests.camera.faults import fault_of


def write(path, shade):
    path.write_bytes(cv2.imencode(".png", np.full((4, 4, 3), shade, np.uint8))[1].tobytes())


def shades(camera, count):
    return [camera.capture()[0, 0, 0] for _ in range(count)]


def test_a_folder_goes_round_in_natural_order(opened, tmp_path):
    for name, shade in {"Round 10.PNG": 4, "round 2.png": 2, "round 2b.png": 3, "1.png": 1, "._1.png": 99}.items():
        write(tmp_path / name, shade)
    (tmp_path / "notes.txt").touch()
    (tmp_path / "folder.jpg").mkdir()
    camera = opened(tmp_path)
    assert camera.stills
    assert shades(camera, 6) == [1, 2, 3, 4, 1, 2]


def test_one_picture_is_read_anew_each_time_wherever_the_program_moves(opened, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "table.png", 1)
    camera = opened("table.png")
    monkeypatch.chdir("/")  # as importing lgpio does
    assert shades(camera, 1) == [1]
    write(tmp_path / "table.png", 2)
    assert shades(camera, 1) == [2]


def test_a_bad_file_is_passed_over_and_named_when_there_is_no_other(opened, tmp_path, caplog):
    (tmp_path / "1.jpg").touch()
    assert say(fault_of(opened(tmp_path).capture), "es") == "1.jpg no se puede leer como foto."
    write(tmp_path / "2.png", 2)
    assert shades(opened(tmp_path), 2) == [2, 2]
    assert "1.jpg is empty" in caplog.text


@pytest.mark.parametrize("source", ["", "picam", "webcam:x", "webcam:-1", "no/such/folder", "~nobody-at-all/x"])
def test_an_unknown_source_is_named(opened, source):
    assert fault_of(opened, source).key == "camera-unknown"


def test_an_empty_folder_is_named(opened, tmp_path):
    assert say(fault_of(opened, tmp_path)) == f"No pictures in {tmp_path.name}."


@pytest.mark.parametrize("given", ["Round.MP4", "."])
@pytest.mark.parametrize("command", ["play", "calibrate"])
def test_a_video_is_refused_at_once_with_what_does_take_one(opened, tmp_path, command, given):
    (tmp_path / "Round.MP4").touch()
    assert say(fault_of(opened, tmp_path / given)) == "Round.MP4 is a video, not a camera."
    ran = CliRunner().invoke(app, [command, "--camera", str(tmp_path / given)])
    assert (ran.exit_code, "is a video" in ran.output, "replay" in ran.output) == (2, True, True)
