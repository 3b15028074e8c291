"""A host's fortnight in Chromium, against a count that the test keeps as the games are played."""

import math
import random
from collections import Counter

from openskill.models import BradleyTerryFull
from playwright.sync_api import expect

from tabletop.referee import commands, moves
from tests.history.games import play
from tests.web.devices import TV
from tests.web.pages import TV_MODE, in_step, press, sheet, tap

TEN = ("Ana", "Benjamin", "Cy", "Dee", "Eli", "Flo", "Gus", "Hal", "Ida", "María Ángeles Núñez-Peña")
NOW_CALLED = {"Ben": "Benjamin", "Anna": "Ana", "Player 3": "Cy"}


class Host:
    def __init__(self, page, session):
        self.page, self.session, self.rng = page, session, random.Random(5)

    def seat(self, tapped=(), typed=()):
        press(self.page, "Menu")
        tap(self.page, "page-new-game")
        expect(sheet(self.page)).to_have_accessible_name("New game")
        press(self.page.get_by_role("group", name="People"), *tapped)
        for seat, name in enumerate(typed, len(tapped) + 1):
            if seat > self.page.locator(".seated").count():
                press(self.page, "Add a player")
            self.page.get_by_role("textbox", name=f"Player {seat}", exact=True).fill(name)
        return self.play([name or f"Player {seat}" for seat, name in enumerate((*tapped, *typed), 1)])

    def seat_as_last_time(self, names):
        press(self.page, "Menu")
        tap(self.page, "page-new-game")
        tap(self.page, "same")
        return self.play(list(names))

    def play(self, seated):
        """To keep it short, everyone has one die. Returns the placings."""
        press(self.page, "Start the game")
        expect(sheet(self.page)).to_have_count(0)
        assert [player.name for player in self.session.snapshot.view.game.players] == seated
        self.session.do(commands.Arrange(tuple(moves.SetHand(name, 1) for name in seated)))
        placings = self.rng.sample(seated, len(seated))
        play(self.session, [moves.EndRound(name, -1) for name in reversed(placings[1:])])
        in_step(self.page, self.session)
        return placings


def counted(games):
    """Name, games, wins and points, the best first."""
    played, wins, points = Counter(), Counter(game[0] for game in games), Counter()
    for game in games:
        played.update(game)
        points.update({name: len(game) - place for place, name in enumerate(game, 1)})
    names = sorted((name for name in played if name != "Player 3"), key=lambda name: (-wins[name], -points[name], name))
    return [[name, str(played[name]), str(wins[name]), str(points[name])] for name in names]


def shown(page, part):
    cells = "rows => rows.map(row => [...row.querySelectorAll('bdi, td')].slice(0, 4).map(cell => cell.textContent))"
    page.wait_for_selector(f"{part} tbody tr")
    return page.locator(f"{part} tbody tr").evaluate_all(cells)


def open_card(page, name):
    card = page.locator(".person").filter(has=page.get_by_text(name, exact=True)).first
    card.locator("summary").click()
    return card


def test_the_league_agrees_with_an_independent_count(served, visit, session, calendar, monkeypatch):
    monkeypatch.setattr("tabletop.web.history_routes.READING_S", math.inf)  # no table is drawn before it is whole
    session.prefer(calls_only=True)
    host = Host(visit(served), session)
    calendar.set("2025-03-07 21:00")
    first = [host.seat(typed=("Ana", "Ben", ""))]
    unnamed = session.snapshot.game_id
    calendar.set("2025-03-07 23:40")
    first.append(host.seat(("Ben",), ("Anna", "Cy")))
    calendar.set("2025-03-08 00:30")
    first.append(host.seat_as_last_time(("Ben", "Anna", "Cy")))
    page = visit(f"{served}/history?league")
    assert shown(page, "#night") == counted(first)

    page.goto(f"{served}/history?game={unnamed}")
    page.get_by_text("Put names to the players").click()
    page.get_by_label("Player 3", exact=True).fill("cy")
    press(page, "Save")
    expect(page.get_by_text("played as Player 3")).to_be_visible()
    page.get_by_role("link", name="Roster").click()
    card = open_card(page, "Anna")
    card.get_by_label("Is the same person as").select_option(label="Ana")
    press(card, "Merge")
    expect(page.locator(".person")).to_have_count(3)
    card = open_card(page, "Ben")
    card.get_by_label("Name", exact=True).fill("Benjamin")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Ben is now Benjamin")).to_be_visible()
    first = [[NOW_CALLED.get(name, name) for name in game] for game in first]

    calendar.set("2025-03-14 20:00")
    second = [host.seat_as_last_time(("Benjamin", "Ana", "Cy")), host.seat(TEN[:3], TEN[3:])]
    host.seat(("Cy", "Dee"))
    page.goto(f"{served}/history?game={session.snapshot.game_id}")
    with page.expect_response("**/roster?*"):
        page.get_by_label("Counts in the league").uncheck()
    second.append(host.seat(("Dee", "Ana"), ("Ben",)))  # another Ben
    television = visit(served, TV, TV_MODE)
    expect(television.locator(".standings tbody th")).to_contain_text([row[0] for row in counted(second)][:5])

    page.get_by_role("link", name="League").click()
    assert (shown(page, "#night"), shown(page, "#season")) == (counted(second), counted(first + second))
    page.get_by_role("combobox", name="Player").select_option(label="Cy")
    for rival in ("Ana", "Benjamin", "Dee"):
        met = Counter(game.index("Cy") < game.index(rival) for game in first + second if {"Cy", rival} <= set(game))
        row = page.get_by_role("img", name=f"Cy finished ahead of {rival} ")
        expect(row.locator("strong")).to_have_text([str(met[True]), str(met[False])])

    model, skills = BradleyTerryFull(beta=25), {}
    for game in first + second:
        teams = model.rate([[skills.get(name) or model.rating()] for name in game])
        skills |= {name: team[0] for name, team in zip(game, teams, strict=True)}
    ratings = {name: str(round(1000 + 20 * (skill.mu - 25))) for name, skill in skills.items()}
    expect(page.locator("#season td:last-child > :first-child")).to_have_text(
        [ratings[row[0]] for row in counted(first + second)]
    )
    expect(page.locator(".chart .line")).to_have_count(10)

    page.get_by_role("combobox", name="Season").select_option(label="Other dates")
    page.get_by_label("To", exact=True).fill("2025-03-07")
    expect(page.locator("#season tbody tr")).to_have_count(3)
    assert shown(page, "#season") == counted(first)
