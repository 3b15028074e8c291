"""What the other dice in a picture say about each candidate."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from tabletop.vision.die import Die, colour_gap, edges_apart

_WIDEST_SET = 2.7
"""The largest die of a mixed set over the smallest, with some slack for the measurement."""
_SAME_SIZE, _SAME_MAKE = 1.35, 1.22
_OVERLAPPING = 0.8  # edges
_CONTRADICTED = 0.6


def _ratio(a: Die, b: Die) -> float:
    return max(a.size / b.size, b.size / a.size)


def _same_make(a: Die, b: Die) -> bool:
    return _ratio(a, b) < _SAME_MAKE and colour_gap(a.colour, b.colour) < 9 + 0.25 * math.hypot(*b.colour[1:])


def _lies_on(small: Die, large: Die) -> bool:
    return large.size > 1.5 * small.size and math.dist((small.x, small.y), (large.x, large.y)) < 0.62 * large.size


def _trusted(dice: list[Die]) -> list[Die]:
    """A tray can pass for one huge die, with the dice in it for pips. It must not speak against them."""
    plain = [die for die in dice if die.confidence > 0.95 and die.face > 1 and not die.emblem]

    def of_a_set(die: Die) -> bool:
        return any(other is not die and _same_make(die, other) for other in plain)

    return [die for die in plain if not any(_lies_on(other, die) and of_a_set(other) for other in plain)]


def _odds_factor(die: Die, trusted: list[Die]) -> float:
    for other in trusted:
        away = math.dist((die.x, die.y), (other.x, other.y))
        if away > die.size + other.size:
            continue
        if _lies_on(die, other):
            return 1e-5  # a pip or an emblem of a larger die
        if die.size > 1.5 * other.size and away < 0.5 * die.size:
            return 1e-3  # dice lying on something square
        if other.confidence > die.confidence and edges_apart(die, other) < _OVERLAPPING:
            return 0.1  # a side face
    nearest = math.exp(min(abs(math.log(other.size / die.size)) for other in trusted))
    easily_faked = die.emblem or die.face == 1
    if nearest > _WIDEST_SET:
        return 1e-4
    if nearest > _SAME_SIZE:
        return 0.03 if easily_faked else 0.2
    if max(die.chances) > 0.85 and any(_same_make(die, other) for other in trusted):
        return 6
    return 0.5 if easily_faked else 1


def in_company(dice: list[Die]) -> list[Die]:
    """Dice come in sets. Those with several pips are hard to fake, so they vouch for others of their make."""
    trusted = _trusted(dice)
    judged = []
    for die in dice:
        others = [other for other in trusted if other is not die]
        is_trusted = len(others) < len(trusted)
        factor = _odds_factor(die, others) if len(others) > is_trusted else 1
        judged.append(replace(die, real=die.real * factor / (die.real * factor + 1 - die.real)))
    return [with_emblem_checked(die, judged) for die in judged]


def with_emblem_checked(die: Die, dice: Sequence[Die]) -> Die:
    """Doubt an emblem said to stand for a face that its make shows in pips. That face stays the likeliest."""
    if not die.emblem:
        return die
    stated, rival = die.face, 6 if die.face == 1 else 1
    pipped = [other for other in dice if other.sure and not other.emblem]
    witnesses = sum(other.face == stated and _same_make(die, other) for other in pipped)
    # One is not enough for a single pip, since a small emblem can pass for it.
    if witnesses < 1 + (stated == 1) or any(other.face == rival for other in pipped):
        return die
    chances = list(die.chances)
    excess = max(0, chances[stated - 1] - _CONTRADICTED)
    chances[stated - 1] -= excess
    chances[rival - 1] += excess
    return replace(die, chances=tuple(chances))
