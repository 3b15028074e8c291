"""How much of a drawn face is left once the light and the camera have had it."""

from __future__ import annotations

import cv2
import numpy as np

from tabletop.arrays import Array, Picture

_LEAST_GRAIN = 7
"""Levels. A difference that compression would smooth away does not count, however even the face is."""


def contrast(picture: Picture, x: float, y: float, size: float) -> float:
    """The spread of levels across a top face. Glare and darkness can leave none."""
    face = cv2.getRectSubPix(picture, (int(size * 0.66),) * 2, (float(x), float(y)))
    return float(np.ptp(cv2.blur(face, (2, 2)).reshape(-1, 3), axis=0).max())


def ink_visibility(picture: Picture, ink: Array, placing: Array, x: float, y: float, size: float) -> float:
    """How far the ink stands out from the face round it, in multiples of that face's own grain."""
    side = int(size * 1.3) | 1
    face = cv2.GaussianBlur(cv2.getRectSubPix(picture, (side, side), (float(x), float(y))), (3, 3), 0.7)
    cover = cv2.warpAffine(ink, placing - [[0, 0, x - side // 2], [0, 0, y - side // 2]], (side, side))
    count, parts = cv2.connectedComponents((cover > 0.5 * cover.max()).astype(np.uint8), connectivity=4)
    bare, scores = cover < 0.05, [np.zeros(1)]
    for part in range(1, count):
        inked = parts == part
        beside = face[(cv2.dilate(inked.astype(np.uint8), np.ones((5, 5), np.uint8)) > 0) & bare]
        if len(beside):
            body = np.median(beside, axis=0)
            grain = np.median(np.linalg.norm(beside - body, axis=1))
            scores.append(np.linalg.norm(face[inked] - body, axis=1) / (0.5 * grain + _LEAST_GRAIN))
    return float(np.percentile(np.hstack(scores), 65))
