"""Presses that come late or never, seen only through frames."""

import pytest

from benchmarks.simulated_game import Heard
from tabletop.referee import commands
from tests.reveal.staging import asking, call_one_too_many, count_by_eye, dealt, dice_held, faces, ruled_on

THREE = [[3, 3, 5, 2], [1, 6], [2, 4, 4]]


def reveal(table, seconds=6):
    table.wait(6)
    table.wait_until(table.people.lift(table.now) + seconds)


def test_the_tally_is_told_only_once_every_cup_is_up(sit_and_press):
    table = sit_and_press(hands=THREE)
    ana, ben, cy = table.players
    table.wait_until(max(ana.lift(table.now), cy.lift(table.now)) + 6)
    assert table.view.uncalled is None
    table.wait_until(ben.lift(table.now) + 1.5)
    assert list(table.view.uncalled.faces) == dealt(table)


@pytest.mark.parametrize("after", ["the scoop", "the shake"])
@pytest.mark.parametrize("bid_logged", [False, True])
def test_a_late_call_is_judged_on_its_own_dice(sit_and_press, after, bid_logged):
    table = sit_and_press()
    shown = dealt(table)
    if bid_logged:
        table.bid(4, 3)
    table.wait_until(table.people.lift(table.now) + 2)
    table.pay([2, 2])
    table.scoop() if after == "the scoop" else table.shake([[3, 3], [3, 3]])
    if not bid_logged:
        table.bid(4, 3)
    table.call()
    table.finish(6)
    assert (ruled_on(table), dice_held(table)) == (shown, [2, 2])


def test_a_late_call_on_a_hand_with_a_stacked_die_is_never_settled_by_the_next_roll(sit_and_press):
    table = sit_and_press(hands=[[3, 5, 6, 2], [1, 6]])
    ana, ben = table.players
    ana.deal(ana.faces, stacked=True)
    table.bid(2, 3)
    table.wait_until(max(ana.lift(table.now), ben.lift(table.now)) + 2)
    table.pay([4, 1])
    table.shake([[2, 2, 4, 4], [6]])
    table.call()
    reveal(table)
    assert asking(table) == ("did-it-hold", None)


@pytest.mark.parametrize("answer", [commands.TrustCamera(), commands.Deny()])
def test_a_call_that_could_be_about_either_roll_is_asked_about(sit_and_press, answer):
    table = sit_and_press()
    first = dealt(table)
    count_by_eye(table, [[2, 2], [4, 6]])
    table.wait(20)
    table.bid(2, 3)
    table.call()
    table.wait(8)
    assert asking(table) == ("last-reveal", None)
    table.press(answer)
    reveal(table)
    assert faces(table.ruling.dice) == (first if answer == commands.TrustCamera() else dealt(table))


@pytest.mark.parametrize(
    ("hands", "loser", "change"),
    [
        ([[2, 2, 4], [4, 6], [1, 5, 5]], "Ana", -1),
        ([[2, 2, 4, 6], [4, 6, 6], [1, 5, 5]], "Ben", 1),
    ],
)
def test_the_next_reveal_shows_how_a_round_that_nobody_logged_ended(sit_and_press, hands, loser, change):
    table = sit_and_press(hands=THREE, alike=True)
    count_by_eye(table, hands)
    reveal(table)
    [step] = table.session.log.verdicts
    assert (step.verdict.player, step.verdict.change, step.verdict.bid) == (loser, change, None)
    assert (list(table.view.uncalled.faces), table.asked) == (dealt(table), [])


@pytest.mark.parametrize("keeps", ["middle", "off"])
def test_a_player_who_wins_a_die_back_and_is_slow_to_lift_is_not_put_out(sit_and_press, keeps):
    table = sit_and_press(hands=[[3, 3, 5], [1], [2, 4]], lost=[[], [(2, keeps), (4, keeps)]], keeps=(keeps,))
    ana, ben, cy = table.players
    count_by_eye(table, [[2, 2, 4], [6, 3], [5, 1]])
    table.wait(10)
    table.wait_until(max(ana.lift(table.now), cy.lift(table.now)) + 8)
    assert dice_held(table) == [3, 1, 2]
    table.wait_until(ben.lift(table.now) + 3)
    assert dice_held(table) == [3, 2, 2]


