"""From the networks' logits to chances that mean what they say."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tabletop.arrays import Array
from tabletop.vision import faces
from tabletop.vision.runtime import sigmoid, softmax


def logit(chance: Array) -> Array:
    chance = chance.clip(1e-4, 1 - 1e-4)
    return np.asarray(np.log(chance / (1 - chance)))


@dataclass(frozen=True)
class Confidence:
    """`python -m models.calibrate` fits these."""

    face: float = 1
    """What the faces' logits are multiplied by."""
    is_die: float = 1
    mark: float = 0
    bias: float = 0
    """The log odds of a die are `is_die` times the face reader's, `mark` times the finder's, and this."""
    apart: float = 0.2
    """The weight of several looks' separate answers, against that of their mean logits, which hides disagreement."""

    @classmethod
    def load(cls, path: Path) -> Confidence:
        return cls(**json.loads(path.read_text(encoding="utf-8")))

    def real(self, outputs: Array, scores: Array) -> Array:
        return sigmoid(self.is_die * outputs[:, faces.IS_DIE] + self.mark * logit(scores) + self.bias)

    def faces(self, outputs: Array) -> Array:
        """Of one to six and the emblem. A die that is cocked, covered or blurred could be showing anything."""
        unreadable = sigmoid(-2 * outputs[:, faces.IS_CLEAR])[:, None] * 0.8
        chances = softmax(outputs[:, faces.FACES] * self.face)
        return np.asarray(chances * (1 - unreadable) + unreadable * np.array([1, 1, 1, 1, 1, 1, 0]) / 6)

    def faces_of_looks(self, looks: Array) -> Array:
        separately = np.mean([self.faces(look) for look in looks], 0)
        return np.asarray((1 - self.apart) * self.faces(looks.mean(0)) + self.apart * separately)
