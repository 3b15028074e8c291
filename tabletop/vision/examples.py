"""Settling a doubt about a die by comparing it with known faces of its make.

A face loses its chance only where the networks have been sure of that very face, and it looked different. Being like
other dice that were read or answered the same way is never enough, since one mistake is repeated on a whole set.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tabletop.arrays import Array
from tabletop.vision.die import SURE, Colour, Die, same_colours, with_odds
from tabletop.vision.look import EMBLEM, Look

NO_DIE = 0
"""The kind of an example that the table said was no die."""
BEYOND_DOUBT = 0.999
"""How sure the networks must be by themselves for a die to become an example."""
SETTLED = 0.9997
SAME_LOOK = 0.93

_ALIKE, _FAIRLY_ALIKE, _FAR_CLEAR = 0.86, 0.75, 0.3
_TENFOLD = 0.08
"""The gap in likeness that makes a face ten times less likely."""
_MOST_FACTOR, _MOST_WHEN_TOLD_TWICE = 100, 10_000
_CLEAR = 0.9
_DISPUTED = 0.3
_VOUCHED_FOR, _DENIED = 6, 0.02


@dataclass(frozen=True, eq=False)
class Example:
    colour: Colour
    kind: int
    """One to six pips, an emblem, or no die."""
    pattern: Array
    told: bool = False
    """Whether the table gave its kind."""


def beyond_doubt(die: Die, look: Look) -> bool:
    """Never by the help of other examples, so that no reading can confirm itself."""
    best = look.kinds.max()
    if look.kind in (1, EMBLEM) and best >= SURE:  # the networks seldom rule out either for the other
        best = look.kinds[0] + look.kinds[-1]
    return bool(best >= BEYOND_DOUBT and look.real > 0.95 and die.real > 0.95)


def of_colour(colour: Colour, examples: Sequence[Example]) -> list[Example]:
    alike = same_colours([example.colour for example in examples], [colour])[:, 0]
    return [example for example, kept in zip(examples, alike, strict=True) if kept]


def some_of_each_kind(seen: Sequence[tuple[Die, Look]]) -> list[Example]:
    """Examples from the same picture. Each costs time, and more add little."""
    kinds = [look.kind for _, look in seen]
    return [
        Example(die.colour, kinds[n], look.pattern)
        for n, (die, look) in enumerate(seen)
        if kinds[:n].count(kinds[n]) < 2
    ]


def compared(look: Look, examples: Sequence[Example]) -> tuple[Array, float]:
    """The chance of each kind of face, and the chance of its being a die, given these examples of its make."""
    if not examples:
        return look.kinds, look.real
    likeness = look.likeness(np.array([example.pattern for example in examples]))
    kinds, told = np.array([(example.kind, example.told) for example in examples]).T
    nearest = np.full(EMBLEM + 1, -1.0)
    np.maximum.at(nearest, kinds, likeness)
    best = int(nearest.argmax())
    alike = nearest[best] >= _ALIKE
    # In poor light no two dice look much alike, but one face may still stand far clear of all five others.
    stands_clear = (nearest > -1).sum() >= 6 and nearest[best] >= max(_FAIRLY_ALIKE, np.sort(nearest)[-2] + _FAR_CLEAR)
    if not (alike or stands_clear):
        return look.kinds, look.real
    if best == NO_DIE:
        return look.kinds, with_odds(look.real, _DENIED if nearest[best] >= SAME_LOOK else 1)

    answers = (told > 0) & (likeness >= SAME_LOOK) & (kinds != NO_DIE)
    chances = look.kinds
    if look.clear >= _CLEAR:  # a cocked or covered die may show a whole face that is not its top
        known = np.isin(np.arange(1, EMBLEM + 1), kinds[told == 0])
        gaps = np.where(known, nearest[best] - nearest[1:], np.inf if known.sum() == 6 else 0)  # a cube has six faces
        gaps[best - 1] = 0
        most = _MOST_WHEN_TOLD_TWICE if (kinds[answers] == best).sum() >= 2 else _MOST_FACTOR
        chances = chances / np.minimum(10 ** (gaps / _TENFOLD), most)
        chances /= chances.sum()
    for kind in set(kinds[answers].tolist()) - {int(chances.argmax()) + 1}:
        chances = chances * (1 - _DISPUTED) + _DISPUTED * (np.arange(1, EMBLEM + 1) == kind)
    return chances, with_odds(look.real, _VOUCHED_FOR if alike and best == look.kind and not look.suspect else 1)
