import ast
import string
from pathlib import Path

import pytest

import tabletop
from tabletop.rules import Bid, note
from tabletop.text import LANGUAGES, catalogue, say


def fields(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


def test_every_entry_is_in_every_language_with_the_same_details():
    for key, entry in catalogue().items():
        assert entry.keys() == set(LANGUAGES), key
        assert fields(entry["en"]) == fields(entry["es"]), key


def test_every_note_in_the_source_has_its_entry_and_its_details():
    found = 0
    for path in Path(tabletop.__file__).parent.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            maker = isinstance(call, ast.Call) and getattr(call.func, "id", "") in (
                "note",
                "RefusedError",
                "CameraError",
            )
            if maker and call.args and isinstance(key := getattr(call.args[0], "value", None), str):
                given, found = {keyword.arg for keyword in call.keywords}, found + 1
                assert None in given or fields(catalogue()[key]["en"]) <= given, (path, key)
    assert found > 100


@pytest.mark.parametrize(
    ("said", "english", "spanish"),
    [
        (note("said-bid", bidder="Ana", bid=Bid(1, 6)), "Ana: one six.", "Ana: un seis."),
        (note("count-exactly", count=Bid(7, 5)), "Seven fives.", "Siete cincos."),
        (note("count-exactly", count=Bid(0, 1)), "No ones.", "Cero ases."),
        (note("is-out", name="{name.__class__}"), "{name.__class__} is out.", "{name.__class__} queda fuera."),
    ],
)
def test_wording(said, english, spanish):
    assert (say(said), say(said, "es")) == (english, spanish)


def test_spanish_names_the_undo_button_in_spanish():
    assert [key for key, entry in catalogue().items() if "UNDO" in entry["es"]] == []
