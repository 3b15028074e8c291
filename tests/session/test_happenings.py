import json
from collections import Counter
from contextlib import suppress

import numpy as np
import pytest

from tabletop.record.grammar import parse_statement
from tabletop.referee import commands, moves
from tabletop.referee.undo import UndoingReferee
from tabletop.reveal.report import Report
from tabletop.rules import Bid, RefusedError
from tabletop.session import GameSession
from tabletop.session.happenings import Happenings
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tests.referee.bench import readings
from tests.referee.party import Party
from tests.referee.records import arrange
from tests.rules.tables import worded

START = moves.Start(("Ana", "Ben", "Cy"), dice=(1, 2, 1))


def after(session, *done):
    """The events that these commands or statements give."""
    last = len(session.snapshot.happenings)
    for command in done:
        session.do(parse_statement(command) if isinstance(command, str) else command)
    return session.snapshot.since(last)


def kinds(happenings):
    return " ".join(f"-{each.takes_back.kind}" if each.takes_back else each.kind for each in happenings)


def test_a_game_is_told_in_order(session):
    told = after(session, START, "bid 2x4", "dudo", "count 2", "lost Ana", "lost Cy")
    assert kinds(told) == "start bid call verdict palifico verdict out verdict out win"
    assert [each.number for each in told] == list(range(1, 11))
    assert told[3].json() == {
        "number": 4,
        "kind": "verdict",
        "game": session.snapshot.game_id,
        "roll": 1,
        "bid": [2, 4],
        "bidder": "Ana",
        "call": "dudo",
        "caller": "Ben",
        "paso": False,
        "count": 2,
        "unseen": 0,
        "player": "Ben",
        "change": -1,
        "spare": False,
        "players": ["Ana", "Ben", "Cy"],
        "dice": [1, 1, 1],
    }
    assert told[-1].facts["placings"] == ["Ben", "Cy", "Ana"]
    taken_back = after(session, "undo")
    assert (kinds(taken_back), [each.takes_back.number for each in taken_back]) == ("-win -out -verdict", [10, 9, 8])


@pytest.mark.parametrize(
    ("command", "told"),
    [
        (commands.AmendBid(Bid(3, 4)), "-bid bid"),
        (arrange("rename Ana to Ben; rename Ben to Ana"), "table"),
        ("leave Cy", "table"),
        ("reroll", "reroll"),
        ("end", "win"),
    ],
)
def test_only_what_changed_is_told(session, command, told):
    after(session, START, "bid 2x4")
    assert kinds(after(session, command)) == told


def test_a_game_that_is_ended_with_equal_hands_is_shared(session):
    win = after(session, START, "set Cy 2", "end")[-1]
    assert (worded(win.notes[0]), session.log.places) == ("Ben and Cy share the win!", {"Ben": 1, "Cy": 1, "Ana": 3})


def test_a_tally_is_one_event(session):
    after(session, START)
    for _ in range(3):
        session.see(Report(session.context, tally=readings("4 1 2 2")), np.zeros((8, 8, 3), np.uint8), {})
    assert [each.facts for each in session.snapshot.since(1)] == [{"faces": [1, 2, 2, 4], "wild": True}]


def test_a_discarded_game_is_taken_back_and_the_last_is_not_told_again(session):
    after(session, START, "bid 2x4", START)
    assert kinds(after(session, commands.Undo(sure=True), "undo")) == "-start -bid"


def test_after_a_restart_nothing_is_told_again_and_old_moves_can_be_taken_back(places):
    for told, done in (("start bid", (START, "bid 2x4")), ("-bid", ("undo",))):
        session = GameSession(Journal(places.journal), Evidence(places.evidence))
        after(session, *done)
        assert kinds(session.snapshot.happenings) == told
        session.close()
    assert session.snapshot.happenings[0].json()["what"]["number"] is None


@pytest.mark.parametrize("house", ["perudo", "dudo"])
def test_a_follower_who_drops_what_is_taken_back_holds_the_game_as_it_stands(house):
    retracted = 0
    for seed in range(6):
        party, happenings, standing, last = Party(seed, house, UndoingReferee), Happenings(), {}, 0
        for _ in range(120):
            with suppress(RefusedError):
                party.take(party.next_action())
            happenings.follow(party.referee.log)
            for each in (each for each in happenings.recent if each.number > last):
                assert (each.number, bool(json.dumps(each.json())), all(map(worded, each.notes))) == (last + 1, 1, 1)
                last = each.number
                if each.takes_back:
                    assert standing.pop(each.takes_back.number).kind == each.takes_back.kind
                    retracted += 1
                else:
                    standing[each.number] = each
        log, counted = party.referee.log, Counter(each.kind for each in standing.values())
        bids = sum(isinstance(step.move, moves.PlaceBid) for step in log.steps)
        assert (counted["bid"], counted["verdict"], counted["win"]) == (bids, len(log.verdicts), bool(log.game.winner))
    assert retracted > 30
