"""Hands, names, seats, rules and the direction, as a live table changes them and changes them back."""

import pytest

from tabletop.referee.commands import Undo
from tests.referee.records import FOUR, Live, arrange
from tests.referee.test_mending import CALLED, DICE, OWNERS
from tests.rules.tables import refusal

PALIFICO = "bid 3x4; dudo; count 0"
OPENER = "rules perudo direction=opener"


def arranged(logged, *changes):
    return Live(logged).do(*map(arrange, changes))


@pytest.mark.parametrize(
    ("logged", "changes"),
    [
        ("", ["set Ben 1", "set Ben 2"]),
        (CALLED, ["set Ben 1", "set Ben 0", "set Ben 1", "set Ben 2"]),
        (f"{PALIFICO}; bid 1x2; bid 2x2", ["set Ana 0", "set Ana 1"]),
        ("bid 3x4", ["set Ana 0", "set Ben 0", "set Cy 0", "set Ana 2", "set Cy 2", "set Ben 2"]),
        ("bid 3x4", ["set Cy 2"]),
        (PALIFICO, ["change palifico=off", "change palifico=on"]),
        ("bid 3x4", ["change calza=off wild-ones=off", "change calza=anyone", "change wild-ones=on"]),
        (PALIFICO, ["seats Ben, Ana, Cy, Dee", "seats Ana, Ben, Cy, Dee"]),
        (f"{OPENER}; {PALIFICO}", ["direction right", "direction left"]),
        (f"{OPENER}; bid 3x4; bid 4x4", ["direction right", "direction left"]),
        (PALIFICO, ["rename Ben to Bo", "rename Bo to Ben"]),
    ],
)
def test_a_change_and_its_reversal_leave_nothing(logged, changes):
    arranged(logged, *changes).assert_is(logged)


def test_a_hand_put_back_later_in_the_round_keeps_its_palifico_to_come():
    live = arranged("", "set Ben 1").do("bid 2x4", arrange("set Ben 2"), "dudo; count 5")
    live.assert_is("bid 2x4; dudo; count 5")
    assert live.view.game.palifico


@pytest.mark.parametrize(
    ("first", "played", "then"),
    [
        ("set Ben 1", "bid 3x4; dudo; count 0", "set Ben 2"),
        ("set Ben 0", "bid 3x4; bid 4x4", "set Ben 2"),
        ("set Ben 5", "bid 10x4", "set Ben 2"),
        ("set Ben 1", "reroll", "set Ben 2"),
        ("change wild-ones=off", "bid 3x4", "change wild-ones=on"),
    ],
)
def test_a_change_that_play_has_rested_on_stays(first, played, then):
    Live("reroll").do(arrange(first), played, arrange(then)).assert_is(f"reroll; {first}; {played}; {then}")


def test_rules_and_seats_put_right_before_any_play_are_the_games_own():
    live = arranged("set Ben 3; undo", "change calza=off", "seats Ben, Ana, Cy, Dee")
    live.assert_is("", "players Ben, Ana, Cy, Dee; dice 2 2 2 2; rules perudo calza=off; starter Ana")


def test_a_direction_given_late_passes_the_bids_to_their_real_bidders():
    arranged(f"{OPENER}; bid 3x4; bid 4x4", "direction right").assert_is(f"{OPENER}; direction right; bid 3x4; bid 4x4")
    assert "direction=opener" in refusal(arranged, "bid 3x4", "direction right")
    arranged(f"{OPENER}; {CALLED} Cy", "direction right").assert_is(f"{OPENER}; direction right; {CALLED}")


def test_a_new_name_is_on_the_standing_verdict_and_its_dice():
    live = Live(CALLED).see(DICE, OWNERS).do(arrange("rename cy to Cyril"))
    live.assert_is(f"{CALLED}; reveal {DICE}", FOUR.replace("Cy", "Cyril"))
    assert (live.view.ruling.verdict.player, live.view.ruling.dice[4].owner) == ("Cyril", "Cyril")


def test_a_new_name_is_on_the_dice_of_an_open_call():
    live = Live(CALLED).see(DICE, OWNERS).do(Undo(), arrange("rename Cy to Cyril"))
    assert [reading.owner for reading in live.view.dice[4:6]] == ["Cyril", "Cyril"]


def test_a_player_is_renamed_after_the_win():
    live = Live("bid 2x4 by ana; dudo; count 0", "players Ana, Ben; dice 1 1").do(arrange("rename Ana to Anna"))
    live.assert_is("bid 2x4 by Anna; dudo; count 0", "players Anna, Ben; dice 1 1")
    assert live.view.placings == ("Ben", "Anna")


def test_a_new_name_does_not_reach_an_earlier_player_of_the_old_one():
    live = arranged("leave Cy; join Cy 2 after Ana", "rename Cy to Eve")
    live.assert_is("leave Cy; join Eve 2 after Ana")


def test_the_name_of_somebody_who_has_left_is_taken_only_from_now_on():
    arranged("leave Cy", "rename Ben to Cy").assert_is("leave Cy; rename Ben to Cy")
    assert "cannot both" in refusal(arranged, "leave Cy; leave Dee; leave Ana", "rename Ben to Cy")


def test_several_changes_are_made_all_or_not_at_all():
    live = Live("bid 3x4")
    assert refusal(live.do, arrange("rename Ana to Anna; set Ben 9")) == "A hand has 0 to 5 dice."
    live.assert_is("bid 3x4")


def test_a_hand_put_right_settles_a_call_that_waited_for_it():
    live = Live("bid 3x4; bid 5x4; dudo").see(DICE[:-2], OWNERS, closed=True)
    assert live.view.question
    live.do(arrange("set Dee 1")).assert_is(f"bid 3x4; bid 5x4; dudo; set Dee 1; reveal {DICE[:-2]}")


def test_a_hand_that_voids_the_round_takes_the_rounds_dice_with_it():
    live = Live(CALLED).see(DICE, OWNERS).do(Undo(), arrange("set Cy 0"), "bid 3x4 by Ana; dudo")
    assert (live.view.dice, live.view.question) == ((), None)


@pytest.mark.parametrize(
    ("renames", "names"),
    [
        ("rename Ana to Ben; rename Ben to Ana", "Ben, Ana, Cy, Dee"),
        ("rename Ana to Ben; rename Ben to Cy; rename Cy to Ana", "Ben, Cy, Ana, Dee"),
        ("rename Ana to Ben; rename Ben to Bo", "Ben, Bo, Cy, Dee"),
        ("rename Ana to Al; rename Al to Alma", "Alma, Ben, Cy, Dee"),
    ],
)
def test_names_change_hands_in_one_save(renames, names):
    live = Live(f"{CALLED}; count 2").do(arrange(renames))
    live.assert_is(f"{CALLED}; count 2", f"players {names}; dice 2 2 2 2")
    live.do("undo").assert_is(f"{CALLED}; count 2")
