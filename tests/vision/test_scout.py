import numpy as np
import pytest

from tabletop.assets import asset
from tabletop.sim.table import photograph
from tabletop.vision import finder, scout
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.runtime import Network

HANDS = [[1, 2, 3, 4, 5], [6], [3, 1], [2]]
DIE_PX = 45


@pytest.fixture(scope="module")
def networks():
    return [Network(asset("models", "weights") / f"{name}.onnx", 1) for name in ("scout", "finder")]


@pytest.mark.parametrize("seed", [2, 5, 8])
def test_the_finder_marks_the_same_dice_in_a_small_part_of_the_table(networks, seed):
    pyramid = Pyramid(picture := photograph(HANDS, seed=seed))
    areas = scout.worth_a_look(networks[0], pyramid, DIE_PX)
    assert sum((area.right - area.left) * (area.bottom - area.top) for area in areas) < picture[..., 0].size / 4
    everywhere, scouted = (
        finder.find(networks[1], pyramid, DIE_PX, 0.4),
        finder.find(networks[1], pyramid, DIE_PX, 0.15, areas),
    )
    assert len(everywhere) >= sum(map(len, HANDS))
    assert np.linalg.norm(everywhere[:, None, :2] - scouted[:, :2], axis=2).min(1).max() < DIE_PX / 4


def test_a_bare_table_leaves_the_finder_nothing_to_look_at(networks):
    assert scout.worth_a_look(networks[0], Pyramid(np.full((900, 1200, 3), 90, np.uint8)), DIE_PX) == []


def test_a_table_covered_in_dice_is_looked_at_whole(networks):
    picture = photograph(HANDS, seed=5)
    x, y = finder.find(networks[1], Pyramid(picture), DIE_PX, 0.4)[0, :2].astype(int)
    covered = np.tile(picture[y - 30 : y + 30, x - 30 : x + 30], (15, 20, 1))
    assert scout.worth_a_look(networks[0], Pyramid(covered), DIE_PX) == [finder.EVERYWHERE]


@pytest.mark.parametrize("shape", [(3, 9000), (300, 300), (1200, 1200)])
def test_a_picture_too_small_to_gain_or_too_large_to_hold_is_not_scouted(shape):
    die_px = 10 if shape[0] > 1000 else DIE_PX
    assert scout.worth_a_look(None, Pyramid(np.zeros((*shape, 3), np.uint8)), die_px) == [finder.EVERYWHERE]


def test_marks_outside_an_area_are_left_out(networks):
    pyramid = Pyramid(photograph(HANDS, seed=5))
    x, y = finder.find(networks[1], pyramid, DIE_PX, 0.4)[3, :2]
    (mark,) = finder.find(networks[1], pyramid, DIE_PX, 0.4, [finder.Area(x - 5, y - 5, x + 5, y + 5)])
    assert mark[:2] == pytest.approx((x, y), abs=DIE_PX / 8)
