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


def signs_of_a_die(outputs: Array, scores: Array, counts: Array | int) -> Array:
    agrees = outputs[:, faces.FACES].argmax(1) + 1 == counts
    columns = (
        outputs[:, faces.IS_DIE],
        logit(scores),
        np.ones(len(scores)),
        agrees * (counts == 1),
        agrees * (counts > 1),
    )
    return np.column_stack(columns)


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
    pips: float = 0
    """Added to the logit of the face reader's answer where counting pips agrees with it."""
    one_pip: float = 0
    several_pips: float = 0
    """Added to the log odds of a die where that count agrees with the face reader."""

    @classmethod
    def load(cls, path: Path) -> Confidence:
        return cls(**json.loads(path.read_text(encoding="utf-8")))

    def real(self, outputs: Array, scores: Array, counts: Array | int = 0) -> Array:
        weights = (self.is_die, self.mark, self.bias, self.one_pip, self.several_pips)
        return sigmoid(signs_of_a_die(outputs, scores, counts) @ weights)

    def faces(self, outputs: Array) -> Array:
        """Of one to six and the emblem. A die that is cocked, covered or blurred could be showing anything."""
        unreadable = sigmoid(-2 * outputs[:, faces.IS_CLEAR])[:, None] * 0.8
        chances = softmax(outputs[:, faces.FACES] * self.face)
        return np.asarray(chances * (1 - unreadable) + unreadable * np.array([1, 1, 1, 1, 1, 1, 0]) / 6)

    def faces_of_looks(self, looks: Array, counts: Array) -> Array:
        separately = np.mean([self.faces(look) for look in looks], 0)
        chances = (1 - self.apart) * self.faces(looks.mean(0)) + self.apart * separately
        agreed = np.where(chances.argmax(1) + 1 == counts, counts, 0)
        chances *= np.exp(self.pips * (np.arange(1, 8) == agreed[:, None]))
        return np.asarray(chances / chances.sum(1, keepdims=True))
