"""The page in a real Chromium."""

from playwright.sync_api import expect

from tabletop.referee import moves
from tabletop.rules import Bid, Rules, Said
from tabletop.web import guards, serve
from tabletop.web.joining import Joining, load_secret
from tests.web.pages import TV_MODE, bids, give_count, in_step, middle_of, press, sheet, shows
from tests.web.props import NAMES, FakePanel, Newcomer, called, hands, place_of, running, show, until


def test_a_game_is_played_to_its_winner_with_a_second_browser_in_step(served, visit, session):
    phone, tv = visit(served), visit(served, {"width": 960, "height": 540}, TV_MODE)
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
        in_step(phone, session)
        press(phone, "One fewer", "Give the count")
    for page in (phone, tv):
        expect(page.locator(".won")).to_contain_text("Ana wins!")
    expect(tv.locator(".standings tbody th")).to_have_text(["Ana", "Ben"])
    press(phone, "Rematch")
    shows(tv, "10 dice in play")
    expect(tv.locator(".standings")).to_have_count(0)


def test_only_legal_bids_are_offered_and_the_keyboard_is_enough(served, visit, session):
    session.do(moves.Start(NAMES, dice=(2, 2, 2)))
    session.do(moves.PlaceBid(Bid(6, 4)))
    page = visit(served)
    expect(page.locator(".faces button:enabled")).to_have_text(["3×", "6×", "6×"])
    page.get_by_role("button", name="sixes", exact=True).press("Enter")
    expect(page.locator(".stepper button:enabled")).to_have_count(0)
    page.keyboard.press("Tab")
    expect(page.get_by_role("textbox", name="Quantity")).to_be_focused()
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
    expect(sheet(page)).to_be_hidden()

    page.mouse.click(*middle_of(page.locator(".ring.wild circle").first))
    press(sheet(page), "six")
    expect(page.locator(".ring.wild")).to_have_count(0)
    assert [(r.die.x, r.die.y) for r in session.snapshot.view.ruling.dice if r.die.face == 6] == [place_of(2)]

    page.locator(".seen.match").first.click()
    press(sheet(page), "Not a die in play")
    expect(page.locator(".question")).to_be_visible()
    press(page.locator(".question"), "Add a missed die")
    press(sheet(page), "two")
    shows(page, "The bid fails. Ana loses a die.")
    assert hands(session) == [1, 2, 2]


def test_a_question_shows_its_die_enlarged_and_is_answered_by_a_face_and_a_confirmation(served, visit, session):
    called(session)
    show(session, [5, 5, (4, 5), 2, 3, 4])
    page = visit(served, {"width": 360, "height": 640})
    question = page.locator(".question")
    expect(question).to_be_in_viewport(ratio=1)
    assert page.request.get(served + question.locator("image").get_attribute("href")).ok
    press(question, "five", "four")
    assert hands(session) == [2, 2, 2]
    press(question, "Confirm")
    shows(page, "Ana loses a die.")


def test_the_emblem_is_asked_about_and_the_dice_are_forgotten_from_the_menu(served, visit, session, monkeypatch):
    called(session)
    show(session, [5, 5, (1, 6), 2, 3, 4], open_emblem=True)
    page = visit(served)
    expect(page.locator(".question")).to_contain_text("What does this picture stand for?")
    press(page.locator(".question"), "six", "Confirm")
    shows(page, "Ana loses a die.")
    forgotten = []
    monkeypatch.setattr(session, "know_dice", forgotten.append)
    press(page, "Menu", "Your dice", "Forget the dice")
    assert not forgotten
    press(page, "Forget the dice")
    assert [(profile.sets, profile.examples) for profile in until(lambda: forgotten)] == [((), ())]


def test_the_total_runs_as_the_cups_come_up(served, visit, session):
    called(session, quantity=4)
    page = visit(served)
    show(session, [5, 1], waited=False, owners=["Cy", "Cy"])
    expect(page.locator(".found")).to_have_text("So far2×")
    shows(page, "Still wanted: Ana, Ben.")
    show(session, [5, 1, 5, 2], waited=False, owners=["Cy", "Cy", "Ana", "Ana"])
    expect(page.locator(".found")).to_have_text("So far3×")
    expect(page.locator(".hand .total")).to_have_text(["→ 3", "→ 2"])
    expect(page.locator(".hand:has(.wanted) bdi")).to_have_text(["Ben"])


