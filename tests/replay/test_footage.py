import json

import cv2
import pytest
from typer.testing import CliRunner

from tabletop.cli import app
from tabletop.sim.habits import Habits
from tabletop.sim.people import People
from tabletop.sim.table import DrawnTable

SIZE = (1152, 896)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A clip with a discard in view, in which the cups come up at 1 s and at 5 s."""
    folder, people = tmp_path_factory.mktemp("clips"), People(DrawnTable(2, 5, SIZE, 30), Habits())
    for player, faces, lifted in zip(people.players, ([4, 4, 2], [1, 6]), (1, 5), strict=True):
        player.deal(faces)
        player.lift(lifted)
    people.players[0].has_lost(4, "beside")
    frames = [people.scene.picture(frame / 5) for frame in range(40)]
    for name, seconds in (("whole.avi", 8), ("cut.avi", 3)):
        video = cv2.VideoWriter(str(folder / name), cv2.VideoWriter.fourcc(*"MJPG"), 5, SIZE)
        for frame in frames[: seconds * 5]:
            video.write(frame)
        video.release()
    (folder / "text.mp4").write_text("not a video")
    (folder / "list.mp4").write_text("ffconcat version 1.0\nfile whole.avi\n")
    return folder


def replay(folder, bid, video):
    return run(folder, f"bid {bid};dudo;video {video} die-px=30")


def run(folder, statements):
    (folder / "game.txt").write_text(f"players Ana, Ben;dice 3 2;{statements}".replace(";", "\n"))
    return json.loads(CliRunner().invoke(app, ["replay", "--json", str(folder / "game.txt")]).stdout)


def test_the_verdict_falls_when_the_last_cup_is_up(folder):
    (settled,) = replay(folder, "3x4", "whole.avi at=0.5")["rounds"]
    assert (settled["count"], settled["player"]) == (3, "Ben")
    assert 5.4 < settled["decided_s"] < 7.5


@pytest.mark.parametrize("at", [7.1, 30])
def test_never_before_the_call(folder, at):
    assert at <= replay(folder, "3x4", f"whole.avi at={at}")["rounds"][0]["decided_s"] < at + 0.5


def test_the_last_frame_ends_the_waiting(folder):
    assert replay(folder, "2x4", "cut.avi at=0.5")["rounds"][0]["decided_s"] <= 2.8
    result = replay(folder, "3x4", "cut.avi at=0.5")
    assert (result["rounds"], result["error"], result["question"][:6]) == ([], None, "3 of 5")


@pytest.mark.parametrize(("name", "cause"), [("gone", "not exist"), ("text", "not a video"), ("list", "playlist")])
def test_a_bad_video_names_its_line_and_cause(folder, name, cause):
    error = replay(folder, "3x4", f"{name}.mp4 at=1")["error"]
    assert error["line"] == 5
    assert cause in error["message"]


@pytest.mark.parametrize(("recount", "loser"), [(3, "Ben"), (4, "Ben"), (2, "Ana")])
def test_a_recount_replaces_only_a_verdict_that_it_contradicts(folder, recount, loser):
    result = run(folder, f"film whole.avi die-px=30 fps=2.5;at 0.2 bid 3x4;at 2 dudo;at 7.9 recount {recount}")
    (settled,) = result["rounds"]
    assert (settled["player"], settled["count"], settled["decided_s"]) == (loser, min(recount, 3), None)
    assert 5.4 < settled["camera"].pop("decided_s") < 7.9
    assert settled["camera"] == {"player": "Ben", "change": -1, "count": 3, "unseen": 0}


def test_a_recount_settles_a_call_that_the_camera_has_only_asked_about(folder):
    (settled,) = run(folder, "film whole.avi die-px=30;at 0.2 bid 3x4;at 0.5 dudo;at 5.2 recount 2")["rounds"]
    assert (settled["player"], settled["camera"]) == ("Ana", None)
    assert 3 < settled["asked_s"] < 5.2


def test_a_call_that_the_record_leaves_open_has_the_rest_of_the_film(folder):
    assert run(folder, "film whole.avi die-px=30;at 6 bid 3x4;dudo")["dice"] == [3, 1]


@pytest.mark.parametrize(
    ("statements", "line", "cause"),
    [
        ("at 1 bid 3x4", 3, "needs a film"),
        ("bid 3x4;film cut.avi", 4, "before the first bid"),
        ("film cut.avi;film cut.avi", 4, "only one"),
        ("film cut.avi;starter Ben", 4, "belongs before"),
        ("film cut.avi;at 0.2 bid 3x4;at 0.1 dudo", 5, "earlier than 0.2"),
        ("film cut.avi;at 0 at 1 dudo", 4, "cannot be read"),
        ("film cut.avi fps=0", 3, "fps takes a number"),
        ("film cut.avi;at 0 recount 2", 4, "call"),
        ("film text.mp4", 3, "not a video"),
        ("bid 3x4;dudo;photo a.jpg seat=3", 5, "seat 3"),
    ],
)
def test_a_wrong_statement_about_a_film_names_its_line_and_cause(folder, statements, line, cause):
    error = run(folder, statements)["error"]
    assert (error["line"], cause in error["message"]) == (line, True), error
