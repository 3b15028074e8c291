"""A Screen as the display's 128x64 pixels."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
import segno
from PIL import Image, ImageDraw, ImageOps

from tabletop.panel.display import font
from tabletop.panel.display.font import ROW
from tabletop.panel.display.layout import (
    BIG_ROWS,
    COLUMN,
    CROP,
    GRID_COLUMNS,
    HEIGHT,
    INDENT,
    ROWS,
    WIDTH,
    Layout,
    lay_out,
    words,
)
from tabletop.panel.output import Closeup, Screen, Spot
from tabletop.rules import note

__all__ = ["HEIGHT", "WIDTH", "paint", "paint_resting"]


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
    left, top = WIDTH - CROP, CROP + 1
    if closeup.crop is not None:
        grey = Image.fromarray(closeup.crop.mean(axis=2).astype(np.uint8))
        grey = ImageOps.crop(grey, min(grey.size) // 8).resize((CROP, CROP), Image.Resampling.LANCZOS)
        # Hard contrast first: dithering a mid grey buries the pips in noise.
        grey = ImageOps.autocontrast(grey, 2).point(lambda level: min(255, max(0, 2 * level - 128)))
        image.paste(grey.convert("1"), (left, 0))

    def place(spot: Spot) -> tuple[int, int]:
        x, y = (min(1.0, max(0.0, share)) for share in spot)
        return left + 2 + round(x * (CROP - 5)), top + 2 + round(y * (HEIGHT - top - 5))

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
    write(screen.corner, layout.room - font.width(screen.corner) - 1, 0, 0)
    if scale := layout.scale:
        left, top = (layout.room - scale * font.width(screen.big)) // 2, row * ROW + 1 - scale
        image.paste(255, (left, top), font.stamp(screen.big, scale))
        row += BIG_ROWS[scale]
    first, page = _body_page(layout, screen, beat)
    for at, text in enumerate(page):
        if first + at < len(screen.grid):
            for middle, cell in zip(GRID_COLUMNS, text.split("\t"), strict=True):
                write(cell, middle and middle - font.width(cell) // 2, row + at)
            if first + at == 0:
                draw.line((0, (row + 1) * ROW + 1, WIDTH, (row + 1) * ROW + 1), fill=255)
        elif screen.chosen is None:
            for column, cell in enumerate(text.split("\t")):
                write(cell, (layout.room - font.width(cell)) // 2 if layout.scale else column * COLUMN, row + at)
        else:
            write(text, INDENT, row + at)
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


def paint_resting(screen: Screen, beat: int) -> Image.Image:
    """A few words that wander over the whole display, since an OLED's pixels wear where they stay lit."""
    text = ("● " if screen.recording else "") + words(note("panel-resting"), screen.language)
    image, across, down = Image.new("1", (WIDTH, HEIGHT)), WIDTH - font.width(text) + 1, HEIGHT - ROW
    image.paste(255, (beat * 37 % across, beat * 23 % down), font.stamp(text))
    return image
