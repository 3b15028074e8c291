"""The keyboard and the terminal, which stand in for the panel off a Pi."""

import io
import os
import subprocess
import sys
import threading
from contextlib import closing, suppress

import cv2
import numpy as np
import pytest
from rich.console import Console

from tabletop.app.panel_wiring import open_panel
from tabletop.panel.display.terminal import Terminal, picture
from tabletop.rules import note
from tabletop.settings.file import load_settings
from tabletop.sim.game import SimulatedTable
from tests.panel.bench import TEN, until

PLAY = """
import threading
from tabletop.app.panel_wiring import open_panel
from tabletop.session import GameSession
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tabletop.storage.places import Places
from tabletop.settings.file import load_settings

places, done = Places.find(), threading.Event()
session = GameSession(Journal(places.journal), Evidence(places.evidence))
with open_panel(session, load_settings(), pins="mock", terminal=True, quit=done.set, power_off=None):
    done.wait(60)
session.close()
"""


def drawn(bench):
    console = Console(file=io.StringIO(), width=80)
    console.print(picture(bench.panel.output, bench.session.snapshot))
    return console.file.getvalue()


def test_names_are_text_and_not_markup(bare):
    bare.start(("[red]Ana[/]", ":smile: [/b]"))
    bare.press("5")
    assert "[red]Ana[/]'s bid" in drawn(bare)
    assert "● 2 :smile: [/b]" in drawn(bare)


def test_an_odd_name_neither_reorders_nor_commands_the_terminal(bare):
    bare.start(("שרה", *TEN[1:]))
    bare.press("menu 1 1 2_")
    assert drawn(bare).count("\u2068שרה\u2069") == drawn(bare).count("שרה") > 1
    assert "● 8" in drawn(bare)
    bare.session.notify("wifi", note("panel-text", text="\x1b[2JCasa"))
    bare.wait()
    assert "?[2JCasa" in drawn(bare)
    assert "\x1b" not in drawn(bare)


def test_the_newcomer_at_a_simulated_table_sees_their_own_dice(session, capsys):
    table, written = SimulatedTable(session, opponents=True, seed=0), []
    with open_panel(session, load_settings(), pins="mock", terminal=True, quit=print, power_off=None, simulated=table):
        table.advance()
        line = f"You are Ana. Your dice: {' '.join(map(str, table.human_hand()[1]))}"
        until(lambda: written.append(capsys.readouterr().out) or line in "".join(written))


def test_the_qr_code_scans(bare):
    bare.session.advertise("http://192.168.100.123:8080", "123456")
    bare.wait()
    assert "http://192.168.100.123:8080  Code 123456" in drawn(bare)
    rows = [row[45:].ljust(35) for row in drawn(bare).splitlines() if "█" in row]
    light = np.array([[cell in half for cell in row] for row in rows for half in ("█▀", "█▄")], np.uint8) * 255
    code = np.kron(np.pad(light, 4), np.ones((8, 8), np.uint8))
    assert cv2.QRCodeDetector().detectAndDecode(code)[0] == "http://192.168.100.123:8080/?code=123456"


def test_a_pipe_gets_a_line_for_each_screen_in_any_encoding(bench):
    file = io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True)
    bench.press("5")
    with closing(Terminal(bench.session, Console(file=file))) as terminal:
        terminal.show(bench.panel.output)
    assert file.buffer.getvalue().strip() == b"Ana's bid | 4?5 | Next: Ben | 15 dice in play"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_round_typed_at_a_terminal_which_is_left_as_it_was_found():
    import termios

    outer, inner = os.openpty()
    before, output = termios.tcgetattr(inner), bytearray()

    def listen():
        with suppress(OSError):
            while chunk := os.read(outer, 4096):
                output.extend(chunk)

    def after(shown, typed):
        until(lambda: shown.encode() in output, output)
        output.clear()
        os.write(outer, typed.encode())

    environment = {**os.environ, "TERM": "xterm", "PYTHONUTF8": "1"}
    game = subprocess.Popen([sys.executable, "-c", PLAY], stdin=inner, stdout=inner, env=environment)
    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    try:
        until(lambda: termios.tcgetattr(inner) != before)
        after("Players?", "315\x1b[D++D2-\r")
        after("Player 1 loses a die.", "m")
        after("Reroll the round", "q")
        assert game.wait(20) == 0
        assert termios.tcgetattr(inner) == before
    finally:
        game.kill()
        game.wait()
        os.close(inner)
        listener.join(5)
        os.close(outer)
