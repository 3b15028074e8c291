"""When the lost dice vouch for a hand that no cup was seen to come off, from evidence that is written out."""

import math
from dataclasses import replace

import pytest

from tabletop.reveal import thresholds as t
from tabletop.reveal.arrivals import Arrivals
from tabletop.reveal.elimination import by_elimination, dice_accounted_for
from tabletop.reveal.hands import FoundHands, Hand
from tabletop.reveal.lifts import Lift
from tabletop.reveal.losers import Ending
from tests.reveal.staging import die_at

LIFTED, NOW = 20.0, 21.0


def lying(edges, came, until=NOW, **evidence):
    die = die_at(edges, came, **evidence)
    die.first.seen = until
    return die


def doubtful_hand(*dice, odds=500):
    lift = Lift(list(dice), dice[0].first.came, dict.fromkeys(dice, t.CAME_WITH_THE_HAND), odds)
    return Hand(lift, dict.fromkeys(dice, t.RIVALLED), 1, len(dice))


def accounted_for(hand, lost=(), came=()):
    arrivals = Arrivals(0, [die.first for die in lost])
    arrivals.came = {die.first: die.first.came for die in (*hand.counted, *came)}
    return dice_accounted_for(FoundHands((hand,), whole=True), arrivals)


@pytest.mark.parametrize(("until", "dice"), [(NOW, 3), (LIFTED - 1, 2)])
def test_a_lost_die_is_accounted_for_only_if_it_has_been_seen_since_the_hand_came_up(until, dice):
    assert accounted_for(doubtful_hand(lying(0, LIFTED), lying(1, LIFTED)), [lying(9, -30, until)]) == dice


@pytest.mark.parametrize(
    ("came", "evidence", "dice"),
    [
        pytest.param(5, {"bare_before": 4.5}, 2, id="put down in the bidding"),
        pytest.param(-math.inf, {}, 2, id="there from the start"),
        pytest.param(5, {"lay_covered": True}, 1, id="perhaps showing at a peek"),
        pytest.param(LIFTED, {"bare_before": LIFTED - 0.5}, 1, id="come with the hands"),
    ],
)
def test_a_die_that_may_be_in_play_vouches_for_no_other(came, evidence, dice):
    assert accounted_for(doubtful_hand(lying(0, LIFTED)), came=[lying(6, came, **evidence)]) == dice


def test_spare_dice_do_not_make_up_for_one_that_may_be_counted_twice():
    gathered, again = lying(0, LIFTED, until=LIFTED), lying(2, LIFTED + 0.5)
    assert accounted_for(doubtful_hand(gathered, again), [lying(9 + n, -30) for n in range(5)]) == 0


@pytest.mark.parametrize(
    ("later_s", "odds", "believed"),
    [
        pytest.param(0.5, 500, True, id="dragged and lifted with the rest"),
        pytest.param(4, 500, False, id="when the table has counted"),
        pytest.param(0.5, 1, False, id="with no sign of a cup"),
    ],
)
def test_a_last_die_that_may_have_been_paid_stays_in_doubt_since_its_face_was_never_seen(later_s, odds, believed):
    came = LIFTED + later_s
    lone = doubtful_hand(lying(0, came, bare_before=came - 0.5), odds=odds)
    found = FoundHands((doubtful_hand(lying(20, LIFTED), lying(21, LIFTED)), lone), whole=True)
    assert not found.complete
    assert by_elimination(found).complete == believed


@pytest.mark.parametrize(
    ("real", "top_chance", "dice"),
    [
        pytest.param(0.95, 1, 2, id="shows one face"),
        pytest.param(1, 0.5, 2, id="is plainly a die"),
        pytest.param(0.95, 0.5, 0, id="may be no die"),
    ],
)
def test_a_mark_that_may_be_no_die_accounts_for_none(real, top_chance, dice):
    mark = lying(1, LIFTED)
    mark.first.die = replace(mark.first.die, real=real, chances=(top_chance, 1 - top_chance, 0, 0, 0, 0))
    assert accounted_for(doubtful_hand(lying(0, LIFTED), mark)) == dice


@pytest.mark.parametrize("all_accounted_for", [True, False])
def test_a_last_die_from_the_fingers_may_be_a_lost_one_unless_all_of_those_are_in_view(all_accounted_for):
    def likely_hand(seat, *dice):
        return replace(doubtful_hand(*dice), dice=dict.fromkeys(dice, t.CERTAIN), seat=seat)

    hands = (
        likely_hand("Ana", lying(20, LIFTED), lying(21, LIFTED)),
        likely_hand("Ben", lying(0, LIFTED, bare_before=19.5)),
    )
    found = FoundHands(hands, whole=True)
    found = by_elimination(found) if all_accounted_for else found
    assert Ending("Ana", -1, (("Ana", 2), ("Ben", 1)), found, paid=True).likely == all_accounted_for
