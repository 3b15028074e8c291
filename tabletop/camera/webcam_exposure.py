"""Exposure compensation for a webcam on Linux, which has only its own metering or a fixed exposure time."""

from __future__ import annotations

import math
import sys
from time import monotonic

import cv2
import numpy as np

from tabletop.arrays import Picture
from tabletop.camera.webcam_stream import WebcamStream

SETTLING_S = 0.5
_METERING_S, _FOLLOW_EVERY_S = 1.0, 3.0
_MANUAL = 1
_AUTOMATIC = (3, 0)  # V4L2's aperture priority, which most webcams call automatic, and its automatic proper
_TICKS_A_SECOND = 10_000  # V4L2 counts exposure in tenths of a millisecond
_LONGEST_TICKS = 660  # longer would cost frames and smear a moving die
_LEAST_GAIN_STOPS, _LOST_STOPS = 0.2, 1.0
_TRIES = 4
_GAMMA = 2.2


def _light(picture: Picture) -> float:
    """The picture's mean brightness, in stops below white."""
    return math.log2(max(float(np.mean((picture[::16, ::16] / 255) ** _GAMMA)), 1e-4))


class WebcamExposure:
    """Keeps the picture so many stops from what the webcam's own metering gave, while the room's light changes."""

    def __init__(self, stream: WebcamStream, mains_hz: int) -> None:
        self._stream, self._mains_hz = stream, mains_hz
        self._wanted: float | None = None
        """As `_light` measures it. None leaves the webcam to meter."""
        self._ticks = 0
        self._changed_at = 0.0
        self.refused = False
        """Whether compensation was asked for, and the webcam lacks the controls for it."""

    def compensate(self, stops: float) -> float:
        """The stops now in force, which are 0 if the webcam does no better by hand than by itself."""
        stream = self._stream
        meters = self._release()  # one that cannot return to its own metering is never taken off it
        self.refused = bool(stops) and not meters
        if not (stops and meters):
            return 0
        stream.wait(_METERING_S)
        wanted = _light(stream.picture()) + stops
        if not stream.set(cv2.CAP_PROP_AUTO_EXPOSURE, _MANUAL):
            self.refused = True
            return 0
        # Few webcams report the time that their metering chose, so it is found by trial.
        self._wanted, self._ticks = wanted, self._allowed(stream.get(cv2.CAP_PROP_EXPOSURE))
        stream.set(cv2.CAP_PROP_EXPOSURE, self._ticks)
        for tries_left in reversed(range(_TRIES + 1)):
            stream.wait(SETTLING_S)
            short = wanted - _light(stream.picture())
            if not tries_left or not self._adjust(short):
                break
        if abs(short) < abs(stops):
            return stops
        self._release()
        stream.wait(_METERING_S)
        return 0

    def follow(self, picture: Picture) -> None:
        """Only now and then, so that a passing hand does not make the picture pump."""
        if self._wanted is not None and monotonic() >= self._changed_at + _FOLLOW_EVERY_S:
            self._changed_at = monotonic()
            short = self._wanted - _light(picture)
            if not self._adjust(short) and abs(short) > _LOST_STOPS:
                self._release()  # the time is at its limit, and the webcam's own metering can also change the gain

    def close(self) -> None:
        """A webcam keeps a fixed time even for the next program."""
        if self._wanted is not None:
            self._release()

    def _release(self) -> bool:
        self._wanted = None
        return sys.platform == "linux" and any(self._stream.set(cv2.CAP_PROP_AUTO_EXPOSURE, m) for m in _AUTOMATIC)

    def _allowed(self, ticks: float) -> int:
        ticks = min(max(ticks, 1), _LONGEST_TICKS)
        if self._mains_hz and ticks >= (flicker := _TICKS_A_SECOND / 2 / self._mains_hz):
            ticks = min(round(ticks / flicker), _LONGEST_TICKS // flicker) * flicker  # whole flickers leave no bands
        return round(ticks)

    def _adjust(self, stops: float) -> bool:
        """Whether it was changed. A small gain is not taken, or the time would swing between two flickers."""
        ticks = self._allowed(self._ticks * 2**stops)
        if abs(stops) - abs(stops - math.log2(ticks / self._ticks)) < _LEAST_GAIN_STOPS:
            return False
        self._ticks, self._changed_at = ticks, monotonic()
        return self._stream.set(cv2.CAP_PROP_EXPOSURE, ticks)