def test_a_phone_joins_where_its_link_led_and_plays_on_after_a_restart(visit, vision, places, monkeypatch):
    monkeypatch.setattr(guards, "is_host", lambda _: False)
    secret = places.root / "secret"
    monkeypatch.setattr("tabletop.web.server.load_secret", lambda _: load_secret(secret))

    with running(places, vision) as (session, url):
        session.do(moves.Start(NAMES))
        page = visit(f"{url}/history?page=2#top")
        for code in ("WRONG", Joining(load_secret(secret)).code):
            page.get_by_label("The table's code").fill(code)
            press(page, "Join")
        expect(page).to_have_url(f"{url}/history?page=2#top")
        page.goto(url)
        press(page, "fives", "Bid four fives")
        shows(page, "Ben's turn")
    expect(page.locator("#notices")).to_contain_text("Reconnecting")
    with running(places, vision, int(url.rpartition(":")[2])) as (session, _):
        expect(page.locator("#notices")).to_be_empty()
        press(page, "sixes", "Bid four sixes")
        shows(page, "Cy's turn")
        assert session.snapshot.view.game.bids == (Said("Ana", Bid(4, 5)), Said("Ben", Bid(4, 6)))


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
    give_count(page, 5)
    shows(page, "Cy loses a die.")
    press(page, "Dudo")  # with no bid logged at all
    press(sheet(page), "Ben", "sixes", "One more", "Dudo on four sixes")
    shows(page, "Ben calls dudo on Ana's four sixes.")


def test_names_stay_text_and_the_table_is_changed_from_the_menu(served, visit, session):
    hostile = "<img src=x onerror=x()>"
    session.do(moves.Start(("Ana", "{bid} $& </p>")))
    page = visit(served)
    press(page, "Menu", "Players")
    name = page.get_by_role("group", name="Ana", exact=True).get_by_role("textbox")
    name.fill(hostile)
    press(page, "Add a player")
    page.keyboard.type("Cy")
    press(page, "Seat The newcomer one place earlier")
    press(page.get_by_role("group", name="The newcomer's dice"), "One fewer")
    name.press("Enter")
    shows(page, f"{hostile}'s turn")
    expect(page.locator(".seat .name")).to_have_text([hostile, "Cy", "{bid} $& </p>"])
    shows(page, "14 dice in play")
    expect(page.locator("main img")).to_have_count(0)

    press(page, "Menu", "Rules")
    page.get_by_role("switch", name="Ones are wild").uncheck()
    press(page, "Save")
    shows(page, "Ones are not wild")
    press(page, "Menu")
    page.get_by_label("Language").select_option("es")
    shows(page, f"Turno de {hostile}")


def test_a_simulated_table_shows_the_newcomers_dice_and_a_panel_to_press(visit, session, vision):
    panel = FakePanel()
    panel.lit = {"seat1": "blink"}
    session.do(moves.Start(NAMES))
    with serve(session, vision, port=0, panel=lambda: panel, simulated=Newcomer()) as site:
        page = visit(site.url)
        shows(page, "Simulated table")
        press(page, "The panel, simulated")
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
    press(page, "Menu")
    page.get_by_role("switch", name="Speak on this device").check()
    session.do(moves.PlaceBid(Bid(4, 6)))
    until(lambda: page.evaluate("spoken.length") > 1)
    assert page.evaluate("spoken") == ["I will call the game.", "Ben: four sixes."]


def test_one_tap_says_again_where_the_game_stands_on_every_page(served, visit, session):
    session.do(moves.Start(NAMES))
    session.do(moves.PlaceBid(Bid(4, 5)))
    phone, tv = visit(served), visit(served, script=TV_MODE)
    in_step(tv, session)
    press(phone, "Say it again")
    for page in (phone, tv):
        expect(page.locator("#toast")).to_contain_text("Ana: four fives.")
    assert session.snapshot.repeats == 1


def test_a_quantity_is_typed_and_outlasts_a_face_and_another_phones_bid(served, visit, session):
    session.do(moves.Start(NAMES))
    page = visit(served)
    quantity, send = page.get_by_role("textbox", name="Quantity"), page.locator("[data-key=send]")
    quantity.press_sequentially("1")
    session.do(moves.PlaceBid(Bid(4, 5)))
    shows(page, "Ben's turn")
    page.keyboard.type("x2")
    press(page, "twos", "sixes")
    expect(send).to_have_text("Bid twelve sixes")
    quantity.fill("16")
    expect(send).to_have_text("Only 15 dice are in play")
    quantity.fill("3")
    expect(send).to_have_text("At least four sixes")
    quantity.press("Enter")
    quantity.fill("12")
    session.do(moves.PlaceBid(Bid(12, 6)))  # somebody else logs the very same bid
    expect(send).to_have_text("Tap a face")
    assert bids(session) == [("Ana", 4, 5), ("Ben", 12, 6)]


