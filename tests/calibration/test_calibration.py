from dataclasses import replace

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from tabletop.calibration.aiming import aim
from tabletop.calibration.file import Calibration, load_calibration, save_calibration
from tabletop.calibration.measure import calibrate
from tabletop.cli import app
from tabletop.reveal.layout import Drift, Layout
from tabletop.session.camera_setup import Choices
from tabletop.sim.still import SetTable
from tabletop.sim.table import DieLook, DrawnTable
from tabletop.text import say
from tabletop.vision.die import Die

SIZE = (1280, 860)
MIDDLE, ELSEWHERE = (0.45, 0.45, 0.55, 0.55), (0.02, 0.02, 0.1, 0.1)


class Spoilt(SetTable):
    def __init__(self, spoil=lambda picture: picture, die_px=28, seed=5, brightness=1, alike=False):
        self.table, self.spoil = DrawnTable(4, seed, SIZE, die_px, alike), spoil
        super().__init__(self.table, brightness)

    def capture(self):
        return self.spoil(super().capture())

    def showing(self, places):
        dice = [(DieLook(0, 3, 1), np.array(at)) for at in places]
        self.spoil = lambda picture: self.table.draw(dice)
        return self


def advice(camera, reader, before=None, **choices):
    found, notes = calibrate(camera, reader, before or Calibration(), Choices(**choices))
    assert all(say(note, "es") for note in notes)
    return found, [note.key for note in notes]


def with_a_pile(at):
    camera = Spoilt()
    return camera.showing([*camera.table.seats, *(np.array(at) + np.array([n * 42, 0]) for n in range(3))])


def ten_seats():
    angles = np.arange(10) * np.pi / 5
    return np.array(SIZE) / 2 + np.stack([520 * np.cos(angles), 330 * np.sin(angles)], 1)


def test_a_good_table_is_measured_and_survives_the_file(reader, tmp_path):
    found, keys = advice(Spoilt(), reader)
    assert keys == ["calibrate-found", "calibrate-good"]
    assert (found.layout.die_px, found.layout.emblem) == (pytest.approx(28, rel=0.08), None)
    save_calibration(tmp_path / "c.json", found)
    assert load_calibration(tmp_path / "c.json") == found


def test_small_dice_get_a_height_and_nothing_is_saved(reader):
    found, notes = calibrate(Spoilt(die_px=17), reader, Calibration(), Choices())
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


def test_ten_seats_are_found_and_all_lie_in_the_play_area(reader):
    found, notes = calibrate(Spoilt().showing(ten_seats()), reader, Calibration(), Choices(discard_zone=MIDDLE))
    assert say(notes[0]).startswith("Found 10 seats")
    assert notes[-1].key == "calibrate-good"
    assert all(found.layout.admits(Die(*at, 28, (1,)), SIZE[::-1]) for at in ten_seats())


def test_a_pile_marks_the_discard_zone_in_place_of_the_old_one(reader):
    camera = with_a_pile((640, 430))
    found, keys = advice(camera, reader, Calibration(Layout(discard_zone=ELSEWHERE)))
    assert "calibrate-discard-zone" in keys
    places = [*camera.table.seats, (640, 430), (724, 430)]
    assert [found.layout.admits(Die(*at, 28, (1,)), SIZE[::-1]) for at in places] == [True] * 4 + [False] * 2


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        ({}, (6, MIDDLE)),
        ({"emblem": 2}, (2, MIDDLE)),
        ({"emblem": None}, (None, MIDDLE)),
        ({"discard_zone": ELSEWHERE}, (6, ELSEWHERE)),
        ({"discard_zone": None}, (6, None)),
    ],
)
def test_calibrating_again_keeps_what_the_owner_does_not_change(reader, choices, expected):
    before, _ = advice(Spoilt(), reader, emblem=6, discard_zone=MIDDLE)
    layout = advice(Spoilt(), reader, before, **choices)[0].layout
    assert (layout.emblem, layout.discard_zone) == expected


