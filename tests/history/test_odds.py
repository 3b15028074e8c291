import itertools
from dataclasses import replace

import pytest

from tabletop import rules
from tabletop.history.odds import bid_odds, odds, public_odds
from tabletop.referee import commands, moves
from tabletop.referee.view import standing_ruling
from tabletop.rules import FACES, Bid, Call, Rules, Said
from tests.history.games import played, readings

HANDS = {"Ana": [5, 1], "Ben": [2, 3, 5]}
ROUND = [
    moves.Start(("Ana", "Ben"), dice=(2, 3)),
    moves.PlaceBid(Bid(2, 5)),
    moves.PlaceBid(Bid(3, 4)),
    moves.MakeCall("dudo"),
]


@pytest.mark.parametrize(("wild", "palifico"), [(True, False), (True, True), (False, False)])
@pytest.mark.parametrize("hand", [(), (1,), (5, 1), (2, 5, 5)])
def test_odds_equal_the_referees_count_over_every_roll(wild, palifico, hand):
    game = replace(rules.new_game(["Ana", "Ben"], Rules(wild_ones=wild), (3, 1)), palifico=palifico)
    rolls = [(*hand, *others) for others in itertools.product(FACES, repeat=4 - len(hand))]
    for face in FACES:
        called = replace(game, bids=(Said("Ana", Bid(1, face)),), call=Call("dudo", "Ben"))
        counts = [rules.count_faces(called, roll) for roll in rolls]
        for quantity in range(1, 6):
            bid = Bid(quantity, face)
            assert odds(game, bid, hand) == sum(count >= quantity for count in counts) / len(rolls)
            assert odds(game, bid, hand, exactly=True) == counts.count(quantity) / len(rolls)


def test_a_full_table():
    game = rules.new_game(list("ABCDEF"))
    assert public_odds(game, Bid(30, 4)) == pytest.approx(3.0**-30, rel=1e-12, abs=0)
    assert public_odds(game, Bid(1, 1)) == pytest.approx(1 - (5 / 6) ** 30)


def chances(settling):
    return [(bid.chance, bid.knew_hand) for bid in bid_odds(standing_ruling(played([*ROUND, settling])))]


def test_each_bid_is_weighed_on_its_own_bidders_dice():
    assert chances(commands.Judge(readings(HANDS))) == [(1, True), (0, True)]


@pytest.mark.parametrize(
    "settling", [commands.Judge(readings(HANDS, owned=False)), moves.ShowFaces((5, 1, 2, 3, 5)), moves.GiveCount(1)]
)
def test_without_owners_the_odds_are_public(settling):
    assert chances(settling) == [(131 / 243, False), (51 / 243, False)]


def test_a_hand_with_an_unseen_or_smudged_die_is_not_guessed():
    dice = readings(HANDS)
    assert chances(commands.Judge(dice[:-1])) == [(1, True), (51 / 243, False)]
    smudged = replace(dice[2], die=replace(dice[2].die, chances=(0, 0.6, 0.4, 0, 0, 0)))
    assert chances(commands.Judge((*dice[:2], smudged, *dice[3:]))) == [(1, True), (51 / 243, False)]
