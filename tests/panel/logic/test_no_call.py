"""Rounds whose call nobody logged, and the camera's questions about them."""

from dataclasses import replace

import pytest

from tabletop.reveal.report import Doubt, Unsettled
from tabletop.rules import Bid
from tests.panel.bench import TEN, dice, die

CUPS = dice("11234 25566 23445")
WHO_LOST = {"unsettled": Unsettled(0), "doubt": Doubt(1, "who-lost")}


def test_the_tally_has_each_face_with_and_without_the_ones(bench):
    bench.see((), tally=CUPS)
    assert "Face 1 2 3 4 5 6 Dice 2 3 2 3 3 2 +ones 5 4 5 5 4 " in bench.text
    assert bench.tune == "tally"


def test_ones_that_are_not_wild_are_added_to_nothing(bare):
    bare.start(wild_ones=False)
    bare.see((), tally=CUPS)
    assert "Dice 2 3 2 3 3 2 Press" in bare.text


@pytest.mark.parametrize(("keys", "hands"), [("2", [5, 3, 5]), ("+ 2", [5, 5, 5]), ("+ - 3", [5, 4, 4])])
def test_under_the_tally_a_seat_says_who_lost(bare, keys, hands):
    bare.start(dice=(5, 4, 5))
    bare.see((), tally=CUPS[1:])
    bare.press(keys)
    assert (bare.dice, bare.game.turn) == (hands, bare.verdict.player)
    bare.press("undo")
    assert bare.dice == [5, 4, 5]


def test_a_held_digit_is_a_far_seat(bare):
    bare.start(TEN, (1,) * 10)
    bare.see((), tally=CUPS[:10])
    bare.press("2_")
    assert "Hal is out." in bare.text


def test_neither_a_bid_on_its_way_nor_a_second_tap_costs_a_die(bench):
    bench.wait(2)
    bench.see((), tally=CUPS)
    bench.press("3", after=0.3)
    assert bench.dice == [5, 5, 5]
    bench.press("2")
    bench.press("2", after=0.4)
    assert (bench.dice, bench.standing) == ([5, 4, 5], None)


def test_the_call_is_entered_after_the_tally(bench):
    bench.session.prefer(calls_only=True)
    bench.see((), tally=CUPS)
    bench.press("dudo 2 6 5")
    bench.see(CUPS, closed=True)
    assert (bench.verdict.bid, bench.verdict.count, bench.dice) == (Bid(6, 5), 5, [4, 5, 5])


@pytest.mark.parametrize("calls_only", [False, True])
@pytest.mark.parametrize("keys", ["dudo - 3", "menu 1_ 3"])
def test_with_no_camera_a_loss_takes_a_few_presses_and_starts_palifico(bare, calls_only, keys):
    bare.start(dice=(5, 5, 2))
    bare.session.set_blind(True)
    bare.session.prefer(calls_only=calls_only)
    bare.press("3")
    assert bare.dice == [5, 5, 2]
    bare.press(keys)
    assert (bare.dice, bare.game.palifico) == ([5, 5, 1], True)
    assert "No call was logged. Cy loses a die. Palifico! Cy opens." in bare.text


def test_nobody_gains_where_there_is_no_calza(bare):
    bare.start(calza="off")
    bare.press("dudo - +")
    assert bare.prompt == "Nobody could have called calza."


def test_while_bids_are_logged_the_cameras_question_takes_ok_before_its_seat(bench):
    bench.press("6 + + +")
    bench.see((), unsettled=Unsettled(1), doubt=Doubt(1, "who-lost"))
    assert "Who lost that round? OK to answer" in bench.text
    bench.press("2")
    assert (bench.dice, bench.game.standing.bid) == ([5, 5, 5], Bid(4, 2))
    bench.see((), unsettled=Unsettled(1), doubt=Doubt(1, "who-lost"))
    bench.press("ok 3")
    assert (bench.dice, bench.standing) == ([5, 5, 4], "Cy 4x2")


def test_with_calls_only_the_seat_alone_answers(bench):
    bench.session.prefer(calls_only=True)
    bench.see((), **WHO_LOST)
    bench.press("3")
    assert bench.dice == [5, 5, 4]


def test_who_won_takes_the_winners_seat(bare):
    bare.start(dice=(1, 0, 1))
    bare.see((), **WHO_LOST)
    assert "Who won?" in bare.text
    bare.press("2 3")
    assert bare.game.winner == "Cy"


@pytest.mark.parametrize(("tally", "keys"), [(CUPS, "2"), ((), "ok 2")])
def test_whose_hand_is_answered_by_a_seat_and_costs_no_die(bench, tally, keys):
    bench.see((), tally=tally, doubt=Doubt(7, "whose-hand", CUPS[:5]))
    assert "Whose dice are these" in bench.text
    bench.press(keys)
    assert ([answer.reply for answer in bench.session.context.answers], bench.dice) == (["Ben"], [5, 5, 5])


@pytest.mark.parametrize(("key", "reply"), [("1", True), ("2", False)])
def test_the_last_reveal_takes_a_yes_or_a_no(bench, key, reply):
    bench.press("5 dudo 2")
    bench.see((), doubt=Doubt(3, "last-reveal", CUPS))
    bench.press(key)
    assert [answer.reply for answer in bench.session.context.answers] == [reply]


def test_what_the_camera_worked_out_is_shown_and_one_undo_takes_it_back(bench):
    bench.see((), unsettled=Unsettled(0, CUPS, "Ben", -1))
    assert "The camera followed that round. Ben loses a die." in bench.text
    bench.press("undo")
    assert bench.dice == [5, 5, 5]


def test_a_cocked_die_takes_its_face(bench):
    bench.press("5 + dudo 2")
    bench.see([*CUPS[:14], replace(CUPS[14], cocked=True)], waited=True)
    assert "Cocked" in bench.text
    bench.press("3")
    assert (bench.verdict.count, bench.dice) == (4, [4, 5, 5])


def test_a_die_too_many_is_left_out_by_one_press(bench):
    bench.press("5 + + dudo 2")
    bench.see([*CUPS, die(15, 5)], waited=True)
    assert "Press the extra face" in bench.text
    bench.press("5")
    assert (bench.verdict.count, bench.dice) == (5, [4, 5, 5])


@pytest.mark.parametrize(("keys", "told"), [("5", "At least four fives."), ("5 + +", "At most five fives.")])
def test_a_die_in_doubt_makes_the_count_a_bound(bench, keys, told):
    bench.press(f"{keys} dudo 2")
    bench.see([*CUPS[:14], die(14, 5, or_else=4)], paused=True, waited=True)
    assert told in bench.text


def test_end_now_asks_first_and_shares_a_tie(bare):
    bare.start(dice=(4, 2, 4))
    bare.press("menu 2_ undo")
    assert bare.game.winner is None
    bare.press("2_ ok")
    assert "Ana and Cy share the win!" in bare.text
    assert bare.leds() == (set(), {"seat1", "seat3", "gain"})
