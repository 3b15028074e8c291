"""The page when the table is slow, refuses, or has been out of touch."""

import errno

import pytest
from playwright.sync_api import expect

from tabletop.referee import moves
from tabletop.rules import Bid, note
from tabletop.settings.file import SettingsError, parse_settings
from tabletop.text import cause_of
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
    AbortController.prototype.abort = abortRequest;
    const later = setTimeout;
    window.setTimeout = (act, ms, ...rest) => (ms === 8000 ? timeouts.push(act) : later(act, ms, ...rest));"""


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
    page.evaluate("timeouts.at(-1)()")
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


def test_a_command_whose_answer_is_late_does_not_swallow_the_next(served, visit, session):
    session.do(moves.Start(NAMES))
    page = visit(served)
    unanswered = []
    page.route("**/api/do", lambda route: route.continue_() if unanswered else unanswered.append(route.fetch()))
    press(page, "fives", "Bid four fives")
    shows(page, "Ben's turn")
    press(page, "sixes", "Bid four sixes")
    shows(page, "Cy's turn")


def test_a_phone_that_slept_through_a_call_shows_its_verdict_from_the_top(served, visit, session):
    session.do(moves.Start((*NAMES, "Dee", "Eli", "Flo")))
    session.do(moves.PlaceBid(Bid(4, 5)))
    page = visit(served, {"width": 360, "height": 480})
    page.locator(".trail").scroll_into_view_if_needed()
    page.evaluate(SLEEP, True)
    session.do(moves.MakeCall("dudo"))
    session.do(moves.GiveCount(4))
    page.evaluate(SLEEP, False)
    expect(page.locator(".score")).to_be_in_viewport(ratio=1)


def test_the_causes_of_errors_are_in_the_tables_language(served, visit, session):
    with pytest.raises(SettingsError) as refusal:
        parse_settings("leds.gain = 14")
    session.notify("settings", note("settings-unusable", file="settings.toml", cause=refusal.value.why))
    session.notify("display", note("panel-no-display", cause=cause_of(OSError(errno.EIO, "Input/output error"))))
    session.prefer(language="es")
    page = visit(served)
    expect(page.locator(".notice")).to_contain_text(["que se reserva para la consola serie", ": no responde."])
