"""Which face an emblem stands for: one that no die of its make shows in pips, the one if it can be and else the six."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tabletop.arrays import Array
from tabletop.vision.die import Colour, Die, certainly, same_colours, same_sizes
from tabletop.vision.look import Look, best_likeness

MOST_PATTERNS, MOST_COLOURS = 10, 12
_LIKE_DESIGN = 0.86
"""A likeness that two unrelated drawn emblems reach about 3 times in 100."""
_SAME_OUTLINE, _SAME_DESIGN = 0.8, 0.95
"""They reach either of these about once in 1,000. A round emblem has no outline to go by."""
_UNLIKE, _NOTHING_NEW = 0.6, 0.97

_STANDS_FOR_SIX = 0.25
"""Of the makes that have an emblem."""
_FALSE_ONE, _FALSE_SIX = 0.01, 0.002
"""The chance of seeing in pips the face that the emblem has replaced. A small emblem can pass for a single pip."""
_MOST_WITNESSES = 12
"""Older ones count for less and less, so that new dice soon outweigh them."""
_STRAY = 0.12
"""If the rarer of pipped ones and sixes is more than this share of the other, two makes are being taken for one."""
_SECOND_MAKE = 0.05
"""The chance that two designs on one colour stand for different faces. More often they are one design, poorly seen."""
_CONTRADICTED = 0.6


@dataclass(frozen=True, eq=False)
class Emblem:
    """One design, and what is known of the dice that bear it."""

    patterns: Array
    colours: tuple[Colour, ...]
    """A boxed set has one emblem on dice of several colours."""
    ones: float = 0
    sixes: float = 0
    """How many dice of those colours have shown that face in pips."""
    answer: int | None = None
    """What the table said that it stands for."""

    @property
    def mixed(self) -> bool:
        """Whether its colours show both a one and a six in pips, and so are those of more than one make."""
        return min(self.ones, self.sixes) > _STRAY * max(self.ones, self.sixes)

    def has_any(self, colours: Sequence[Colour]) -> bool:
        return bool(same_colours(colours, self.colours).any())

    def is_plainly_on(self, look: Look) -> bool:
        likeness, outline = look.likeness(self.patterns), look.likeness_of_outline(self.patterns)
        return bool(((likeness >= _SAME_DESIGN) | ((likeness >= _LIKE_DESIGN) & (outline >= _SAME_OUTLINE))).any())

    def is_on(self, look: Look) -> bool:
        """For a die of its colour. A fair likeness will do while nothing speaks of a second make."""
        return self.is_plainly_on(look) if self.mixed else bool(look.likeness(self.patterns).max() >= _LIKE_DESIGN)

    def also_on(self, die: Die, look: Look) -> Emblem:
        patterns, colours = self.patterns, self.colours
        if look.likeness(patterns).max() < _NOTHING_NEW and self.is_plainly_on(look):
            patterns = np.vstack([patterns, [look.pattern]])[-MOST_PATTERNS:]
        if not self.has_any([die.colour]):
            colours = (*colours, die.colour)[-MOST_COLOURS:]
        return replace(self, patterns=patterns, colours=colours)

    def with_witnesses(self, ones: int, sixes: int) -> Emblem:
        kept = min(1, _MOST_WITNESSES / max(1, self.ones + ones + self.sixes + sixes))
        return replace(self, ones=(self.ones + ones) * kept, sixes=(self.sixes + sixes) * kept)

    def answered(self, face: int) -> Emblem:
        if self.mixed:
            return replace(self, answer=face)
        return replace(self, answer=face, ones=self.ones * (face != 1), sixes=self.sixes * (face != 6))

    def chances(self, stated: int | None, known: Sequence[Emblem]) -> tuple[float, ...]:
        """Of its standing for each face. What the table has said or set stays the likeliest, whatever the pips say.

        `known` holds it and all the others.
        """
        ones, sixes = (self.ones, 0.0) if self.ones > self.sixes else (0.0, self.sixes)
        if face := self.answer or stated:
            if not self.mixed and (ones >= 2 if face == 1 else face == 6 and sixes >= 1):
                return _one_or_six(1 - _CONTRADICTED if face == 1 else _CONTRADICTED)
            return certainly(face)
        fellows = [emblem for emblem in known if emblem.has_any(self.colours)]
        # A broad emblem can lend its die the colour of another set, whose pips then say nothing of it.
        unlike = (best_likeness(self.patterns, emblem.patterns) < _UNLIKE for emblem in fellows)
        if any(emblem.mixed for emblem in fellows) or any(unlike):
            return _one_or_six(_CONTRADICTED if self.ones > 2 * self.sixes else _STANDS_FOR_SIX)
        six, one = _STANDS_FOR_SIX * _FALSE_SIX**sixes, (1 - _STANDS_FOR_SIX) * _FALSE_ONE**ones
        # With two makes, each pipped one or six was as likely to be the other face.
        second_make = _SECOND_MAKE * 0.5 ** max(e.ones + e.sixes for e in fellows) if len(fellows) > 1 else 0
        return _one_or_six(six / (six + one) * (1 - second_make) + second_make / 2)


def _one_or_six(six: float) -> tuple[float, ...]:
    return 1 - six, 0, 0, 0, 0, six


def with_die(emblems: list[Emblem], die: Die, look: Look) -> int:
    """Add this die to a design that it matches, or as a new design, and say which that is.

    Of several, it takes the nearest that the table has answered for, or else the one with most witnesses.
    """
    if of_its_colour := [n for n, emblem in enumerate(emblems) if emblem.has_any([die.colour])]:
        matching = [n for n in of_its_colour if emblems[n].is_on(look)]
    else:
        matching = [n for n, emblem in enumerate(emblems) if emblem.is_plainly_on(look)]
    if not matching:
        emblems.append(Emblem(look.pattern[None], (die.colour,)))
        return len(emblems) - 1
    if answered := [n for n in matching if emblems[n].answer]:
        best = max(answered, key=lambda n: look.likeness_of_outline(emblems[n].patterns).max())
    else:
        best = max(matching, key=lambda n: emblems[n].ones + emblems[n].sixes)
    emblems[best] = emblems[best].also_on(die, look)
    return best


def with_new_die(emblems: list[Emblem], die: Die) -> int:
    """As `with_die`, but always as a new design, of which only the colour is known."""
    emblems.append(Emblem(np.zeros(0), (die.colour,)))
    return len(emblems) - 1


def witnesses(colours: Sequence[Colour], bearers: Sequence[Die], pipped: Sequence[Die]) -> tuple[int, int]:
    """How many ones and sixes among `pipped` are of these colours, and of the size of `bearers` if there are any."""
    if not pipped:
        return 0, 0
    alike = np.asarray(same_colours([die.colour for die in pipped], colours).any(1))
    if bearers:
        alike &= same_sizes(pipped, bearers).any(1)
    faces = [die.face for die, counts in zip(pipped, alike, strict=True) if counts]
    return faces.count(1), faces.count(6)


def if_misread(die: Die, pipped: Sequence[Die], known: Sequence[Emblem], stated: int | None) -> tuple[float, ...]:
    """What a die that seems to show pips stands for, should they be an emblem after all."""
    if answers := [certainly(emblem.answer) for emblem in known if emblem.answer and emblem.has_any([die.colour])]:
        return tuple(np.mean(answers, axis=0).tolist())
    if stated:
        return certainly(stated)
    ones, sixes = witnesses([die.colour], [die], [other for other in pipped if other is not die])
    no_emblem = 1  # as likely as having one, and then what looks like an emblem is a single pip
    six = _STANDS_FOR_SIX * _FALSE_SIX**sixes
    return _one_or_six(six / (six + no_emblem + (1 - _STANDS_FOR_SIX) * _FALSE_ONE**ones))
