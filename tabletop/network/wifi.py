"""When the box opens its hotspot, looks for known networks, and joins a new one."""

from __future__ import annotations

import logging
import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from tabletop.network.manager import Known, Link, NetworkError, NetworkManager, Status
from tabletop.network.profiles import (
    HOME_ID,
    HOTSPOT_ID,
    HomeNetwork,
    home_network,
    home_profile,
    hotspot_profile,
    hotspot_uuid,
)
from tabletop.rules import Note, RefusedError, note
from tabletop.session import GameSession
from tabletop.session.network import Hotspot, NetworkRequest

SEARCH_S = 30
"""With no network for this long, the hotspot opens."""
CONNECTING_S = 75
"""How long a network that answers is given to let the box in."""
UNUSED_S = 300
"""NetworkManager does not scan while it runs a hotspot, so one that no page has used this long closes for a search."""
ASKED_S, OUTCOME_S, _SCAN_EVERY_S, _LIST_EVERY_S = 60, 180, 12, 4
_log = logging.getLogger(__name__)

Mode = Literal["unavailable", "searching", "joining", "online", "hotspot"]


@dataclass
class _Asked:
    home: HomeNetwork
    until: float
    allowed: bool | None = None


@dataclass(frozen=True)
class _Joining:
    name: str
    path: str
    until: float
    from_hotspot: bool


