"""What the page may ask of whoever owns the camera and the reader."""

from __future__ import annotations

from typing import Protocol

from tabletop.arrays import Picture
from tabletop.rules import Note
from tabletop.session.camera_setup import Aim, Choices


class VisionInterface(Protocol):
    """Each call blocks, for seconds on a Pi, and may raise RefusedError."""

    def judge_photo(self, picture: Picture, revision: int, seat: int | None = None) -> None:
        """Settle the open call on a player's photograph, or ask about it. With `seat`, it shows that one hand."""

    def show_dice(self, picture: Picture, face: int) -> None:
        """Learn the picture face of the dice in this photograph."""

    def live_picture(self) -> Picture:
        """What the camera sees. Refused unless the session's live view is open."""

    def aim(self, players: int) -> Aim:
        """How the camera hangs over a die at each of so many seats. Needs the live view open."""

    def calibrate(self, choices: Choices) -> tuple[bool, list[Note]]:
        """Calibrate on a die at every seat: whether it was saved, and the advice. Needs the live view open."""
