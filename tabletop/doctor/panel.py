"""The panel's devices, and a walk through each button and LED."""

from __future__ import annotations

import queue
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from typing import Any, TypeVar

from PIL import Image, ImageDraw

from tabletop.doctor.finding import Finding, Owner, join_group
from tabletop.panel.devices.board import Board
from tabletop.panel.devices.i2c import FAULTS, BusOffError, Digits, Display, Frame, Output, fault_cause
from tabletop.panel.devices.keypad import Keypad
from tabletop.panel.devices.pins import PinsError
from tabletop.panel.display.paint import HEIGHT, WIDTH
from tabletop.panel.logic.presses import DIGITS, PAD_DIGITS, Edge, label
from tabletop.rules import Note
from tabletop.settings.file import DigitsSettings, DisplaySettings, KeypadSettings, Settings
from tabletop.text import say

T = TypeVar("T")

PRESS_WAIT_S = 15.0
_GIVE_UP_AFTER = 3
_BEEP_HZ, _BEEP_S = 2093, 0.4
PAD_LABELS = {digit: digit for digit in (*DIGITS, *PAD_DIGITS)}
PAD_LABELS |= {"minus": "-", "plus": "+", "dudo": "/", "calza": "*", "ok": "Enter"}
_DARK_DISPLAY = "A display with a RES pin needs its reset wired as docs/wiring.md shows."
_DARK_DIGITS = "The 1.2-inch digits need 5 V on their + pin and 3.3 V on IO, as docs/wiring.md shows."


def _drained(edges: queue.SimpleQueue[Edge]) -> list[Edge]:
    return [edges.get() for _ in range(edges.qsize())]


def next_press(edges: queue.SimpleQueue[Edge]) -> list[str]:
    """The keys that went down until the first of them came up: more than one means a short circuit."""
    pressed: list[str] = []
    deadline = time.monotonic() + PRESS_WAIT_S
    try:
        while True:
            edge = edges.get(timeout=max(0, deadline - time.monotonic()))
            if edge.contact == "up" and edge.key in pressed:
                return pressed
            if edge.contact == "down" and edge.key not in pressed:
                pressed.append(edge.key)
    except queue.Empty:
        return pressed


def _presses(names: Mapping[str, str], edges: queue.SimpleQueue[Edge], owner: Owner) -> Iterator[tuple[str, list[str]]]:
    """Asks for each key by its name, and gives what came instead. Ends early if nothing at all answers."""
    heard = False
    for asked, (key, name) in enumerate(names.items(), 1):
        _drained(edges)
        owner.tell(f"Press {name}")
        pressed = next_press(edges)
        heard |= bool(pressed)
        if pressed != [key]:
            yield key, pressed
        if asked == _GIVE_UP_AFTER and not heard:
            owner.tell("None answers, so the rest are passed over.")
            return


def _walk_buttons(buttons: Mapping[str, int], edges: queue.SimpleQueue[Edge], owner: Owner) -> Iterator[Finding]:
    for key, pressed in _presses({key: label(key) for key in buttons}, edges, owner):
        name, wire = f"Button {label(key)}", f"GPIO {buttons[key]}"
        others = " and ".join(label(other) for other in pressed if other != key)
        if not pressed:
            yield Finding("pins", "fail", f"{name} does nothing.", f"Check its wires to {wire} and to ground.")
        elif key in pressed:
            yield Finding("pins", "fail", f"{name} also presses {others}.", "Look for a bridge between their wires.")
        else:
            remedy = f"Move its wire to {wire}, or set buttons.{key} = {buttons.get(pressed[0])} in the settings."
            yield Finding("pins", "fail", f"{name} acts as {others}.", remedy)


def beep(board: Board) -> None:
    board.sound(_BEEP_HZ)
    time.sleep(_BEEP_S)
    board.sound(0)


def _walk_outputs(board: Board, settings: Settings, owner: Owner) -> Iterator[Finding]:
    for name, pin in settings.leds.items():
        board.light([name])
        if f"leds.{name}" not in board.broken and not owner.confirm(f"Is the {name} LED lit, and no other?"):
            remedy = f"Its long leg goes through the resistor to GPIO {pin}, and its short leg to ground."
            yield Finding("pins", "fail", f"The {name} LED is wrong.", remedy)
    board.light([])
    if settings.buzzer.pin is not None and "buzzer.pin" not in board.broken:
        beep(board)
        if not owner.confirm("Did the buzzer beep?"):
            remedy = f"Check its wires to GPIO {settings.buzzer.pin} and to ground, and buzzer.type in the settings."
            yield Finding("pins", "fail", "The buzzer is silent.", remedy)


def _or_else(findings: Iterable[Finding], good: Finding) -> Iterator[Finding]:
    found = False
    for finding in findings:
        found = True
        yield finding
    if not found:
        yield good


