"""Mending slips, undo and redo, from the page."""

import pytest
from playwright.sync_api import expect

from tabletop.referee import commands, moves
from tabletop.rules import Bid
from tests.history.games import play, quick_game
from tests.web.pages import TV_MODE, bids, give_count, in_step, press, sheet, shows, tap_at
from tests.web.props import NAMES, called, hands, place_of, show


def bid_twice(session):
    session.do(moves.Start(NAMES))
    session.do(moves.PlaceBid(Bid(3, 4)))
    session.do(moves.PlaceBid(Bid(4, 4)))


def rename(page, name, to):
    press(page, "Menu", "Players")
    sheet(page).get_by_role("group", name=name, exact=True).get_by_role("textbox").fill(to)
    press(page, "Save")
    expect(sheet(page)).to_have_count(0)


def change_a_rule(page):
    press(page, "Menu", "Rules")
    page.get_by_role("switch", name="Palifico rounds").uncheck()
    press(page, "Save")
    expect(sheet(page)).to_have_count(0)


def test_a_wrong_bid_or_caller_is_replaced_and_no_bid_is_invented(served, visit, session):
    bid_twice(session)
    session.do(moves.MakeCall("dudo"))
    page = visit(served)
    press(page, "Wrong bid or caller?")
    press(sheet(page), "One more", "Dudo on five fours")
    shows(page, "Cy calls dudo on Ben's five fours.")
    assert bids(session) == [("Ana", 3, 4), ("Ben", 5, 4)]
    press(page, "Wrong bid or caller?", "Ana")
    expect(sheet(page)).to_contain_text("Cy's bid")
    press(page, "Dudo on five fours")
    shows(page, "Ana calls dudo on Cy's five fours.")
    give_count(page, 5)
    shows(page, "Ana loses a die.")
    history = visit(f"{served}/history?game={session.snapshot.game_id}")
    expect(history.locator(".odds bdi")).to_have_text(["Ana", "Ben", "Cy"])
    expect(history.locator(".odds .bid")).to_have_text(["3×", "4×", "5×"])


def test_calza_on_an_unlogged_bid_names_its_bidder(served, visit, session):
    session.do(moves.Start((*NAMES, "Dee")))
    page = visit(served)
    press(page, "Calza", "Dee")
    page.get_by_label("Who bid").select_option("Ana")
    press(sheet(page), "sixes", "One more", "Calza on five sixes")
    shows(page, "Dee calls calza on Ana's five sixes.")


def test_the_last_bid_is_changed_after_a_rename_and_a_new_rule_and_others_are_caught_up_on(served, visit, session):
    bid_twice(session)
    page = visit(served)
    rename(page, "Ben", "Bea")
    in_step(page, session)
    change_a_rule(page)
    in_step(page, session)
    press(page, "Change the last bid")
    press(sheet(page), "sixes", "Bid four sixes")
    expect(page.locator(".standing .bid")).to_have_accessible_name("four sixes")
    press(page, "Catch up on bids")
    press(sheet(page), "Ana", "One more", "One more", "twos", "Bid five twos")
    shows(page, "Bea's turn")
    assert bids(session) == [("Ana", 3, 4), ("Bea", 4, 6), ("Ana", 5, 2)]


def test_a_rename_shows_on_the_verdict_whose_dice_can_still_be_corrected_and_works_after_a_win(served, visit, session):
    called(session, quantity=2, names=("Ana", "Ben"), dice=(2, 1))
    show(session, [5, 5, 2])
    page = visit(served)
    shows(page, "Ana wins!")
    rename(page, "Ben", "Bea")
    shows(page, "Bea loses a die.")
    page.locator(".seen.match").first.click()
    press(sheet(page), "three")
    shows(page, "Ana loses a die.")


def test_a_die_struck_after_a_new_rule_is_asked_for_and_added_where_it_lies(served, visit, session):
    called(session)
    show(session, [5, 5, 1, 2, 3, 4], owners=["Ana", "Ana", "Ben", "Ben", "Cy", "Cy"])
    page = visit(served)
    change_a_rule(page)
    in_step(page, session)
    press(page, "Correct this one, which counts as wild", "Not a die in play")
    expect(page.locator(".question")).to_contain_text("Ben: 1 of 2.")
    expect(page.locator("button.seen:not(.missing)")).to_have_count(5)
    page.locator(".picture").scroll_into_view_if_needed()
    on_screen = """(scene, [x, y]) => {
        const spot = new DOMPoint(x, y).matrixTransform(scene.getScreenCTM());
        return [spot.x, spot.y];
    }"""
    tap_at(page, page.locator(".picture g:has(> use)").first.evaluate(on_screen, place_of(2)))
    press(sheet(page), "five")
    shows(page, "The bid holds. Ben loses a die.")
    added = session.snapshot.view.ruling.dice[-1].die
    assert (added.x, added.y) == pytest.approx(place_of(2), abs=4)


def test_a_hand_is_fixed_once_when_it_is_saved(served, visit, session):
    called(session, dice=(2, 2, 2))
    session.do(moves.GiveCount(3))
    session.do(moves.PlaceBid(Bid(1, 3)))
    before = session.snapshot.view
    assert before.game.palifico
    page = visit(served)
    press(page, "Menu", "Players")
    press(page.get_by_role("group", name="Ben's dice"), "One fewer", "One more")
    press(page.get_by_role("group", name="Ana's dice"), "One fewer", "One more", "One more")
    press(page, "Remove Cy", "Keep Cy")
    assert session.snapshot.view == before
    press(page, "Save")
    shows(page, "6 dice in play")
    assert (hands(session), session.snapshot.view.game.palifico, bids(session)) == ([3, 1, 2], True, [("Ben", 1, 3)])