def test_a_player_whose_cup_no_longer_comes_up_has_gone_out(sit_and_press):
    table = sit_and_press(hands=[[3, 3, 5], [1], [2, 4]], keeps=("off",))
    count_by_eye(table, [[2, 2, 4], [], [5, 5]])
    reveal(table)
    assert dice_held(table) == [3, 0, 2]


def test_a_logged_round_after_a_forgotten_one_is_ruled_with_the_right_hands(sit):
    table = sit(hands=THREE)
    count_by_eye(table, [[2, 2, 4, 3], [4], [1, 5, 5]])
    table.wait(8)
    call_one_too_many(table)
    table.people.lift(table.now)
    table.finish(5)
    assert [(step.verdict.player, step.verdict.call) for step in table.session.log.verdicts] == [
        ("Ben", None),
        ("Ben", "dudo"),
    ]
    assert not table.asked


def test_one_undo_takes_back_what_the_camera_worked_out_and_then_it_asks(sit_and_press):
    table = sit_and_press(hands=THREE)
    count_by_eye(table, [[2, 2, 4], [4, 6], [1, 5, 5]])
    reveal(table)
    table.press(commands.Undo())
    table.wait(3)
    assert (dice_held(table), asking(table)[0][:8]) == ([4, 2, 3], "who-lost")


def test_with_hands_all_alike_it_asks_whose_hand_is_short(sit_and_press):
    table = sit_and_press(hands=[[3, 3, 5], [1, 6, 6], [2, 4, 4]], alike=True)
    count_by_eye(table, [[2, 2, 4], [4, 6], [1, 5, 5]])
    reveal(table)
    assert asking(table) == ("whose-hand", None)
    table.press(commands.NameHand("Ben"))
    table.wait(1)
    assert (dice_held(table), table.view.question) == ([3, 2, 3], None)


def test_once_one_seat_is_told_a_short_hand_is_named_in_the_first_round(sit):
    table = sit(hands=[[2, 5, 6], [1, 6, 6], [2, 4, 4]])
    ben = table.players[1]
    ben.deal(ben.faces, stacked=True)
    table.bid(1, 3)
    table.call()
    for player in table.players:
        player.lift(table.now)
    table.finish()
    assert asking(table) == ("whose-hand", None)
    table.press(commands.NameHand("Ben"))
    table.wait(1)
    assert asking(table) == ("hand-short", "Ben")


def test_a_roll_that_was_shaken_again_with_a_die_stacked_costs_nobody_a_die(sit_and_press):
    table = sit_and_press(hands=THREE, lost=[[(3, "middle")], [(4, "middle")] * 3, [(5, "middle")] * 2])
    ana = table.players[0]
    count_by_eye(table, [[2, 2, 4, 5], [4, 6], [1, 5, 5]])
    ana.deal(ana.faces, table.now, stacked=True)
    table.wait(6)
    table.wait_until(max(player.lift(table.now) for player in table.players) + 8)
    assert (dice_held(table), asking(table)[0][:8]) == ([4, 2, 3], "who-lost")


@pytest.mark.parametrize("keeps", ["middle", "off"])
def test_a_die_that_was_won_back_and_lies_stacked_is_not_left_out_of_the_next_verdict(sit, keeps):
    table = sit(hands=THREE, lost=[[(3, keeps)], [(4, keeps)] * 3, [(5, keeps)] * 2], keeps=(keeps,))
    ana = table.players[0]
    table.wait(8)
    count_by_eye(table, [[3, 2, 4, 5, 3], [4, 6], [1, 5, 5]])
    ana.deal(ana.faces, table.now, stacked=True)
    table.wait(6)
    table.bid(3, 3)
    table.call()
    table.wait_until(max(player.lift(table.now) for player in table.players) + 8)
    assert (dice_held(table), asking(table)[0][:8]) == ([4, 2, 3], "who-lost")