def _pin_faults(settings: Settings, factory: Any, owner: Owner | None) -> Iterator[Finding]:
    edges: queue.SimpleQueue[Edge] = queue.SimpleQueue()
    with closing(Board(settings, factory, edges.put)) as board:
        stuck = [edge.key for edge in _drained(edges) if edge.contact == "jammed"]
        for key in stuck:
            remedy = f"Free it, or look for a short from GPIO {settings.buttons[key]} to ground."
            yield Finding("pins", "fail", f"Button {label(key)} is held down.", remedy)
        if owner:
            free = {
                k: pin for k, pin in settings.buttons.items() if k not in stuck and f"buttons.{k}" not in board.broken
            }
            yield from _walk_buttons(free, edges, owner)
            yield from _walk_outputs(board, settings, owner)
        for part, cause in board.broken.items():
            remedy = "Switch off SPI, 1-Wire and I2S sound in raspi-config or config.txt, or choose another pin."
            yield Finding("pins", "fail", f"{part} cannot be used: {cause}.", remedy)


def uses_pins(settings: Settings) -> bool:
    return bool(settings.buttons or settings.leds or settings.buzzer.pin is not None)


def pins(settings: Settings, make_factory: Callable[[], Any], owner: Owner | None) -> Iterator[Finding]:
    if not uses_pins(settings):
        yield Finding("pins", "skip", "No button, LED or buzzer is fitted.")
        return
    try:
        factory = make_factory()
    except PinsError as error:
        yield Finding("pins", "fail", f"The header cannot be used: {error}.", join_group("gpio"))
        return
    parts = f"{len(settings.buttons)} buttons and {len(settings.leds)} LEDs"
    said = f"{parts} work." if owner else f"The pins of {parts} are free. To try each one: tabletop doctor --walk"
    yield from _or_else(_pin_faults(settings, factory, owner), Finding("pins", "ok", said))


def _bus_fault(part: str, error: Exception, bus: int, wiring: str) -> Finding:
    if isinstance(error, PermissionError):
        remedy = join_group("i2c")
    elif isinstance(error, BusOffError):
        remedy = "Run: sudo raspi-config nonint do_i2c 0, and reboot."
    else:
        remedy = f"{wiring} Check its wires, and {part}.address in the settings against: i2cdetect -y {bus}"
    return Finding(part, "fail", f"It cannot be used: {say(fault_cause(error))}.", remedy)


def _test_card() -> Image.Image:
    """The wrong controller shifts the picture, which cuts off one side of the frame."""
    card = Image.new("1", (WIDTH, HEIGHT))
    draw = ImageDraw.Draw(card)
    draw.rectangle((0, 0, WIDTH - 1, HEIGHT - 1), outline=255)
    draw.text((WIDTH // 2 - 26, HEIGHT // 2 - 6), "TABLETOP", fill=255)
    return card


def _is_seen(part: Output[T], value: T, question: str, owner: Owner | None) -> bool:
    """Shows `value`, asks the owner if one is there, and closes the part. Raises one of FAULTS."""
    with closing(part):
        part.show(value)
        return not owner or owner.confirm(question)


def display(settings: DisplaySettings, owner: Owner | None) -> Iterator[Finding]:
    if settings.controller == "none":
        yield Finding("display", "skip", "None is fitted.")
        return
    question = "Does the display show TABLETOP upright, in a whole frame?"
    try:
        right = _is_seen(Display(settings), Frame(_test_card()), question, owner)
    except FAULTS as error:
        yield _bus_fault("display", error, settings.bus, _DARK_DISPLAY)
        return
    if right:
        yield Finding("display", "ok", f"An {settings.controller} answers at {settings.address:#x}.")
    else:
        remedy = f"{_DARK_DISPLAY} If it is lit but wrong, try another display.controller or display.upside_down."
        yield Finding("display", "fail", "It is dark, or its picture is wrong.", remedy)


def digits(settings: DigitsSettings, owner: Owner | None) -> Iterator[Finding]:
    if not settings.enabled:
        return
    try:
        right = _is_seen(Digits(settings), "8888", "Do the large digits show 8888?", owner)
    except FAULTS as error:
        yield _bus_fault("digits", error, settings.bus, _DARK_DIGITS)
        return
    if right:
        yield Finding("digits", "ok", f"They answer at {settings.address:#x}.")
    else:
        yield Finding("digits", "fail", "Segments are dark.", f"{_DARK_DIGITS} Check their solder joints too.")


def keypad(settings: KeypadSettings, owner: Owner | None) -> Iterator[Finding]:
    if not settings.enabled:
        return
    edges: queue.SimpleQueue[Edge] = queue.SimpleQueue()
    troubles: list[Note | None] = []
    with closing(Keypad(settings.device, edges.put, troubles.append)):
        if troubles and (why := troubles[0]):
            remedies = {"keypad-forbidden": join_group("input"), "library-missing": "Run the installer again."}
            remedy = remedies.get(why.key, "Plug it in, and check keypad.device.")
            yield Finding("keypad", "fail", f"There is no number pad: {say(why)}.", remedy)
            return
        names = {key: f"{printed} on the number pad" for key, printed in PAD_LABELS.items()}
        faults = (
            Finding("keypad", "fail", f"{names[key]} does not work.", "Check keypad.device, or try another pad.")
            for key, _ in (_presses(names, edges, owner) if owner else ())
        )
        yield from _or_else(faults, Finding("keypad", "ok", "Every key works." if owner else "Connected."))
