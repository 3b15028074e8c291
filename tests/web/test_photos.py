"""A phone as the camera, with the real reader."""

from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from tabletop.session.photos import judge_photo
from tabletop.sim.table import photograph
from tabletop.vision.pictures import to_jpeg
from tests.vision.drawn import picture
from tests.web.pages import press, sheet, shows
from tests.web.props import called, hands, running, until


@pytest.fixture
def page(served, visit, session, vision, reader):
    vision.on_photo = lambda picture, revision, seat: judge_photo(session, reader, picture, revision, seat)
    called(session, quantity=4, dice=(3, 3, 3))
    return visit(served)


def send(page, button, picture, route="photo"):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).first.click()
    content = picture if isinstance(picture, bytes) else to_jpeg(picture)
    with page.expect_response(f"**/api/{route}*"):
        chooser.value.set_files({"name": "dice.jpg", "mimeType": "image/jpeg", "buffer": content})
    expect(page.locator("body.reading")).to_have_count(0)


def test_photos_of_one_cup_each_add_up_and_any_hand_can_be_retaken_or_added_to(page, session):
    wanted = page.locator(".hand:has(.wanted) bdi")
    send(page, "Photo of Ana's hand", photograph([[2, 3, 4]]))
    expect(wanted).to_have_text(["Ben", "Cy"])
    send(page, "Photo of Cy's hand", photograph([[5, 6, 2]]))
    expect(wanted).to_have_text(["Ben"])
    send(page, "Retake Ana's hand", photograph([[5, 5, 3]]))
    expect(page.locator(".found")).to_have_text("So far3×")

    send(page, "Photo of Ben's hand", np.full((600, 800, 3), 90, np.uint8))
    expect(page.locator("#toast")).to_contain_text("No dice were found in that photo.")
    expect(page.locator(".seen")).to_have_count(6)

    send(page, "Photo of Ben's hand", photograph([[2, 4]]))
    shows(page, "Ben: 2 of 3.")
    press(page, "Add a die to Ben's hand")
    press(sheet(page), "five")
    shows(page, "The bid holds. Ben loses a die.")
    expect(page.get_by_role("group", name="Ben").locator(".seen")).to_have_count(3)
    assert hands(session) == [3, 2, 3]


def test_a_portrait_photo_of_the_table_settles_the_call_and_sits_in_the_middle(page):
    send(page, "Photo of all the dice", b"not a picture")
    expect(page.locator("#toast")).to_contain_text("Take the photo again.")
    send(page, "Photo of all the dice", np.rot90(photograph([[5, 5, 3], [5, 6, 2], [4, 5, 5]])).copy())
    shows(page, "The bid holds. Ben loses a die.")
    expect(page.locator(".ring.match")).to_have_count(5)
    page.set_viewport_size({"width": 1400, "height": 500})
    press(page, "Show the whole picture")
    page.wait_for_function("""() => {
        const box = (part) => document.querySelector(part).getBoundingClientRect();
        const [frame, photo] = [box(".frame"), box(".picture use")];
        const offCentre = Math.abs(photo.left + photo.right - frame.left - frame.right) / 2;
        return photo.width && photo.width < frame.width && offCentre < 2;
    }""")


def test_a_photo_waits_its_turn_while_another_phones_is_read(page):
    busy = [{"status": 429, "json": {"refused": "page-busy", "message": "Busy."}}]
    page.route("**/api/photo*", lambda route: route.fulfill(**busy.pop()) if busy else route.continue_())
    send(page, "Photo of Ana's hand", photograph([[2, 3, 4]]))
    expect(page.locator(".seen")).to_have_count(3)


def test_photos_outlast_a_restart_before_and_after_the_verdict(visit, vision, reader, places):
    vision.on_photo = lambda picture, revision, seat: judge_photo(session, reader, picture, revision, seat)
    with running(places, vision) as (session, url):
        called(session, quantity=2, names=("Ana", "Ben"), dice=(2, 2))
        page = visit(url)
        send(page, "Photo of Ana's hand", photograph([[5, 3]]))

    def pictures_after_a_reload():
        page.reload()
        page.wait_for_selector(".picture image", state="attached")
        addresses = [image.get_attribute("href") for image in page.locator(".picture image").all()]
        return [page.request.get(url + address).headers["content-type"] for address in addresses]

    with running(places, vision, urlsplit(url).port) as (session, _):
        assert pictures_after_a_reload() == ["image/jpeg"]
        expect(page.locator(".found")).to_have_text("So far1×")
        send(page, "Photo of Ben's hand", photograph([[5, 2]]))
        shows(page, "The bid holds. Ben loses a die.")
    with running(places, vision, urlsplit(url).port):
        assert pictures_after_a_reload() == ["image/jpeg"]
        expect(page.locator(".ring.match")).to_have_count(2)


def test_a_photo_that_is_taken_back_leaves_no_dice_and_no_total(page):
    send(page, "Photo of Ana's hand", photograph([[5, 5, 3]]))
    expect(page.locator(".found")).to_have_text("So far2×")
    press(page, "Undo")
    expect(page.locator("#toast")).to_contain_text("Took back")
    expect(page.locator(".seen, .found, .picture")).to_have_count(0)


def test_the_question_about_a_photo_is_in_view_and_a_long_hand_is_offered_a_retake(page):
    page.set_viewport_size({"width": 360, "height": 640})
    page.locator(".hand").last.scroll_into_view_if_needed()
    with page.expect_file_chooser() as chooser:
        page.locator(".hand .photo").last.click()
    chooser.value.set_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": to_jpeg(photograph([[5, 2, 3, 4]]))})
    expect(page.locator(".question h2")).to_be_in_viewport(ratio=1)
    expect(page.locator("#controls .photo").first).to_have_text("Retake Cy's hand")


def test_a_die_that_a_photo_of_the_table_missed_is_added_and_the_photo_is_shown_whole(page):
    send(page, "Photo of all the dice", photograph([[5, 5, 3], [5, 6, 2], [4, 2]]))
    assert page.locator(".picture image").get_attribute("href").startswith("/api/evidence/")
    press(page.locator(".question"), "Add a missed die")
    press(sheet(page), "five")
    shows(page, "The bid holds. Ben loses a die.")


def test_new_dice_are_shown_in_new_game_and_their_picture_face_is_changed_from_the_menu(
    served, visit, session, vision, reader
):
    vision.on_showing = lambda photo, face: session.show_dice(reader.candidates(photo), face)
    page = visit(served)
    press(page, "New game")
    page.get_by_text("New dice with a picture on one face?").click()
    page.get_by_label("The picture counts as").select_option(label="six")
    send(page, "Photo of the pictures", picture("EEE"), "showing")
    expect(sheet(page)).to_contain_text("Their picture counts as: six.")
    press(page, "Close", "Menu", "Your dice")
    expect(page.get_by_label("Set 1")).to_have_value("6")
    page.get_by_label("Set 1").select_option(label="one")
    until(lambda: [known.face for known in session.dice_sets()[0]] == [1])
