"""One reading of a die that lies still, from its readings in several frames."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tabletop.arrays import Array
from tabletop.vision.die import Die

_MOST_GAIN = 1.3
"""Frames of one scene share their mistakes, so together they count for little more than the best of them."""


def _pooled(looks: Array) -> Array:
    """Rows of chances, one a look, as one row."""
    logs = np.log(np.maximum(looks, 1e-9))
    total = logs.sum(0)
    best, pooled = (float(np.diff(np.sort(rows)[..., -2:]).max()) for rows in (logs, total))
    weights = np.exp((total - total.max()) * min(1, _MOST_GAIN * best / max(pooled, 1e-9)))
    return np.asarray(weights / weights.sum())


def _pooled_chance(chances: Sequence[float]) -> float:
    return float(_pooled(np.array([(chance, 1 - chance) for chance in chances]))[0])


def over_frames(die: Die, readings: Sequence[Die]) -> Die:
    """`die`, with the chances that all these readings of it give together."""
    look, looks = die.look, [reading.look for reading in readings if reading.look]
    if look and looks:
        kinds = _pooled(np.array([each.kinds for each in looks]))
        look = replace(look, kinds=kinds, real=_pooled_chance([each.real for each in looks]))
    chances = tuple(_pooled(np.array([reading.chances for reading in readings])).tolist())
    return replace(die, chances=chances, real=_pooled_chance([reading.real for reading in readings]), look=look)
