import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from models.lookalikes import LOOKALIKES, tiles
from tabletop.assets import asset
from tabletop.sim.canvas import Canvas
from tabletop.sim.dice import Light, direction
from tabletop.sim.optics import to_picture
from tabletop.sim.paint import blur, turn
from tabletop.sim.props import UNIT
from tabletop.sim.table import DieLook, DrawnTable, PropLook, photograph
from tabletop.vision.annotate import annotate
from tabletop.vision.die import edges_apart
from tabletop.vision.parts import Part, whole
from tabletop.vision.reader import Reader
from tabletop.vision.runtime import Network
from tests.vision.drawn import RED, picture

HANDS = [[1, 2, 3, 4, 5], [6, 6, 1, 2], [3, 3, 4, 5, 1], [2, 6]]
FACES = sorted(face for hand in HANDS for face in hand)
NETWORKS = ("scout", "finder", "faces", "close", "view", "low_finder", "low_faces")
KNOWN_OUTPUTS = Path(__file__).with_name("known_outputs.json")


def faces(dice):
    return sorted(die.face for die in dice)


@pytest.fixture(scope="module")
def table():
    return photograph(HANDS, seed=5)


@pytest.mark.parametrize("die_px", [None, 25, 36, 48])
def test_it_reads_a_table_with_no_hint_or_one_a_third_off(reader, table, die_px):
    dice = reader.read(table, die_px)
    assert faces(dice) == FACES
    assert np.median([die.size for die in dice]) == pytest.approx(36, rel=0.1)


def test_the_emblem_stands_for_the_face_given(reader, table):
    assert faces(reader.read(table, 36, emblem=6)) == sorted(6 if face == 1 else face for face in FACES)


@pytest.mark.parametrize("die_px", [20, 55, 200])
def test_it_finds_the_scale_and_the_middle_of_the_top_face(reader, die_px):
    table = DrawnTable(2, 5, (640, 640), die_px, alike=True)
    (die,) = reader.read(table.draw([(DieLook(0, 5, 0.4), table.middle + 9)]))
    assert die.face == 5
    assert (die.x, die.y, die.size) == pytest.approx((329, 329, die_px), abs=die_px * 0.12)


def test_dice_of_mixed_sizes_are_all_read(reader):
    halves = []
    for die_px, shown in ((26, (2, 3)), (62, (4, 6))):
        table = DrawnTable(2, 5, (400, 400), die_px)
        halves.append(table.draw([(DieLook(n, f, n), np.array([130 + 130 * n, 200])) for n, f in enumerate(shown)]))
    assert faces(reader.read(np.hstack(halves))) == [2, 3, 4, 6]


@pytest.mark.parametrize("seed", range(4))
def test_cups_hands_glasses_and_the_panel_are_not_dice(reader, seed):
    table = DrawnTable(4, seed, (1280, 900))
    things = [(PropLook(kind), at) for kind, at in zip(("cup", "hand", "glass", "panel"), table.seats, strict=True)]
    assert reader.read(table.draw(things), 36) == []


def on_felt(sprite):
    canvas = Canvas(np.full((300, 300, 3), (0.2, 0.35, 0.15), np.float32), Light(direction(1, 0.5), direction(3, 1)))
    canvas.paste(sprite, (150, 150), turn(0.4), 5)
    return to_picture(blur(canvas.pixels, 0.6))


@pytest.mark.parametrize("thing", sorted(set(LOOKALIKES), key=lambda thing: thing.__name__))
def test_things_that_look_like_dice_are_never_sure_dice(reader, thing):
    rng = np.random.default_rng(0)
    assert not any(die.sure for _ in range(8) for die in reader.read(on_felt(thing(rng)), UNIT))


def test_dice_that_touch_are_not_taken_for_dominoes(reader):
    rng = np.random.default_rng(0)
    drawn = [tiles(rng, are_dice=True) for _ in range(12)]
    found = sum(len(reader.read(on_felt(sprite), UNIT)) for sprite, _ in drawn)
    assert found > 0.85 * sum(len(squares) for _, squares in drawn)


