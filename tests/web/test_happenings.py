"""The numbered events, as another program follows them."""

import json
from contextlib import contextmanager
from itertools import islice

import httpx

from tabletop.referee import commands, moves
from tabletop.rules import Bid
from tests.web.props import NAMES, called


@contextmanager
def following(url, query="", **headers):
    """Gives a function that waits for so many events, each with its id."""
    with httpx.stream("GET", f"{url}/api/happenings{query}", headers=headers, trust_env=False, timeout=30) as stream:
        fields = (line.partition(": ")[2] for line in stream.iter_lines() if line.startswith(("id", "data")))
        yield lambda count: [{"id": name, **json.loads(next(fields))} for name in islice(fields, count)]


def test_a_follower_gets_each_event_once_and_in_order_with_what_was_taken_back(served, session):
    session.do(moves.Start(NAMES, dice=(2, 2, 2)))
    with following(served) as take:
        for command in (moves.PlaceBid(Bid(3, 5)), moves.MakeCall("dudo"), moves.GiveCount(3), commands.Undo()):
            session.do(command)
        events = take(6)
    assert [event["number"] for event in events] == [2, 3, 4, 5, 6, 7]
    assert [event["kind"] for event in events] == ["bid", "call", "verdict", "palifico", "taken-back", "taken-back"]
    assert [event["what"]["number"] for event in events[4:]] == [5, 4]
    assert (events[0]["bid"], events[0]["text"], events[2]["player"]) == ([3, 5], "Ana: three fives.", "Ben")


def test_a_follower_resumes_where_it_was_and_starts_again_after_a_restart(served, session):
    called(session)
    with following(served, "?after=0") as take:
        start, bid, call = take(3)
    for last, expected in ((bid["id"], call), ("another-run.2", start)):
        with following(served, "?after=0", **{"last-event-id": last}) as take:
            assert take(1) == [expected]
    assert httpx.get(f"{served}/api/happenings?after=x", trust_env=False).status_code == 400
