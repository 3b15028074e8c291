"""Which face a set's emblem stands for: what the table said, or else a face that the set never shows in pips."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tabletop.arrays import Array
from tabletop.vision.dice_sets import LIKE_DESIGN, OTHER_DESIGN, SAME_DESIGN, DiceSet
from tabletop.vision.look import EMBLEM, Look

_FACES = np.eye(6)
_STANDS_FOR_SIX = 0.25
"""Of the makes that have an emblem."""
_FALSE_ONE, _FALSE_SIX = 0.01, 0.002
"""The chance of seeing in pips the face that the emblem has replaced. A small emblem can pass for a single pip."""
_CONTRADICTED = 0.6
_OTHERS_PIPS, _FADING = 0.016, 0.82
"""Pips alone soon make a die sure, but settle no close verdict in a set's first reveals. One answer does."""
_OF_THE_SAME_BOX = 30
"""How much likelier a face is made by a like emblem that stands for it on another colour."""

_SECOND_MAKE, _TENFOLD = 0.01, 0.12
"""The chance that two like designs on one colour are of two makes, and the likeness that changes it tenfold."""
_ANSWERED, _SHOWS_BOTH, _MOST_DOUBT = 0.05, 20, 0.25
_BY_THE_TALLY = 0.3, 30
_POOR_VIEW, _TENFOLD_APART = 0.006, 0.04

_MISREAD_ALL_NIGHT = 5e-7
"""The chance that every die of a set that shows some face is read as showing one other."""
_EMBLEM_LIKE_PIPS = (2e-4, 2e-5, 2e-5, 3e-6, 3e-6, 3e-6)
"""The least chance that a set's emblem passes for one to six pips."""
_SEEN_ALL_THE_SAME = 0.05
_TOO_MANY, _ODDS_THEN = 38, 0.01
"""That a face fails to turn up in so many dice is a 1-in-1,000 event, and any of them may then be hiding it."""


def _one_or_six(six: float) -> Array:
    return np.array([1 - six, 0, 0, 0, 0, six])


def _by_pips(own: DiceSet, odds_of_six: float = _STANDS_FOR_SIX / (1 - _STANDS_FOR_SIX)) -> Array:
    if own.shows_both:
        return _one_or_six(_CONTRADICTED if own.ones > 2 * own.sixes else _STANDS_FOR_SIX)
    odds = odds_of_six * (_FALSE_ONE**-own.ones if own.ones > own.sixes else _FALSE_SIX**own.sixes)
    return _one_or_six(odds / (1 + odds))


def _unless_contradicted(own: DiceSet, face: int) -> Array:
    """What the table has said or set stays the likeliest, whatever the pips say."""
    if face not in (1, 6) and own.tally[face - 1] >= 2:
        return np.asarray(_CONTRADICTED * _FACES[face - 1] + (1 - _CONTRADICTED) * _one_or_six(_STANDS_FOR_SIX))
    if own.shows_both or not (own.ones >= 2 if face == 1 else face == 6 and own.sixes >= 1):
        return np.asarray(_FACES[face - 1])
    return _one_or_six(1 - _CONTRADICTED if face == 1 else _CONTRADICTED)


def meaning(own: DiceSet, stated: int | None) -> Array:
    """The chance of its emblem's standing for each face, by this set alone. `stated` is the owner's setting."""
    return _unless_contradicted(own, face) if (face := own.answer or stated) else _by_pips(own)


def _by_its_box(own: DiceSet, look: Look, others: Sequence[DiceSet]) -> Array:
    """A boxed set has one emblem on dice of several colours, so one answer serves them all."""
    odds, agreeing = _STANDS_FOR_SIX / (1 - _STANDS_FOR_SIX), 0
    for other in (other for other in others if other.views):
        likenesses, known = other.likenesses(look), meaning(other, None)
        face = other.views[likenesses.argmax()].answer or int(known.argmax()) + 1
        if likenesses.max() >= SAME_DESIGN and known[face - 1] > 0.999:
            return _unless_contradicted(own, face)
        if likenesses.max() >= LIKE_DESIGN and known[face - 1] > 0.999 and face in (1, 6):
            odds *= _OF_THE_SAME_BOX if face == 6 else 1 / _OF_THE_SAME_BOX
            agreeing += face == _by_pips(own).argmax() + 1
    # The pips may all be another make's, whose own emblem has not shown or which has none.
    strays = _OTHERS_PIPS * _FADING ** (max(own.ones, own.sixes) + own.tally[-1]) / _OF_THE_SAME_BOX**agreeing
    return np.asarray(_by_pips(own, odds) * (1 - strays) + strays * _one_or_six(0.5))


