"""Dudo as Chile plays it, and computer players, from the page."""

from playwright.sync_api import expect

from tabletop.referee import moves
from tabletop.rules import PRESETS, Bid
from tests.web.pages import give_count, in_step, press, sheet, shows, tap
from tests.web.props import NAMES, hands, show


def test_a_game_with_a_spare_a_true_pass_and_a_false_one_is_played_to_its_winner(served, visit, session):
    page = visit(served)
    press(page, "New game", "Remove Player 3")
    for seat, name in (("Player 1", "Ana"), ("Player 2", "Ben")):
        page.get_by_role("textbox", name=seat).fill(name)
    page.get_by_label("Who opens").select_option(label="Ben")
    page.get_by_role("button", name="As Chile plays it").click()
    press(page, "Start the game")

    def bid(face):
        press(page, face)
        tap(page, "send")
        expect(page.locator(".standing")).to_be_visible()

    def call(kind, caller):
        press(page, kind)
        sheet(page).get_by_role("button", name=caller).click()
        in_step(page, session)

    expect(page.get_by_role("button", name="Paso")).to_be_disabled()
    bid("fives")
    call("Calza", "Ana")
    press(page, "One more", "Give the count")
    shows(page, "Ana earns a spare.")
    expect(page.get_by_role("img", name="5 dice, 1 spare")).to_have_text("+1")

    bid("fours")
    press(page, "Paso")
    shows(page, "Ben passes.")
    call("Dudo", "Ana")
    shows(page, "Only Ben's cup comes up.")
    show(session, [2, 2, 2, 6, 6], owners=["Ben"] * 5)
    shows(page, "The pass is true. Ana loses a spare.")
    assert hands(session) == [5, 5]

    bid("fours")
    press(page, "Paso")
    in_step(page, session)
    call("Dudo", "Ana")
    shows(page, "Does Ben hold a full house or five alike?")
    press(page, "No", "Confirm")
    shows(page, "The pass is false. Ben loses a die.")

    for left in (3, 2, 1, 0):
        bid("sixes")
        call("Dudo", "Ana")
        give_count(page, 0)
        expect(page.get_by_role("group", name="Ben").locator(".held .gone")).to_have_count(5 - left)
    expect(page.locator(".won")).to_contain_text("Ana wins!")


def test_spanish_uses_the_tables_own_words_only_under_dudo(served, visit, session):
    session.prefer(language="es")
    page = visit(served)
    for preset, words in (("perudo", "Apostar un cinco"), ("dudo", "Apostar una quina")):
        session.do(moves.Start(NAMES[:2], PRESETS[preset], dice=(1, 1)))
        in_step(page, session)
        tap(page, "face-5")
        expect(page.locator("[data-key=send]")).to_have_text(words)


def test_with_calls_only_a_pass_and_its_direction_are_given_late(served, visit, session):
    session.prefer(calls_only=True)
    session.do(moves.Start(NAMES, PRESETS["dudo"]))
    page = visit(served)
    press(page, "Paso", "Ben")
    shows(page, "Ben passes.")
    press(page, "It went to the right")
    expect(page.locator(".on-turn .name")).to_have_text("Ana")
    press(page, "Dudo")
    expect(page.locator(".judged")).to_contain_text("The pass to be judged")
    sheet(page).get_by_role("button", name="Ana").click()
    press(page, "Yes", "Confirm")
    shows(page, "The pass is true. Ana loses a die.")


def test_a_direction_given_during_the_call_decides_who_loses(served, visit, session):
    session.do(moves.Start(NAMES, PRESETS["dudo"]))
    for move in (moves.PlaceBid(Bid(4, 5)), moves.MakeCall("dudo")):
        session.do(move)
    page = visit(served)
    shows(page, "Ben calls dudo")
    press(page, "It went to the right")
    shows(page, "Cy calls dudo")
    give_count(page, 4)
    shows(page, "Cy loses a die.")
