"""What reaches the display's pixels."""

import io
from contextlib import closing

import cv2
import numpy as np
import pytest
from PIL import Image
from rich.console import Console

from tabletop.panel.devices.tunes import TUNES
from tabletop.panel.display import font
from tabletop.panel.display.layout import lay_out
from tabletop.panel.display.names import NAME_LENGTHS, shortened
from tabletop.panel.display.paint import paint
from tabletop.panel.display.presenter import BEAT_S, REST_AFTER_S
from tabletop.panel.display.terminal import Terminal
from tabletop.panel.output import Screen
from tabletop.referee import moves
from tabletop.rules import Bid, note
from tabletop.session.network import Hotspot
from tabletop.text import LANGUAGES, catalogue
from tests.panel.display.tour import ADDRESS, HOTSPOT, LONG, tour
from tests.panel.logic.test_calling import DOUBT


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
@pytest.mark.parametrize("names", [LONG, tuple(f"Jugador {seat}" for seat in range(1, 11))])
def test_everything_fits(bare, language, names):
    bare.session.prefer(language=language)
    stages = set()
    for _ in tour(bare, names):
        screen = bare.panel.output.screen
        layout = lay_out(screen)
        cells = [cell for row in (*layout.head, *layout.body, *layout.foot) for cell in row.split("\t")]
        assert layout.fits or screen.chosen is not None, layout
        assert all(font.width(cell) <= layout.room for cell in cells), layout
        assert language == "en" or "UNDO" not in " ".join(cells), layout
        if screen.chosen is not None:
            assert all(any(name[:3] in row for name in LONG) for row in layout.body if row.endswith("…")), layout
        stages.add(bare.stage)
    assert stages >= set(TUNES) - {"press", "refused", "resume", "uncalled", "gained", "palifico"}


@pytest.mark.parametrize("most", NAME_LENGTHS)
def test_shortened_names_stay_apart(most):
    names = ("María Ángeles Núñez-Peña", "María Ángeles Ortiz-Peña", "Mario", "Jugador 1", "Jugador 10", "Ana", "Ana B")
    assert len({shortened(name, names, most) for name in names}) == len(names)


@pytest.mark.parametrize(("name", "drawn"), [("שרה", "srh"), ("\u202eAna", "Ana"), ("\u3164", "?"), ("🎲 Cy", "* Cy")])
def test_an_odd_name_leaves_the_sentence_around_it_in_order(name, drawn):
    def painted(bidder):
        head = note("panel-call", caller="Ben", call="dudo", bidder=bidder, bid=Bid(4, 5))
        return paint(Screen(head, names=(bidder,))).tobytes()

    assert painted(name) == painted(drawn)


def test_a_display_left_alone_lights_no_pixel_for_long(bare):
    bare.start(dice=(1, 0, 1))
    bare.press("2 dudo 3 + ok")
    bare.wait(REST_AFTER_S)
    frames = []
    for _ in range(100):
        frames.append(pixels(bare) > 0)
        bare.wait(BEAT_S)
    assert np.mean(frames, axis=0).max() <= 0.1
    assert all(frame.any() for frame in frames)
    bare.press("ok")
    assert bare.game.winner == "Ana"
    assert shows(pixels(bare), "Ana wins!")


def test_filming_is_switched_in_the_menu_and_shown_on_every_screen(bench):
    def dot():
        return shows(255 - pixels(bench)[:10], "●")

    assert not dot()
    bench.press("menu 6 6 1 ok")
    assert "Filming is on." in bench.text
    for key in ("5", "-", "dudo", "2", "+", "ok", "undo", "menu", "6", "6"):
        bench.press(key)
        assert dot(), key
    bench.press("1")
    assert (dot(), bench.session.snapshot.preferences.recording) == (False, False)


@pytest.mark.parametrize(("calls_only", "keys"), [(False, "5 + dudo 2 + ok"), (True, "dudo 2 4 5 + ok")])
def test_every_screen_of_a_round_shows_the_dice_in_play(bench, calls_only, keys):
    bench.session.prefer(calls_only=calls_only)
    for key in keys.split():
        assert shows(255 - pixels(bench)[:10], "⚀15"), bench.text
        bench.press(key)
    assert shows(255 - pixels(bench)[:10], "⚀14")


def test_no_screen_speaks_of_filming_while_there_is_no_camera(bench):
    bench.session.set_blind(True)
    bench.press("menu 6 6 1 ok")
    assert (bench.session.snapshot.notices, bench.panel.output.screen.recording) == ((), False)
    bench.session.set_blind(False)
    bench.wait()
    assert "Filming is on." in bench.text


def test_a_move_from_a_page_wakes_the_display(bench):
    bench.wait(REST_AFTER_S)
    assert bench.panel.output.resting
    bench.session.do(moves.PlaceBid(Bid(4, 5)))
    bench.wait()
    assert shows(pixels(bench), "4×5", 3)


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
    """What a phone reads off the real display."""
    output = bench.panel.output
    shown = np.array(paint(output.screen, output.beat).convert("L"))
    framed = cv2.resize(np.pad(shown, 8), None, fx=6, fy=6, interpolation=cv2.INTER_NEAREST)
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


def test_the_hotspots_two_codes_scan_in_turn_and_from_the_menu(bare):
    wifi, page = "WIFI:T:WPA;S:Tabletop-7K3F;P:mw4mw7k2qx;;", "http://10.42.0.1/?code=123456"
    bare.session.advertise("http://10.42.0.1", "123456")
    bare.session.show_network(HOTSPOT)
    bare.wait()
    assert scanned(bare) == wifi
    bare.wait(6)
    assert scanned(bare) == page
    bare.start()
    bare.press("menu 6 1")
    assert scanned(bare) == wifi
    assert HOTSPOT.password in bare.text.replace(" ", "")
    bare.press("ok")
    assert scanned(bare) == page


def test_the_hotspots_password_reaches_no_page_voice_or_log(bench):
    def told(password):
        bench.session.show_network(Hotspot(HOTSPOT.name, password))
        bench.press("menu 6 1")
        with closing(Terminal(bench.session, Console(file=(log := io.StringIO())))) as terminal:
            terminal.show(bench.panel.output)
        heard = bench.panel.display_png(), bench.prompt, log.getvalue()
        bench.press("undo")
        return heard

    bench.session.advertise(ADDRESS, "123456")
    assert told("aaaaaaaaaa") == (heard := told("bbbbbbbbbb"))
    assert HOTSPOT.name in heard[1]
    assert HOTSPOT.name in heard[2]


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
