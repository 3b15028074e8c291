"""Where the panel, the page and the camera meet the running game."""

from tabletop.session.game_session import Desk
from tabletop.session.mailbox import Mailbox
from tabletop.session.snapshot import LiveView, Preferences, Snapshot
from tabletop.session.vision_interface import Eyes

__all__ = ["Desk", "Eyes", "LiveView", "Mailbox", "Preferences", "Snapshot"]
