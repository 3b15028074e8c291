"""How the simulated camera moves, and how the lamp varies."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from tabletop.arrays import Array
from tabletop.sim.paint import Rng
from tabletop.sim.paths import Path

Holding = Literal["fixed", "swaying", "hand-held"]

_SWAY = np.array([0.1, 0.28, 0.003, 0.002])
_SWAY_HZ, _SWAY_DECAY_S = 2.3, 0.9
_TREMBLE = np.array([0.55, 0.55, 0.012, 0.008])
_TREMBLE_HZ = np.array([[0.07], [0.19], [0.53], [1.9]])
_TREMBLE_SHARE = np.array([[1], [0.7], [0.3], [0.06]])


class Mount:
    def __init__(self, rng: Rng, holding: Holding, flicker: bool) -> None:
        self._holding, self._flicker, self._phases = holding, flicker, rng.uniform(0, math.tau, (4, 4))
        self._knocks: list[float] = []
        self._aim, self._lamp = Path(0, 0, 0, 0), Path(1)

    def knock(self, time: float) -> None:
        """A cup is slammed down."""
        self._knocks.append(time)

    def nudge(self, time: float, x: float, y: float, degrees: float = 0) -> None:
        """The picture shifts for good, by so many die edges."""
        self._aim.move(time, time + 0.3, self._aim.last + np.array([x, y, math.radians(degrees), 0]))

    def dim(self, time: float, brightness: float) -> None:
        self._lamp.move(time, time + 0.1, [brightness])

    def forget(self, before: float) -> None:
        self._knocks = [knock for knock in self._knocks if knock > before - 8 * _SWAY_DECAY_S]

    def pose(self, time: float) -> Array:
        """The picture's shift in die edges, its turn, and how much it has grown."""
        pose = self._aim.at(time)
        if self._holding == "hand-held":
            waves = np.sin(math.tau * _TREMBLE_HZ * time + self._phases) * _TREMBLE_SHARE
            return np.asarray(pose + _TREMBLE * waves.sum(0))
        if self._holding == "swaying":
            since = [time - knock for knock in self._knocks if knock < time]
            ringing = sum(math.exp(-s / _SWAY_DECAY_S) * math.sin(math.tau * _SWAY_HZ * s) for s in since)
            return np.asarray(pose + _SWAY * (ringing + 0.15 * np.sin(time * 2.9 + self._phases[0])))
        return pose

    def brightness(self, time: float) -> float:
        return float(self._lamp.at(time)[0]) * (1 + 0.05 * self._flicker * math.sin(time * 23.7))

    def bands(self, time: float, rows: int) -> Array:
        """A rolling shutter turns a flickering lamp into dark bands that drift down the picture."""
        return np.asarray(1 - 0.04 * self._flicker * (1 + np.sin(np.linspace(0, 3 * math.tau, rows) + time * 9.1)))
