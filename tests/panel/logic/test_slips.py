"""Stray presses, undo and redo."""

import pytest

from tabletop.panel.logic.presses import KEYS
from tabletop.referee import commands, moves
from tabletop.rules import Bid, Call
from tests.panel.logic.test_calling import DOUBT, THREE_FIVES


def test_a_bid_logged_on_a_phone_and_on_the_panel_is_one_bid(bench):
    bench.wait(2)
    bench.session.do(moves.PlaceBid(Bid(4, 5)), source="page-1")
    bench.press("5", after=0.1)
    assert (bench.standing, len(bench.game.bids), bench.tune) == ("Ana 4x5", 1, "refused")
    assert "Ana's bid 4×5 Next: Ben Just changed!" in bench.text
    bench.press("6")
    assert bench.standing == "Ben 4x6"


@pytest.mark.parametrize(
    "change",
    [moves.PlaceBid(Bid(5, 5)), commands.AmendBid(Bid(5, 5)), moves.MakeCall("dudo"), commands.Undo(), moves.Reroll()],
)
def test_no_key_acts_just_after_a_change_from_elsewhere(bench, change):
    for key in KEYS:
        bench.start()
        bench.press("5")
        bench.wait(3)
        bench.session.do(change)
        changed = bench.session.snapshot.view
        bench.press(key, after=0.1)
        assert (bench.session.snapshot.view, bench.session.held) == (changed, False), key


def test_an_undo_meant_for_the_call_does_not_take_back_the_verdict_that_has_just_fallen(bench):
    bench.press("5 dudo 2")
    bench.show(THREE_FIVES)
    bench.press("undo", after=0.2)
    assert bench.dice == [4, 5, 5]


def test_a_second_undo_at_a_pages_request_takes_back_no_bid(bench):
    bench.press("5")
    bench.session.ask_live_view()
    bench.press("undo")
    bench.press("undo", after=0.5)
    assert (bench.session.snapshot.live_view, bench.standing) == ("closed", "Ana 4x5")


def test_the_menu_opens_even_just_after_a_change(bench):
    bench.press("menu", after=0)
    assert bench.stage == "menu"


@pytest.mark.parametrize("after", [0.35, 1.1, 3])
@pytest.mark.parametrize("keys", ["menu 2 5", "menu", "dudo"])
def test_undos_too_many_on_leaving_a_mode_leave_the_verdict(bench, keys, after):
    bench.press(f"5 dudo 2 - ok {keys}")
    for _ in range(7):
        bench.press("undo", after)
        assert bench.dice == [4, 5, 5]


@pytest.mark.parametrize("keys", ["undo ok", "ok undo"])
def test_an_undo_that_is_meant_still_works_after_the_menu(bench, keys):
    bench.press(f"5 menu undo {keys}")
    assert bench.standing is None


def test_undo_needs_no_ok_once_the_menu_is_well_past(bench):
    bench.press("5 menu undo")
    bench.press("undo", after=6)
    assert bench.standing is None


@pytest.mark.parametrize("keys", ["", "5", "5 dudo", "5 dudo 2", "5 menu", "5 menu 5 1", "5 menu 4 2", "5 menu 1"])
@pytest.mark.parametrize("taps", [1, 2])
def test_no_stray_tap_or_double_tap_ends_a_round(bench, keys, taps):
    bench.session.set_blind(True)
    for key in KEYS:
        bench.start(dice=(5, 1, 5))
        bench.press(keys)
        game_id = bench.session.snapshot.game_id
        bench.press(key)
        bench.press(key if taps == 2 else "", after=0.2)
        bench.wait(100)
        assert (bench.session.snapshot.game_id, bench.game.roll) == (game_id, 1), key


@pytest.mark.parametrize("keys", ["menu 3", "menu 5 1 1", "menu 4 1 + ok"])
def test_whatever_voids_the_round_asks_first(bench, keys):
    bench.press(f"5 {keys}")
    assert (bench.stage, bench.standing) == ("confirm", "Ana 4x5")
    bench.press("ok")
    assert (bench.game.roll, bench.standing) == (2, None)


