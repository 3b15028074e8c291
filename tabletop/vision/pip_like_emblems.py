"""An emblem that the networks half take for pips, as a star for a five.

A die has one face with five pips. If two colours show the same design, and it is nothing like their plain fives, it is
no five. One colour is not enough, since a glint falls alike on all the dice of a hand.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tabletop.arrays import Array
from tabletop.vision.dice_sets import NOTHING_ALIKE, DiceSet
from tabletop.vision.die import Colour, Die, same_colours
from tabletop.vision.examples import CLEAR, SAME_LOOK, Example, of_colour
from tabletop.vision.look import EMBLEM, Look

_A_HINT, _WORTH_RULING_OUT = 0.005, 1e-4
_RULED_OUT = 10_000


def _may_be_an_emblem(look: Look) -> bool:
    return bool(look.kinds[-1] > _A_HINT and look.clear >= CLEAR)


def other_colours_with_its_design(
    die: Die, look: Look, reveal: Sequence[tuple[Die, Look]], sets: Sequence[DiceSet]
) -> list[Colour]:
    """For a die that may show an emblem."""
    if not _may_be_an_emblem(look):
        return []
    designs = [(other.colour, its.pattern) for other, its in reveal if _may_be_an_emblem(its)]
    designs += [(known.colours[0], view.pattern) for known in sets for view in known.views]
    colours, patterns = zip(*designs, strict=True)
    alike = look.likeness_within_a_make(np.array(patterns)) >= SAME_LOOK
    return [colours[n] for n in np.flatnonzero(alike & ~same_colours(colours, [die.colour])[:, 0])]


def without_unlike_pips(look: Look, kinds: Array, colours: Sequence[Colour], examples: Sequence[Example]) -> Array:
    """The chance of each kind of face, for a design that dice of these `colours` share."""
    plain = {example for colour in colours for example in of_colour(colour, examples) if example.trusted}
    kinds = kinds.copy()
    for pips in (pips for pips in range(2, EMBLEM) if kinds[pips - 1] > _WORTH_RULING_OUT):
        patterns = [example.pattern for example in plain if example.kind == pips]
        if patterns and look.likeness_within_a_make(np.array(patterns)).max() < NOTHING_ALIKE:
            kinds[pips - 1] /= _RULED_OUT
    return np.asarray(kinds / kinds.sum())
