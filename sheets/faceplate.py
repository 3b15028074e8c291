"""The faceplate, to scale: a template to drill the lid through, and its legend afterwards."""

from __future__ import annotations

import math

from sheets import svg
from tabletop.panel.logic.presses import DIGITS, label
from tabletop.settings.file import Settings

PLATE_MM, BUTTON_MM, LED_MM = (180, 120), 12, 5
DISPLAY_INCHES = (2.42, 1.3, 0.96)
"""The recommended display first."""
_WINDOW_MIDDLE, _WINDOW_MARGIN_MM = (95, 29), 1
_SECOND_ROW = ("minus", "plus", "dudo", "calza", "undo", "ok")


def window_mm(inches: float) -> tuple[int, int]:
    """A display is sold by the diagonal of its pixels, which are twice as many across as down."""
    down = inches * 25.4 / math.sqrt(5)
    return math.ceil(2 * down + 2 * _WINDOW_MARGIN_MM), math.ceil(down + 2 * _WINDOW_MARGIN_MM)


def _hole(x: float, y: float, across: float, pin: int | None, name: str = "", size: float = 0) -> list[str]:
    if pin is None:
        return []
    legend = [svg.bold(x, y + across / 2 + 2.5 + size, name, size, "middle")] if name else []
    cross = svg.path(f"M{x - 0.6:g} {y:g}h1.2m-0.6 -0.6v1.2", width=0.15)
    gpio = svg.text(x, y + across / 2 - 0.5 * across / LED_MM, str(pin), 1.4, "middle")
    return [svg.circle(x, y, across), cross, gpio, *legend]


def _windows() -> list[str]:
    """The smaller ones lie inside the largest, so that cutting it leaves no line."""
    parts, (x, y) = [], _WINDOW_MIDDLE
    for inches in DISPLAY_INCHES:
        width, height = window_mm(inches)
        parts.append(svg.box(x - width / 2, y - height / 2, width, height))
        parts.append(svg.text(x, y - height / 2 + 1.7, f"{inches} inch: {width} x {height} mm", 1.6, "middle"))
    return parts


def faceplate(settings: Settings) -> str:
    """Round buttons and numerals, since the camera could take square keys or pips for dice."""
    parts = [svg.box(5, 5, *PLATE_MM), svg.bold(12, 27, "TABLETOP", 7), svg.text(12, 33, "Hold OK for the menu")]
    if settings.display.controller != "none":
        parts += _windows()
    for left, name in ((140, "palifico"), (159, "lose"), (174, "gain")):
        parts += _hole(left, 25, LED_MM, settings.leds.get(name), name.upper(), 3.4)
    for at, (digit, other) in enumerate(zip(DIGITS, _SECOND_ROW, strict=True)):
        x, name = 22.5 + 29 * at, label(other).replace("-", "−")
        parts += _hole(x, 57, LED_MM, settings.leds.get(f"seat{digit}"))
        parts += _hole(x, 70, BUTTON_MM, settings.buttons.get(digit), digit, 7)
        parts += _hole(x, 100, BUTTON_MM, settings.buttons.get(other), name, 7 if len(name) == 1 else 5.5)
        if other == "undo" and other in settings.buttons:
            parts.append(svg.text(x, 119, "DESHACER", 3.4, "middle"))
    scale = "M5 136v3h100v-3" + "".join(f"M{5 + step} 137.5v1.5" for step in range(10, 100, 10))
    notes = (
        f"The plate is {PLATE_MM[0]} x {PLATE_MM[1]} mm. Drill {BUTTON_MM} mm for buttons and {LED_MM} mm for LEDs.",
        "Cut the one window that suits your display, after laying the display on it to check.",
        "The small number in each hole is its GPIO. The buzzer sits behind a vent, and has no hole in the lid.",
    )
    parts += [svg.path(scale), svg.text(108, 139, "Print at 100%: this is 100 mm.")]
    parts += [svg.text(5, 147 + 5 * at, line) for at, line in enumerate(notes)]
    return svg.sheet("Tabletop faceplate", 162, parts)
