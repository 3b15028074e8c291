"""From the networks' logits to chances that mean what they say."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tabletop.arrays import Array
from tabletop.vision import faces
from tabletop.vision.runtime import sigmoid, softmax

Looks = Sequence[Array]
"""For the face reader, and then for the close reader if it has looked: their outputs, as looks by marks by columns."""

_ANY_PIPS = np.array([1, 1, 1, 1, 1, 1, 0]) / 6


def evidence_of_a_die(looks: Looks, scores: Array) -> Array:
    """For each mark: each reader's log odds that it is a die, the finder's, what it seems to show, and a one.

    Far more things pass for a one, a two or an emblem than for any other face.
    """
    marked = scores.clip(1e-4, 1 - 1e-4)
    opinions = [each[..., faces.IS_DIE].mean(0) for each in looks]
    fakes = softmax(looks[0][..., faces.FACES].mean(0))[:, [0, 1, -1]]
    return np.column_stack([*opinions, np.log(marked / (1 - marked)), fakes, np.ones(len(scores))])


def log_odds_of_clear(looks: Looks) -> Array:
    return np.asarray(sum(each[..., faces.IS_CLEAR].mean(0) for each in looks) / len(looks))


def _kinds(logits: Array, clear: Array) -> Array:
    """A die that is cocked, covered or blurred could be showing anything."""
    unreadable = sigmoid(-2 * clear)[..., None] * 0.8
    return np.asarray(softmax(logits) * (1 - unreadable) + unreadable * _ANY_PIPS)


@dataclass(frozen=True)
class Weighing:
    face: Sequence[float]
    """What each reader's logits of the faces are multiplied by."""
    is_die: Sequence[float]
    """What each column of `evidence_of_a_die` is multiplied by."""
    apart: float = 0
    """The weight of the looks' separate answers, against that of their mean logits, which hides disagreement."""

    def real(self, looks: Looks, scores: Array) -> Array:
        return sigmoid(evidence_of_a_die(looks, scores) @ self.is_die)

    def kinds(self, looks: Looks) -> Array:
        """The chances of one to six pips and of the emblem."""
        logits = sum(weight * each[..., faces.FACES].mean(0) for weight, each in zip(self.face, looks, strict=True))
        together = _kinds(np.asarray(logits), log_odds_of_clear(looks))
        if not self.apart:
            return together
        every = np.vstack(looks)
        separately = _kinds(every[..., faces.FACES] * sum(self.face), every[..., faces.IS_CLEAR]).mean(0)
        return np.asarray((1 - self.apart) * together + self.apart * separately)


@dataclass(frozen=True)
class Confidence:
    """`python -m models.calibrate` fits these."""

    first_look: Weighing
    second_looks: Sequence[Weighing]
    """One for each stage, since the mean of more looks deserves more trust."""

    @classmethod
    def load(cls, path: Path) -> Confidence:
        stored = json.loads(path.read_text(encoding="utf-8"))
        return cls(Weighing(**stored["first_look"]), [Weighing(**weighing) for weighing in stored["second_looks"]])
