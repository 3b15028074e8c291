"""Who may reach the table, and what they may see."""

import io
import json

import numpy as np
import pytest
from PIL import Image

from tabletop.referee import commands, moves
from tabletop.session.live_view import LIVE_VIEW_OPEN_S, LiveViewPermission
from tabletop.web import joining as joining_module
from tests.web.box import BOX, refused
from tests.web.props import NAMES, SECRET_GREY, FakePanel, called, show, until

READS = ("state", "events", "words", "invite.svg", "crop/1", "evidence/" + "0" * 32, "live.jpg")
WRITES = ("do", "prefer", "ask", "hold", "press", "photo", "aim", "calibrate")


def ask(device, to):
    return device.post("/api/ask", json={"to": to})


def test_a_stranger_gets_nothing_but_the_join_page(box, session):
    session.do(moves.Start(("Zebedee", "Ben")))
    phone = box.device()
    assert {phone.get(f"/api/{route}").status_code for route in READS} == {401}
    assert {phone.post(f"/api/{route}", json={}).status_code for route in WRITES} == {401}
    for path in ("/", "/history", "/history/anything"):
        page = phone.get(path)
        assert (page.status_code, 'name="code"' in page.text) == (401, True)
        assert "Zebedee" not in page.text
        assert box.joining.code not in page.text


def test_the_code_joins_in_any_case_and_leaves_the_address_bar(box):
    phone = box.device()
    joined = phone.get("/", params={"code": f" {box.joining.code.lower()} "})
    assert (joined.status_code, joined.headers["location"]) == (303, "/")
    assert {"httponly", "samesite=lax"} <= set(joined.headers["set-cookie"].lower().split("; "))
    assert phone.get("/api/state").status_code == 200


@pytest.mark.parametrize(
    ("path", "onward"),
    [("/history?game=a1&", "/history?game=a1"), ("//elsewhere.example/?", "/elsewhere.example/"), ("/%5Cx?", "/%5Cx")],
)
def test_joining_leads_on_to_the_page_asked_for_and_never_to_another_site(box, path, onward):
    joined = box.device().get(f"http://{BOX}:8080{path}code={box.joining.code}")
    assert (joined.status_code, joined.headers["location"]) == (303, onward)


def test_the_join_page_keeps_a_query_as_text(box):
    page = box.device().get("/history", params={'"><b>': '"><i>'})
    assert 'name="&quot;&gt;&lt;b&gt;" value="&quot;&gt;&lt;i&gt;"' in page.text


@pytest.mark.parametrize("header", [{"x-forwarded-for": "127.0.0.1"}, {"host": "localhost"}, {"cookie": "tabletop=00"}])
def test_no_header_stands_in_for_the_code(box, header):
    assert box.device().get("/api/state", headers=header).status_code == 401


def test_guesses_are_limited_for_each_device_and_then_allowed_again(box):
    phone = box.device()
    assert [phone.get("/?code=ñ").status_code for _ in range(joining_module.GUESSES_EACH + 1)][-2:] == [401, 429]
    assert phone.get(f"/?code={box.joining.code}").status_code == 429
    assert box.device("192.0.2.51").get(f"/?code={box.joining.code}").status_code == 303
    box.now += joining_module.GUESS_WINDOW_S
    assert phone.get(f"/?code={box.joining.code}").status_code == 303


def test_guesses_are_limited_over_all_devices_without_locking_out_those_who_joined(box):
    guest = box.guest()
    answers = [
        box.device(f"192.0.2.{100 + n}").get("/?code=0").status_code for n in range(joining_module.GUESSES_IN_ALL + 1)
    ]
    assert answers == [401] * joining_module.GUESSES_IN_ALL + [429]
    assert guest.get("/api/state").status_code == 200


@pytest.mark.parametrize("host", ["evil.example", "localhost.evil.example:8080", "192.0.2.9", "x@localhost", ""])
def test_a_foreign_host_is_refused(box, host):
    for path in ("/", "/api/state", "/static/app.js", "/history"):
        assert refused(box.host.get(path, headers={"host": host})) == (400, "page-foreign-host")


@pytest.mark.parametrize("host", ["localhost:8080", "[::1]:8080", "PERUDO.local", f"{BOX}:8080"])
def test_this_machines_own_names_are_served(box, host, monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "perudo")
    assert box.device("127.0.0.1").get("/", headers={"host": host}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://evil.example"},
        {"origin": "http://127.0.0.1:9999"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site", "sec-fetch-dest": "iframe"},
    ],
)
def test_another_site_can_neither_act_nor_look(box, session, headers):
    assert refused(box.host.post("/api/prefer", json={"aid": True}, headers=headers)) == (403, "page-cross-site")
    assert refused(box.host.get("/api/state", headers=headers)) == (403, "page-cross-site")
    assert not session.snapshot.preferences.aid


def test_a_link_from_another_site_opens_the_page_under_a_strict_policy(box):
    page = box.host.get("/", headers={"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"})
    policy = page.headers["content-security-policy"]
    assert page.status_code == 200
    assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))