def test_a_call_shows_the_bid_that_it_would_be_judged_on(served, visit, session):
    session.do(moves.Start(NAMES))
    session.do(moves.PlaceBid(Bid(4, 5)))
    page = visit(served)
    press(page, "Dudo")
    expect(page.locator(".judged bdi")).to_have_text("Ana")
    expect(page.locator(".judged .bid")).to_have_accessible_name("four fives")
    press(sheet(page), "That was not the last bid", "Ana", "One more", "sixes", "Dudo on five sixes")
    shows(page, "Ana calls dudo on Cy's five sixes.")


def test_with_calls_only_a_round_is_its_call_and_its_count(served, visit, session):
    session.do(moves.Start(NAMES))
    page = visit(served)
    press(page, "Menu")
    page.get_by_role("switch", name="Calls only").check()
    press(page, "Close")
    expect(page.locator("#controls button")).to_have_text(["Dudo", "Calza", "Say who lost"])
    press(page, "Dudo", "Cy", "fours")
    page.get_by_role("textbox", name="Quantity").fill("11")
    page.keyboard.press("Enter")
    shows(page, "Cy calls dudo on Ben's eleven fours.")
    page.get_by_role("textbox", name="The count").fill("10")
    page.keyboard.press("Enter")
    shows(page, "Ben loses a die.")
    assert session.snapshot.preferences.calls_only


def test_one_tap_sends_a_round_to_the_right(served, visit, session):
    session.do(moves.Start(NAMES, Rules().switched([("direction", "opener")])))
    page = visit(served)
    press(page, "Play to the right")
    shows(page, "To the right")
    press(page, "fives", "Bid four fives")
    shows(page, "Cy's turn")
    expect(page.locator("[data-key=direction]")).to_have_text("It went to the left")


def test_a_right_to_left_name_does_not_reorder_the_sentence_around_it(served, visit, session):
    session.do(moves.Start(("Ana", "Ben")))
    page = visit(served)
    left_edges = """heading => [...heading.textContent.matchAll(/'|turn/g)].map(({ index }) => {
        const range = document.createRange();
        range.setStart(heading.firstChild, index);
        range.setEnd(heading.firstChild, index + 1);
        return range.getBoundingClientRect().left;
    })"""
    for name in ("\u202eAna", "שרה 2"):
        session.do(moves.Start((name, "Ben")))
        in_step(page, session)
        apostrophe, turn = page.locator(".turn").evaluate(left_edges)
        assert apostrophe < turn
        expect(page.locator(".turn")).to_have_text(f"\u2068{name}\u2069's turn")
    called(session, names=("שרה", "Ben", "Cy"))
    show(session, [2, 3], waited=False, owners=["Cy", "Cy"])
    expect(page.locator(".waiting")).to_have_text("Still wanted: \u2068שרה\u2069, Ben.")


def test_filming_is_switched_on_from_the_menu_and_announced_on_every_screen(served, visit, session):
    phone, tv = visit(served), visit(served, script=TV_MODE)
    press(phone, "Menu")
    phone.get_by_role("switch", name="Film the games").check()
    for screen in (sheet(phone), tv.locator("#notices"), visit(f"{served}/history").locator("main")):
        expect(screen.get_by_text("Filming is on.")).to_be_in_viewport()
    phone.get_by_role("switch", name="Film the games").uncheck()
    expect(tv.locator("#notices")).to_be_empty()


def test_the_box_is_switched_off_from_the_menu(visit, session, vision):
    switched_off = []
    with serve(session, vision, port=0, panel=lambda: None, power_off=lambda: switched_off.append(True)) as site:
        press(visit(site.url), "Menu", "Power off", "Power off")
        until(lambda: switched_off)


def test_the_aid_says_whose_dice_it_knows(served, visit, session, vision):
    session.prefer(aid=True)
    session.do(moves.Start(NAMES[:2], dice=(3, 3)))
    session.do(moves.PlaceBid(Bid(3, 5), "Ben"))
    shows(visit(served), "32% likely, knowing nobody's dice")
    with serve(session, vision, port=0, panel=lambda: None, simulated=Newcomer()) as site:
        shows(visit(site.url), "70% likely, given your dice")
