"""The display and the digits, through luma's own drivers, on a pretend I2C bus."""

import atexit
import errno
import sys
import threading
from collections import Counter
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from tabletop.panel.devices import i2c, pins
from tabletop.panel.display.paint import paint
from tabletop.referee import moves
from tabletop.rules import Bid
from tabletop.settings.file import parse_settings
from tests.panel.bench import NAMES, notices, until
from tests.panel.devices.test_pins import opened

DISPLAY, DIGITS = 0x3C, 0x70


class Bus:
    def __init__(self):
        self.present, self.pixels, self.commands, self.digits = {DISPLAY, DIGITS}, [], [], None
        self.flowing, self.pixels_fail = threading.Event(), False
        self.flowing.set()
        self.now = 0

    def write_byte(self, address, byte):
        self.write_i2c_block_data(address, None, [byte])

    def write_i2c_block_data(self, address, register, data):
        self.flowing.wait(20)
        if address not in self.present or (register == 0x40 and self.pixels_fail):
            raise OSError(errno.EIO, "Input/output error")
        if address == DIGITS and register == 0:
            self.digits = data
        else:
            (self.pixels if register == 0x40 else self.commands).extend(data)

    def close(self):
        pass

    def blip(self):
        """The power goes for a moment. Nothing on the wire shows it."""
        self.pixels, self.commands, self.digits = [], [], None

    @property
    def contrast(self):
        return next(self.commands[at + 1] for at in reversed(range(len(self.commands))) if self.commands[at] == 0x81)

    def shows(self, panel, turns=0):
        """Whether the last frame on the wire, eight rows to a byte, is the panel's."""
        frame = np.array(self.pixels[-1024:], np.uint8)
        if len(frame) < 1024:
            return False
        picture = np.unpackbits(frame.reshape(8, 1, 128), axis=1, bitorder="little").reshape(64, 128)
        return np.array_equal(np.rot90(picture, turns), np.array(paint(panel.output.screen, panel.output.beat)))


@pytest.fixture
def bus(monkeypatch, session):
    bus = Bus()
    session.do(moves.Start(NAMES), source="panel")
    monkeypatch.setattr(i2c, "open_bus", lambda number: bus)
    monkeypatch.setattr(i2c, "RETRY_S", 0.02)
    monkeypatch.setattr(i2c, "monotonic", lambda: bus.now)
    monkeypatch.setattr("tabletop.app.panel_wiring.gpio_factory", pins.mock_factory)
    return bus


@pytest.mark.parametrize("controller", ["ssd1306", "sh1106", "ssd1309"])
@pytest.mark.parametrize("upside_down", ["false", "true"])
def test_lumas_drivers_put_the_screen_on_the_wire(bus, session, controller, upside_down):
    with opened(
        session, parse_settings(f'[display]\ncontroller = "{controller}"\nupside_down = {upside_down}')
    ) as panel:
        until(lambda: bus.shows(panel, 2 * (upside_down == "true")))
        assert panel.has_display()
    assert bus.commands[-1] == 0xAE


def test_an_unchanged_screen_is_not_sent_again(bus, session):
    session.do(moves.PlaceBid(Bid(4, 5)))
    with opened(session, parse_settings("")) as panel:
        until(lambda: bus.shows(panel))
        sent, checks = len(bus.pixels), len(bus.commands)
        session.prefer(aid=True)
        until(lambda: len(bus.commands) > checks + 3)
        assert len(bus.pixels) == sent


def test_a_slow_display_holds_up_no_light(bus, session):
    bus.flowing.clear()
    with opened(session, parse_settings("")) as panel:
        panel.drive("5", True)
        assert panel.settle()
        assert (panel.lights()["seat2"], bus.pixels) == ("on", [])
        bus.flowing.set()


@pytest.mark.parametrize("fault", ["absent", "unplugged", "pixels"])
def test_a_lost_display_is_named_and_picked_up_again(bus, session, fault, monkeypatch):
    hooks = []
    monkeypatch.setattr(atexit, "register", hooks.append)
    bus.present = set() if fault == "absent" else bus.present
    with opened(session, parse_settings("")) as panel:
        if fault != "absent":
            until(lambda: bus.shows(panel))
            bus.present, bus.pixels_fail = (set(), False) if fault == "unplugged" else (bus.present, True)
        if fault == "pixels":
            panel.drive("5", True)
        until(lambda: notices(session).startswith("No display"))
        assert not panel.has_display()
        assert panel.display.trouble.key == "cause-no-answer"
        bus.pixels, bus.present, bus.pixels_fail = [], {DISPLAY}, False
        until(lambda: not notices(session) and bus.shows(panel))
    assert fault == "pixels" or len(hooks) <= 2


@pytest.mark.skipif(sys.platform != "linux", reason="I2C is Linux's")
def test_a_bus_that_is_switched_off_is_named(monkeypatch):
    def absent(path, flags):
        raise FileNotFoundError(path)

    monkeypatch.setattr("smbus2.smbus2.os.open", absent)
    with pytest.raises(OSError, match="I2C bus 1 is not switched on"):
        i2c.Display(parse_settings("").display)


def test_the_digits_show_the_standing_bid(bus, session):
    bus.present = {DISPLAY}
    with opened(session, parse_settings("[digits]\nenabled = true\nbrightness = 7")):
        until(lambda: notices(session).startswith("No large digits"))
        session.do(moves.PlaceBid(Bid(12, 5)))
        bus.present = {DISPLAY, DIGITS}
        until(lambda: bus.digits and bus.digits[:10:2] == [0x06, 0x5B, 0, 0x40, 0x6D] and not notices(session))
        assert 0xE7 in bus.commands
    assert not any(bus.digits)


@pytest.mark.parametrize("controller", ["ssd1306", "sh1106", "ssd1309"])
@pytest.mark.parametrize("scrolling", [False, True])
def test_after_a_blip_the_display_gets_all_that_luma_first_sent_without_blinking(bus, controller, scrolling):
    frame = i2c.Frame(Image.new("1", (128, 64), 1))
    with closing(i2c.Display(parse_settings(f'display.controller = "{controller}"').display)) as display:
        first = Counter(bus.commands) - Counter([0xE3, 0xAE])
        display.show(frame)
        bus.blip()
        bus.now += i2c.SET_UP_AGAIN_S
        display.show(frame) if scrolling else display.check()
        assert Counter(bus.commands) >= first
        assert (0xAE in bus.commands, bus.commands[-1], bus.pixels) == (False, 0xAF, [255] * 1024)


def test_the_display_dims_while_nothing_happens_and_brightens_at_the_next_bid(bus, session):
    with opened(session, parse_settings("")) as panel:
        until(lambda: bus.shows(panel))
        bright, bus.now = bus.contrast, i2c.DIM_AFTER_S
        until(lambda: bus.contrast < bright / 10)
        session.do(moves.PlaceBid(Bid(4, 5)))
        until(lambda: bus.contrast == bright)


def test_text_that_scrolls_does_not_keep_the_display_bright(bus):
    with closing(i2c.Display(parse_settings("").display)) as display:
        for beat in range(3):
            bus.now = beat * i2c.DIM_AFTER_S / 2
            display.show(i2c.Frame(Image.new("1", (128, 64), beat % 2), "the same screen"))
        assert bus.contrast == 1


def test_after_a_blip_the_digits_come_back(bus):
    with closing(i2c.Digits(parse_settings("").digits)) as digits:
        digits.show("12-5")
        shown = bus.digits
        bus.blip()
        digits.check()
        assert (bus.digits, bus.commands) == (shown, [0x21, 0xEF, 0x81])