def test_an_open_call_shows_crops_only_and_undoing_it_takes_them_away(box, session):
    called(session)
    show(session, [5, 2], waited=False)
    until(lambda: box.state()["reveal"]["dice"])
    assert box.state()["reveal"]["picture"] is None
    crop = box.host.get("/api/crop/1")
    assert crop.headers["cache-control"] == "no-store"
    assert np.asarray(Image.open(io.BytesIO(crop.content))).max() < SECRET_GREY - 50
    assert box.host.get("/api/crop/3").status_code == 404
    assert refused(box.host.get("/api/live.jpg")) == (403, "live-view-closed")

    session.do(commands.Undo())
    show(session, [5, 2, 3, 4, 6, 6])
    assert box.host.get("/api/crop/1").status_code == 404
    assert box.state()["reveal"] is None


def test_a_verdicts_picture_is_served_only_while_it_stands(box, session):
    called(session)
    show(session, [5, 5, 1, 2, 3, 4])
    address = box.state()["reveal"]["picture"]
    picture = box.host.get(address)
    assert (picture.headers["content-type"], picture.headers["cache-control"]) == ("image/jpeg", "no-store")
    session.do(commands.Undo())
    assert box.host.get(address).status_code == 404
    assert address not in json.dumps(box.state())


def test_bidding_shows_no_odds_unless_the_table_asks_for_them(box):
    box.do("start", names=NAMES, starter="Ana")
    assert box.state()["choices"]["odds"] is None
    box.host.post("/api/prefer", json={"aid": True})
    assert until(lambda: box.state()["choices"]["odds"])["1x1"] == pytest.approx(1 - (5 / 6) ** 15, abs=1e-4)


def test_with_no_panel_only_the_host_allows_the_live_view_and_the_table_is_told(box, session):
    session.do(moves.Start(NAMES))
    guest = box.guest()
    ask(guest, "open-live-view")
    assert refused(ask(guest, "allow-live-view")) == (403, "page-host-only")
    assert refused(guest.get("/api/live.jpg")) == (403, "live-view-closed")
    assert refused(guest.post("/api/calibrate", json={"emblem": 1})) == (403, "live-view-closed")
    ask(box.host, "allow-live-view")
    assert guest.get("/api/live.jpg").status_code == 200
    until(lambda: [notice["key"] for notice in box.state()["notices"]] == ["live-view-open"])


def test_with_a_real_panel_no_page_allows_the_live_view_or_presses_a_key(box, session):
    session.do(moves.Start(NAMES))
    box.panel = FakePanel(real=True)
    ask(box.host, "open-live-view")
    assert refused(ask(box.host, "allow-live-view")) == (403, "page-allow-at-box")
    assert refused(box.host.post("/api/press", json={"key": "ok", "down": True})) == (403, "page-no-panel")
    assert (session.snapshot.live_view, box.panel.presses) == ("asked", [])
    assert until(lambda: box.state()["panel"]) == {"real": True, "prompt": []}


def test_a_live_view_left_open_shows_nothing_once_a_game_starts(box, session, vision):
    ask(box.host, "open-live-view")
    assert box.host.get("/api/live.jpg").status_code == 200
    vision.on_look = lambda: session.do(moves.Start(NAMES))
    assert box.host.get("/api/live.jpg").status_code == 403


def watcher(box):
    phone = box.device()
    assert phone.get(f"/history?code={box.joining.watch_code}").headers["location"] == "/tv"
    return phone


@pytest.mark.parametrize("method", ["GET", "HEAD", "POST", "PUT", "DELETE"])
def test_a_route_that_nobody_opened_to_watchers_is_closed_to_them(box, method):
    phone = watcher(box)
    assert phone.request(method, "/api/added-next-year").status_code == 403
    assert phone.request(method, "/api/state").status_code == (200 if method in ("GET", "HEAD") else 403)
    assert phone.request(method, "/api/crop/%2e%2e/live.jpg").status_code == 403


def test_a_watcher_becomes_a_player_by_the_players_code_and_never_the_other_way(box):
    phone = watcher(box)
    assert (phone.get("/history").status_code, 'href="/tv"' in phone.get("/history").text) == (401, True)
    assert (phone.get("/?code=wrong").status_code, ask(phone, "say-again").status_code) == (401, 403)
    phone.get(f"/?code={box.joining.code}")
    phone.get(f"/?code={box.joining.watch_code}")
    assert ask(phone, "say-again").status_code == 204


def test_the_code_and_the_cookie_of_the_first_release_still_play(box):
    assert box.joining.code == "WXVRWW"
    phone = box.device()
    phone.cookies["tabletop"] = "e6c5a66d508e2a31d30ba42c6cdb532da55257a8f72f2b73d0b687ca2a30d041"
    assert ask(phone, "say-again").status_code == 204


def test_asking_again_does_not_keep_an_allowed_live_view_open(session):
    session.do(moves.Start(NAMES))
    now = [0]
    permission = LiveViewPermission(lambda: now[0])
    permission.ask(session.snapshot.view)
    permission.allow()
    for now[0] in (LIVE_VIEW_OPEN_S - 1, LIVE_VIEW_OPEN_S + 1):
        permission.ask(session.snapshot.view)
        permission.close_if_expired()
    assert permission.state == "closed"
