"""Aiming and calibrating the camera: the routes, and the sheet in a real Chromium."""

import pytest
from playwright.sync_api import expect

from tabletop.referee import moves
from tabletop.rules import RefusedError, note
from tabletop.session.camera_setup import Aim, Choices, SeatInView
from tests.web.box import refused
from tests.web.pages import press
from tests.web.props import NAMES, until

ZONE = (0.4, 0.4, 0.6, 0.6)
SEATS = (SeatInView((0.1, 0.1, 0.2, 0.3), True), SeatInView((0.5, 0.9, 0.6, 1.1), False))


@pytest.mark.parametrize(
    ("body", "choices"),
    [
        ({"emblem": 6, "discard_zone": ZONE}, Choices(6, ZONE)),
        ({"emblem": 1, "discard_zone": None}, Choices(1, None)),
        ({"emblem": None}, Choices(None, "keep")),
        ({}, Choices("keep", "keep")),
    ],
)
def test_what_a_calibration_leaves_out_is_kept(box, session, vision, body, choices):
    session.ask_live_view()
    assert box.host.post("/api/calibrate", json=body).json() == {"saved": True, "advice": []}
    assert vision.calibrations == [choices]


def test_aiming_tells_nothing_unless_the_live_view_is_open_before_and_after_the_look(box, session, vision):
    session.do(moves.Start(NAMES))
    session.ask_live_view()
    assert refused(box.host.post("/api/aim", json={"players": 3})) == (403, "live-view-closed")
    session.allow_live_view()
    assert box.host.post("/api/aim", json={"players": 3}).status_code == 200
    assert refused(box.host.post("/api/aim", json={"players": 11})) == (400, "page-bad-request")
    vision.on_look = session.close_live_view
    assert refused(box.host.post("/api/aim", json={"players": 3})) == (403, "live-view-closed")


def test_the_sheet_asks_first_then_shows_the_aim_and_sends_only_what_was_changed(served, visit, session, vision):
    def aim(players):
        return Aim(SEATS, 21, False, (note("aim-seats-missing", count=players - 2),), 6, ZONE)

    vision.aim = aim
    session.do(moves.Start(NAMES))
    page = visit(served)
    sheet = page.get_by_role("dialog")
    press(page, "Menu", "Set up the camera", "Open the live view")
    press(sheet, "Allow")
    for words in ("✗ 1 of 3 seats inside", "✗ Dice of 21 px", "One seat is not in view"):
        expect(sheet).to_contain_text(words)
    assert (page.locator(".seat-ring").count(), page.locator(".seat-ring.cropped").count()) == (2, 1)
    expect(page.locator(".zone")).to_be_visible()
    expect(sheet.get_by_role("combobox")).to_have_value("6")
    press(sheet, "Calibrate")
    expect(sheet).to_contain_text("Calibration saved")

    picture = page.locator(".live-view img")
    picture.scroll_into_view_if_needed()
    until(lambda: picture.evaluate("image => image.naturalWidth"))
    box = picture.bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.75, box["y"] + box["height"] * 0.5)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.25, box["y"] + box["height"] * 0.1)
    page.mouse.up()
    sheet.get_by_role("combobox").select_option(label="Find it in play")
    press(sheet, "Calibrate")
    kept, changed = until(lambda: len(vision.calibrations) == 2 and vision.calibrations)
    assert (kept, changed.emblem) == (Choices(), None)
    assert changed.discard_zone == pytest.approx((0.25, 0.1, 0.75, 0.5), abs=0.02)

    def lost(players):
        raise RefusedError("no-camera")

    vision.aim = lost
    expect(page.locator(".aim-fact, .seat-ring")).to_have_count(0)
    page.keyboard.press("Escape")
    until(lambda: session.snapshot.live_view == "closed")
