"""The presets, and the switches that house rules turn."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from tabletop.rules.notes import RefusedError

Calza = Literal["anyone", "not-next", "on-turn", "off"]
PalificoLock = Literal["several-dice", "everyone"]
CountUp = Literal["together", "cup-by-cup"]
DirectionRule = Literal["left", "opener"]


@dataclass(frozen=True)
class Rules:
    """The defaults are Perudo's. Each field is the switch of the same name in docs/rules.md."""

    wild_ones: bool = True
    lower_face: bool = True
    open_on_ones: bool = True
    calza: Calza = "anyone"
    calza_in_palifico: bool = True
    calza_heads_up: bool = True
    palifico: bool = True
    palifico_heads_up: bool = True
    palifico_lock: PalificoLock = "several-dice"
    count_up: CountUp = "together"
    direction: DirectionRule = "left"

    def setting(self, switch: str) -> str:
        value = getattr(self, switch.replace("-", "_"))
        return value if isinstance(value, str) else "on" if value else "off"

    def switched(self, settings: Iterable[tuple[str, str]]) -> Rules:
        changes: dict[str, Any] = {}
        for switch, value in settings:
            if switch not in SWITCHES:
                raise RefusedError("unknown-switch", switch=switch, known=tuple(SWITCHES))
            if value not in SWITCHES[switch]:
                raise RefusedError("unknown-setting", switch=switch, value=value, known=SWITCHES[switch])
            changes[switch.replace("-", "_")] = value == "on" if SWITCHES[switch] == _ON_OFF else value
        return replace(self, **changes)

    def differences(self, base: Rules) -> tuple[tuple[str, str], ...]:
        """The settings that turn `base` into these rules."""
        return tuple((name, self.setting(name)) for name in SWITCHES if self.setting(name) != base.setting(name))

    @property
    def nearest_preset(self) -> str:
        return min(PRESETS, key=lambda name: len(self.differences(PRESETS[name])))


_ON_OFF = ("on", "off")
SWITCHES: dict[str, tuple[str, ...]] = {
    "wild-ones": _ON_OFF,
    "lower-face": _ON_OFF,
    "open-on-ones": _ON_OFF,
    "calza": get_args(Calza),
    "calza-in-palifico": _ON_OFF,
    "calza-heads-up": _ON_OFF,
    "palifico": _ON_OFF,
    "palifico-heads-up": _ON_OFF,
    "palifico-lock": get_args(PalificoLock),
    "count-up": get_args(CountUp),
    "direction": get_args(DirectionRule),
}

PRESETS = {
    "perudo": Rules(),
    "club": Rules(
        open_on_ones=False,
        calza_in_palifico=False,
        calza_heads_up=False,
        palifico_heads_up=False,
        palifico_lock="everyone",
    ),
    "classic": Rules(wild_ones=False, calza="off", palifico=False),
    "basic": Rules(wild_ones=False, lower_face=False, calza="off", palifico=False, count_up="cup-by-cup"),
}


def preset(name: str) -> Rules:
    if name not in PRESETS:
        raise RefusedError("unknown-preset", preset=name, known=tuple(PRESETS))
    return PRESETS[name]
