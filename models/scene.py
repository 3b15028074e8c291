"""A small patch of table with every die labelled, as the networks are trained on."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.sim.canvas import Slant

SIDE = 256
SMALLEST, LARGEST = 21, 49
"""The sizes that the finder answers for, in a scene that it sees at half scale."""

# Columns of a scene's labels.
X, Y, SIZE, FACE, CLEAR, YAW = range(6)
LEAN = slice(6, 8)
"""The top face's unit normal in the picture, or NaN where it is not known."""
UNKNOWN = 0
"""In FACE: a die whose face is not known."""
SKIP = -1
"""In FACE: neither a die nor background, so nothing is learnt here."""

Kind = Literal["above", "low", "rectified", "photo"]
"""A rectified scene is part of a low one, stretched until the top faces are square."""


@dataclass(frozen=True)
class Scene:
    kind: Kind
    jpeg: bytes
    dice: Array
    decoys: Array
    """Spots (x, y, size) where something die-like is not a die."""
    complete: bool = True
    """False where a photograph may hold unlabelled dice."""
    slant: Slant | None = None
    """How its dice are seen, where that is known."""
    practice: Array | None = None
    """For each die and then each decoy, the chance that the face reader is shown it. None is always."""

    @classmethod
    def of(cls, kind: Kind, picture: Picture, quality: int, dice: Array, decoys: Array) -> Scene:
        jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
        return cls(kind, jpeg, dice.astype(np.float32).reshape(-1, LEAN.stop), decoys.astype(np.float32).reshape(-1, 3))

    def picture(self) -> Picture:
        return np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR))
