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


def test_a_cocked_die_shows_another_face_until_it_tips_flat():
    people = seated(hands=[[2, 5], [3]])
    ana = people.players[0]
    ana.cock(0, shows=4)
    ana.lift(0)
    flat = ana.tip_flat(4)
    assert (ana.hand[0].look_at(3).face, faces_in_view(people, 3)) == (4, [5])
    assert faces_in_view(people, flat + 0.1) == [2, 5]


def test_a_spilt_hand_is_seen_and_then_shaken_again_to_the_faces_that_count():
    people = seated()
    ana = people.players[0]
    done = ana.spill([4, 4, 4], 0)
    shown = [people.scene.in_view(time) for time in np.arange(0, done, 0.2)]
    assert max(map(len, shown)) >= 2
    assert not set().union(*shown) & set(ana.hand)
    assert (faces_in_view(people, done), faces_in_view(people, ana.lift(done) + 1)) == ([], [4, 4, 4])


def test_gathered_dice_lie_in_the_middle_and_the_rest_stay():
    people = seated()
    done = people.gather({2, 6}, people.lift(0))
    assert faces_in_view(people, done) == [1, 2, 2, 3, 4, 5, 6, 6]
    in_the_middle = [die for die in people.scene.in_view(done) if math.hypot(*die.place) < 6]
    assert sorted(die.look.face for die in in_the_middle) == [2, 2, 6, 6]


def test_somebody_who_is_out_throws_just_the_dice_that_they_lost():
    people = seated(hands=[[], [3]])
    ana = people.players[0]
    ana.put_cup_away(0)
    for where in ("middle", "off", "beside"):
        ana.has_lost(1, where)
    assert len(people.scene.in_view(ana.toy(3) + 0.1)) == 3
    assert all(math.dist(die.place, ana.seat.home) < 6 for die in ana.lost)


def test_wandering_cups_come_down_far_from_their_places():
    people = seated(habits=Habits(wandering=1))
    people.shake(HANDS, 0)
    assert all(math.dist(player.spot, player.seat.home) > 1.8 for player in people.players)
