"""Which sound card the voice goes to, and by which of ALSA's names it can be played on."""

from __future__ import annotations

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

_LISTED = re.compile(r"^card \d+: (\S+) \[.*\], device \d+: (.*) \[", re.MULTILINE)
_PI_HDMI = re.compile(r"(?:\w+:(?:CARD=)?)?(vc4hdmi\d?)(?:,.*)?")
_LISTING_S = 3


@dataclass(frozen=True)
class Card:
    """One that can play. A webcam's microphone is a USB card too, but cannot."""

    name: str
    usb: bool
    hdmi: bool


def cards(aplay: str) -> list[Card]:
    """In ALSA's order, so the first is the default. Empty if they cannot be listed."""
    try:
        listed = subprocess.run(
            [aplay, "-l"], capture_output=True, timeout=_LISTING_S, env=os.environ | {"LC_ALL": "C"}
        )
    except (OSError, subprocess.TimeoutExpired):
        return []
    found: dict[str, Card] = {}
    for name, device in _LISTED.findall(listed.stdout.decode(errors="replace")):
        found.setdefault(name, Card(name, device.startswith("USB Audio"), "hdmi" in f"{name} {device}".lower()))
    return list(found.values())


def on_a_desktop() -> bool:
    """Whether this login has a sound server, in which its user has already chosen a speaker."""
    folder = os.environ.get("XDG_RUNTIME_DIR")
    return folder is not None and any(Path(folder, socket).exists() for socket in ("pipewire-0", "pulse/native"))


def device(wanted: str, present: list[Card]) -> str | None:
    """The device for `sound.card`, or None for the system's default. A card goes by name because the numbers move."""
    if not wanted and not on_a_desktop():
        wanted = next((card.name for card in present if card.usb), "")
    if wanted in ("", "default"):
        return None
    if hdmi := _PI_HDMI.fullmatch(wanted):
        # These take only IEC958 samples, which plughw cannot make. A Pi with two ports numbers them.
        return f"sysdefault:CARD={next((card.name for card in present if card.name.startswith(hdmi[1])), hdmi[1])}"
    return wanted if ":" in wanted else f"plughw:CARD={wanted}"  # plughw converts the sample rate
