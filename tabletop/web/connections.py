"""Limits on connections, so that no device keeps the others waiting, whether or not it has the code."""

from __future__ import annotations

import asyncio
import socket
from collections import defaultdict

from uvicorn.protocols.http.h11_impl import H11Protocol

from tabletop.web.address import is_loopback

REQUEST_S = 10.0
"""How long a connection may take to say what it wants."""
VANISHED_S = 20.0
"""How long a device may leave what it was sent unacknowledged. An open page is sent something every few seconds."""
MOST_EACH, MOST_IN_ALL, BACKLOG = 24, 256, 128
"""A browser opens six. Together the last two stay well within a process's usual 1,024 files."""


def set_options(listener: socket.socket) -> None:
    """Connections inherit them."""
    # asyncio turns Nagle's delay off only for sockets that it made itself.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # Linux, which otherwise tries for a quarter of an hour
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, round(VANISHED_S * 1000))


class LimitedConnection(H11Protocol):
    """uvicorn times out only a silent connection that has had an answer, and its own limit refuses the newcomer."""

    _deadline: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_request()
        self._make_room()

    def on_response_complete(self) -> None:
        self._deadline.cancel()
        self._await_request()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._deadline.cancel()
        super().connection_lost(exc)

    @property
    def _idle(self) -> bool:
        return self.cycle is None or self.cycle.response_complete

    def _await_request(self) -> None:
        self._deadline = self.loop.call_later(REQUEST_S, lambda: self.transport.close() if self._idle else None)

    @property
    def _device(self) -> str:
        return self.client[0] if self.client else ""

    def _make_room(self) -> None:
        """The device with too many, or else with the most, loses the one that has been idle longest."""
        devices: dict[str, list[LimitedConnection]] = defaultdict(list)
        for connection in self.connections:
            if isinstance(connection, LimitedConnection) and not connection.transport.is_closing():
                devices[connection._device].append(connection)
        if len(devices[self._device]) > MOST_EACH and not is_loopback(self._device):
            crowd = devices[self._device]
        elif sum(map(len, devices.values())) > MOST_IN_ALL:
            crowd = max(devices.values(), key=len)
        else:
            return
        min(crowd, key=lambda each: (not each._idle, each._deadline.when())).transport.abort()
