"""Whether each candidate is a die, by what the others in the picture say of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tabletop.arrays import Array
from tabletop.vision.die import BEYOND_QUESTION, Die, edges_apart, same_makes, with_odds

_WIDEST_SET = 2.7
"""The largest die of a mixed set over the smallest, with some slack for the measurement."""
_SAME_SIZE = 1.35
_MOST_WITNESSES = 4
_OVERLAPPING = 0.8  # edges
_NOT_PRINTED = 5
"""The networks' doubt of an emblem is mostly that it is printed on a board, which its being of a make rules out."""
_ALONE, _NEARLY_SURE = 0.25, 0.985
_ELSEWHERE = 1.5  # edges
_MOST_REMEMBERED = 40


def _easily_faked(die: Die) -> bool:
    return die.emblem or die.face == 1


def _odds_factors(dice: list[Die]) -> Array:
    """In each table of pairs, a row is the die being judged and a column is another."""
    x, y, size, confidence, clearest = np.array([(d.x, d.y, d.size, d.confidence, max(d.chances)) for d in dice]).T
    easily_faked = np.array([_easily_faked(die) for die in dice])
    away, larger = np.hypot(x - x[:, None], y - y[:, None]), size / size[:, None]
    others, same_make = ~np.eye(len(dice), dtype=bool), same_makes(dice)
    lies_on = (larger > 1.5) & (away < 0.62 * size)

    plain = (confidence > 0.95) & ~easily_faked
    of_a_set = plain & (same_make & others & plain).any(1)
    # A tray can pass for one huge die, with the dice in it for pips. It must not speak against them.
    trusted = plain & ~lies_on[of_a_set].any(0)
    witness = others & trusted

    def some(pairs: Array) -> Array:
        return np.asarray((pairs & witness).any(1))

    nearest = np.where(witness, np.maximum(larger, 1 / larger), np.inf).min(1)
    overlapping = away < _OVERLAPPING * (size + size[:, None]) / 2
    vouching = 6 * (same_make & witness).sum(1).clip(1, _MOST_WITNESSES)
    vouching = vouching * np.where([die.emblem and die.probable for die in dice], _NOT_PRINTED, 1)
    cases: list[tuple[Array, Array | float]] = [
        (witness.sum(1) <= trusted, 1),  # nothing to go by, or two that would only judge each other
        (some(lies_on), 1e-5),  # a pip or an emblem of a larger die
        (some((larger < 1 / 1.5) & (away < 0.5 * size[:, None])), 1e-3),  # dice lying on something square
        (some(overlapping & (confidence > confidence[:, None])), 0.1),  # a side face
        (nearest > _WIDEST_SET, 1e-4),
        (nearest > _SAME_SIZE, np.where(easily_faked, 0.03, 0.2)),
        ((clearest > 0.85) & some(same_make), vouching),
        (~some(same_make), 0.3),  # of no make that the others show
        (easily_faked, 0.5),
    ]
    return np.select([case for case, _ in cases], [factor for _, factor in cases], 1)


def _elsewhere(earlier: Sequence[Die], dice: Sequence[Die]) -> list[Die]:
    """So that no die speaks for itself, or against the one that has taken its place."""
    return [old for old in earlier if all(edges_apart(old, die) > _ELSEWHERE for die in dice)]


def witnesses_after(earlier: Sequence[Die], dice: Sequence[Die]) -> list[Die]:
    """The last plain dice that a mounted camera has seen. A part of its frame may hold one emblem and nothing else."""
    plain = [replace(die, look=None) for die in dice if die.confidence > BEYOND_QUESTION and not _easily_faked(die)]
    return [*_elsewhere(earlier, plain), *plain][-_MOST_REMEMBERED:]


def weighed_together(dice: list[Die], earlier: Sequence[Die] = ()) -> list[Die]:
    """Dice come in sets. Those with several pips are hard to fake, so they vouch for others of their make."""
    factors = _odds_factors([*dice, *_elsewhere(earlier, dice)])[: len(dice)].tolist() if dice else []
    return [replace(die, real=with_odds(die.real, factor)) for die, factor in zip(dice, factors, strict=True)]


def with_lone_emblems_in_doubt(dice: list[Die]) -> list[Die]:
    """An emblem may be printed on a box, or be a doubling cube's numeral, unless some die of its make shows pips."""
    if not any(die.emblem for die in dice):
        return dice
    vouched = np.asarray((same_makes(dice) & [die.real > 0.95 and not die.emblem for die in dice]).any(1))
    return [
        replace(die, real=min(with_odds(die.real, _ALONE), _NEARLY_SURE)) if die.emblem and not known else die
        for die, known in zip(dice, vouched, strict=True)
    ]
