import random
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from tabletop.referee import commands, moves
from tabletop.reveal.report import Report
from tabletop.rules import FACES, PRESETS, Bid, RefusedError, note, usual_bid
from tabletop.text.verdicts import change_note
from tabletop.voice.script import LATE_S, SETTLE_S, Script
from tabletop.voice.voice import spoken
from tests.history.games import readings
from tests.voice.test_narration import BID, DUDO, SHOWN, START, TALLY, VERDICT, Table


class Room:
    """A script that follows a session, on a clock that the test turns."""

    def __init__(self, session):
        self.script, self.now = Script(), 0.0
        session.subscribe(lambda snapshot: self.script.see(snapshot, self.now))

    def begin(self, after=SETTLE_S):
        self.now += after
        line = self.script.take(self.now)
        return line and spoken(line.notes, "en")

    def rest(self):
        return list(iter(self.begin, None))


@pytest.fixture
def room(session):
    room = Room(session)
    session.do(START)
    assert room.rest() == ["New game. Ana opens."]
    return room


@pytest.fixture
def called(session, room):
    session.do(BID)
    session.do(DUDO)
    assert room.rest() == ["Ben calls dudo on Ana's three fives."]
    return room


def test_a_bid_waits_until_plus_stops(session, room):
    session.do(BID)
    for quantity in (4, 5, 6):
        assert room.begin(after=SETTLE_S * 0.9) is None
        session.do(commands.AmendBid(Bid(quantity, 5)))
    assert room.rest() == ["Ana: six fives."]


def test_the_next_bid_cuts_the_last_one_off(session, room):
    session.do(BID)
    room.begin()
    session.do(moves.PlaceBid(Bid(4, 5)))
    assert room.script.speaking is None
    assert room.rest() == ["Ben: four fives."]


def test_a_bid_cut_off_by_plus_and_minus_is_said_again(session, room):
    session.do(BID)
    room.begin()
    session.do(commands.AmendBid(Bid(4, 5)))
    session.do(commands.AmendBid(Bid(3, 5)))
    assert room.rest() == ["Ana: three fives."]


def test_a_verdict_is_neither_lost_nor_cut_off_by_the_next_bid(session, called):
    session.do(SHOWN)
    session.do(BID)
    assert called.begin().endswith(VERDICT)
    session.do(commands.AmendBid(Bid(4, 5)))
    assert called.script.speaking
    assert called.rest() == ["Ben: four fives."]


def test_an_undone_verdict_is_cut_off(session, called):
    session.do(SHOWN)
    called.begin()
    session.do(commands.Undo())
    assert called.script.speaking is None
    assert called.begin().startswith("Took back the verdict on Ben's dudo.")


def test_a_verdict_corrected_before_its_end_is_said_whole(session, called):
    session.do(SHOWN)
    called.begin()
    session.do(commands.CorrectDie(0, 2))
    assert called.rest() == [
        "Ben's dudo on Ana's three fives: Two fives. The bid fails. Ana loses a die. Palifico! Ana opens."
    ]


def test_a_call_still_being_said_opens_its_verdict(session, room):
    session.do(BID)
    session.do(DUDO)
    room.begin()
    session.do(SHOWN)
    assert room.script.speaking
    assert room.rest() == [VERDICT]


def test_an_answered_question_is_not_asked(session, called):
    session.do(commands.Judge(SHOWN.readings[1:]))
    session.do(moves.GiveCount(3))
    assert called.rest() == [f"Ben's dudo on Ana's three fives: {VERDICT}"]


def test_late_lines_are_dropped(session, called):
    session.do(SHOWN)
    assert called.begin(after=LATE_S + 1) is None


def test_mute(session, called):
    session.do(SHOWN)
    called.begin()
    session.prefer(muted=True)
    assert called.script.speaking is None
    session.do(BID)
    called.script.interject([note("stale")], called.now)
    assert called.rest() == []
    session.prefer(muted=False)
    assert called.rest() == ["The voice is on."]


def test_the_live_view_comes_first_and_notices_are_said_once(session, room):
    session.notify("camera", note("no-camera"))
    session.do(BID)
    session.ask_live_view()
    session.allow_live_view()
    assert room.rest() == [
        "The live camera is on show: keep the cups down.",
        "Ana: three fives.",
        "There is no camera.",
    ]
    session.prefer(aid=True)
    assert room.rest() == []


def test_only_the_newest_interjection_is_said_and_bids_are_spelled(room):
    room.script.interject([note("stale")], room.now)
    room.script.interject([note("least-bid", bid=Bid(4, 5))], room.now)
    assert room.rest() == ["The least is four fives."]


def test_after_a_restart_it_says_where_the_game_stands(session):
    session.do(START)
    session.do(BID)
    assert Room(session).rest() == ["Ana: three fives. Ben is on turn."]


