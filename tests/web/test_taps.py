"""Stray taps: a second one on the same spot, and one from a page whose screen has just changed."""

import math
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tabletop.referee import moves
from tabletop.rules import Bid, note
from tabletop.session import guards
from tabletop.web import serve
from tests.history.games import play, quick_game
from tests.panel.bench import Bench
from tests.web.pages import SLEEP, bids, in_step, middle_of, press, sheet, shows, tap_at
from tests.web.props import NAMES, FakePanel, called, until
from tests.web.scenes import HASTY_MS, SIZE, asking_two_faces, bidding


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


@pytest.fixture
def at_once(visit, monkeypatch):
    """However slow the machine, the box takes whatever comes from elsewhere to have come in the same instant."""

    def begin():
        for guard in ("GUARD_S", "UNDO_GUARD_S"):
            monkeypatch.setattr(guards, guard, math.inf)

    return begin


@pytest.mark.parametrize("told", [True, False], ids=["told", "not yet told"])
def test_two_phones_undo_once_and_open_one_call(served, visit, session, at_once, told):
    bidding(session)
    session.do(moves.PlaceBid(Bid(3, 6)))
    first, second = visit(served, SIZE), visit(served, SIZE)
    in_step(second, session)
    second.evaluate(SLEEP, not told)
    press(first, "Undo")
    shows(first, "Ben's turn")
    at_once()
    if told:
        in_step(second, session)
    press(second, "Undo")
    expect(second.locator("#toast .refusal")).to_contain_text("just undone" if told else "moved on")
    assert bids(session) == [("Ana", 3, 5)]

    second.evaluate(SLEEP, False)
    in_step(second, session)
    for page in (first, second):
        press(page, "Dudo")
    second.evaluate(SLEEP, not told)
    caller = middle_of(sheet(second).get_by_role("button", name="Ben"))
    for page in (first, second):
        tap_at(page, caller)
        shows(first, "Ben calls dudo on Ana's three fives.")
    second.evaluate(SLEEP, False)
    in_step(second, session)
    assert [type(step.move) for step in session.log.steps] == [moves.Start, moves.PlaceBid, moves.MakeCall]


def test_a_double_tap_on_a_link_does_nothing_on_the_page_that_it_leads_to(served, visit, session):
    for _ in range(3):
        play(session, quick_game(*NAMES))
    page = visit(served, SIZE)
    press(page, "Menu")
    link = middle_of(page.get_by_role("link", name="History"))
    link[1] += 15  # clear of the gap between two games
    tap_at(page, link)
    page.wait_for_selector(".game-card")
    assert page.evaluate("([x, y]) => Boolean(document.elementFromPoint(x, y).closest('.game-card'))", link)
    page.evaluate("window.followed = 0; document.onclick = () => (followed++, false); null")
    for after_ms, followed in ((HASTY_MS, 0), (1000, 1)):
        tap_at(page, link, after_ms)
        assert page.evaluate("followed") == followed


def test_the_drawn_panel_doubles_no_phones_bid_and_no_key_of_it_ends_a_round(visit, session, vision, at_once):
    bench, released = Bench(session), []
    drive = bench.panel.drive
    bench.panel.drive = lambda key, down, guest: (drive(key, down, guest), bench.wait(), down or released.append(key))

    def strike(after_s):
        bench.wait(after_s)
        released.clear()
        page.keyboard.press("Enter")
        until(lambda: released)

    with closing(bench.panel), serve(session, vision, port=0, panel=lambda: bench.panel) as site:
        page = visit(site.url, SIZE, "localStorage.setItem('tabletop-panel', 'on');")
        expect(page.locator(".key")).to_have_count(12)
        for key in page.locator(".key").all():
            bench.wait(100)
            called(session)
            key.focus()
            for after_s in (5, 0.15, 0.05, 0.15):  # twice, by each of two people
                strike(after_s)
            assert bench.game.roll == 1, key

        bench.wait(100)
        bench.start()
        in_step(page, session)
        press(page, "fives", "Bid four fives")
        shows(page, "Ben's turn")
        at_once()
        page.get_by_role("button", name="Panel key 5").focus()
        strike(0.1)
        assert bids(session) == [("Ana", 4, 5)]
