"""Which dice are cocked. One that stands on an edge looks like a flat die seen from elsewhere, so the others tell."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from tabletop.reveal import thresholds as t
from tabletop.reveal.tracks import Track

_MOST_REMEMBERED = 120
_REFITS = 4
_USUAL_HEIGHT, _USUAL_SPREAD = 55.0, 2.0
"""In edges: the camera's height, which is believed until the dice lie further apart than the second."""


class Leans:
    """A flat die's top leans away from the point under the camera, in proportion to its distance."""

    def __init__(self) -> None:
        self._seen: dict[int, tuple[complex, complex]] = {}

    def mark_cocked(self, read: Iterable[Track], edge: float) -> None:
        """`read` are the dice that have just been read."""
        dice = [track for track in read if track.die.probable]
        self._seen |= {track.id: (track.place / edge, complex(*track.die.lean)) for track in dice if track.die.sure}
        self._seen = dict(list(self._seen.items())[-_MOST_REMEMBERED:])
        if not dice or len(self._seen) < 2:
            return
        places, leans = np.array(list(self._seen.values())).T
        weights = np.ones(len(places))
        for _ in range(_REFITS):
            middle, usual = np.average(places, weights=weights), np.average(leans, weights=weights)
            spread = weights @ abs(places - middle) ** 2 + _USUAL_SPREAD**2
            slope = ((weights * (leans - usual)) @ (places - middle).conj() + _USUAL_SPREAD**2 / _USUAL_HEIGHT) / spread
            weights = 1 / (1 + (3 * abs(leans - usual - slope * (places - middle)) / t.COCKED) ** 4)
        for track in dice:
            flat = complex(usual + slope * (track.place / edge - middle))
            track.cocked = abs(complex(*track.die.lean) - flat) > t.COCKED
