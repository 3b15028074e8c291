"""Two boxes that differ only in a computer's dice must serve the same bytes until the call."""

import sqlite3
import uuid
from contextlib import closing
from itertools import count, product

import pytest
from starlette.routing import Route

from tabletop.referee import commands, moves
from tabletop.rules import Bid
from tabletop.session import GameSession
from tabletop.session.computer_dice import ComputerDice
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tabletop.storage.places import Places
from tests.web.box import Box
from tests.web.props import FakeEyes

STREAMS = {"/api/events", "/api/happenings"}
"""They never end. What they send is the state and the snapshot's happenings, which are compared."""


def served(box, folder):
    """Every route that can be read, the snapshot that all displays follow, and a downloaded backup."""
    snapshot, answers = box.session.snapshot, {}
    box.state()
    routes = [route for route in box.site._app.routes if isinstance(route, Route) and "GET" in route.methods]
    for route, kind in product(routes, ("txt", "json", "csv")):
        path = route.path.format(game=snapshot.game_id, kind=kind, round=snapshot.view.game.roll, die=-1000, name="a")
        if path not in STREAMS and path not in answers:
            answers[path] = box.host.get(path).content
    (backup := folder / "downloaded").write_bytes(box.host.post("/history/backup/download").content)
    with closing(sqlite3.connect(backup)) as database:
        return answers | {"snapshot": repr(snapshot), "backup": list(database.iterdump())}


def played(folder, secret, monkeypatch):
    """What is served before the call and after it, and the computer's hand."""
    ids, places = count(1), Places(folder)
    monkeypatch.setattr("uuid.uuid4", lambda: uuid.UUID(int=next(ids)))
    folder.mkdir()
    (folder / "dice-secret").write_bytes(secret)
    dice = ComputerDice(folder / "dice-secret")
    journal = Journal(places.journal)
    session = GameSession(journal, Evidence(places.evidence), lambda: 1.8e9, lambda: 0, secret_hands=dice.hands)
    box = Box(session, FakeEyes())
    with closing(journal), closing(session), box.feed.running():
        session.prefer(aid=True)
        session.do(moves.Start(("Ana", "Hal", "Ben"), computers=(None, "expert", None)))
        session.do(moves.PlaceBid(Bid(2, 3)))
        session.do_as_computer(moves.PlaceBid(Bid(3, 3)), session.snapshot.view.revision)
        session.do(commands.Undo())
        session.do(commands.Redo())
        before = served(box, folder)
        session.do(moves.MakeCall("dudo"))
        return before, served(box, folder), session.computer_hand("Hal")


@pytest.fixture(autouse=True)
def _same_tokens(monkeypatch):
    monkeypatch.setattr("secrets.token_hex", lambda size: "0" * 2 * size)


def test_nothing_that_is_served_depends_on_a_computers_dice_until_the_call(tmp_path, monkeypatch):
    before, after, hand = played(tmp_path / "one", b"1" * 32, monkeypatch)
    other_before, other_after, other_hand = played(tmp_path / "two", b"2" * 32, monkeypatch)
    assert sorted(hand) != sorted(other_hand)
    assert [name for name in before if before[name] != other_before[name]] == []
    assert after["/api/state"] != other_after["/api/state"]
    assert b"bid 3x3" in before[f"/history/export/games/{uuid.UUID(int=1).hex}.txt"]
