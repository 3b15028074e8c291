"""Stray taps: a second one on the same spot, and one from a page whose screen has just changed."""

from itertools import count
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tabletop.referee import commands, moves
from tabletop.rules import Bid, note
from tabletop.web import serve
from tests.web.pages import bids, in_step, middle_of, press, shows, tap_at
from tests.web.props import NAMES, FakePanel, called, show

SIZE = {"width": 390, "height": 720}
HASTY_MS = 150
FINGER = Path(__file__).with_name("finger.js").read_text()


def bidding(session):
    session.do(moves.Start(NAMES, dice=(2, 2, 2)))
    session.do(moves.PlaceBid(Bid(3, 5)))


def counting(session):
    called(session)
    session.do(moves.GiveCount(3))
    session.do(commands.Undo())  # so that Redo would rule


def asking_two_faces(session):
    called(session, dice=(1, 1, 1), quantity=2)
    show(session, [5, (4, 5), (4, 5)])


def asking_yes_or_no(session):
    called(session, dice=(1, 1, 1), quantity=2)
    show(session, [5, 5, 2])
    for command in (commands.Undo(), commands.Undo(), moves.MakeCall("dudo")):
        session.do(command)


def just_started(session):
    bidding(session)
    session.do(moves.Start(NAMES))


@pytest.mark.parametrize(
    ("scene", "within", "opening"),
    [
        (bidding, "body", ()),
        (bidding, "dialog", ("dudo",)),
        (bidding, "dialog", ("page-menu",)),
        (just_started, "#tools", ()),
        (counting, "body", ()),
        (counting, "dialog", ("correct",)),
        (asking_two_faces, "main", ()),
        (asking_yes_or_no, ".question", ()),
    ],
    ids=lambda value: getattr(value, "__name__", "-".join(value) if isinstance(value, tuple) else value),
)
def test_every_control_is_tapped_twice_from_two_pages_and_no_round_ends(served, visit, session, scene, within, opening):
    pages = [visit(served, SIZE, FINGER) for _ in range(2)]

    def finger(page, action, *arguments):
        """Once the page shows the game as it is."""
        script = "([revision, action, rest]) => finger.waitFor(revision).then(() => finger[action](...rest))"
        return page.evaluate(script, [session.snapshot.view.revision, action, arguments])

    for index in count():
        scene(session)
        before = session.snapshot
        spots = [finger(page, "aim", opening, within, index) for page in pages]
        if not all(spots):
            break
        # The second page's user aimed at the same control, and taps whatever has taken its place by then.
        for page, spot in zip(pages, spots, strict=True):
            first = finger(page, "tap", spot, 1000)
            assert first or page is pages[1], index
            assert not (first and finger(page, "tap", spot, HASTY_MS) == "acted"), index
        after = session.snapshot
        assert (after.game_id, after.view.game.roll) == (before.game_id, before.view.game.roll), index
    assert index > 1


def test_a_double_tap_on_the_caller_opens_one_call_and_on_calza_none(served, visit, session):
    session.do(moves.Start((*NAMES, "Dee", "Eli", "Flo")))
    session.do(moves.PlaceBid(Bid(3, 5)))
    page = visit(served, SIZE)
    calza = middle_of(page.get_by_role("button", name="Calza"))
    tap_at(page, calza)
    assert page.evaluate("([x, y]) => Boolean(document.elementFromPoint(x, y).closest('.people button'))", calza)
    tap_at(page, calza, HASTY_MS)
    in_step(page, session)
    assert session.snapshot.view.game.call is None

    press(page, "Close", "Dudo")
    caller = middle_of(page.get_by_role("dialog").get_by_role("button", name="Ben"))
    for after_ms in (1000, HASTY_MS):
        tap_at(page, caller, after_ms)
        in_step(page, session)
    shows(page, "Ben calls dudo on Ana's three fives.")
    expect(page.get_by_role("button", name="Give the count")).to_be_disabled()


def test_a_double_tap_on_confirm_answers_one_question(served, visit, session):
    asking_two_faces(session)
    page = visit(served, SIZE)
    press(page.locator(".question"), "four")
    confirm = middle_of(page.get_by_role("button", name="Confirm"))
    for after_ms in (1000, HASTY_MS):
        tap_at(page, confirm, after_ms)
        in_step(page, session)
    assert session.snapshot.view.question.die is not None
    expect(page.locator(".question [aria-pressed=true]")).to_have_count(0)


def test_a_tap_just_after_anothers_change_is_dead_but_ones_own_quick_taps_all_count(served, visit, session):
    bidding(session)
    page = visit(served, SIZE)
    undo = middle_of(page.get_by_role("button", name="Undo"))
    tap_at(page, (1, 1), after_ms=5000)
    session.do(moves.PlaceBid(Bid(3, 6)))
    in_step(page, session)
    tap_at(page, undo, HASTY_MS)
    in_step(page, session)
    assert len(bids(session)) == 2

    tap_at(page, middle_of(page.get_by_role("button", name="twos")))
    for name in ("One more", "One more", "Bid six twos"):
        tap_at(page, middle_of(page.get_by_role("button", name=name)), HASTY_MS)
    in_step(page, session)
    assert bids(session)[-1] == ("Cy", 6, 2)
    tap_at(page, middle_of(page.get_by_role("button", name="Menu")))
    tap_at(page, middle_of(page.get_by_role("button", name="Rules")), HASTY_MS)
    expect(page.get_by_role("dialog")).to_have_accessible_name("Rules")


@pytest.mark.parametrize("size", [SIZE, {"width": 1366, "height": 768}], ids=["phone", "laptop"])
def test_the_drawn_panel_never_moves(visit, session, vision, size):
    panel = FakePanel()
    with serve(session, vision, port=0, panel=lambda: panel) as site:
        page = visit(site.url, size, "localStorage.setItem('tabletop-panel', 'on');")
        key = page.get_by_role("button", name="Panel key 4")
        place = key.bounding_box()
        session.notify("camera", note("no-camera"))
        for change in (bidding, asking_two_faces, lambda session: session.do(moves.GiveCount(1))):
            change(session)
            in_step(page, session)
            assert key.bounding_box() == place
