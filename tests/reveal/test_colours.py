"""What the colours of dice, and the places of lost ones, say of whose they are."""

from dataclasses import replace

import pytest

from tabletop.reveal import thresholds as t
from tabletop.reveal.lifts import Lift
from tabletop.reveal.matching import matchings
from tabletop.reveal.members import admit
from tabletop.reveal.seats import Seating, Seats
from tests.reveal.staging import EDGE, die_at

RED, BLUE = (45, 60, 40), (35, 15, -55)
LIFTED = 20.0


def coloured(edges, colour, **evidence):
    die = die_at(edges, LIFTED, **evidence)
    die.first.die = replace(die.first.die, colour=colour)
    return die


def lift_of(*dice):
    return Lift(list(dice), LIFTED, dict.fromkeys(dice, t.CAME_WITH_THE_HAND), t.PLAINLY_A_HAND)


def seats_of(**colours):
    places = {name: complex(10 * EDGE * seat) for seat, name in enumerate(colours)}
    shown = {name: lift_of(coloured(10 * seat, colour)) for seat, (name, colour) in enumerate(colours.items())}
    seats = Seats()
    seats.learn([(Seating(places, clockwise=True), shown)])
    return seats


@pytest.mark.parametrize(("colour", "lifts"), [(RED, (0, None)), (BLUE, (None, 0))])
def test_a_die_between_two_seats_goes_to_the_player_who_has_had_its_colour(colour, lifts):
    seatings = seats_of(Ana=RED, Ben=BLUE).possible(["Ana", "Ben"])
    best, *_ = matchings([lift_of(coloured(5, colour))], (("Ana", 1), ("Ben", 1)), seatings)
    assert best.lifts == lifts


def test_a_player_keeps_their_colour_under_a_new_name():
    seats = seats_of(Ana=RED, Ben=BLUE)
    seats.follow_renames(["Ana", "Ben"], ["Anna", "Ben"])
    [seating] = seats.possible(["Anna", "Ben"])
    assert [seating.may_own("Anna", lift_of(coloured(0, colour)).as_read) for colour in (RED, BLUE)] == [True, False]


@pytest.mark.parametrize(
    ("hand", "colour", "evidence", "fills_a_short_hand"),
    [
        pytest.param((RED, RED), RED, {}, True, id="like the rest"),
        pytest.param((RED, RED), BLUE, {}, False, id="of another colour"),
        pytest.param((RED, BLUE), BLUE, {}, True, id="in a hand of mixed colours"),
        pytest.param((RED, RED), RED, {"from_lost_dice": 1.5}, False, id="next to a lost die"),
    ],
)
def test_a_die_at_the_rim_of_a_cup(hand, colour, evidence, fills_a_short_hand):
    lift, die = lift_of(*(coloured(n, each) for n, each in enumerate(hand))), coloured(4, colour, **evidence)
    admit(lift, die, t.AT_THE_RIM)
    assert (lift.belonging(3)[die] > t.CERTAIN) == fills_a_short_hand
