"""What every camera does."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from tabletop.arrays import Picture
from tabletop.notes import TabletopError, note

Size = tuple[int, int]
"""Width and height, in pixels."""


class CameraError(TabletopError):
    """The camera is absent, busy, hung or unplugged, and `why` says which. Close it, and open it again later."""

    def __init__(self, key: str, **details: object) -> None:
        super().__init__(key, details)
        self.why = note(key, **details)


@dataclass(frozen=True)
class Tuning:
    """What calibration settled on. None is left to the camera. The calibration file stores these fields by name."""

    lens_position: float | None = None
    """In dioptres for a Pi camera, and in the driver's own steps for a webcam."""
    exposure_value: float = 0
    """Stops above what the camera's own metering chooses."""
    autofocus: bool = False
    """Whether a webcam is left to go on focusing, because holding its lens was tried and did not work."""
    picture_size: Size | None = None
    """The size to ask of a webcam, so that a calibration goes on fitting it."""


@dataclass(frozen=True)
class Optics:
    name: str
    view_degrees: tuple[float, float] | None = None
    """Across and down, where the model is known."""


class Camera(Protocol):
    """Used from one thread. No call waits for more than a few seconds; each may raise CameraError."""

    optics: Optics
    stills: bool
    """Whether its pictures are separate photographs, one for each call, and not frames of one scene."""

    def capture(self) -> Picture:
        """A frame that was exposed after this call began, or at most one frame earlier."""

    def tune(self, tuning: Tuning) -> Tuning:
        """Apply a tuning and let it settle. With no word on focus, focus once. Returns what is now in force."""

    def close(self) -> None:
        """Never raises, and may be called twice."""
