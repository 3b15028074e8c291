"""Practice, How to play and the review, by their routes and in a browser."""

import random

import pytest
from playwright.sync_api import expect
from scipy.stats import binom

from tabletop.referee import moves
from tabletop.rules import PRESETS, Bid, Rules
from tabletop.web import practice_routes
from tests.history.games import game_commands, play
from tests.web.box import refused
from tests.web.looks import faults

START = {"do": "start", "level": "expert", "opponents": 2, "dice": 2}
IMPATIENT = "{ const wait = setTimeout; window.setTimeout = (then, ms) => wait(then, ms === 1600 ? 0 : ms); }"


@pytest.fixture(autouse=True)
def _seeded(monkeypatch):
    monkeypatch.setattr(random, "SystemRandom", lambda: random.Random(2))


def order(phone, game, what, **details):
    return phone.post("/api/practice", json={"do": what, "revision": game["revision"], **details})


def started(phone, **changes):
    return phone.post("/api/practice", json=START | changes).json()["game"]


def next_position(phone, game):
    if game["verdict"] or game["computer_to_move"]:
        return order(phone, game, "go-on").json()["game"]
    move = "dudo" if game["choices"]["dudo"] else [1, 2]
    return order(phone, game, "play", move=move).json()["game"]


@pytest.mark.parametrize("preset", PRESETS)
def test_a_practice_game_shows_no_other_hand_before_the_call_and_ends_in_a_review(box, preset):
    phone, table = box.guest(), box.session.snapshot
    game = started(phone, preset=preset, dice=5 if preset == "dudo" else 2)
    while not game["over"]:
        assert game["review"] is None
        if not game["verdict"]:
            assert [player["name"] for player in game["players"] if player["hand"]] == [game["you"]]
        game = next_position(phone, game)
    assert [player["name"] for player in game["review"]] == [player["name"] for player in game["players"]]
    assert game["review"][0]["best"]["hand"]
    assert (box.session.snapshot, box.session.archive.games()) == (table, [])


def test_the_aid_counts_the_phones_own_dice(box):
    game = started(box.host, opponents=1, dice=3)
    while game["turn"] != game["you"] or not game["aid"]:
        game = next_position(box.host, game)
    (quantity, face), (you, other) = game["said"][-1]["move"], game["players"]
    needed, chance = quantity - sum(die in game["matching"] for die in you["hand"]), len(game["matching"]) / 6
    assert face in game["matching"]
    assert game["aid"]["holds"] == pytest.approx(binom.sf(needed - 1, other["dice"], chance))
    assert game["aid"]["exact"] == pytest.approx(binom.pmf(needed, other["dice"], chance))


def test_each_phone_has_its_own_game_and_the_oldest_is_forgotten(box, monkeypatch):
    monkeypatch.setattr(practice_routes, "MOST_GAMES", 2)
    first, second, third = (box.guest() for _ in range(3))
    game = started(first)
    assert second.get("/api/practice").json()["game"] is None
    assert refused(order(second, game, "go-on")) == (409, "practice-gone")
    started(second)
    assert first.get("/api/practice").json()["game"] == game
    started(third)
    assert first.get("/api/practice").json()["game"] is None


def test_bad_orders_change_nothing(box):
    game = started(box.host)
    while game["computer_to_move"] or game["verdict"]:
        game = next_position(box.host, game)
    assert refused(order(box.host, game, "play", move=[99, 2])) == (409, "illegal-bid")
    assert refused(order(box.host, game, "play", move="paso")) == (409, "no-paso")
    assert refused(order(box.host, {"revision": "old"}, "go-on")) == (409, "stale")
    assert refused(box.host.post("/api/practice", json=START | {"opponents": 6})) == (400, "page-bad-request")
    assert refused(box.host.post("/api/practice", json=START | {"preset": "poker"})) == (409, "unknown-preset")
    assert box.host.get("/api/practice").json()["game"] == game
    assert box.watcher().post("/api/practice", json=START).status_code in (401, 403)


