"""What is known about each Raspberry Pi camera."""

from __future__ import annotations

import math
import tomllib
from dataclasses import dataclass
from typing import Any

from tabletop.assets import asset
from tabletop.camera.base import Optics, Size

_MOST_PIXELS = 5_000_000
_MOST_LEAN_PIXELS = 3_000_000


@dataclass(frozen=True)
class Mode:
    sensor: Size
    bit_depth: int | None
    picture: Size


@dataclass(frozen=True)
class Profile:
    optics: Optics
    mode: Mode
    lean_mode: Mode
    """For a board with little memory."""


def _mode(entry: dict[str, Any]) -> Mode:
    return Mode(tuple(entry["sensor"]), entry["bit_depth"], tuple(entry["picture"]))


def known_profiles() -> dict[str, Profile]:
    entries = tomllib.loads(asset("calibration", "cameras.toml").read_text(encoding="utf-8"))
    return {
        model: Profile(
            Optics(entry["name"], tuple(entry["view_degrees"])),
            _mode(entry["mode"]),
            _mode(entry.get("lean_mode", entry["mode"])),
        )
        for model, entry in entries.items()
    }


def _within(size: Size, pixels: int) -> Size:
    scale = min(1.0, math.sqrt(pixels / (size[0] * size[1])))
    return int(size[0] * scale) // 2 * 2, int(size[1] * scale) // 2 * 2


def profile_of(model: str, sensor: Size) -> Profile:
    """An unknown sensor is read whole, the one mode that is sure not to crop, and its picture is scaled down."""
    return known_profiles().get(model.removesuffix("_noir")) or Profile(
        Optics(model),
        Mode(sensor, None, _within(sensor, _MOST_PIXELS)),
        Mode(sensor, None, _within(sensor, _MOST_LEAN_PIXELS)),
    )
