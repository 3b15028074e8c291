"""Text files, as people's editors save them."""

from __future__ import annotations

from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from tabletop.rules import TabletopError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


class TextFileError(TabletopError, ValueError):
    """A file cannot be read as text. The message is one sentence that names the cause."""


def _share_in_ascii(text: str) -> float:
    return len(text.encode("ascii", "ignore")) / (len(text) or 1)


def _is_text(match: CharsetMatch) -> bool:
    """Almost any bytes can be read as UTF-16, which makes Chinese of them."""
    unmarked_utf_16 = match.encoding.startswith("utf_16") and not match.bom
    return "\0" not in str(match) and (not unmarked_utf_16 or _share_in_ascii(str(match)) > 0.25)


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
    readings = [str(match) for match in from_bytes(data, cp_isolation=_ENCODINGS, threshold=1) if _is_text(match)]
    # Our formats are mostly ASCII. The library's own ranking is for prose, and takes "Zoë, ☠" for Windows-1252.
    text = max(readings, key=_share_in_ascii, default=None)
    if text is None:
        raise TextFileError(f"{path} is not text in UTF-8, UTF-16, UTF-32 or Windows-1252.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
