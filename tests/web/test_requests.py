"""Stale, malformed, oversized and abandoned requests."""

import numpy as np
import pytest

from tabletop.referee import moves
from tabletop.vision.pictures import to_jpeg
from tabletop.web.bodies import MOST_PHOTO_MB
from tabletop.web.holds import LEASE_S
from tests.web.box import Box, refused
from tests.web.props import NAMES, FakePanel, called, hands, show, until

PHOTO = to_jpeg(np.zeros((60, 80, 3), np.uint8))


def test_a_hold_and_a_key_lapse_when_their_page_goes_away(box, session):
    box.panel = FakePanel()
    called(session)
    for _ in range(2):
        box.host.post("/api/hold", json={"page": "a", "held": True})
        box.host.post("/api/press", json={"key": "plus", "down": True})
        box.now += LEASE_S - 1
    show(session, [5, 5, 1, 2, 3, 4])
    assert (hands(session), box.panel.presses) == ([2, 2, 2], [("plus", True)])
    box.now += 2
    box.feed.changed()
    until(lambda: hands(session) == [2, 1, 2] and box.panel.presses == [("plus", True), ("plus", False)])


def test_the_same_bid_from_two_pages_is_one_bid(box, session):
    session.do(moves.Start(NAMES))
    bid = {"do": "bid", "bid": [3, 4], "by": "Ana", "revision": box.state()["revision"]}
    assert [box.host.post("/api/do", json=bid).status_code for _ in range(2)] == [204, 409]
    assert len(session.snapshot.view.game.bids) == 1


def test_a_revision_from_before_a_restart_is_stale(box, session, vision):
    session.do(moves.Start(NAMES))
    bid = {"do": "bid", "bid": [3, 4], "revision": box.state()["revision"]}
    assert refused(Box(session, vision).host.post("/api/do", json=bid)) == (409, "stale")


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("do", b""),
        ("do", b"\xff\xfe"),
        ("do", b"[" * 9000),
        ("do", b'{"do": "explode", "revision": ""}'),
        ("do", b'{"do": "bid", "revision": "", "bid": [true, 4]}'),
        ("do", b'{"do": "add-die", "revision": "", "face": 1, "x": NaN}'),
        ("do", b'{"do": "leave", "revision": "", "name": "\\ud800"}'),
        ("prefer", b'{"language": "tlh"}'),
        ("press", b'{"key": "7", "down": true}'),
        ("calibrate", b'{"emblem": 1, "discard_zone": [0.5, 0, 0.2, 1]}'),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_malformed_request_is_refused_with_its_cause(box, route, body):
    assert refused(box.host.post(f"/api/{route}", content=body)) == (400, "page-bad-request")


def test_an_illegal_command_is_refused_in_the_tables_language(box, session):
    assert refused(box.do("start", names=[])) == (409, "player-count")
    box.do("start", names=NAMES)
    session.prefer(language="es")
    assert box.do("bid", bid=[16, 2]).json()["message"].startswith("La cantidad va de 1 a 15.")


def test_an_unknown_address_and_a_malformed_request_are_worded_in_the_tables_language(box, session):
    session.prefer(language="es")
    for path in ("/nowhere", "/static/nothing.js", "/history/nothing"):
        page = box.host.get(path)
        assert (page.status_code, "Esa página no existe" in page.text, 'href="/"' in page.text) == (404, True, True)
    assert refused(box.host.get("/api/nothing")) == (404, "page-not-found")
    assert refused(box.host.get("/api/do")) == (405, "page-wrong-method")
    assert box.do("count", count="x").json()["message"] == (
        "La página envió algo que la mesa no entiende, en «count.count». Recárgala."
    )


def test_housekeeping_is_taken_alone_or_together_and_together_is_all_or_nothing(box, session):
    session.do(moves.Start(NAMES))
    box.do("set-hand", name="Ana", dice=4)
    changes = [{"do": "set-hand", "name": "Ben", "dice": 2}, {"do": "rename", "name": "Cy", "to": "ana"}]
    assert refused(box.do("arrange", changes=changes)) == (409, "name-taken")
    assert refused(box.host.post("/api/do", json=changes[0])) == (409, "stale")
    assert hands(session) == [4, 5, 5]


def test_a_page_that_names_itself_must_wait_a_moment_after_anothers_change(box, session, monkeypatch):
    monkeypatch.setattr("tabletop.session.guards.GUARD_S", 3600)
    box.do("start", names=NAMES, page="a")
    assert refused(box.do("bid", bid=[3, 4], page="b")) == (409, "just-changed")
    assert box.do("bid", bid=[3, 4], page="a").status_code == 204


def test_a_photo_names_its_call_and_its_seat(box, session, vision):
    seats = []
    vision.on_photo = lambda picture, revision, seat: seats.append(seat)
    called(session)
    call = box.state()["reveal"]["call"]

    def upload(**params):
        return box.host.post("/api/photo", params={"call": call, **params}, content=PHOTO)

    box.do("add-die", face=2)
    assert upload(seat=2).status_code == 204
    assert refused(upload(seat="two")) == (409, "photo-no-such-seat")
    called(session)
    assert refused(upload(seat=2)) == (409, "stale")
    assert seats == [2]


def test_uploads_past_the_limit_are_refused_and_the_limit_named(box, session, vision):
    called(session)
    declared = box.upload(b"", headers={"content-length": str(MOST_PHOTO_MB * 10**6 + 1)})
    streamed = box.upload(bytes(10**6) for _ in range(MOST_PHOTO_MB + 1))
    for response in (declared, streamed):
        assert refused(response) == (413, "page-too-large")
        assert f"{MOST_PHOTO_MB} MB" in response.json()["message"]
    assert box.host.post("/api/do", content=bytes(20_000)).status_code == 413
    assert not vision.photos


def test_a_photo_needs_an_open_call_and_must_be_a_picture(box, session, vision):
    session.do(moves.Start(NAMES))
    assert refused(box.upload(PHOTO)) == (409, "no-call")
    called(session)
    for content in (b"", b"<svg/>", PHOTO[:200]):
        assert refused(box.upload(content)) == (400, "page-bad-photo")
    assert box.upload(PHOTO).status_code == 204
    assert [photo.shape for photo in vision.photos] == [(60, 80, 3)]


def test_static_files_cannot_reach_outside_their_folder(box):
    assert box.device().get("/static/%2e%2e/joining.py").status_code == 404
