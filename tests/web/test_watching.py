"""Screens that only watch: they show the game, hold no way in, and can change nothing."""

import io
import re
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tabletop.referee import moves
from tabletop.reveal.report import Report
from tabletop.rules import PRESETS, Bid, note
from tabletop.web import feed, guards
from tabletop.web.joining import Joining
from tests.web.box import refused
from tests.web.looks import faults
from tests.web.pages import in_step, press, sheet
from tests.web.props import DIE_PX, NAMES, FakePanel, called, lying, show, until
from tests.web.screens import LONG_NAMES

ADDRESS = "http://192.0.2.1:8080"
WIDE = {"width": 1280, "height": 720}
ONLY_SHOWING = {
    *("/", "/tv", "/overlay", "/history/data/tonight", "/api/state", "/api/events", "/api/happenings"),
    *("/api/words", "/api/invite.svg", "/api/crop/{die}", "/api/evidence/{name}", "/static"),
}


def test_a_watcher_is_turned_away_from_every_route_but_those_that_show_the_game(box, session):
    called(session)
    watcher, before = box.watcher(), session.snapshot
    undo = {"do": "undo", "revision": box.state()["revision"]}
    paths = {route.path for route in box.site._app.routes}
    assert {"/api/do", "/api/photo", "/history"} < paths
    for path in paths:
        address = re.sub(r"\{.*?\}", "1", path)
        for method in ("POST", "PUT", "PATCH", "DELETE"):
            assert refused(watcher.request(method, address, json=undo)) == (403, "page-only-watching"), path
        if path not in ONLY_SHOWING:
            assert watcher.get(address).status_code in (401, 403), path
    assert (session.snapshot, session.held) == (before, False)
    assert box.guest().post("/api/do", json=undo).status_code == 204


def link_in(drawing):
    """What a phone reads from the QR code, which is drawn as runs of dark modules."""
    side = int(re.search(r'viewBox="0 0 (\d+)', drawing)[1])
    picture, x, y = np.full((side, side), 255, np.uint8), 0, 0
    for step, first, second in re.findall(r"([Mmh])(-?\d+) ?(-?[\d.]+)?", re.findall(r' d="([^"]+)"', drawing)[-1]):
        if step == "h":
            picture[y, x : x + int(first)] = 0
        x, y = x + int(first), y + int(float(second or 0))
    return cv2.QRCodeDetector().detectAndDecode(picture.repeat(8, 0).repeat(8, 1))[0]


def test_nothing_that_a_watcher_is_sent_holds_the_players_code(box, session):
    code = box.joining.code
    box.panel = FakePanel()
    box.panel.asking = (note("panel-code", code=code),)
    session.advertise(ADDRESS, code)
    until(lambda: box.state()["code"] and code in str(box.state()["panel"]))
    watcher, to_watch = box.watcher(), f"{ADDRESS}/tv?code={box.joining.watch_code}"
    state = watcher.get("/api/state")
    assert (state.json()["address"], code in state.text, "image/png" in state.text) == (ADDRESS, False, False)
    assert [link_in(watcher.get(f"/api/invite.svg{asked}").text) for asked in ("", "?play")] == [to_watch] * 2
    assert link_in(box.guest().get("/api/invite.svg?watch").text) == to_watch
    assert link_in(box.guest().get("/api/invite.svg?play").text) == f"{ADDRESS}/?code={code}"


def test_watchers_cannot_take_the_players_places(box, monkeypatch):
    monkeypatch.setattr(feed, "MOST_PAGES", feed.KEPT_FOR_PLAYERS)
    assert refused(box.watcher().get("/api/events")) == (503, "page-full")
    box.feed.need_room(may_play=True)


def test_a_guest_presses_the_drawn_ok_as_a_guest(box):
    box.panel = FakePanel()
    for device, down in ((box.host, True), (box.guest(), True), (box.guest(), False)):
        assert device.post("/api/press", json={"key": "ok", "down": down}).status_code == 204
    assert box.panel.presses == [("ok", True), ("ok", True, "guest"), ("ok", False, "guest")]


@pytest.fixture
def joining(monkeypatch):
    monkeypatch.setattr("tabletop.web.server.load_secret", lambda _: b"secret")
    return Joining(b"secret")


