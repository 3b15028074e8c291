"""Reading the dice in a picture file without holding more of a large JPEG than its dice need."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import ExifTags

from tabletop.arrays import Picture
from tabletop.vision.die import Die
from tabletop.vision.pictures import (
    MIRRORED_ACROSS,
    MIRRORED_DOWN,
    SIDEWAYS,
    decode,
    is_large_jpeg,
    naming_lack_of_memory,
    opened,
    picture_file,
    require_room_in_opencv,
)

Read = Callable[[Picture, float | None], list[Die]]
"""Takes a picture, and its dice's rough edge if that is known."""

_AMPLE_DIE_PX = 40
"""The reader shrinks a larger die before it looks at it."""


def _doubled(die: Die) -> Die:
    return replace(die, x=2 * die.x + 0.5, y=2 * die.y + 0.5, size=2 * die.size)


def _upright(die: Die, orientation: int, width: int, height: int) -> Die:
    x, y, (across, down) = die.x, die.y, die.lean
    if orientation in SIDEWAYS:
        x, y, width, height, across, down = y, x, height, width, down, across
    return replace(
        die,
        x=width - 1 - x if orientation in MIRRORED_ACROSS else x,
        y=height - 1 - y if orientation in MIRRORED_DOWN else y,
        lean=(-across if orientation in MIRRORED_ACROSS else across, -down if orientation in MIRRORED_DOWN else down),
    )


def _as_stored(file: BinaryIO, name: str) -> Picture:
    """Unturned, and decoded straight into its array. Every other way holds the picture twice."""
    flags = cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION
    with opened(file, name) as image:
        require_room_in_opencv(image, file, name)
        if name.isprintable() and cv2.haveImageReader(name):
            picture = cv2.imread(name, np.empty((image.height, image.width, 3), np.uint8), flags)
        else:  # a name that OpenCV cannot open
            file.seek(0)
            picture = cv2.imdecode(np.frombuffer(file.read(), np.uint8), flags)
        if picture is None:
            raise ValueError("its pixels do not decode")
        return picture


def read_photo(path: Path, read: Read, die_px: float | None) -> list[Die]:
    """The dice, placed in the whole upright picture. Raises PictureError."""
    name = str(path)
    with picture_file(path) as file, naming_lack_of_memory(name):
        with opened(file, name) as image:
            large, size = is_large_jpeg(image), image.size
            orientation = image.getexif().get(ExifTags.Base.Orientation, 1) if large else 1
        # Also when the dice are known to be small, since OpenCV would pass over damage that this finds.
        picture = decode(file, name, halve_large=True)
        if not large:
            return read(picture, die_px)
        if die_px is None or die_px >= 2 * _AMPLE_DIE_PX or orientation != 1:
            dice = read(picture, die_px and die_px / 2)
            needs_upright = orientation != 1 and any(die.slant or die.too_low for die in dice)
            if needs_upright or min((die.size for die in dice if die.probable), default=0) >= _AMPLE_DIE_PX:
                return [_doubled(die) for die in dice]
        del picture
        dice = [_upright(die, orientation, *size) for die in read(_as_stored(file, name), die_px)]
        return sorted(dice, key=lambda die: (die.y, die.x))
