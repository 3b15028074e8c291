"""A season of three nights in Chromium. The league, the recap and the downloads agree with the test's own tally."""

import csv
import math
from collections import Counter
from contextlib import closing, contextmanager

from playwright.sync_api import expect

from tabletop.referee import moves
from tabletop.session import GameSession
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import open_journal
from tabletop.web import serve
from tests.history.games import play, quick_game
from tests.web.looks import faults
from tests.web.pages import in_step, press, sheet
from tests.web.test_two_nights import shown


def tally(games):
    """Name, games, wins and points, the best first. A game is each player's place."""
    played, wins, points = Counter(), Counter(), Counter()
    for game in games:
        for name, place in game.items():
            played[name] += 1
            wins[name] += place == 1
            points[name] += sum(other > place for other in game.values())
    names = sorted(played, key=lambda name: (-wins[name], -points[name], name))
    return [[name, str(played[name]), str(wins[name]), str(points[name])] for name in names]


def in_order(*names):
    return {name: place for place, name in enumerate(names, 1)}


def played(session, *names):
    play(session, quick_game(*names))
    return in_order(*names)


def downloaded(page, part, name):
    with page.expect_download() as download:
        page.locator(part).get_by_role("link", name=name, exact=True).click()
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))


def opened(page, label):
    page.locator("summary", has_text=label).click()
    return page.locator("details[open]")


def test_a_season_of_three_nights(places, vision, calendar, devices, visit, monkeypatch):
    monkeypatch.setattr("tabletop.web.history_routes.READING_S", math.inf)  # no table is drawn before it is whole

    @contextmanager
    def switched_on(moment):
        calendar.set(moment)
        with (
            open_journal(places) as journal,
            closing(GameSession(journal, Evidence(places.evidence), lambda: calendar.now)) as session,
            serve(session, vision, port=devices.port, panel=lambda: None) as served,
        ):
            devices.address = served.url
            yield session, served.url

    with switched_on("2025-02-21 20:00") as (session, url):
        played(session, "Dee", "Ana")  # before the season
        calendar.set("2025-03-07 20:00")
        page = visit(f"{url}/history?league")
        form = opened(page, "New season")
        form.get_by_label("Name").fill("Spring <b>2025</b>")
        form.get_by_label("To", exact=True).fill("2025-05-31")
        press(form, "Save")
        expect(page.get_by_role("heading", name="Spring <b>2025</b>")).to_be_visible()

        played(session, "Test", "Ana")
        page.goto(f"{url}/history?game={session.snapshot.game_id}")
        press(page, "Delete this game")
        expect(page.get_by_role("button", name="Bring it back")).to_be_visible()
        first = [played(session, "Ana", "Ben", "Cy", "Dee"), played(session, "Ana", "Cy", "Ben")]

        calendar.set("2025-03-14 20:00")
        play(session, [moves.Start(("Ana", "Ben", "Cy")), moves.EndRound("Ana", -1)])
        table = visit(url)
        in_step(table, session)
        press(table, "Menu", "End the game now")
        press(sheet(table), "End the game now")
        expect(table.locator("main")).to_contain_text("share the win")
        second = [{"Ben": 1, "Cy": 1, "Ana": 3}, in_order("Eli", "Ana", "Ben")]
        page.goto(f"{url}/history?league")
        form = opened(page, "Add a result by hand")
        for name, place in second[1].items():
            form.get_by_label(f"Place {place}", exact=True).fill(name.lower() if name == "Ben" else name)
        press(form, "Save")
        expect(page.locator("#night")).to_contain_text("2 games")
        assert shown(page, "#night") == tally(second)

    with switched_on("2025-03-21 20:00") as (session, url):
        heats = [played(session, "Ana", "Dee", "Eli", "Ben"), played(session, "Ana", "Cy", "Ben", "Eli")]
        heats.append(played(session, "Ben", "Eli", "Cy", "Dee"))
        third = [*heats, played(session, "Dee", "Ana")]
        page.goto(f"{url}/history?league")
        form = opened(page, "Make this night an event")
        form.get_by_label("Name").fill("The Cup")
        form.get_by_label("Final").select_option(value=session.snapshot.game_id)
        press(form, "Save")
        expect(page.locator(".events")).to_contain_text("Dee")

        finalists = {"Dee": 0, "Ana": 1}
        the_cup, season = sorted(tally(third), key=lambda row: finalists.get(row[0], 2)), [*first, *second, *third]
        assert (shown(page, "#night"), shown(page, "#season")) == (the_cup, tally(season))
        for part, expected in (("#night", the_cup), ("#season", tally(season))):
            rows = downloaded(page, part, "Table")
            assert [[row[key] for key in ("name", "games", "wins", "points")] for row in rows] == expected
        results = downloaded(page, "#season", "Results")
        assert [(row["player"], int(row["placing"])) for row in results] == [
            seat for game in season for seat in game.items()
        ]
        assert [row["player"] for row in results if (row["event"], row["final"]) == ("The Cup", "1")] == [*finalists]
        last_rating = {row["player"]: float(row["rating"]) for row in results}
        for row, (name, _, _, points) in zip(rows, tally(season), strict=True):
            assert sum(int(each["points"]) for each in results if each["player"] == name) == int(points)
            assert abs(last_rating[name] - int(row["rating"])) <= 0.51

        for night, expected in (("07", tally(first)), ("14", tally(second)), ("21", the_cup)):
            recap = page.request.get(f"{url}/history/data/recap?night=2025-03-{night}").json()["recap"]
            assert [
                [str(row[key]) for key in ("name", "games", "wins", "points")] for row in recap["table"]
            ] == expected
        page.locator("#night .night-heading a").click()
        expect(page.locator(".chat")).to_contain_text("Dee wins the final!")


def test_a_backup_is_downloaded_and_brought_in_and_an_overruled_round_is_found(session, served, visit):
    start, *rest = quick_game("Ana", "Ben", "Cy")
    game = play(session, [start, *rest[:3], moves.SetHand("Ana", 2), *rest[3:]])
    page = visit(f"{served}/history?game={game}")
    page.get_by_role("navigation", name="Rounds that the table overruled").get_by_role("link", name="2").click()
    expect(page.locator(".overruled")).to_contain_text("Ana's hand was set from 1 to 2.")

    page.get_by_role("link", name="Backup").click()
    expect(page.get_by_text("No backup has been downloaded yet.")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Download a backup")
    expect(page.get_by_text("Last downloaded")).to_be_visible()
    assert download.value.suggested_filename.startswith("tabletop-backup-")
    for file, said in ((download.value.path(), "is here already"), (__file__, "not a Tabletop backup")):
        page.locator("input[type=file]").set_input_files(file)
        expect(page.get_by_text(said)).to_be_visible()


def test_on_a_small_phone_the_leagues_figures_stay_beside_the_name(session, served, visit):
    session.prefer(language="es")
    played(session, "Benjamin", "Ana")
    page = visit(f"{served}/history?league", {"width": 320, "height": 640})
    name, rating = (page.locator(f"#night tbody {cell}").first.bounding_box() for cell in ("bdi", "td:last-child"))
    assert name["height"] < 25, "the name is broken over two lines"
    assert (rating["y"] < name["y"] + name["height"], faults(page)) == (True, [])
