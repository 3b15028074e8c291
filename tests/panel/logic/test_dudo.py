"""Dudo as Chile plays it, on the panel."""

import pytest

from tabletop.referee import moves
from tabletop.rules import PRESETS
from tests.panel.bench import NAMES, dice


@pytest.fixture
def dudo(bare):
    bare.session.do(moves.Start(NAMES, PRESETS["dudo"]))
    bare.wait()
    return bare


def test_a_whole_game_with_a_true_pass_a_false_pass_and_a_spare(bare):
    bench = bare
    bench.session.set_blind(True)
    bench.press("2 - ok 5 ok 1")

    bench.press("3 calza 2 3 ok")  # a right calza with a full hand
    assert "Player 2 earns a spare." in bench.text
    bench.press("4 calza_")
    assert "Player 1 passes" in bench.text
    bench.press("dudo 2")
    assert "Does Player 1 hold a full house or five alike? 1: yes. 2: no" in bench.text
    bench.press("ok")
    assert bench.game.call
    bench.press("1")
    assert "The pass is true. Player 2 loses a spare." in bench.text
    assert bench.dice == [5, 5]

    bench.press("5 calza_ dudo ok 2")
    assert "The pass is false. Player 1 loses a die." in bench.text
    bench.press("5 6 calza_")
    assert bench.prompt == "Player 1 needs five dice to pass."

    bench.press("dudo 1 + ok")
    for _ in range(3):
        bench.press("6 dudo 2 - ok")
    assert (bench.game.winner, bench.dice) == ("Player 2", [0, 5])


def test_spares_stand_beside_the_dice(dudo):
    dudo.press("3 calza 2 + ok 4 ok")
    assert "Ana: 5 Ben: 5+1 Cy: 5" in dudo.text


def test_the_camera_judges_a_doubted_pass(dudo):
    dudo.press("3 calza_ dudo 3")
    dudo.see(dice("22555", "Ben"))
    assert "Cy: dudo on Ben's pass 2 2 5 5 5. The pass is true. Cy loses a die." in dudo.text


def test_with_calls_only_a_pass_is_logged_with_its_dudo(dudo):
    dudo.session.prefer(calls_only=True)
    dudo.press("calza_")
    assert dudo.prompt.startswith("For a doubted pass, press DUDO")
    dudo.press("dudo 3 calza_ 2")
    assert (dudo.verdict.paso, dudo.verdict.bidder, dudo.dice) == (True, "Ben", [5, 4, 5])


def test_a_held_calza_is_only_a_calza_where_there_is_no_paso(bench):
    bench.press("3 calza_ 3")
    assert bench.game.call.kind == "calza"


@pytest.mark.parametrize("calls_only", [False, True])
def test_a_calza_that_the_caller_may_not_make_is_refused(bare, calls_only):
    bare.session.do(moves.Start(NAMES, PRESETS["dudo"], (2, 2, 1)))
    bare.session.prefer(calls_only=calls_only)
    bare.press("3 calza 2")
    assert bare.prompt.startswith("With under half the dice left")


def test_the_display_has_the_tables_own_spanish(dudo):
    dudo.session.prefer(language="es")
    dudo.press("5 dudo 2 + ok")
    assert "Cuatro quinas." in dudo.text
