"""Binding the port, and running the server on a thread of its own."""

from __future__ import annotations

import errno
import os
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import uvicorn

from tabletop.rules import TabletopError
from tabletop.session import GameSession, VisionInterface
from tabletop.web import connections
from tabletop.web.address import is_loopback, network_address, url_of
from tabletop.web.feed import Feed
from tabletop.web.holds import Holds
from tabletop.web.interfaces import PageServices, PanelPicture, Simulated
from tabletop.web.joining import Joining, load_secret
from tabletop.web.site import site

ADDRESS_CHECK_S = 5.0
_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class PageError(TabletopError, OSError):
    """The page cannot be served. The message names the cause and the next step."""


@dataclass(frozen=True)
class Page:
    url: str
    """For a browser on this machine."""


def _bind(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise PageError(f"There is no port {port}. Choose one from 1 to 65535 with --port.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, ValueError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        if number == errno.EADDRINUSE:
            raise PageError(f"Port {port} is taken. Stop what uses it, or choose another with --port.") from error
        cause = os.strerror(number) if number > 0 else "that is no address of this machine"
        raise PageError(
            f"The page cannot be served at {host}, port {port}: {cause}. Check --host and --port."
        ) from error
    connections.set_options(listener)
    return listener


@contextmanager
def _advertising(session: GameSession, bound: str, port: int, code: str) -> Iterator[None]:
    """Keep the invitation true while the network comes, goes and changes."""
    stop = threading.Event()

    def advertise() -> None:
        with suppress(OSError):  # the interfaces could not be listed this time
            address = network_address() if bound in _EVERYWHERE else bound
            session.advertise(url_of(address, port) if address else None, code)

    def follow() -> None:
        while not stop.wait(ADDRESS_CHECK_S):
            advertise()

    advertise()
    thread = threading.Thread(target=follow, name="page-address", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        session.advertise(None, None)


@contextmanager
def serve(
    session: GameSession,
    vision: VisionInterface,
    *,
    host: str = "127.0.0.1",
    port: int,
    panel: Callable[[], PanelPicture | None],
    simulated: Simulated | None = None,
    secret_file: Path | None = None,
    power_off: Callable[[], None] | None = None,
    tell_date: Callable[[str, float], None] | None = None,
) -> Iterator[Page]:
    """Serve the page for the length of a `with` block. Port 0 picks a free one. Raises PageError.

    `secret_file` keeps the table's code, so that joined phones stay joined after a restart.
    """
    with ExitStack() as stack:
        listener = stack.enter_context(_bind(host, port))
        bound, port = listener.getsockname()[:2]
        shared = not is_loopback(bound)
        table, holds = PageServices(session, vision, panel, simulated, power_off, tell_date), Holds()
        feed, joining = Feed(table, holds), Joining(load_secret(secret_file if shared else None))
        if shared:
            stack.enter_context(_advertising(session, bound, port, joining.code))
        stack.enter_context(feed.running())
        config = uvicorn.Config(
            site(table, feed, holds, joining),
            http=connections.LimitedConnection,
            backlog=connections.BACKLOG,
            lifespan="off",
            ws="none",
            log_config=None,
            log_level="error",
            access_log=False,
            proxy_headers=False,  # a header must never make a phone the host
            server_header=False,
            timeout_graceful_shutdown=1,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), name="page", daemon=True)
        thread.start()
        try:
            url = url_of(_EVERYWHERE.get(bound, bound), port)
            # Bound to one network address, even this machine's browser arrives as a guest.
            yield Page(f"{url}/?code={joining.code}" if shared and bound not in _EVERYWHERE else url)
        finally:
            server.should_exit = True
            feed.hang_up()
            thread.join(timeout=5)
