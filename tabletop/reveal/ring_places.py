"""Where each die is shown to the table. Two that lay in one place by turns, as a stack's do, must be told apart."""

from __future__ import annotations

import cmath
from collections.abc import Collection, Iterable
from dataclasses import replace

from tabletop.reveal import thresholds as t
from tabletop.reveal.identity import Followed
from tabletop.reveal.tracker import CROP_REACH
from tabletop.reveal.tracks import Track

_BESIDE = [cmath.rect(2 * CROP_REACH, eighth * cmath.pi / 4) for eighth in range(8)]
"""In edges, and so far that neither crop covers the other."""


def shown_apart(dice: Iterable[Followed]) -> dict[Followed, Track]:
    """Each die where it was read, unless another has been read there since."""
    shown = {die: die.as_it_counts[0] for die in dice}
    for die, track in list(shown.items()):
        others = [each for other, each in shown.items() if other is not die]
        if any(other.came > track.seen and other.edges_from(track.place) < t.NO_ROOM for other in others):
            shown[die] = _out_of_the_way(die, others)
    return shown


def _out_of_the_way(die: Followed, others: Collection[Track]) -> Track:
    """Where it was put down or, if that was not seen, beside its old place."""
    read = die.as_it_counts[0]

    def room(place: complex) -> float:
        return min(other.edges_from(place) for other in others)

    for later in die.tracks[die.tracks.index(read) + 1 :]:
        if later.at_rest and later.die.face == read.die.face and room(later.place) >= t.NO_ROOM:
            return later
    return replace(read, place=max((read.place + step * read.die.size for step in _BESIDE), key=room))
