"""The table's page: a server on its own thread, and the guards in front of it."""

from tabletop.web.interfaces import PanelPicture, Simulated
from tabletop.web.server import Page, PageError, serve

__all__ = ["Page", "PageError", "PanelPicture", "Simulated", "serve"]
