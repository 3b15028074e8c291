"""Dice of chosen makes, drawn and then read, and readings made worse on purpose."""

from dataclasses import replace
from functools import cache

import numpy as np

from tabletop.sim import emblems
from tabletop.sim.canvas import Canvas, Cube, Slant
from tabletop.sim.dice import EMBLEM, Light, Style, direction
from tabletop.sim.optics import to_picture
from tabletop.sim.paint import blur, hsv
from tabletop.vision.profile import DiceProfile

BLUE, RED, GREEN = 0.6, 0.0, 0.33
STAR, LEAF = 2, 11
"""Seeds of two emblems that look nothing alike."""
LIKE_THE_STAR, A_LITTLE_LIKE_THE_STAR = 75, 21
"""Seeds of emblems with ink in much the same place as the star's, and another outline."""


def picture(faces, hue=BLUE, emblem=STAR, turned=0):
    """A row of dice. A face is a digit, or E for the emblem."""
    rng = np.random.default_rng(turned)
    style = Style(hsv(hue, 0.8, 0.7), hsv(0, 0, 0.95), emblem=emblems.emblem(np.random.default_rng(emblem)))
    canvas = Canvas(np.full((96, 64 * len(faces) + 32, 3), 0.5, np.float32), Light(direction(1, 0.6), direction(3, 1)))
    shown = [EMBLEM if face == "E" else int(face) for face in faces]
    canvas.lay_cubes(
        rng, [Cube(48 + 64 * n, 48, 36, rng.uniform(0, 6), f, style, Slant()) for n, f in enumerate(shown)]
    )
    return to_picture(blur(canvas.pixels, 0.6))


@cache
def row(reader, faces, hue=BLUE, emblem=STAR, turned=0):
    dice = sorted(reader.read(picture(faces, hue, emblem, turned), 36, None), key=lambda die: die.x)
    assert len(dice) == len(faces)
    return dice


def read_as(die, **chances):
    """The die as if the networks had given these chances, such as two=0.9, emblem=0.1."""
    names = ("one", "two", "three", "four", "five", "six", "emblem")
    kinds = np.array([chances.get(name, 1e-9) for name in names])
    return DiceProfile().judged([replace(die, look=replace(die.look, kinds=kinds / kinds.sum()))])[0]


def having_seen(*reveals):
    profile = DiceProfile()
    for dice in reveals:
        profile = profile.after_reveal(dice)
    return profile
