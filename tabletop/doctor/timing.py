"""How long each stage of reading takes on this machine, beside JPEG decoding and a plain pip counter."""

from __future__ import annotations

import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

import cv2
import numpy as np

from tabletop.arrays import Picture
from tabletop.reveal.motion import Motion
from tabletop.vision.pictures import to_jpeg
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.reader import Reader

T = TypeVar("T")

DECODING = "JPEG decoding"


def count_blobs(picture: Picture, die_px: float) -> list[int]:
    """The baseline: round blobs, light or dark, and those within a die's reach of each other taken as one face."""
    settings = cv2.SimpleBlobDetector.Params()
    settings.minArea, settings.maxArea = (die_px * 0.1) ** 2, (die_px * 0.3) ** 2
    settings.filterByColor, settings.minInertiaRatio = False, 0.5
    blobs = cv2.SimpleBlobDetector.create(settings).detect(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
    reached = np.zeros(picture.shape[:2], np.uint8)
    places = [(round(blob.pt[0]), round(blob.pt[1])) for blob in blobs]
    for place in places:
        cv2.circle(reached, place, round(die_px * 0.37), (1,), -1)
    _, groups = cv2.connectedComponents(reached)
    return [pips for pips in np.bincount([groups[y, x] for x, y in places]).tolist() if pips]


def time_stages(reader: Reader, pictures: Iterable[Picture], die_px: float, repeats: int) -> dict[str, float]:
    """The median milliseconds of each stage."""
    times: defaultdict[str, list[float]] = defaultdict(list)

    def timed(stage: str, work: Callable[[], T]) -> T:
        began = time.perf_counter()
        result = work()
        times[stage].append(1000 * (time.perf_counter() - began))
        return result

    for picture in pictures:
        jpeg, motion = np.frombuffer(to_jpeg(picture, 92), np.uint8), Motion(picture, 0, die_px)
        reader.read(picture, die_px)  # the first run of a shape plans its memory
        for _ in range(repeats):
            timed(DECODING, partial(cv2.imdecode, jpeg, cv2.IMREAD_COLOR))
            pyramid = Pyramid(picture)
            marks = timed("finder", partial(reader.mark, pyramid, die_px))
            timed("face reader", partial(reader.judge, pyramid, marks, 1))
            timed("whole read", partial(reader.read, picture, die_px))
            timed("watching a still frame", partial(motion.advance, picture, 0))
        timed("whole read, size unknown", partial(reader.read, picture))
        timed("blob-and-cluster baseline", partial(count_blobs, picture, die_px))
    return {stage: round(statistics.median(values), 1) for stage, values in times.items()}
