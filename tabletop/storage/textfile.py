"""Text files, as people's editors save them."""

from __future__ import annotations

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE, BOM_UTF32_LE
from pathlib import Path

from tabletop.rules import TabletopError

_UNMARKED = ["utf-8", "windows-1252"]
_EMPTY = (b"", BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_LE, BOM_UTF32_BE)


class TextFileError(TabletopError, ValueError):
    """A file cannot be read as text. The message is one sentence that names the cause."""


def read_text(path: Path, most_kb: int) -> str:
    """The file's text, with every kind of line end as a newline."""
    try:
        if path.is_dir():
            raise TextFileError(f"{path} is a folder, not a file.")
        with path.open("rb") as file:
            data = file.read(most_kb * 1000 + 1)
    except FileNotFoundError:
        raise TextFileError(f"{path} does not exist; check its name and folder.") from None
    except OSError as error:
        raise TextFileError(f"{path} cannot be opened: {error.strerror}.") from error
    if len(data) > most_kb * 1000:
        raise TextFileError(f"{path} is larger than the limit of {most_kb} kB.")
    if data in _EMPTY:
        return ""
    from bs4 import UnicodeDammit  # only when needed, to keep it out of the start-up

    read = UnicodeDammit(data, user_encodings=_UNMARKED)
    text, marked_as = read.unicode_markup or "", read.detector.sniffed_encoding
    as_saved = read.original_encoding in ([marked_as] if marked_as else _UNMARKED)
    if not as_saved or read.contains_replacement_characters or "\0" in text:
        raise TextFileError(
            f"{path} is not text in UTF-8, Windows-1252, or UTF-16 or UTF-32 with a byte order mark; save it as UTF-8."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")