def test_the_lesson_follows_the_tables_rules_and_words(box):
    box.session.do(moves.Start(("Ana", "Ben"), PRESETS["dudo"]))
    box.session.prefer(language="es")
    game = box.host.post("/api/practice", json={"do": "learn"}).json()["game"]
    assert (game["lesson"]["of"], game["words"]["practice-palifico"]) == (7, "Obligar")


def test_the_review_waits_for_the_end_of_the_game(box):
    *playing, winning = game_commands(["Ana", "Ben"], 0, Rules(start_dice=3))
    game_id = play(box.session, playing)
    assert refused(box.host.get(f"/api/review/{game_id}")) == (409, "review-not-over")
    play(box.session, [winning])
    review = box.host.get(f"/api/review/{game_id}").json()
    assert [player["name"] for player in review["players"]] == list(box.session.log.placings)
    box.session.do(moves.Start(("Cy", "Di")))
    assert box.host.get(f"/api/review/{game_id}").json() == review
    assert box.host.get("/api/review/none").json()["refused"] == "history-no-game"


def test_the_review_says_when_a_palifico_kept_ones_from_counting(box):
    lost = moves.PlaceBid(Bid(3, 2)), moves.MakeCall("dudo"), moves.GiveCount(0)
    game_id = play(box.session, [moves.Start(("Ana", "Ben"), dice=(2, 2)), *lost, *lost])
    ben = box.host.get(f"/api/review/{game_id}").json()["players"][0]
    assert {call["said"]: call["matching"] for call in (ben["best"], ben["worst"])} == {
        "Round 1: dudo on three twos.": [1, 2],
        "Round 2, a palifico: dudo on three twos.": [2],
    }


def make(page, move):
    if isinstance(move, str):
        return page.locator(f"[data-key={move}]").click()
    page.locator(f"[data-key=face-{move[1]}]").click()
    page.locator("input").fill(str(move[0]))
    return page.locator("[data-key=send]").click()


def played_in(page, choose):
    """To the end of the game, by taps."""
    revision = None
    while True:
        page.wait_for_function(
            """(old) => document.getElementById("screen").dataset.scope !== old
                && document.querySelector(".practice-verdict, .on-turn:first-child, .cued")""",
            arg=revision,
        )
        game = page.evaluate("fetch('/api/practice').then((answer) => answer.json())")["game"]
        revision = game["revision"]
        if game["over"]:
            return game
        make(page, "practice-next" if game["verdict"] else choose(game))


def test_a_newcomer_learns_and_then_practises(session, served, visit):
    session.do(moves.Start(("Ana", "Ben"), PRESETS["dudo"]))
    page = visit(f"{served}/practice?learn", {"width": 360, "height": 640}, IMPATIENT)
    expect(page.locator(".coach")).to_contain_text("Round 1 of 7")
    assert faults(page) == []
    played_in(page, lambda game: game["lesson"]["cue"])
    expect(page.locator(".practice-verdict")).to_contain_text("You win!")
    assert faults(page) == []

    make(page, "lesson-done")
    page.get_by_label("Rules").select_option("perudo")
    for _ in range(3):
        page.get_by_role("group", name="Dice each").get_by_role("button").first.click()
    make(page, "practice-start")
    expect(page.locator(".hidden-die")).to_have_count(4)
    played_in(page, lambda game: "dudo" if game["choices"]["dudo"] else [1, 2])
    expect(page.locator(".review article").first).to_contain_text("The expert would")
    assert faults(page) == []


def test_the_review_of_a_real_game_in_spanish(session, served, visit):
    session.prefer(language="es")
    game_id = play(session, game_commands(["Ana", "<b>Ben</b>"], 0, Rules(start_dice=3)))
    page = visit(f"{served}/review?game={game_id}")
    expect(page.locator(".review article h2")).to_have_text(list(session.log.placings))
    expect(page.locator(".review")).to_contain_text("El experto")
    assert faults(page) == []
