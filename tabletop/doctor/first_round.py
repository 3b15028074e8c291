"""A guided first round, with the buttons, lights, camera and voice working together on the owner's own dice.

The dice are set out as the guide says, so it knows the truth and never has to tell what the camera read.
"""

from __future__ import annotations

import queue
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from typing import Any

from tabletop.calibration.file import Calibration
from tabletop.calibration.mounting import too_low
from tabletop.camera.base import Camera, CameraError, Tuning
from tabletop.doctor.camera import TOO_LOW, camera_fault
from tabletop.doctor.finding import Finding, Owner
from tabletop.doctor.panel import PAD_LABELS, beep, next_press
from tabletop.panel.devices.board import Board
from tabletop.panel.devices.keypad import Keypad
from tabletop.panel.logic.presses import Edge, label
from tabletop.reveal.layout import Drift
from tabletop.rules import note
from tabletop.settings.file import Settings
from tabletop.text import say
from tabletop.vision.die import Die
from tabletop.vision.reader import Reader
from tabletop.voice import SpeechError, say_test_line

PART = "first round"
HANDS = ((1, 2, 3, 4, 5), (2, 3, 4, 5, 6))
LIFT_WAIT_S = 20.0
_SET_OUT = Counter(face for hand in HANDS for face in hand)
_AIM = "Aim and calibrate the camera: choose Set up the camera on the page, or run tabletop calibrate."


def _pictured_face(dice: list[Die]) -> int | None:
    """The one face that was set out and is not there in pips, if as many dice show a picture."""
    missing = _SET_OUT - Counter(die.face for die in dice if not die.emblem)
    return next(iter(missing)) if len(missing) == 1 and missing.total() == sum(die.emblem for die in dice) else None


def _as_set_out(dice: list[Die]) -> bool:
    in_pips = Counter(die.face for die in dice if not die.emblem)
    return len(dice) == _SET_OUT.total() and (in_pips == _SET_OUT or _pictured_face(dice) is not None)


def _watch(camera: Camera, calibration: Calibration) -> list[Die]:
    """The dice as soon as they are surely the ones set out, or else the best look at them."""
    reader, best = Reader(), list[Die]()
    deadline = time.monotonic() + LIFT_WAIT_S
    while True:
        picture = camera.capture()
        layout = (calibration if calibration.fits(picture) else Calibration()).layout
        drift = layout.drift(picture, Drift())
        dice = [die for die in reader.read(picture, layout.die_px) if layout.admits(die, picture.shape, drift)]
        best = max(dice, best, key=lambda look: (_as_set_out(look), len(look)))
        if (_as_set_out(dice) and all(die.sure for die in dice)) or time.monotonic() > deadline:
            return best


def _reading(dice: list[Die], emblem: int | None) -> Finding:
    if too_low(dice):
        return Finding(PART, "warn" if _as_set_out(dice) else "fail", *TOO_LOW)
    if len(dice) != _SET_OUT.total():
        remedy = f"Take other dice away, and keep these in the play area and out of the discard zone. {_AIM}"
        return Finding(PART, "fail", f"The camera saw {len(dice)} dice, not {_SET_OUT.total()}.", remedy)
    if not _as_set_out(dice):
        return Finding(PART, "fail", "The camera read other faces.", f"Check how the dice lie. {_AIM}")
    if (pictured := _pictured_face(dice)) and emblem not in (None, pictured):
        said = f"The picture on these dice stands for {pictured}, but the calibration counts it as {emblem}."
        return Finding(PART, "fail", said, "Run: tabletop calibrate --emblem auto")
    if not all(die.sure for die in dice):
        return Finding(PART, "warn", "The camera read the dice rightly, but would have asked about some.", _AIM)
    return Finding(PART, "ok", "The camera read all ten dice rightly. The box is ready for a game.")


class _Panel:
    """Whichever of the header's panel and the number pad this box has, which may be neither."""

    def __init__(
        self, settings: Settings, make_factory: Callable[[], Any] | None, owner: Owner, held: ExitStack
    ) -> None:
        self._settings, self._owner = settings, owner
        self._edges: queue.SimpleQueue[Edge] = queue.SimpleQueue()
        self._board = None
        if make_factory:
            self._board = held.enter_context(closing(Board(settings, make_factory(), self._edges.put)))
        if settings.keypad.enabled:
            held.enter_context(closing(Keypad(settings.keypad.device, self._edges.put, lambda cause: None)))

    def light(self, *names: str) -> list[str]:
        """Those of them that are fitted."""
        if self._board is None:
            return []
        self._board.light(names)
        return [name for name in names if name in self._settings.leds]

    def log(self, move: str, key: str) -> bool:
        """Whether the key that logs this move was pressed, where there is one to press."""
        names = [label(key)] if self._board and key in self._settings.buttons else []
        if self._settings.keypad.enabled:
            names.append(f"{PAD_LABELS[key]} on the number pad")
        self._owner.tell(f"{move} Press {', or '.join(names)}" if names else move)
        pressed = not names or next_press(self._edges) == [key]
        if pressed and self._board:
            beep(self._board)
        return pressed


def _verdict(settings: Settings, panel: _Panel, owner: Owner, voiced: bool) -> Iterator[Finding]:
    verdict, lit = note("first-round-verdict"), panel.light("seat2", "lose")
    owner.tell(say(verdict))
    if voiced:
        try:
            say_test_line(settings.sound, line=verdict)
        except SpeechError as error:
            yield Finding(PART, "fail", "The voice failed while the camera ran.", str(error))
            return
    signs = ["hear the verdict"] * voiced + [f"see {' and '.join(lit)} lit"] * bool(lit)
    if signs and not owner.confirm(f"Did you {', and '.join(signs)}?"):
        remedy = "Each part worked alone, so the power may be short. Use the official supply, and no USB hub."
        yield Finding(PART, "fail", "The verdict did not reach the table.", remedy)


def first_round(
    settings: Settings,
    open_camera: Callable[[Tuning], Camera],
    calibration: Calibration,
    make_factory: Callable[[], Any] | None,
    voiced: bool,
    owner: Owner,
) -> Iterator[Finding]:
    """For a box whose parts have each been found to work. `make_factory` is None where there are no pins."""
    if not owner.confirm("Play a guided first round? It takes two cups and ten dice, and is not stored."):
        yield Finding(PART, "skip", "Passed over.")
        return
    hands = " and ".join(" ".join(map(str, hand)) for hand in HANDS)
    owner.tell(f"Clear the table. At two seats, set out {hands} face up, and cover each hand with a cup.")
    owner.tell("Where the dice have a picture in place of a number, use the picture.")
    while not owner.confirm("Are both cups down?"):
        pass
    with ExitStack() as held:
        panel = _Panel(settings, make_factory, owner, held)
        try:
            camera = held.enter_context(closing(open_camera(calibration.tuning)))
            for seat, move, key in (("seat1", "Seat 1 bids fives.", "5"), ("seat2", "Seat 2 doubts it.", "dudo")):
                panel.light(seat)
                if not panel.log(move, key):
                    yield Finding(PART, "fail", f"{label(key)} was not pressed.", "Run tabletop doctor again.")
                    return
            panel.light("seat1", "seat2")
            owner.tell("Lift both cups, and take your hands away.")
            reading = _reading(_watch(camera, calibration), calibration.layout.emblem)
        except CameraError as error:
            yield camera_fault(PART, error)
            return
        faults = [] if reading.level == "fail" else list(_verdict(settings, panel, owner, voiced))
    yield from faults or [reading]
