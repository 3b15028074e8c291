"""Picture files in place of a camera."""

from __future__ import annotations

import logging
import re
from collections import deque
from collections.abc import Callable
from pathlib import Path

from tabletop.arrays import Picture
from tabletop.camera.base import CameraError, Optics, Tuning
from tabletop.camera.supervised import explained

_log = logging.getLogger(__name__)
_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".bmp", ".tif", ".tiff")
_VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".wmv", ".3gp", ".mts", ".h264")


def _natural(path: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name


def _pictures_in(folder: Path) -> list[Path]:
    shown = (path for path in folder.iterdir() if not path.name.startswith("."))
    return sorted((path for path in shown if path.suffix.lower() in _SUFFIXES and path.is_file()), key=_natural)


def refuse_video(source: Path) -> None:
    """A video is no camera, and nor is a folder of videos. Raises CameraError, and OSError."""
    files = sorted(source.iterdir()) if source.is_dir() and not _pictures_in(source) else [source]
    if videos := [path for path in files if path.suffix.lower() in _VIDEO_SUFFIXES and path.is_file()]:
        raise CameraError("camera-video", source=videos[0].name)


class Files:
    """One picture, or a folder's pictures in turn. `load` raises ValueError, naming the cause, for a bad file."""

    stills = True

    def __init__(self, source: Path, load: Callable[[Path], Picture]) -> None:
        self.optics, self._load = Optics(source.name), load
        try:
            if not source.exists():
                raise CameraError("camera-unknown", source=source.name)
            refuse_video(source)
            self._paths = deque(_pictures_in(source) if source.is_dir() else [source])
        except OSError as error:
            raise explained(error) from error
        if not self._paths:
            raise CameraError("camera-no-pictures", source=source.name)

    def capture(self) -> Picture:
        """A bad file is passed over: opening the folder again would only lead back to it."""
        for _ in range(len(self._paths)):
            self._paths.rotate(-1)
            try:
                return self._load(self._paths[-1])
            except ValueError as error:
                _log.warning("%s", error)
        raise CameraError("camera-bad-picture", source=self._paths[-1].name)

    def tune(self, tuning: Tuning) -> Tuning:
        return Tuning()

    def close(self) -> None:
        pass
