"""Settling a doubt about a die by comparing it with known faces of its make.

A face loses its chance only where a trusted example of that very face looks different. Being like other dice that
were read or answered the same way is never enough, since one mistake is repeated on a whole set.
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
_GOOD_EXAMPLE = 0.999
"""How sure the networks must be by themselves for a die to become an example."""
SETTLED = 0.9997
SAME_LOOK = 0.93

_KINDS = np.arange(1, EMBLEM + 1)
_ALIKE, _FAIRLY_ALIKE, _AS_NEAR = 0.85, 0.7, 0.05
_TENFOLD, _TENFOLD_WHEN_TOLD_TWICE = 0.16, 0.08
"""The gap in likeness that makes a face ten times less likely. A glint that fools the networks fools this too."""
_MOST_IF_FAIRLY_ALIKE, _MOST_FACTOR, _MOST_WHEN_TOLD_TWICE = 20, 300, 10_000
CLEAR = 0.9
_BORROWED = 4
_DISPUTED = 0.3
_VOUCHED_FOR, OF_A_KNOWN_SET, _DENIED = 6, 40, 0.02


@dataclass(frozen=True, eq=False)
class Example:
    colour: Colour
    kind: int
    """One to six pips, an emblem, or no die."""
    pattern: Array
    told: bool = False
    """Whether the table gave its kind."""
    agreed: bool = False
    """Whether the networks, by themselves, had read it as the table then said."""

    @property
    def trusted(self) -> bool:
        """Neither a doubtful reading nor a player's word is trusted alone."""
        return self.agreed or not self.told


def beyond_doubt(die: Die, look: Look) -> bool:
    """Never by the help of other examples, so that no reading can confirm itself."""
    best = look.kinds.max()
    if look.kind in (1, EMBLEM) and best >= SURE:  # the networks seldom rule out either for the other
        best = look.kinds[0] + look.kinds[-1]
    return bool(best >= _GOOD_EXAMPLE and look.real > 0.95 and die.real > 0.95 and not die.too_low)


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


def _ruled_down(nearest: Array, known: Array, told_twice: bool) -> Array:
    """How many times less likely each kind of face is made by looking less like this die than the nearest does."""
    unknown = np.inf if known.sum() == 6 else 0  # a cube has six faces
    gaps = np.where(known, nearest.max() - nearest, unknown)
    gaps[nearest.argmax()] = 0
    if told_twice:
        return np.asarray(np.minimum(10 ** (gaps / _TENFOLD_WHEN_TOLD_TWICE), _MOST_WHEN_TOLD_TWICE))
    most = _MOST_FACTOR if nearest.max() >= _ALIKE else _MOST_IF_FAIRLY_ALIKE
    return np.asarray(np.minimum(10 ** (gaps / _TENFOLD), most))


def compared(look: Look, chances: Array, examples: Sequence[Example]) -> tuple[Array, float]:
    """The chance of each kind of face, and the chance of its being a die, given these examples of its make."""
    if not examples:
        return chances, look.real
    likeness = look.likeness_within_a_make(np.array([example.pattern for example in examples]))
    kinds, told, trusted = np.array([(example.kind, example.told, example.trusted) for example in examples]).T
    nearest = np.full(EMBLEM + 1, -1.0)
    np.maximum.at(nearest, kinds, likeness)
    best, known = int(nearest.argmax()), np.isin(_KINDS, kinds[trusted > 0])
    # In poor light no two dice look much alike, but once most faces are known one may still be much the nearest.
    well_known = known.sum() >= 5
    if nearest[best] < (_FAIRLY_ALIKE if well_known else _ALIKE):
        return chances, look.real
    if best == NO_DIE:
        return chances, with_odds(look.real, _DENIED if nearest[best] >= SAME_LOOK else 1)

    answers = (told > 0) & (likeness >= max(SAME_LOOK, nearest[best] - _AS_NEAR)) & (kinds != NO_DIE)
    if look.clear >= CLEAR:  # a cocked or covered die may show a whole face that is not its top
        chances = chances / _ruled_down(nearest[1:], known, (kinds[answers] == best).sum() >= 2)
        chances /= chances.sum()
    for kind in set(kinds[answers].tolist()) - {int(chances.argmax()) + 1}:
        chances = chances * (1 - _DISPUTED) + _DISPUTED * (kind == _KINDS)
    vouched = nearest[best] >= _ALIKE and (best == look.kind or {best, look.kind} == {1, EMBLEM})
    return chances, with_odds(look.real, (OF_A_KNOWN_SET if well_known else _VOUCHED_FOR) if vouched else 1)


def against_other_colours(
    look: Look, chances: Array, own: Sequence[Example], known: Sequence[Example], beside: Sequence[tuple[Die, Look]]
) -> Array:
    """Pips lie alike on dice of any colour, so a nearly sure die's rival faces need not have been seen on its own.

    `own` are the examples of its colour. `known` and `beside` are the profile's and the picture's, of any colour.
    """
    kind, seen = int(chances.argmax()) + 1, {example.kind for example in own if example.trusted}
    rivals = [rival for rival in (np.argsort(chances)[-3:-1] + 1).tolist() if 1 < rival < EMBLEM and rival not in seen]
    if not rivals or look.clear < CLEAR or (kind not in seen if kind == EMBLEM else chances.max() < SURE):
        return chances

    def nearest(wanted: int) -> float:
        patterns = [each.pattern for each in (own if wanted in seen else known) if each.kind == wanted and each.trusted]
        if wanted not in seen:
            patterns = [
                *patterns[-_BORROWED:],
                *[other.pattern for _, other in beside if other.kind == wanted][:_BORROWED],
            ]
        return float(look.likeness_within_a_make(np.array(patterns)).max()) if patterns else np.nan

    if not (likeness := nearest(kind)) >= _ALIKE:
        return chances
    factors, most = np.ones(EMBLEM), _MOST_FACTOR if kind == EMBLEM else _MOST_IF_FAIRLY_ALIKE
    for rival in rivals:
        if (gap := likeness - nearest(rival)) > 0:
            factors[rival - 1] = min(10 ** (gap / _TENFOLD), most)
    return np.asarray(chances / factors / (chances / factors).sum())
