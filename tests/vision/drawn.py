"""Dice of chosen makes, drawn and then read, and readings made worse on purpose."""

import math
from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from models.slanted import SlantedCanvas
from tabletop.sim import emblems
from tabletop.sim.canvas import Canvas, Cube, Slant
from tabletop.sim.dice import EMBLEM, Light, Style, direction
from tabletop.sim.optics import to_picture
from tabletop.sim.paint import blur, hsv
from tabletop.sim.surfaces import plain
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


def from_a_chair(faces, degrees_up, hue=BLUE, seed=0):
    """A hand seen from so many degrees above the table, in two rows, and the middle of each top face."""
    rng, slant = np.random.default_rng(seed), Slant(math.radians(90 - degrees_up), -math.pi / 2, 0)
    style = Style(hsv(hue, 0.8, 0.7), hsv(0, 0, 0.95), emblem=emblems.emblem(np.random.default_rng(STAR)))
    canvas = SlantedCanvas(np.random.default_rng(1), plain(rng, 256, 256, hsv(0.1, 0.2, 0.6)), slant)
    canvas.pixels, canvas.owner = cv2.resize(canvas.pixels, (480, 360)), np.zeros((360, 480), np.uint8)
    places = [slant.ground @ (62 * n - 124, 70 * (n % 2) - 35) + (240, 160) for n in range(len(faces))]
    shown = [EMBLEM if face == "E" else int(face) for face in faces]
    canvas.lay_cubes(
        rng, [Cube(*at, 52, rng.uniform(0, 6), f, style, slant) for at, f in zip(places, shown, strict=True)]
    )
    return to_picture(blur(canvas.pixels, 0.6)), places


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
