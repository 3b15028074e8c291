"""What is known of one table's dice, and their readings in the light of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tabletop.arrays import Array
from tabletop.vision.die import Die, same_colours, same_makes
from tabletop.vision.emblems import Emblem, if_misread, with_die, with_new_die, witnesses
from tabletop.vision.examples import (
    NO_DIE,
    SAME_LOOK,
    SETTLED,
    Example,
    beyond_doubt,
    compared,
    of_colour,
    some_of_each_kind,
)
from tabletop.vision.look import EMBLEM, Look

MOST_EMBLEMS, MOST_EXAMPLES = 16, 600
_EXAMPLES_OF_A_FACE = 6
"""For each make: so many that were read, and so many that were told."""
_WITNESS = 0.95
_OPEN = 1e-4
_PLAINLY_A_DIE = 0.999


@dataclass(frozen=True, eq=False)
class DiceProfile:
    """A frozen value, oldest first. A die that has no `look` is left as it is, and teaches nothing."""

    emblems: tuple[Emblem, ...] = ()
    examples: tuple[Example, ...] = ()

    def judged(self, dice: Sequence[Die], emblem: int | None = None) -> list[Die]:
        """The dice of one reveal, in order, each read again with the help of the others and of this profile.

        `emblem` is the face that the owner has set, if any. Faces are worked out afresh from each die's `look`, so
        judging dice again, alone or with more, never counts the same evidence twice.
        """
        seen = [(die, die.look) for die in dice if die.look]
        kinds, reals = self._compared(seen, emblem)
        emblems, bearing, pipped = self._emblems_with(seen, kinds, by_design=bool(self.emblems) or not emblem)
        meanings = {number: emblems[number].chances(emblem, emblems) for number in set(bearing.values())}
        judged = []
        for n, (die, _) in enumerate(seen):
            pictured = n in bearing
            if pictured:
                stands_for = meanings[bearing[n]]
                if emblems[bearing[n]].answer:
                    kinds[n] = _no_single_pip(kinds[n])
            elif kinds[n][-1] > _OPEN:
                stands_for = if_misread(die, pipped, emblems, emblem)
            else:
                stands_for = if_misread(die, (), (), emblem)
            chances = tuple((kinds[n][:-1] + kinds[n][-1] * np.array(stands_for)).tolist())
            is_open = pictured and 1 - max(stands_for) > max(_OPEN, 1 - kinds[n][-1] - kinds[n][np.argmax(stands_for)])
            judged.append(replace(die, chances=chances, real=reals[n], emblem=pictured, open_emblem=bool(is_open)))
        in_order = iter(judged)
        return [next(in_order) if die.look else die for die in dice]

    def after_reveal(self, dice: Sequence[Die]) -> DiceProfile:
        """Having learnt from the dice of a settled reveal. Give each reveal once, without its corrected dice."""
        seen = [(die, die.look) for die in dice if die.look and die.probable]
        emblems, bearing, _ = self._emblems_with(seen, self._compared(seen, None)[0], by_design=True)
        examples = list(self.examples)
        for die, look in seen:
            if beyond_doubt(die, look) and not any(other.told for other in _disputing(die, look, look.kind, examples)):
                examples = _with_example(examples, Example(die.colour, look.kind, look.pattern))
        return DiceProfile(_newest_last(emblems, set(bearing.values())), tuple(examples))

    def after_answer(self, die: Die, face: int | None) -> DiceProfile:
        """Having been told a die's face, or with None that it is no die. An emblem's face holds for its whole make."""
        if not (look := die.look):
            return self
        kind, emblems = face or NO_DIE, self.emblems
        if face and _is_emblem(die, look, face):
            known = list(emblems)
            n = with_die(known, die, look)
            known[n] = known[n].answered(face)
            kind, emblems = EMBLEM, _newest_last(known, {n})
        disputing = _disputing(die, look, kind, self.examples)
        examples = [example for example in self.examples if not (example.told and example in disputing)]
        told = Example(die.colour, kind, look.pattern, told=True, agreed=kind == look.kind)
        return DiceProfile(emblems, tuple(_with_example(examples, told)))

    def _compared(self, seen: Sequence[tuple[Die, Look]], emblem: int | None) -> tuple[list[Array], list[float]]:
        """Each die's chances of every kind of face, and of being a die."""
        if not seen:
            return [], []
        kinds, reals = [look.kinds for _, look in seen], [die.real for die, _ in seen]
        same_make = same_makes([die for die, _ in seen]) & [beyond_doubt(die, look) for die, look in seen]
        answers = [example.colour for example in self.examples if example.told]
        answered = np.asarray(same_colours(answers, [die.colour for die, _ in seen]).any(0))
        for n, (die, look) in enumerate(seen):
            clearest = max(look.kinds.max(), look.kinds[0] + look.kinds[-1] if emblem == 1 else 0)
            if clearest >= SETTLED and (die.real >= _PLAINLY_A_DIE or not self.examples) and not answered[n]:
                continue
            beside = [seen[other] for other in np.flatnonzero(same_make[n]).tolist() if other != n]
            kinds[n], real = compared(look, own := of_colour(die.colour, self.examples) + some_of_each_kind(beside))
            kinds[n] = self._against_other_colours(replace(look, kinds=kinds[n]), own)
            if real < look.real:
                reals[n] = min(die.real, real)
            elif die.probable:  # or else the dice round it have spoken against it
                reals[n] = max(die.real, real)
        return kinds, reals

    def _against_other_colours(self, look: Look, own: Sequence[Example]) -> Array:
        """Pips lie alike on dice of any colour, so an emblem's likeliest rival need not have been seen on this one."""
        rival = int(np.argsort(look.kinds)[-2]) + 1
        emblems = [example for example in own if example.kind == EMBLEM and example.trusted]
        borrowed = [example for example in self.examples if example.kind == rival and example.trusted][-2:]
        if look.kind != EMBLEM or rival == 1 or not (emblems and borrowed) or any(e.kind == rival for e in own):
            return look.kinds
        return compared(look, emblems + borrowed)[0]

    def _emblems_with(
        self, seen: Sequence[tuple[Die, Look]], kinds: Sequence[Array], by_design: bool
    ) -> tuple[list[Emblem], dict[int, int], list[Die]]:
        """The emblems with these dice's evidence added, which of them each die bears, and the dice that show pips.

        Comparing designs takes time, and is needless where one face has been set for them all.
        """
        emblems, bearing, pipped = list(self.emblems), {}, []
        for n, (die, look) in enumerate(seen):
            kind = kinds[n].argmax() + 1
            if kind == EMBLEM or (kind == 1 and look.kind == EMBLEM):  # a round emblem is much like a single pip
                bearing[n] = with_die(emblems, die, look) if by_design else with_new_die(emblems, die)
            elif die.real * kinds[n].max() > _WITNESS and kind == die.face in (1, 6):
                pipped.append(die)
        for number, emblem in enumerate(emblems):
            bearers = [seen[n][0] for n, borne in bearing.items() if borne == number]
            emblems[number] = emblem.with_witnesses(*witnesses(emblem.colours, bearers, pipped))
        return emblems, bearing, pipped