def test_a_roll_that_was_shown_and_shaken_again_needs_no_answer_while_every_lost_die_lies_in_view(sit):
    table = sit(hands=THREE, lost=[[(3, "middle")], [(4, "middle")] * 3, [(5, "middle")] * 2])
    table.wait(8)
    count_by_eye(table, [[3, 2, 4, 5], [4, 6], [1, 5, 5]])
    table.wait(6)
    call_one_too_many(table)
    table.people.lift(table.now)
    table.finish()
    assert ruled_on(table) == dealt(table)


def test_a_die_that_is_seen_to_be_paid_may_go_into_a_pocket_where_the_others_lie_in_view(sit_and_press):
    table = sit_and_press(hands=THREE, lost=[[(3, "middle")], [(4, "middle")] * 3, [(5, "middle")] * 2], keeps=("off",))
    table.wait_until(table.people.lift(table.now) + 2)
    table.wait_until(table.players[0].pay(table.now) + 1)
    table.shake([[2, 2, 4], [4, 6], [1, 5, 5]])
    reveal(table, 8)
    assert (dice_held(table), table.asked) == ([3, 2, 3], [])


def test_after_the_last_dice_it_asks_who_won(sit_and_press):
    table = sit_and_press(hands=[[3], [6]])
    table.wait_until(table.people.lift(table.now) + 2)
    table.scoop()
    table.wait(3)
    assert asking(table) == ("who-won", None)


def test_of_two_neighbours_with_one_die_each_the_one_whose_seat_stays_empty_has_gone_out(sit_and_press):
    table = sit_and_press(hands=[[3, 3, 5], [1], [2], [4, 6], [5, 5, 2, 2], [6, 6]], alike=True)
    count_by_eye(table, [[2, 2, 4], [], [5], [4, 4], [1, 2, 3, 4], [3, 5]])
    reveal(table)
    assert (dice_held(table), table.asked) == ([3, 0, 1, 2, 4, 2], [])


def test_a_player_who_has_gone_out_unlogged_may_throw_their_lost_dice_at_the_next_reveal(sit_and_press):
    table = sit_and_press(hands=[[3, 3, 5], [1], [2, 4]], keeps=("off",))
    count_by_eye(table, [[2, 2, 4], [], [5, 5]])
    table.wait(6)
    table.players[1].toy(table.now + 0.5, [1, 2, 3, 4, 6])
    table.wait_until(table.people.lift(table.now) + 6)
    assert (dice_held(table), table.asked) == ([3, 0, 2], [])


def test_two_players_who_spill_and_shake_again_at_once_have_played_no_round(sit):
    table = sit(hands=[[3, 3, 5, 2, 2], [1, 6, 6, 4, 2], [2, 4, 4]])
    ana, ben, cy = table.players
    call_one_too_many(table)
    table.people.lift(table.now)
    table.finish()
    table.pay()
    table.heard = Heard()
    cy.shake([5, 5, 1], table.now)
    table.wait_until(max(player.spill(player.faces, table.now) for player in (ana, ben)) + 8)
    call_one_too_many(table)
    table.people.lift(table.now)
    table.finish()
    assert ruled_on(table) == dealt(table)


def test_a_last_die_that_is_gathered_unseen_does_not_put_its_player_out(sit_and_press):
    table = sit_and_press(hands=[[3, 3, 5], [1], [2, 4]], alike=True)
    _, ben, cy = table.players
    count_by_eye(table, [[2, 2, 4], [6], [5]])
    table.wait(6)
    lifted = table.people.lift(table.now)
    ben.hand[0].path.move(table.now, table.now + 0.01, cy.spot * 0.45)
    ben.hand[0].since = lifted
    table.wait_until(lifted + 8)
    assert dice_held(table) in ([3, 1, 2], [3, 1, 1])
