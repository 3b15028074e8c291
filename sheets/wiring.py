"""The wiring diagram and the table of pins, drawn from the pin map."""

from __future__ import annotations

from collections.abc import Iterable

from sheets import svg
from tabletop.panel.logic.presses import label
from tabletop.settings.file import Settings
from tabletop.settings.values import RESERVED_PINS

_ODD = "3V3 2 3 4 GND 17 27 22 3V3 10 9 11 GND 0 5 6 13 19 26 GND"
_EVEN = "5V 5V GND 14 15 18 GND 23 24 GND 25 8 7 1 GND 12 GND 16 20 21"
HEADER = dict(enumerate((name for pair in zip(_ODD.split(), _EVEN.split(), strict=True) for name in pair), 1))
"""What is at each position of the 40-pin header."""
_INKS = {"button": "#1a56a8", "led": "#b3261e", "buzzer": "#7a4b00", "i2c": "#17703a"}
DISPLAY_PINS = (
    ("VCC", "pin 1, 3.3 V"),
    ("GND", "pin 9, ground"),
    ("SDA", "pin 3"),
    ("SCL", "pin 5"),
    ("DC, CS", "ground"),
    ("RES", "10 kΩ to VCC, and 1 µF to ground"),
)
"""No GPIO is left to drive RES, so a resistor and a capacitor hold it low while the power comes up."""
DIGITS_PINS = (
    ("+", "pin 2, 5 V"),
    ("IO", "pin 17, 3.3 V"),
    ("−", "pin 6, ground"),
    ("D", "pin 3, beside the display's SDA"),
    ("C", "pin 5, beside the display's SCL"),
)


def wires(settings: Settings) -> dict[int, tuple[str, str]]:
    """The kind and the name of what is wired to each position of the header."""
    parts = {pin: ("button", f"Button {label(key)}") for key, pin in settings.buttons.items()}
    parts |= {pin: ("led", f"LED {name.replace('seat', 'seat ')}") for name, pin in settings.leds.items()}
    if settings.buzzer.pin is not None:
        parts[settings.buzzer.pin] = "buzzer", "Buzzer"
    wired = {at: parts[int(name)] for at, name in HEADER.items() if name.isdecimal() and int(name) in parts}
    if settings.display.controller != "none" or settings.digits.enabled:
        wired |= {at: ("i2c", f"Display {line}") for at, line in ((1, "VCC"), (3, "SDA"), (5, "SCL"), (9, "GND"))}
    return dict(sorted(wired.items()))


def _pin_name(position: int) -> str:
    return f"GPIO {HEADER[position]}" if HEADER[position].isdecimal() else HEADER[position]


def _symbol(kind: str) -> str:
    """A part, drawn rightwards from its wire at the origin to the ground rail 26 mm on."""
    resistor = "M0 0h2m0 -1.2h7v2.4h-7zM9 0h5"
    return {
        "button": "M0 0h9l7 -2.6M16 0H26",
        "led": f"{resistor}m0 -2v4l4 -2zM18 -2v4M18 0H26M16.5 -2.4l1.4 -1.2M18.2 -2.4l1.4 -1.2",
        "buzzer": f"{resistor}m0 -2.2v4.4M15 -1.6h2v3.2h-2zM18 -2.2v4.4M18 0H26",
    }[kind]


def _board(x: float, y: float, title: str, pins: tuple[tuple[str, str], ...]) -> list[str]:
    """A small board, with a wire from each of its pins to the name of where it goes."""
    ink = _INKS["i2c"]
    parts = [svg.bold(x, y, title, 3.6), svg.box(x, y + 2, 16, 5 * len(pins) + 1)]
    for at, (pin, goes_to) in enumerate(pins):
        level = y + 5 + 5 * at
        parts += [svg.text(x + 14.5, level + 1.1, pin, 3.2, "end"), svg.path(f"M{x + 16:g} {level:g}h6", ink)]
        parts.append(svg.text(x + 23.5, level + 1.1, goes_to, 3.2, extra=f'fill="{ink}"'))
    return parts


