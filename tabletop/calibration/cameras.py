"""Opening the camera that an owner named."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from tabletop.camera.base import Camera, Tuning
from tabletop.camera.choose import is_device, open_camera
from tabletop.settings.file import Settings
from tabletop.vision.pictures import load_picture


def camera_opener(source: str, settings: Settings) -> Callable[[Tuning], Camera]:
    if not is_device(source):
        source = str(Path(source).expanduser().absolute())  # importing lgpio changes the working directory
    camera = settings.camera
    return lambda tuning: open_camera(
        source, load=load_picture, tuning=tuning, mains_hz=camera.mains_hz, size=camera.size
    )
