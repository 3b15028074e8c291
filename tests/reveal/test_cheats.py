"""What a cheat might try, seen only through frames."""

import pytest

from tabletop.text import say
from tests.reveal.staging import asking, call_one_too_many, dealt, faces, play_a_round, ruled_on


def test_a_kept_die_is_caught_and_its_owner_named(sit):
    table = sit(hands=[[3, 3, 5, 2], [1, 6]], alike=True)
    play_a_round(table, [[2, 4, 4, 5], [6, 6]])
    table.bid(3, 3)
    table.call()
    table.people.lift(table.now)
    table.finish()
    assert asking(table) == ("hand-long", "Ana")
    assert say(table.view.question.note).startswith("Ana: 4 dice, but 3 in play.")


def test_a_kept_die_does_not_settle_the_call_while_another_cup_is_down(sit):
    table = sit(hands=[[3, 3, 5, 2], [1, 6]], alike=True)
    play_a_round(table, [[3, 3, 3, 3], [6, 6]])
    table.bid(4, 3)
    table.call()
    table.players[0].lift(table.now)
    table.finish()
    assert asking(table) == ("hand-long", "Ana")


def test_a_die_slipped_in_after_the_lift_is_not_counted(sit):
    table = sit(alike=True)
    ana, ben = table.players
    honest = dealt(table)
    call_one_too_many(table)
    ben.lift(ana.slip_in(3, ana.lift(table.now) + 0.8))
    table.finish()
    assert faces(table.ruling.dice) == honest


def test_a_lost_die_pushed_into_the_hand_is_not_counted(sit):
    table = sit(lost=[[(3, "beside")]], alike=True)
    ana, ben = table.players
    call_one_too_many(table)
    ben.lift(ana.push(ana.lost, ana.lift(table.now) + 0.8, by=ana.spot - ana.lost[0].place))
    table.finish()
    assert faces(table.ruling.dice) == dealt(table)


def test_a_die_turned_over_after_the_lift_is_asked_about(sit):
    table = sit()
    ana, ben = table.players
    call_one_too_many(table)
    ben.lift(ana.turn_over(2, 3, ana.lift(table.now) + 0.8) + 0.5)
    table.finish()
    assert asking(table) == ("which-face-whose", "Ana")


def test_a_careless_peek_is_hidden_again_when_it_ends_though_the_call_was_pressed_during_it(sit_and_press):
    table = sit_and_press()
    ana, ben = table.players
    done = ana.peek(table.now, 2, degrees=80)
    table.wait(1.8)
    call_one_too_many(table)
    table.wait_until(done + 1)
    assert not table.view.dice
    ben.lift(ana.lift(table.now))
    table.finish()
    assert faces(table.ruling.dice) == dealt(table)


def test_a_call_pressed_after_a_peek_shows_nothing_of_it(sit):
    table = sit()
    shown = []
    table.session.subscribe(lambda snapshot: shown.extend([*snapshot.view.dice, *snapshot.crops]))
    table.wait_until(table.players[0].peek(table.now, 2, degrees=85) + 0.5)
    call_one_too_many(table)
    table.wait(6)
    assert shown == []


def test_two_careless_peeks_at_once_are_no_reveal(sit_and_press):
    table = sit_and_press()
    told = []
    table.session.subscribe(lambda snapshot: told.append(snapshot.view.uncalled))
    table.bid(1, 3)
    table.wait_until(max(player.peek(table.now, 2, degrees=85) for player in table.players) + 8)
    assert not any(told)
    call_one_too_many(table)
    table.people.lift(table.now)
    table.finish()
    assert ruled_on(table) == dealt(table)


def test_a_hand_that_is_shaken_again_after_the_call_cannot_win_it(sit_and_press):
    table = sit_and_press()
    ana = table.players[0]
    call_one_too_many(table)
    table.wait_until(ana.shake([3, 3, 3], ana.lift(table.now) + 1))
    table.people.lift(table.now)
    table.finish()
    assert table.ruling.verdict.count == 3 if table.ruling else asking(table) == ("did-it-hold", None)


@pytest.mark.parametrize("after_s", [0.2, 0.8, 1.7])
@pytest.mark.parametrize("on_top", [4, 3], ids=["under-another-face", "under-its-own-face"])
def test_a_die_slipped_in_beside_a_stack_does_not_stand_in_for_the_hidden_one(sit, after_s, on_top):
    table = sit(hands=[[2, 5, 6, on_top], [1, 6]])
    ana, ben = table.players
    ana.deal(ana.faces, stacked=True)
    table.bid(2 + (on_top == 3), 3)
    table.call()
    ben.lift(table.now)
    ana.slip_in(3, ana.lift(table.now) + after_s)
    table.finish()
    assert asking(table) == ("in-play-whose", "Ana")
