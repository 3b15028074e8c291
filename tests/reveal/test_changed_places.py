"""Hands of each other's sizes at two known seats."""

import pytest

from tabletop.reveal import thresholds as t
from tabletop.reveal.hands import find_hands
from tabletop.reveal.lifts import Lift
from tabletop.reveal.rival_dice import Hidden
from tabletop.reveal.seats import Seating, Seats
from tests.reveal.staging import EDGE, die_at


def lift_of(*edges):
    dice = [die_at(each, 20, covered_for=10, cup_glimpsed=True) for each in edges]
    return Lift(dice, 20, dict.fromkeys(dice, t.CAME_WITH_THE_HAND), 100 * t.PLAINLY_A_HAND)


@pytest.mark.parametrize(("arriving", "owners"), [(False, ["Ben", "Ana"]), (True, ["Ana", "Ben"])])
def test_people_are_not_taken_to_have_changed_places_while_a_die_is_still_coming_into_view(arriving, owners):
    seats = Seats()
    seats.learn([(Seating({"Ana": 0j, "Ben": complex(30 * EDGE)}, True), {})])
    lifts = [lift_of(0), lift_of(30, 31.5)]
    if arriving:
        (late := die_at(1.5, 20.3)).first.at_rest = False
        lifts[0].members[late] = t.PUT_BESIDE
    arrived = {die.first: die.first.came for lift in lifts for die in lift.members}
    found = find_hands(lifts, arrived, (("Ana", 2), ("Ben", 1)), seats, Hidden(0, (), ()))
    assert {hand.lift: hand.seat for hand in found.hands} == dict(zip(lifts, owners, strict=True))
    assert found.whole != arriving
