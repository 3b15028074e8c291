"""Text files, as people's editors save them."""

from __future__ import annotations

import codecs
from pathlib import Path

from tabletop.rules import TabletopError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


class TextFileError(TabletopError, ValueError):
    """A file cannot be read as text. The message is one sentence that names the cause."""


def _encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return (encoding,)
    even, odd = data[::2].count(0), data[1::2].count(0)
    if max(even, odd) > len(data) / 4:
        return ("utf-16-be" if even > odd else "utf-16-le",)
    return "utf-8", "cp1252"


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
    for encoding in _encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise TextFileError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252.")
