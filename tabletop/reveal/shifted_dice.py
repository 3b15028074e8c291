"""A plain table with many arms over it shows too few corners to follow the camera by. Its dice still do."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tabletop.reveal import thresholds as t
from tabletop.reveal.tracks import Track
from tabletop.reveal.viewpoint import Viewpoint
from tabletop.vision.die import Die

_FEWEST = 3


def common_shift(lay: Sequence[Track], found: Sequence[Die], untouched: int, viewpoint: Viewpoint) -> complex:
    """In pixels, if dice too far apart for one cup to drag have all moved alike. `untouched` dice have not moved."""
    pairs = [
        (spot, complex(die.x, die.y) - spot, die.size)
        for track in lay
        for spot in [viewpoint.in_picture(track.place)]
        for die in found
        if die.sure and die.face == track.die.face and abs(complex(die.x, die.y) - spot) < t.NUDGE * die.size
    ]
    if len(pairs) < _FEWEST:
        return 0
    spots, shifts, sizes = np.array(pairs).T
    edge = sizes.real.mean()
    stayed = untouched + (abs(shifts) < t.AT_REST * edge).sum()
    alike = max(abs(shifts[:, None] - shifts) < t.SAME_PLACE * edge, key=np.count_nonzero)
    shift, width = shifts[alike].mean(), abs(spots[alike, None] - spots[alike]).max()
    most = alike.sum() >= max(_FEWEST, 3 * stayed, sum(die.sure for die in found) / 2)
    return complex(shift) if most and abs(shift) > t.AT_REST * edge and width > 2 * t.IN_A_CUP * edge else 0
