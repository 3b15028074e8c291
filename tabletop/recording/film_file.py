"""Writing frames, each with its own time, to a video file that is playable wherever it is cut off."""

from __future__ import annotations

import os
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from tabletop.arrays import Picture

MOST_KBIT_S, BURST_KBIT = 2000, 8000
"""The encoder counts eight frames to a second, so an hour takes 0.2 GB at two frames a second and 1.1 GB at ten."""
_ENCODING = {
    "preset": "ultrafast",
    "tune": "zerolatency",
    "threads": "1",
    "x264-params": f"crf=25:qcomp=1:vbv-maxrate={MOST_KBIT_S}:vbv-bufsize={BURST_KBIT}",
}
"""The cheapest H.264, with no frame held back, at one quality until noise would take it past the bound."""
_MUXING = {"cluster_time_limit": "1000", "flush_packets": "1"}
_MILLISECOND = Fraction(1, 1000)
_USUAL_FPS, _KEY_FRAME_EVERY = 8, 120


class FilmFile:
    """Matroska, which needs no index at its end. Each method raises OSError or av.FFmpegError."""

    def __init__(self, path: Path, like: Picture) -> None:
        self.shape, self._last_ms = like.shape, -1
        self._file = path.open("xb", buffering=0)
        self._container = av.open(self._file, "w", "matroska", _MUXING)
        self._stream = self._container.add_stream("libx264", _USUAL_FPS, _ENCODING)
        self._stream.height, self._stream.width = (side - side % 2 for side in like.shape[:2])
        self._stream.codec_context.time_base, self._stream.codec_context.gop_size = _MILLISECOND, _KEY_FRAME_EVERY

    def add(self, picture: Picture, seconds: float) -> None:
        planes = cv2.cvtColor(picture[: self._stream.height, : self._stream.width], cv2.COLOR_BGR2YUV_I420)
        frame = av.VideoFrame.from_ndarray(np.asarray(planes, np.uint8), "yuv420p")
        frame.pts = self._last_ms = max(self._last_ms + 1, round(seconds * 1000))
        self._container.mux(self._stream.encode(frame))

    def sync(self) -> None:
        os.fsync(self._file.fileno())

    def close(self) -> None:
        with self._file:
            self._container.close()
            self.sync()
