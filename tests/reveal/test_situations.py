"""The referee driven from frames of the simulated table, through the real reader."""

import numpy as np
import pytest

from benchmarks import reveal_kinds
from benchmarks.players import DIE_PX, SIZE, Players
from benchmarks.reveals import play_round
from tabletop.referee import commands, moves
from tabletop.reveal.layout import Layout
from tabletop.rules import Bid, preset
from tabletop.text import say
from tabletop.text.verdicts import count_note

HANDS = [[1, 4, 4], [2, 3, 4, 6], [5, 5]]  # four fours, with the wild one


@pytest.fixture(params=[8, 2], ids=["8fps", "2fps"])
def fps(request):
    return request.param


@pytest.fixture
def seat_players(reader, fps):
    def seat(discards=0, hands=HANDS, **options):
        players = Players(reader, [len(hand) for hand in hands], seed=5, fps=fps, **options)
        players.deal(hands)
        for seat in range(discards):
            players.stage.discard(seat % len(hands), 4)
        players.wait(1.5)
        return players

    return seat


def bid(players, quantity, face=4):
    players.press(moves.PlaceBid(Bid(quantity, face)))
    players.wait(1)


def reveal(players, seats=None):
    players.call()
    players.lift(seats)
    players.wait_until_clear(4, or_verdict=True)


def counted(players):
    return players.ruled.view.ruling.verdict.count


def asking(players):
    return players.referee.view().question.note


def next_round(players, hands):
    players.scoop()
    players.deal(hands)
    players.wait(1)


@pytest.mark.parametrize("kind", reveal_kinds.ALL_SEEN, ids=lambda kind: kind.__name__)
def test_the_verdict_is_right_and_prompt(seat_players, fps, kind):
    outcome, delay = play_round(seat_players(discards=2), kind)
    assert outcome == "right"
    assert delay <= (1 if fps > 2 else 2)


def test_a_cup_that_stays_down_is_not_waited_for_if_it_cannot_matter(seat_players):
    players = seat_players()
    bid(players, 3)
    reveal(players, [0, 1])
    assert say(count_note(players.ruled.view.ruling)) == "At least four fours."


def test_hidden_dice_that_matter_are_asked_for_and_watching_goes_on(seat_players):
    players = seat_players()
    bid(players, 5)
    reveal(players, [0, 1])
    assert not players.ruled
    assert say(asking(players)).startswith("7 of 9")
    players.lift([2])
    players.wait_until_clear(2, or_verdict=True)
    assert counted(players) == 4


def test_a_stacked_die_is_never_guessed(seat_players):
    players = seat_players()
    players.stage.stack(1)
    bid(players, 5)
    reveal(players)
    assert not players.ruled
    assert say(asking(players)).startswith("8 of 9")


def test_seats_are_learnt_and_name_whoever_kept_a_lost_die(seat_players):
    players = seat_players()
    bid(players, 4)
    reveal(players)
    assert players.ruled.view.ruling.verdict.player == "Ben"
    next_round(players, HANDS)
    bid(players, 4)
    reveal(players)
    assert not players.ruled
    assert say(asking(players)) == "9 dice, but 8 in play: too many for Ben. Reroll, or give the count."
    players.press(moves.Reroll())
    players.wait(1)
    assert players.referee.view().question is None


def test_a_kept_die_does_not_stand_in_for_a_hidden_one_of_another_colour(seat_players):
    players = seat_players()
    bid(players, 4)
    reveal(players)
    next_round(players, [[4, 2, 2], [2, 3, 4, 6], [4, 5]])
    players.stage.stack(2)
    bid(players, 3)
    reveal(players)
    assert not players.ruled
    assert "Cy" in say(asking(players))


@pytest.mark.parametrize("alike", [False, True])
def test_cup_by_cup_counts_from_the_caller_to_the_bidder(seat_players, alike):
    players = seat_players(rules=preset("basic"), alike=alike)
    bid(players, 3)
    reveal(players)
    next_round(players, [[4, 4, 2], [4, 3, 6], [4, 5]])
    bid(players, 4)
    reveal(players)
    assert players.ruled.view.ruling.tally == (("Cy", 1), ("Ana", 3), ("Ben", 4))


def test_a_reveal_with_no_call_prompts_for_one_and_shows_no_dice(seat_players):
    players = seat_players()
    bid(players, 4)
    players.lift()
    players.wait_until_clear(1.5)
    view = players.referee.view()
    assert view.prompt.key == "log-the-call"
    assert not view.dice


def test_calling_after_a_peek_shows_nothing_of_it(seat_players):
    players = seat_players()
    bid(players, 4)
    players.until(players.stage.peek(0, players.now, 2))
    players.wait_until_clear(0.2)
    assert players.referee.view().prompt is None
    players.call()
    players.wait(0.5)
    assert not players.referee.view().dice


