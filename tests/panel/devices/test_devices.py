"""The display and the digits on a pretend I2C bus, and the number pad on a pipe."""

import atexit
import errno
import os
import sys
import threading
from contextlib import closing

import numpy as np
import pytest

from tabletop.panel.devices import i2c, keypad, pins
from tabletop.panel.display.paint import paint
from tabletop.referee import moves
from tabletop.rules import Bid
from tabletop.settings.file import parse_settings
from tests.panel.bench import NAMES, Bench, notices, until
from tests.panel.devices.test_pins import opened

DISPLAY, DIGITS = 0x3C, 0x70


class Bus:
    def __init__(self):
        self.present, self.pixels, self.commands, self.digits = {DISPLAY, DIGITS}, [], [], None
        self.flowing, self.pixels_fail = threading.Event(), False
        self.flowing.set()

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

    def shows(self, panel, turns=0):
        """Whether the last frame on the wire, eight rows to a byte, is the panel's."""
        frame = np.array(self.pixels[-1024:], np.uint8)
        if len(frame) < 1024:
            return False
        picture = np.unpackbits(frame.reshape(8, 1, 128), axis=1, bitorder="little").reshape(64, 128)
        return np.array_equal(np.rot90(picture, turns), np.array(paint(panel.face.screen, panel.face.beat)))


@pytest.fixture
def bus(monkeypatch, session):
    bus = Bus()
    session.do(moves.Start(NAMES))
    monkeypatch.setattr(i2c, "open_bus", lambda number: bus)
    monkeypatch.setattr(i2c, "RETRY_S", 0.02)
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


class Pad:
    def __init__(self, path):
        os.mkfifo(path)
        self.path, self.wire = path, os.open(path, os.O_RDWR)

    def send(self, *events):
        os.write(self.wire, b"".join(keypad.EVENT.pack(0, 0, *event) for event in events))

    def tap(self, code):
        self.send((4, 4, 458845), (1, code, 1), (0, 0, 0), (1, code, 2), (1, code, 0), (0, 0, 0))

    def unplug(self):
        self.path.unlink()
        os.close(self.wire)


@pytest.fixture
def by_id(tmp_path, monkeypatch):
    if sys.platform != "linux":
        pytest.skip("the number pad is read on Linux only")
    monkeypatch.setattr(keypad, "BY_ID", tmp_path)
    monkeypatch.setattr(keypad, "LOOK_AGAIN_S", 0.02)
    return tmp_path / "usb-pad-event-kbd"


def test_a_number_pad_plays_and_can_be_plugged_in_late(by_id, session):
    bench = Bench(session, parse_settings("keypad.enabled = true"))
    with closing(bench.panel):
        assert (notices(session), bench.panel.real) == ("No number pad: none is plugged in.", False)
        bench.start()
        bench.wait(2)
        pad = Pad(by_id)
        until(lambda: bench.panel.real)
        for code in (76, 78, 78, 98, 80, 74, 96):  # 5 + + / 2 - Enter
            pad.tap(code)
        until(lambda: bench.dice == [4, 5, 5])
        assert session.snapshot.view.ruling.verdict.bid == Bid(6, 5)
        pad.unplug()
        until(lambda: "No number pad" in notices(session))
    assert notices(session) == ""


def test_a_keyboard_is_taken_by_the_pad_and_given_back_by_a_letter(by_id, monkeypatch):
    grabs, edges = [], []
    monkeypatch.setattr("fcntl.ioctl", lambda descriptor, request, taken: grabs.append(taken))
    pad = Pad(by_id)
    with closing(keypad.Keypad(str(by_id), edges.append, lambda cause: None)):
        for code in (14, 79, 14, 30, 14):  # Backspace is UNDO only while it is taken
            pad.tap(code)
        pad.send((1, 78, 1))
        until(lambda: len(edges) == 5)
        pad.unplug()
        until(lambda: len(edges) == 6)
    assert grabs == [1, 0]
    assert [edge.key for edge in edges] == ["1", "1", "undo", "undo", "plus", "plus"]
    assert edges[-1].contact == "up"
