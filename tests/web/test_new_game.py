"""Seating a table from the page."""

from playwright.sync_api import expect

from tabletop.referee import moves
from tests.web.pages import in_step, press, sheet, shows
from tests.web.props import NAMES, until


def seated(session):
    return tuple(player.name for player in session.snapshot.view.game.players)


def test_typed_names_outlast_a_tap_outside_and_enter_goes_on_to_start_the_game(served, visit, session):
    page = visit(served)
    press(page, "New game")
    page.get_by_role("textbox", name="Player 1").fill("Ana")
    page.mouse.click(195, 5)
    page.get_by_role("textbox", name="Player 1").press("Enter")
    page.keyboard.type("Ben\nCy\n")
    shows(page, "15 dice in play")
    assert seated(session) == NAMES


def test_a_tap_outside_closes_a_sheet_that_holds_nothing(served, visit):
    page = visit(served)
    press(page, "Menu")
    page.mouse.click(195, 5)
    expect(sheet(page)).to_have_count(0)


def test_people_are_tapped_in_seating_order_or_the_last_table_sits_again(served, visit, session):
    session.do(moves.Start(("Ana", "Ben", "Cy", "Dee")))
    page = visit(served)
    in_step(page, session)
    press(page, "Menu", "New game")
    press(page.get_by_role("group", name="People"), "Dee", "Ben", "Ana", "Cy", "Ben")
    press(page, "Start the game")
    until(lambda: seated(session) == ("Dee", "Ana", "Cy"))

    first = session.snapshot.game_id
    expect(sheet(page)).to_have_count(0)
    in_step(page, session)
    press(page, "Menu", "New game")
    page.get_by_role("button", name="The same table as last time").click()
    press(page, "Start the game")
    until(lambda: session.snapshot.game_id != first)
    assert seated(session) == ("Dee", "Ana", "Cy")


def test_ten_can_sit_down_and_no_more(served, visit, session):
    page = visit(served)
    press(page, "New game", *["Add a player"] * 7)
    expect(page.get_by_role("button", name="Add a player")).to_have_count(0)
    page.keyboard.type("Jo\n")
    shows(page, "50 dice in play")
    assert seated(session)[-2:] == ("Player 9", "Jo")


def test_an_invisible_name_is_refused_and_the_others_are_kept(served, visit, session):
    page = visit(served)
    press(page, "New game")
    page.get_by_role("textbox", name="Player 1").fill("Ana")
    page.get_by_role("textbox", name="Player 2").fill("\u3164")
    press(page, "Start the game")
    expect(sheet(page).get_by_role("alert")).to_be_visible()
    expect(page.get_by_role("textbox", name="Player 1")).to_have_value("Ana")
    assert session.snapshot.view.game is None


def test_a_game_that_somebody_has_just_started_is_replaced_only_on_a_second_asking(served, visit, session):
    page = visit(served)
    press(page, "New game")
    page.get_by_role("textbox", name="Player 1").fill("Dee")
    session.do(moves.Start(NAMES))
    in_step(page, session)
    press(page, "Start the game")
    expect(sheet(page).get_by_role("alert")).to_contain_text("Somebody has just started a game.")
    assert seated(session) == NAMES
    press(page, "Start the game")
    until(lambda: seated(session)[0] == "Dee")


def test_the_seats_and_the_rules_outlast_a_visit_to_the_roster(served, visit, session):
    session.do(moves.Start(NAMES))
    page = visit(served)
    in_step(page, session)
    press(page, "Menu", "New game")
    press(page.get_by_role("group", name="People"), "Cy", "Ana")
    press(page, "Add a player")
    page.keyboard.type("Dee")
    page.get_by_label("Who opens").select_option(label="Ana")
    page.get_by_label("Dice to start with").select_option("3")
    page.get_by_role("button", name="As Chile plays it").click()
    page.get_by_role("link", name="Rename or merge people").click()
    page.wait_for_url("**/history?people")
    page.go_back()
    press(page, "Start the game")
    shows(page, "9 dice in play")
    game = session.snapshot.view.game
    assert (seated(session), game.turn, game.rules.nearest_preset) == (("Cy", "Ana", "Dee"), "Ana", "dudo")
    expect(page.locator(".held i")).to_have_count(9)
