import math

import numpy as np
import pytest

from tabletop.sim.habits import Habits
from tabletop.sim.people import People
from tabletop.sim.table import DrawnTable
from tabletop.vision.cups import CupFinder


def seated(make="plain", die_px=28):
    people = People(DrawnTable(4, 1, (50 * die_px, 37 * die_px), die_px), Habits(cups=(make,)), 1)
    for player in people.players:
        player.deal([2, 3, 4, 5, 6])
    return people


def cups_at(sight, table, place):
    spot = table.middle + place * table.die_px
    return [cup for cup in sight.cups if math.dist((cup.x, cup.y), spot) < 1.5 * table.die_px]


@pytest.mark.parametrize(("make", "die_px"), [("plain", 21), ("leather", 28), ("ribbed", 28), ("mug", 40)])
def test_each_cup_that_is_down_is_found_where_it_stands(make, die_px):
    people = seated(make, die_px)
    sight = CupFinder().look(people.scene.picture(0), die_px)
    assert len(sight.cups) == 4
    for player in people.players:
        (cup,) = cups_at(sight, people.scene.table, player.spot)
        assert cup.down > 0.5
        assert cup.radius == pytest.approx(2.5 * die_px, rel=0.2)
    assert sight.arms.max() < 0.5


def test_open_dice_are_neither_cup_nor_arm_and_a_hand_over_them_is_an_arm():
    people = seated()
    (ana, ben, *_), table = people.players, people.scene.table
    ana.lift(0, "off")
    ben.hover(ben.spot, ben.lift(0, "off"), 3)
    sight = CupFinder().look(people.scene.picture(3), 28)
    (x, y), (hidden_x, hidden_y) = (((table.middle + p.spot * 28) / sight.cell).astype(int) for p in (ana, ben))
    assert not cups_at(sight, table, ana.spot)
    assert max(sight.arms[y, x], sight.cup_map[y, x]) < 0.1
    assert sight.arms[hidden_y, hidden_x] > 0.8


@pytest.mark.parametrize("shape", [(1, 1), (5, 900), (333, 517)])
def test_the_maps_cover_a_picture_of_any_size(shape):
    sight = CupFinder().look(np.full((*shape, 3), 90, np.uint8), 30)
    assert not sight.cups
    assert sight.arms.size
    assert np.abs(np.array(sight.arms.shape) * sight.cell - shape).max() < sight.cell
