import asyncio
import csv
import io
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.testclient import TestClient

from tabletop.history import screens
from tabletop.referee import commands, moves
from tabletop.replay.replayer import Replayer
from tabletop.rules import Bid
from tabletop.storage.archive import JournalError
from tabletop.storage.journal import Journal
from tabletop.web.history_routes import routes
from tests.history.games import game_commands, play
from tests.history.test_statistics import FIRST, SECOND, START


@pytest.fixture
def client(session):
    with TestClient(Starlette(routes=routes(session))) as client:
        yield client


def table(response):
    assert response.content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def test_a_game_exports_as_a_record_that_replays_to_it(session, client):
    game = play(session, game_commands(["Ana", "Ben, Jr.", "#1"], seed=3))
    response = client.get(f"/history/export/games/{game}.txt")
    assert re.fullmatch(r'attachment; filename="perudo-[\d-]{10}-game-1\.txt"', response.headers["content-disposition"])
    replayed, stored = Replayer().replay(response.text).log, session.archive.log(game)
    assert [step.verdict for step in replayed.verdicts] == [step.verdict for step in stored.verdicts]


def test_json(session, client):
    game = play(session, [START, *FIRST, *SECOND])
    [facts] = client.get(f"/history/export/games/{game}.json").json()
    assert (facts["winner"], facts["rules"]["calza"]) == ("Ben", "anyone")
    assert facts["rounds"][0] == {
        "round": 1,
        "dice": {"Ana": 1, "Ben": 2},
        "palifico": False,
        "bids": [
            {"bidder": "Ana", "quantity": 1, "face": 5, "chance": 1, "knew_hand": True, "bluff": False},
            {"bidder": "Ben", "quantity": 3, "face": 5, "chance": 0, "knew_hand": True, "bluff": True},
        ],
        "call": "dudo",
        "caller": "Ana",
        "count": 1,
        "bound": "exactly",
        "announced": 1,
        "unseen": 0,
        "spares": {},
        "spare": False,
        "passes": [],
        "passer": None,
        "overruled": [],
        "player": "Ben",
        "change": -1,
        "faces": [2, 3, 5],
        "hands": {"Ana": [5], "Ben": [2, 3]},
        "unlogged_bids": False,
    }
    play(session, [START, *FIRST])
    assert [game["game"] for game in client.get("/history/export/games.json").json()] == [1, 2]
    ben, ana = client.get("/history/export/players.json").json()
    assert (ben["win_rate"], ben["bluff_rate"], ben["dudo_rate"], ana["calza_rate"]) == (1, 1, None, 0)


def test_csv_has_a_row_for_each_bid(session, client):
    play(session, [START, *FIRST, *SECOND])
    rows = table(client.get("/history/export/games.csv"))
    assert [[row[key] for key in ("round", "bidder", "bluff", "call", "change")] for row in rows] == [
        ["1", "Ana", "0", "", ""],
        ["1", "Ben", "1", "dudo", "-1"],
        ["2", "Ben", "", "calza", "-1"],
    ]


def test_exports_of_no_games(client):
    assert client.get("/history/export/games.json").json() == []
    assert table(client.get("/history/export/players.csv")) == []


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *((name, f"'{name}") for name in ("=1+1", "+34", "-x", "@home", "007", "1/2", "True", "May 5", "\uff1d1")),
        *((name, f"'{name}") for name in ("5 May", "1e5", "(12)", "3:30", "$5")),
        *((name, name) for name in ("Ñandú", 'A, "B"', "Player 1", "May", "李", "🎲 Cy", "2Pac", "(Ana)", "#1")),
        ("a;=1+1", "a;'=1+1"),
    ],
)
def test_a_name_stays_text_in_a_spreadsheet(session, client, name, cell):
    play(session, [moves.Start((name, "Ben")), FIRST[0], moves.MakeCall("dudo"), moves.GiveCount(0)])
    [row] = table(client.get("/history/export/games.csv"))
    assert row["bidder"] == row["player"] == cell
    assert cell in [row["name"] for row in table(client.get("/history/export/players.csv"))]


