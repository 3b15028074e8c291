"""Stand-ins for what is behind the page, and dice to put in front of it."""

import io
import time
from contextlib import closing, contextmanager
from datetime import datetime

import numpy as np
from PIL import Image

from tabletop.referee import moves
from tabletop.reveal.report import Reading, Report
from tabletop.rules import Bid
from tabletop.session import GameSession
from tabletop.session.camera_setup import Aim
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tabletop.vision.die import Die
from tabletop.vision.pictures import crop_around
from tabletop.web import serve

NAMES = ("Ana", "Ben", "Cy")
FRAME = (720, 1280)
DIE_PX = 40
SECRET_GREY = 250
"""The shade of a frame everywhere but round the dice in the open: it stands for what cups may still hide."""


class Calendar:
    """It stands still, so that no test's night ends halfway through."""

    def __init__(self):
        self.set("2025-03-01 21:00")

    def set(self, moment):
        self.now = datetime.fromisoformat(moment).timestamp()


class FakeEyes:
    """Careless on purpose: it shows its picture to whoever asks, so the page's own guards are what is tested."""

    def __init__(self):
        self.photos, self.calibrations = [], []
        self.on_photo = self.on_showing = self.on_look = lambda *_: None

    def judge_photo(self, picture, revision, seat=None):
        self.photos.append(picture)
        self.on_photo(picture, revision, seat)

    def show_dice(self, picture, face):
        self.on_showing(picture, face)

    def live_picture(self):
        self.on_look()
        return np.full((*FRAME, 3), SECRET_GREY, np.uint8)

    def aim(self, players):
        self.on_look()
        return Aim((), None, False, (), None, None)

    def calibrate(self, choices):
        self.calibrations.append(choices)
        return True, []


class FakePanel:
    def __init__(self, real=False):
        self.real, self.presses, self.listeners, self.lit, self.asking = real, [], [], {}, ()

    def change(self, **changes):
        vars(self).update(changes)
        for changed in self.listeners:
            changed()

    def drive(self, key, down, guest=False):
        self.presses.append((key, down, "guest") if guest else (key, down))

    def lights(self):
        return self.lit

    def display_png(self):
        Image.new("1", (128, 64)).save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    def prompt(self):
        return self.asking

    def subscribe(self, changed):
        self.listeners.append(changed)
        return lambda: self.listeners.remove(changed)


class Newcomer:
    """The person at a simulated table."""

    def human_hand(self):
        return "Ana", (2, 5, 5)

    def subscribe(self, changed):
        return lambda: None


class Fittings:
    """All that a box can have besides its camera: a panel and a power switch."""

    def __init__(self, session, places):
        self.panel, self.switched_off = FakePanel(real=True), []

    @property
    def for_serving(self):
        return {
            "panel": lambda: self.panel,
            "power_off": lambda: self.switched_off.append(1),
        }


@contextmanager
def running(places, vision, port=0):
    """One run of the program, on whatever the last one stored. Gives its session and the address of its page."""
    with (
        closing(GameSession(Journal(places.journal), Evidence(places.evidence))) as session,
        serve(session, vision, port=port, panel=lambda: None) as site,
    ):
        yield session, site.url


def place_of(index):
    """Five dice to a heap."""
    heap, die = divmod(index, 5)
    return 90 + 240 * (heap % 5) + 62 * (die % 3), 150 + 330 * (heap // 5) + 80 * (die // 3)


def show(session, faces, waited=True, owners=None, open_emblem=False, apart=1):
    """The camera reports these dice. A pair of faces is a die that could be either. `apart` spreads them out."""
    frame, readings = np.full((*FRAME, 3), SECRET_GREY, np.uint8), []
    for index, face in enumerate(faces):
        could_be, (x, y) = face if isinstance(face, tuple) else (face,), place_of(index * apart)
        chances = tuple((other in could_be) / len(could_be) for other in range(1, 7))
        die = Die(x, y, DIE_PX, chances, open_emblem=open_emblem and len(could_be) > 1)
        readings.append(Reading(index + 1, die, owner=owners and owners[index]))
        frame[y - DIE_PX : y + DIE_PX, x - DIE_PX : x + DIE_PX] = 90
    crops = {reading.id: crop_around(frame, reading.die.x, reading.die.y, DIE_PX) for reading in readings}
    session.see(Report(session.context, tuple(readings), waited=waited), frame, crops)


def lying(faces, owners=None):
    """Dice that the camera is sure of."""
    dice = (Die(*place_of(at), DIE_PX, tuple(float(face == n) for n in range(1, 7))) for at, face in enumerate(faces))
    return tuple(Reading(at + 1, die, owner=owners and owners[at]) for at, die in enumerate(dice))


def report(session, **seen):
    """The camera's word on the round as a whole."""
    session.see(Report(session.context, **seen), np.full((*FRAME, 3), SECRET_GREY, np.uint8), {})


def called(session, quantity=3, face=5, names=NAMES, dice=(2, 2, 2)):
    """Ana bids and Ben calls dudo."""
    session.do(moves.Start(names, dice=dice))
    session.do(moves.PlaceBid(Bid(quantity, face)))
    session.do(moves.MakeCall("dudo"))


def hands(session):
    return [player.dice for player in session.snapshot.view.game.players]


def until(condition, patience_s=30):
    deadline = time.monotonic() + patience_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.01)
    return value
