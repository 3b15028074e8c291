"""What the other dice in a picture say about whether each candidate is a die."""

from __future__ import annotations

import math
from dataclasses import replace

from tabletop.vision.die import Die, colour_gap, edges_apart

_WIDEST_SET = 2.7
"""The largest die of a mixed set over the smallest, with some slack for the measurement."""
_SAME_SIZE, _SAME_MAKE = 1.35, 1.22
_OVERLAPPING = 0.8  # edges


def _ratio(a: Die, b: Die) -> float:
    return max(a.size / b.size, b.size / a.size)


def _same_make(a: Die, b: Die) -> bool:
    return _ratio(a, b) < _SAME_MAKE and colour_gap(a.colour, b.colour) < 9 + 0.25 * math.hypot(*b.colour[1:])


def _odds_factor(die: Die, trusted: list[Die]) -> float:
    for other in trusted:
        away = math.dist((die.x, die.y), (other.x, other.y))
        if other.size > 1.5 * die.size and away < 0.62 * other.size:
            return 1e-5  # a pip or an emblem of a larger die
        if die.size > 1.5 * other.size and away < 0.5 * die.size:
            return 1e-3  # dice lying on something square
        if other.confidence > die.confidence and edges_apart(die, other) < _OVERLAPPING:
            return 0.1  # a side face
    nearest, easily_faked = min(_ratio(die, other) for other in trusted), die.emblem or die.face == 1
    if nearest > _WIDEST_SET:
        return 1e-4
    if nearest > _SAME_SIZE:
        return 0.03 if easily_faked else 0.2
    if max(die.chances) > 0.85 and any(_same_make(die, other) for other in trusted):
        return 6
    return 0.5 if easily_faked else 1


def in_company(dice: list[Die]) -> list[Die]:
    """Dice come in sets. Those with several pips are hard to fake, so they vouch for others of their make."""
    trusted = [die for die in dice if die.confidence > 0.95 and die.face > 1 and not die.emblem]
    judged = []
    for die in dice:
        others = [other for other in trusted if other is not die]
        factor = _odds_factor(die, others) if len(others) > (die in trusted) else 1
        judged.append(replace(die, real=die.real * factor / (die.real * factor + 1 - die.real)))
    return judged