def everything(client, game):
    data = ("data/games", "data/players", f"data/games/{game}")
    exports = (f"export/{what}.{kind}" for what in ("games", "players", f"games/{game}") for kind in ("csv", "json"))
    return [client.get(f"/history/{path}").content for path in (*data, *exports)]


def test_nothing_shows_of_the_round_being_bid_or_of_an_undone_verdict(session, client):
    game = play(session, [moves.Start(("Ana", "Ben"), dice=(1, 2)), *FIRST])
    before, picture = everything(client, game), f"/history/data/games/{game}/2.jpg"
    play(session, [moves.PlaceBid(Bid(1, 5)), moves.MakeCall("dudo")])
    assert everything(client, game) == before
    record = client.get(f"/history/export/games/{game}.txt").text
    play(session, [commands.Judge(FIRST[-1].readings[:2])])
    assert client.get(picture).content.startswith(b"\xff\xd8")
    session.do(commands.Undo())
    assert session.archive.log(game).kept
    assert everything(client, game) == before
    assert client.get(f"/history/export/games/{game}.txt").text == record
    assert client.get(picture).status_code == 404


def test_an_undo_that_the_disk_has_not_taken_still_hides_the_picture(session, client, monkeypatch):
    game = play(session, [START, *FIRST])
    monkeypatch.setattr(Journal, "append", lambda *_: None)
    session.do(commands.Undo())
    assert session.archive.log(game).verdicts
    assert client.get(f"/history/data/games/{game}/1.jpg").status_code == 404
    assert client.get(f"/history/data/games/{game}").json()["rounds"] == []


def test_the_list_is_paged(session, client, monkeypatch):
    monkeypatch.setattr(screens, "GAMES_A_PAGE", 2)
    play(session, [START, *FIRST] * 3)
    client.get("/history/export/players.csv")  # reads every game, however slow the machine
    for page, numbers in {"1": [3, 2], "2": [1], "99": [1], "-1": [3, 2], "²": [3, 2], "9" * 5000: [3, 2]}.items():
        assert [game["number"] for game in client.get(f"/history/data/games?page={page}").json()["games"]] == numbers


@pytest.mark.parametrize(
    ("path", "why"),
    [
        ("data/games/nonsense", "history-no-game"),
        ("data/games/{}/0.jpg", "history-no-picture"),
        ("data/games/{}/x.jpg", "history-no-picture"),
        ("export/games/{}.xls", "history-no-export"),
        ("export/games.txt", "history-no-export"),
        ("export/players.txt", "history-no-export"),
    ],
)
def test_what_does_not_exist_is_named(session, client, path, why):
    response = client.get("/history/" + path.format(play(session, [START, *FIRST])))
    assert (response.status_code, response.json()["refused"]) == (404, why)


def test_an_unreadable_journal_is_named(session, client, monkeypatch):
    def fail(*_):
        raise JournalError("disk I/O error")

    monkeypatch.setattr(session.archive, "games", fail)
    response = client.get("/history/data/games")
    assert (response.status_code, response.json()["refused"]) == (503, "history-unreadable")


def test_a_press_is_answered_while_more_requests_wait_for_the_history_than_the_server_has_threads(session, monkeypatch):
    play(session, [START, *FIRST])
    pressed, log = threading.Event(), session.archive.log
    monkeypatch.setattr(session.archive, "log", lambda game: pressed.wait(60) and log(game))

    async def scene():
        transport = httpx.ASGITransport(Starlette(routes=routes(session)))
        async with httpx.AsyncClient(transport=transport, base_url="http://box") as client:
            paths = ["export/players.csv", *["data/tonight"] * 50]
            waiting = [asyncio.create_task(client.get(f"/history/{path}")) for path in paths]
            await asyncio.sleep(0.2)
            await run_in_threadpool(session.do, SECOND[0])
            answered_first = not any(request.done() for request in waiting)
            pressed.set()
            return answered_first, {response.status_code for response in await asyncio.gather(*waiting)}

    with ThreadPoolExecutor(1) as thread:  # Playwright may have left its event loop running on this one
        assert thread.submit(asyncio.run, scene()).result() == (True, {200})
