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
ToOnes = Literal["half", "over-half"]
CalzaNeeds = Literal["nothing", "half-the-dice"]

FULL_HAND = 5


@dataclass(frozen=True)
class Rules:
    """The defaults are Perudo's. Each field is the switch of the same name in docs/rules.md."""

    wild_ones: bool = True
    lower_face: bool = True
    open_on_ones: bool | Literal["last-die"] = True
    calza: Calza = "anyone"
    calza_in_palifico: bool = True
    calza_heads_up: bool = True
    palifico: bool = True
    palifico_heads_up: bool = True
    palifico_lock: PalificoLock = "several-dice"
    count_up: CountUp = "together"
    direction: DirectionRule = "left"
    to_ones: ToOnes = "half"
    calza_needs: CalzaNeeds = "nothing"
    calza_spare: bool = False
    paso: bool | Literal["or-all-different"] = False
    start_dice: int = FULL_HAND

    def setting(self, switch: str) -> str:
        value = getattr(self, switch.replace("-", "_"))
        return ("on" if value else "off") if isinstance(value, bool) else str(value)

    def switched(self, settings: Iterable[tuple[str, str]]) -> Rules:
        changes: dict[str, Any] = {}
        for switch, value in settings:
            if switch not in SWITCHES:
                raise RefusedError("unknown-switch", switch=switch, known=tuple(SWITCHES))
            if value not in SWITCHES[switch]:
                raise RefusedError("unknown-setting", switch=switch, value=value, known=SWITCHES[switch])
            changes[switch.replace("-", "_")] = _field_value(switch, value)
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
    "open-on-ones": (*_ON_OFF, "last-die"),
    "calza": get_args(Calza),
    "calza-in-palifico": _ON_OFF,
    "calza-heads-up": _ON_OFF,
    "palifico": _ON_OFF,
    "palifico-heads-up": _ON_OFF,
    "palifico-lock": get_args(PalificoLock),
    "count-up": get_args(CountUp),
    "direction": get_args(DirectionRule),
    "to-ones": get_args(ToOnes),
    "calza-needs": get_args(CalzaNeeds),
    "calza-spare": ("off", "on"),
    "paso": ("off", "on", "or-all-different"),
    "start-dice": tuple(str(dice) for dice in range(FULL_HAND, 0, -1)),
}
"""Each switch's settings, Perudo's first."""


def _field_value(switch: str, setting: str) -> bool | int | str:
    if setting in _ON_OFF and "on" in SWITCHES[switch]:
        return setting == "on"
    return int(setting) if setting.isdigit() else setting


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
    "dudo": Rules(
        open_on_ones="last-die",
        direction="opener",
        to_ones="over-half",
        calza_needs="half-the-dice",
        calza_spare=True,
        paso=True,
    ),
}


def preset(name: str) -> Rules:
    if name not in PRESETS:
        raise RefusedError("unknown-preset", preset=name, known=tuple(PRESETS))
    return PRESETS[name]
