"""Everything that an output may show, as one frozen value."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from tabletop.arrays import Picture
from tabletop.referee.commands import Answer
from tabletop.referee.view import View
from tabletop.rules import Note
from tabletop.session.happenings import Happening
from tabletop.session.live_view import LiveView
from tabletop.session.network import Hotspot
from tabletop.text import Language, Wording, wording_for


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
    club: str = ""
    """The club's name, for the screens that people only watch."""


@dataclass(frozen=True)
class PowerRequest:
    """A phone asks for the box to be switched off, which takes OK on the panel."""

    answer: Callable[[bool], None] = field(repr=False)
    """Takes whether it is allowed, and returns at once."""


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
    repeats: int = 0
    """How often the table has asked to hear where the game stands."""
    address: str | None = None
    """The page's, if other devices can reach it."""
    code: str | None = None
    """What joining the page takes."""
    hotspot: Hotspot | None = None
    """The box's own Wi-Fi, while it is up. Phones join it before they can open `address`."""
    power_request: PowerRequest | None = None
    happenings: tuple[Happening, ...] = ()
    """The latest numbered events, oldest first."""
    answer: tuple[int, Answer] | None = None
    """The last answer that made no step of the game, after the revision that it led to. A recording needs it."""
    photo: str | None = None
    """The name of the evidence that the view's dice are placed in, if that is a player's photograph."""
    picture_size: tuple[int, int] | None = None
    """The width and height of the picture that the view's dice are placed in."""
    crops: Mapping[int, Picture] = field(default_factory=dict, compare=False)
    """A close picture of each of the view's dice, by id."""

    @property
    def wording(self) -> Wording:
        """The table's language, in the words of the game that it plays."""
        return self.wording_in(self.preferences.language)

    def wording_in(self, language: Language) -> Wording:
        return wording_for(language, self.view.game.rules if self.view.game else None)

    def since(self, number: int) -> tuple[Happening, ...]:
        """The events after the one with this number, as far back as they are kept."""
        return tuple(happening for happening in self.happenings if (happening.number or 0) > number)
