"""The routes that follow the game and play it."""

from __future__ import annotations

import io
from collections.abc import Callable
from functools import cache, partial

import segno
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from tabletop.rules import FACES, FULL_HAND, LEVELS, MOST_PLAYERS, PRESETS, SWITCHES, Bid, RefusedError, note
from tabletop.text import Wording, say
from tabletop.text.wording import REORDERING, templates
from tabletop.web import guards, messages
from tabletop.web.answers import answered
from tabletop.web.bodies import MOST_PHOTO_MB, read_json
from tabletop.web.feed import Feed
from tabletop.web.holds import Holds
from tabletop.web.interfaces import PageServices
from tabletop.web.power import PowerSwitch
from tabletop.web.reveal_state import Json
from tabletop.web.state import settings_of


@cache
def _book(wording: Wording) -> Json:
    """The catalogue, and the few facts about the game that the scripts need."""
    quantities = range(MOST_PLAYERS * FULL_HAND + 1)
    return {
        "wording": wording,
        "words": templates(wording),
        "bids": [[say(note("page-bid-alone", bid=Bid(many, face)), wording) for many in quantities] for face in FACES],
        "switches": SWITCHES,
        "presets": {name: settings_of(rules) for name, rules in PRESETS.items()},
        "levels": LEVELS,
        "most_photo_mb": MOST_PHOTO_MB,
        "longest_club_name": messages.LONGEST_CLUB_NAME,
        "most_players": MOST_PLAYERS,
        "full_hand": FULL_HAND,
        "reordering": REORDERING,
    }


class PlayRoutes:
    """Whatever takes the session's lock runs off the event loop, since the disk may be slow."""

    def __init__(self, table: PageServices, feed: Feed, holds: Holds, watch_code: str) -> None:
        self._table, self._session, self._feed, self._holds = table, table.session, feed, holds
        self._watch_code, self._power = watch_code, PowerSwitch(table.session, table.power_off)
        self.routes = [
            Route("/api/events", self._events),
            Route("/api/state", self._state),
            Route("/api/words", self._words),
            Route("/api/invite.svg", self._invite),
            Route("/api/do", self._do, methods=["POST"]),
            Route("/api/prefer", self._prefer, methods=["POST"]),
            Route("/api/ask", self._ask, methods=["POST"]),
            Route("/api/hold", self._hold, methods=["POST"]),
            Route("/api/press", self._press, methods=["POST"]),
        ]

    async def _events(self, request: Request) -> Response:
        may_play = guards.may_play(request)
        self._feed.need_room(may_play)
        hello = {"host": guards.is_host(request), "may_play": may_play, "watch_code": self._watch_code}
        return StreamingResponse(self._feed.states(hello, may_play), media_type="text/event-stream")

    async def _state(self, request: Request) -> Response:
        return Response(self._feed.text(guards.may_play(request)), media_type="application/json")

    async def _words(self, request: Request) -> Response:
        snapshot = self._session.snapshot
        return JSONResponse({"language": snapshot.preferences.language, **_book(snapshot.wording)})

    def _invite(self, request: Request) -> Response:
        snapshot, drawing = self._session.snapshot, io.BytesIO()
        if not snapshot.address:
            raise RefusedError("page-not-shown")
        for_players = guards.may_play(request) and "watch" not in request.query_params
        link = f"/?code={snapshot.code}" if for_players else f"{guards.WATCHERS_PAGE}?code={self._watch_code}"
        qr = segno.make_qr(snapshot.address + link)
        qr.save(drawing, kind="svg", omitsize=True, border=3, light="#fff")
        return Response(drawing.getvalue(), media_type="image/svg+xml")

    async def _do(self, request: Request) -> Response:
        order = await read_json(request, messages.ORDER.validate_json)
        revision, source = self._feed.revision(order.revision), order.page and f"page-{order.page}"
        command = answered(self._session.snapshot.view, order.id) if order.do == "answer" else order.command()
        await run_in_threadpool(partial(self._session.do, command, revision, source=source))
        return Response(status_code=204)

    async def _prefer(self, request: Request) -> Response:
        changes = await read_json(request, messages.Prefer.model_validate_json)
        await run_in_threadpool(partial(self._session.prefer, **changes.model_dump(exclude_none=True)))
        return Response(status_code=204)

    async def _ask(self, request: Request) -> Response:
        asked = await read_json(request, messages.Ask.model_validate_json)
        actions: dict[str, Callable[[], object]] = {
            "resume": self._session.resume,
            "open-live-view": self._session.ask_live_view,
            "allow-live-view": partial(self._allow_live_view, guards.is_host(request)),
            "close-live-view": self._session.close_live_view,
            "forget-dice": self._session.forget_dice,
            "say-again": self._session.repeat,
            "power-off": partial(self._power.press, guards.is_host(request)),
            "stay-on": self._power.refuse,
        }
        await run_in_threadpool(actions[asked.to])
        return Response(status_code=204)

    def _allow_live_view(self, host: bool) -> None:
        if (panel := self._table.panel()) and panel.real:
            raise RefusedError("page-allow-at-box")
        if not host:
            raise RefusedError("page-host-only")
        self._session.allow_live_view()

    async def _hold(self, request: Request) -> Response:
        hold = await read_json(request, messages.Hold.model_validate_json)
        holder = f"page-{hold.page}"
        await run_in_threadpool(self._holds.set, holder, hold.held, partial(self._session.hold, holder))
        self._feed.changed()
        return Response(status_code=204)

    async def _press(self, request: Request) -> Response:
        press = await read_json(request, messages.Press.model_validate_json)
        if (panel := self._table.panel()) is None or panel.real:
            raise RefusedError("page-no-panel")
        guest = not guards.is_host(request)
        lease = f"key-{press.key}-{'guest' if guest else 'host'}"  # so that no guest renews or ends the host's press
        await run_in_threadpool(self._holds.set, lease, press.down, partial(panel.drive, press.key, guest=guest))
        return Response(status_code=204)
