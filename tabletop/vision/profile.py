"""What is known of one table's dice, and their readings in the light of it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from tabletop.arrays import Array
from tabletop.vision.dice_sets import LIKE_DESIGN, OTHER_DESIGN, DiceSet, SetSummary, sorted_into
from tabletop.vision.die import Die, same_colours, same_makes, with_odds
from tabletop.vision.doubts import wary_after_corrections, wary_of_a_single_pip, wary_of_an_emblem
from tabletop.vision.emblems import meaning, meaning_if_misread, meaning_on, with_tally_weighed
from tabletop.vision.examples import (
    NO_DIE,
    OF_A_KNOWN_SET,
    SAME_LOOK,
    SETTLED,
    Example,
    against_other_colours,
    beyond_doubt,
    compared,
    of_colour,
    some_of_each_kind,
)
from tabletop.vision.look import EMBLEM, Look
from tabletop.vision.pip_like_emblems import other_colours_with_its_design, without_unlike_pips

MOST_SETS, MOST_EXAMPLES = 16, 600
_EXAMPLES_OF_A_FACE = 6
"""For each make: so many that were read, and so many that were told."""
_WITNESS = 0.95
_OPEN, _SETTLED = 1e-4, 0.999
_FEWEST_OF_A_SET = 3
_MAY_BE_PIPS = 0.005
_LIKE_ITS_EMBLEM, _UNLIKE_ITS_EMBLEM = 0.01, 30
"""What the chances of pips are multiplied by."""
_PLAINLY_A_DIE = 0.999
_FOR_A_VERDICT = 0.99997
"""A verdict may rest on thirty dice, whose doubts add up."""


@dataclass(frozen=True, eq=False)
class DiceProfile:
    """A frozen value, oldest first. A die that has no `look` is left as it is, and teaches nothing."""

    sets: tuple[DiceSet, ...] = ()
    examples: tuple[Example, ...] = ()

    def judged(self, dice: Sequence[Die], emblem: int | None = None, settled: float = _FOR_A_VERDICT) -> list[Die]:
        """The dice of one reveal, in order, each read again with the help of the others and of this profile.

        `emblem` is the face that the owner has set, if any. Faces are worked out afresh from each die's `look`, so
        judging dice again, alone or with more, never counts the same evidence twice. A die whose face is as likely as
        `settled` is not compared with others, which takes time.
        """
        if not (seen := [(die, die.look) for die in dice if die.look]):
            return list(dice)
        known = self._of_each_colour(seen)
        kinds, reals = self._compared(seen, known, emblem, settled)
        sets, numbers, pictured = _sets_with(self.sets, seen, kinds)
        bearers = [(numbers[n], look) for n, (die, look) in enumerate(seen) if pictured[n] and die.probable]
        in_box = sets if emblem else _with_views(sets, bearers)  # comparing designs takes time
        in_play, judged = [sets[number] for number in set(numbers)], []
        for n, (die, look) in enumerate(seen):
            own = sets[numbers[n]]
            if pictured[n] or (kinds[n].argmax() == 0 and own.has_one_to_spare):
                beside = [other for number, other in bearers if number == numbers[n] and other is not look]
                others = [other for number, other in enumerate(in_box) if number != numbers[n]]
                stands_for = meaning_on(look, own, beside, others, emblem)
                kinds[n] = (
                    _as_its_emblem(kinds[n], look, own, known[n]) if pictured[n] else _as_any_emblem(kinds[n], look)
                )
            else:
                stands_for = meaning_if_misread(own, int(kinds[n].argmax()) + 1, emblem)
            chances = kinds[n][:-1] + kinds[n][-1] * stands_for
            if not pictured[n]:
                chances = with_tally_weighed(chances, look, own, in_play, emblem)
            if emblem in (None, 6) and chances.argmax() == 0:
                ones: list[Look | Example] = [example for example in known[n] if example.kind == 1]
                ones += [other for m, (_, other) in enumerate(seen) if numbers[m] == numbers[n] and other.kind == 1]
                chances = wary_of_a_single_pip(chances, look, own, [each for each in known[n] if each.told], ones)
            chances = chances * (1 - die.not_top) + die.not_top / 6
            misread = die.not_top + 1 - kinds[n][-1] - kinds[n][stands_for.argmax()]
            is_open = pictured[n] and not own.told_enough and bool(1 - stands_for.max() > max(_OPEN, misread))
            judged.append(
                replace(die, chances=tuple(chances.tolist()), real=reals[n], emblem=pictured[n], open_emblem=is_open)
            )
        in_order = iter(judged)
        return [next(in_order) if die.look else die for die in dice]

    def sets_met(self, emblem: int | None = None) -> tuple[SetSummary, ...]:
        """Those of which it has seen more than a stray die or two. `emblem` is the face that the owner has set."""
        summaries = []
        for own in (own for own in self.sets if own.answer or own.tally.sum() >= _FEWEST_OF_A_SET):
            chances = meaning(own, emblem)
            face = own.answer or (int(chances.argmax()) + 1 if own.has_emblem and chances.max() > _SETTLED else None)
            plain, tally = own.shows_both and not own.has_emblem, tuple(np.rint(own.tally).astype(int).tolist())
            summaries.append(SetSummary(own.name, face, own.answer is not None, plain, tally))
        return tuple(summaries)

    def wants_showing(self, emblem: int | None = None) -> bool:
        """Whether showing it the dice's emblem could save a question."""
        met = self.sets_met(emblem)
        return not emblem and (not met or not all(known.face or known.plain for known in met))

    def with_picture(self, colour: str, face: int | None) -> DiceProfile:
        """Having been told what the emblem of the set with this `SetSummary.colour` stands for. None withdraws it."""
        return replace(self, sets=tuple(own.changed_to(face) if own.name == colour else own for own in self.sets))

    def after_showing(self, dice: Sequence[Die], face: int) -> DiceProfile:
        """Having been shown dice with their emblems up, which stand for `face`, whatever the networks took them for."""
        profile = self
        for die in dice:
            if die.look and die.probable:
                profile = profile._told(die, die.look, EMBLEM, face)
        return profile

    def after_reveal(self, dice: Sequence[Die]) -> DiceProfile:
        """Having learnt from the dice of a settled reveal. Give each reveal once, without its corrected dice."""
        if not (seen := [(die, die.look) for die in dice if die.look and die.probable]):
            return self
        kinds, _ = self._compared(seen, self._of_each_colour(seen), None, SETTLED)
        sets, numbers, pictured = _sets_with(self.sets, seen, kinds)
        sets = _with_views(sets, [(numbers[n], look) for n, (_, look) in enumerate(seen) if pictured[n]])
        examples, answers = list(self.examples), [example for example in self.examples if example.told]
        for (die, look), number in zip(seen, numbers, strict=True):
            if beyond_doubt(die, look) and not _disputing(die, look, look.kind, answers):
                examples = _with_example(examples, Example(die.colour, look.kind, look.pattern))
                sets[number] = sets[number].with_shade(die.colour)
        return DiceProfile(_kept(sets, numbers), tuple(examples))

    def after_answer(self, die: Die, face: int | None) -> DiceProfile:
        """Having been told a die's face, or with None that it is no die. An emblem's face holds for its whole set."""
        if not (look := die.look):
            return self
        sets, (number,) = sorted_into(self.sets, [die])
        pictured = face and _is_emblem(die, look, face, sets[number])
        return self._told(die, look, EMBLEM if pictured else face or NO_DIE, face)

    def _told(self, die: Die, look: Look, kind: int, face: int | None) -> DiceProfile:
        sets, (number,) = sorted_into(self.sets, [die])
        if face and kind == EMBLEM:
            sets[number] = sets[number].answered(look, face)
        if face and (look.kind == EMBLEM if kind == EMBLEM else sets[number].tally[kind - 1] < 1):  # it does turn up
            sets[number] = sets[number].tallied([kind])
        disputing = _disputing(die, look, kind, self.examples)
        examples = [example for example in self.examples if not (example.told and example in disputing)]
        told = Example(die.colour, kind, look.pattern, told=True, agreed=kind == look.kind)
        return DiceProfile(_kept(sets, [number]), tuple(_with_example(examples, told)))

    def _of_each_colour(self, seen: Sequence[tuple[Die, Look]]) -> list[list[Example]]:
        """For each die, the examples of its colour."""
        alike = same_colours([example.colour for example in self.examples], [die.colour for die, _ in seen])
        return [list(compress(self.examples, column)) for column in alike.T.tolist()]

    def _compared(
        self, seen: Sequence[tuple[Die, Look]], known: Sequence[list[Example]], emblem: int | None, settled: float
    ) -> tuple[list[Array], list[float]]:
        """Each die's chances of every kind of face, and of being a die. `known` are the examples of its colour."""
        kinds, reals = [wary_of_an_emblem(look) for _, look in seen], [die.real for die, _ in seen]
        plain = [beyond_doubt(die, look) for die, look in seen]
        same_make = same_makes([die for die, _ in seen]) & plain
        for n, (die, look) in enumerate(seen):
            clearest = max(kinds[n].max(), kinds[n][0] + kinds[n][-1] if emblem == 1 else 0)
            answers = [example for example in known[n] if example.told]
            if clearest >= settled and (die.real >= _PLAINLY_A_DIE or not self.examples) and not answers:
                continue
            own = known[n] + some_of_each_kind([seen[m] for m in np.flatnonzero(same_make[n]).tolist() if m != n])
            chances, real = compared(look, kinds[n], own)
            # A poor likeness, perhaps to another make of the colour, is weaker evidence than so clear a reading.
            if clearest < SETTLED or answers or chances[look.kind - 1] > kinds[n].max():
                kinds[n] = chances
            if kinds[n].max() < settled:
                others = [each for m, each in enumerate(seen) if plain[m] and not same_make[n, m]]
                kinds[n] = against_other_colours(look, kinds[n], own, self.examples, others)
            in_doubt = kinds[n].max() < settled or real < _PLAINLY_A_DIE
            if in_doubt and (colours := other_colours_with_its_design(die, look, seen, self.sets)):
                beside = [Example(other.colour, its.kind, its.pattern) for other, its in compress(seen, plain)]
                kinds[n] = without_unlike_pips(look, kinds[n], [die.colour, *colours], [*beside, *self.examples])
                real = max(real, with_odds(look.real, OF_A_KNOWN_SET)) if real >= look.real else real
            kinds[n] = wary_after_corrections(kinds[n], look, answers)
            if real < look.real:
                reals[n] = min(die.real, real)
            elif die.probable:  # or else the dice round it have spoken against it
                reals[n] = max(die.real, real)
        return kinds, reals