class Wifi:
    """`step` is for one thread, and waits on NetworkManager. The rest is safe from any, and returns at once."""

    def __init__(
        self,
        session: GameSession,
        manager: NetworkManager,
        hotspot: Hotspot,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._session, self._manager, self._hotspot, self._clock = session, manager, hotspot, clock
        self.mode: Mode = "unavailable"
        self.network: str | None = None
        """The name of the Wi-Fi network that the box is on, or of its profile."""
        self.nearby: dict[str, bool] = {}
        """As `NetworkManager.networks_nearby` last gave them."""
        self.fault: str | None = None
        """What last went wrong, for the doctor."""
        self.step_wanted = threading.Event()
        self._lock = threading.Lock()
        self._asked: _Asked | None = None
        self._request: NetworkRequest | None = None
        self._joining: _Joining | None = None
        self._outcome: tuple[Note | None, float] = None, 0
        self._used_at = self._searching_since = self._scanned_at = self._listed_at = -math.inf
        self._tried: set[Known] = set()
        self._opening: str | None = None
        """The hotspot's link, until it is up."""
        self._hotspot_failed = False

    def ask_to_join(self, name: str, password: str) -> str:
        """Nothing changes until OK is pressed on the panel. Gives the name as it was taken. Raises RefusedError."""
        asked = _Asked(home_network(name, password, self.nearby), self._clock() + ASKED_S)
        with self._lock:
            if self.mode == "unavailable":
                raise RefusedError("network-unavailable")
            if self._asked or self.mode == "joining":
                raise RefusedError("network-busy")
            self._asked, self._request = asked, NetworkRequest(asked.home.name, partial(self._answer, asked))
        self.step_wanted.set()
        return asked.home.name

    def _answer(self, asked: _Asked, allowed: bool) -> None:
        with self._lock:
            if asked.allowed is None and self._clock() <= asked.until:
                asked.allowed = allowed
        self.step_wanted.set()

    def used(self) -> None:
        """Another device has the page open."""
        self._used_at = self._clock()

    def step(self) -> None:
        now, allowed = self._clock(), None
        with self._lock:
            if (asked := self._asked) and (asked.allowed is not None or now > asked.until):
                allowed = asked.home if asked.allowed else None
                self._asked = self._request = None
        try:
            self._follow(self._manager.status(), allowed, now)
        except NetworkError as error:
            self._note_fault(str(error))
            if name := allowed.name if allowed else self._joining and self._joining.name:
                self._end_joining("network-not-joined", name, now)
            if self.mode != "unavailable":
                self._search(now)
        self._show(now)

    def _follow(self, status: Status, allowed: HomeNetwork | None, now: float) -> None:
        radio, link = status.radio, status.link
        if radio is None or not status.radio_on:
            self._enter("unavailable")
            return
        own = link is not None and link.id == HOTSPOT_ID
        # A hotspot sees no other network, so the page goes on offering those that were seen before it.
        may_scan = not (own or self._opening or self._joining)
        if may_scan and now - self._listed_at >= (_SCAN_EVERY_S if link else _LIST_EVERY_S):
            self._listed_at, self.nearby = now, self._manager.networks_nearby(radio)
        if allowed:
            path = self._manager.start(radio, home_profile(allowed))
            self._enter("joining")
            self._joining = _Joining(allowed.name, path, now + CONNECTING_S, own)
        elif self._joining:
            self._follow_joining(self._joining, radio, now)
        elif self._opening:
            self._follow_opening(self._opening, now)
        elif link and own:
            self._follow_hotspot(radio, link, status.wired, now)
        elif (link and link.progress == "up") or status.wired:
            self._be_online(link if link and link.progress == "up" else None)
        else:
            self._search(now)
            if now - self._searching_since >= (CONNECTING_S if link else SEARCH_S):
                self._open_hotspot(radio, now)
            elif not link:
                self._seek_known(radio, now)

    def _seek_known(self, radio: str, now: float) -> None:
        """Left alone, NetworkManager waits minutes before it tries again a network that it has lost."""
        if now - self._scanned_at >= _SCAN_EVERY_S:
            self._scanned_at = now
            self._manager.scan(radio)
        for known in self._manager.known_networks():
            if known.name in self.nearby and known not in self._tried:
                self._tried.add(known)
                self._manager.join(radio, known)
                break

    def _enter(self, mode: Mode, network: str | None = None) -> None:
        self.mode, self.network, self._joining, self._opening = mode, network, None, None
        self.fault, self._hotspot_failed = None, False

    def _be_online(self, link: Link | None) -> None:
        if link and link.id.startswith(HOME_ID):  # also one that was being joined when the service last stopped
            self._manager.keep(link)
        self._enter("online", link.id.removeprefix(HOME_ID) if link else None)

    def _search(self, now: float) -> None:
        if self.mode != "searching":
            self.mode, self.network, self._searching_since, self._tried = "searching", None, now, set()

    def _open_hotspot(self, radio: str, now: float) -> None:
        self.mode, self.network, self._searching_since, self._tried = "searching", None, now, set()
        try:
            self._opening = self._manager.start(radio, hotspot_profile(self._hotspot))
        except NetworkError:
            self._hotspot_failed = True
            raise

    def _follow_opening(self, path: str, now: float) -> None:
        link = self._manager.link(path)
        if link and link.progress == "up":
            self._be_hotspot(now)
        elif not link or link.progress == "down" or now - self._searching_since > CONNECTING_S:
            self._opening, self._hotspot_failed, self._searching_since = None, True, now
            self._note_fault("NetworkManager took the hotspot, but could not bring it up.")

    def _be_hotspot(self, now: float) -> None:
        self._enter("hotspot", self._hotspot.name)
        self._used_at = now

    def _follow_hotspot(self, radio: str, link: Link, wired: bool, now: float) -> None:
        if link.progress != "up":
            self._search(now)
        elif link.uuid != str(hotspot_uuid(self._hotspot)):
            self._open_hotspot(radio, now)
        elif self.mode != "hotspot":
            self._be_hotspot(now)
        elif now - self._used_at >= UNUSED_S:
            self._used_at = now
            if wired or self._manager.known_networks():
                self._manager.stop(link)
                self._search(now)

    def _follow_joining(self, joining: _Joining, radio: str, now: float) -> None:
        link = self._manager.link(joining.path)
        if link and link.progress == "up":
            self._be_online(link)
            self._end_joining("network-joined", joining.name, now)
        elif not link or link.progress == "down" or now > joining.until:
            self._end_joining("network-not-joined", joining.name, now)
            self._search(now)
            if joining.from_hotspot:
                self._open_hotspot(radio, now)
            elif link and link.progress == "coming":
                self._manager.stop(link)

    def _end_joining(self, key: str, name: str, now: float) -> None:
        self._joining, self._outcome = None, (note(key, name=name), now + OUTCOME_S)

    def _note_fault(self, fault: str) -> None:
        if fault != self.fault:
            _log.warning("Wi-Fi: %s", fault)
        self.fault = fault

    def _show(self, now: float) -> None:
        request, (outcome, until) = self._request, self._outcome
        if request:
            notice: Note | None = note("network-asked", name=request.name)
        elif self._joining:
            notice = note("network-joining", name=self._joining.name)
        elif self._hotspot_failed:
            notice = note("network-no-hotspot")
        else:
            notice = outcome if now < until else None
        self._session.show_network(self._hotspot if self.mode == "hotspot" else None, request)
        self._session.notify("network", notice)
