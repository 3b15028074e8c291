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
    """Each is for one round. The first round is twice as large, since it has no earlier scenes to draw on."""
    rate: float
    """The learning rate's factor at the start. It falls evenly to nothing at the end of the last round."""
    relabel_every: int
    """After how many rounds the photographs' top faces are found afresh."""
    calibration_scenes: int

    def size(self, number: int) -> int:
        return 2 if number == 1 else 1

    def rates(self, number: int) -> tuple[float, float]:
        """At the start and the end of a round. Rounds count from 1."""
        return self.rate * (1 - (number - 1) / self.rounds), self.rate * (1 - number / self.rounds)


FINE_TUNING = Recipe(
    rounds=2, scenes=3600, finder_steps=550, face_steps=1000, rate=0.15, relabel_every=2, calibration_scenes=3000
)
FROM_SCRATCH = Recipe(
    rounds=18, scenes=5000, finder_steps=2000, face_steps=2400, rate=1, relabel_every=3, calibration_scenes=6000
)