def test_a_kept_zone_stays_on_its_part_of_the_table_when_the_camera_has_moved(reader):
    before, _ = advice(Spoilt(seed=2), reader, discard_zone=MIDDLE)
    moved = Spoilt(lambda picture: np.roll(picture, 64, 1), seed=2)
    assert advice(moved, reader, before)[0].layout.discard_zone == pytest.approx((0.5, 0.45, 0.6, 0.55), abs=0.011)


@pytest.mark.parametrize("how", ["chosen", "beside", "kept", "piled"])
def test_a_discard_zone_over_one_seat_is_refused_with_that_seats_place(reader, how):
    camera = Spoilt()
    x, y = camera.table.seats[0]
    left = (x + 40 if how == "beside" else x - 40) / SIZE[0]
    zone = (left, (y - 40) / SIZE[1], left + 0.1, (y + 40) / SIZE[1])
    found, (why,) = calibrate(
        with_a_pile((x + 130, y)) if how == "piled" else camera,
        reader,
        Calibration(Layout(discard_zone=zone if how == "kept" else None)),
        Choices(discard_zone=zone if how in ("chosen", "beside") else "keep"),
    )
    assert (found, why.key) == (None, f"calibrate-zone-{how.replace('beside', 'chosen')}-covers-seat")
    assert "the seat at the picture's bottom, whose dice would not be counted" in say(why)


def test_a_knocked_camera_takes_the_zones_with_it(reader):
    camera = Spoilt(seed=2)
    layout = replace(advice(camera, reader)[0].layout, discard_zone=(0.45, 0.45, 0.55, 0.55))
    drift = layout.drift(np.roll(camera.capture(), 150, 1) // 2, Drift())
    assert drift.dx == pytest.approx(150 / SIZE[0], abs=0.01)
    assert drift.far
    assert not layout.admits(Die(SIZE[0] / 2 + 150, SIZE[1] / 2, 28, (1,)), SIZE[::-1], drift)


def test_the_command_keeps_the_emblem_and_the_zone_until_told_otherwise(places, tmp_path):
    cv2.imwrite(str(tmp_path / "table.png"), Spoilt().capture())
    for options, expected in [
        (["--emblem", "6", "--discard-zone", "45,45,55,55"], (6, MIDDLE)),
        ([], (6, MIDDLE)),
        (["--discard-zone", "40,70,60,100"], (6, MIDDLE)),
        (["--emblem", "Auto", "--discard-zone", "none"], (None, None)),
    ]:
        ran = CliRunner().invoke(app, ["calibrate", "--camera", str(tmp_path / "table.png"), *options])
        refused = "40,70,60,100" in options
        assert (ran.exit_code, "reaches the seat" in ran.output) == (refused, refused)
        layout = load_calibration(places.calibration).layout
        assert (layout.emblem, layout.discard_zone) == expected


@pytest.mark.parametrize("emblem", ["0", "7", "six", ""])
def test_the_command_refuses_an_emblem_that_is_no_face(emblem):
    assert CliRunner().invoke(app, ["calibrate", "--camera", "sim", "--emblem", emblem]).exit_code == 2


@pytest.mark.parametrize(
    ("camera", "players", "inside", "large_enough", "keys"),
    [
        (lambda: Spoilt().showing(ten_seats()), 10, [True] * 10, True, []),
        (lambda: with_a_pile((640, 430)), 4, [True] * 4, True, []),
        (lambda: Spoilt(), 6, [True] * 4, True, ["aim-seats-missing"]),
        (lambda: Spoilt().showing([(640, 50), (640, 500)]), 2, [False, True], True, ["seat-cropped-move"]),
        (lambda: Spoilt(die_px=20), 4, [True] * 4, False, ["dice-small"]),
        (lambda: Spoilt().showing([]), 4, [], False, ["calibrate-no-dice"]),
    ],
)
def test_aiming_says_whether_every_seat_is_inside_and_the_dice_large_enough(
    reader, camera, players, inside, large_enough, keys
):
    found = aim(camera(), reader, Calibration(), players)
    assert (sorted(seat.inside for seat in found.seats), found.large_enough) == (inside, large_enough)
    assert [line.key for line in found.advice if say(line, "es")] == keys
