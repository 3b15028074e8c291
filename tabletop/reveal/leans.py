"""Which dice are cocked. One that stands on an edge looks like a flat die seen from elsewhere, so the others tell."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from tabletop.reveal import thresholds as t
from tabletop.reveal.tracks import Track
from tabletop.vision.die import Die
from tabletop.vision.runtime import logit

_MOST_REMEMBERED = 120
_REFITS = 4
_USUAL_HEIGHT, _USUAL_SPREAD = 55.0, 2.0
"""In edges: the camera's height, which is believed until the dice lie further apart than the second."""


def _lean(track: Track) -> complex:
    return sum(complex(*look.lean) for look in track.looks) / len(track.looks)


def _unclear(die: Die) -> float:
    """The face reader's evidence that it is cocked, on the scale of flatness. It is capped: a finger gives it too."""
    clear = min(max(die.look.clear, 0.5), t.CLEAR) if die.look else t.CLEAR
    return min(logit(t.CLEAR) - logit(clear), t.MOST_UNCLEAR)


class Leans:
    """A flat die's top leans away from the point under the camera, in proportion to its distance."""

    def __init__(self) -> None:
        self._seen: dict[int, tuple[complex, complex]] = {}

    def judge(self, read: Iterable[Track], edge: float, flatness: Callable[[Die, complex], float]) -> None:
        """`read` have just had a look. A face's lean is rough, so the whole shape settles whether a die is cocked."""
        dice = [track for track in read if track.die.probable]
        self._seen |= {track.id: (track.place / edge, _lean(track)) for track in dice if track.die.sure}
        self._seen = dict(list(self._seen.items())[-_MOST_REMEMBERED:])
        if not dice or len(self._seen) < 2:
            return
        places, leans = np.array(list(self._seen.values())).T
        weights = np.ones(len(places))
        for _ in range(_REFITS):
            middle, usual = np.average(places, weights=weights), np.average(leans, weights=weights)
            spread = weights @ abs(places - middle) ** 2 + _USUAL_SPREAD**2
            slope = ((weights * (leans - usual)) @ (places - middle).conj() + _USUAL_SPREAD**2 / _USUAL_HEIGHT) / spread
            weights = 1 / (1 + (2 * abs(leans - usual - slope * (places - middle)) / t.ODD_LEAN) ** 4)
        for track in dice:
            flat = complex(usual + slope * (track.place / edge - middle))
            unclear = _unclear(track.looks[-1])
            if track.cocked or unclear or abs(_lean(track) - flat) > t.ODD_LEAN:
                track.flatnesses.append(flatness(track.looks[-1], flat) - unclear)
                track.cocked = statistics.mean(track.flatnesses) < (t.HARDLY_FLAT if track.cocked else t.COCKED)


def share_cocked_faces(in_view: Sequence[Track]) -> None:
    """One face of a cocked die may pass for a flat die, while the other is read as a second one, or as a faint mark."""
    other_faces = [track for track in in_view if track.cocked or not track.die.probable]
    for track in in_view:
        if track.die.probable and track.flatnesses and statistics.mean(track.flatnesses) < t.HARDLY_FLAT:
            track.cocked |= any(track.edges_from(other.place) < t.IN_ITS_PLACE for other in other_faces)
