"""The printed sheets."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from sheets import all_sheets
from sheets.wiring import DIGITS_PINS, DISPLAY_PINS, HEADER, wires
from tabletop.panel.devices.pins import mock_factory
from tabletop.settings.file import load_settings, parse_settings

ROOT = Path(__file__).parents[2]
SHEETS = all_sheets(load_settings())


@pytest.mark.parametrize("name", SHEETS)
def test_the_committed_sheets_are_current(name):
    assert (ROOT / name).read_text(encoding="utf-8") == SHEETS[name], "run: python -m sheets ."


def test_the_header_agrees_with_gpiozeros():
    pins = mock_factory().board_info.headers["J8"].pins
    assert {position: pin.name.removeprefix("GPIO") for position, pin in pins.items()} == HEADER


def test_an_owners_pins_reach_the_sheets():
    drawn = all_sheets(parse_settings('buzzer.pin = "none"\nbuttons.ok = 18'))
    assert "| 12, GPIO 18 | Button OK |" in drawn["docs/wiring.md"]
    assert ">Buzzer<" not in drawn["calibration/wiring.svg"]


@pytest.mark.parametrize("name", ["calibration/card.svg", "calibration/card-es.svg"])
def test_every_line_of_the_card_is_on_its_paper(name):
    card = ElementTree.fromstring(SHEETS[name])
    lowest = max(float(line.get("y")) for line in card.iter("{http://www.w3.org/2000/svg}text"))
    assert lowest + 2 < float(card.get("viewBox").split()[3])


def test_the_faceplate_is_to_scale():
    plate = ElementTree.fromstring(SHEETS["calibration/faceplate.svg"])
    assert plate.get("viewBox") == f"0 0 {plate.get('width')} {plate.get('height')}".replace("mm", "")
    across = [2 * float(hole.get("r")) for hole in plate.iter("{http://www.w3.org/2000/svg}circle")]
    assert sorted(across) == [5] * 9 + [12] * 12  # and no hole for the buzzer, through which a spill would run


def test_the_window_shows_all_of_a_2_42_inch_display_and_its_board_clears_every_hole():
    plate = SHEETS["calibration/faceplate.svg"]
    _, window, *_ = re.findall(r'd="M([\d.]+) ([\d.]+)h([\d.]+)v([\d.]+)h', plate)
    left, top, width, height = map(float, window)
    assert (55 < width < 60, 27.5 < height < 32) == (True, True)
    for x, y, radius in re.findall(r'cx="([\d.]+)" cy="([\d.]+)" r="([\d.]+)"', plate):
        beyond = abs(float(x) - left - width / 2) - 38, abs(float(y) - top - height / 2) - 23  # a board of 76 x 46 mm
        assert max(beyond) > float(radius)


def test_the_reset_and_the_digits_power_are_drawn_and_come_from_the_right_pins():
    for name in ("calibration/wiring.svg", "docs/wiring.md"):
        assert all(words in SHEETS[name] for words in ("RES", "10 kΩ to VCC", "pin 2, 5 V"))
    supplies = {"5 V": "5V", "3.3 V": "3V3", "ground": "GND"}
    for _, goes_to in (*DISPLAY_PINS, *DIGITS_PINS):
        if named := re.fullmatch(r"pin (\d+), (5 V|3.3 V|ground)", goes_to):
            assert HEADER[int(named[1])] == supplies[named[2]]
    assert [wires(load_settings())[pin][1] for pin in (3, 5)] == ["Display SDA", "Display SCL"]
