"""What the panel shows and sounds at one moment, as frozen values."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from tabletop.arrays import Picture
from tabletop.rules import Bid, Game, Note
from tabletop.text import Wording

SEAT_LIGHTS = tuple(f"seat{seat}" for seat in range(1, 7))
LIGHTS = (*SEAT_LIGHTS, "palifico", "lose", "gain")
MENU_STAGES = ("menu", "confirm")

Light = Literal["off", "on", "blink"]
Lights = dict[str, Light]
Spot = tuple[float, float]
"""A place in the camera's picture, from 0 to 1 each way."""


def seat_light(game: Game, name: str) -> str:
    return f"seat{game.player(name).seat}"


def on_the_leds(lights: Lights) -> Lights:
    """There are six seat lights, so seats 7 to 10 are shown as a sum: seat 8 lights 6 and 2."""
    leds: Lights = {light: lights.get(light, "off") for light in LIGHTS}
    for extra, led in enumerate(SEAT_LIGHTS, len(SEAT_LIGHTS) + 1):
        if state := lights.get(f"seat{extra}"):
            leds |= {light: state for light in (led, SEAT_LIGHTS[-1]) if leds[light] != "blink"}
    return leds


def short(bid: Bid) -> str:
    return f"{bid.quantity}×{bid.face}"


@dataclass(frozen=True)
class Closeup:
    """A die that the table is asked about, and where it lies among the others."""

    spot: Spot
    others: tuple[Spot, ...]
    crop: Picture | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Screen:
    head: Note
    lines: tuple[Note, ...] = ()
    big: str = ""
    foot: tuple[Note, ...] = ()
    """One row, which shows its text a piece at a time. It gives way if the lines need the room."""
    notices: tuple[Note, ...] = ()
    """These take turns in the foot's row, and never give way."""
    cells: tuple[Note, ...] = ()
    """One for each player, set in two columns above the lines."""
    grid: tuple[tuple[Note, tuple[str, ...]], ...] = ()
    """A table above the lines: each row is a label and a figure for each face. The first row is its heading."""
    chosen: int | None = None
    """In a list, the line under the cursor."""
    closeup: Closeup | None = None
    qr: str | None = None
    names: tuple[str, ...] = ()
    """What may be cut short to make the rest fit."""
    language: Wording = "en"
    public: Screen | None = None
    """For a screen with a password: what a page, a log or the voice gets in its place."""
    recording: bool = False
    """A dot in the heading says that the game is being filmed."""
    in_play: int | None = None
    """How many dice, for the heading's corner."""

    @property
    def corner(self) -> str:
        dice = f"⚀{self.in_play}" if self.in_play else ""
        return f"● {dice}".strip() if self.recording else dice

    def for_anyone(self) -> Screen:
        return replace(self.public, language=self.language, recording=self.recording) if self.public else self


@dataclass(frozen=True)
class Look:
    """How one mode presents itself."""

    stage: str
    """Names the mode, and the tune that announces it."""
    screen: Screen
    lights: Lights
    prompt: tuple[Note, ...] = ()
    """What it asks, for a page or a voice that stands in for the display."""
    figure: Bid | int | None = None
    """For the large digits, if not the standing bid."""


@dataclass(frozen=True)
class PanelOutput:
    stage: str
    screen: Screen
    beat: int
    """How often the screen's text has moved on since the screen came up."""
    lights: Mapping[str, Light]
    """Each of LIGHTS."""
    prompt: tuple[Note, ...]
    figure: Bid | int | None
    tone: tuple[int, str]
    """The last tune, numbered so that the same one can sound twice."""
    lit: Mapping[str, Light] = field(default_factory=dict)
    """What the lights stand for, with seats 7 to 10 under their own numbers."""
    resting: bool = False
    """Nothing has happened for a long while, so the display shows a few moving words in place of the screen."""
