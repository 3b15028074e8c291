"""The doctor's walk, by a simulated owner at a panel that may be wired wrongly."""

import errno
from unittest import mock

import pytest
from gpiozero import LED

from tabletop.assets import asset
from tabletop.doctor import panel
from tabletop.panel.devices import i2c
from tabletop.panel.devices.pins import PinsError, mock_factory
from tabletop.panel.logic.presses import KEYS, label
from tabletop.rules import note
from tabletop.settings.file import load_settings, parse_settings
from tests.panel.devices.fake_pad import Pad

SETTINGS = parse_settings("")


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    """Mock pins call back at once, so there is nothing to wait for."""
    monkeypatch.setattr(panel, "PRESS_WAIT_S", 0)
    monkeypatch.setattr(panel, "_BEEP_S", 0)


class Hobbyist:
    def __init__(self, buttons=(), leds=()):
        self.factory, self.asked = mock_factory(), []
        self._buttons = {
            label(key): pins for key, pins in ({k: [p] for k, p in SETTINGS.buttons.items()} | dict(buttons)).items()
        }
        self._leds = {**SETTINGS.leds, **dict(leds)}

    def tell(self, text):
        self.asked.append(text)
        pins = [self.factory.pin(pin) for pin in self._buttons.get(text.removeprefix("Press "), ())]
        for pin in pins:
            pin.drive_low()
        for pin in pins:
            pin.drive_high()

    def confirm(self, question):
        self.asked.append(question)
        if "buzzer" in question:
            return any(change.state for change in self.factory.pin(SETTINGS.buzzer.pin).states)
        return [name for name, pin in self._leds.items() if self.factory.pin(pin).state] == [question.split()[2]]

    def findings(self):
        return [f"{found.said} {found.remedy}".strip() for found in panel.pins(SETTINGS, lambda: self.factory, self)]


def test_a_sound_panel_has_every_part_tried():
    owner = Hobbyist()
    assert owner.findings() == ["12 buttons and 9 LEDs work."]
    assert len(set(owner.asked)) == 12 + 9 + 1


def test_dead_swapped_and_bridged_buttons_are_told_apart():
    assert Hobbyist({"1": [], "dudo": [7], "calza": [20], "ok": [4, 8]}).findings() == [
        "Button 1 does nothing. Check its wires to GPIO 5 and to ground.",
        "Button DUDO acts as CALZA. Move its wire to GPIO 20, or set buttons.dudo = 7 in the settings.",
        "Button CALZA acts as DUDO. Move its wire to GPIO 7, or set buttons.calza = 20 in the settings.",
        "Button OK also presses UNDO. Look for a bridge between their wires.",
    ]


def test_swapped_leds_are_named():
    found = Hobbyist(leds={"lose": SETTINGS.leds["gain"], "gain": SETTINGS.leds["lose"]}).findings()
    assert [line.split(".")[0] for line in found] == ["The lose LED is wrong", "The gain LED is wrong"]


def test_it_does_not_wait_for_twelve_buttons_when_none_answers():
    assert len(Hobbyist({key: [] for key in KEYS}).findings()) == 3


def test_a_stuck_button_and_a_pin_in_use_are_found_with_nobody_there(monkeypatch):
    factory = mock_factory()
    stuck = factory.pin(SETTINGS.buttons["undo"])
    monkeypatch.setattr(stuck, "drive_high", stuck.drive_low)  # its pull-up is no match for the short
    with LED(SETTINGS.leds["gain"], pin_factory=factory):
        held, taken = panel.pins(SETTINGS, lambda: factory, None)
    assert held.said == "Button UNDO is held down."
    assert taken.said.startswith("leds.gain cannot be used")


def test_a_header_that_cannot_be_opened_is_named():
    (found,) = panel.pins(SETTINGS, mock.Mock(side_effect=PinsError(note("pins-no-header"))), None)
    assert (found.level, found.said) == (
        "fail",
        "The header cannot be used: no GPIO chip is labelled as a Pi's header.",
    )


@pytest.mark.parametrize(
    ("fault", "remedy"),
    [
        (FileNotFoundError(), "do_i2c"),
        (PermissionError(errno.EACCES, "Permission denied"), "usermod -aG i2c"),
        (OSError(errno.EREMOTEIO, "Remote I/O error"), "i2cdetect -y 1"),
    ],
)
def test_each_display_fault_has_its_own_remedy(monkeypatch, fault, remedy):
    monkeypatch.setattr("smbus2.SMBus.open", mock.Mock(side_effect=fault))
    (found,) = panel.display(SETTINGS.display, None)
    assert found.level == "fail"
    assert remedy in found.remedy


@pytest.mark.parametrize(("seen", "level"), [(True, "ok"), (False, "fail")])
def test_the_display_and_the_digits_are_shown_to_the_owner(monkeypatch, seen, level):
    bus, owner = mock.Mock(), mock.Mock(**{"confirm.return_value": seen})
    monkeypatch.setattr(i2c, "open_bus", lambda number: bus)
    fitted = parse_settings("[digits]\nenabled = true")
    found = [*panel.display(fitted.display, owner), *panel.digits(fitted.digits, owner)]
    assert [finding.level for finding in found] == [level, level]
    assert {call.args[0] for call in bus.write_i2c_block_data.call_args_list} == {0x3C, 0x70}
    assert bus.close.call_count == 2


def test_a_dark_display_and_dark_digits_are_told_of_the_reset_wire_and_of_five_volts(monkeypatch):
    owner, fitted = mock.Mock(**{"confirm.return_value": False}), parse_settings("digits.enabled = true")
    monkeypatch.setattr(i2c, "open_bus", lambda number: mock.Mock())
    (display,), (digits,) = panel.display(fitted.display, owner), panel.digits(fitted.digits, owner)
    assert ("RES pin" in display.remedy, "5 V" in digits.remedy) == (True, True)


def test_the_number_pad_is_walked_too(monkeypatch, tmp_path):
    monkeypatch.setattr(panel, "PRESS_WAIT_S", 30)
    settings = parse_settings(f"[keypad]\nenabled = true\ndevice = '{tmp_path / 'pad'}'").keypad
    pad = Pad(tmp_path / "pad", monkeypatch)
    assert [found.level for found in panel.keypad(settings, None)] == ["fail"]
    pad.plug_in()
    keys = iter([*"1234567890", "KPMINUS", "KPPLUS", "KPSLASH", "KPSLASH", "KPENTER"])  # the * key sends /
    (found,) = panel.keypad(settings, mock.Mock(tell=lambda text: pad.tap(next(keys))))
    pad.unplug()
    assert found.said == "* on the number pad does not work."


def test_the_settings_of_a_box_with_only_a_number_pad_leave_nothing_to_complain_of():
    settings = load_settings(asset("calibration", "number-pad.toml"))
    found = [*panel.pins(settings, mock.Mock(side_effect=AssertionError), None), *panel.display(settings.display, None)]
    assert ([finding.level for finding in found], settings.keypad.enabled) == (["skip", "skip"], True)
