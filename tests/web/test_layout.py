"""Every screen at every size: nothing is cut off or overlaps, and what can be tapped is large enough."""

import pytest
from playwright.sync_api import expect

from tabletop.referee import moves
from tabletop.rules import Bid, note
from tabletop.web import serve
from tests.web.looks import SIZES, faults
from tests.web.pages import SLEEP, TV_MODE, in_step
from tests.web.props import NAMES, FakePanel, Fittings, Newcomer
from tests.web.screens import LONG_NAMES, box_screens, other_pages, screens

WIDE = [size for size in SIZES if size["width"] > size["height"]]


@pytest.fixture
def fittings(session, places):
    return Fittings(session, places)


def faults_at(page, sizes):
    found = {}
    for size in sorted(sizes, key=lambda size: size != page.viewport_size):  # a resize is most of the cost
        page.set_viewport_size(size)
        found |= dict.fromkeys(faults(page), size)
    return found


@pytest.mark.parametrize(("language", "players", "sizes"), [("es", 10, SIZES), ("en", 6, SIZES[::3])])
def test_every_screen_of_a_phone_or_tablet(served, visit, session, language, players, sizes):
    """The sheets are fullest with ten players, and their words longest in Spanish."""
    session.prefer(language=language, aid=True)
    session.advertise("http://192.168.100.200:8080", "ACDEFH")
    page = visit(served)
    for screen in screens(page, session, LONG_NAMES[:players], with_sheets=players == 10):
        assert faults_at(page, sizes) == {}, screen


def test_the_sheets_and_notices_about_the_box(served, visit, session, vision, fittings):
    session.prefer(language="es")
    page = visit(served)
    for screen in box_screens(page, session, vision, fittings):
        assert faults_at(page, SIZES[:3:2]) == {}, screen


@pytest.mark.parametrize(("script", "sizes"), [(None, SIZES[:3:2]), (TV_MODE, WIDE[2:3])])
def test_the_notice_that_the_table_is_out_of_reach(served, visit, session, script, sizes):
    session.prefer(language="es")
    session.do(moves.Start(LONG_NAMES))
    page = visit(served, sizes[0], script)
    in_step(page, session)
    page.route("**/api/events*", lambda route: route.abort())
    for hidden in (True, False):
        page.evaluate(SLEEP, hidden)
    expect(page.locator(".notice")).to_contain_text("No se llega a la mesa")
    assert faults_at(page, sizes) == {}


def test_the_history_and_the_pages_for_joining_and_for_an_unknown_address(served, visit, session):
    session.prefer(language="es")
    page = visit(f"{served}/nowhere")
    expect(page.get_by_role("heading")).to_have_text("Esa página no existe")
    for screen in other_pages(page, session, served):
        found = faults_at(page, SIZES[:5:2])
        found.pop(f'cut off: input. "{"W" * 24}"', None)  # it scrolls within its field
        assert found == {}, screen


def test_a_tv_shows_everything_without_scrolling_and_has_no_controls(served, visit, session):
    session.prefer(language="es", aid=True)
    session.advertise("http://192.168.100.200:8080", "ACDEFH")
    session.notify("camera", note("no-camera"))
    page = visit(served, WIDE[0], TV_MODE)
    for screen in screens(page, session, with_sheets=False):
        assert faults_at(page, WIDE[2:]) == {}, screen
        expect(page.get_by_role("img", name="Código QR para mirar")).to_be_in_viewport(ratio=1)
    page.mouse.move(10, 10)
    page.get_by_role("button", name="Menú").click()
    page.get_by_role("switch", name="Modo tele").uncheck()
    expect(page.locator(".watching")).to_have_count(0)


def test_at_the_simulated_table_the_calls_and_the_menu_need_no_scrolling(visit, session, vision):
    session.prefer(language="es")
    session.do(moves.Start((*NAMES, "Dee")))
    session.do(moves.PlaceBid(Bid(3, 5), "Dee"))
    panel = FakePanel()
    with serve(session, vision, port=0, panel=lambda: panel, simulated=Newcomer()) as site:
        page = visit(site.url)
        for width, height in ((390, 720), (360, 640), (640, 360), (390, 844)):
            page.set_viewport_size({"width": width, "height": height})
            assert faults(page) == [], (width, height)
            for key in ("dudo", "calza", "page-menu"):
                expect(page.locator(f"[data-key={key}]")).to_be_in_viewport(ratio=1)


def test_the_check_sees_each_kind_of_fault(served, visit):
    page = visit(served)
    page.get_by_role("button", name="New game").evaluate("""button => {
        Object.assign(button.style, { minHeight: "20px", width: "50px", whiteSpace: "nowrap", translate: "0 -30px" });
        document.querySelector(".lobby h2").style.width = "30px";
    }""")
    found = " ".join(faults(page))
    assert [fault for fault in ("too small to tap", "cut off", "overlaps", "is broken") if fault not in found] == []
