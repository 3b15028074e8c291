"""What honest people do at a table, seen only through frames."""

import numpy as np
import pytest

from benchmarks.simulated_rounds import play_round
from tabletop.referee import commands, moves
from tabletop.rules import Bid
from tabletop.text import say
from tests.reveal.staging import asking, call_one_too_many, dealt, faces, play_a_round, ruled_on


@pytest.mark.parametrize("aside", ["up", "on-its-side", "held", "off"])
def test_wherever_the_cups_go_the_verdict_follows_within_a_second(sit_and_press, aside):
    table = sit_and_press()
    call_one_too_many(table)
    lifted = max(player.lift(table.now, aside) for player in table.players)
    table.finish()
    assert ruled_on(table) == dealt(table)
    assert table.heard.ruled_s < lifted + 1


def test_cups_that_come_up_before_the_press_are_ruled_at_the_press_though_only_the_last_bid_is_logged(sit_and_press):
    table = sit_and_press(lost=[[(3, "beside")]], alike=True)
    lifted = table.people.lift(table.now)
    table.wait_until(lifted + 1.5)
    assert (table.view.dice, list(table.view.uncalled.faces)) == ((), dealt(table))
    table.players[0].hover(table.players[0].spot, table.now, 4)
    table.wait(1)
    call_one_too_many(table)
    table.wait(0.5)
    assert ruled_on(table) == dealt(table)


def test_with_cups_in_turn_the_total_follows_each_cup_and_the_verdict_falls_once_it_is_certain(sit_and_press):
    table = sit_and_press(hands=[[3, 5, 6], [1, 3], [2]])
    ana, ben, _ = table.players
    table.session.set_emblem(1)
    table.bid(3, 3)
    table.call()
    table.wait_until(ana.lift(table.now) + 0.8)
    assert (table.view.total, faces(table.view.dice), table.ruling) == (1, [3, 5, 6], None)
    table.wait_until(ben.lift(table.now) + 1.5)
    assert (ruled_on(table), table.ruling.unseen) == ([1, 3, 3, 5, 6], 1)


@pytest.mark.parametrize("where", ["beside", "middle"])
def test_lost_dice_never_make_up_for_a_cup_that_is_still_down(sit, where):
    table = sit(hands=[[3, 5, 6], [2, 4]], lost=[[], [(3, where), (3, where)]], alike=True)
    ana, ben = table.players
    table.bid(2, 3)
    table.call()
    ben.rest_hand(ben.lost[0].place, table.now)
    ana.lift(table.now)
    ben.fiddle(table.now + 1.5, 0.3)
    table.finish(2)
    assert (table.ruling, faces(table.view.dice)) == (None, [3, 5, 6])
    ben.lift(table.now)
    table.finish()
    assert faces(table.ruling.dice) == dealt(table)


def test_a_paid_die_is_remembered_though_a_hand_hides_it_until_the_cups_come_up(sit):
    table = sit(lost=[[], []], alike=True)
    ana = table.players[0]
    ana.keeps_lost = "beside"
    play_a_round(table, [[3, 5], [2, 4]])
    table.wait_until(ana.rest_hand(ana.lost[0].place, table.now) + 2)
    call_one_too_many(table, ana.lost[0].look.face)
    table.people.lift(table.now)
    table.finish()
    assert ruled_on(table) == dealt(table)


def test_dice_pushed_forward_while_another_cup_is_down_are_counted_once(sit):
    table = sit(alike=True)
    ana, ben = table.players
    call_one_too_many(table)
    ben.lift(ana.push(ana.hand[:2], ana.lift(table.now) + 0.7) - 0.5)
    table.finish()
    assert faces(table.ruling.dice) == dealt(table)


def test_a_hand_stays_known_when_it_is_leant_over_or_scooped_before_the_last_cup_comes_up(sit):
    table = sit(hands=[[3, 5], [1, 6], [4]])
    ana, ben, cy = table.players
    call_one_too_many(table)
    ana.lean(ana.lift(table.now) + 0.8, 4)
    cy.lift(ben.take_away(0, ben.lift(table.now) + 0.8) - 0.5)
    table.finish()
    assert faces(table.ruling.dice) == [1, 3, 4, 5, 6]


def test_a_die_that_rolls_out_from_under_its_cup_counts_as_it_stops(sit):
    table = sit()
    ana = table.players[0]
    table.bid(table.matching(3), 3)
    table.call()
    ana.roll_away(ana.hand[0], table.people.lift(table.now) - 0.6)
    table.finish()
    assert faces(table.ruling.dice) == dealt(table)


