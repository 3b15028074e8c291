"""The page in a real Chromium."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tabletop.referee import moves
from tabletop.rules import Bid, Said
from tabletop.session import GameSession
from tabletop.session.photos import judge_photo
from tabletop.sim.table import photograph
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tabletop.vision.pictures import to_jpeg
from tabletop.web import guards, serve
from tabletop.web.joining import Joining, load_secret
from tests.web.props import NAMES, FakePanel, called, hands, place_of, show, until


def press(within, *names):
    for name in names:
        within.get_by_role("button", name=name, exact=True).click()


def sheet(page):
    return page.get_by_role("dialog")


def shows(page, text):
    expect(page.locator("main")).to_contain_text(text)


def test_a_game_is_played_to_its_winner_with_a_second_browser_in_step(served, visit, session):
    phone, tv = visit(served), visit(served, {"width": 960, "height": 540})
    press(phone, "New game")
    phone.get_by_role("textbox", name="Player 1").fill("Ana")
    phone.get_by_role("textbox", name="Player 2").fill("Ben")
    press(phone, "Remove Player 3")
    phone.get_by_label("Who opens").select_option(label="Ben")
    press(phone, "Start the game")
    for left in range(5, 0, -1):
        shows(tv, f"{5 + left} dice in play" if left == 5 else "Ben loses a die.")
        assert hands(session) == [5, left]
        if left == 1:
            expect(tv.locator(".palifico")).to_contain_text("only a player on one die may change it")
        press(phone, "sixes")
        phone.locator("[data-key=send]").click()
        expect(tv.locator(".standing")).to_be_visible()
        press(phone, "Dudo")
        sheet(phone).get_by_role("button", name="Ana").click()
        press(phone, "One fewer", "Give the count")
    for page in (phone, tv):
        expect(page.locator(".won")).to_contain_text("Ana wins!")
    press(phone, "Rematch")
    shows(tv, "10 dice in play")


def test_only_legal_bids_are_offered_and_the_keyboard_is_enough(served, visit, session):
    session.do(moves.Start(NAMES, dice=(2, 2, 2)))
    session.do(moves.PlaceBid(Bid(6, 4)))
    page = visit(served)
    expect(page.locator(".faces button:enabled")).to_have_text(["3×", "6×", "6×"])
    page.get_by_role("button", name="sixes", exact=True).press("Enter")
    expect(page.locator(".stepper button:enabled")).to_have_count(0)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#said")).to_have_text("Ben: six sixes.")
    expect(page.locator("[data-key=send]")).to_be_disabled()


def test_a_die_is_corrected_struck_and_added_and_only_the_change_is_announced(served, visit, session):
    called(session)
    page = visit(served, motion="no-preference")
    shows(page, "Cups up!")
    show(session, [5, 5, 1, 2, 3, 4])
    expect(page.locator(".found")).to_contain_text("3")
    shows(page, "The bid holds. Ben loses a die.")
    expect(page.locator(".ring.match")).to_have_count(2)
    expect(page.locator(".ring.wild")).to_have_count(1)

    press(page, "Correct this two")
    press(sheet(page), "five")
    expect(page.locator("#said")).to_contain_text("Four fives.")
    expect(page.locator("#said")).not_to_contain_text("loses")

    ring = page.locator(".ring.wild circle").first.bounding_box()
    page.mouse.click(ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2)
    press(sheet(page), "six")
    expect(page.locator(".ring.wild")).to_have_count(0)
    assert [(r.die.x, r.die.y) for r in session.snapshot.view.ruling.dice if r.die.face == 6] == [place_of(2)]

    page.locator(".seen.match").first.click()
    press(sheet(page), "Not a die in play")
    expect(page.locator(".question")).to_be_visible()
    press(page, "Add a missed die")
    press(sheet(page), "two")
    shows(page, "The bid fails. Ana loses a die.")
    assert hands(session) == [1, 2, 2]


def test_a_question_shows_its_die_enlarged_and_one_tap_answers_it(served, visit, session):
    called(session)
    show(session, [5, 5, (4, 5), 2, 3, 4])
    page = visit(served)
    question = page.locator(".question")
    expect(question.locator(".close-up")).to_be_in_viewport()
    assert page.request.get(served + question.locator("image").get_attribute("href")).ok
    press(question, "four")
    shows(page, "Ana loses a die.")


def test_a_photo_settles_the_call(served, visit, session, vision, reader):
    vision.on_photo = lambda picture, revision: judge_photo(session, reader, picture, revision)
    called(session, quantity=2, dice=(3, 3, 3))
    page = visit(served)

    def upload(content):
        with page.expect_file_chooser() as chooser:
            press(page, "Use this phone's photo")
        chooser.value.set_files({"name": "table.jpg", "mimeType": "image/jpeg", "buffer": content})

    upload(b"not a picture")
    expect(page.locator("#toast")).to_contain_text("Take the photo again.")
    upload(to_jpeg(photograph([[5, 5, 3], [5, 6, 2], [4, 5, 5]])))
    shows(page, "The bid holds. Ben loses a die.")
    expect(page.locator(".ring.match")).to_have_count(5)
    assert page.request.get(served + page.locator(".picture image").get_attribute("href")).ok


def test_a_phone_joins_by_the_code_and_plays_on_after_a_restart(visit, vision, places, monkeypatch):
    monkeypatch.setattr(guards, "is_host", lambda _: False)
    secret = places.root / "secret"
    monkeypatch.setattr("tabletop.web.server.load_secret", lambda _: load_secret(secret))

    @contextmanager
    def running(port):
        session = GameSession(Journal(places.journal), Evidence(places.evidence))
        with serve(session, vision, port=port, panel=lambda: None) as site:
            yield session, site.url
        session.close()

    with running(0) as (session, url):
        session.do(moves.Start(NAMES))
        page = visit(url)
        page.get_by_label("The table's code").fill(Joining(load_secret(secret)).code)
        press(page, "Join", "fives", "Bid four fives")
        shows(page, "Ben's turn")
    expect(page.locator("#notices")).to_contain_text("Reconnecting")
    with running(int(url.rpartition(":")[2])) as (session, _):
        expect(page.locator("#notices")).to_be_empty()
        press(page, "sixes", "Bid four sixes")
        shows(page, "Cy's turn")
        assert session.snapshot.view.game.bids == (Said("Ana", Bid(4, 5)), Said("Ben", Bid(4, 6)))


def test_a_sleeping_phone_catches_up_when_it_wakes(served, visit, session):
    session.do(moves.Start(NAMES))
    page = visit(served)
    shows(page, "Ana's turn")
    sleep = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.evaluate(sleep, True)
    session.do(moves.PlaceBid(Bid(4, 5)))
    page.evaluate(sleep, False)
    shows(page, "Ben's turn")


def test_a_dudo_out_of_turn_catches_up_on_the_bid_and_holds_verdicts_meanwhile(served, visit, session):
    session.do(moves.Start(NAMES))
    session.do(moves.PlaceBid(Bid(4, 5)))
    page = visit(served)
    press(page, "Dudo")
    press(sheet(page), "Cy", "One more")
    until(lambda: session.held)
    press(sheet(page), "Dudo on five fives")
    shows(page, "Cy calls dudo on Ben's five fives.")
    until(lambda: not session.held)
    press(page, "Give the count")
    shows(page, "Cy loses a die.")
    press(page, "Dudo")  # with no bid logged at all
    press(sheet(page), "Ben", "sixes", "Dudo on four sixes")
    shows(page, "Ben calls dudo on Ana's four sixes.")


def test_names_stay_text_and_the_table_is_changed_from_the_menu(served, visit, session):
    hostile = "<img src=x onerror=x()>"
    session.do(moves.Start(("Ana", "{bid} $& </p>")))
    page = visit(served)
    press(page, "Menu", "Players")
    name = page.get_by_role("group", name="Ana", exact=True).get_by_role("textbox")
    name.fill(hostile)
    name.press("Enter")
    shows(page, f"{hostile}'s turn")
    page.get_by_label("The newcomer's name").fill("Cy")
    press(page, "Add a player", "Seat Cy one place earlier")
    expect(page.locator(".seat .name")).to_have_text([hostile, "Cy", "{bid} $& </p>"])
    press(page.get_by_role("group", name="Cy's dice"), "One fewer")
    shows(page, "14 dice in play")
    expect(page.locator("main img")).to_have_count(0)

    press(page, "Close", "Menu", "Rules")
    page.get_by_role("switch", name="Ones are wild").uncheck()
    press(page, "Save")
    shows(page, "Ones are not wild")
    press(page, "Menu")
    page.get_by_label("Language").select_option("es")
    shows(page, f"Turno de {hostile}")


def test_a_simulated_table_shows_the_newcomers_dice_and_a_panel_to_press(visit, session, vision):
    class Newcomer:
        def human_hand(self):
            return "Ana", (2, 5, 5)

        def subscribe(self, changed):
            return lambda: None

    panel = FakePanel()
    panel.lit = {"seat1": "blink"}
    session.do(moves.Start(NAMES))
    with serve(session, vision, port=0, panel=lambda: panel, simulated=Newcomer()) as site:
        page = visit(site.url)
        shows(page, "Simulated table")
        expect(page.get_by_role("img", name="two, five, five")).to_be_visible()
        expect(page.get_by_role("img", name="Seat 1: blinking")).to_be_attached()
        press(page, "Panel key 4")
        page.get_by_role("button", name="Panel key OK").press("Enter")
        until(lambda: panel.presses == [("4", True), ("4", False), ("ok", True), ("ok", False)])
        press(page, "fives", "Bid four fives")
        expect(page.get_by_role("button", name="Dudo", exact=True)).to_be_disabled()


def test_a_page_speaks_only_once_its_device_has_asked(served, visit, session):
    session.do(moves.Start(NAMES))
    page = visit(served, script="window.spoken = []; speechSynthesis.speak = (line) => spoken.push(line.text);")
    shows(page, "Ana's turn")
    session.do(moves.PlaceBid(Bid(4, 5)))
    shows(page, "Ben's turn")
    press(page, "Speak on this device")
    session.do(moves.PlaceBid(Bid(4, 6)))
    until(lambda: page.evaluate("spoken.length") > 1)
    assert page.evaluate("spoken") == ["I will call the game.", "Ben: four sixes."]


def test_slips_are_mended_from_the_page(visit, session, vision):
    switched_off = []
    session.do(moves.Start(NAMES))
    session.do(moves.PlaceBid(Bid(4, 5)))
    with serve(session, vision, port=0, panel=lambda: None, power_off=lambda: switched_off.append(True)) as site:
        page = visit(site.url)
        press(page, "Change the last bid")
        press(sheet(page), "One fewer", "Bid three fives")
        expect(page.locator(".standing .bid")).to_have_accessible_name("three fives")
        press(page, "Catch up on bids")
        press(sheet(page), "Cy", "sixes", "Bid three sixes")
        shows(page, "Ana's turn")
        press(page, "Calza")
        press(sheet(page), "Ben")
        shows(page, "Ben calls calza on Cy's three sixes.")
        press(page, "Give the count")
        shows(page, "Ben already has five dice.")
        press(page, "Undo", "OK")
        shows(page, "Waiting for the dice")
        press(page, "Menu", "Reroll the round", "Reroll the round")
        shows(page, "Ana opens")
        press(page, "Menu", "Players", "Remove Cy", "Remove Cy")
        shows(page, "10 dice in play")
        press(page, "Menu", "Power off", "Power off")
        until(lambda: switched_off)
