"""What the other dice in a picture say about whether each candidate is a die."""

from __future__ import annotations

import math
from dataclasses import replace

from tabletop.vision.die import Die

_WIDEST_SET = 2.7
"""The largest die of a mixed set over the smallest, with some slack for the measurement."""


def _odds_factor(die: Die, others: list[Die]) -> float:
    """`others` are the trusted dice."""
    if not others:
        return 1
    if any(
        other.size > 1.5 * die.size and math.dist((die.x, die.y), (other.x, other.y)) < 0.62 * other.size
        for other in others
    ):
        return 1e-5  # a pip or an emblem of a larger die
    if any(
        die.size > 1.5 * other.size and math.dist((die.x, die.y), (other.x, other.y)) < 0.5 * die.size
        for other in others
    ):
        return 1e-3  # dice lying on something square
    nearest = min(max(die.size / other.size, other.size / die.size) for other in others)
    if nearest > _WIDEST_SET:
        return 1e-4
    if nearest > 1.35:
        return 0.03 if die.emblem or die.face == 1 else 0.2
    return 1


def in_company(dice: list[Die]) -> list[Die]:
    """Dice come in sets. Those with several pips are hard to fake, so they vouch for the size of the rest."""
    trusted = [die for die in dice if die.confidence > 0.95 and die.face > 1 and not die.emblem]
    judged = []
    for die in dice:
        others = [other for other in trusted if other is not die]
        factor = _odds_factor(die, others) if len(others) > (die in trusted) else 1
        judged.append(replace(die, real=die.real * factor / (die.real * factor + 1 - die.real)))
    return judged
