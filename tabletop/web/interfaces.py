"""What the page needs of the panel and of the simulated table, neither of which it may import."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

from tabletop.rules import Note
from tabletop.session import GameSession, VisionInterface


class PanelPicture(Protocol):
    @property
    def real(self) -> bool:
        """Whether someone can press it at the box. If not, the page draws it and drives its mock pins."""

    def drive(self, key: str, down: bool, guest: bool = False) -> None:
        """`key` is "1" to "6", "minus", "plus", "dudo", "calza", "undo" or "ok". A guest's press grants nothing."""

    def lights(self) -> Mapping[str, str]:
        """Each of "seat1" to "seat6", "palifico", "lose" and "gain" is "off", "on" or "blink"."""

    def display_png(self) -> bytes: ...

    def prompt(self) -> tuple[Note, ...]:
        """What the panel is asking or refusing."""

    def subscribe(self, changed: Callable[[], None]) -> Callable[[], None]:
        """Call `changed` from any thread, until the function returned is called."""


class Simulated(Protocol):
    def human_hand(self) -> tuple[str, tuple[int, ...]] | None:
        """The newcomer's name and the dice under their own cup. The other seats play by themselves."""

    def subscribe(self, changed: Callable[[], None]) -> Callable[[], None]: ...


@dataclass(frozen=True)
class PageServices:
    """Everything behind the page."""

    session: GameSession
    vision: VisionInterface
    panel: Callable[[], PanelPicture | None]
    """Gives None while the panel is lent away, and perhaps another object afterwards."""
    simulated: Simulated | None = None
    power_off: Callable[[], None] | None = None
    tell_date: Callable[[str, float], None] | None = None
    """Takes a phone's address and its Unix time."""
