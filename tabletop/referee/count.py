"""From uncertain dice to a count that can be ruled on, or to the smallest question."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from tabletop.arrays import Array
from tabletop.referee.moves import Counted
from tabletop.referee.questions import Question, about_face, about_missing, about_strays, about_too_many
from tabletop.referee.readings import Dice, presence, present
from tabletop.reveal.report import Hands, Reading
from tabletop.vision.die import SURE

RISK = 1e-3
"""The chance of any other verdict above which the table is asked."""

# Priors, against a table where every die in play is among the candidates.
_ONE_UNSEEN, _EACH_FURTHER_UNSEEN, _EACH_EXTRA = 0.03, 0.5, 0.002
_DOUBT_OF_ANY_FACE = 0.25
"""So much of the doubt about a die on the live table is put down to its being cocked or half hidden."""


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
    """The true count lies from `matching` to `matching + unseen`."""

    matching: int
    unseen: int
    dice: Dice
    doubtful: tuple[int, ...] = ()
    """The ids of those dice that are reckoned among the unseen."""

    def move(self, video_s: float | None = None) -> Counted:
        return Counted(self.matching, self.unseen, self.dice, video_s, self.doubtful)


def _shows_no_whole_face(reading: Reading) -> float:
    """The chance that it is cocked or half hidden, and so may be a face that the reader has all but ruled out."""
    if reading.cocked:
        return 1
    if reading.source != "camera" or not reading.die.look:  # a doubt between two readings has no look of its own
        return 0
    return _DOUBT_OF_ANY_FACE * max(0, SURE - reading.die.confidence)


def _matches(reading: Reading, claim: Claim) -> float:
    as_read = min(1.0, float(sum(reading.die.chances[face - 1] for face in claim.faces)))
    any_face = _shows_no_whole_face(reading)
    return as_read * (1 - any_face) + any_face * len(claim.faces) / 6


def _prior(candidates: int, claim: Claim) -> Array:
    """How likely it is that none of the candidates is a die in play, that one is, and so on."""
    unseen = (claim.in_play - np.arange(candidates + 1)).astype(float)
    some_unseen = _ONE_UNSEEN * _EACH_FURTHER_UNSEEN ** (unseen - 1)
    return np.asarray(np.where(unseen > 0, some_unseen, _EACH_EXTRA ** np.abs(unseen)))


def _posterior(readings: Sequence[Reading], claim: Claim) -> Array:
    """The chance of each (number of real dice, number of them that match)."""
    joint = np.zeros((len(readings) + 1,) * 2)
    joint[0, 0] = 1
    for reading in readings:
        real, match, before = presence(reading), _matches(reading, claim), joint
        joint = before * (1 - real)
        joint[1:] += before[:-1] * real * (1 - match)
        joint[1:, 1:] += before[:-1, :-1] * real * match
    joint *= _prior(len(readings), claim)[:, None]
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


def _counted(readings: Sequence[Reading], seen: int, claim: Claim) -> Count:
    """The first `seen` readings. Each is sure to match, is sure not to, or is as good as unseen."""
    dice, matching, doubtful = tuple(readings[:seen]), 0, []
    for reading in dice:
        # The watcher's chance of its being in play already knows that it makes up the number.
        there, match = min(_there(reading, readings, claim), reading.in_play), _matches(reading, claim)
        if reading.misfit or there * max(match, 1 - match) < SURE:
            doubtful.append(reading.id)
        else:
            matching += match > 0.5
    return Count(matching, claim.in_play - seen + len(doubtful), dice, tuple(doubtful))


def _there(reading: Reading, readings: Sequence[Reading], claim: Claim) -> float:
    """Its presence, now that the others are known too: a die that just makes up the number is likelier one."""
    if (chance := presence(reading)) > 1 - RISK / 10:
        return chance
    others = reduce(np.convolve, ([1 - presence(r), presence(r)] for r in readings if r is not reading), np.ones(1))
    prior = _prior(len(readings), claim)
    with_it, without = chance * others @ prior[1:], (1 - chance) * others @ prior[:-1]
    return float(with_it / (with_it + without))


def _survives_a_shared_mistake(count: Count, claim: Claim) -> bool:
    """Dice of one set look alike, so where one emblem is taken for a two they all are: such doubts do not multiply."""
    shifts: Counter[tuple[int, int]] = Counter()
    for reading in (reading for reading in count.dice if reading.id not in count.doubtful):
        face, matches = reading.die.face, _matches(reading, claim) > 0.5
        for other, chance in enumerate(reading.die.chances, 1):
            if chance > RISK and (other in claim.faces) != matches:
                shifts[face, other] += -1 if matches else 1
    fewest, most = count.matching + min([0, *shifts.values()]), count.matching + max([0, *shifts.values()])
    return any(claim.outcomes(np.array(fewest), np.array(most + count.unseen)))


def _stray_risks(count: Count, claim: Claim) -> dict[Dice, float]:
    """For each group of counted dice, the chance that they are strays and that the real ones turn the verdict.

    The watcher has the number of dice in play too, so its doubt is not discounted for their making up that number. Dice
    of one owner with the same chance share one doubt.
    """
    groups: defaultdict[tuple[str | None, float], list[Reading]] = defaultdict(list)
    for reading in count.dice:
        if reading.in_play < 1 and reading.id not in count.doubtful:
            groups[reading.owner, reading.in_play].append(reading)
    holds, _ = claim.outcomes(np.array(count.matching), np.array(count.matching + count.unseen))
    match, risks = len(claim.faces) / 6, {}
    for (_, in_play), group in groups.items():
        instead = reduce(np.convolve, [[1 - match, match]] * len(group), np.ones(1))
        fewest = count.matching - sum(_matches(reading, claim) > 0.5 for reading in group) + np.arange(len(instead))
        same = claim.outcomes(fewest, fewest + count.unseen)[0 if holds else 1]
        risks[tuple(group)] = (1 - in_play) * float(instead[~same].sum())
    return risks


def _about_a_die(readings: Sequence[Reading], claim: Claim, all_there: bool) -> Question:
    def doubt(reading: Reading) -> float:
        match, there = _matches(reading, claim), presence(reading)
        makes_up_the_number = all_there and reading.in_play >= reading.die.real
        return there * min(match, 1 - match) + min(there, 1 - there) * (_ONE_UNSEEN if makes_up_the_number else 1)

    return _about(max(readings, key=doubt), readings)


def _about(reading: Reading, readings: Sequence[Reading]) -> Question:
    if reading.in_play < min(SURE, reading.die.real):
        return about_strays([r for r in readings if (r.owner, r.in_play) == (reading.owner, reading.in_play)])
    return about_face(reading)


def _with_misfits(readings: Sequence[Reading], hands: Hands) -> list[Reading]:
    """The likeliest first. Those that their owner's hand has no room for are marked."""
    room, marked = dict(hands), []
    for reading in sorted(readings, key=presence, reverse=True):
        if reading.owner in room:
            room[reading.owner] -= 1
            reading = replace(reading, misfit=room[reading.owner] < 0)
        marked.append(reading)
    return marked


