import json
import math
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from tabletop.assets import asset
from tabletop.calibration import mounting
from tabletop.calibration.file import CalibrationError, load_calibration, save_calibration
from tabletop.calibration.measure import calibrate
from tabletop.camera.base import Optics
from tabletop.cli import app
from tabletop.reveal.layout import Drift
from tabletop.sim.still import OPTICS, SetTable
from tabletop.sim.table import DieLook, DrawnTable
from tabletop.text import say
from tabletop.vision import sheet
from tabletop.vision.die import Die

SIZE = (1280, 860)
FOCAL = SIZE[0] / 2 / math.tan(math.radians(OPTICS.view_degrees[0] / 2))


class Spoilt(SetTable):
    def __init__(self, spoil=lambda picture: picture, die_px=28, seed=5, brightness=1, alike=False):
        self.table, self.spoil = DrawnTable(4, seed, SIZE, die_px, alike), spoil
        super().__init__(self.table, brightness)

    def capture(self):
        return self.spoil(super().capture())


def advice(camera, reader):
    found, notes = calibrate(camera, reader)
    assert all(say(note, "es") for note in notes)
    return found, [note.key for note in notes]


def test_a_good_table_is_measured_and_survives_the_file(reader, tmp_path):
    found, keys = advice(Spoilt(), reader)
    assert keys == ["calibrate-found", "calibrate-good"]
    assert found.layout.die_px == pytest.approx(28, rel=0.08)
    save_calibration(tmp_path / "c.json", found)
    assert load_calibration(tmp_path / "c.json") == found


def test_small_dice_get_a_height_and_nothing_is_saved(reader):
    found, notes = calibrate(Spoilt(die_px=17), reader)
    assert found is None
    assert " px: lower the camera to about " in say(notes[1])


def glare(picture):
    return cv2.circle(picture, (1000, 130), 80, (255, 255, 255), -1)


@pytest.mark.parametrize(
    ("camera", "key"),
    [
        (lambda: Spoilt(brightness=0.05), "too-dark"),
        (lambda: Spoilt(glare), "glare"),
        (lambda: Spoilt(lambda picture: picture * 0 + 120), "calibrate-no-dice"),
        (lambda: Spoilt(lambda picture: np.roll(picture, 130, 0)), "seat-cropped-move"),
    ],
)
def test_each_fault_is_named(reader, camera, key):
    assert key in advice(camera(), reader)[1]


@pytest.mark.parametrize("seed", [4, 5, 6])
@pytest.mark.parametrize(("blur", "named"), [(1.2, False), (2.4, True)])
def test_poor_focus_is_named_and_slight_softness_is_not(reader, seed, blur, named):
    camera = Spoilt(lambda picture: cv2.GaussianBlur(picture, (0, 0), blur), die_px=36, seed=seed)
    assert ("out-of-focus" in advice(camera, reader)[1]) == named


@pytest.mark.parametrize(("brightness", "way"), [(0.3, 1), (1.6, -1)])
def test_exposure_is_set_for_the_dice(reader, brightness, way):
    found, keys = advice(Spoilt(brightness=brightness, alike=True), reader)
    assert found.tuning.exposure_value * way > 0
    assert "calibrate-good" in keys


def test_a_pile_marks_the_discard_zone(reader):
    camera = Spoilt()
    table = camera.table
    dice = [(DieLook(0, 3, 1), at) for at in (*table.seats, *(table.middle + np.array([n * 42, 0]) for n in range(3)))]
    camera.spoil = lambda picture: table.draw(dice)
    found, keys = advice(camera, reader)
    assert "calibrate-discard-zone" in keys
    assert [found.layout.admits(Die(*at, 28, (1,)), SIZE[::-1]) for _, at in dice] == [True] * 4 + [False] * 3