def test_a_slow_double_tap_on_ok_does_not_answer_its_own_question(bench):
    bench.press("5 menu + + ok")
    bench.press("ok", after=0.5)
    assert (bench.stage, bench.standing) == ("confirm", "Ana 4x5")
    bench.press("undo")
    assert bench.prompt.endswith("3 Reroll the round")


def test_a_slow_double_tap_on_the_last_count_starts_no_rematch(bare):
    bare.start(dice=(1, 0, 1))
    bare.press("2 dudo 3 + ok")
    bare.press("ok", after=0.5)
    assert "Ana wins!" in bare.text


def test_a_slow_double_tap_on_a_face_answers_one_question(bench):
    doubts = [*DOUBT[:13], *(type(DOUBT[14])(at, DOUBT[14].die, "Cy") for at in (13, 14))]
    bench.press("5 + dudo 2")
    bench.see(doubts, waited=True)
    bench.press("5")
    bench.press("5", after=0.5)
    assert bench.stage == "question"


def test_a_hand_is_fixed_once_when_it_is_confirmed(bare):
    bare.start(dice=(2, 2, 5))
    bare.press("5 dudo 2 - ok 3")
    before = bare.session.snapshot.view
    assert before.game.palifico
    bare.press("menu 4 1 - + + - ok menu 4 2 - - + + ok")
    assert bare.session.snapshot.view == before


def test_a_hand_fixed_and_fixed_back_leaves_the_palifico_to_come(bare):
    bare.start(dice=(2, 2, 5))
    bare.press("menu 4 1 1 menu 4 1 2 5 dudo 2 - ok")
    assert bare.game.palifico


@pytest.mark.parametrize(("keys", "standing"), [("2", "Ben 4x6"), ("1", "Ana 4x6"), ("ok", "Ben 4x6")])
def test_calza_on_an_unlogged_bid_names_the_bidder(bench, keys, standing):
    bench.press("calza 3 6 ok")
    assert bench.text.startswith("Who bid 4×6? 1 Ana 2 Ben")
    bench.press(keys)
    assert (bench.standing, bench.game.call) == (standing, Call("calza", "Cy"))
    bench.press("undo")
    assert (bench.standing, bench.game.call) == (None, None)


def test_the_bidder_cannot_be_the_caller_and_is_presumed_in_the_end(bench):
    bench.press("calza 3 6 ok 3")
    assert (bench.tune, bench.game.call) == ("refused", None)
    bench.wait(3.1)
    assert (bench.standing, bench.game.call) == ("Ben 4x6", Call("calza", "Cy"))


def test_a_join_is_one_step_to_undo(bare):
    bare.press("3 3")
    before = bare.game
    bare.press("menu 5 2 1 2 undo")
    assert bare.game == before


def test_undo_says_what_it_took_back_and_a_hold_redoes_it(bench):
    bench.press("5 6 undo")
    assert bench.text == "Undone Took back Ben's 4×6. Now, Ana: 4×5 Hold UNDO to redo"
    bench.wait(4.1)
    assert bench.text.startswith("Ana's bid 4×5")
    bench.press("undo undo_ redo")
    assert bench.standing == "Ben 4x6"


def test_a_long_press_of_undo_still_undoes_when_there_is_nothing_to_redo(bench):
    bench.press("5 undo_")
    assert bench.standing is None


def test_undo_warns_before_it_discards_a_new_game(bench):
    bench.press("5 menu 1 4 1 undo")
    assert (bench.stage, len(bench.dice)) == ("confirm", 4)
    bench.press("undo undo 3")
    assert len(bench.dice) == 4
    bench.press("undo ok")
    assert bench.standing == "Ana 4x5"
    bench.press("undo_")
    assert len(bench.dice) == 4


def test_ok_repeats_the_verdict_or_says_where_the_game_stands(bench):
    bench.press("5 ok")
    assert bench.text.startswith("Ana: 4×5 Ana: 5 Ben: 5 Cy: 5")
    bench.press("dudo 2 - ok")
    played = bench.panel.output.tone[0]
    bench.press("ok")
    assert "Ana loses a die." in bench.text
    assert (bench.tune, bench.session.snapshot.repeats) == ("lost", 2)
    assert bench.panel.output.tone[0] > played