def weigh(readings: Sequence[Reading], claim: Claim) -> Count | Question:
    """Rule or ask. Unseen dice are never guessed."""
    readings = _with_misfits(readings, claim.hands)
    certain = [reading for reading in readings if presence(reading) >= SURE]
    if len(certain) > claim.in_play or any(reading.misfit for reading in certain):
        return about_too_many(certain, claim.hands)
    # What a whole hand has no room for, and is probably no die, cannot stand in for a die of another hand.
    readings = [reading for reading in readings if present(reading) or not reading.misfit][: 3 * claim.in_play + 10]

    joint = _posterior(readings, claim)
    seen = int(joint.sum(1).argmax())
    dice = tuple(readings[:seen])
    if seen > claim.in_play:
        return about_too_many(dice, claim.hands)
    misfits = sum(reading.misfit for reading in dice)
    real, matching = np.indices(joint.shape)
    fewest = matching - np.maximum(real - claim.in_play, 0) - misfits
    most = matching + np.maximum(claim.in_play - real, 0) + misfits
    complete = seen == claim.in_play and not misfits
    outcomes = [_by_luck(outcome, claim) if complete else outcome for outcome in claim.outcomes(fewest, most)]
    likely = max((joint * outcome for outcome in outcomes), key=lambda chances: chances.sum())

    if (risk := 1 - likely.sum()) < RISK and _survives_a_shared_mistake(
        count := _counted(readings, seen, claim), claim
    ):
        strays = _stray_risks(count, claim)
        if risk + sum(strays.values()) < RISK:
            return count
        if sum(strays.values()) > risk:
            return about_strays(max(strays, key=strays.__getitem__))
    if misfits:
        return _about(next(reading for reading in dice if reading.misfit), readings)
    if not likely[seen, joint[seen].argmax()] and not complete:
        return about_missing(dice, claim.hands)
    return _about_a_die(readings, claim, seen == claim.in_play)
