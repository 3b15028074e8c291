"""Switching off takes the host, or OK at the box."""

import pytest

from tabletop.web import power
from tests.web.box import Box, refused
from tests.web.props import until


@pytest.fixture
def switched_off():
    return []


@pytest.fixture
def box(session, vision, switched_off):
    box = Box(session, vision, power_off=lambda: switched_off.append(True))
    with box.feed.running():
        yield box


def ask(device, to):
    assert device.post("/api/ask", json={"to": to}).status_code == 204


def test_a_guest_only_asks_and_ok_at_the_box_allows_it(box, session, switched_off):
    for _ in range(2):
        ask(box.guest(), "power-off")
    assert (switched_off, [notice.key for notice in session.snapshot.notices]) == ([], ["page-power-asked"])
    session.snapshot.power_request.answer(True)
    assert (switched_off, session.snapshot.power_request, session.snapshot.notices) == ([True], None, ())


def test_the_host_needs_nobodys_leave(box, session, switched_off):
    ask(box.guest(), "power-off")
    ask(box.host, "power-off")
    assert (switched_off, session.snapshot.power_request) == ([True], None)


def test_a_request_that_was_refused_or_has_lapsed_cannot_be_allowed(box, session, switched_off, monkeypatch):
    ask(box.guest(), "power-off")
    request = session.snapshot.power_request
    ask(box.guest(), "stay-on")
    monkeypatch.setattr(power, "ASKED_S", 0)
    ask(box.guest(), "power-off")
    until(lambda: not session.snapshot.notices)
    request.answer(True)
    assert (switched_off, session.snapshot.power_request) == ([], None)


def test_a_computer_that_cannot_be_switched_off_says_so(session, vision):
    assert refused(Box(session, vision).host.post("/api/ask", json={"to": "power-off"})) == (409, "page-no-power-off")
