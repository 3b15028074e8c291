import itertools
import math
from dataclasses import replace

import numpy as np
import pytest

from tabletop.sim.habits import Habits
from tabletop.sim.people import People
from tabletop.sim.table import DrawnTable

HANDS = [[1, 2, 3, 4, 5], [6, 6, 2]]


def seated(hands=HANDS, habits=None, seed=0, size=(1152, 896), die_px=28):
    people = People(DrawnTable(len(hands), seed, size, die_px), habits or Habits(), seed)
    for player, faces in zip(people.players, hands, strict=True):
        player.deal(faces)
    return people


def faces_in_view(people, time):
    return sorted(die.look.face for die in people.scene.in_view(time))


def test_the_reader_finds_just_the_dice_that_the_scene_says_are_in_view(reader):
    people = seated(habits=Habits(camera="hand-held", flicker=True, clutter=True))
    ana, ben = people.players
    ana.has_lost(4, "beside")
    ben.lift(ana.lift(1) + 2)
    for time, faces in ((0.5, [4]), (3.5, [1, 2, 3, 4, 4, 5]), (7, [1, 2, 2, 3, 4, 4, 5, 6, 6])):
        assert faces_in_view(people, time) == faces
        assert sorted(die.face for die in reader.read(people.scene.picture(time), 28)) == faces


def test_a_seed_gives_the_same_pictures():
    def picture(seed):
        people = seated(habits=Habits.random(2), seed=seed)
        return people.scene.picture(people.lift(people.peek(0)))

    assert np.array_equal(picture(1), picture(1))
    assert not np.array_equal(picture(1), picture(2))


def test_a_careless_peek_shows_dice_and_a_careful_one_does_not():
    people = seated()
    ana = people.players[0]
    ana.peek(0, 2, degrees=25)
    ana.peek(5, 2, degrees=80)
    assert not faces_in_view(people, 2)
    assert faces_in_view(people, 7)


def test_a_stacked_die_hides_another_until_it_is_lifted_off():
    people = seated()
    ana = people.players[0]
    ana.deal([2, 3, 6], stacked=True)
    done = ana.unstack(ana.lift(0) + 2)
    assert (faces_in_view(people, 2.5), faces_in_view(people, done)) == ([3, 6], [2, 3, 6])


def test_a_hand_or_a_head_hides_the_dice_beneath():
    people = seated(hands=[[1, 2], [3]])
    ana, ben = people.players
    people.lift(0)
    ana.lean(3, 2)
    ben.hover(ben.hand[0].place, 8, 2)
    assert [faces_in_view(people, time) for time in (5, 9.5, 12)] == [[3], [1, 2], [1, 2, 3]]


@pytest.mark.parametrize("seats", [2, 6, 10])
def test_through_whole_games_no_two_dice_share_a_place_and_no_cup_comes_down_on_a_lost_die(seats):
    habits = replace(Habits.random(seats), lost=("beside", "middle"), pushing=1, restless=1, stacking=0, wander=1)
    dice, now = [5] * seats, 0
    people = seated([[3] * 5] * seats, habits, seats, (1152, 729), 15)
    for loser in range(8):
        now = people.count({3}, people.lift(people.fidget(people.peek(now))))
        lying = [die.place for die in people.scene.dice if die.lies(now)]
        assert len(lying) == 5 * seats
        assert min(math.dist(*pair) for pair in itertools.combinations(lying, 2)) > 0.98
        dice[loser % seats] -= 1
        now = people.shake([[3] * count for count in dice], people.settle_up(dice, now))
        lost = [die.place for player in people.players for die in player.lost]
        assert min(math.dist(place, player.spot) for place in lost for player in people.players) > 3
        people.scene.forget(now)
    assert len(people.scene.dice) == 5 * seats
