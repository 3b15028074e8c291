"""What reaches the display's pixels."""

import io

import cv2
import numpy as np
import pytest
from PIL import Image

from tabletop.panel.display import font
from tabletop.panel.display.paint import lay_out, paint
from tabletop.panel.output import Screen
from tabletop.referee import moves
from tabletop.rules import note
from tabletop.text import LANGUAGES, catalogue
from tests.panel.bench import die
from tests.panel.logic.test_calling import DOUBT

LONG = tuple(f"{first} Ángeles Núñez-Peña"[:24] for first in ("María", "Íñigo", "Wiebke", "José", "Zoë", "Mme"))
ADDRESS = "http://192.168.100.123:8080"


def pixels(bench):
    image = Image.open(io.BytesIO(bench.panel.display_png()))
    assert (image.size, image.mode) == ((128, 64), "1")
    return np.array(image.convert("L"))


def shows(screen, text, scale=1):
    letters = np.array(font.stamp(text, scale))[2 * scale : font.ROW * scale]
    return cv2.matchTemplate(screen, letters, cv2.TM_SQDIFF_NORMED).min() < 1e-3


def test_the_bid_is_drawn_large(bench):
    bench.press("5")
    assert shows(pixels(bench), "4×5", 3)
    assert shows(255 - pixels(bench), "Ana's bid")
    bench.press("+")
    assert shows(pixels(bench), "5×5", 3)
    assert not shows(pixels(bench), "4×5", 3)


def test_every_letter_of_the_catalogue_has_a_glyph_of_its_own():
    panels = (entry for key, entry in catalogue().items() if key.startswith("panel-"))
    letters = {letter for entry in panels for text in entry.values() for letter in text} | set("ÁÉÍÓÚÜÑáéíóúüñçàêãå")
    assert all(map(font.has_glyph, letters))
    letters -= {"\u00a0", "|"}
    assert len({font.stamp(letter).tobytes() for letter in letters}) == len(letters)


def test_other_scripts_are_spelt_in_latin_letters():
    assert font.stamp("Łukasz").tobytes() == font.stamp("Lukasz").tobytes()
    assert font.stamp("Иван").tobytes() == font.stamp("Ivan").tobytes()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("names", [LONG, tuple(f"Jugador {seat}" for seat in range(1, 7))])
def test_everything_fits(bare, language, names):
    def check():
        bare.wait()
        screen = bare.panel.face.screen
        layout = lay_out(screen)
        assert layout.fits or screen.chosen is not None, layout
        assert all(font.width(row) <= layout.room for row in (*layout.head, *layout.body, *layout.foot)), layout
        if screen.chosen is not None:
            assert not any(row.endswith("…") and "Ángeles" not in row for row in layout.body), layout

    def walk(keys):
        for key in keys.split():
            bare.press(key)
            check()

    bare.session.prefer(language=language)
    bare.session.advertise(ADDRESS, "123456")
    check()
    bare.start(names, (5, 2, 5, 5, 5, 5))
    walk("ok + 5 + + + + + 6 - calza 2 + calza 6 undo undo undo dudo 2 6")
    bare.show("5" * 5, waited=True)
    check()
    bare.see([die(at, 5, names[1], or_else=4) for at in range(27)], waited=True)
    walk(
        "ok undo + ok 3 undo undo ok + undo menu 1 1 undo undo 2 5 4 undo - ok menu menu 4 2 menu menu 5 1 undo 2 menu"
    )
    walk("menu 6 1 undo")
    bare.session.ask_live_view()
    check()
    bare.start(names[:2], (1, 1))
    walk("2 dudo 2 + ok 3")
    bare.wait(5)
    check()
    bare.wait(6)
    check()


def test_text_too_long_for_the_display_takes_turns():
    screen = Screen(note("panel-refused"), (note("panel-text", text=" ".join(f"word{n}" for n in range(30))),))
    first, second = (np.array(paint(screen, beat).convert("L")) for beat in (0, 1))
    assert shows(first, "word0")
    assert shows(second, "word29")


def test_a_notice_runs_along_the_foot_and_leaves_the_bid_up(bench):
    bench.press("5")
    bench.session.notify("disk", note("not-saving", cause="the disk is full"))
    bench.wait()
    assert shows(pixels(bench), "Not saving")
    bench.wait(2)
    assert shows(pixels(bench), "Play goes on")
    assert shows(pixels(bench), "4×5", 3)


def scanned(bench):
    framed = cv2.resize(np.pad(pixels(bench), 8), None, fx=6, fy=6, interpolation=cv2.INTER_NEAREST)
    return cv2.QRCodeDetector().detectAndDecode(framed)[0]


def test_the_qr_code_scans_between_games_and_from_the_menu(bare):
    link = f"{ADDRESS}/?code=123456"
    bare.session.advertise(ADDRESS, "123456")
    bare.wait()
    assert scanned(bare) == link
    assert shows(pixels(bare), "123456")
    bare.start()
    assert scanned(bare) == ""
    bare.press("menu 6 1")
    assert scanned(bare) == link
    bare.session.do(moves.SetHand("Ana", 0))
    bare.session.do(moves.SetHand("Ben", 0))
    bare.wait(6)
    assert scanned(bare) == link


def test_a_question_shows_the_die_and_where_it_lies(bench):
    crop = np.zeros((72, 72, 3), np.uint8)
    crop[:, 36:] = 255
    bench.press("5 dudo 2")
    bench.see(DOUBT, crops={14: crop}, waited=True)
    closeup, table = pixels(bench)[:40, 88:], pixels(bench)[41:, 88:]
    assert (closeup[:, :18].max(), closeup[:, 22:].min()) == (0, 255)
    # The die lies three quarters of the way across and a third of the way down: there is the ring.
    x, y = 2 + round(0.75 * 35), 2 + round(0.35 * 18)
    assert [table[y, x + step] for step in (-3, -1, 0, 1, 3)] == [255, 0, 255, 0, 255]
