"""What every request passes first: whose name it uses, which site sent it, and what its device may do."""

from __future__ import annotations

import re
from typing import Literal
from urllib.parse import quote, urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tabletop.rules import RefusedError, note
from tabletop.session import GameSession
from tabletop.text import Language
from tabletop.web.address import is_loopback, own_names, parse_address
from tabletop.web.joining import Guest, Joining
from tabletop.web.notice_pages import join_page
from tabletop.web.refusals import refusal

COOKIE = "tabletop"
_YEAR_S = 365 * 24 * 3600
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::\d{1,5})?")
WATCHERS_PAGE = "/tv"
_FOR_WATCHERS = re.compile(
    r"/|/tv|/overlay|/static/.*|/history/data/tonight"
    r"|/api/(state|events|happenings|words|invite\.svg|crop/[^/]+|evidence/[^/]+)"
)
"""All that a watcher may fetch. A route is closed to watchers until it is named here."""
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}

Role = Literal["host"] | Guest


def may_play(request: Request) -> bool:
    """Whether the guards have found it to come from the host or a player, and not from a watcher."""
    return request.scope.get("tabletop.role") in ("host", "player")


def is_host(request: Request) -> bool:
    """Whether it comes from the machine that runs the game."""
    return request.client is not None and is_loopback(request.client.host)


def _names_this_machine(request: Request) -> bool:
    if not (match := _HOST.fullmatch(request.headers.get("host", "").lower())):
        return False
    name = match[1] or match[2]
    if (address := parse_address(name)) is None:
        return name.removesuffix(".") in own_names()
    reached = request.scope.get("server") or ("",)
    return address.is_loopback or address.is_unspecified or address == parse_address(reached[0])


def _cross_site(request: Request) -> bool:
    """Following a link here is let through, since the other site sees nothing of it."""
    headers = request.headers
    if "origin" in headers and headers["origin"].lower() != f"http://{headers['host'].lower()}":
        return True
    link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    return headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not link


def _query(request: Request) -> list[tuple[str, str]]:
    return [(name, value) for name, value in request.query_params.multi_items() if name != "code"]


def _may(role: Role, request: Request) -> bool:
    if role == "watcher":
        return request.method in ("GET", "HEAD") and bool(_FOR_WATCHERS.fullmatch(request.scope["path"]))
    return True


def _without_code(request: Request, role: Role) -> RedirectResponse:
    """To the same page, if it is for that role. A path that began with two slashes would name another site."""
    if not _may(role, request):
        return RedirectResponse(WATCHERS_PAGE, 303)
    path, query = "/" + quote(request.scope["path"].lstrip("/")), urlencode(_query(request))
    return RedirectResponse(f"{path}?{query}" if query else path, 303)


class Guards:
    def __init__(self, app: ASGIApp, session: GameSession, joining: Joining) -> None:
        self._app, self._session, self._joining = app, session, joining

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers["cache-control"] = "no-cache" if scope["path"].startswith("/static/") else "no-store"
            await send(message)

        await (self._turn_away(Request(scope)) or self._app)(scope, receive, send_with_headers)

    def _turn_away(self, request: Request) -> Response | None:
        language, path = self._session.snapshot.preferences.language, request.scope["path"]
        if not _names_this_machine(request):
            return refusal(note("page-foreign-host"), language)
        if _cross_site(request):
            return refusal(note("page-cross-site"), language)
        is_page = request.method == "GET" and not path.startswith(("/api/", "/static/"))
        code = request.query_params.get("code") if is_page else None
        role: Role | None = "host" if is_host(request) else self._joining.admits(request.cookies.get(COOKIE, ""))
        if code is not None:  # a player who scans the watchers' code stays a player
            return _without_code(request, role) if role in ("host", "player") else self._join(request, code, language)
        if role and _may(role, request):
            request.scope["tabletop.role"] = role
            return None
        if path.startswith("/static/"):  # the join page's styles; nothing of a game is there
            return None
        if is_page:
            return join_page(language, _query(request), watching_at=role and WATCHERS_PAGE)
        return refusal(note("page-only-watching" if role else "page-join-first"), language)

    def _join(self, request: Request, code: str, language: Language) -> Response:
        try:
            guest = self._joining.join(request.client.host if request.client else "", code)
        except RefusedError as refused:
            return join_page(language, _query(request), refused.why)
        response = _without_code(request, guest)
        response.set_cookie(COOKIE, self._joining.passes[guest], max_age=_YEAR_S, httponly=True, samesite="lax")
        return response