def test_parts_that_cut_through_dice_read_each_once_and_where_it_lies(reader, table):
    dice, (height, width) = reader.read(table, 36), table.shape[:2]
    x, y = round(dice[0].x) + 6, round(dice[-1].y) - 6
    boxes = [(0, 0, x, y), (x, 0, width, y), (0, y, x, height), (x, y, width, height)]
    found = [die for die in reader.in_parts(table, [Part(box, 44) for box in boxes], 36, 1) if die.probable]
    assert len(found) == len(dice)
    for die in dice:
        assert [other.face for other in found if edges_apart(die, other) < 0.1] == [die.face]


def test_a_plain_die_is_read_though_an_arm_seems_to_cover_it(reader, table):
    under_an_arm = replace(whole(table), covered=lambda places: np.ones(len(places), bool))
    found = reader.in_parts(table, [under_an_arm], 36, 1)
    assert faces(die for die in found if die.probable) == faces(reader.read(table, 36)) != []


def test_a_mounted_camera_is_surer_of_a_lone_emblem_once_it_has_seen_dice_of_that_make():
    def doubt(after):
        reader, emblem = Reader(), np.pad(cv2.GaussianBlur(picture("E"), (0, 0), 2), ((0, 0), (400, 0), (0, 0)), "edge")
        reader.in_parts(after, [whole(after)], 36, 1)
        (die,) = reader.in_parts(emblem, [whole(emblem)], 36, 1)
        return 1 - die.real

    assert doubt(after=picture("2634")) < doubt(after=picture("2634", RED)) / 50


def test_only_the_places_asked_for_are_read(reader, table):
    left = reader.in_parts(table, [replace(whole(table), where=lambda places: places[:, 0] < 900)], 36, 1)
    assert (
        faces(die for die in left if die.probable) == faces(die for die in reader.read(table, 36) if die.x < 900) != []
    )


def test_a_die_between_two_strips_of_a_large_picture_is_read_once(reader):
    table = DrawnTable(2, 5, (1600, 1200), 24, alike=True)
    dice = [(DieLook(0, n % 5 + 2, n), np.array([60 + 45 * n, 100 + 31 * n])) for n in range(32)]
    assert faces(reader.read(table.draw(dice))) == sorted(look.face for look, _ in dice)


def test_a_rolling_or_half_covered_die_is_not_sure(reader):
    table = DrawnTable(2, 5, (640, 480))
    rolling, covered = (DieLook(0, 4, 1, rolling=True), np.array([100, 240])), (DieLook(1, 6), np.array([300, 240]))
    cup = (PropLook("cup", 2), np.array([404, 240]))
    assert [die.sure for die in reader.read(table.draw([covered]), 36)] == [True]
    assert not any(die.sure for die in reader.read(table.draw([rolling, covered, cup]), 36))


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 3), (40, 40)])
@pytest.mark.parametrize("die_px", [None, 8, 5000])
def test_any_shape_of_picture_is_read(reader, shape, die_px):
    assert reader.read(np.full((*shape, 3), 90, np.uint8), die_px) == []


def test_annotating_marks_only_the_dice(reader, table):
    dice = reader.read(table, 36)
    changed = cv2.absdiff(annotate(table, dice), table).any(2)
    for die in dice:
        near = np.s_[int(die.y) - 40 : int(die.y) + 40, int(die.x) - 40 : int(die.x) + 40]
        assert cv2.absdiff(annotate(table, [die]), table)[near].any()
        changed[near] = False
    assert not changed.any()


def test_the_weights_are_under_three_megabytes():
    assert 0 < sum(path.stat().st_size for path in asset("models", "weights").iterdir()) < 3e6


def outputs_now():
    pixels = (128 + 60 * np.sin(np.arange(48 * 48 * 3) ** 1.5 / 300)).reshape(1, 48, 48, 3).astype(np.uint8)
    outputs = {name: Network(asset("models", "weights") / f"{name}.onnx", 1)(pixels).ravel() for name in NETWORKS}
    return {name: values[:: max(1, len(values) // 14)] for name, values in outputs.items()}


def test_this_runtime_gives_the_outputs_that_were_recorded_with_the_weights():
    """After training, record them again with `python -m tests.vision.test_reader`."""
    known = json.loads(KNOWN_OUTPUTS.read_text())
    for name, outputs in outputs_now().items():
        assert outputs.tolist() == pytest.approx(known[name], abs=0.002)  # 8-bit sums are exact on any processor


if __name__ == "__main__":
    KNOWN_OUTPUTS.write_text(
        json.dumps({k: [round(x, 4) for x in v.tolist()] for k, v in outputs_now().items()}) + "\n"
    )
