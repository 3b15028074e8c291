"""Where the panel, the page and the camera meet the running game."""

from tabletop.session.game_session import GameSession
from tabletop.session.guards import GUARD_S
from tabletop.session.happenings import Happening
from tabletop.session.live_view import LiveView
from tabletop.session.mailbox import Mailbox
from tabletop.session.snapshot import PowerRequest, Preferences, Snapshot
from tabletop.session.vision_interface import VisionInterface

__all__ = [
    "GUARD_S",
    "GameSession",
    "Happening",
    "LiveView",
    "Mailbox",
    "PowerRequest",
    "Preferences",
    "Snapshot",
    "VisionInterface",
]