def _of_a_second_make(own: DiceSet, likeness: float) -> float:
    """With two makes of one colour, each pipped one or six was as likely to be the other face."""
    by_pips = _SHOWS_BOTH if own.shows_both else 0.5 ** max(own.ones, own.sixes)
    return float(_SECOND_MAKE * min(20, 10 ** ((LIKE_DESIGN - likeness) / _TENFOLD)) * by_pips)


def _more_emblems_than_pips(own: DiceSet, face: int) -> float:
    """On a colour with two makes, how much the tally favours a second emblem over a make that has none."""
    if not own.shows_both:
        return 1
    return float(np.clip(2 ** (own.tally[-1] - (own.sixes if face == 1 else own.ones)), *_BY_THE_TALLY))


def _of_the_rival(likeness: float, rival: float) -> float:
    """Two designs of one colour have been answered apart. A die must be plainly the one, and plainly not the other."""
    unlike = _POOR_VIEW * 10 ** ((LIKE_DESIGN - likeness) / _TENFOLD)
    return float(unlike + 10 ** ((rival - likeness) / _TENFOLD_APART))


def meaning_on(
    look: Look, own: DiceSet, beside: Sequence[Look], others: Sequence[DiceSet], stated: int | None
) -> Array:
    """For a die that shows an emblem. `beside` are the other emblems of its set in the same reveal."""
    likenesses, answers = own.likenesses(look), np.array([view.answer or 0 for view in own.views])
    if answers.any():
        nearest = int(np.where(answers, likenesses, -1).argmax())
        face, likeness = answers[nearest], likenesses[nearest]
        chances, rivals = _unless_contradicted(own, face), likenesses[(answers > 0) & (answers != face)]
        if len(rivals):
            doubt = _of_the_rival(likeness, rivals.max())
        else:
            doubt = _of_a_second_make(own, likeness) * _ANSWERED * _more_emblems_than_pips(own, face)
    elif own.answer or stated:
        return meaning(own, stated)
    else:
        chances = _by_its_box(own, look, others)
        to_all = np.append(likenesses, look.likeness_of_design(np.array([each.pattern for each in (look, *beside)])))
        doubt = _of_a_second_make(own, np.sort(to_all)[len(to_all) // 4])
    if own.views and likenesses.max() < OTHER_DESIGN:  # other dice of the same colour have come out
        doubt = _MOST_DOUBT
    doubt = min(doubt, _MOST_DOUBT)
    return np.asarray(chances * (1 - doubt) + doubt * _one_or_six(0.5))


def meaning_if_misread(own: DiceSet, kind: int, stated: int | None) -> Array:
    """What a die that seems to show these pips stands for, should they be an emblem after all."""
    if own.answer or stated:
        return np.asarray(_FACES[(own.answer or stated or 1) - 1])
    others = replace(own, tally=np.maximum(own.tally - (np.arange(1, EMBLEM + 1) == kind), 0))
    no_emblem = (
        kind == 1 and not own.has_emblem
    )  # as likely as having one, and then what looks like an emblem is a single pip
    six = _STANDS_FOR_SIX * _FALSE_SIX**others.sixes
    return _one_or_six(six / (six + no_emblem + (1 - _STANDS_FOR_SIX) * _FALSE_ONE**others.ones))


def with_tally_weighed(
    chances: Array, look: Look, own: DiceSet, in_play: Sequence[DiceSet], stated: int | None
) -> Array:
    """Where some face never turns up, the pips that turn up twice as often as they should may be that face.

    Each further die with those pips doubles the odds. `in_play` are the sets of this reveal. A box has one emblem,
    and where the networks know it for one on two colours, they seldom take it for pips on a third.
    """
    kind, face = int(chances.argmax()) + 1, own.answer or stated
    emblem_faces = _FACES[face - 1] if face else _one_or_six(_STANDS_FOR_SIX)
    mistaken = own.taken_for == kind and not own.is_unlike_its_emblem(look)
    passes, doubled = 1 if mistaken else _EMBLEM_LIKE_PIPS[kind - 1], 2 ** own.tally[kind - 1]
    known_on = sum(other.has_emblem and not other.taken_for for other in in_play if other is not own)
    if known_on > 1 and not own.taken_for:
        passes /= _OF_THE_SAME_BOX
    if kind == 1:  # the networks' own doubt of a single pip, less what `chances` holds of it already
        passes += look.kinds[-1] * max(0, 0.5 - 1 / doubled)
    unseen = own.tally[:-1] + own.tally[-1] * (emblem_faces > 0)
    odds = (_MISREAD_ALL_NIGHT + passes * emblem_faces) * doubled * _SEEN_ALL_THE_SAME**unseen
    if own.tally.sum() >= _TOO_MANY:
        odds += _ODDS_THEN * (unseen == 0)
    odds[kind - 1] = 0
    hidden = odds / (1 + odds.sum()) * 0.45  # just under half of them, so that what was read stays the likeliest
    return np.asarray(chances * (1 - hidden.sum()) + hidden)
