"""Ana and Ben are people with two dice each. Cy is a computer, and holds a four and a one."""

import numpy as np
import pytest

from tabletop.record.export import export_record
from tabletop.record.grammar import parse_statement
from tabletop.referee import commands, moves
from tabletop.replay.replayer import Replayer
from tabletop.reveal.report import Report, Unsettled
from tabletop.rules import PRESETS, Bid
from tabletop.session import GameSession
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tests.referee.bench import readings
from tests.rules.tables import refusal, worded

LEVELS = None, None, "expert"


def secret_hands(_game_id, game, _retracing):
    return {player.name: (4, 1, 4, 1, 1)[: player.dice] for player in game.playing if player.computer}


@pytest.fixture
def session(places):
    session = GameSession(Journal(places.journal), Evidence(places.evidence), secret_hands=secret_hands)
    session.do(moves.Start(("Ana", "Ben", "Cy"), dice=(2, 2, 2), computers=LEVELS))
    yield session
    session.close()


def do(session, statements):
    for statement in map(parse_statement, statements.split(";")):
        session.do(statement)
    return session.snapshot.view


def computer(session, statement):
    session.do_as_computer(parse_statement(statement), session.snapshot.view.revision)
    return session.snapshot.view


def see(session, faces="", **report):
    session.see(Report(session.context, readings(faces), **report), np.zeros((99, 299, 3), np.uint8), {})
    return session.snapshot.view


def test_its_dice_are_nowhere_until_the_call(session):
    view = do(session, "bid 2x4; bid 3x4")
    assert (view.dice, view.computer_to_move, session.context.hands) == ((), "Cy", (("Ana", 2), ("Ben", 2)))
    assert see(session, tally=readings("2 2 3 3")).uncalled.faces == (2, 2, 3, 3)
    assert "Reading" not in repr((session.snapshot, session.archive.log(session.snapshot.game_id)))
    view = computer(session, "dudo")
    assert ([reading.die.face for reading in view.dice], view.computers_total, view.wanted) == (
        [4, 1],
        2,
        ("Ana", "Ben"),
    )
    assert do(session, "undo").dice == ()


@pytest.mark.parametrize(
    "settle",
    [
        lambda session: see(session, "4 2 3 5"),
        lambda session: session.do(commands.Judge(readings("4 2 3 5"))),
        lambda session: do(session, "count 1"),
        lambda session: do(session, "reveal 4 2 3 5"),
    ],
)
def test_its_dice_join_every_kind_of_count(session, settle):
    do(session, "bid 3x4; dudo")
    settle(session)
    assert (session.snapshot.view.ruling.verdict.count, session.snapshot.view.ruling.verdict.player) == (3, "Ben")
    assert Replayer().replay(export_record(session.log)).log.game == session.log.game


def test_they_count_once_when_the_verdict_is_corrected_or_judged_again(session):
    do(session, "bid 3x4; dudo")
    see(session, "4 2 3 5")
    session.do(commands.CorrectDie(2, 4))
    assert session.snapshot.view.ruling.verdict.count == 4
    assert "The box holds Cy's dice" in refusal(session.do, commands.CorrectDie(-1000, 2))
    do(session, "undo; undo")
    session.do(commands.CorrectCall("dudo", "Ben", Bid(4, 4)))
    assert (session.snapshot.view.ruling.verdict.count, len(session.snapshot.view.ruling.dice)) == (3, 6)


def test_people_lift_their_cups_even_if_its_dice_would_settle_the_call(session):
    assert do(session, "bid 2x4; dudo").ruling is None
    assert see(session, paused=True).ruling is None
    session.set_blind(True)
    assert worded(session.snapshot.view.question.note) == "Count the dice and give the count."
    assert refusal(do, session, "count 5") == "The count runs from 0 to 4."
    assert see(session, waited=True).ruling.unseen == 4


def test_it_waits_to_be_told_who_lost_a_round_that_nobody_logged(session):
    do(session, "bid 2x4; bid 3x4")
    view = see(session, unsettled=Unsettled(2))
    assert (view.computer_to_move, worded(view.question.note)) == (None, "Who lost that round?")


@pytest.mark.parametrize(
    "command",
    [moves.PlaceBid(Bid(4, 4)), moves.MakeCall("dudo"), commands.CorrectCall("dudo", "Ana", Bid(4, 4))],
)
def test_nobody_moves_for_it(session, command):
    do(session, "bid 2x4; bid 3x4")
    assert "makes its own moves" in refusal(session.do, command)


def test_in_calls_only_play_the_table_logs_the_bid_that_it_must_answer(session):
    assert do(session, "bid 3x4 by Ben").computer_to_move == "Cy"
    computer(session, "bid 4x4")
    session.do(commands.CorrectCall("dudo", "Ana", Bid(4, 4)))
    assert do(session, "count 1").ruling.verdict.player == "Cy"


def test_its_doubted_pass_is_judged_at_once(session):
    session.do(moves.Start(("Ana", "Ben", "Cy"), PRESETS["dudo"], computers=LEVELS))
    do(session, "bid 3x4 by Ben")
    computer(session, "paso")
    assert do(session, "dudo").ruling.verdict.player == "Ana"


def test_computers_that_are_left_alone_need_no_count(session):
    session.do(moves.Start(("Ana", "Bo", "Cy"), dice=(0, 1, 2), computers=(None, "beginner", "expert")))
    computer(session, "bid 3x4")
    assert computer(session, "dudo").ruling.verdict.count == 3