def _no_single_pip(kinds: Array) -> Array:
    """The table has said what this very picture is."""
    kinds = np.array([kinds[0] / (100 if kinds[-1] > _WITNESS else 1), *kinds[1:]])
    return np.asarray(kinds / kinds.sum())


def _is_emblem(die: Die, look: Look, face: int) -> bool:
    """A correction to another face than one or six more often means that pips were taken for an emblem."""
    return bool(look.kinds[-1] > look.kinds[face - 1] if face in (1, 6) else die.open_emblem and look.kinds[-1] > 0.99)


def _disputing(die: Die, look: Look, kind: int, examples: Sequence[Example]) -> list[Example]:
    """The examples that look just like this die, and are of another kind."""
    others = [example for example in of_colour(die.colour, examples) if example.kind != kind]
    if not others:
        return []
    likeness = look.likeness_within_a_make(np.array([example.pattern for example in others]))
    return [example for example, like in zip(others, likeness, strict=True) if like >= SAME_LOOK]


def _with_example(examples: list[Example], new: Example) -> list[Example]:
    """The oldest make way, so that the profile follows the lamp and the wear of the dice."""
    fellows = [old for old in of_colour(new.colour, examples) if (old.kind, old.told) == (new.kind, new.told)]
    dropped = fellows[: 1 - _EXAMPLES_OF_A_FACE]
    return [*(old for old in examples if old not in dropped), new][-MOST_EXAMPLES:]


def _newest_last(emblems: Sequence[Emblem], in_use: set[int]) -> tuple[Emblem, ...]:
    """What the table has answered is the last to be forgotten."""
    order = sorted(range(len(emblems)), key=lambda n: n in in_use)
    kept = sorted(order, key=lambda n: n in in_use or emblems[n].answer is not None)[-MOST_EMBLEMS:]
    return tuple(emblems[n] for n in order if n in kept)
