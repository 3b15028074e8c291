import json

import cv2
import pytest
from typer.testing import CliRunner

from tabletop.cli import app
from tabletop.sim.stage import Stage
from tabletop.sim.table import DrawnTable

SIZE = (960, 960)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A clip with a discard in view, in which the cups come up at 1 s and at 5 s."""
    folder, stage = tmp_path_factory.mktemp("clips"), Stage(DrawnTable(2, 5, SIZE, 30))
    stage.deal([[4, 4, 2], [1, 6]])
    stage.discard(0, 4)
    stage.lift(0, 1)
    stage.lift(1, 5)
    for name, seconds in (("whole.avi", 8), ("cut.avi", 3)):
        video = cv2.VideoWriter(str(folder / name), cv2.VideoWriter.fourcc(*"MJPG"), 5, SIZE)
        for frame in range(seconds * 5):
            video.write(stage.picture(frame / 5))
        video.release()
    (folder / "text.mp4").write_text("not a video")
    (folder / "list.mp4").write_text("ffconcat version 1.0\nfile whole.avi\n")
    return folder


def replay(folder, bid, video):
    (folder / "game.txt").write_text(f"players Ana, Ben\ndice 3 2\nbid {bid}\ndudo\nvideo {video} die-px=30\n")
    return json.loads(CliRunner().invoke(app, ["replay", "--json", str(folder / "game.txt")]).stdout)


def test_the_verdict_falls_when_the_last_cup_is_up(folder):
    (settled,) = replay(folder, "3x4", "whole.avi at=0.5")["rounds"]
    assert (settled["count"], settled["player"]) == (3, "Ben")
    assert 5.4 < settled["decided_s"] < 7


@pytest.mark.parametrize("at", [7.1, 30])
def test_never_before_the_call(folder, at):
    assert at <= replay(folder, "3x4", f"whole.avi at={at}")["rounds"][0]["decided_s"] < at + 0.3


def test_the_last_frame_ends_the_waiting(folder):
    assert replay(folder, "2x4", "cut.avi at=0.5")["rounds"][0]["decided_s"] == pytest.approx(2.8)
    result = replay(folder, "3x4", "cut.avi at=0.5")
    assert (result["rounds"], result["error"], result["question"][:6]) == ([], None, "3 of 5")


@pytest.mark.parametrize(("name", "cause"), [("gone", "not exist"), ("text", "not a video"), ("list", "playlist")])
def test_a_bad_video_names_its_line_and_cause(folder, name, cause):
    error = replay(folder, "3x4", f"{name}.mp4 at=1")["error"]
    assert error["line"] == 5
    assert cause in error["message"]