def test_the_bid_is_corrected_after_the_dice_have_gone(seat_players):
    players = seat_players(discards=2)
    bid(players, 4)
    reveal(players)
    next_round(players, [[6, 6, 6], [6, 6, 6], [6, 6]])
    players.press(commands.Undo())
    players.press(commands.CorrectCall("dudo", "Cy", Bid(4, 5)))
    verdict = players.ruled.view.ruling.verdict
    assert (verdict.count, verdict.player) == (3, "Ben")


def test_last_rounds_dice_never_settle_this_round(seat_players):
    players = seat_players(hands=[[1, 4, 4], [2, 3, 4, 6], [5, 5]])
    bid(players, 4)
    reveal(players)
    players.wait_until_clear(1)
    players.ruled = None
    bid(players, 1)
    players.call()
    players.wait(7)
    assert not players.ruled


def test_a_bid_logged_before_the_dice_are_scooped_does_not_spoil_the_next_reveal(seat_players):
    players = seat_players()
    bid(players, 4)
    reveal(players)
    players.wait_until_clear(1)
    bid(players, 5)
    next_round(players, [[1, 4, 4], [2, 3, 6], [5, 5]])
    reveal(players)
    assert counted(players) == 3
    assert not players.first_question


def test_next_rounds_dice_never_settle_this_round(seat_players):
    players = seat_players()
    bid(players, 5)
    reveal(players, [0, 1])
    next_round(players, [[4, 4, 4], [4, 4, 4, 4], [4, 4]])
    players.wait(1.5)
    players.lift()
    players.wait_until_clear(4)
    assert not players.ruled
    assert asking(players).key == "did-it-hold"


def test_after_an_undone_verdict_the_camera_rules_again_only_on_ok(seat_players):
    players = seat_players(discards=2)
    bid(players, 4)
    reveal(players)
    players.wait_until_clear(1)
    players.press(commands.Undo())
    players.ruled = None
    players.wait(3)
    assert not players.ruled
    players.press(commands.TrustCamera())
    players.wait(2, or_verdict=True)
    assert counted(players) == 4


def test_a_restart_with_the_cups_up_asks_before_counting(seat_players):
    players = seat_players()
    bid(players, 4)
    players.lift()
    players.wait_until_clear()
    players.restart()
    players.call()
    players.wait(4)
    assert not players.ruled
    assert asking(players).key == "in-play"
    players.press(commands.TrustCamera())
    players.wait(2, or_verdict=True)
    assert counted(players) == 4


def test_discards_of_unknown_past_do_not_stand_in_for_a_cup_that_is_down(seat_players):
    players = seat_players(discards=2)
    bid(players, 5)
    reveal(players, [0, 1])
    assert not players.ruled


def test_a_discard_moved_during_the_reveal_does_not_stand_in_for_a_hidden_die(seat_players):
    players = seat_players(discards=2)
    players.stage.stack(1)
    bid(players, 5)
    players.call()
    players.lift()
    to = players.stage.table.middle + np.array([3, 2]) * DIE_PX
    players.until(players.stage.push(players.stage.pile[0], to, players.now + 0.5, 0))
    players.wait_until_clear(4)
    assert not players.ruled


def test_dice_in_the_discard_zone_are_left_out_whenever_they_came(seat_players):
    middle, reach = np.array(SIZE) / 2, np.array([6, 3.5]) * DIE_PX
    zone = tuple(np.concatenate([(middle - reach) / SIZE, (middle + reach) / SIZE]).tolist())
    players = seat_players(layout=Layout(DIE_PX, discard_zone=zone))
    bid(players, 5)
    players.until(players.stage.discard(1, 4, players.now + 0.1))
    players.wait(0.3)
    players.call()
    players.lift(apart=1)
    players.wait_until_clear(2, or_verdict=True)
    assert counted(players) == 4


def test_an_uncalibrated_table_works(seat_players):
    players = seat_players(layout=Layout())
    bid(players, 4)
    reveal(players)
    assert counted(players) == 4


def test_a_players_own_count_overrides_the_camera(seat_players):
    players = seat_players()
    bid(players, 4)
    reveal(players)
    players.press(commands.Undo())
    players.press(moves.GiveCount(3))
    players.wait(3)
    assert players.referee.view().ruling.verdict.player == "Ana"


def test_a_still_table_is_not_read_again(reader):
    class Counting:
        reads = 0

        def candidates(self, *args):
            self.reads += 1
            return reader.candidates(*args)

    players = Players(counting := Counting(), [3, 3], seed=5)
    players.stage.discard(0, 5)
    players.wait(4)
    reads = counting.reads
    players.wait(10)
    assert counting.reads == reads > 0


def test_an_emblem_set_to_the_wrong_face_is_asked_about(seat_players):
    players = seat_players(hands=[[1, 4, 6], [2, 3, 4, 4], [5, 5]], layout=Layout(DIE_PX, emblem=6))
    bid(players, 4)
    reveal(players)
    assert not players.ruled
    assert "ringed die" in say(players.first_question.view.question.note)
