"""The wiring diagram, pin table, faceplate and button card, drawn from the pin map.

`python -m tabletop.panel.printed_sheets FOLDER [SETTINGS]` writes them under FOLDER, for those pins.
"""

from __future__ import annotations

import argparse
from html import escape
from pathlib import Path

from tabletop.panel.logic.presses import DIGITS, label
from tabletop.settings.file import Settings, SettingsError, load_settings
from tabletop.settings.values import RESERVED_PINS

_ODD = "3V3 2 3 4 GND 17 27 22 3V3 10 9 11 GND 0 5 6 13 19 26 GND"
_EVEN = "5V 5V GND 14 15 18 GND 23 24 GND 25 8 7 1 GND 12 GND 16 20 21"
HEADER = dict(enumerate((name for pair in zip(_ODD.split(), _EVEN.split(), strict=True) for name in pair), 1))
"""What is at each position of the 40-pin header."""
PLATE_MM, BUTTON_MM, LED_MM, WINDOW_MM = (180, 120), 12, 5, (26, 15)
_INKS = {"button": "#1a56a8", "led": "#b3261e", "buzzer": "#7a4b00", "i2c": "#17703a"}

CARD = (
    ("Start", "the number of players, then who opens (OK: by chance)"),
    ("Bid", "the face, 1 to 6: it logs the least legal bid"),
    ("Change its quantity", "+ or -"),
    ("Call", "DUDO or CALZA, then the caller's seat"),
    ("", "(dudo takes the blinking seat after three seconds)"),
    ("Put the last bid right", "the call button again; face, + or -; OK"),
    ("Answer for a die", "its face, or OK twice if it is no die"),
    ("Give the count", "+ or - up to the number, then OK"),
    ("Take anything back", "UNDO"),
    ("Play again", "OK after a win"),
    ("Open the menu", "hold OK: new game, rules, reroll, fix a hand,"),
    ("", "leave or join, page, language, sound, power off"),
)
_LIGHTS_CARD = (
    ("One seat lit", "that player is on turn"),
    ("Seats blinking", "who called? Press the seat"),
    ("Two seats lit", "the call is logged: lift the cups"),
    ("LOSE and GAIN blinking", "the camera has a question"),
    ("LOSE or GAIN lit", "the verdict, for the blinking seat"),
    ("PALIFICO lit", "ones are not wild this round"),
)


def _text(x: float, y: float, text: str, size: float = 3.4, anchor: str = "start", extra: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" font-size="{size:g}" text-anchor="{anchor}" {extra}>{escape(text)}</text>'


def _bold(x: float, y: float, text: str, size: float, anchor: str = "start") -> str:
    return _text(x, y, text, size, anchor, 'font-weight="bold"')


def _path(moves: str, ink: str = "black", width: float = 0.3) -> str:
    return f'<path d="{moves}" fill="none" stroke="{ink}" stroke-width="{width:g}"/>'


def _circle(x: float, y: float, across: float, fill: str = "none") -> str:
    return f'<circle cx="{x:g}" cy="{y:g}" r="{across / 2:g}" fill="{fill}" stroke="black" stroke-width="0.25"/>'


def _box(x: float, y: float, width: float, height: float) -> str:
    return _path(f"M{x:g} {y:g}h{width:g}v{height:g}h{-width:g}z")


def _sheet(title: str, height: int, parts: list[str]) -> str:
    """In millimetres, and small enough for both A4 and Letter."""
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="190mm" height="{height}mm" viewBox="0 0 190 {height}" '
        'font-family="Helvetica, Arial, sans-serif">'
    )
    paper = f'<rect width="190" height="{height}" fill="white"/>'
    return "\n".join([opening, f"<title>{title}</title>", paper, *parts, "</svg>", ""])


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


def wiring_diagram(settings: Settings) -> str:
    wired, top, pitch = wires(settings), 26, 8.5
    bottom = top + 19 * pitch
    parts = [_bold(5, 10, "Tabletop wiring", 6), _box(89, top - 4, 12, 19 * pitch + 8)]
    parts.append(_text(5, 16, "The Pi's header from above, with pin 1 at the end nearest the SD card."))
    for position, name in HEADER.items():
        way, y = (-1 if position % 2 else 1), top + (position - 1) // 2 * pitch
        x, anchor = 95 + 3 * way, "end" if way < 0 else "start"
        kind, part = wired.get(position, ("", ""))
        ink = _INKS.get(kind, "black" if position in (39, 34) else "#888")
        parts += [_circle(x, y, 5, "#eee"), _text(x, y + 0.9, str(position), 2.6, "middle")]
        parts.append(_text(x + 5 * way, y - 1, _pin_name(position), 3, anchor, f'fill="{ink}"'))
        if kind:
            parts.append(_path(f"M{x + 2.5 * way:g} {y:g}H{95 + 60 * way}", ink))
            parts.append(_text(95 + 28 * way, y - 1, part, 3.4, anchor, f'fill="{ink}" font-weight="bold"'))
        if kind == "i2c":
            parts.append(_circle(95 + 61 * way, y, 2, ink))
        elif kind:
            place = f"translate({95 + 60 * way} {y:g}) scale({way} 1)"
            parts.append(f'<g transform="{place}">{_path(_symbol(kind), ink)}</g>')
        if (kind and kind != "i2c") or position in (39, 34):
            parts.append(_circle(95 + 86 * way, y, 1, "black"))
        if name == "GND" and position in (39, 34):
            parts.append(_path(f"M{x + 2.5 * way:g} {y:g}H{95 + 86 * way}", width=0.6))
    parts += [_path(f"M{x} {top + pitch:g}V{bottom:g}", width=0.6) for x in (9, 181)]
    notes = (
        "The two thick rails are ground. Each button goes from its pin to ground and needs no resistor.",
        "Each LED goes through 470 ohms or more, long leg towards the Pi; so does the piezo buzzer.",
        "The display takes 3.3 V. Never put 5 V on a GPIO pin.",
    )
    return _sheet("Tabletop wiring", 215, parts + [_text(5, 199 + 5 * at, line) for at, line in enumerate(notes)])


