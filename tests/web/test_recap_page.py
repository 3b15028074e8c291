"""The night's recap in Chromium."""

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.history.games import play, quick_game

MARKUP = "<img src=x onerror=a()>"
COPIED = "document.addEventListener('copy', () => (window.copied = String(getSelection())));"


def saved(page, label):
    with page.expect_download() as download:
        page.get_by_role("link", name=label).click()
    return Image.open(download.value.path())


def test_the_picture_is_saved_and_the_text_copied(session, served, visit):
    page = visit(f"{served}/history/recap", script=COPIED)
    expect(page.get_by_text("No game was finished")).to_be_visible()

    play(session, quick_game(MARKUP, "Ben"))
    page.reload()
    of_two = saved(page, "Save the picture")
    gold = np.all(np.array(of_two.convert("RGB"))[390:500] == (0xF3, 0xC6, 0x5C), axis=2)
    assert (of_two.width, gold.mean() > 0.03) == (1080, True), "the champion's name is not drawn"
    page.get_by_role("button", name="Copy the text").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert f"👑 {MARKUP} takes the night!" in page.evaluate("window.copied")

    play(session, quick_game(*(f"Number {letter}" for letter in "ABCDEFGH"), MARKUP, "Ben"))
    page.get_by_role("link", name="Español").click()
    assert saved(page, "Guardar la imagen").height > of_two.height + 8 * 50
    expect(page.locator(".chat")).to_contain_text("¡Number A se lleva la noche!")
