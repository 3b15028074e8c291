import cmath
import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image

from tabletop.sim.canvas import Canvas, Cube, Slant
from tabletop.sim.dice import Light, Style, direction
from tabletop.sim.optics import to_picture
from tabletop.sim.paint import blur, hsv
from tabletop.vision.parts import whole
from tabletop.vision.photos import read_photo
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.reader import Reader
from tabletop.vision.rectified import Rectified
from tabletop.vision.view import Camera, View
from tests.vision.drawn import RED, from_a_chair, picture


def left_to_right(dice):
    return sorted(dice, key=lambda die: die.x)


def faces(dice):
    return "".join(str(die.face) for die in left_to_right(dice))


@pytest.mark.parametrize("degrees_up", [26, 34, 42, 46, 54, 70])
@pytest.mark.parametrize("die_px", [None, 52])
def test_the_tops_are_read_from_any_height(reader, degrees_up, die_px):
    photo, places = from_a_chair("26E45", degrees_up, seed=degrees_up)
    dice = left_to_right(reader.read(photo, die_px))
    assert faces(dice) == "26145"
    assert np.array([(die.x, die.y) for die in dice]) == pytest.approx(np.array(places), abs=7)
    assert sum(die.sure for die in dice) >= 4


def test_a_die_says_from_how_low_it_was_seen(reader):
    assert [die.slant for die in reader.read(from_a_chair("26345", 30)[0])] == pytest.approx([60] * 5, abs=8)
    assert [(die.slant, die.too_low) for die in reader.read(picture("26345"))] == [(0, False)] * 5


@pytest.mark.parametrize("hand", ["3", "52", "26345"])
@pytest.mark.parametrize("degrees_up", [10, 18, 26, 38])
def test_no_side_is_sure_however_low_the_view_and_few_the_dice(reader, hand, degrees_up):
    for seed in range(3):
        photo, places = from_a_chair(hand, degrees_up, RED, seed)
        for die in reader.read(photo):
            nearest = np.linalg.norm(np.array(places) - (die.x, die.y), axis=1).argmin()
            assert str(die.face) == hand[nearest] or (die.too_low and not die.sure)


@pytest.mark.parametrize("quarters", [1, 2])
def test_a_low_picture_that_is_not_upright_has_no_sure_side(reader, quarters):
    photo = np.ascontiguousarray(np.rot90(from_a_chair("44444", 30)[0], quarters))
    dice = reader.read(photo, 52)
    assert dice
    assert all(die.face == 4 for die in dice if die.sure)


def test_a_phone_held_upright_is_read_though_it_stores_the_picture_on_its_side(reader, tmp_path):
    upright = np.full((4000, 3000, 3), 140, np.uint8)
    upright[1600:2320, 1000:1960] = cv2.resize(from_a_chair("26345", 30)[0], None, fx=2, fy=2)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(np.rot90(upright[..., ::-1])).save(tmp_path / "hand.jpg", exif=exif, quality=92)
    assert faces(read_photo(tmp_path / "hand.jpg", reader.read, 78)) == "26345"


def test_a_low_mounted_camera_is_remembered_for_a_part_that_holds_one_die():
    reader, (photo, places) = Reader(), from_a_chair("26345", 30)
    for _ in range(4):
        reader.in_parts(photo, [whole(photo)], 52, 1)
    one_die = replace(whole(photo), where=lambda spots: np.abs(spots[:, 0] - places[1][0]) < 28)
    dice = reader.in_parts(photo, [one_die], 52, 1)
    assert [(die.face, die.sure) for die in dice if die.probable] == [(6, True)]


def hung_overhead():
    reader = Reader()
    for row in range(4):
        frame = np.pad(picture("26345", turned=row), ((96 * row, 0), (0, 0), (0, 0)), "edge")
        reader.in_parts(frame, [whole(frame)], 36, 1)
    return reader


def test_a_mounted_camera_that_is_moved_low_down_is_soon_known_to_be():
    reader, (frame, _) = hung_overhead(), from_a_chair("263", 40)
    looks = [faces(die for die in reader.in_parts(frame, [whole(frame)], 52, 1) if die.slant) for _ in range(20)]
    assert looks[11:] == ["263"] * 9


def test_one_hand_that_seems_to_be_seen_from_low_down_does_not_outvote_the_table_by_being_read_again(monkeypatch):
    reader, hand = hung_overhead(), np.pad(picture("263"), ((400, 0), (0, 0), (0, 0)), "edge")
    shares = []

    def misleading(outputs, places, size, low_share, cropped):
        shares.append(low_share)
        return View(evidence=9)

    monkeypatch.setattr("tabletop.vision.viewer.judge_view", misleading)
    for _ in range(60):
        reader.in_parts(hand, [whole(hand)], 36, 1)
    assert 0 < max(shares) < 1e-6


def leaning(degrees, bearing):
    canvas = Canvas(np.full((128, 128, 3), 0.5, np.float32), Light(direction(1, 0.6), direction(3, 1)))
    slant = Slant(math.radians(degrees), bearing, 0)
    canvas.lay_cubes(
        np.random.default_rng(0), [Cube(64, 64, 36, 0.5, 4, Style(hsv(RED, 0.8, 0.7), hsv(0, 0, 0.95)), slant)]
    )
    return to_picture(blur(canvas.pixels, 0.6))


@pytest.mark.parametrize(("degrees", "flat"), [(0, True), (32, False)])
def test_a_dies_shape_says_whether_it_lies_flat(reader, degrees, flat):
    (die,) = reader.read(photo := leaning(degrees, 2), 36)
    fit = reader.flatness(photo, die, 0)
    assert fit > -1 if flat else fit < -3


@pytest.mark.parametrize("degrees", [0, 10, 20])
def test_a_photograph_of_one_die_from_above_settles_a_call(reader, degrees):
    (die,) = reader.read(leaning(degrees, -math.pi / 2))
    assert (die.face, die.too_low) == (4, False)
    assert max(die.chances) > 0.999


@pytest.mark.parametrize("bearing", [0, 2, 4])
def test_a_die_says_which_way_its_face_leans(reader, bearing):
    (die,) = reader.read(leaning(28, bearing), 36)
    assert abs(cmath.phase(complex(*die.lean) / cmath.rect(1, bearing))) < 0.3
    assert 0.3 < math.hypot(*die.lean) < 0.94  # truly 0.47
    assert math.hypot(*reader.read(leaning(0, bearing), 36)[0].lean) < 0.15


@pytest.mark.parametrize("bearing", [-math.pi / 2, -1.3, 0])
def test_what_is_found_in_the_rectified_picture_is_placed_where_it_lies(bearing):
    photo, spot = np.zeros((600, 800, 3), np.uint8), (520, 210, 40)
    cv2.circle(photo, spot[:2], 3, (255, 255, 255), -1)
    camera = Camera(direction(bearing, 1), 700, np.array([400, 300]))
    rectified = Rectified(Pyramid(photo), camera, np.array([spot], float))
    y, x = np.argwhere(rectified.pyramid.nearest(1)[0][..., 0] > 128).mean(0)
    assert rectified.in_picture(np.array([[x, y, rectified.die_px]]))[0] == pytest.approx(spot, abs=1)
