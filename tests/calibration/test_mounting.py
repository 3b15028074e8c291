import math
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabletop.assets import asset
from tabletop.calibration import mounting
from tabletop.camera.base import Optics
from tabletop.camera.profiles import known_profiles
from tabletop.sim.still import OPTICS, die_at_every_seat
from tabletop.sim.table import DrawnTable
from tabletop.text import say
from tabletop.vision import sheet
from tabletop.vision.die import Die

SIZE = (1280, 860)
FOCAL = SIZE[0] / 2 / math.tan(math.radians(OPTICS.view_degrees[0] / 2))


def advised(places, die_px, size=SIZE, optics=OPTICS):
    return mounting.advice([Die(x, y, die_px, (1,)) for x, y in places], size, optics, None)


def ring(seats, across, down, size=SIZE):
    angles = np.arange(seats) * math.tau / seats
    return np.array(size) / 2 + np.stack([across * np.cos(angles), down * np.sin(angles)], 1)


@given(st.lists(st.tuples(st.integers(20, 1260), st.integers(20, 840)), min_size=2, max_size=10), st.integers(10, 45))
def test_an_advised_height_crops_no_seat_and_leaves_the_dice_large_enough(places, die_px):
    notes = advised(places, die_px)
    assert all(say(line, "es") for line in notes)
    remedy = dict(notes[0].details).get("remedy") if notes else None
    places, middle = np.array(places), np.array(SIZE) / 2
    if remedy and remedy.key == "centre-then":
        remedy, middle = dict(remedy.details)["then"], (places.min(0) + places.max(0)) / 2
    if remedy and remedy.key in ("lower-to", "raise-to"):
        zoom = FOCAL * mounting.USUAL_DIE_CM / die_px / dict(remedy.details)["cm"]
        assert ((np.abs(places - middle) + mounting.CUP_REACH * die_px) * zoom <= np.array(SIZE) / 2 + 1e-6).all()
        assert die_px * zoom > mounting.SMALLEST_PX - 0.6


@pytest.mark.parametrize(
    ("places", "die_px", "size", "expected"),
    [
        (ring(10, 400, 400), 30, SIZE, "too near the edge: raise the camera to about 55 cm."),
        (
            ring(10, 330, 330, (1280, 720)),
            20,
            (1280, 720),
            "10 seats need larger dice, or a camera with at least 1600x900",
        ),
        (ring(4, 400, 400), 20, SIZE, "roll closer together"),
        (ring(10, 150, 400), 20, SIZE, "quarter turn"),
        (ring(11, 500, 330), 26, SIZE, "at most 10 seats"),
    ],
)
def test_a_large_table_is_told_what_would_help(places, die_px, size, expected):
    assert expected in say(advised(places, die_px, size)[0])


def test_an_unknown_lens_gets_a_share_of_its_height():
    unknown = Optics("webcam")
    assert "lower the camera by about 50%" in say(advised([(500, 400), (700, 450)], 15, optics=unknown)[0])
    assert "raise the camera by about 14%" in say(advised(ring(4, 400, 400), 30, optics=unknown)[0])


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
    assert sheet.find_sheet(die_at_every_seat(DrawnTable(4, 5, SIZE, 28))) is None


def test_the_printable_sheet_is_current():
    assert asset("calibration", "sheet.svg").read_text().strip() == sheet.svg()


def test_the_building_guides_heights_follow_from_the_angles_of_view():
    webcam = (70, 2 * math.degrees(math.atan(math.tan(math.radians(35)) * 9 / 16)))
    cameras = {f"Webcam, {width}x{width * 9 // 16}": (width, webcam) for width in (1920, 2560, 3840)}
    cameras |= {p.optics.name: (p.mode.picture[0], p.optics.view_degrees) for p in known_profiles().values()}
    guide = (Path(__file__).parents[2] / "docs" / "building.md").read_text(encoding="utf-8")
    for name, (width, degrees) in cameras.items():
        across, down = (2 * math.tan(math.radians(angle / 2)) for angle in degrees)
        row = f"| {name} |"
        for seats in (6, 10):
            short_side = 26 / math.sin(math.pi / seats) + 2 * mounting.CUP_REACH * mounting.USUAL_DIE_CM
            height = 5 * math.ceil(short_side / down / 5)
            px = round(width * mounting.USUAL_DIE_CM / across / height)
            row += f" {height} cm, {px} px{': too small' * (px < mounting.SMALLEST_PX)} |"
        assert row in guide
