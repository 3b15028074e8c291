"""From uncertain dice to a count that can be ruled on, or to the smallest question."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tabletop.arrays import Array
from tabletop.referee.questions import Question, about_face, about_missing, about_too_many
from tabletop.reveal.report import Hands, Reading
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


def _about_a_die(readings: Sequence[Reading], claim: Claim, all_there: bool) -> Question:
    def doubt(reading: Reading) -> float:
        match, real = _matches(reading, claim), reading.die.real
        return real * min(match, 1 - match) + min(real, 1 - real) * (_ONE_UNSEEN if all_there else 1)

    return about_face(max(readings, key=doubt))


def _with_misfits(readings: Sequence[Reading], hands: Hands) -> list[Reading]:
    """The likeliest first. Those that their owner's hand has no room for are marked."""
    room, marked = dict(hands), []
    for reading in sorted(readings, key=lambda reading: -reading.die.real):
        if reading.owner in room:
            room[reading.owner] -= 1
            reading = replace(reading, misfit=room[reading.owner] < 0)
        marked.append(reading)
    return marked


def weigh(readings: Sequence[Reading], claim: Claim) -> Count | Question:
    """Rule or ask. Unseen dice are never guessed."""
    readings = _with_misfits(readings, claim.hands)
    certain = [reading for reading in readings if reading.die.real >= SURE]
    if len(certain) > claim.in_play or any(reading.misfit for reading in certain):
        return about_too_many(certain, claim.hands)
    # What a whole hand has no room for, and is probably no die, cannot stand in for a die of another hand.
    readings = [reading for reading in readings if reading.die.probable or not reading.misfit]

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

    if 1 - likely.sum() < RISK and seen <= claim.in_play:
        count = Count(int(likely[seen].argmax()), claim.in_play - seen, dice)
        if _survives_a_shared_mistake(count, claim):
            return count
    if seen > claim.in_play:
        return about_too_many(dice, claim.hands)
    if misfits:
        return about_face(next(reading for reading in dice if reading.misfit))
    if not likely[seen, joint[seen].argmax()] and not complete:
        return about_missing(dice, claim.hands)
    return _about_a_die(readings, claim, seen == claim.in_play)
