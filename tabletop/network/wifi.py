"""When the box opens its hotspot, and when it closes it to look for a network that it knows."""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Callable
from typing import Literal

from tabletop.network import iw
from tabletop.network.hotspot import HOTSPOT_ID, hotspot_uuid
from tabletop.network.manager import Known, Link, NetworkError, NetworkManager, Radio
from tabletop.rules import RefusedError, note
from tabletop.session import GameSession
from tabletop.session.network import Hotspot

SEARCH_S = 30
"""With no network for this long, the hotspot opens. It is given as long to come up."""
CONNECTING_S = 75
"""How long a network that answers is given to let the box in."""
UNUSED_S = 300
"""NetworkManager does not scan while it runs a hotspot, so one with no game and no device this long closes."""
_LOOK_EVERY_S = 12
_log = logging.getLogger(__name__)

Mode = Literal["unavailable", "searching", "online", "opening", "hotspot"]


class Wifi:
    """`step` is for one thread, and waits on NetworkManager. `open_hotspot` is safe from any, and returns at once."""

    def __init__(
        self,
        session: GameSession,
        manager: NetworkManager,
        hotspot: Hotspot,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._session, self._manager, self._hotspot, self._clock = session, manager, hotspot, clock
        self.mode: Mode = "unavailable"
        self.fault: str | None = None
        """What last went wrong, for the doctor."""
        self._since = self._used_at = self._looked_at = -math.inf
        self._tried: set[Known] = set()
        self._asked = self._hotspot_failed = self._no_country = False

    def open_hotspot(self) -> None:
        """Leave whatever network the box is on. Raises RefusedError."""
        if self.mode == "unavailable":
            raise RefusedError("network-no-country" if self._no_country else "network-unavailable")
        self._asked = self.mode != "hotspot"

    def step(self) -> None:
        now = self._clock()
        try:
            status = self._manager.status()
            if now - self._looked_at >= _LOOK_EVERY_S:
                self._look_around(status.radio, now)
            if status.radio and status.radio.on:
                self._follow(status.radio, status.wired, now)
            else:
                self._settle("unavailable")
        except NetworkError as error:
            self._note_fault(str(error))
            if self.mode != "unavailable":
                self._search(now)
        trouble = "network-no-country" if self._no_country else "network-no-hotspot" if self._hotspot_failed else None
        self._session.show_network(self._hotspot if self.mode == "hotspot" else None)
        self._session.notify("network", note(trouble) if trouble else None)

    def _look_around(self, radio: Radio | None, now: float) -> None:
        self._looked_at = now
        on_a_network = radio and radio.link and radio.link.up and radio.link.id != HOTSPOT_ID
        self._no_country = bool(radio) and not on_a_network and iw.country_is_unset()
        if radio and self.mode == "hotspot" and not iw.nobody_is_joined(radio.interface):
            self._used_at = now
        if radio and radio.on and not radio.link:
            self._manager.scan(radio)

    def _follow(self, radio: Radio, wired: bool, now: float) -> None:
        link = radio.link
        if link and link.up and link.uuid == hotspot_uuid(self._hotspot):
            self._follow_hotspot(link, wired, now)
        elif self.mode == "opening":
            if now - self._since >= SEARCH_S:
                self._hotspot_failed = True
                raise NetworkError("NetworkManager took the hotspot, but could not bring it up.")
        elif self._asked or (link and link.up and link.id == HOTSPOT_ID and not self._hotspot_failed):
            self._open(now)  # the second is an older hotspot, with a password that is not the one on the display
        elif (link and link.up and link.id != HOTSPOT_ID) or wired:
            self._settle("online")
        else:
            self._search(now)
            if now - self._since >= (CONNECTING_S if link else SEARCH_S):
                self._open(now)
            elif not link:
                self._try_a_known_network(radio)

    def _follow_hotspot(self, link: Link, wired: bool, now: float) -> None:
        snapshot = self._session.snapshot
        in_play = snapshot.view.game and not (snapshot.view.game.winner or snapshot.from_another_day)
        if self.mode != "hotspot" or in_play:
            self._used_at = now
        self._settle("hotspot")
        self._asked = False
        if now - self._used_at >= UNUSED_S:
            self._used_at = now
            if wired or self._manager.known_networks():
                self._manager.stop(link)
                self._search(now)

    def _try_a_known_network(self, radio: Radio) -> None:
        """Left alone, NetworkManager waits minutes before it tries again a network that it has lost."""
        nearby = self._manager.networks_nearby(radio)
        for known in self._manager.known_networks():
            if known.name in nearby and known not in self._tried:
                self._tried.add(known)
                self._manager.start(known.profile)
                break

    def _open(self, now: float) -> None:
        self.mode, self._since, self._asked = "opening", now, False
        try:
            self._manager.start(self._manager.profile_with(hotspot_uuid(self._hotspot)))
        except NetworkError:
            self._hotspot_failed = True
            raise

    def _search(self, now: float) -> None:
        if self.mode != "searching":
            self.mode, self._since, self._tried = "searching", now, set()

    def _settle(self, mode: Mode) -> None:
        self.mode = mode
        if mode == "hotspot" or self._clock() - self._since > UNUSED_S:  # whoever asked has time to read of a failure
            self.fault, self._hotspot_failed = None, False

    def _note_fault(self, fault: str) -> None:
        if fault != self.fault:
            _log.warning("Wi-Fi: %s", fault)
        self.fault = fault