def test_a_knocked_camera_takes_the_zones_with_it(reader):
    camera = Spoilt(seed=2)
    layout = replace(advice(camera, reader)[0].layout, discard_zone=(0.45, 0.45, 0.55, 0.55))
    drift = layout.drift(np.roll(camera.capture(), 150, 1) // 2, Drift())
    assert drift.dx == pytest.approx(150 / SIZE[0], abs=0.01)
    assert drift.far
    assert not layout.admits(Die(SIZE[0] / 2 + 150, SIZE[1] / 2, 28, (1,)), SIZE[::-1], drift)


@given(st.lists(st.tuples(st.integers(60, 1220), st.integers(60, 800)), min_size=2, max_size=6), st.integers(10, 23))
def test_an_advised_height_crops_no_seat_and_makes_the_dice_large_enough(places, die_px):
    notes = mounting.advice([Die(x, y, die_px, (1,)) for x, y in places], SIZE, OPTICS, None)
    remedy, places, middle = dict(notes[0].details)["remedy"], np.array(places), np.array(SIZE) / 2
    if remedy.key == "sit-closer":
        return
    if remedy.key == "centre-then":
        remedy, middle = dict(remedy.details)["then"], (places.min(0) + places.max(0)) / 2
    zoom = FOCAL * mounting.USUAL_DIE_CM / die_px / dict(remedy.details)["cm"]
    assert ((np.abs(places - middle) + mounting.CUP_REACH * die_px) * zoom <= np.array(SIZE) / 2 + 1e-6).all()
    assert die_px * zoom > mounting.SMALLEST_PX - 0.6


def test_an_unknown_lens_gets_a_share_of_its_height():
    dice = [Die(500, 400, 15, (1,)), Die(700, 450, 15, (1,))]
    assert "by about 50%" in say(mounting.advice(dice, SIZE, Optics("webcam"), None)[0])


@pytest.mark.parametrize("degrees", [0, 20])
def test_the_sheet_measures_tilt_and_coverage(degrees):
    page = np.full((28 * 20, 21 * 20, 3), 240, np.uint8)
    for x, y, side in sheet.black_squares():
        page[round(y * 20) : round((y + side) * 20), round(x * 20) : round((x + side) * 20)] = 10
    turn, _ = cv2.Rodrigues(np.array([math.radians(degrees), 0, 0]))
    lens = np.array([[FOCAL, 0, SIZE[0] / 2], [0, FOCAL, SIZE[1] / 2], [0, 0, 1]])
    pose = np.column_stack([turn[:, 0] / 20, turn[:, 1] / 20, turn @ (-10.5, -14, 0) + (0, 0, 70)])
    found = sheet.find_sheet(cv2.warpPerspective(page, lens @ pose, SIZE, borderValue=(60, 90, 40)))
    assert found.tilt(FOCAL, SIZE) == pytest.approx(degrees, abs=2)
    assert found.coverage_cm(SIZE)[0] == pytest.approx(70 * SIZE[0] / FOCAL, rel=0.03)
    assert sheet.find_sheet(Spoilt().capture()) is None


def test_the_printable_sheet_is_current():
    assert asset("calibration", "sheet.svg").read_text().strip() == sheet.svg()


def test_the_command_saves_and_remembers_the_emblem(places, tmp_path):
    cv2.imwrite(str(tmp_path / "table.png"), Spoilt().capture())
    for options in (["--emblem", "6"], []):
        result = CliRunner().invoke(app, ["calibrate", "--camera", str(tmp_path / "table.png"), *options])
        assert "Found 4 seats" in result.stdout
        assert load_calibration(places.calibration).layout.emblem == 6


def test_a_version_1_file_opens_whole():
    found = load_calibration(Path(__file__).parents[1] / "fixtures" / "v1" / "calibration.json")
    layout = found.layout
    assert (layout.die_px, layout.emblem, layout.discard_zone) == (36.5, 6, (0.4, 0.4, 0.6, 0.6))
    assert (layout.play_area, len(layout.reference)) == ((0.1, 0.05, 0.9, 0.95), 192 * 128)
    assert (found.picture_size, found.tuning.lens_position, found.tuning.exposure_value) == ((2304, 1296), 1.25, -0.7)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{", "damaged"), ("[]", "damaged"), (json.dumps({"version": 2}), "newer"), ("[" * 9999, "damaged")],
)
def test_a_bad_file_names_its_cause(tmp_path, text, cause):
    (tmp_path / "c.json").write_text(text)
    with pytest.raises(CalibrationError, match=cause):
        load_calibration(tmp_path / "c.json")
