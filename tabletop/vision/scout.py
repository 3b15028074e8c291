"""The scout: a glance at a much reduced picture, so that the finder need not look at bare table."""

from __future__ import annotations

import math

import cv2
import numpy as np

from tabletop.vision import finder
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.runtime import Network

DIE_PX = 7
"""The edge that the network expects. Its cells are as many pixels wide as the finder's."""
_THRESHOLD = 0.07
_LEAST_SIDE = 100
"""Of the reduced picture. In a smaller one there is too little to save."""
_MOST_AREAS, _MOST_SHARE = 60, 0.4
"""Beyond these, the areas' margins cost more than the rest of the picture would."""


def worth_a_look(network: Network, pyramid: Pyramid, die_px: float) -> list[finder.Area]:
    """The areas in which dice of about this size may have their middles."""
    scale = DIE_PX / die_px
    sides = [side * scale for side in pyramid.nearest(1)[0].shape[:2]]
    if min(sides) < _LEAST_SIDE or math.prod(sides) > finder.MOST_PIXELS:
        return [finder.EVERYWHERE]
    likely = finder.planes(network, pyramid.scaled(scale))[0] > math.log(_THRESHOLD / (1 - _THRESHOLD))
    widened = cv2.dilate(likely.view(np.uint8), np.ones((3, 3), np.uint8))
    left, top, width, height, _ = cv2.connectedComponentsWithStats(widened)[2][1:].T
    if len(left) > _MOST_AREAS or (width * height).sum() > _MOST_SHARE * likely.size:
        return [finder.EVERYWHERE]
    corners = np.column_stack([left, top, left + width, top + height]) * finder.STRIDE / scale
    return [finder.Area(*each) for each in corners.tolist()]
