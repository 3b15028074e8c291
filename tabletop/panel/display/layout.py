"""A Screen as rows of text. Long names give way first, and text that is still too long takes turns."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from tabletop.panel.display import font
from tabletop.panel.display.names import NAME_LENGTHS, shortened
from tabletop.panel.output import Screen
from tabletop.rules import Note
from tabletop.text import Wording, say

WIDTH, HEIGHT = 128, 64
ROWS = HEIGHT // font.ROW
CROP = 40
"""The side of a die's close picture."""
INDENT, COLUMN = 8, 66
"""Where a list's lines start, and where the second column of cells does."""
GRID_COLUMNS = (0, *range(42, WIDTH, 15))
"""Where a grid's label starts, and the middle of each figure."""
BIG_ROWS = {3: 3, 2: 2, 0: 0}
"""The rows that large figures take, by their scale."""


def words(line: Note, language: Wording) -> str:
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
    """A tab starts the next column."""
    foot: list[str]

    @property
    def body_rows(self) -> int:
        return ROWS - len(self.head) - BIG_ROWS[self.scale] - bool(self.foot)

    @property
    def fits(self) -> bool:
        return len(self.body) <= self.body_rows


def _wrapped(line: Note, screen: Screen, length: int, room: int, corner: int = 0) -> list[str]:
    return font.wrap(font.spelt(shortened(words(line, screen.language), screen.names, length)), room, corner)


def _fitted(line: Note, screen: Screen, room: int, most_rows: int, corner: int = 0) -> list[str]:
    """With names as long as leave it within `most_rows`."""
    for length in NAME_LENGTHS:
        if len(rows := _wrapped(line, screen, length, room, corner)) <= most_rows:
            break
    return rows


def _one_row(line: Note, screen: Screen, room: int) -> str:
    return font.clip(" ".join(_fitted(line, screen, room, 1)), room)


def _columns(screen: Screen, room: int) -> list[str]:
    """Cells run down the first column and then the second. A few have a row each."""
    if len(screen.cells) <= 3:
        return [_one_row(cell, screen, room) for cell in screen.cells]
    cells = [_one_row(cell, screen, WIDTH - COLUMN) for cell in screen.cells]
    depth = (len(cells) + 1) // 2
    return ["\t".join(cells[row::depth]) for row in range(depth)]


@lru_cache(8)
def lay_out(screen: Screen) -> Layout:
    room = WIDTH - (HEIGHT + 1 if screen.qr else CROP + 2 if screen.closeup else 0)
    grid = ["\t".join((words(label, screen.language), *figures)) for label, figures in screen.grid]
    cells = [*grid, *_columns(screen, room)]
    head_rows = 3 if room < WIDTH else min(2, ROWS - 1 - len(cells))
    corner = font.width(f"{screen.corner} ") if screen.corner else 0
    head = _fitted(screen.head, screen, room - 2, head_rows, corner)[: ROWS - 3]

    def rows(notes: tuple[Note, ...], length: int) -> list[str]:
        return [row for line in notes for row in _wrapped(line, screen, length, room)]

    notices = [row for notice in screen.notices for row in _fitted(notice, screen, room, 2)]
    foot = notices + [row for hint in screen.foot for row in _fitted(hint, screen, room, 1)]
    if screen.chosen is not None:
        return Layout(room, head, 0, [_one_row(line, screen, room - INDENT - 6) for line in screen.lines], foot)
    tries = [(scale, length, foot) for scale in (BIG_ROWS if screen.big else (0,)) for length in NAME_LENGTHS[:4]]
    for scale, length, last_row in [*tries, *((0, length, notices) for length in NAME_LENGTHS)]:
        if (layout := Layout(room, head, scale, cells + rows(screen.lines, length), last_row)).fits:
            break
    return layout
