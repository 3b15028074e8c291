"""A plain table with many arms over it shows too few corners to follow the camera by. Its dice still do."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from tabletop.reveal import thresholds as t
from tabletop.reveal.tracks import Track
from tabletop.reveal.viewpoint import Viewpoint
from tabletop.vision.die import Die

_FEWEST = 3
_MOST_TURN = 0.08
"""As a share of any distance, by turning the picture and changing its scale."""


def common_move(lay: Sequence[Track], found: Sequence[Die], untouched: int, viewpoint: Viewpoint) -> Viewpoint | None:
    """Of the picture, if dice too far apart for one cup to drag have all moved alike. `untouched` dice have not."""
    pairs = [
        (spot, complex(die.x, die.y), die.size)
        for track in lay
        for spot in [viewpoint.in_picture(track.place)]
        for die in found
        if die.sure and die.face == track.die.face and abs(complex(die.x, die.y) - spot) < t.NUDGE * die.size
    ]
    if len(pairs) < _FEWEST:
        return None
    then, now, sizes = np.array(pairs).T
    edge = sizes.real.mean()
    stayed = untouched + (abs(now - then) < t.AT_REST * edge).sum()
    if len(pairs) < (needed := max(_FEWEST, 3 * stayed, sum(die.sure for die in found) / 2)):
        return None
    before, after = (np.column_stack([places.real, places.imag]) for places in (then, now))
    matrix, inliers = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=t.AT_REST * edge)
    if matrix is None:
        return None
    move, alike = Viewpoint(complex(*matrix[:, 0]), complex(*matrix[:, 2])), inliers.ravel() > 0
    far, width = abs(now - then)[alike].mean(), abs(then[alike, None] - then[alike]).max()
    most = alike.sum() >= needed and abs(move.turn - 1) < _MOST_TURN
    return move if most and far > t.AT_REST * edge and width > 2 * t.IN_A_CUP * edge else None
