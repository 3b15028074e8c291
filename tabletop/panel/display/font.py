"""Text for a 128x64 display: luma's 5x7 letters, set proportionally, with accents put on them.

Pillow's own fonts are worse here: its scalable one has no accented letters, and its bitmap one is a sixth wider and
stops at Latin-1. Scalable fonts also run their letters together at nine pixels with no grey.

A glyph is its columns, each a bit mask whose bit 0 is the top of a row. Letters start two pixels down.
"""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii
from luma.core.legacy.font import LCD_FONT
from PIL import Image

ROW = 9
Glyph = tuple[int, ...]

_ACCENTS: dict[str, Glyph] = {
    "\u0300": (1, 2, 0),  # grave
    "\u0301": (0, 2, 1),  # acute
    "\u0302": (2, 1, 2),  # circumflex
    "\u0303": (2, 1, 1, 2, 1),  # tilde
    "\u0308": (1, 0, 1),  # diaeresis
    "\u030a": (3, 1, 3),  # ring
    "\u030c": (1, 2, 1),  # caron
}
_CEDILLA = "\u0327"
_OWN: dict[str, Glyph] = {
    " ": (0, 0),
    "\u00a0": (0, 0),
    "0": (0xF8, 0x104, 0x104, 0x104, 0xF8),  # no slash, which reads as an 8 from across the table
    "g": (0x60, 0x290, 0x290, 0x290, 0x1F0),  # luma's tails stop at the line, so its g is a 9
    "p": (0x3F0, 0x110, 0x110, 0x110, 0xE0),
    "q": (0xE0, 0x110, 0x110, 0x110, 0x3F0),
    "y": (0x70, 0x280, 0x280, 0x280, 0x1F0),
    "×": (0x88, 0x50, 0x20, 0x50, 0x88),
    "…": (0x100, 0, 0x100, 0, 0x100),
    "·": (0x20,),
    "●": (0x70, 0xF8, 0xF8, 0xF8, 0x70),
    "⚀": (0x1FC, 0x104, 0x104, 0x124, 0x104, 0x104, 0x1FC),
    ".": (0x100,),
    ",": (0x200, 0x180),
    ":": (0x110,),
    "'": (0x0C,),
    "¡": (0x3E8,),
    "¿": (0xC0, 0x120, 0x114, 0x100, 0x80),
}


def _plain(letter: str) -> Glyph:
    if letter in _OWN:
        return _OWN[letter]
    columns = [column << 2 for column in LCD_FONT[ord(letter)]]
    inked = [at for at, column in enumerate(columns) if column]
    return tuple(columns[inked[0] : inked[-1] + 1]) if inked else ()


def _accented(letter: str, accent: str) -> Glyph:
    columns = list(_plain(letter))
    if accent == _CEDILLA:
        columns[len(columns) // 2] |= 0x200
        return tuple(columns)
    small = letter in "aceinorsuyz"
    if small:
        columns = [column & ~0xF for column in columns]  # the dot of an i
    mark = _ACCENTS[accent][: len(columns)]
    for at, column in enumerate(mark, (len(columns) - len(mark)) // 2):
        columns[at] |= column << small
    return tuple(columns)


def has_glyph(letter: str) -> bool:
    """Whether a letter is drawn as itself, and not spelt in plain Latin letters."""
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if marks:
        return base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in (*_ACCENTS, _CEDILLA)
    return letter in _OWN or " " < letter <= "~"


@lru_cache(512)
def _spelling(letter: str) -> str:
    if has_glyph(letter):
        return letter
    plain = anyascii(letter)
    is_emoji = len(plain) > 2 and plain[0] == plain[-1] == ":"
    return "*" if is_emoji else "".join(filter(has_glyph, plain))[:6]


def spelt(text: str) -> str:
    """The letters that are drawn for a text. They always run left to right, and marks of direction have none."""
    return "".join(map(_spelling, text))


@lru_cache(512)
def _glyph(letter: str) -> Glyph:
    """With the gap that follows it."""
    if not has_glyph(letter):
        return tuple(column for plain in _spelling(letter) for column in _glyph(plain))
    base, *marks = list(unicodedata.normalize("NFD", letter))
    return (*(_accented(base, marks[0]) if marks else _plain(base)), 0)


def width(text: str) -> int:
    return max(0, sum(len(_glyph(letter)) for letter in text) - 1)


def clip(text: str, room: int) -> str:
    if width(text) <= room:
        return text
    while text and width(f"{text}…") > room:
        text = text[:-1]
    return f"{text}…"


def wrap(text: str, room: int, corner: int = 0) -> list[str]:
    """Break at spaces, but not at no-break ones unless a word is too wide: then at its punctuation, or anywhere.

    The first row is shorter by `corner`.
    """
    rows = [""]
    for word in filter(None, text.split(" ")):
        pieces = [word] if width(word) <= room else re.findall(r"[^.:\u00a0-]+[.:\u00a0-]*|.", word)
        for at, piece in enumerate(bit for part in pieces for bit in ([part] if width(part) <= room else part)):
            longer = f"{rows[-1]} {piece}" if rows[-1] and not at else rows[-1] + piece
            if width(longer.rstrip()) <= room - corner * (len(rows) == 1):
                rows[-1] = longer
            else:
                rows.append(piece)
    return [row.rstrip() for row in rows]


@lru_cache(128)
def stamp(text: str, scale: int = 1) -> Image.Image:
    """The text's pixels, as a mask one row and a descender high."""
    columns = [column for letter in text for column in _glyph(letter)] or [0]
    rows = bytes(255 * (column >> y & 1) for y in range(ROW + 1) for column in columns)
    image = Image.frombytes("L", (len(columns), ROW + 1), rows)
    return image.resize((image.width * scale, image.height * scale), Image.Resampling.NEAREST)
