"""A video file in place of a camera."""

from __future__ import annotations

import math
import os
from pathlib import Path

import cv2

from tabletop.arrays import Picture
from tabletop.vision.pictures import PictureError, require_file

LONGEST_VIDEO_S = 6 * 3600


class Frames:
    """A video's frames in order, each decoded to a picture only if it is wanted. Opening it raises PictureError."""

    def __init__(self, path: Path) -> None:
        require_file(path)
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # our own one-line error says enough
        try:
            with path.open("rb") as file:
                opening = file.read(512).lstrip()
        except OSError as error:
            raise PictureError(f"{path} cannot be opened: {error.strerror}.") from error
        # FFmpeg would follow a playlist to other files, or to the network.
        if opening.startswith((b"#EXT", b"ffconcat", b"<", b"v=0")):
            raise PictureError(f"{path} is a playlist, not a video.")
        self._video = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        self._rate, self._count = self._video.get(cv2.CAP_PROP_FPS) if self._video.isOpened() else 0, 0
        if self._rate > 0 and self._video.get(cv2.CAP_PROP_FRAME_COUNT) / self._rate > LONGEST_VIDEO_S:
            raise PictureError(f"{path} is longer than the limit of {LONGEST_VIDEO_S // 3600} hours.")
        self.time = self.last_time = 0.0
        """Of the frame that is next, infinite at the end; and of the one before it."""
        self.skip()
        if self.ended:
            raise PictureError(f"{path} is not a video that can be read, or is damaged.")

    @property
    def ended(self) -> bool:
        return math.isinf(self.time)

    def skip(self) -> None:
        self.last_time = self.time
        if self._video.grab():
            stamp = self._video.get(cv2.CAP_PROP_POS_MSEC) / 1000  # OpenCV 4.11 has none for a film of a few frames
            self.time = stamp if stamp > 0 else self._count / (self._rate or 30)
            self._count += 1
        else:
            self.time = math.inf

    def take(self) -> Picture | None:
        """None if this one frame is damaged."""
        decoded, picture = self._video.retrieve()
        self.skip()
        return picture if decoded else None
