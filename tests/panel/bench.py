"""The panel on mock pins, with a clock that only the test moves."""

import time

import numpy as np

from tabletop.panel.devices.pins import mock_factory
from tabletop.panel.display.layout import lay_out
from tabletop.panel.logic.mode import BoxActions
from tabletop.panel.logic.presses import HOLD_S
from tabletop.panel.output import LIGHTS
from tabletop.panel.thread import RunningPanel
from tabletop.referee import moves
from tabletop.reveal.report import Reading, Report
from tabletop.rules import Rules
from tabletop.settings.file import load_settings
from tabletop.text import say
from tabletop.vision.die import Die

NAMES = ("Ana", "Ben", "Cy")
TEN = (*NAMES, "Dee", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jo")
SHORT = {"+": "plus", "-": "minus"}


def die(number, face, owner=None, or_else=None):
    """A reading that is certain, or torn between two faces."""
    faces = {face, or_else or face}
    chances = tuple((side in faces) / len(faces) for side in range(1, 7))
    return Reading(number, Die(60 + 70 * (number % 8), 80 + 90 * (number // 8), 36, chances), owner)


def dice(faces, owner=None):
    return tuple(die(at, int(face), owner) for at, face in enumerate(faces.replace(" ", "")))


class Bench:
    def __init__(self, session, settings=None, **box):
        self.session, self.settings, self.now = session, settings or load_settings(), 100.0
        self.factory, self.guest = mock_factory(), False
        self.panel = RunningPanel(session, self.settings, lambda: self.factory, BoxActions(**box), lambda: self.now)

    def wait(self, seconds=0.0):
        assert self.panel.settle()
        self.now += seconds
        assert self.panel.settle()

    def down(self, key):
        self.panel.drive(SHORT.get(key, key), True, self.guest)
        self.wait()

    def up(self, key):
        self.panel.drive(SHORT.get(key, key), False, self.guest)
        self.wait()

    def press(self, keys, after=1.1):
        """Press each of some keys, `after` seconds since the last. "2_" holds 2, and "menu" holds OK."""
        for key in keys.replace("menu", "ok_").split():
            self.wait(after)
            self.down(key.rstrip("_"))
            if key.endswith("_"):
                self.wait(HOLD_S + 0.01)
            self.up(key.rstrip("_"))

    def start(self, names=NAMES, dice=None, **rules):
        self.session.do(moves.Start(names, Rules(**rules), dice))
        self.wait()

    def see(self, readings, frame=None, crops=None, **report):
        frame = np.zeros((480, 640, 3), np.uint8) if frame is None else frame
        self.session.see(Report(self.session.context, tuple(readings), **report), frame, crops or {})
        self.wait()

    def show(self, faces, **report):
        self.see(dice(faces), **report)

    @property
    def game(self):
        return self.session.snapshot.view.game

    @property
    def dice(self):
        return [player.dice for player in self.game.players]

    @property
    def names(self):
        return tuple(player.name for player in self.game.players)

    @property
    def verdict(self):
        ruling = self.session.snapshot.view.ruling
        return ruling and ruling.verdict

    @property
    def standing(self):
        said = self.game.standing
        return said and f"{said.bidder} {said.bid.quantity}x{said.bid.face}"

    @property
    def stage(self):
        return self.panel.output.stage

    @property
    def tune(self):
        return self.panel.output.tone[1]

    @property
    def text(self):
        layout = lay_out(self.panel.output.screen)
        rows = (*layout.head, self.panel.output.screen.big, *layout.body, *layout.foot)
        return " ".join(" ".join(rows).split())

    @property
    def prompt(self):
        return " ".join(" ".join(say(line) for line in self.panel.prompt()).split())

    def high(self):
        return {light for light in LIGHTS if self.factory.pin(self.settings.leds[light]).state}

    def leds(self):
        """The LEDs that are steady and those that blink, read off their pins over one blink."""
        self.wait(0.01)
        first = self.high()
        self.wait(0.25)
        return first & self.high(), first ^ self.high()

    @property
    def hertz(self):
        pin = self.factory.pin(self.settings.buzzer.pin)
        return pin.frequency if pin.state else 0


def until(condition, clue="it never happened"):
    """For other threads. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline, clue
        time.sleep(0.005)


def notices(session):
    return " ".join(say(notice) for notice in session.snapshot.notices)
