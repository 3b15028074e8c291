"""Rounds that nobody logs. Ana, Ben, Cy and Dee have two dice each, and Ana opens."""

import random

import pytest

from tabletop import rules
from tabletop.referee.commands import AmendBid, CorrectCall, Deny, Judge, NameHand, TrustCamera, Undo
from tabletop.reveal.report import Answer, Doubt, Unsettled
from tabletop.text.verdicts import tally_notes
from tests.referee.bench import readings
from tests.referee.records import FOUR, Live, arrange, replayed
from tests.rules.tables import bid, refusal, worded

EIGHT, SEVEN = "1 1 2 4 4 4 5 6", "4 4 4 2 2 3 3"


def over(live, bids=0, player=None, change=-1, **report):
    """The camera says that the round is over, and perhaps who paid for it."""
    return live.report(unsettled=Unsettled(bids, (), player, change if player else 0), **report)


def test_saying_who_lost_acts_as_a_verdict_would():
    live = Live("bid 3x4").do("lost Cy")
    game = live.view.game
    assert (game.player("Cy").dice, game.turn, game.palifico, live.view.ruling.verdict.bid) == (1, "Cy", True, None)
    assert worded(live.view.undo) == "Cy's lost die"
    live.do(Undo()).assert_is("bid 3x4")


def test_a_reveal_with_no_call_is_tallied_once():
    live = Live().report(tally=readings(EIGHT))
    told = live.view.uncalled
    assert told.rows == ((1, 2, 2), (2, 1, 3), (3, 0, 2), (4, 3, 5), (5, 1, 3), (6, 1, 3))
    assert " ".join(map(worded, tally_notes(told))) == (
        "Two ones, one two, three fours, one five and one six. "
        "With the ones: three twos, two threes, five fours, three fives and three sixes."
    )
    assert live.report().view.uncalled is None
    assert live.report(tally=readings(EIGHT)).view.uncalled.number == told.number
    live.do("lost Ana")
    assert (live.view.uncalled, len(live.view.ruling.dice)) == (None, 8)
    assert not live.report(tally=readings(SEVEN)).view.uncalled.wild
    assert live.view.uncalled.number == told.number + 1


def test_nothing_is_tallied_while_a_die_is_in_doubt():
    assert Live().report(tally=readings("1 1 2 4 4 4 5 6/2")).view.uncalled is None


@pytest.mark.parametrize("late", [[CorrectCall("dudo", "Cy", bid("5x4"))], ["bid 5x4 by Ben; dudo"]])
def test_a_late_call_is_judged_on_the_dice_that_were_scooped(late):
    live = over(Live()).do(*late)
    live.report(readings=readings(EIGHT), closed=True).assert_is(f"bid 5x4 by Ben; dudo; reveal {EIGHT}")


def test_the_camera_ends_the_round_in_its_place_and_one_undo_takes_that_back():
    live = over(Live("bid 3x4; bid 4x4"), 2).do("bid 1x4; bid 2x4; dudo")
    before = live.record
    over(live, 2, "Dee").assert_is("bid 3x4; bid 4x4; lost Dee; bid 1x4; bid 2x4; dudo")
    assert worded(live.view.news) == "The camera saw that Dee lost a die."
    assert [said.bidder for said in live.view.game.bids] == ["Dee", "Ana"]
    assert (live.do(Undo()).record, worded(live.view.undone)) == (before, "Took back Dee's lost die.")
    assert (over(live, 2, "Dee").record, live.question) == (before, "One round was not logged. Who lost it?")
    live.do("lost Ben").see(SEVEN).assert_is(f"bid 3x4; bid 4x4; lost Ben; bid 1x4; bid 2x4; dudo; reveal {SEVEN}")


def test_no_verdict_falls_until_the_loser_is_known():
    live = over(Live()).do("bid 2x4; dudo")
    over(live, readings=readings(SEVEN), paused=True)
    assert (live.view.game.call.kind, live.question, live.view.missed) == ("dudo", None, True)
    live.do(Judge(readings(SEVEN)))
    assert (live.referee.log.verdicts, live.question) == ([], "One round was not logged. Who lost it?")
    live.do("lost Cy").assert_is(f"lost Cy; bid 2x4; dudo; reveal {SEVEN}")


@pytest.mark.parametrize("ending", ["lost Ben", "gained Ben", "reroll"])
def test_the_tables_own_word_goes_in_that_place_too(ending):
    over(Live("bid 6x6"), 1).do("bid 1x2", AmendBid(bid("2x2")), ending).assert_is(f"bid 6x6; {ending}; bid 2x2")


@pytest.mark.parametrize("restart", [False, True])
def test_a_count_settles_the_call_and_the_missed_round_can_still_be_made_good(restart):
    live = over(Live("bid 6x6"), 1).do("bid 2x4; dudo; count 3")
    live.assert_is("bid 6x6; missed; bid 2x4; dudo; count 3")
    assert (live.restart() if restart else live).question == "One round was not logged. Who lost it?"
    live.do("lost Cy").assert_is("bid 6x6; lost Cy; bid 2x4; dudo; count 3")


def test_the_question_lapses_once_the_table_bids_on():
    live = over(Live()).do("bid 2x4; dudo; count 3; bid 1x2")
    assert (live.question, live.view.missed) == (None, False)


def test_a_call_with_its_bid_mends_none_of_the_missed_rounds():
    live = over(Live("bid 6x6"), 1).do(CorrectCall("dudo", "Cy", bid("2x4")))
    over(live, 1, "Dee").assert_is("bid 6x6; lost Dee; bid 2x4 by Ben; dudo")


