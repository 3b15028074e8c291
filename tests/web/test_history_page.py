"""The history screens in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from tabletop.history import screens
from tabletop.referee import commands, moves
from tabletop.rules import Bid
from tabletop.web import history_routes
from tests.history.games import play, quick_game, readings
from tests.history.test_statistics import FIRST, SECOND, START
from tests.web.devices import TV

MARKUP = "<img src=x onerror=a()>"
TWO_ROUNDS = [
    moves.Start(("Ana", MARKUP), dice=(3, 2)),
    moves.PlaceBid(Bid(3, 5)),
    moves.PlaceBid(Bid(4, 5)),
    moves.MakeCall("dudo"),
    commands.Judge(readings({"Ana": [5, 1, 2], MARKUP: [5, 3]})),
    moves.PlaceBid(Bid(1, 4)),
    moves.MakeCall("dudo"),
    moves.GiveCount(0),
]


def test_a_game_is_relived_by_keyboard(session, served, visit):
    play(session, TWO_ROUNDS)
    page = visit(f"{served}/history")
    page.get_by_role("link", name="Ana won").press("Enter")
    expect(page.get_by_text(f"{MARKUP} loses a die.")).to_be_visible()
    expect(page.locator(".odds li")).to_contain_text(["56%", "4%Bluff"])
    expect(page.locator(".photo circle.counts")).to_have_count(3)
    expect(page.locator(".photo circle.wild")).to_have_count(1)
    expect(page.get_by_role("img", name="Ana's dice: 3, 3")).to_be_visible()

    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("heading", name="Round 2 of 2")).to_contain_text("Palifico")
    expect(page.locator(".odds li")).to_contain_text(["52% without the bidder's dice"])
    page.wait_for_url("**#2")
    page.reload()
    page.get_by_role("button", name="Previous round").click()
    expect(page.get_by_role("heading", name="Round 1 of 2")).to_be_visible()


def test_rings_lie_on_their_dice_in_the_cropped_picture_and_a_tap_enlarges_it(session, served, visit):
    page = visit(f"{served}/history?game={play(session, TWO_ROUNDS)}", TV)
    ring, picture = (page.locator(f".photo {part}").bounding_box() for part in ("circle.wild", "img"))
    wild, scale = TWO_ROUNDS[4].readings[1].die, 640 / picture["width"]
    assert (ring["x"] + ring["width"] / 2 - picture["x"]) * scale == pytest.approx(wild.x, abs=2)
    assert (ring["y"] + ring["height"] / 2 - picture["y"]) * scale == pytest.approx(wild.y, abs=2)
    page.mouse.click(ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2)
    enlarged = page.locator(".photo circle.wild").bounding_box()
    assert enlarged["width"] == pytest.approx(3 * ring["width"], abs=2)
    assert enlarged["x"] == pytest.approx(ring["x"] - ring["width"], abs=3)


def test_a_picture_that_made_way_leaves_its_round(session, served, visit, monkeypatch):
    monkeypatch.setattr(session.evidence, "picture", lambda name: None)
    page = visit(f"{served}/history?game={play(session, TWO_ROUNDS)}")
    expect(page.get_by_text("picture is no longer kept")).to_be_visible()
    expect(page.get_by_role("img", name="one, two, five")).to_be_visible()


def test_players_in_spanish_and_their_download(session, served, visit):
    play(session, TWO_ROUNDS)
    session.prefer(language="es")
    page = visit(f"{served}/history")
    page.get_by_role("link", name="Jugadores").click()
    expect(page.get_by_role("rowheader")).to_have_text(["Ana", MARKUP])
    expect(page.get_by_role("cell")).to_contain_text(["1 de 1", "0 de 1", "2 de 2", "aún nada", "0 de 1", "1 de 1"])
    expect(page.get_by_role("img", name="Ana: 1 victoria")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="JSON").click()
    assert download.value.suggested_filename == "perudo-players.json"
    assert [player["name"] for player in json.loads(download.value.path().read_text())] == ["Ana", MARKUP]


def test_games_without_summaries_arrive_and_are_paged(session, served, visit, monkeypatch):
    monkeypatch.setattr(history_routes, "READING_S", 0)
    monkeypatch.setattr(screens, "GAMES_A_PAGE", 2)
    play(session, [START, *FIRST] * 5)
    page = visit(f"{served}/history")
    expect(page.get_by_text("Page 1 of 3")).to_be_visible()
    expect(page.locator("#news")).to_be_empty()
    page.get_by_role("link", name="Older").click()
    expect(page.locator(".game-card")).to_contain_text(["Game 3", "Game 2"])


def test_no_games_and_no_such_game(served, visit):
    page = visit(f"{served}/history")
    expect(page.get_by_role("heading", name="No games yet")).to_be_visible()
    for game in ("nonsense", "a/b", "", ".."):
        page.goto(f"{served}/history?game={game}")
        expect(page.get_by_role("alert")).to_contain_text("no such game")


def test_a_partial_count_is_at_least_and_unlogged_bids_give_no_bluffs(session, served, visit):
    game = play(session, [START, moves.PlaceBid(Bid(3, 5), by="Ben"), *FIRST[2:], *SECOND[:1]])
    play(session, [moves.MakeCall("dudo"), moves.GiveCount(1, unseen=1)])
    page = visit(f"{served}/history?game={game}#2")
    expect(page.locator(".given")).to_contain_text("at least1×")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_text("Not every bid of this round was logged.")).to_be_visible()
    page.get_by_role("link", name="Players").click()
    expect(page.get_by_role("row", name="Ben").get_by_role("cell").nth(1)).to_have_text("– not known")
    expect(page.get_by_text("as in calls-only play")).to_be_visible()


def test_a_right_to_left_name_leaves_the_words_around_it_in_order(session, served, visit):
    play(session, quick_game("שרה", "محمد 2", "Ana"))
    page = visit(f"{served}/history")
    page.wait_for_selector(".game-card")
    lefts = [name.bounding_box()["x"] for name in page.locator(".game-card bdi").all()]
    assert (len(lefts), lefts) == (3, sorted(lefts))
    expect(page.locator(".outcome")).to_have_text("\u2068שרה\u2069 won")


def test_a_refused_edit_keeps_what_was_typed_and_a_double_tap_sends_one(session, served, visit):
    play(session, quick_game("Ana", "Ben"))
    page = visit(f"{served}/history?people")
    page.get_by_label("New person").fill("ben")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Somebody is already called Ben.")
    page.keyboard.type("ito")
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request))
    page.get_by_role("button", name="Add").evaluate("button => { button.click(); button.click(); }")
    expect(page.locator(".person strong")).to_have_text(["Ana", "Ben", "benito"])
    assert len(sent) == 1
