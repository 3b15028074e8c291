"""Giving the box a home network and the date from the page."""

import json

import pytest
from starlette.testclient import TestClient

from tabletop.web import serve
from tabletop.web.feed import Feed
from tabletop.web.holds import Holds
from tabletop.web.interfaces import PageServices
from tabletop.web.joining import Joining
from tabletop.web.site import site
from tests.network.stand_in import Box
from tests.web.box import refused
from tests.web.props import until

HOME, SECRET = "<b>Casa</b> & 'co'", "correct horse"


@pytest.fixture
def pub(session, places):
    return Box(session, places, routers={HOME: SECRET}).wait(44)


@pytest.fixture
def clients(session, vision, pub):
    """A phone that has joined, one that has not, the box's own browser, and the dates that the calendar was told."""
    told, holds, joining = [], Holds(), Joining(b"secret")
    table = PageServices(session, vision, lambda: None, wifi=pub.wifi, tell_date=told.append)
    app = site(table, feed := Feed(table, holds), holds, joining)

    def device(address):
        async def arriving(scope, receive, send):
            await app(scope | {"client": (address, 50000)}, receive, send)

        return TestClient(arriving, base_url="http://127.0.0.1", follow_redirects=False)

    (phone := device("192.0.2.50")).get(f"/?code={joining.code}")
    with feed.running():
        yield phone, device("192.0.2.51"), device("127.0.0.1"), told


def test_a_joined_phone_asks_and_no_password_is_ever_served_or_logged(pub, clients, caplog):
    phone, stranger, *_ = clients
    assert refused(stranger.post("/api/network", json={"name": HOME, "password": SECRET})) == (401, "page-join-first")
    bad = [
        {"name": 3, "password": SECRET},
        {"name": HOME, "password": SECRET * 9},
        {"name": HOME, "password": [SECRET]},
    ]
    answers = [phone.post("/api/network", json=body) for body in (*bad, {"name": HOME, "password": SECRET})]
    assert [answer.status_code for answer in answers] == [400, 400, 400, 200]
    pub.wifi.step()
    until(lambda: "network-asked" in phone.get("/api/state").text)
    answers += [phone.get(path) for path in ("/api/state", "/api/network")]
    assert (answers[-1].json()["mode"], answers[-1].json()["nearby"]) == ("hotspot", [HOME])
    told = "".join(answer.text for answer in answers) + caplog.text
    assert (SECRET in told, pub.hotspot.password in told, pub.wait(20).shows_hotspot) == (False, False, True)


def test_only_a_joined_phone_gives_the_date(clients):
    *pages, told = clients
    assert [page.post("/api/here", json={"now": n}).status_code for n, page in enumerate(pages)] == [204, 401, 204]
    assert (pages[0].post("/api/here", content='{"now": NaN}').status_code, told) == (400, [0])


def test_without_a_wifi_to_manage_the_page_offers_none(box):
    assert box.state()["can_set_wifi"] is False
    assert refused(box.host.get("/api/network")) == (409, "network-unavailable")


def test_in_a_browser(session, vision, pub, visit):
    with serve(session, vision, port=0, panel=lambda: None, wifi=pub.wifi) as served:
        page = visit(served.url)
        with page.expect_request("**/api/here") as here:
            page.reload()
        assert json.loads(here.value.post_data)["now"] == pytest.approx(page.evaluate("Date.now() / 1000"), abs=600)
        for label in ("Menu", "Wi-Fi"):
            page.get_by_role("button", name=label).click()
        page.get_by_label("Network name").fill(HOME)
        page.get_by_label("Password", exact=True).fill("short")
        page.get_by_role("button", name="Join", exact=True).click()
        page.get_by_text("has 8 to 63 characters").wait_for()
        page.get_by_label("Password", exact=True).fill(SECRET)
        page.get_by_role("button", name="Join", exact=True).click()
        page.get_by_text(f"Put this device on “{HOME}”").wait_for()
        pub.wait(2).session.snapshot.network_request.answer(True)
        assert pub.wait(12).world.saved == [(HOME, SECRET)]
