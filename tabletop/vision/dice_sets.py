"""The sets of dice that a table has shown. A set is the dice of one colour, with a tally of their faces."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from tabletop.arrays import Array
from tabletop.vision.die import Colour, Die, colour_gap, same_colours, same_makes
from tabletop.vision.look import EMBLEM, Look

MOST_VIEWS, MOST_COLOURS = 10, 6
MOST_TALLIED = 42
"""Older dice count for less and less, so that new ones of the same colour soon outweigh them."""
SAME_DESIGN, LIKE_DESIGN, OTHER_DESIGN = 0.86, 0.72, 0.55
"""Of `Look.likeness_of_design`. Unrelated drawn emblems reach these about 2, 70 and 500 times in 1,000."""
NOTHING_ALIKE = 0.4
_MOST_DESIGNS = 2
_NOTHING_NEW = 0.95
_ANOTHER_SHADE = 6
_STRAY = 0.12
"""If the rarer of pipped ones and sixes is more than this share of the other, two makes share the colour."""


@dataclass(frozen=True, eq=False)
class View:
    """One sight of a set's emblem."""

    pattern: Array
    answer: int | None = None
    """What the table said that it stands for."""


@dataclass(frozen=True, eq=False)
class DiceSet:
    colours: tuple[Colour, ...]
    """Its shades. The first names it."""
    tally: Array = field(default_factory=lambda: np.zeros(EMBLEM))
    """How many of its dice have lately shown one to six pips, and an emblem."""
    views: tuple[View, ...] = ()
    answer: int | None = None
    """What the table last said that its emblem stands for."""
    taken_for: int | None = None
    """The pips that the networks took its emblem for, when the table said so."""

    @property
    def name(self) -> str:
        """Its colour, as #rrggbb."""
        levels = cv2.cvtColor(np.array([[self.colours[0]]], np.float32), cv2.COLOR_Lab2RGB)[0, 0]
        return "#" + bytes(np.rint(levels.clip(0, 1) * 255).astype(np.uint8)).hex()

    @property
    def ones(self) -> float:
        return float(self.tally[0])

    @property
    def sixes(self) -> float:
        return float(self.tally[5])

    @property
    def has_emblem(self) -> bool:
        return bool(self.tally[-1] > 0.5 or self.answer)

    @property
    def shows_both(self) -> bool:
        """Whether it shows its one and its six in pips. With an emblem too, it is two makes of one colour."""
        return min(self.ones, self.sixes) > _STRAY * max(self.ones, self.sixes)

    @property
    def told_enough(self) -> bool:
        """Whether a further doubt must be about a die that is hard to read. A colour may be two makes, not more."""
        return sum(view.answer is not None for view in self.views) >= _MOST_DESIGNS

    @property
    def has_one_to_spare(self) -> bool:
        """Whether a single pip would be a seventh face, and so is its emblem misread or else on another make."""
        return self.answer == 1 or (self.has_emblem and self.shows_both)

    def likenesses(self, look: Look) -> Array:
        """To each of its views."""
        return look.likeness_of_design(np.array([view.pattern for view in self.views])) if self.views else np.zeros(0)

    def is_unlike_its_emblem(self, look: Look) -> bool:
        return bool(self.views) and bool(self.likenesses(look).max() < NOTHING_ALIKE)

    def tallied(self, kinds: Sequence[int]) -> DiceSet:
        tally = self.tally + np.bincount(np.array(kinds, int) - 1, minlength=EMBLEM)
        return replace(self, tally=tally * min(1, MOST_TALLIED / max(1, tally.sum())))

    def with_shade(self, colour: Colour) -> DiceSet:
        if len(self.colours) == MOST_COLOURS or min(colour_gap(colour, own) for own in self.colours) < _ANOTHER_SHADE:
            return self
        return replace(self, colours=(*self.colours, colour))

    def with_view(self, look: Look) -> DiceSet:
        """A design that is nothing like its own is left out, or it would vouch for itself from then on."""
        if self.views and not OTHER_DESIGN <= self.likenesses(look).max() < _NOTHING_NEW:
            return self
        return replace(self, views=_fewest([*self.views, View(look.pattern)]))

    def answered(self, look: Look, face: int) -> DiceSet:
        """Having been told that this is its emblem, and stands for `face`. The answer replaces those for its like."""
        alike = self.likenesses(look) >= (SAME_DESIGN if self.shows_both else LIKE_DESIGN)
        views = [
            replace(view, answer=face) if view.answer and like else view
            for view, like in zip(self.views, alike, strict=True)
        ]
        taken_for = self.taken_for if look.kind == EMBLEM else look.kind
        told = replace(self, views=_fewest([*views, View(look.pattern, face)]), taken_for=taken_for)
        return told._standing_for(face)

    def changed_to(self, face: int | None) -> DiceSet:
        """Having been told what every emblem of this colour stands for, or with None to forget what was said."""
        views = tuple(replace(view, answer=face) for view in self.views)
        return replace(self, views=views)._standing_for(face) if face else replace(self, views=views, answer=None)

    def _standing_for(self, face: int) -> DiceSet:
        """The pips that spoke against the answer have been overruled."""
        overruled = np.arange(1, EMBLEM + 1) == face if face in (1, 6) and not self.shows_both else False
        return replace(self, answer=face, tally=np.where(overruled, 0, self.tally))


@dataclass(frozen=True)
class SetSummary:
    """What the table is shown of a set."""

    colour: str
    """As #rrggbb. It names the set."""
    face: int | None
    """What its emblem stands for, if it has one and that is settled."""
    told: bool
    plain: bool
    """Whether it has shown its one and its six in pips, and no emblem."""
    tally: tuple[int, ...]


def _fewest(views: Sequence[View]) -> tuple[View, ...]:
    """The oldest make way. Those that the table answered for go last of all, and the commoner answer's go first."""
    answers = Counter(view.answer for view in views)
    kept = sorted(views[:-1], key=lambda view: (view.answer is not None, -answers[view.answer]))[1 - MOST_VIEWS :]
    return (*(view for view in views if view in kept), views[-1])


def _joined(linked: Array) -> Array:
    """Which pairs are linked through any number of others."""
    while ((wider := linked @ linked) != linked).any():
        linked = wider
    return linked


def sorted_into(sets: Sequence[DiceSet], dice: Sequence[Die]) -> tuple[list[DiceSet], list[int]]:
    """The sets, with a new one for each make that they lack, and the number of each die's set.

    Marbled dice differ more than two makes may, so a die is of the same make as any that is like it, and so on.
    """
    sets, numbers, makes = list(sets), [-1] * len(dice), same_makes(dice)
    makes = _joined(makes | makes.T)
    if shades := [(number, colour) for number, known in enumerate(sets) for colour in known.colours]:
        near = same_colours([die.colour for die in dice], [colour for _, colour in shades])
        for n, die in enumerate(dice):
            fitting = np.flatnonzero(near[n] if near[n].any() else near[makes[n]].any(0))
            if len(fitting):
                numbers[n] = min((colour_gap(die.colour, shades[at][1]), shades[at][0]) for at in fitting)[1]
    for n in range(len(dice)):
        if numbers[n] < 0:
            fellows = np.flatnonzero(makes[n]).tolist()
            by_lightness = sorted(dice[fellow].colour for fellow in fellows)
            sets.append(DiceSet((by_lightness[len(fellows) // 2],)))
            for fellow in fellows:
                numbers[fellow] = len(sets) - 1
    return sets, numbers
