"""The few shapes that the sheets are drawn with, in millimetres."""

from __future__ import annotations

from html import escape


def text(x: float, y: float, words: str, size: float = 3.4, anchor: str = "start", extra: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" font-size="{size:g}" text-anchor="{anchor}" {extra}>{escape(words)}</text>'


def bold(x: float, y: float, words: str, size: float, anchor: str = "start") -> str:
    return text(x, y, words, size, anchor, 'font-weight="bold"')


def path(moves: str, ink: str = "black", width: float = 0.3) -> str:
    return f'<path d="{moves}" fill="none" stroke="{ink}" stroke-width="{width:g}"/>'


def circle(x: float, y: float, across: float, fill: str = "none") -> str:
    return f'<circle cx="{x:g}" cy="{y:g}" r="{across / 2:g}" fill="{fill}" stroke="black" stroke-width="0.25"/>'


def box(x: float, y: float, width: float, height: float) -> str:
    return path(f"M{x:g} {y:g}h{width:g}v{height:g}h{-width:g}z")


def sheet(title: str, height: int, parts: list[str]) -> str:
    """In millimetres, and small enough for both A4 and Letter."""
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="190mm" height="{height}mm" viewBox="0 0 190 {height}" '
        'font-family="Helvetica, Arial, sans-serif">'
    )
    paper = f'<rect width="190" height="{height}" fill="white"/>'
    return "\n".join([opening, f"<title>{title}</title>", paper, *parts, "</svg>", ""])