def _sets_with(
    sets: Sequence[DiceSet], seen: Sequence[tuple[Die, Look]], kinds: Sequence[Array]
) -> tuple[list[DiceSet], list[int], list[bool]]:
    """The sets with these dice tallied, the number of each die's set, and whether each die shows an emblem."""
    sets, numbers = sorted_into(sets, [die for die, _ in seen])
    shown: dict[int, list[int]] = {number: [] for number in numbers}
    pictured = []
    for (die, look), chances, number in zip(seen, kinds, numbers, strict=True):
        kind = int(chances.argmax()) + 1
        pictured.append(kind == EMBLEM or (kind == 1 and look.kind == EMBLEM))  # a round emblem is much like a pip
        if die.real * chances.max() > _WITNESS and pictured[-1] == (kind == EMBLEM):
            shown[number].append(kind)
    return [known.tallied(shown[n]) if n in shown else known for n, known in enumerate(sets)], numbers, pictured


def _with_views(sets: Sequence[DiceSet], bearers: Sequence[tuple[int, Look]]) -> list[DiceSet]:
    sets = list(sets)
    for number, look in bearers:
        sets[number] = sets[number].with_view(look)
    return sets


def _as_its_emblem(kinds: Array, look: Look, own: DiceSet, known: Sequence[Example]) -> Array:
    """What looks like an emblem, and like the one that the table has answered for, is not asked about again.

    What looks nothing like it is as likely to be pips that are hard to read as another make's emblem. Likeness clears
    nothing on a set whose pips have been misread, or that is one make and has had two answers.
    """
    if not own.answer or not own.views:
        return kinds
    likeness, answers = own.likenesses(look).max(), {view.answer for view in own.views} - {None}
    misread = any(each.told and NO_DIE < each.kind < EMBLEM and not each.agreed for each in known)
    if likeness < OTHER_DESIGN:
        pips = min(_UNLIKE_ITS_EMBLEM, kinds[-1] / (kinds[:-1].sum() + 1e-12))
        kinds = kinds * np.append(np.full(6, max(1, pips)), 1)
    elif misread or (len(answers) > 1 and not own.shows_both):
        kinds = np.append(np.maximum(kinds[:-1], look.kinds[:-1]), kinds[-1])
    elif likeness >= LIKE_DESIGN and kinds[-1] >= _WITNESS:
        kinds = kinds * np.append(np.full(6, _LIKE_ITS_EMBLEM), 1)
    return np.asarray(kinds / kinds.sum())


def _as_any_emblem(kinds: Array, look: Look) -> Array:
    """Being unlike the emblems known on its colour does not rule out another make's."""
    kinds = np.append(kinds[:-1], max(kinds[-1], look.kinds[-1]))
    return np.asarray(kinds / kinds.sum())


def _is_emblem(die: Die, look: Look, face: int, own: DiceSet) -> bool:
    """A correction to another face than one or six more often means that pips were taken for an emblem."""
    if face in (1, 6):
        may_be_pips = own.answer not in (None, face) and look.kinds[face - 1] > _MAY_BE_PIPS
        return bool(look.kinds[-1] > look.kinds[face - 1] and not may_be_pips)
    return bool(die.open_emblem and look.kinds[-1] > 0.99 and own.tally[face - 1] < 1 and own.answer in (None, face))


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


def _kept(sets: Sequence[DiceSet], in_use: Collection[int]) -> tuple[DiceSet, ...]:
    """The oldest make way, and those that the table has answered for last of all."""
    known = [n for n, each in enumerate(sets) if each.tally.any() or each.views or each.answer]
    kept = sorted(known, key=lambda n: (sets[n].answer is not None, n in in_use))[-MOST_SETS:]
    return tuple(sets[n] for n in sorted(kept))
