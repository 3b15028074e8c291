"""Text files, as people's editors save them."""

import pytest

from tabletop.storage.textfile import TextFileError, read_text

TEXTS = ["", "ab", "players À, Åsa", "players Zoë, José, ☠\nbid 3×4\n", "players 李明, Ольга\n", "# ¡Salón! €\n"]
UNMARKED, MARKED = ["utf-8"], ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("text", TEXTS)
def test_every_saved_form_gives_the_same_text(tmp_path, text):
    forms = [*(text.encode(name) for name in UNMARKED), *(f"\ufeff{text}".encode(name) for name in MARKED)]
    if text.encode("cp1252", "ignore").decode("cp1252") == text:
        forms.append(text.encode("cp1252"))
    for form in forms:
        (path := tmp_path / "game.txt").write_bytes(form)
        assert read_text(path, 1) == text, form


@pytest.mark.parametrize(
    "data", [b"players Zo\x81, Ana\n\n", b"players Ana, Ben\n\0", b"\xff\xfep\0l", "players Ana".encode("utf-16-le")]
)
def test_what_is_not_text_is_refused_rather_than_misread(tmp_path, data):
    (path := tmp_path / "game.txt").write_bytes(data)
    with pytest.raises(TextFileError, match="is not text in UTF-8"):
        read_text(path, 1)
