"""The page when the table is slow, refuses, or has been out of touch."""

from playwright.sync_api import expect

from tabletop.referee import moves
from tabletop.rules import Bid
from tests.web.pages import SLEEP, bids, press, sheet, shows
from tests.web.props import NAMES

WATCH_LINES = """
    window.lines = [];
    window.EventSource = class extends EventSource {
        constructor(url) {
            super(url);
            lines.push(this);
        }
    };"""
TIMEOUTS_BY_HAND = """
    window.timeouts = [];
    AbortSignal.timeout = () => {
        timeouts.push(new AbortController());
        return timeouts.at(-1).signal;
    };"""


def test_a_sleeping_phone_catches_up_when_it_wakes(served, visit, session):
    session.do(moves.Start(NAMES))
    page, awake = visit(served, script=WATCH_LINES), visit(served)
    shows(page, "Ana's turn")
    page.evaluate(SLEEP, True)
    assert page.evaluate("lines.every((line) => line.readyState === EventSource.CLOSED)")
    session.do(moves.PlaceBid(Bid(4, 5)))
    shows(awake, "Ben's turn")
    shows(page, "Ana's turn")
    page.evaluate(SLEEP, False)
    shows(page, "Ben's turn")


def test_a_hung_request_times_out_and_the_page_can_be_used_again(served, visit, session):
    session.do(moves.Start(NAMES))
    page = visit(served, script=TIMEOUTS_BY_HAND)
    hung = []
    page.route("**/api/do", lambda route: hung.append(route) if not hung else route.continue_())
    press(page, "fives", "Bid four fives")
    expect(page.locator("body.busy")).to_be_attached()
    page.evaluate("timeouts.at(-1).abort()")
    expect(page.locator("#toast")).to_contain_text("The table did not answer.")
    press(page, "Bid four fives")
    shows(page, "Ben's turn")
    assert bids(session) == [("Ana", 4, 5)]
    assert page.locator("#toast").inner_text() == ""


def test_an_error_in_a_sheet_goes_with_the_next_edit(served, visit):
    page = visit(served)
    press(page, "New game")
    for seat in ("Player 1", "Player 2"):
        page.get_by_role("textbox", name=seat).fill("Ana")
    press(page, "Start the game")
    expect(sheet(page).get_by_role("alert")).to_contain_text("Ana")
    page.get_by_role("textbox", name="Player 2").fill("Ben")
    expect(sheet(page).get_by_role("alert")).to_have_count(0)
