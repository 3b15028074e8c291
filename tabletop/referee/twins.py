"""One hand photographed for two seats, by one picture or by two."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, permutations

import numpy as np

from tabletop.referee.readings import Dice, present
from tabletop.reveal.report import Reading
from tabletop.vision.die import alike

_SHAPE_FROM = 4
"""Fewer dice look alike from some angle however they lie."""
_MOST_DICE = 6
"""A longer hand is asked about anyway."""
_OFF_BY = 0.6  # edges
_STRETCH = 2.5
"""How much longer a gap between two dice can look from another angle."""


def _lie_alike(one: Dice, other: Dice) -> bool:
    """Whether one camera angle could turn these places, die for die, into those."""
    a, b = (np.array([(r.die.x, r.die.y) for r in dice]) / np.mean([r.die.size for r in dice]) for dice in (one, other))
    for i, j in combinations(range(len(a)), 2):
        short, long = sorted((np.linalg.norm(a[i] - a[j]), np.linalg.norm(b[i] - b[j])))
        if long > _STRETCH * short:
            return False
    if len(a) < _SHAPE_FROM:
        return True
    places = np.column_stack([a, np.ones(len(a))])
    fitted = places @ np.linalg.lstsq(places, b, rcond=None)[0]
    return bool(np.linalg.norm(fitted - b, axis=1).max() < _OFF_BY)


def _could_be_one_hand(fewer: Dice, more: Dice) -> bool:
    """Among enough dice to know a hand by its shape, one of the two photographs may have missed a die."""
    if len(more) > _MOST_DICE or len(more) - len(fewer) > (len(fewer) >= _SHAPE_FROM):
        return False
    return any(
        all(a.die.face == b.die.face and alike(a.die, b.die) for a, b in zip(fewer, paired, strict=True))
        and _lie_alike(fewer, paired)
        for paired in permutations(more, len(fewer))
    )


def twins(dice: Dice, sent_alone: set[str]) -> Iterator[tuple[Dice, Dice]]:
    """Each two photographed hands that may be the same dice, the one sent later second.

    Two hands of one picture of the whole table cannot be, so at least one of the owners is in `sent_alone`.
    """
    hands: defaultdict[str, list[Reading]] = defaultdict(list)
    for reading in dice:
        if reading.owner and reading.source == "photo" and present(reading):
            hands[reading.owner].append(reading)
    for earlier, later in combinations(map(tuple, hands.values()), 2):
        apart = earlier[0].owner in sent_alone or later[0].owner in sent_alone
        if apart and _could_be_one_hand(*sorted((earlier, later), key=len)):
            yield earlier, later
