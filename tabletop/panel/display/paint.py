"""A Screen as the display's 128x64 pixels. Long names give way first, and text that is still too long takes turns."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import segno
from PIL import Image, ImageDraw, ImageOps

from tabletop.panel.display import font
from tabletop.panel.display.font import ROW
from tabletop.panel.output import Closeup, Screen, Spot
from tabletop.rules import Note
from tabletop.text import Language, say

WIDTH, HEIGHT = 128, 64
ROWS = HEIGHT // ROW
_CROP = 40
_NAME_LENGTHS = (24, 16, 12, 9, 6)
_BIG_ROWS = {3: 3, 2: 2, 0: 0}
"""The rows that large figures take, by their scale."""


def words(line: Note, language: Language) -> str:
    """A "panel-run" is several notes set as one paragraph."""
    parts = dict(line.details)["parts"] if line.key == "panel-run" else None
    return " ".join(words(part, language) for part in parts) if isinstance(parts, tuple) else say(line, language)


@dataclass(frozen=True)
class Layout:
    room: int
    """The width left for text."""
    head: list[str]
    scale: int
    body: list[str]
    foot: list[str]

    @property
    def body_rows(self) -> int:
        return ROWS - len(self.head) - _BIG_ROWS[self.scale] - bool(self.foot)

    @property
    def fits(self) -> bool:
        return len(self.body) <= self.body_rows


def _cut(name: str, most: int, names: tuple[str, ...]) -> str:
    if len(name) <= most + 1:
        return name
    first = name.split()[0]
    if len(first) <= most and not any(other.startswith(first) for other in names if other != name):
        return first
    # The last letter stays: it is all that tells "Player 1" from "Player 2".
    return f"{name[: most - 2].rstrip()}…{name[-1]}"


def _shortened(text: str, names: tuple[str, ...], most: int) -> str:
    """With names cut to about `most` letters, and the short ones kept on one row."""

    def cut(found: re.Match[str]) -> str:
        name = _cut(found[0], most, names)
        return name.replace(" ", "\u00a0") if len(name) <= 12 else name

    return re.sub("|".join(map(re.escape, sorted(names, key=len, reverse=True))), cut, text) if names else text


def _head(screen: Screen, room: int) -> list[str]:
    text, most_rows = words(screen.head, screen.language), 2 if room == WIDTH else 3
    for length in _NAME_LENGTHS:
        if len(rows := font.wrap(_shortened(text, screen.names, length), room - 2)) <= most_rows:
            break
    return rows[: ROWS - 3]


@lru_cache(8)
def lay_out(screen: Screen) -> Layout:
    room = WIDTH - (HEIGHT + 1 if screen.qr else _CROP + 2 if screen.closeup else 0)
    head = _head(screen, room)

    def rows(notes: tuple[Note, ...], length: int) -> list[str]:
        texts = (_shortened(words(line, screen.language), screen.names, length) for line in notes)
        return [row for text in texts for row in font.wrap(text, room)]

    if screen.chosen is not None:
        return Layout(room, head, 0, [font.clip(words(line, screen.language), room - 8) for line in screen.lines], [])
    notices = rows(screen.notices, 12)
    foot = notices + rows(screen.foot, 12)
    tries = [(scale, length, foot) for scale in (_BIG_ROWS if screen.big else (0,)) for length in _NAME_LENGTHS[:-1]]
    for scale, length, last_row in [*tries, *((0, length, notices) for length in _NAME_LENGTHS)]:
        if (layout := Layout(room, head, scale, rows(screen.lines, length), last_row)).fits:
            break
    return layout


@lru_cache(2)
def _qr(link: str) -> Image.Image:
    """Dark on light, as large as fits."""
    modules = np.array(segno.make_qr(link, error="l").matrix, dtype=np.uint8)
    scale = max(1, (HEIGHT - 4) // len(modules))
    code = Image.fromarray(np.kron(255 - 255 * modules, np.ones((scale, scale), np.uint8)))
    square = Image.new("L", (HEIGHT, HEIGHT), 255)
    square.paste(code, ((HEIGHT - code.width) // 2,) * 2)
    return square


def _paint_closeup(image: Image.Image, closeup: Closeup) -> None:
    left, top = WIDTH - _CROP, _CROP + 1
    if closeup.crop is not None:
        grey = Image.fromarray(closeup.crop.mean(axis=2).astype(np.uint8))
        grey = ImageOps.crop(grey, min(grey.size) // 8).resize((_CROP, _CROP), Image.Resampling.LANCZOS)
        # Hard contrast first: dithering a mid grey buries the pips in noise.
        grey = ImageOps.autocontrast(grey, 2).point(lambda level: min(255, max(0, 2 * level - 128)))
        image.paste(grey.convert("1"), (left, 0))

    def place(spot: Spot) -> tuple[int, int]:
        x, y = (min(1.0, max(0.0, share)) for share in spot)
        return left + 2 + round(x * (_CROP - 5)), top + 2 + round(y * (HEIGHT - top - 5))

    draw = ImageDraw.Draw(image)
    draw.rectangle((left, top, WIDTH - 1, HEIGHT - 1), outline=255)
    draw.point([place(spot) for spot in closeup.others], fill=255)
    x, y = place(closeup.spot)
    draw.ellipse((x - 3, y - 3, x + 3, y + 3), fill=0, outline=255)
    draw.point((x, y), fill=255)


def _body_page(layout: Layout, screen: Screen, beat: int) -> tuple[int, list[str]]:
    """The rows on show, and the index of the first."""
    rows = layout.body_rows
    if screen.chosen is None:
        first = beat % max(1, math.ceil(len(layout.body) / rows)) * rows
    else:
        first = max(0, min(screen.chosen - rows + 2, len(layout.body) - rows))
    return first, layout.body[first : first + rows]


def paint(screen: Screen, beat: int = 0) -> Image.Image:
    layout, image = lay_out(screen), Image.new("1", (WIDTH, HEIGHT))
    draw = ImageDraw.Draw(image)

    def write(text: str, x: int, row: int, ink: int = 255) -> None:
        image.paste(ink, (x, row * ROW), font.stamp(text))

    row = len(layout.head)
    draw.rectangle((0, 0, layout.room - 1, row * ROW), fill=255)
    for at, text in enumerate(layout.head):
        write(text, 1, at, 0)
    if scale := layout.scale:
        left, top = (layout.room - scale * font.width(screen.big)) // 2, row * ROW + 1 - scale
        image.paste(255, (left, top), font.stamp(screen.big, scale))
        row += _BIG_ROWS[scale]
    first, page = _body_page(layout, screen, beat)
    for at, text in enumerate(page):
        if screen.chosen is None:
            write(text, (layout.room - font.width(text)) // 2 if layout.scale else 0, row + at)
        else:
            write(text, 8, row + at)
            write(">" if first + at == screen.chosen else "", 1, row + at)
    if first + len(page) < len(layout.body):
        x, y = layout.room - 3, (row + len(page)) * ROW
        draw.polygon([(x - 2, y - 2), (x + 2, y - 2), (x, y)], fill=255)
    if layout.foot:
        if len(page) < layout.body_rows:
            draw.point([(x, (ROWS - 1) * ROW - 1) for x in range(0, layout.room, 3)], fill=255)
        write(layout.foot[beat % len(layout.foot)], 0, ROWS - 1)
    if screen.qr:
        image.paste(_qr(screen.qr), (WIDTH - HEIGHT, 0))
    elif screen.closeup:
        _paint_closeup(image, screen.closeup)
    return image
