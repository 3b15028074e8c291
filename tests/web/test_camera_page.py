"""Aiming and calibrating the camera, in a real Chromium."""

import pytest
from playwright.sync_api import expect

from tabletop.referee import moves
from tests.web.props import NAMES, until
from tests.web.test_browser import press, sheet


def test_calibration_asks_leave_takes_a_zone_and_closes_the_view_after_it(served, visit, session, vision):
    session.do(moves.Start(NAMES))
    page = visit(served)
    press(page, "Menu", "Set up the camera", "Open the live view")
    press(sheet(page), "Allow")
    until(lambda: page.locator(".live-view img").evaluate("image => image.naturalWidth"))
    box = page.locator(".live-view img").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.75, box["y"] + box["height"] * 0.5)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.25, box["y"] + box["height"] * 0.1)
    page.mouse.up()
    press(sheet(page), "six", "Calibrate")
    expect(sheet(page)).to_contain_text("Calibration saved")
    assert vision.calibrations == [(6, pytest.approx((0.25, 0.1, 0.75, 0.5), abs=0.02))]
    page.keyboard.press("Escape")
    until(lambda: session.snapshot.live_view == "closed")
