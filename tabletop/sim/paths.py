"""A few numbers that change over time, such as where a hand is."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from tabletop.arrays import Array


class Path:
    """Each move starts and ends gently. Moves are added in order of time."""

    def __init__(self, *first: float) -> None:
        self._times: list[float] = [0.0]
        self._values: list[Array] = [np.array(first, float)]

    @property
    def last(self) -> Array:
        return self._values[-1]

    @property
    def ends(self) -> float:
        return self._times[-1]

    def move(self, start: float, end: float, to: Array | Sequence[float]) -> None:
        start = max(start, self.ends)
        self._times += [start, max(start, end)]
        self._values += [self.last, np.array(to, float)]

    def at(self, time: float) -> Array:
        following = bisect_right(self._times, time)
        if following in (0, len(self._times)):
            return self._values[max(0, following - 1)]
        (start, end), (old, new) = self._times[following - 1 :][:2], self._values[following - 1 :][:2]
        share = (time - start) / (end - start)
        return np.asarray(old + (new - old) * (share * share * (3 - 2 * share)))

    def forget(self, before: float) -> None:
        past = max(0, bisect_right(self._times, before) - 1)
        del self._times[:past], self._values[:past]
