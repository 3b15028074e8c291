"""Quick and untidy tables, seen only through frames."""

from dataclasses import replace

import numpy as np

from benchmarks import stand_ins
from tests.reveal.staging import asking, call_one_too_many, dealt, faces, play_a_round, reveal_a_stack, ruled_on


def test_a_cup_that_is_dragged_before_it_is_lifted_holds_a_hand_all_the_same(sit):
    table = sit(hands=[[3, 3, 5, 2], [1]])
    call_one_too_many(table)
    for player in table.players:
        player.slide(table.now, -player.seat.outward * 5)
    table.people.lift(table.now)
    table.finish()
    assert ruled_on(table) == dealt(table)


def test_a_cup_that_is_slammed_down_somewhere_new_keeps_its_seat(sit):
    table = sit(hands=[[3, 5], [1, 6, 2]], alike=True)
    ana = table.players[0]
    play_a_round(table, [[2], [4, 5, 6]])
    table.wait_until(ana.shake([3], table.now, by=np.array([3.0, 6.0])) + 3)
    call_one_too_many(table)
    table.people.lift(table.now)
    table.finish()
    assert ruled_on(table) == dealt(table)
    assert [reading.die.face for reading in table.ruling.dice if reading.owner == "Ana"] == [3]


def test_dice_gathered_in_the_middle_beside_the_lost_ones_are_counted_once(sit):
    table = sit(hands=[[3, 3, 5], [1, 3, 6], [2]], lost=[[(3, "middle")], [(1, "middle")]], alike=True)
    ana, ben, cy = table.players
    call_one_too_many(table)
    cy.lift(table.people.gather({1, 3}, max(ana.lift(table.now), ben.lift(table.now)) + 0.3))
    table.finish()
    assert faces(table.ruling.dice) == dealt(table)


def test_a_spilt_roll_counts_as_it_was_shaken_again(sit):
    table = sit(hands=[[3, 3, 3], [1, 6]], alike=True)
    table.wait_until(table.players[0].spill([2, 3, 5], table.now) + 3)
    call_one_too_many(table)
    table.people.lift(table.now)
    table.finish()
    assert ruled_on(table) == dealt(table)


def asked_about_a_cocked_die(sit):
    """The table, and the player whose second die stands on an edge."""
    table = sit(hands=[[3, 5, 2], [1, 6]])
    ana, ben = table.players
    ana.cock(1, shows=3)
    call_one_too_many(table)
    ana.lift(table.now)
    ben.lift(table.now)
    table.finish()
    assert asking(table) == ("cocked-whose", "Ana")
    return table, ana


def test_a_cocked_die_is_asked_about_while_it_stays_and_counts_as_it_ends(sit):
    table, ana = asked_about_a_cocked_die(sit)
    ana.tip_flat(table.now)
    table.finish()
    assert faces(table.ruling.dice) == dealt(table)


def test_lost_dice_that_are_thrown_during_the_reveal_are_no_hand(sit):
    table = sit(hands=[[3, 5], [2, 6]], lost=[[(3, "beside"), (3, "beside")]], alike=True)
    ana, ben = table.players
    table.wait(2)
    table.bid(2, 3)
    table.call()
    ben.lift(table.now)
    ana.toy(table.now, [3, 3])
    table.finish()
    assert (table.ruling, faces(table.view.dice)) == (None, [2, 6])
    ana.lift(table.now)
    table.finish()
    assert faces(table.ruling.dice) == dealt(table)


def test_a_table_that_scoops_at_a_glance_is_ruled_on_the_dice_as_they_lay(sit):
    table = sit()
    call_one_too_many(table)
    shown, lifted = dealt(table), table.people.lift(table.now)
    table.people.scoop(lifted + 0.6)
    table.finish()
    assert ruled_on(table) == shown


def test_a_lone_die_is_a_hand_though_its_cup_was_never_made_out(sit, monkeypatch):
    monkeypatch.setattr(stand_ins, "_CUPS_MISSED", 1)
    table = sit(hands=[[3, 5, 2], [6]], alike=True)
    table.wait(4)
    table.wait_until(table.players[1].peek(table.now, 1, 75) + 4)
    call_one_too_many(table)
    table.people.lift(table.now)
    table.finish()
    assert ruled_on(table) == dealt(table)


def test_a_cup_whose_pose_is_mistaken_still_vouches_for_a_dragged_die(sit, monkeypatch):
    monkeypatch.setattr(stand_ins, "_POSES_MISTAKEN", 1)
    table = sit(hands=[[3, 5, 2], [6]], alike=True)
    ben = table.players[1]
    table.wait(3)
    call_one_too_many(table)
    ben.slide(table.now, -ben.seat.outward * 5)
    table.people.lift(table.now)
    table.finish()
    assert ruled_on(table) == dealt(table)


def test_a_hand_that_is_dragged_next_to_a_neighbours_cup_is_still_a_hand(sit):
    table = sit(hands=[[3, 5], [1, 6], [2, 4], [4, 4], [6, 5], [3, 2, 2]], alike=True)
    ana, ben = table.players[:2]
    play_a_round(table, [[3], [1, 6], [2, 4], [4, 4], [6, 5], [3, 2, 2]])
    table.wait(4)
    call_one_too_many(table)
    ana.slide(table.now, (ben.spot - ana.spot) * 0.4)
    table.wait_until(table.people.lift(table.now, but=ben) + 1)
    ben.lift(table.now)
    table.finish()
    assert faces(table.ruling.dice) == dealt(table)


def test_a_cocked_die_that_falls_flat_as_it_is_pushed_forward_counts_as_it_then_lies(sit):
    table, ana = asked_about_a_cocked_die(sit)
    ana.hand[1].cocked_until = table.now + 0.6
    ana.push([ana.hand[1]], table.now)
    table.finish()
    assert faces(table.ruling.dice) == dealt(table)


def test_something_that_reads_as_no_one_face_does_not_stand_in_for_a_lone_die(sit, monkeypatch):
    """Such as a key of the panel, when the hand that rested on it is taken away."""
    monkeypatch.setattr(stand_ins, "_CUPS_MISSED", 1)
    table = sit(hands=[[2], [4, 5, 6]], keeps=("off",))
    ana, ben = table.players
    ana.rest_on_lost(4, table.now)
    key, read = ana.lost[0], stand_ins.StandIns._read

    def read_vaguely(self, die, *where):
        found = read(self, die, *where)
        return replace(found, chances=(0, 0, 0, 0.5, 0.3, 0.2)) if found and die is key else found

    monkeypatch.setattr(stand_ins.StandIns, "_read", read_vaguely)
    table.wait(8)
    table.bid(1, 2)
    table.call()
    ben.lift(ana.take_hand_away(table.now))
    table.finish()
    assert table.ruling is None
    ana.lift(table.now)
    table.finish()
    assert faces(table.ruling.dice) == dealt(table)


def test_the_die_under_one_of_its_own_face_counts_once_that_is_lifted_off(sit):
    table = sit(hands=[[4, 5, 6, 4], [1, 6]])
    reveal_a_stack(table, face=4, unstacked_after_s=0.8)
    assert faces(table.ruling.dice) == dealt(table)
