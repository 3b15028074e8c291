"""Everything that an output may show, as one frozen value."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from tabletop.arrays import Picture
from tabletop.referee.view import View
from tabletop.rules import Note
from tabletop.session.live_view import LiveView
from tabletop.session.network import Hotspot, NetworkRequest
from tabletop.text import Language


@dataclass(frozen=True)
class Preferences:
    language: Language = "en"
    muted: bool = False
    aid: bool = False
    """Whether beginners are shown a bid's odds."""
    calls_only: bool = False
    """Whether the table logs nothing until the call."""
    recording: bool = False
    """Whether games are filmed. Every screen then says so."""


@dataclass(frozen=True)
class Snapshot:
    view: View
    game_id: str | None = None
    preferences: Preferences = field(default_factory=Preferences)
    notices: tuple[Note, ...] = ()
    """Standing troubles, such as a lost camera."""
    live_view: LiveView = "closed"
    from_another_day: bool = False
    """The game was left unfinished long ago, so the table is asked "resume or new?"."""
    can_undo: bool = False
    repeats: int = 0
    """How often the table has asked to hear where the game stands."""
    address: str | None = None
    """The page's, if other devices can reach it."""
    code: str | None = None
    """What joining the page takes."""
    hotspot: Hotspot | None = None
    """The box's own Wi-Fi, while it is up. Phones join it before they can open `address`."""
    network_request: NetworkRequest | None = None
    picture_size: tuple[int, int] | None = None
    """The width and height of the picture that the view's dice are placed in."""
    crops: Mapping[int, Picture] = field(default_factory=dict, compare=False)
    """A close picture of each of the view's dice, by id."""
