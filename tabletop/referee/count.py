"""From uncertain dice to a count that can be ruled on, or to the smallest question."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tabletop.arrays import Array
from tabletop.reveal.report import Hands, Reading
from tabletop.rules import Note, note
from tabletop.vision.die import SURE

RISK = 1e-3
"""The chance of any other verdict above which the table is asked."""

# Priors, against a table where every die in play is among the candidates.
_ONE_UNSEEN, _EACH_FURTHER_UNSEEN, _EACH_EXTRA = 0.03, 0.5, 0.002


@dataclass(frozen=True)
class Claim:
    """What a call disputes."""

    quantity: int
    faces: frozenset[int]
    exact: bool
    hands: Hands

    @property
    def in_play(self) -> int:
        return sum(dice for _, dice in self.hands)

    def outcomes(self, fewest: Array, most: Array) -> tuple[Array, Array]:
        """Where a count in this range makes the claim certainly true, and where certainly false."""
        if self.exact:
            return (fewest == self.quantity) & (most == self.quantity), (fewest > self.quantity) | (
                most < self.quantity
            )
        return fewest >= self.quantity, most < self.quantity


@dataclass(frozen=True)
class Count:
    matching: int
    unseen: int
    dice: tuple[Reading, ...]


@dataclass(frozen=True)
class Question:
    note: Note
    die: int | None = None
    """The id of the reading that it is about."""


def _matches(reading: Reading, claim: Claim) -> float:
    return min(1.0, sum(reading.die.chances[face - 1] for face in claim.faces))


def _posterior(readings: Sequence[Reading], claim: Claim) -> Array:
    """The chance of each (number of real dice, number of them that match)."""
    joint = np.zeros((len(readings) + 1,) * 2)
    joint[0, 0] = 1
    for reading in readings:
        real, match, before = reading.die.real, _matches(reading, claim), joint
        joint = before * (1 - real)
        joint[1:] += before[:-1] * real * (1 - match)
        joint[1:, 1:] += before[:-1, :-1] * real * match
    unseen = (claim.in_play - np.arange(len(joint))).astype(float)
    prior = np.where(unseen > 0, _ONE_UNSEEN * _EACH_FURTHER_UNSEEN ** (unseen - 1), _EACH_EXTRA ** np.abs(unseen))
    joint *= prior[:, None]
    return np.asarray(joint / joint.sum())


def _by_luck(outcome: Array, claim: Claim) -> Array:
    """When every die seems to be there: should one be a phantom or a stray, the verdict may be right all the same."""
    chances, full = outcome.astype(float), claim.in_play
    exactly, matches = chances[full].copy(), len(claim.faces) / 6
    chances[full - 1, :-1] = exactly[:-1] * (1 - matches) + exactly[1:] * matches
    if full + 1 < len(chances):
        share = np.minimum(np.arange(1, len(exactly)) / (full + 1), 1)
        chances[full + 1, 1:] = exactly[1:] * (1 - share) + exactly[:-1] * share
    return chances


def _survives_a_shared_mistake(count: Count, claim: Claim) -> bool:
    """Dice of one set look alike, so where one emblem is taken for a two they all are: such doubts do not multiply."""
    shifts: Counter[tuple[int, int]] = Counter()
    for reading in count.dice:
        face, matches = reading.die.face, reading.die.face in claim.faces
        for other, chance in enumerate(reading.die.chances, 1):
            if chance > RISK and (other in claim.faces) != matches:
                shifts[face, other] += -1 if matches else 1
    fewest, most = count.matching + min([0, *shifts.values()]), count.matching + max([0, *shifts.values()])
    return any(claim.outcomes(np.array(fewest), np.array(most + count.unseen)))


def _short_and_over(dice: Sequence[Reading], hands: Hands) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Who shows too few dice and who too many, where owners are known."""
    shown = Counter(reading.owner for reading in dice)
    if not any(shown):
        return (), ()
    return tuple(name for name, n in hands if shown[name] < n), tuple(name for name, n in hands if shown[name] > n)


def _too_many(dice: Sequence[Reading], claim: Claim) -> Question:
    _, over = _short_and_over(dice, claim.hands)
    return Question(note("too-many-whose" if over else "too-many", seen=len(dice), in_play=claim.in_play, names=over))


def _missing(dice: Sequence[Reading], claim: Claim) -> Question:
    short, _ = _short_and_over(dice, claim.hands)
    key = "none-seen" if not dice else "missing-whose" if short else "missing"
    return Question(note(key, seen=len(dice), in_play=claim.in_play, names=short))


def _about_a_die(readings: Sequence[Reading], claim: Claim, all_there: bool) -> Question:
    def doubt(reading: Reading) -> float:
        match, real = _matches(reading, claim), reading.die.real
        return real * min(match, 1 - match) + min(real, 1 - real) * (_ONE_UNSEEN if all_there else 1)

    asked = max(readings, key=doubt)
    return Question(note("which-face-whose" if asked.owner else "which-face", name=asked.owner), asked.id)


def weigh(readings: Sequence[Reading], claim: Claim, waited: bool) -> Count | Question | None:
    """Rule, ask, or (only until the watcher has `waited`) keep watching. Unseen dice are never guessed."""
    readings = sorted(readings, key=lambda reading: -reading.die.real)
    certain = [reading for reading in readings if reading.die.real >= SURE]
    if len(certain) > claim.in_play:
        return _too_many(certain, claim) if waited else None

    joint = _posterior(readings[: 3 * claim.in_play + 10], claim)
    seen = int(joint.sum(1).argmax())
    dice = tuple(readings[:seen])
    misfits = sum(reading.misfit for reading in dice)
    real, matching = np.indices(joint.shape)
    fewest = matching - np.maximum(real - claim.in_play, 0) - misfits
    most = matching + np.maximum(claim.in_play - real, 0) + misfits
    complete = seen == claim.in_play and not misfits
    outcomes = [_by_luck(outcome, claim) if complete else outcome for outcome in claim.outcomes(fewest, most)]
    likely = max((joint * outcome for outcome in outcomes), key=lambda chances: chances.sum())

    if 1 - likely.sum() < RISK and seen <= claim.in_play and (complete or waited):
        count = Count(int(likely[seen].argmax()), claim.in_play - seen, dice)
        if _survives_a_shared_mistake(count, claim):
            return count
    if not waited:
        return None
    if seen > claim.in_play:
        return _too_many(dice, claim)
    if not likely[seen, joint[seen].argmax()] and not complete:
        short, _ = _short_and_over(dice, claim.hands)
        return _missing(dice, claim) if seen < claim.in_play else Question(note("uneven", names=short))
    return _about_a_die(readings, claim, seen == claim.in_play)