def pin_table(settings: Settings) -> str:
    ends = {"button": "ground", "led": "470 Ω or more, the LED's long leg, then ground", "i2c": "the display"}
    ends["buzzer"] = "470 Ω, the piezo, then ground"
    rows = [f"| {at} | {_pin_name(at)} | {part} | {ends[kind]} |" for at, (kind, part) in wires(settings).items()]
    grounds = ", ".join(str(at) for at, name in HEADER.items() if name == "GND")
    return "\n".join(
        [
            "# Wiring",
            "",
            "![The wiring diagram](../calibration/wiring.svg)",
            "",
            "| Header pin | Name | Part | Wired to |",
            "| --- | --- | --- | --- |",
            *rows,
            "",
            f"Ground is at header pins {grounds}.",
            f"GPIO {', '.join(map(str, RESERVED_PINS))} take no button, LED or buzzer.",
            "Leave SPI, 1-Wire and I2S switched off, since they claim pins that the panel uses.",
            "The large digits share the display's four wires.",
            "",
            "Print the [faceplate](../calibration/faceplate.svg) at 100%,",
            "and the [button card](../calibration/card.svg) at any size.",
            "",
            "This page and the sheets are generated from the pin map by `python -m tabletop.panel.printed_sheets .`",
            "For your own [settings](settings.md), run `python -m tabletop.panel.printed_sheets FOLDER settings.toml`.",
            "",
        ]
    )


def faceplate(settings: Settings) -> str:
    """Round buttons and numerals, since the camera could take square keys or pips for dice."""

    def hole(x: float, y: float, across: float, pin: int | None, name: str = "", size: float = 0) -> list[str]:
        if pin is None:
            return []
        legend = [_bold(x, y + across / 2 + 2.5 + size, name, size, "middle")] if name else []
        cross = _path(f"M{x - 0.6:g} {y:g}h1.2m-0.6 -0.6v1.2", width=0.15)
        gpio = _text(x, y + across / 2 - 0.5 * across / LED_MM, str(pin), 1.4, "middle")
        return [_circle(x, y, across), cross, gpio, *legend]

    parts = [_box(5, 5, *PLATE_MM), _bold(12, 22, "TABLETOP", 7), _text(12, 28, "Hold OK for the menu")]
    if settings.display.controller != "none":
        parts.append(_box(95 - WINDOW_MM[0] / 2, 16, *WINDOW_MM))
    for left, name in ((130, "palifico"), (151, "lose"), (168, "gain")):
        parts += hole(left, 21, LED_MM, settings.leds.get(name), name.upper(), 3.4)
    if settings.buzzer.pin is not None:
        parts.append(_circle(68, 21, 3))
    for at, (digit, other) in enumerate(zip(DIGITS, ("minus", "plus", "dudo", "calza", "undo", "ok"), strict=True)):
        x = 22.5 + 29 * at
        parts += hole(x, 46, LED_MM, settings.leds.get(f"seat{digit}"))
        parts += hole(x, 60, BUTTON_MM, settings.buttons.get(digit), digit, 8)
        name = label(other).replace("-", "−")
        parts += hole(x, 98, BUTTON_MM, settings.buttons.get(other), name, 8 if len(name) == 1 else 5.5)
    scale = "M5 136v3h100v-3" + "".join(f"M{5 + step} 137.5v1.5" for step in range(10, 100, 10))
    notes = (
        f"The plate is {PLATE_MM[0]} x {PLATE_MM[1]} mm. Holes: buttons {BUTTON_MM} mm, LEDs {LED_MM} mm, buzzer 3 mm.",
        f"The {WINDOW_MM[0]} x {WINDOW_MM[1]} mm window suits a 0.96 inch display: measure yours before cutting.",
        "The small number in each hole is its GPIO.",
    )
    parts += [_path(scale), _text(108, 139, "Print at 100%: this is 100 mm.")]
    return _sheet("Tabletop faceplate", 162, parts + [_text(5, 147 + 5 * at, line) for at, line in enumerate(notes)])


def card() -> str:
    parts, y = [_bold(8, 18, "Tabletop: the buttons", 9)], 22.0
    for heading, rows in ((("To", "Press"), CARD), (("Lights", "Meaning"), _LIGHTS_CARD)):
        y += 12
        parts += [_text(8, y, heading[0], 4), _text(68, y, heading[1], 4)]
        for what, how in rows:
            parts += [_path(f"M8 {y + 3:g}H182", "#999")] if what else []
            y += 10 if what else 6
            parts += [_bold(8, y, what, 4.4), _text(68, y, how, 4.4)]
    parts.append(_text(8, y + 16, "A low buzz means that the press was refused. The display says why.", 4.4))
    return _sheet("Tabletop button card", 245, parts)


def sheets(settings: Settings) -> dict[str, str]:
    return {
        "calibration/wiring.svg": wiring_diagram(settings),
        "calibration/faceplate.svg": faceplate(settings),
        "calibration/card.svg": card(),
        "docs/wiring.md": pin_table(settings),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tabletop.panel.printed_sheets", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("settings", type=Path, nargs="?")
    options = parser.parse_args()
    try:
        if options.settings and not options.settings.exists():
            raise SettingsError(f"{options.settings} does not exist.")
        for name, text in sheets(load_settings(options.settings)).items():
            (path := options.folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")
            print(path)
    except (SettingsError, OSError) as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