def wiring_diagram(settings: Settings) -> str:
    wired, top, pitch = wires(settings), 26, 8.5
    bottom = top + 19 * pitch
    parts = [svg.bold(5, 10, "Tabletop wiring", 6), svg.box(89, top - 4, 12, 19 * pitch + 8)]
    parts.append(svg.text(5, 16, "The Pi's header from above, with pin 1 at the end nearest the SD card."))
    for position, name in HEADER.items():
        way, y = (-1 if position % 2 else 1), top + (position - 1) // 2 * pitch
        x, anchor = 95 + 3 * way, "end" if way < 0 else "start"
        kind, part = wired.get(position, ("", ""))
        ink = _INKS.get(kind, "black" if position in (39, 34) else "#888")
        parts += [svg.circle(x, y, 5, "#eee"), svg.text(x, y + 0.9, str(position), 2.6, "middle")]
        parts.append(svg.text(x + 5 * way, y - 1, _pin_name(position), 3, anchor, f'fill="{ink}"'))
        if kind:
            parts.append(svg.path(f"M{x + 2.5 * way:g} {y:g}H{95 + 60 * way}", ink))
            parts.append(svg.text(95 + 28 * way, y - 1, part, 3.4, anchor, f'fill="{ink}" font-weight="bold"'))
        if kind == "i2c":
            parts.append(svg.circle(95 + 61 * way, y, 2, ink))
        elif kind:
            place = f"translate({95 + 60 * way} {y:g}) scale({way} 1)"
            parts.append(f'<g transform="{place}">{svg.path(_symbol(kind), ink)}</g>')
        if (kind and kind != "i2c") or position in (39, 34):
            parts.append(svg.circle(95 + 86 * way, y, 1, "black"))
        if name == "GND" and position in (39, 34):
            parts.append(svg.path(f"M{x + 2.5 * way:g} {y:g}H{95 + 86 * way}", width=0.6))
    parts += [svg.path(f"M{x} {top + pitch:g}V{bottom:g}", width=0.6) for x in (9, 181)]
    parts += _board(5, bottom + 13, "The display (only some have DC, CS and RES)", DISPLAY_PINS)
    parts += _board(105, bottom + 13, "The 1.2-inch digits (optional)", DIGITS_PINS)
    notes = (
        "The two thick rails are ground. Each button goes from its pin to ground and needs no resistor.",
        "Each LED goes through 470 ohms or more, long leg towards the Pi. The piezo takes 470 ohms too.",
        "Only the digits' + pin takes 5 V. Never put 5 V on their IO pin, or on a GPIO pin.",
    )
    parts += [svg.text(5, bottom + 54 + 5 * at, line, 3.3) for at, line in enumerate(notes)]
    return svg.sheet("Tabletop wiring", 255, parts)


_PAGE = """\
# Wiring

Wire the panel with the Pi unplugged. GPIO pins take 3.3 V only.

![The wiring diagram](../calibration/wiring.svg)

## The header

Each button goes from its pin to ground. So do the piezo and each LED, long leg first, through 470 Ω or more.

| Pin and name | Part |
| --- | --- |
{header}

Ground is at pins {grounds}. GPIO {reserved} take no button, LED or buzzer.
Leave SPI, 1-Wire and I2S switched off, because they claim pins that the panel uses.

## The display

| The display's pin | Wired to |
| --- | --- |
{display}

A board with four pins has only the first four of these. Keep its wires under 20 cm.

Most 2.42-inch SSD1309 boards have seven pins and stay dark unless RES is wired. They are often sold set up for SPI, so
move the jumpers on the back to I2C. Their SDA and SCL may be marked DIN and CLK.

## The large digits

The optional digits show the standing bid. Set `digits.enabled = true` in the [settings](settings.md).

| The digits' pin | Wired to |
| --- | --- |
{digits}

The 1.2-inch digits do not light on 3.3 V, so their + pin takes 5 V. Their IO pin sets the voltage of the I2C wires, and
must have 3.3 V. The smaller 0.56-inch digits have no IO pin, and take 3.3 V from pin 17 on their + pin instead.

## Sheets for other pins

This page, the diagram, the [faceplate](../calibration/faceplate.svg) and the [button card](../calibration/card.svg) are
drawn from the pin map by `python -m sheets .` in a checkout. If you have moved pins in your [settings](settings.md),
draw your own with `python -m sheets FOLDER settings.toml`.
"""


def _rows(rows: Iterable[Iterable[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def pin_table(settings: Settings) -> str:
    parts = ((f"{at}, {_pin_name(at)}", part) for at, (kind, part) in wires(settings).items() if kind != "i2c")
    return _PAGE.format(
        header=_rows(parts),
        grounds=", ".join(str(at) for at, name in HEADER.items() if name == "GND"),
        reserved=", ".join(map(str, RESERVED_PINS)),
        display=_rows(DISPLAY_PINS),
        digits=_rows(DIGITS_PINS),
    )
