"""Which hand a die belongs to, and on which face it counts, from evidence that is written out."""

from itertools import permutations

import pytest

from tabletop.reveal.bursts import bursts_of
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