def test_a_calza_that_the_last_rounds_palifico_would_bar_is_taken():
    live = over(Live("rules club; lost Ana")).do("bid 2x4; calza Dee")
    live.assert_is("rules club; lost Ana; bid 2x4; presumed calza Dee")
    over(live, 0, "Ana", 1).assert_is("rules club; lost Ana; gained Ana; bid 2x4; calza Dee")


def test_a_bid_on_a_die_that_was_won_back_is_taken():
    live = over(Live("", "players Ana, Ben; dice 1 1")).do("bid 3x6")
    over(live, 0, "Ben", 1).assert_is("gained Ben; bid 3x6")


def test_a_direction_given_meanwhile_is_the_next_rounds():
    live = over(Live("rules perudo direction=opener")).do(arrange("direction right"), "bid 2x4; bid 3x4")
    game = over(live, 0, "Cy").view.game
    assert [said.bidder for said in game.bids] == ["Cy", "Ben"]


def test_two_missed_rounds_come_one_after_the_other_and_their_tally_is_told_once():
    live = over(Live(), tally=readings(SEVEN))
    number = live.view.uncalled.number
    over(live, 0, "Cy", tally=readings(SEVEN)).report(tally=readings(SEVEN))
    assert live.view.uncalled.number == number
    over(live, 0, "Cy").assert_is("lost Cy; lost Cy")


def test_the_camera_does_not_put_out_a_player_who_has_bid_since():
    live = over(Live("set Cy 1")).do("bid 2x4 by Cy")
    assert (over(live, 0, "Cy").referee.log.verdicts, live.view.question.note.key) == ([], "who-lost-earlier")


def test_no_round_is_ended_during_a_hold():
    live = Live()
    live.referee.hold(True)
    assert (over(live, 0, "Cy").referee.log.verdicts, live.question) == ([], None)
    live.referee.hold(False)
    over(live, 0, "Cy").assert_is("lost Cy")


def test_a_verdict_that_the_table_is_mending_is_not_taken_for_a_missed_round():
    live = Live("bid 3x4; dudo").see(EIGHT).do(Undo())
    over(live, 1, "Cy").assert_is("bid 3x4; dudo")


def test_at_the_end_it_asks_who_won():
    live, last = Live("", "players Ana, Ben; dice 1 1"), readings("2 5")
    live.report(tally=last, unsettled=Unsettled(0, last), doubt=Doubt(1, "who-lost"))
    (answer,) = (answer for answer in live.view.question.answers if answer.name == "Ben")
    assert (live.question, live.do(answer.command).view.placings) == ("Who won?", ("Ben", "Ana"))


def test_whose_hand_it_is_goes_back_to_the_camera_until_it_is_undone():
    live = Live().report(doubt=Doubt(7, "whose-hand", readings("5 2")))
    assert (live.question, refusal(live.do, TrustCamera())) == (
        "Whose dice are these: 2 5?",
        "There is nothing to confirm.",
    )
    assert (live.do(NameHand("ben")).referee.context.answers, live.question) == ((Answer(7, "Ben"),), None)
    assert live.do(Undo()).referee.context.answers == ()
    live.do("bid 3x4; dudo").see(EIGHT).assert_is(f"bid 3x4; dudo; reveal {EIGHT}")


def test_whose_hand_is_asked_in_place_of_a_missing_die_and_holds_up_no_verdict():
    live, doubt = Live("bid 4x4; dudo"), Doubt(7, "whose-hand", readings("5"))
    assert live.see(SEVEN, doubt=doubt).question == "Whose die is this: 5?"
    assert live.see(EIGHT, doubt=doubt).view.ruling.verdict.count == 5


@pytest.mark.parametrize(("answer", "reply"), [(TrustCamera(), True), (Deny(), False)])
def test_no_verdict_falls_while_the_call_may_be_the_last_reveals(answer, reply):
    live = Live("bid 3x4; dudo").see(EIGHT, doubt=Doubt(3, "last-reveal"))
    assert (live.referee.log.verdicts, live.view.question.note.key) == ([], "last-reveal")
    assert live.do(answer).referee.context.answers == (Answer(3, reply),)


@pytest.mark.parametrize("house", ["perudo", "club", "dudo"])
def test_whatever_is_legal_in_the_real_round_is_taken_and_ends_up_as_it_was_played(house):
    chance, calls = random.Random(house), set()
    for _ in range(40):
        heading = f"{FOUR}; rules {house}".replace("2 2 2 2", " ".join(chance.choices("1255", k=4)))
        logged = chance.choice(["", "bid 4x6", "lost Ben", "bid 2x3; bid 3x3"])
        live, name, change = Live(logged, heading), chance.choice(["Ana", "Cy", "Dee"]), chance.choice([-1, -1, 1])
        bids = len(live.view.game.bids)
        real = Live(f"{logged}; {'lost' if change < 0 else 'gained'} {name}", heading)
        over(live, bids)
        for _ in range(chance.randint(1, 4)):
            game = real.view.game
            if raises := sorted(rules.legal_bids(game), key=lambda bid: bid.quantity)[:7]:
                raised = chance.choice(raises)
                passes = not rules.pass_refusal(game) and chance.random() < 0.5
                for table in (real, live):
                    table.do("paso" if passes else f"bid {raised.quantity}x{raised.face}")
        call = chance.choice(["dudo", *(f"calza {caller}" for caller in rules.callers(real.view.game, "calza"))])
        real.do(call)
        assert replayed(live.do(call).record).game == live.view.game
        over(live, bids, name, change)
        assert live.view.game == real.view.game, (heading, logged, real.record)
        calls.add(call.split()[0])
    assert calls == {"dudo", "calza"}
