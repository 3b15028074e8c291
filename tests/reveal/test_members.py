"""The odds that a die which was first seen away from a short hand was pushed there from it."""

import pytest

from tabletop.reveal.identity import Followed
from tabletop.reveal.lifts import Lift
from tabletop.reveal.members import odds_apart
from tabletop.reveal.tracks import Track
from tabletop.vision.die import Die

EDGE, LIFTED = 10, 20.0


def die_at(edges, came, **evidence):
    five = Die(edges * EDGE, 0, EDGE, (0, 0, 0, 0, 1, 0), 1)
    return Followed((Track(edges, complex(five.x), five, None, came, came, came, None, at_rest=True, **evidence),))


@pytest.mark.parametrize(
    ("edges", "later_s", "evidence", "pushed"),
    [
        pytest.param(6, 0.5, {"bare_before": LIFTED}, True, id="onto bare table"),
        pytest.param(15, 1, {"bare_before": LIFTED}, True, id="to the middle"),
        pytest.param(15, 0, {"bare_before": LIFTED - 1}, False, id="in the middle as the cup comes off"),
        pytest.param(6, 0.5, {"covered_for": 8, "toyed_with": True}, False, id="from under a hand that held lost dice"),
    ],
)
def test_a_die_counts_as_pushed_only_if_it_can_have_come_from_the_hand(edges, later_s, evidence, pushed):
    top = die_at(0, LIFTED, covered_for=12, clear_at=LIFTED)
    apart = die_at(edges, LIFTED + later_s, **evidence)
    assert (odds_apart(Lift([top], LIFTED, {top: 1e5}), apart, apart.first.came) > 1) == pushed
