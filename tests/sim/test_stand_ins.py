import math

import pytest

from benchmarks.simulated_game import SimulatedGame
from benchmarks.stand_ins import SKETCH_PX, StandIns
from tabletop.vision.parts import Part


@pytest.fixture
def table():
    with SimulatedGame(None, hands=[[3, 3, 5], [1, 6]]) as table:
        yield table


def test_the_stand_in_reads_the_dice_in_a_part_of_the_frame_and_none_under_a_cup_or_a_hand(table):
    stand_ins, (ana, ben) = StandIns(table.scene, 0), table.players
    ben.hover(ana.spot, ana.lift(0) + 2, 2)

    def read(picture):
        return [die for die in stand_ins.candidates(picture) if die.sure]

    whole = read(frame := stand_ins.picture(2))
    assert sorted(die.face for die in whole) == [3, 3, 5]
    for die in whole:
        x, y = round(die.x), round(die.y)
        (found,) = stand_ins.in_parts(frame, [Part((x - 2, y - 2, x + 2, y + 2), SKETCH_PX)], SKETCH_PX, 1)
        assert math.dist((die.x, die.y), (found.x, found.y)) < 1
    assert read(stand_ins.picture(4.5)) == []
    with pytest.raises(ValueError, match="only the last frame"):
        read(frame)


def test_the_stand_in_sees_which_cups_are_down(table, monkeypatch):
    monkeypatch.setattr("benchmarks.stand_ins._TAKEN_FOR_A_HAND", 0)
    stand_ins, (ana, ben) = StandIns(table.scene, 0), table.players
    sight = stand_ins.look(stand_ins.picture(ana.lift(0, "up") + 1), SKETCH_PX)
    (down,) = (cup for cup in sight.cups if cup.down > 0.5)
    assert math.dist((down.x, down.y), table.scene.table.middle + ben.spot * SKETCH_PX) < 1.5 * SKETCH_PX
    assert sight.cup_map[int(down.y / sight.cell), int(down.x / sight.cell)] > 0.9
    assert not sight.arms.any()


def test_a_cup_that_the_stand_in_misses_may_pass_for_a_hand(table, monkeypatch):
    monkeypatch.setattr("benchmarks.stand_ins._CUPS_MISSED", 1)
    monkeypatch.setattr("benchmarks.stand_ins._TAKEN_FOR_A_HAND", 1)
    stand_ins = StandIns(table.scene, 0)
    sight = stand_ins.look(stand_ins.picture(0), SKETCH_PX)
    assert (sight.cups, sight.cup_map.max(), sight.arms.max()) == ((), 0, 1)
