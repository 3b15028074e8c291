from itertools import product

import pytest

from tabletop import rules
from tabletop.rules import SWITCHES, RefusedError
from tests.rules.tables import after_bids, called, table, worded


@pytest.mark.parametrize(("calza", "callers"), [("anyone", "BCE"), ("not-next", "CE"), ("on-turn", "B"), ("off", "")])
def test_who_may_call(calza, callers):
    game = after_bids(table("55505", f"perudo calza={calza}"), "2x2")
    assert (rules.callers(game, "dudo"), rules.callers(game, "calza")) == (("B",), tuple(callers))


def test_nobody_may_call_before_a_bid_but_the_call_is_not_barred():
    assert (rules.callers(table(), "calza"), rules.call_barred(table(), "calza")) == ((), None)


@pytest.mark.parametrize(
    ("game", "why"),
    [
        (table("555", "classic"), "These rules have no calza."),
        (table("155", "club", palifico=True), "No calza in a palifico round."),
        (table("505", "club"), "No calza with two players left."),
        (table("55", "perudo calza=not-next"), "No calza with two players left."),
    ],
)
def test_a_round_in_which_nobody_may_call_calza(game, why):
    assert (worded(rules.call_barred(game, "calza")), rules.call_barred(game, "dudo")) == (why, None)


@pytest.mark.parametrize(
    ("house", "bids", "kind", "caller", "bidders"),
    [
        ("perudo", "", "dudo", "A", "D"),
        ("perudo", "2x2", "dudo", "B", "A"),
        ("perudo", "2x2", "dudo", "D", "C"),
        ("perudo", "", "calza", "C", "BAD"),
        ("perudo", "2x2", "calza", "D", "ACB"),
        ("perudo", "2x2", "calza", "A", "DCB"),
        ("perudo calza=on-turn", "2x2", "calza", "D", "C"),
        ("perudo calza=not-next", "", "calza", "C", "AD"),
        ("perudo calza=not-next", "2x2", "calza", "B", "DC"),
    ],
)
def test_who_made_the_called_bid(house, bids, kind, caller, bidders):
    assert rules.bidders(after_bids(table("5555", house), bids), kind, caller) == tuple(bidders)


def test_the_bidder_is_against_the_direction_of_the_round():
    game = rules.set_direction(table("5555", "perudo direction=opener"), "right")
    assert rules.bidders(game, "dudo", "B") == ("C",)


@pytest.mark.parametrize("calza", SWITCHES["calza"])
def test_the_possible_bidders_are_just_those_against_whom_the_call_is_legal(calza):
    game = table("55055", f"perudo calza={calza}")
    for kind, caller, bidder in product(("dudo", "calza"), "ABDE", "ABDE"):
        try:
            legal = bool(called(game, bidder, "3x4", kind, caller))
        except RefusedError:
            legal = False
        assert legal == (bidder in rules.bidders(game, kind, caller))
