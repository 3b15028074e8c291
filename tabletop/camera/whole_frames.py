"""Telling a webcam's whole frame from one that lost bytes on the cable, which decodes without an error."""

from __future__ import annotations

import math
import re
import struct

import cv2
import numpy as np

from tabletop.arrays import Array, Picture

_END_OF_JPEG, _RESTART = b"\xff\xd9", re.compile(rb"\xff[\xd0-\xd7]")
_SEGMENT = re.compile(rb"\xff([^\x00\xff])(..)", re.DOTALL)
_SIZES, _RESTART_INTERVAL, _SCAN = (0xC0, 0xC1), 0xDD, 0xDA
_FILLER, _FILLER_PX = 128, 128
"""The decoder paints whatever the data does not reach in this grey. No table has so long a run of it."""


def _header(data: bytes) -> tuple[dict[int, bytes], int]:
    """Each segment by its marker, and where the pixels begin."""
    segments: dict[int, bytes] = {}
    at = 2
    while _SCAN not in segments and (marker := _SEGMENT.search(data, at)):
        at = marker.start(2) + max(2, int.from_bytes(marker[2]))
        segments[marker[1][0]] = data[marker.end() : at]
    return segments, at


def _lost_its_middle(data: bytes, picture: Picture) -> bool:
    """The decoder finds its place again at each restart marker, so the end of the picture may be good.

    Either markers are missing, or one interval between two of them ends in filler.
    """
    segments, pixels_at = _header(data)
    interval = int.from_bytes(segments.get(_RESTART_INTERVAL, b""))
    if not interval or not (size := segments.get(_SIZES[0]) or segments.get(_SIZES[1])):
        return False
    height, width = struct.unpack_from(">HH", size, 1)
    block_width, block_height = 8 * max(each >> 4 for each in size[7::3]), 8 * max(each & 15 for each in size[7::3])
    across, down = math.ceil(width / block_width), math.ceil(height / block_height)
    ends = np.arange(interval, across * down, interval)
    if len(_RESTART.findall(data, pixels_at)) < len(ends):
        return True
    if interval < (run := _FILLER_PX // block_width):
        return False  # too short to lose a packet without losing a marker
    rows, columns = np.divmod(ends[:, None] - np.arange(1, run + 1), across)
    y, x = np.minimum(rows * block_height + 4, height - 1), np.minimum(columns * block_width + 4, width - 1)
    return bool((picture[y, x] == _FILLER).all(axis=(1, 2)).any())


def whole_picture(frame: Array) -> Picture | None:
    """`frame` is a picture already, or the bytes of a JPEG."""
    data = b"" if frame.ndim == 3 else frame.tobytes().rstrip(b"\0") + _END_OF_JPEG
    flags = cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION
    picture: Picture | None = cv2.imdecode(np.frombuffer(data, np.uint8), flags) if data else frame
    if picture is None or picture.shape[2] != 3 or (picture[-1, -_FILLER_PX:] == _FILLER).all():
        return None
    return None if _lost_its_middle(data, picture) else picture
