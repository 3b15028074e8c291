"""How much training is done, and at what rate."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """Every round is alike: draw new scenes, find the networks' mistakes in them, and train both networks."""

    rounds: int
    scenes: int
    """Drawn in each round, and twice as many in the first."""
    finder_steps: int
    face_steps: int
    """In each round."""
    rate: float
    """The learning rate's factor at the start. It falls evenly to nothing at the end of the last round."""
    relabel_every: int
    """After how many rounds the photographs' top faces are found afresh."""
    calibration_scenes: int

    def rates(self, number: int) -> tuple[float, float]:
        """At the start and the end of a round. Rounds count from 1."""
        return self.rate * (1 - (number - 1) / self.rounds), self.rate * (1 - number / self.rounds)


FINE_TUNING = Recipe(
    rounds=2, scenes=3600, finder_steps=1100, face_steps=2000, rate=0.15, relabel_every=2, calibration_scenes=3000
)
FROM_SCRATCH = Recipe(
    rounds=18, scenes=5000, finder_steps=2000, face_steps=2400, rate=1, relabel_every=3, calibration_scenes=6000
)
