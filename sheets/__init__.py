"""The wiring diagram, pin table, faceplate and button card.

`python -m sheets FOLDER [SETTINGS]` writes them under FOLDER, for those pins.
"""

from __future__ import annotations

from sheets import card, faceplate, wiring
from tabletop.settings.file import Settings


def all_sheets(settings: Settings) -> dict[str, str]:
    return {
        "calibration/wiring.svg": wiring.wiring_diagram(settings),
        "calibration/faceplate.svg": faceplate.faceplate(settings),
        "calibration/card.svg": card.card("en"),
        "calibration/card-es.svg": card.card("es"),
        "docs/wiring.md": wiring.pin_table(settings),
    }
