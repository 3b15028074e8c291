import errno
import os
import unicodedata

import pytest

from tabletop.replay.output import story
from tabletop.replay.replayer import Replayer
from tabletop.rules import PRESETS, Bid, note
from tabletop.text import cause_of, isolated, say, wording_for
from tabletop.voice.voice import spoken


@pytest.mark.parametrize("name", ["דנה", "سارة", "\u202eAna", "Ana\u202b"])
def test_a_name_that_could_reorder_its_sentence_is_isolated_but_spoken_bare(name):
    assert say(note("is-out", name=name)) == f"\u2068{name}\u2069 is out."
    assert say(note("voice-seats", names=("Ben", name))) == f"The order is Ben and \u2068{name}\u2069."
    assert spoken([note("is-out", name=name)], "en") == f"{name} is out."


def test_a_name_cannot_close_its_own_isolation():
    assert isolated("\u2069\u202eAna\u2067") == "\u2068\u202eAna\u2069"


@pytest.mark.parametrize("name", ["Ana", "Zoë", "李雷", "🎲 Cy"])
def test_other_names_are_left_alone(name):
    assert isolated(name) == name


def test_causes_are_worded_in_spanish():
    denied = PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    assert (say(cause_of(denied)), say(cause_of(denied), "es")) == ("permission is denied", "no hay permiso")
    assert say(cause_of(RuntimeError("GPIO\nbusy")), "es") == "error del sistema («GPIO busy»)"


def test_fifty_dice_are_spelled():
    assert say(note("voice-in-play", dice=50)) == "Fifty dice in play."
    assert say(note("voice-in-play", dice=41), "es") == "Cuarenta y un dados en juego."


def test_a_replayed_game_is_told_with_every_such_name_isolated():
    told = " ".join(story(Replayer().replay("players דנה, Ben\nbid 2x2\ndudo\ncount 0")))
    assert told.count("דנה") == told.count("\u2068דנה\u2069") == 4


def test_every_character_that_can_reorder_a_sentence_is_isolated():
    reordering = {"R", "AL", "AN", "LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
    letters = [letter for letter in map(chr, range(0x20000)) if unicodedata.bidirectional(letter) in reordering]
    assert len(letters) > 1000
    assert [letter for letter in letters if isolated(letter) == letter] == []


@pytest.mark.parametrize(
    ("bid", "words"),
    [
        *(
            (Bid(3, face), f"tres {faces}")
            for face, faces in enumerate(["ases", "tontos", "trenes", "cuadras", "quinas", "sextas"], 1)
        ),
        (Bid(1, 2), "un tonto"),
        (Bid(1, 4), "una cuadra"),
        (Bid(21, 6), "veintiuna sextas"),
    ],
)
def test_dudo_has_its_own_spanish_for_the_faces(bid, words):
    assert say(note("said-bid", bidder="Ana", bid=bid), wording_for("es", PRESETS["dudo"])) == f"Ana: {words}."


def test_dudo_says_obligar_and_no_other_table_does():
    assert say(note("palifico-round", name="Palifico"), "es-dudo") == "¡Obliga Palifico!"
    assert say(note("no-calza-in-palifico"), "es-dudo") == "No hay calza en una ronda de obligar."
    assert (wording_for("es", PRESETS["club"]), wording_for("en", PRESETS["dudo"])) == ("es", "en")
