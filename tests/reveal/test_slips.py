"""A table that does not keep to the order of a round, seen only through frames."""

import random

import numpy as np
import pytest

from benchmarks import stand_ins
from tabletop.sim.habits import Habits
from tabletop.sim.places import beside
from tests.reveal.staging import StagedGame, asking, call_one_too_many, dealt, faces, play_a_round, ruled_on


def test_a_lost_die_uncovered_at_the_call_is_not_taken_for_a_hand_of_one(sit):
    table = sit(hands=[[3, 5], [1, 6, 2]], keeps=("off",))
    ana, ben = table.players
    play_a_round(table, [[2], [4, 5, 6]])
    table.wait_until(ana.rest_on_lost(3, table.now) + 3.5)
    table.bid(1, 3)
    table.call()
    ben.lift(ana.take_hand_away(table.now) - 0.5)
    table.finish()
    assert asking(table) == ("cup-down", "Ana")


@pytest.mark.parametrize("seen_first", [False, True])
def test_three_lost_dice_under_a_resting_hand_are_no_hand(sit_and_press, seen_first):
    table = sit_and_press(hands=[[2, 4, 5], [2, 6, 6]], keeps=("off",), alike=True)
    ana = table.players[0]
    ana.rest_on_lost(3, table.now)
    for step in np.eye(2) * 1.3:
        ana.lost.append(ana._new_die(3, ana.lost[0].place + step, ana.free_at))
    if seen_first:
        table.wait_until(ana.rest_hand(ana.lost[0].place, ana.take_hand_away(ana.free_at) + 4))
    table.wait(95 if seen_first else 5)
    table.bid(2, 3)
    table.call()
    ana.take_hand_away(table.now)
    table.finish(7)
    assert asking(table) == ("none-seen", None)
    table.people.lift(table.now)
    table.finish()
    assert faces(table.ruling.dice) == dealt(table)


def test_a_player_who_is_out_and_plays_along_does_not_stand_in_for_a_cup_that_is_down(sit):
    table = sit(hands=[[3], [1, 6, 2], [2, 2]], keeps=("off",), alike=True)
    ana, _, cy = table.players
    play_a_round(table, [[3, 3, 1], [2, 4, 5], [2, 5]])
    table.bid(3, 3)
    table.call()
    ana.lift(table.now)
    cy.lift(table.now)
    table.finish()
    assert asking(table) == ("in-play-whose", "Ben")


def test_a_long_careless_peek_makes_no_lost_dice_of_a_hand(sit):
    table = sit(hands=[[3, 5], [1, 6, 2]])
    table.wait_until(table.players[0].peek(table.now, 6, degrees=85) + 3)
    call_one_too_many(table)
    table.people.lift(table.now)
    table.finish()
    assert ruled_on(table) == dealt(table)


def test_dice_that_everybody_showed_too_soon_and_shook_again_settle_nothing(sit):
    table = sit(hands=[[3, 3, 3], [1, 6]])
    table.wait_until(table.people.lift(table.now) + 1.5)
    table.shake([[2, 2, 4], [5, 6]])
    table.wait(3)
    table.bid(2, 3)
    table.call()
    table.people.lift(table.now)
    table.finish()
    assert ruled_on(table) == dealt(table)


def test_one_hand_that_was_shown_in_the_bidding_and_shaken_again_counts_as_it_now_lies(sit):
    table = sit(hands=[[3, 3, 3, 3], [1, 6]])
    ana = table.players[0]
    table.wait_until(ana.shake([2, 2, 4, 5], ana.lift(table.now) + 1.5) + 1)
    table.bid(3, 3)
    table.call()
    table.people.lift(table.now)
    table.finish()
    assert ruled_on(table) == dealt(table)


def test_a_cup_that_comes_up_long_after_the_verdict_does_not_spoil_the_next_round(sit):
    table = sit(hands=[[3, 3], [1, 3, 3, 3, 3]])
    ana, ben = table.players
    table.bid(1, 3)
    table.call()
    ana.lift(table.now)
    table.finish()
    table.wait_until(ben.lift(table.now + 9) + 2)
    table.pay()
    table.shake([[2, 2], [4, 4, 5, 6]])
    table.bid(2, 3)
    table.wait(2)
    table.call()
    table.people.lift(table.now)
    table.finish()
    assert ruled_on(table) == dealt(table)


