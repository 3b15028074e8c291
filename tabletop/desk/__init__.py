"""Where the panel, the page and the camera meet the running game."""

from tabletop.desk.desk import Desk
from tabletop.desk.eyes import Eyes
from tabletop.desk.mailbox import Mailbox
from tabletop.desk.snapshot import LiveView, Preferences, Snapshot

__all__ = ["Desk", "Eyes", "LiveView", "Mailbox", "Preferences", "Snapshot"]
