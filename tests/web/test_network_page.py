"""The page gives the box the date, and has no say in its network."""

import json

import pytest


def test_a_date_that_is_no_number_is_refused(box):
    assert box.guest().post("/api/here", content='{"now": NaN}').status_code == 400


def test_no_route_takes_a_wifi_password(box):
    assert box.host.post("/api/network", json={"name": "Casa", "password": "correct horse"}).status_code == 404


def test_an_open_page_sends_its_date(served, visit):
    page = visit(served)
    with page.expect_request("**/api/here") as here:
        page.reload()
    assert json.loads(here.value.post_data)["now"] == pytest.approx(page.evaluate("Date.now() / 1000"), abs=600)