def test_a_customer_scans_the_tv_and_watches_until_given_the_players_code(joining, served, visit, session, monkeypatch):
    session.advertise(ADDRESS, joining.code)
    session.do(moves.Start(NAMES))
    tv = visit(f"{served}/tv", WIDE)
    expect(tv.locator(".code")).to_have_text(joining.watch_code)
    tv.mouse.move(10, 10)
    press(tv, "Menu", "Invite a player")
    expect(sheet(tv).locator(".code")).to_have_text(joining.code)
    assert not session.held

    monkeypatch.setattr(guards, "is_host", lambda _: False)
    phone = visit(f"{served}/?code={joining.watch_code}")
    in_step(phone, session)
    expect(phone.get_by_role("button")).to_have_accessible_name("Menu")
    press(phone, "Menu", "Join as a player")
    phone.get_by_label("The players' code").fill(joining.code)
    press(phone, "Join", "fives", "Bid four fives")
    expect(tv.locator(".standing")).to_be_visible()


def test_both_screens_carry_the_clubs_name_and_follow_a_game_to_its_win(served, visit, session):
    phone, tv, overlay = visit(served), visit(f"{served}/tv", WIDE), visit(f"{served}/overlay", WIDE)
    press(phone, "Menu", "TV and stream")
    phone.get_by_label("The club's name").fill("<b>El Tucán</b>")
    press(phone, "Save")
    for screen in (tv, overlay):
        expect(screen.get_by_role("heading", level=1)).to_have_text("<b>El Tucán</b>")

    session.prefer(calls_only=True)
    called(session, names=LONG_NAMES, dice=(5,) * 10)
    session.do(moves.GiveCount(3))
    for screen in (phone, tv, overlay):
        expect(screen.locator(".in-play")).to_have_text("49 dice in play")
    expect(overlay.locator(".news")).to_contain_text("The bid holds.")
    assert faults(overlay) == []
    overlay.evaluate("document.adoptedStyleSheets = []")
    painted = np.array(Image.open(io.BytesIO(overlay.screenshot(omit_background=True))).convert("RGBA"))[..., 3]
    assert (painted[:500].max(), painted[500:].max()) == (0, 255)

    for move in (moves.Start(NAMES, PRESETS["dudo"]), moves.PlaceBid(Bid(4, 5)), moves.Pass()):
        session.do(move)
    expect(overlay.locator(".news h2")).to_contain_text(re.compile("Ana.*4.*Ben passes"))

    session.do(moves.Start(NAMES, dice=(2, 1, 0)))
    session.do(moves.PlaceBid(Bid(2, 5)))
    session.do(moves.MakeCall("dudo"))
    show(session, [5, 1, 2], owners=("Ana", "Ana", "Ben"))
    for screen in (tv.locator(".champion"), overlay.locator(".news")):
        expect(screen).to_contain_text("Ana wins!")
    expect(tv.locator(".standings")).to_be_in_viewport(ratio=1)
    expect(tv.locator(".frame")).to_be_in_viewport(ratio=1)
    expect(tv.locator(".seen")).to_have_count(3)


def test_a_ring_passes_behind_the_pips_of_a_die_that_touches_its_own(served, visit, session):
    called(session, quantity=1, dice=(1, 1, 0))
    touching = tuple(replace(r, die=replace(r.die, x=200 + DIE_PX * r.id, y=200)) for r in lying([5, 6]))
    black = np.zeros((400, 600, 3), np.uint8)
    session.see(Report(session.context, touching, waited=True), black, {r.id: black[:80, :80] for r in touching})
    tv = visit(f"{served}/tv", {"width": 960, "height": 540})
    expect(tv.locator(".ring.match")).to_be_visible()
    tv.evaluate("document.adoptedStyleSheets = []")
    picture = np.array(Image.open(io.BytesIO(tv.locator(".ring.match circle").last.screenshot())).convert("RGB"))
    red, eighth = picture[len(picture) // 2, :, 0], picture.shape[1] // 8
    assert (red[:eighth].max() > 200, red[-eighth:].max() < 60) == (True, True)  # gold on the free side only
