"""The page keeps to what iOS 15 has, and tells a browser that has less."""

import re

import pytest
from playwright.sync_api import expect

from tabletop.referee import moves
from tabletop.rules import Bid
from tabletop.web.site import STATIC
from tests.web.pages import press, shows
from tests.web.props import NAMES, until

NEWER_THAN_SAFARI_15 = {
    ".js": r"AbortSignal\.(timeout|any)|\.to(Sorted|Reversed|Spliced)\(|\.groupBy\(|\(\?<[=!]|\.roundRect\("
    r"|OffscreenCanvas|\.withResolvers\(|\.fromAsync\(|\.checkVisibility\(|\.requestSubmit\(|\.showPopover\(|static \{",
    ".css": r"@container|\dcq[iwhb]|color-mix\(|subgrid|@media not \(|@media[^{]*[<>]|\" / \"|[;{]\s*&|: safe ",
}
AS_ON_IOS = """
    delete AbortSignal.timeout;
    localStorage.setItem("tabletop-voice", "on");
    window.spoken = [];
    let allowed = false;
    speechSynthesis.speak = (line) => (allowed ||= window.event?.type === "click") && spoken.push(line.text);"""
"""It speaks only once a tap has started speech."""


@pytest.mark.parametrize("kind", NEWER_THAN_SAFARI_15)
def test_nothing_is_used_that_came_after_safari_15(kind):
    files = list(STATIC.glob(f"*{kind}"))
    found = {file.name: use[0] for file in files if (use := re.search(NEWER_THAN_SAFARI_15[kind], file.read_text()))}
    assert (len(files) > 5, found) == (True, {})


def test_ios_15_plays_and_speaks_again_from_the_first_tap_after_a_reload(served, visit, session):
    session.do(moves.Start(NAMES))
    page = visit(served, script=AS_ON_IOS)
    expect(page.locator("#notices")).to_contain_text("can speak again after one tap")
    press(page, "fives", "Bid four fives")
    shows(page, "Ben's turn")
    expect(page.locator("#notices")).to_be_empty()
    session.do(moves.PlaceBid(Bid(4, 6)))
    until(lambda: "Ben: four sixes." in page.evaluate("spoken.at(-1)"))
    expect(page.locator(".old-browser")).to_have_count(0)


def test_an_older_browser_is_told_so_in_the_tables_language(served, visit, session):
    session.prefer(language="es")
    page = visit(served, script="CSS.supports = () => false;")
    expect(page.locator(".old-browser")).to_contain_text("demasiado antiguo")
