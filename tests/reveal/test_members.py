"""Which hand a die belongs to, and on which face it counts, from evidence that is written out."""

import math
from dataclasses import replace
from itertools import permutations

import pytest

from tabletop.reveal.arrivals import Arrivals
from tabletop.reveal.bursts import bursts_of
from tabletop.reveal.cover import Cover
from tabletop.reveal.identity import Followed
from tabletop.reveal.lifts import Lift
from tabletop.reveal.members import odds_apart
from tests.reveal.staging import die_at

LIFTED = 20.0


@pytest.mark.parametrize(
    ("edges", "later_s", "evidence", "pushed"),
    [
        pytest.param(6, 0.5, {"bare_before": LIFTED}, True, id="onto bare table"),
        pytest.param(15, 1, {"bare_before": LIFTED}, True, id="to the middle"),
        pytest.param(5, -0.4, {"bare_before": LIFTED - 1}, False, id="before any of the hand shows"),
        pytest.param(15, 0, {"bare_before": LIFTED - 1}, False, id="in the middle as the cup comes off"),
        pytest.param(6, 0.5, {"covered_for": 8, "toyed_with": True}, False, id="from under a hand that held lost dice"),
    ],
)
def test_a_die_counts_as_pushed_only_if_it_can_have_come_from_the_hand(edges, later_s, evidence, pushed):
    top = die_at(0, LIFTED, covered_for=12, clear_at=LIFTED)
    apart = die_at(edges, LIFTED + later_s, **evidence)
    assert (odds_apart(Lift([top], LIFTED, {top: 1e5}), apart, apart.first.came) > 10) == pushed


def test_neighbours_hands_are_told_apart_in_whatever_order_their_dice_show():
    for places in permutations([0, 1.5, 5, 6.5]):
        dice = [die_at(edges, LIFTED + 0.1 * number, covered_for=12) for number, edges in enumerate(places)]
        bursts = bursts_of(dice, {die.first: die.first.came for die in dice})
        assert sorted(sorted(die.first.id for die in burst.core) for burst in bursts) == [[0, 1.5], [5, 6.5]]


@pytest.mark.parametrize(("lay_s", "face", "sure"), [(1, 2, True), (5, 5, False)])
def test_a_die_that_changes_its_face_at_once_has_fallen_only_if_it_had_not_long_lain_flat(lay_s, face, sure):
    five, two = die_at(0, LIFTED, seen_for=lay_s).first, die_at(0.2, LIFTED + 0.1, face=2).first
    _, counted = Followed((five, two)).as_it_counts
    assert (counted.face, counted.sure) == (face, sure)


@pytest.mark.parametrize(("tallied", "face", "sure"), [(False, 2, True), (True, 5, False)])
def test_a_die_that_seems_to_fall_after_the_tally_may_be_its_pushed_neighbour(tallied, face, sure):
    five, two = die_at(0, LIFTED, seen_for=1), die_at(0.2, LIFTED + 0.1, face=2)
    if tallied:
        five.keep_as_tallied()
    _, counted = Followed((five.first, two.first)).as_it_counts
    assert (counted.face, counted.sure) == (face, sure)


def read_less_surely(followed, real):
    followed.first.die = replace(followed.first.die, real=real)
    return followed.first


def test_a_die_that_a_finger_half_hides_has_not_fallen_to_another_face():
    six = die_at(0, LIFTED, face=6, seen_for=1).first
    three = read_less_surely(die_at(0.2, LIFTED + 0.1, face=3, fingers_near=True), 0.992)
    assert Followed((six, three)).as_it_counts[1].face == 6


@pytest.mark.parametrize(("first", "second", "believed"), [(1, 0.95, True), (0.95, 0.95, False), (1, 0.6, False)])
def test_a_die_that_is_gathered_at_once_is_believed_if_two_glimpses_agree(first, second, believed):
    tracks = read_less_surely(die_at(0, LIFTED), first), read_less_surely(die_at(15, LIFTED + 1), second)
    assert Followed(tuple(replace(track, at_rest=False) for track in tracks)).came_to_rest == believed


@pytest.mark.parametrize(("cup_stood_on_it", "came"), [(True, LIFTED), (False, -math.inf)])
def test_a_die_that_showed_as_watching_began_is_new_at_the_lift_if_a_cup_has_stood_on_it(cup_stood_on_it, came):
    arrivals, track = Arrivals(-math.inf, ()), die_at(0, -math.inf).first
    arrivals.see([track], Cover(), (), math.inf, 0)
    track.seen, track.in_view, track.peeked_at = 1, False, cup_stood_on_it
    arrivals.follow()
    arrivals.forget_peeks((), 10)
    track.seen, track.shown, track.in_view = LIFTED, LIFTED, True
    arrivals.see([track], Cover(), (), math.inf, LIFTED)
    assert arrivals.came[track] == came
