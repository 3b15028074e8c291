"""The printed sheets."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from tabletop.panel.devices.pins import mock_factory
from tabletop.panel.printed_sheets import HEADER, sheets
from tabletop.settings.file import load_settings, parse_settings

ROOT = Path(__file__).parents[2]
SHEETS = sheets(load_settings())


@pytest.mark.parametrize("name", SHEETS)
def test_the_committed_sheets_are_current(name):
    assert (ROOT / name).read_text(encoding="utf-8") == SHEETS[name], "run: python -m tabletop.panel.printed_sheets ."


def test_the_header_agrees_with_gpiozeros():
    pins = mock_factory().board_info.headers["J8"].pins
    assert {position: pin.name.removeprefix("GPIO") for position, pin in pins.items()} == HEADER


def test_an_owners_pins_reach_the_sheets():
    drawn = sheets(parse_settings('buzzer.pin = "none"\nbuttons.ok = 18'))
    assert "| 12 | GPIO 18 | Button OK | ground |" in drawn["docs/wiring.md"]
    assert ">Buzzer<" not in drawn["calibration/wiring.svg"]


def test_the_faceplate_is_to_scale():
    plate = ElementTree.fromstring(SHEETS["calibration/faceplate.svg"])
    assert plate.get("viewBox") == f"0 0 {plate.get('width')} {plate.get('height')}".replace("mm", "")
    across = [2 * float(hole.get("r")) for hole in plate.iter("{http://www.w3.org/2000/svg}circle")]
    assert (across.count(12), across.count(5)) == (12, 9)