def test_a_stacked_die_is_asked_about_by_name_and_the_question_goes_when_it_is_lifted_off(sit):
    table = sit(hands=[[3, 3, 5, 2], [1, 6]])
    ana = table.players[0]
    ana.deal(ana.faces, stacked=True)
    table.bid(3, 3)
    table.call()
    table.wait_until(table.people.lift(table.now, but=ana))
    table.wait_until(ana.lift(table.now) + 3)
    assert say(table.view.question.note).startswith("Ana: 3 of 4.")
    ana.unstack(table.now)
    table.finish()
    assert (faces(table.ruling.dice), table.view.question) == (dealt(table), None)


@pytest.mark.parametrize("camera", ["swaying", "hand-held"])
def test_under_a_moving_camera_and_a_flickering_lamp_lost_dice_stay_lost(sit, camera):
    table = sit(lost=[[(3, "beside")], [(1, "middle")]], camera=camera, flicker=True, alike=True)
    table.scene.mount.knock(table.now + 0.5)
    call_one_too_many(table)
    table.people.lift(table.now + 0.5)
    table.finish()
    assert ruled_on(table) == dealt(table)


def test_a_nudge_between_two_cups_doubles_no_die(sit):
    table = sit(lost=[[(3, "beside")]], alike=True)
    ana, ben = table.players
    call_one_too_many(table)
    nudged = ana.lift(table.now) + 1.3
    table.scene.mount.nudge(nudged, 2, -1.2, degrees=2)
    ben.lift(nudged)
    table.finish()
    assert ruled_on(table) == dealt(table)


def test_a_lamp_that_is_dimmed_as_the_cups_come_up_changes_nothing(sit):
    table = sit(lost=[[(3, "beside")]])
    call_one_too_many(table)
    table.scene.mount.dim(table.people.lift(table.now) - 0.5, 0.6)
    table.finish()
    assert ruled_on(table) == dealt(table)


def test_after_a_restart_in_the_bidding_the_round_is_ruled(sit):
    table = sit(lost=[[(3, "beside")], [(3, "beside")]], alike=True)
    table.bid(1, 2)
    table.restart()
    table.wait(1.5)
    table.press(moves.PlaceBid(Bid(4, 3)))
    table.call()
    table.people.lift(table.now)
    table.finish()
    assert ruled_on(table) == dealt(table)


def test_a_die_added_by_hand_and_then_seen_by_the_camera_is_one_die(sit_and_press):
    table = sit_and_press()
    ana, ben = table.players
    call_one_too_many(table)
    table.wait_until(ana.lift(table.now) + 0.8)
    table.press(commands.AddDie(1))
    ben.lift(table.now)
    table.finish()
    assert faces(table.ruling.dice) == dealt(table)


def test_after_three_undos_and_a_fresh_shake_the_old_dice_settle_nothing(sit):
    table = sit()
    call_one_too_many(table)
    table.people.lift(table.now)
    table.finish()
    for _ in range(3):
        table.press(commands.Undo())
    table.shake([[2, 2, 4], [4, 6]])
    table.press(moves.PlaceBid(Bid(2, 3), "Ana"))
    table.call()
    table.people.lift(table.now)
    table.finish()
    assert asking(table) == ("same-dice", None)


def test_after_a_corrected_verdict_nobody_is_told_to_log_the_call(sit):
    table = sit()
    call_one_too_many(table)
    table.people.lift(table.now)
    table.finish()
    five = next(reading for reading in table.ruling.dice if reading.die.face == 5)
    table.press(commands.CorrectDie(five.id, 3))
    table.wait(4)
    assert (table.view.ruling.verdict.count, table.view.prompt) == (4, None)


def test_with_every_cup_up_and_a_die_out_of_sight_the_table_is_asked_within_three_seconds(sit_and_press):
    table = sit_and_press(hands=[[3, 3, 5, 2], [1, 6]])
    ana = table.players[0]
    ana.hand[0].until = 0  # it fell on the floor
    table.bid(3, 3)
    table.call()
    lifted = table.people.lift(table.now)
    for beat in range(4):  # and nobody keeps still
        table.players[1].point([np.array([5.0 * (-1) ** beat, 0])], lifted + beat)
    table.wait_until(lifted + 3)
    assert asking(table) == ("hand-short", "Ana")


def test_ten_players_with_colours_that_repeat_are_refereed(sit_and_press):
    table = sit_and_press(hands=[[seat % 6 + 1, (seat + 2) % 6 + 1] for seat in range(10)], lost=[[(3, "beside")]] * 10)
    assert play_round(table).outcome == "unaided"
