"""Two people and two computer players at a real table, from the page."""

import random
from contextlib import closing, contextmanager
from itertools import count
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tabletop.referee import moves
from tabletop.rules import Bid
from tabletop.session import GameSession
from tabletop.session.computer_dice import ComputerDice
from tabletop.session.computer_turns import ComputerTurns
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tabletop.web import serve
from tests.web.pages import give_count, in_step, press, sheet, shows, tap
from tests.web.props import until


@contextmanager
def running(places, vision, port=0):
    """Gives the session, the page's address, and a function that lets the computer on turn make its move."""
    dice, clock = ComputerDice(places.root / "dice-secret"), count(step=60)
    session = GameSession(Journal(places.journal), Evidence(places.evidence), secret_hands=dice.hands)
    turns = ComputerTurns(session, dice, lambda: next(clock))

    def think():
        revision = session.snapshot.view.revision
        until(lambda: turns.step() or session.snapshot.view.revision != revision)

    with closing(session), serve(session, vision, port=port, panel=lambda: None) as site:
        yield session, site.url, think


def take_a_step(page, session, think, chance):
    in_step(page, session)
    view = session.snapshot.view
    game = view.game
    if view.computer_to_move:
        expect(page.locator(".turn")).to_have_text(f"{game.turn} is thinking…")
        think()
    elif game.call:
        computers = [player for player in game.playing if player.computer]
        expect(page.locator(".seen:not(.missing)")).to_have_count(sum(player.dice for player in computers))
        real = chance.randint(0, sum(player.dice for player in game.playing if not player.computer))
        give_count(page, real)
        assert until(lambda: session.snapshot.view.ruling).verdict.count == real + view.computers_total
    elif game.bids:
        press(page, "Dudo")
        sheet(page).get_by_role("button", name=game.turn).click()
    else:
        tap(page, "face-4", "send")
    until(lambda: session.snapshot.view.revision != view.revision)


def test_they_play_to_a_winner_with_a_restart_in_the_middle(visit, vision, places):
    chance = random.Random(1)
    with running(places, vision) as (session, url, think):
        page = visit(url)
        press(page, "New game")
        for seat, name in (("Player 1", "Ana"), ("Player 2", "Ben")):
            page.get_by_role("textbox", name=seat).fill(name)
        press(page, "Add a computer", "Add a computer", "Seat Computer 1 one place earlier")
        page.get_by_role("combobox", name="Computer 2").select_option(label="Expert")
        page.get_by_label("Dice to start with").select_option("1")
        press(page, "Start the game")
        expect(page.get_by_role("img", name="A computer player: Expert")).to_be_visible()
        assert [player.computer for player in session.log.game.players] == [None, "regular", None, "expert"]
        for _ in range(4):
            take_a_step(page, session, think, chance)
    with running(places, vision, urlsplit(url).port) as (session, _, think):
        page.reload()
        while not session.log.game.winner:
            take_a_step(page, session, think, chance)
        expect(page.locator(".won")).to_contain_text(f"{session.log.game.winner} wins!")
        expect(page.get_by_role("link", name="Review")).to_be_visible()
        page.evaluate("nextTapMs = 3000")
        press(page, "Rematch")
        shows(page, "4 dice in play")
        assert [player.computer for player in session.log.game.players] == [None, "regular", None, "expert"]


def test_with_calls_only_the_table_logs_just_the_bid_that_a_computer_must_answer(visit, vision, places):
    with running(places, vision) as (session, url, _):
        session.prefer(calls_only=True)
        session.do(moves.Start(("Ana", "Ben", "Hal"), computers=(None, None, "beginner")))
        page = visit(url)
        press(page, "Log the bid that Hal must answer", "fives", "One more", "Bid four fives")
        shows(page, "Hal is thinking…")
        assert [(said.bidder, said.bid) for said in session.log.game.bids] == [("Ben", Bid(4, 5))]
