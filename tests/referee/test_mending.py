"""A mended bid, call or verdict is the clean game's."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

from tabletop.record.export import export_record
from tabletop.referee.commands import AmendBid, CorrectCall, CorrectDie, Judge, Undo
from tabletop.referee.events import Log
from tabletop.referee.referee import Referee
from tabletop.rules import RefusedError, legal_bids
from tests.referee.bench import readings
from tests.referee.records import FOUR, Live, arrange
from tests.rules.tables import bid, refusal, worded

CALLED = "bid 3x4; bid 4x4; dudo"
DICE, OWNERS = "4 4 4 4 2 2 3 3", ["Ana", "Ana", "Ben", "Ben", "Cy", "Cy", "Dee", "Dee"]


def call(text):
    kind, caller, called, *bidder = text.split()
    return CorrectCall(kind, caller, bid(called), *bidder)


@pytest.mark.parametrize(
    ("logged", "corrections", "clean"),
    [
        (CALLED, "dudo Cy 5x4", "bid 3x4; bid 5x4; dudo"),
        ("bid 3x4; bid 4x4", "dudo Cy 5x4", "bid 3x4; bid 5x4; dudo"),
        (CALLED, "dudo Cy 4x4", CALLED),
        (CALLED, "dudo Dee 4x4", "bid 3x4; bid 4x4 by Cy; dudo"),
        (CALLED, "dudo Dee 5x4", "bid 3x4; bid 4x4; bid 5x4; dudo"),
        (CALLED, "dudo Ana 6x4", "bid 3x4; bid 4x4; bid 6x4 by Dee; dudo"),
        (CALLED, "dudo Dee 3x6", "bid 3x4; bid 3x6 by Cy; dudo"),
        (CALLED, "dudo Ben 3x4", "bid 3x4; dudo"),
        (CALLED, "calza Dee 4x4", "bid 3x4; bid 4x4; calza Dee"),
        (CALLED, "calza Ana 6x4 Cy", "bid 3x4; bid 4x4; bid 6x4; calza Ana"),
        (CALLED, "dudo Dee 4x4, dudo Cy 4x4", CALLED),
        (CALLED, "dudo Ana 7x4, dudo Dee 6x4, dudo Cy 4x4", CALLED),
        (CALLED, "dudo Cy 2x2, dudo Cy 4x4", CALLED),
        ("bid 4x3; bid 5x3", "dudo Dee 5x3, dudo Dee 6x3", "bid 4x3; bid 5x3; bid 6x3; dudo"),
        ("bid 4x3; bid 5x3; bid 6x3", "dudo Ben 4x3, dudo Dee 6x3", "bid 4x3; bid 5x3; bid 6x3; dudo"),
        ("", "dudo Ben 4x4", "bid 4x4 by Ana; dudo"),
        ("", "calza Dee 4x4 Ben", "bid 4x4 by Ben; calza Dee"),
        ("", "dudo Ana 5x2, dudo Cy 6x4", "bid 6x4 by Ben; dudo"),
        ("bid 3x4 by Ana; dudo", "calza Cy 3x4", "bid 3x4 by Ana; calza Cy"),
        (f"{CALLED}; change calza=off", "dudo Cy 5x4", "bid 3x4; bid 5x4; dudo; change calza=off"),
        ("bid 3x4; change calza=off; dudo", "calza Cy 4x4", "bid 4x4; change calza=off; calza Cy"),
        ("bid 3x4; join Eve 2 after Ana", "dudo Eve 3x4", "join Eve 2 after Ana; bid 3x4 by Ana; dudo"),
    ],
)
def test_a_corrected_call_invents_no_bid_and_keeps_no_wrong_one(logged, corrections, clean):
    Live(logged).do(*map(call, corrections.split(","))).assert_is(clean)


def test_a_call_is_corrected_as_cleanly_after_a_restart():
    Live(CALLED).do(call("dudo Ana 6x4")).restart().do(call("dudo Cy 4x4")).assert_is(CALLED)


@pytest.mark.parametrize(
    ("house", "correction", "why"),
    [
        ("perudo", "dudo Cy 4x4 Ana", "That dudo cannot be on a bid of Ana's, only on one by Ben."),
        ("perudo", "calza Cy 4x4 Cy", "That calza cannot be on a bid of Cy's, only on one by Ben, Ana or Dee."),
        ("classic", "calza Cy 4x4", "These rules have no calza."),
        ("perudo", "dudo Cy 9x4", "A bid's quantity runs from 1 to 8."),
    ],
)
def test_a_call_that_cannot_have_been_made(house, correction, why):
    live = Live(f"rules {house}; {CALLED}")
    assert refusal(live.do, call(correction)) == why
    live.assert_is(f"rules {house}; {CALLED}")


@pytest.mark.parametrize("since", ["rename Ben to Bo", "change calza=off", "set Dee 3", "join Eve 1 after Dee"])
def test_the_last_bid_is_amended_whatever_was_arranged_since(since):
    Live(f"bid 3x4; bid 4x4; {since}").do(AmendBid(bid("5x4"))).assert_is(f"bid 3x4; bid 5x4; {since}")


def test_a_bid_of_an_earlier_round_is_not_amended():
    assert refusal(Live(f"{CALLED}; count 2").do, AmendBid(bid("5x4"))) == "There is no bid to change."


def test_a_die_is_corrected_after_a_rename_and_a_change_of_rules():
    live = Live(CALLED).see(DICE, OWNERS).do(arrange("rename Ben to Bo"), arrange("change calza=off"), CorrectDie(1, 5))
    live.assert_is(f"{CALLED}; reveal 5 4 4 4 2 2 3 3; change calza=off", FOUR.replace("Ben", "Bo"))
    assert live.view.ruling.verdict.player == "Bo"


def test_a_correction_that_leaves_the_verdict_in_doubt_asks_about_that_hand_and_keeps_the_rest():
    live = Live(CALLED).see(DICE, OWNERS).do(arrange("change calza=off"), CorrectDie(1, None))
    assert worded(live.view.question.note).startswith("Ana: 1 of 2.")
    assert (len(live.view.dice), live.view.game.next_rules.calza) == (7, "off")


def test_a_call_is_not_reopened_under_somebody_who_joined_after_it():
    live = Live(CALLED).see(DICE, OWNERS).do(arrange("join Eve 2 after Ana"))
    before = live.view
    assert "Undo the changes" in refusal(live.do, CorrectDie(1, None))
    assert live.view == before


def test_a_correction_that_ends_the_game_drops_what_was_arranged_for_the_next_round():
    live = Live("bid 2x4; dudo", "players Ana, Ben; dice 1 2").see("4 4 2")
    live.do(arrange("change calza=off"), CorrectDie(1, 3)).assert_is("bid 2x4; dudo; reveal 3 4 2")
    assert live.view.placings == ("Ben", "Ana")


def test_a_wrong_bid_found_after_the_verdict_is_judged_on_the_same_dice():
    live = Live(CALLED).see(DICE, OWNERS).do(Undo(), call("dudo Cy 5x4"))
    live.assert_is(f"bid 3x4; bid 5x4; dudo; reveal {DICE}")


def test_a_verdict_is_not_corrected_once_the_cups_have_been_shaken_again():
    live = Live(CALLED).see(DICE, OWNERS).do("reroll")
    assert (live.view.ruling, refusal(live.do, CorrectDie(1, 5)).startswith("No dice")) == (None, True)


def test_a_photo_is_kept_when_the_corrected_bid_needs_the_hand_that_was_fixed_after_the_call():
    live = Live(CALLED).do(Judge(readings("4 4")), arrange("set Ana 3"), call("dudo Cy 9x4"))
    live.assert_is("bid 3x4; set Ana 3; bid 9x4; dudo")
    assert len(live.view.dice) == 2


def test_a_corrected_bid_that_is_no_legal_raise_is_taken_as_the_table_gives_it():
    Live(CALLED).do(call("dudo Cy 2x2")).assert_is("bid 3x4; bid 2x2 by Ben; dudo")


def test_a_correction_that_reopens_the_call_drops_the_next_rounds_direction():
    live = Live(f"rules perudo direction=opener; {CALLED}").see(DICE, OWNERS)
    live.do(arrange("direction right"), CorrectDie(1, None)).assert_is(f"rules perudo direction=opener; {CALLED}")


@pytest.mark.parametrize(
    ("logged", "catching_up", "mended"),
    [
        ("bid 4x3; bid 5x4", "bid 5x4 by Cy", "bid 4x3; bid 5x4 by Cy"),
        ("bid 4x3; bid 5x4; bid 6x4", "bid 5x4 by Cy", "bid 4x3; bid 5x4 by Cy"),
        ("bid 4x3; bid 5x4; bid 6x4", "bid 5x4 by Ben", "bid 4x3; bid 5x4"),
        ("bid 4x3; bid 5x4; paso", "bid 5x4 by Ben", "bid 4x3; bid 5x4"),
        ("bid 4x3; bid 5x4; set Dee 4", "bid 5x4 by Cy", "bid 4x3; set Dee 4; bid 5x4 by Cy"),
        ("bid 4x3; paso", "paso by Cy", "bid 4x3; paso by Cy"),
        ("bid 4x3; paso", "paso by Dee", "bid 4x3; paso; paso by Dee"),
        ("bid 5x4; reroll; bid 4x3", "bid 5x4 by Cy", "bid 5x4; reroll; bid 4x3; bid 5x4 by Cy"),
    ],
)
def test_catching_up_with_what_is_logged_gives_it_to_its_real_player(logged, catching_up, mended):
    live = Live(logged, "players Ana, Ben, Cy, Dee; rules dudo").do(catching_up)
    live.assert_is(mended)
    live.do(Undo()).assert_is(logged)


@pytest.mark.parametrize("restart", [False, True])
def test_wrong_corrections_of_a_call_leave_no_trace_whatever_was_logged(restart):
    """Any run of corrections ends as the last one alone would have."""
    chance, compared = random.Random(0), 0
    for _ in range(70):
        live = Live("", f"{FOUR}; rules perudo paso=on".replace("2 2 2 2", "5 5 2 2"))
        for _ in range(chance.randint(0, 4)):
            raised = chance.choice(sorted(legal_bids(live.view.game), key=lambda bid: bid.quantity)[:6])
            with suppress(RefusedError):
                live.do(chance.choice([*[f"bid {raised.quantity}x{raised.face}"] * 4, "paso", "change calza=anyone"]))
        steps, logged = live.referee.log.steps, [said.bid for said in live.view.game.bids]
        kinds, names = ["dudo", "dudo", "calza"], ["Ana", "Ben", "Cy", "Dee"]
        bids = [*logged, *logged, bid("1x2"), bid("6x3"), bid("7x3")]
        *slips, right = (CorrectCall(*map(chance.choice, (kinds, names, bids))) for _ in range(3))
        right = replace(right, bidder=names[names.index(right.caller) - 1])
        for slip in slips:
            live.do(slip)
            if restart:
                live.restart()
        clean = Referee(Log(steps))
        clean.do(right)
        records = live.do(right).record, export_record(clean.log)
        assert len({record.replace("change calza=anyone\n", "") for record in records}) == 1, (slips, right)
        assert live.view.game == clean.log.game
        compared += len(logged) > 1
    assert compared > 20
