"""A second opinion that owes nothing to the networks: counting round pips. It speaks only when a face is plain."""

from __future__ import annotations

import cv2
import numpy as np

from tabletop.arrays import Array
from tabletop.vision import faces
from tabletop.vision.pyramid import Pyramid

_DIE_PX = 36
_Y, _X = np.indices((faces.CROP, faces.CROP)) - (faces.CROP - 1) / 2
_FACE = np.hypot(_X, _Y) < 0.43 * _DIE_PX
_LEAST_CONTRAST = 45


def _count(crop: Array) -> int:
    levels = crop.astype(np.float32)
    unlike = np.abs(levels - np.median(levels[_FACE], 0)).max(2)
    if (contrast := float(np.percentile(unlike[_FACE], 98))) < _LEAST_CONTRAST:
        return 0
    outlines, _ = cv2.findContours((unlike > 0.55 * contrast).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    pips = []
    for outline in outlines:
        (x, y), radius = cv2.minEnclosingCircle(outline)
        x, y, area = (
            (x - faces.CROP / 2 + 0.5) / _DIE_PX,
            (y - faces.CROP / 2 + 0.5) / _DIE_PX,
            cv2.contourArea(outline),
        )
        if np.hypot(x, y) > 0.47 or radius > 0.4 * _DIE_PX or area < 4 or cv2.contourArea(outline, True) > 0:
            continue  # off the face, the die's own outline, a speck, or a glint within a pip
        if area < 0.5 * np.pi * radius**2:
            return 0
        pips.append((x, y, radius))
    if not 1 <= len(pips) <= 6:
        return 0
    places, radii = np.array(pips)[:, :2], np.array(pips)[:, 2]
    # Every face is the same turned by half a turn.
    mirrored = np.linalg.norm(places[:, None] + places[None] - 2 * places.mean(0), axis=2).min(1)
    plain = radii.max() < 1.5 * radii.min() and np.hypot(*places.mean(0)) < 0.09 and mirrored.max() < 0.07
    return len(pips) if plain else 0


def count_pips(pyramid: Pyramid, spots: Array) -> Array:
    """For each spot (x, y, size), the face that its pips make, or 0 for no opinion."""
    counts = []
    for x, y, size in spots.tolist():
        level, scale = pyramid.nearest(_DIE_PX / size)
        placing = faces.placing((x + 0.5) * scale - 0.5, (y + 0.5) * scale - 0.5, np.eye(2) * size * scale / _DIE_PX)
        counts.append(_count(faces.cut(level, placing)))
    return np.array(counts, int)
