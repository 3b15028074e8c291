from itertools import product

import pytest

from tabletop import rules
from tabletop.rules import FACES, PRESETS, Bid
from tests.rules.tables import after_bids, bid, refusal, table

# The standing bid: the bids that may follow it, and those that may not.
ORDINARY = {
    "": ("1x1 1x2 2x1 3x1 10x6 20x6", "0x3 21x2 1x0"),
    "1x2": ("1x1 1x3 2x3", "1x2 5x7"),
    "3x2": ("10x6", "3x2"),
    "4x2": ("2x1", "1x1"),
    "3x3": ("4x2 4x4", "2x3"),
    "5x3": ("3x1 5x6 6x2 6x3", "2x1 5x2"),
    "8x3": ("4x1", "3x1"),
    "4x4": ("6x2", "4x3"),
    "5x4": ("6x2", "4x6 5x3 5x4"),
    "6x4": ("3x1", "2x1"),
    "7x4": ("4x1", "3x1"),
    "9x4": ("5x1", "4x1"),
    "5x5": ("3x1", "2x1"),
    "1x1": ("2x1 3x2", "1x1 2x2"),
    "3x1": ("4x1 7x4", "2x1 6x2"),
    "4x1": ("9x2", "4x1 8x2"),
    "5x1": ("11x3", "10x3"),
}
PALIFICO = {
    "": ("1x1 1x6", "0x1"),
    "1x1": ("2x1", "1x2 2x2"),
    "3x2": ("4x2", "2x1 4x1"),
    "3x3": ("5x3", "3x4"),
    "2x4": ("3x4", "2x4 3x5"),
}


def check(game, legal, illegal):
    for text in legal.split():
        assert rules.place_bid(game, bid(text)).standing.bid == bid(text)
    for text in illegal.split():
        assert refusal(rules.place_bid, game, bid(text))


@pytest.mark.parametrize("standing", ORDINARY)
def test_an_ordinary_round(standing):
    check(after_bids(table(), standing), *ORDINARY[standing])


@pytest.mark.parametrize("standing", PALIFICO)
def test_several_dice_keep_the_face_in_palifico(standing):
    check(after_bids(table("1555", palifico=True), standing), *PALIFICO[standing])


@pytest.mark.parametrize(
    ("house", "standing", "legal", "illegal"),
    [
        ("perudo open-on-ones=off", "", "1x2", "1x1 2x1 3x1"),
        ("club", "2x3", "1x1", "2x2"),
        ("perudo lower-face=off", "3x3", "4x3 3x4 2x1", "4x2"),
        ("perudo lower-face=off", "4x4", "6x4", "6x2"),
        ("perudo lower-face=off", "2x1", "5x2", "4x2"),
        ("classic", "4x4", "5x1 5x2", "2x1 4x1"),
        ("classic", "2x1", "2x2 3x1", "2x1"),
        ("classic open-on-ones=off", "", "1x2", "1x1"),
        ("basic", "3x3", "3x4 4x3", "4x2 4x1 2x1"),
    ],
)
def test_house_rules(house, standing, legal, illegal):
    check(after_bids(table(house=house), standing), legal, illegal)


def test_the_quantity_may_reach_the_dice_in_play_and_no_further():
    check(table("55"), "10x6", "11x5")


def test_one_die_may_change_the_face_in_palifico_and_the_new_face_binds():
    game = after_bids(table("115", palifico=True), "2x4")
    check(game, "2x5 3x1 3x2", "1x1 2x1 2x3")
    check(after_bids(game, "3x1"), "4x1", "4x4 3x2 7x2")


def test_ones_rank_lowest_in_palifico_with_no_doubling():
    check(after_bids(table("115", palifico=True), "2x1"), "2x2", "1x6")


def test_the_club_locks_the_face_for_everyone_but_opens_palifico_on_ones():
    game = table("115", "club", palifico=True)
    check(after_bids(game, "1x1"), "2x1", "1x2 2x2")


@pytest.mark.parametrize(
    ("palifico", "standing", "count"), [(False, "", 15), (False, "1x2", 17), (True, "", 18), (True, "1x2", 2)]
)
def test_how_many_bids_three_dice_allow(palifico, standing, count):
    game = after_bids(table("12", "perudo open-on-ones=off", palifico), standing)
    assert len(set(rules.legal_bids(game))) == count


@pytest.mark.parametrize(
    ("standing", "tried", "message"),
    [
        ("5x4", "5x3", "5×3 does not beat 5×4. The least is 6×3."),
        ("5x1", "10x3", "10×3 does not beat 5×1. 6×1 is legal."),
        ("10x1", "10x6", "10×6 does not beat 10×1. Only a call is left."),
        ("", "0x3", "A bid's quantity runs from 1 to 10. The least is 1×3."),
    ],
)
def test_a_refusal_names_a_way_out(standing, tried, message):
    assert refusal(rules.place_bid, after_bids(table("55"), standing), bid(tried)) == message


def test_fours_and_ones_cannot_chase_each_other():
    check(after_bids(table(), "4x4 2x1"), "5x4", "4x4")


@pytest.mark.parametrize(("house", "palifico"), [*product(PRESETS, [False]), ("perudo", True), ("club", True)])
def test_no_run_of_raises_returns_to_a_bid(house, palifico):
    game = table("111115", house, palifico)
    every = [Bid(quantity, face) for quantity in range(1, 11) for face in FACES]
    raises = {each: set(rules.legal_bids(rules.catch_up(game, each, "A"))) for each in every}
    while raises:
        last = {each for each, following in raises.items() if not following & raises.keys()}
        assert last, f"{list(raises)} form a cycle"
        raises = {each: following for each, following in raises.items() if each not in last}


def test_naming_a_face_alone():
    assert [rules.usual_bid(table("555"), face) for face in (1, 4)] == [bid("2x1"), bid("4x4")]
    assert rules.usual_bid(table("555", "classic"), 4) == bid("2x4")
    assert rules.usual_bid(after_bids(table(), "5x4"), 3) == bid("6x3")


def test_catching_up_skips_the_checks_and_passes_the_turn():
    game = rules.catch_up(after_bids(table("1505", "club", palifico=True), "5x4"), bid("2x1"), "b")
    assert (game.standing.bidder, game.standing.bid, game.turn) == ("B", bid("2x1"), "D")
    assert refusal(rules.catch_up, game, bid("2x2"), "C") == "C is out."
    assert refusal(rules.catch_up, game, bid("12x2"), "A") == "A bid's quantity runs from 1 to 11."


def test_endless_catching_up_keeps_a_bounded_round():
    game = table()
    for _ in range(300):
        game = rules.catch_up(game, bid("2x2"), "A")
    assert len(game.bids) == 31
