"""How much training is done, and at what rate."""

from __future__ import annotations

from dataclasses import dataclass

CALIBRATION_SCENES = 7_500
"""Mistakes are so rare that fewer would leave the fit to chance."""


@dataclass(frozen=True)
class Recipe:
    """Every round is alike: draw new scenes, find the networks' mistakes in them, and train each network."""

    pace: tuple[float, ...]
    """For each round, the share of the rate at which it starts. That falls evenly to the next one's, or to 0."""
    scenes: int
    steps: dict[str, int]
    """By network. These and the scenes are for one round. A network that is not named stays as it started."""
    rate: dict[str, float]
    """By network, the learning rate's factor at the start."""
    relabel_every: int
    """After how many rounds the photographs' top faces are found afresh."""
    calibration_scenes: int

    @property
    def rounds(self) -> int:
        return len(self.pace)

    def rates(self, name: str, number: int) -> tuple[float, float]:
        """At the start and the end of a round. Rounds count from 1."""
        start, end = (*self.pace, 0)[number - 1 : number + 1]
        return self.rate[name] * start, self.rate[name] * end


# The finder and the scout stay as they are: so short a training makes the finder mark dotted cloth.
FINE_TUNING = Recipe(
    pace=(1, 0.75, 0.5),
    scenes=2800,
    steps={"view": 1000, "low_finder": 1000, "low_faces": 1150, "faces": 600, "close": 500},
    rate={"view": 1, "low_finder": 0.4, "low_faces": 0.4, "faces": 0.17, "close": 0.17},
    relabel_every=3,
    calibration_scenes=CALIBRATION_SCENES,
)
_STEPS = {
    "view": 1500,
    "low_finder": 1500,
    "low_faces": 2400,
    "faces": 2400,
    "close": 2400,
    "finder": 2000,
    "scout": 1000,
}
FROM_SCRATCH = Recipe(
    pace=tuple(1 - number / 18 for number in range(18)),
    scenes=8000,
    steps=_STEPS,
    rate=dict.fromkeys(_STEPS, 1),
    relabel_every=3,
    calibration_scenes=CALIBRATION_SCENES,
)
