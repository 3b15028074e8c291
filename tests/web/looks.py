"""What a person would see to be wrong with a screen."""

from pathlib import Path

SIZES = [
    {"width": width, "height": height}
    for width, height in ((360, 640), (390, 720), (844, 390), (915, 412), (960, 540), (1024, 768), (1920, 1080))
]


def faults(page):
    """Whatever is cut off, overlaps, or is too small to tap: in the open dialog, or else on the page."""
    return page.evaluate(Path(__file__).with_name("looks.js").read_text())