def test_a_name_being_typed_outlasts_a_bid_and_a_verdict_and_all_changes_are_one_undo(served, visit, session):
    session.do(moves.Start(NAMES))
    page = visit(served)
    press(page, "Menu", "Players", "Remove Cy")
    sheet(page).get_by_role("group", name="Ana", exact=True).get_by_role("textbox").press("End")
    for letters, move in (("st", moves.PlaceBid(Bid(3, 4))), ("as", moves.MakeCall("dudo")), ("i", moves.GiveCount(3))):
        page.keyboard.type(letters)
        session.do(move)
        in_step(page, session)
    page.keyboard.type("a\n")
    expect(page.locator(".seat .name")).to_have_text(["Anastasia", "Ben"])
    assert hands(session) == [5, 4]
    press(page, "Undo")
    shows(page, "Ben loses a die.")
    expect(page.locator(".hand bdi")).to_have_text(NAMES)


def test_undo_says_on_every_screen_what_it_took_back_and_redo_puts_it_back(served, visit, session):
    bid_twice(session)
    phone, tv = visit(served), visit(served, script=TV_MODE)
    in_step(tv, session)
    expect(phone.get_by_role("button", name="Redo")).to_be_disabled()
    press(phone, "Undo")
    for page in (phone, tv):
        expect(page.locator("#toast")).to_have_text("Took back Ben's 4×4.")
    press(phone, "Redo")
    expect(sheet(phone)).to_contain_text("Puts back Ben's 4×4.")
    press(sheet(phone), "Redo")
    shows(tv, "Cy's turn")


def test_undo_takes_back_a_dies_correction_alone(served, visit, session):
    called(session)
    show(session, [5, 5, 1, 2, 3, 4])
    page = visit(served)
    press(page, "Correct this one, which counts as wild")
    press(sheet(page), "two")
    shows(page, "Ana loses a die.")
    press(page, "Undo")
    shows(page, "Ben loses a die.")


def test_undo_warns_before_it_discards_a_new_game(served, visit, session):
    bid_twice(session)
    session.do(moves.Start(("Dee", "Eli")))
    page = visit(served)
    press(page, "Undo")
    expect(sheet(page)).to_be_visible()
    assert hands(session) == [5, 5]
    press(sheet(page), "Undo")
    shows(page, "Cy's turn")


def test_a_discarded_game_leaves_no_gap_in_the_numbers(served, visit, session):
    for game in (quick_game("Ana", "Ben"), [moves.Start(NAMES), commands.Undo()], quick_game("Ben", "Ana")):
        play(session, game)
    expect(visit(f"{served}/history").locator(".game-card")).to_contain_text(["Game 2 ", "Game 1 "])


def test_a_question_is_answered_either_way(served, visit, session):
    page = visit(served)
    for answer, outcome in (("No", [2, 2, 2]), ("Yes", [2, 1, 2])):
        called(session)
        show(session, [5, 5, 1, 2, 3, 4])
        session.do(commands.Undo())
        session.do(commands.Undo())
        session.do(moves.MakeCall("dudo"))
        in_step(page, session)
        shows(page, "Are these still the dice of the last reveal?")
        press(page.locator(".question"), answer, "Confirm")
        expect(page.locator("main")).not_to_contain_text("Are these still")
        assert hands(session) == outcome


def test_the_table_is_told_that_an_open_sheet_holds_only_the_cameras_verdict(served, visit, session):
    called(session)
    browsing, counting = visit(served), visit(served)
    press(browsing, "Menu")
    shows(counting, "the camera is holding its verdict. A count still settles the call.")
    give_count(counting, 3)
    shows(counting, "Ben loses a die.")


def test_a_round_is_rolled_again_from_the_menu(served, visit, session):
    bid_twice(session)
    page = visit(served)
    press(page, "Menu", "Reroll the round", "Reroll the round")
    shows(page, "Ana opens")


def test_removing_a_player_says_whether_the_round_is_rolled_again_or_the_game_ends(served, visit, session):
    bid_twice(session)
    page = visit(served)
    press(page, "Menu", "Players", "Remove Cy")
    expect(sheet(page)).to_contain_text("The round is rolled again.")
    press(page, "Remove Ben")
    expect(sheet(page).locator(".lose")).to_have_text(["Leaves, which ends the game."] * 2)
    press(page, "Save")
    expect(page.locator(".won")).to_contain_text("Ana wins!")


def test_two_names_are_swapped_in_one_save(served, visit, session):
    session.do(moves.Start(NAMES, dice=(3, 4, 5)))
    page = visit(served)
    press(page, "Menu", "Players")
    for name, to in (("Ana", "Ben"), ("Ben", "Ana")):
        sheet(page).get_by_role("group", name=name, exact=True).get_by_role("textbox").fill(to)
    press(page, "Save")
    expect(page.locator(".seat .name")).to_have_text(["Ben", "Ana", "Cy"])
    assert hands(session) == [3, 4, 5]


def test_a_game_is_ended_early_and_those_who_hold_most_share_the_win(served, visit, session):
    session.do(moves.Start(NAMES, dice=(4, 2, 4)))
    phone, tv = visit(served), visit(served, script=TV_MODE)
    press(phone, "Menu", "End the game now", "End the game now")
    for page in (phone, tv):
        expect(page.locator(".won h2")).to_have_text("Ana and Cy share the win!")
    expect(tv.locator(".won p")).to_have_text("Then Ben.")
