"""Where the networks' confidence is not enough to rule on.

It is fitted on dice one by one, but a face that fools the networks does so on every die of its set, all night.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tabletop.arrays import Array
from tabletop.vision.dice_sets import DiceSet
from tabletop.vision.examples import SAME_LOOK, Example
from tabletop.vision.look import EMBLEM, Look

_WARINESS, _WARINESS_IF_PLAIN, _PLAINLY_A_DIE = 30, 5, 0.995
"""What a doubt is multiplied by. An emblem that passes for pips nearly always makes an odd die too."""
_NO_HINT = 2e-5
_MOST_SUSPICION = 0.008
"""Enough to hold up a verdict that turns on the die, and too little to keep it from being counted."""
_OFTEN_CORRECTED, _MOST_DISTRUST = 2, 0.05

_A_TRACE, _A_LITTLE, _HALF_AND_HALF = 4e-4, 3e-3, 0.03
"""Of an emblem, in what the networks read as a single pip. Plain pips get about 1e-4."""
_ANOTHER_LOOK, _MUCH_THE_SAME = 0.75, 0.8
_PASSES_FOR_A_PIP = 0.002


def _at_least(kinds: Array, doubts: Array, most: float) -> Array:
    kinds = np.maximum(kinds, doubts * min(1, most / (doubts.sum() + 1e-30)))
    return np.asarray(kinds / kinds.sum())


def wary_of_an_emblem(look: Look) -> Array:
    """Its kinds, where any hint that several pips are an emblem, such as a skull's eyes, counts for far more."""
    if (hint := look.kinds[-1]) < _NO_HINT or look.kind in (1, EMBLEM):
        return look.kinds
    factor = min(hint / _NO_HINT, _WARINESS_IF_PLAIN if look.real > _PLAINLY_A_DIE else _WARINESS)
    return _at_least(look.kinds, look.kinds * (0, 0, 0, 0, 0, 0, factor), _MOST_SUSPICION)


def wary_after_corrections(kinds: Array, look: Look, answers: Sequence[Example]) -> Array:
    """`answers` are the table's on dice of this colour. Where they often differ, some examples are misread too."""
    if sum(1 < told.kind < EMBLEM and not told.agreed for told in answers) < _OFTEN_CORRECTED:
        return kinds
    return _at_least(kinds, look.kinds * _WARINESS * (np.arange(EMBLEM) != kinds.argmax()), _MOST_DISTRUST)


def _said_to_be_a_one(look: Look, own: DiceSet, answers: Sequence[Example]) -> bool:
    if not (told := [answer for answer in answers if answer.kind in (1, EMBLEM)]):
        return False
    likeness = look.likeness_within_a_make(np.array([answer.pattern for answer in told]))
    ones = np.array([answer.kind == 1 or own.answer == 1 for answer in told])
    least = _MUCH_THE_SAME if ones.sum() > 1 and own.taken_for != 1 else SAME_LOOK
    return bool(ones[likeness.argmax()] and likeness.max() >= least)


def _may_be_a_six(look: Look, own: DiceSet, ones: Sequence[Look | Example]) -> bool:
    hint = look.kinds[-1]
    if hint >= _HALF_AND_HALF or (own.taken_for == 1 and own.answer == 6):
        return True
    if hint < _A_TRACE:
        return False
    if own.sixes < 0.5 and (not own.answer or (own.answer == 6 and hint >= _A_LITTLE)):
        return True
    # A die has one face with a single pip. Two looks mean two makes, so the sixes may all be the other's.
    return bool(ones) and look.likeness_within_a_make(np.array([one.pattern for one in ones])).min() < _ANOTHER_LOOK


def wary_of_a_single_pip(
    chances: Array, look: Look, own: DiceSet, answers: Sequence[Example], ones: Sequence[Look | Example]
) -> Array:
    """A small or round emblem that stands for six passes for a pip, so the table is asked once for each look.

    `answers` are the table's on dice of this colour, and `ones` are that colour's other single pips.
    """
    if look.kinds[0] < _HALF_AND_HALF or not _may_be_a_six(look, own, ones) or _said_to_be_a_one(look, own, answers):
        return chances
    return np.asarray(chances * (1 - _PASSES_FOR_A_PIP) + _PASSES_FOR_A_PIP * (np.arange(6) == 5))