def test_a_lost_die_dropped_beside_a_stack_does_not_stand_in_for_the_hidden_one(sit):
    table = sit(hands=[[2, 5, 6, 4], [1, 6]], lost=[[(5, "beside")]])
    ana, ben = table.players
    ana.deal(ana.faces, stacked=True)
    table.wait_until(ana.win_back(table.now) + 9)  # it stays in her fingers
    table.bid(2, 3)
    table.call()
    ben.lift(table.now)
    ana.take_hand_away(ana.rest_on_lost(3, ana.lift(table.now) + 1.7))
    table.finish()
    assert asking(table) in (("hand-short", "Ana"), ("in-play-whose", "Ana"))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("cup_comes_up_s", [0, 1, 3, 12])
def test_lost_dice_from_under_a_hand_are_not_counted_for_those_of_an_unseen_cup(sit, monkeypatch, cup_comes_up_s, seed):
    monkeypatch.setattr(stand_ins, "_CUPS_MISSED", 1)
    table = sit(hands=[[2, 5], [4, 6, 6]], keeps=("off",), alike=True, seed=seed)
    ana, ben = table.players
    ana.rest_on_lost(3, table.now)
    ana.lost.append(ana._new_die(3, ana.lost[0].place + ana.seat.outward * 1.3, ana.free_at))
    table.wait(8)
    table.bid(1, 3)
    table.call()
    ben.lift(table.now)
    ana.take_hand_away(table.now)
    ana.lift(table.now + cup_comes_up_s)
    table.finish()
    assert faces(table.ruling.dice) == dealt(table) if table.ruling else table.view.question


def test_a_cup_that_is_never_made_out_whole_still_shows_where_it_stood(sit, monkeypatch):
    monkeypatch.setattr(stand_ins, "_CUPS_MISSED", 1)
    monkeypatch.setattr(stand_ins, "_TAKEN_FOR_A_HAND", 0)
    table = sit(hands=[[2, 5], [4, 6, 6]], keeps=("off",), alike=True, aside=("off",))
    ana, ben = table.players
    ana.rest_hand(beside(ana.seat, 2, -7), table.now)
    monkeypatch.setattr(ana, "take_hand_away", lambda time: time)
    table.wait(6)
    call_one_too_many(table)
    ana.lift(table.now)
    ben.lift(table.now)
    table.finish()
    assert ruled_on(table) == dealt(table)


def test_a_lost_die_that_a_player_puts_down_does_not_stand_in_for_their_cup_that_is_unseen(sit, monkeypatch):
    table = sit(hands=[[2, 5], [4, 6, 6]], keeps=("off",), alike=True)
    ana, ben = table.players
    seen = stand_ins.StandIns._cup
    monkeypatch.setattr(stand_ins.StandIns, "_cup", lambda eyes, figure, seat: seen(eyes, figure, seat) if seat else ())
    play_a_round(table, [[2], [4, 6, 6]])
    table.wait(6)
    table.bid(1, 3)
    table.call()
    ben.lift(table.now)
    ana.lost.append(ana._put_down(3, beside(ana.seat, -4, 0), table.now + 0.5))
    ana.take_hand_away(ana.free_at)
    table.finish(5)
    assert table.ruling is None


@pytest.mark.parametrize("seed", [46, 84, 112, 128, 143])
def test_lost_dice_from_under_a_hand_are_not_counted_at_a_table_that_keeps_its_hands_on_its_cups(seed):
    rng = random.Random(seed)
    held, seats = rng.choice([1, 2, 2, 3]), rng.choice([2, 4, 6])
    hands = [[2, 5, 4][:held], *[[4, 6, 6]] * (seats - 1)]
    habits = Habits(lost=("off",), alike=True, restless=0.9, aside=("down", "up", "held", "off", "on-its-side"))
    with StagedGame(None, hands=hands, habits=habits, seed=seed, fps=rng.choice([2, 3, 6])) as table:
        ana, *others = table.players
        table.late_s = rng.choice([0, 2.5])
        table.wait(2)
        if rng.random() < 0.7:
            table.shake(hands)
        ana.rest_on_lost(3, table.now)
        for edges in (1.2, -1.2)[: held - 1]:
            ana.lost.append(ana._new_die(3, ana.lost[0].place + ana.seat.outward * edges, ana.free_at))
        table.wait(8)
        table.bid(1, 3)
        table.call()
        for player in others:
            player.lift(table.now + rng.random())
        ana.take_hand_away(table.now)
        ana.lift(table.now + rng.choice([1, 3, 12]))
        table.finish()
        assert 3 not in faces(table.ruling.dice) if table.ruling else table.view.question
