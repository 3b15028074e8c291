"""How much training is done, and at what rate."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """Every round is alike: draw new scenes, find the networks' mistakes in them, and train both networks."""

    rounds: int
    scenes: int
    finder_steps: int
    face_steps: int
    """Each is for one round."""
    rate: float
    """The learning rate's factor at the start. It falls evenly to nothing at the end of the last round."""
    relabel_every: int
    """After how many rounds the photographs' top faces are found afresh."""
    calibration_scenes: int
    change_kept: dict[str, float]
    """How far from the starting weights towards the trained ones each main network is taken.

    A short run learns new things at the cost of old ones, and a mean of the two keeps most of both.
    """

    def rates(self, number: int) -> tuple[float, float]:
        """At the start and the end of a round. Rounds count from 1."""
        return self.rate * (1 - (number - 1) / self.rounds), self.rate * (1 - number / self.rounds)


FINE_TUNING = Recipe(
    rounds=1,
    scenes=4400,
    finder_steps=0,
    face_steps=1200,
    rate=0.08,
    relabel_every=1,
    calibration_scenes=2000,
    change_kept={"finder": 0, "faces": 0.25},
)
FROM_SCRATCH = Recipe(
    rounds=18,
    scenes=5000,
    finder_steps=2000,
    face_steps=2400,
    rate=1,
    relabel_every=3,
    calibration_scenes=6000,
    change_kept={"finder": 1, "faces": 1},
)
