"""The guided first round, played by a simulated owner on mock pins, under a drawn camera and the real reader."""

from dataclasses import replace

import numpy as np
import pytest

from tabletop.calibration.file import Calibration
from tabletop.camera.base import CameraError
from tabletop.doctor import first_round, panel
from tabletop.panel.devices.pins import mock_factory
from tabletop.reveal.layout import Layout
from tabletop.settings.file import parse_settings
from tabletop.sim.still import SetTable
from tabletop.sim.table import DrawnTable
from tabletop.text import say
from tabletop.vision.die import Die

SETTINGS = parse_settings("")
SIZE = (1280, 860)


@pytest.fixture(autouse=True)
def impatient(monkeypatch, reader):
    monkeypatch.setattr(panel, "PRESS_WAIT_S", 0)
    monkeypatch.setattr(panel, "_BEEP_S", 0)
    monkeypatch.setattr(first_round, "LIFT_WAIT_S", 0)
    monkeypatch.setattr(first_round, "Reader", lambda: reader)


class Owner(SetTable):
    """Also the camera, which sees the owner's dice once the cups are lifted."""

    def __init__(self, monkeypatch, hands=first_round.HANDS, dead=None, deaf=False):
        self.table, self.factory, self.told, self.heard, self.lit = DrawnTable(2, 3, SIZE), mock_factory(), [], [], []
        self.hands, self.dead, self.deaf = hands, dead, deaf
        monkeypatch.setattr(first_round, "say_test_line", lambda sound, line: self.heard.append(say(line)))

    def capture(self):
        assert self.told[-1].startswith("Lift both cups")
        rng = np.random.default_rng(1)
        return self.table.draw([die for at, hand in enumerate(self.hands) for die in self.table.scatter(rng, at, hand)])

    def tell(self, text):
        self.told.append(text)
        self.lit.append([name for name, pin in SETTINGS.leds.items() if self.factory.pin(pin).state])
        if (key := text.partition("Press ")[2].lower()) and key != self.dead:
            self.factory.pin(SETTINGS.buttons[key]).drive_low()
            self.factory.pin(SETTINGS.buttons[key]).drive_high()

    def confirm(self, question):
        return not (self.deaf and "hear" in question)

    def play(self, pins=True, **layout):
        calibration = Calibration(replace(Layout(die_px=36), **layout), picture_size=SIZE)
        make_factory = (lambda: self.factory) if pins else None
        (found,) = first_round.first_round(SETTINGS, lambda tuning: self, calibration, make_factory, True, self)
        return f"{found.level} {found.said} {found.remedy}"


def test_a_sound_box_takes_the_bid_and_the_call_reads_the_dice_and_gives_the_verdict(monkeypatch):
    owner = Owner(monkeypatch)
    buzzer = owner.factory.pin(SETTINGS.buzzer.pin)
    assert owner.play().startswith("ok The camera read all ten dice")
    assert owner.lit[2:] == [["seat1"], ["seat2"], ["seat1", "seat2"], ["seat2", "lose"]]
    assert owner.heard == [owner.told[-1]]
    assert any(change.state for change in buzzer.states)


def test_a_box_with_no_panel_is_asked_for_no_press(monkeypatch):
    owner = Owner(monkeypatch)
    assert owner.play(pins=False).startswith("ok")
    assert not any("Press" in text for text in owner.told)


@pytest.mark.parametrize(
    ("owner", "layout", "expected"),
    [
        ({"dead": "dudo"}, {}, "fail DUDO was not pressed"),
        ({"hands": ((1, 2, 3, 4, 5), (2, 3, 4, 5))}, {}, "fail The camera saw 9 dice, not 10"),
        ({}, {"play_area": (0, 0, 0.5, 1)}, "fail The camera saw 5 dice, not 10"),
        ({"hands": ((1, 2, 3, 4, 5), (2, 3, 4, 4, 6))}, {}, "fail The camera read other faces. Check how"),
        ({}, {"emblem": 6}, "fail The picture on these dice stands for 1, but the calibration counts it as 6"),
    ],
)
def test_a_round_that_goes_wrong_names_the_cause_and_gives_no_verdict(monkeypatch, owner, layout, expected):
    owner = Owner(monkeypatch, **owner)
    assert owner.play(**layout).startswith(expected)
    assert owner.heard == []


def test_a_verdict_that_nobody_heard_and_a_camera_that_goes_are_faults(monkeypatch):
    assert Owner(monkeypatch, deaf=True).play().startswith("fail The verdict did not reach the table")

    def unplugged():
        raise CameraError("camera-unplugged")

    owner = Owner(monkeypatch)
    owner.capture = unplugged
    assert owner.play().startswith("fail The camera is unplugged. Plug it in again")


def test_dice_that_are_right_but_doubtful_are_a_warning():
    faces = [face for hand in first_round.HANDS for face in hand]
    dice = [Die(0, 0, 30, tuple(0.9 if other == face else 0.02 for other in range(1, 7))) for face in faces]
    assert first_round._reading(dice, None).level == "warn"
