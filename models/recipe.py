"""How much training is done, and at what rate."""

from __future__ import annotations

from dataclasses import dataclass

CALIBRATION_SCENES = 15_000
"""Mistakes are so rare that fewer would leave the fit to chance."""


@dataclass(frozen=True)
class Recipe:
    """Every round is alike: draw new scenes, find the networks' mistakes in them, and train each network."""

    rounds: int
    scenes: int
    steps: dict[str, int]
    """By network. These and the scenes are for one round. A network that is not named stays as it started."""
    rate: float
    """The learning rate's factor at the start. It falls evenly to nothing at the end of the last round."""
    relabel_every: int
    """After how many rounds the photographs' top faces are found afresh."""
    calibration_scenes: int

    def rates(self, number: int) -> tuple[float, float]:
        """At the start and the end of a round. Rounds count from 1."""
        return self.rate * (1 - (number - 1) / self.rounds), self.rate * (1 - number / self.rounds)


FINE_TUNING = Recipe(
    rounds=7,
    scenes=3400,
    steps={"faces": 1400, "close": 1400, "scout": 1000},  # so short a training makes the finder mark dotted cloth
    rate=0.35,
    relabel_every=7,
    calibration_scenes=CALIBRATION_SCENES,
)
FROM_SCRATCH = Recipe(
    rounds=18,
    scenes=5000,
    steps={"faces": 2400, "close": 2400, "finder": 2000, "scout": 1000},
    rate=1,
    relabel_every=3,
    calibration_scenes=CALIBRATION_SCENES,
)