def test_another_days_game_is_announced_once_resumed(session):
    session.do(START)
    session.do(BID)
    script = Script()
    script.see(replace(session.snapshot, from_another_day=True), 0)
    assert script.take(1) is None
    script.see(session.snapshot, 1)
    assert spoken(script.take(2).notes, "en") == "Ana: three fives. Ben is on turn."


def test_an_old_win_is_not_announced_at_power_on(session):
    session.do(moves.Start(("Ana", "Ben")))
    session.do(moves.Leave("Ben"))
    assert Room(session).rest() == []


def any_command(game, rng):
    name, face = rng.choice(game.players).name, rng.choice(FACES)
    shown = readings({player.name: rng.choices(FACES, k=player.dice) for player in game.playing})
    usual = [moves.PlaceBid(usual_bid(game, face)), DUDO, commands.Judge(shown[rng.randrange(2) :]), commands.Undo()]
    rare = [
        commands.CorrectDie(rng.randrange(9), face),
        commands.CorrectCall("calza", name, Bid(2, face)),
        moves.Reroll(),
        moves.SetHand(name, rng.randrange(6)),
        moves.Rename(name, f"N{rng.randrange(99)}"),
        moves.Join(f"J{rng.randrange(99)}", 3, name),
        moves.Leave(name),
    ]
    return rng.choice(usual * 5 + rare)


@pytest.mark.parametrize("seed", range(8))
def test_in_any_muddle_every_line_has_words_and_no_verdict_is_stale(seed):
    rng, table, script, verdicts = random.Random(seed), Table(), Script(), 0
    referee = table.referee
    table.after(moves.Start(("Ana", "Ben", "Cy", "Di")))
    for now in range(300):
        with suppress(RefusedError):
            table.after(any_command(referee.log.game, rng))
        script.see(table.after(), now)
        if rng.random() < 0.4 and (line := script.take(now + SETTLE_S)):
            assert all(spoken(line.notes, language) for language in ("en", "es"))
            for said in line.notes:
                if said.key in ("loses-a-die", "gains-a-die", "keeps-full-hand"):
                    verdicts += 1
                    ruling = next(event.ruling for event in reversed(line.told.happenings) if event.ruling)
                    assert said.key == change_note(ruling).key
                    last = referee.log.verdicts[-1].verdict
                    assert (ruling.verdict.change, ruling.verdict.count) == (last.change, last.count)
    assert verdicts


def lift(session, hands, owned=True):
    session.see(Report(session.context, readings(hands, owned)), np.zeros((9, 9, 3), np.uint8), {})


def test_the_running_total_follows_each_cup_and_the_verdict_adds_only_the_last(session):
    room = Room(session)
    for command in (replace(START, rules=PRESETS["basic"]), BID, DUDO):
        session.do(command)
    room.rest()
    hands = {}
    for name, hand, total in (("Ben", [5, 3], "Ben makes it 1."), ("Cy", [5, 4, 4], "Cy makes it 2.")):
        lift(session, hands := {**hands, name: hand})
        assert room.begin(after=0) == total
        room.script.finish()
    lift(session, {**hands, "Ana": [2, 2]})
    assert room.rest() == [
        "Ben's dudo on Ana's three fives: Ana makes it 2. Two fives. The bid fails. Ana loses a die. Ana opens."
    ]


@pytest.mark.parametrize(("owned", "total"), [(True, "Ben makes it 2."), (False, "2 so far.")])
def test_of_cups_lifted_in_quick_turn_only_the_newest_total_is_said(session, called, owned, total):
    lift(session, {"Ana": [5, 2]}, owned)
    assert called.begin(after=SETTLE_S / 2) is None
    lift(session, {"Ana": [5, 2], "Ben": [1, 3]}, owned)
    assert called.rest() == [total]


def test_one_press_repeats_the_verdict_as_often_as_asked(session, called):
    session.do(SHOWN)
    called.rest()
    for _ in range(2):
        session.repeat()
        assert called.rest() == [f"Ben calls dudo on Ana's three fives. {VERDICT}"]


def test_a_tally_is_cut_off_by_the_next_shake(session, room):
    for report, said in ((TALLY, True), ({}, False)):
        session.see(Report(session.context, **report), np.zeros((9, 9, 3), np.uint8), {})
        assert bool(room.begin(after=0)) == bool(room.script.speaking) == said


def test_a_computers_bid_is_said_at_once_and_to_its_end(session):
    room = Room(session)
    session.do(replace(START, computers=("beginner", None, None)))
    room.rest()
    session.do_as_computer(BID, session.snapshot.view.revision)
    assert room.begin(after=0) == "Ana: three fives."
    session.do(moves.PlaceBid(Bid(4, 5)))
    assert room.script.speaking
    assert room.rest() == ["Ben: four fives."]
