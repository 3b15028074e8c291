"""Rounds that nobody logs, and the questions that come of them."""

from dataclasses import replace

from playwright.sync_api import expect

from tabletop.referee import moves
from tabletop.reveal.report import Doubt, Unsettled
from tabletop.rules import Bid
from tests.web.box import refused
from tests.web.pages import in_step, press, sheet, shows
from tests.web.props import NAMES, called, hands, lying, report, show, until

FACES = [5, 5, 1, 2, 3, 5]
OWNERS = ("Ana", "Ana", "Ben", "Ben", "Cy", "Cy")
WIDE = {"width": 960, "height": 540}


def cups_up(session):
    session.do(moves.Start(NAMES, dice=(2, 2, 2)))
    report(session, tally=lying(FACES, OWNERS), uncalled=True)


def test_every_screen_gives_the_tally_and_one_tap_says_who_lost(served, visit, session):
    cups_up(session)
    phone = visit(served)
    for screen in (phone, visit(f"{served}/tv", WIDE), visit(f"{served}/overlay", WIDE)):
        expect(screen.locator(".tally tbody td")).to_have_text([*"111030", *"122141"])
        expect(screen.locator(".on-turn, .hand .tag")).to_have_count(0)  # who opens is not known yet
    press(phone, "Cy lost")
    shows(phone, "No call was logged.")
    shows(phone, "Cy loses a die.")
    game = session.snapshot.view.game
    assert (hands(session), game.palifico, game.turn) == ([2, 2, 1], True, "Cy")


def test_the_call_is_entered_after_the_tally(served, visit, session):
    cups_up(session)
    page = visit(served)
    press(page, "Dudo", "Ben", "fives")
    page.get_by_role("textbox", name="Quantity").fill("4")
    press(page, "Dudo on four fives")
    shows(page, "Ben calls dudo on Ana's four fives.")
    show(session, FACES, owners=OWNERS)
    shows(page, "The bid holds. Ben loses a die.")


def test_with_no_camera_a_loss_or_a_right_calza_is_one_action(served, visit, session):
    session.set_blind(True)
    session.do(moves.Start(NAMES))
    page = visit(served)
    press(page, "Say who lost", "Cy lost")
    shows(page, "Cy loses a die.")
    press(page, "Say who lost")
    sheet(page).get_by_text("A right calza, or something else").click()
    press(page, "Cy's calza was right")
    until(lambda: hands(session) == [5, 5, 5])
    in_step(page, session)
    press(page, "Undo")
    until(lambda: hands(session) == [5, 5, 4])


def test_a_round_that_the_camera_worked_out_is_told_and_can_be_taken_back(served, visit, session):
    session.do(moves.Start(NAMES))
    page = visit(served)
    report(session, unsettled=Unsettled(bids=0, player="Ben", change=-1))
    expect(page.locator(".notice")).to_contain_text("The camera saw that Ben lost a die.")
    expect(page.locator(".in-play")).to_have_text("14 dice in play")
    press(page, "That is wrong")
    expect(page.locator(".in-play")).to_have_text("15 dice in play")


def test_the_answer_that_would_end_the_game_takes_a_confirmation(served, visit, session):
    session.do(moves.Start(NAMES[:2], dice=(1, 1)))
    report(session, unsettled=Unsettled(bids=0), doubt=Doubt(1, "who-lost"))
    page = visit(served)
    shows(page, "Who won?")
    press(page, "Ben won")
    assert hands(session) == [1, 1]
    press(page, "Confirm")
    expect(page.locator(".won")).to_contain_text("Ben wins!")


def test_the_camera_is_told_whose_hand_it_sees(served, visit, session):
    session.do(moves.Start(NAMES, dice=(2, 2, 2)))
    report(session, doubt=Doubt(7, "whose-hand", lying([3, 5])))
    page = visit(served)
    shows(page, "Whose dice are these: 3 5?")
    press(page.locator(".question"), "Cy")
    expect(page.locator(".question")).to_have_count(0)
    assert [(answer.doubt, answer.reply) for answer in session.context.answers] == [(7, "Cy")]


def test_one_die_too_many_is_left_out_by_its_face(served, visit, session):
    called(session, quantity=4)
    show(session, [*FACES, 6])
    page = visit(served)
    press(page.locator(".question"), "A 5 is not in play", "Confirm")
    shows(page, "The bid fails. Ana loses a die.")


def test_an_answer_is_stale_once_the_camera_asks_something_else(box, session):
    session.do(moves.Start(NAMES, dice=(2, 2, 2)))
    session.do(moves.PlaceBid(Bid(3, 5)))
    doubt = Doubt(1, "whose-hand", lying([3, 5]))
    report(session, doubt=doubt)
    answer = until(lambda: box.state()["question"])["answers"][0]["id"]
    report(session, doubt=replace(doubt, id=2, dice=lying([2, 2])))
    assert refused(box.do("answer", id=answer)) == (409, "stale")
    assert session.context.answers == ()
