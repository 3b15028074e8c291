"""The routes put together behind the guards."""

from __future__ import annotations

import mimetypes
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from tabletop.rules import RefusedError, note
from tabletop.web import dice_routes, happening_routes, history_routes, network_routes, review_routes
from tabletop.web.camera_routes import CameraRoutes
from tabletop.web.feed import Feed
from tabletop.web.guards import Guards
from tabletop.web.holds import Holds
from tabletop.web.interfaces import PageServices
from tabletop.web.joining import Joining
from tabletop.web.notice_pages import not_found_page
from tabletop.web.picture_routes import PictureRoutes
from tabletop.web.play_routes import PlayRoutes
from tabletop.web.practice_routes import PracticeRoutes
from tabletop.web.refusals import refusal

STATIC = Path(__file__).with_name("static")


def site(table: PageServices, feed: Feed, holds: Holds, joining: Joining) -> ASGIApp:
    mimetypes.add_type("text/javascript", ".js")  # some Windows registries say text/plain, which no browser runs

    async def index(request: Request) -> Response:
        return FileResponse(STATIC / "index.html")

    async def overlay(request: Request) -> Response:
        return FileResponse(STATIC / "overlay.html")

    async def refuse(request: Request, error: Exception) -> Response:
        assert isinstance(error, RefusedError)
        return refusal(error.why, table.session.snapshot.wording)

    async def not_found(request: Request, error: Exception) -> Response:
        language = table.session.snapshot.preferences.language
        is_page = not request.scope["path"].startswith("/api/")
        return not_found_page(language) if is_page else refusal(note("page-not-found"), language)

    async def wrong_method(request: Request, error: Exception) -> Response:
        return refusal(note("page-wrong-method"), table.session.snapshot.preferences.language)

    routes = [
        Route("/", index),
        Route("/tv", index),
        Route("/overlay", overlay),
        *PlayRoutes(table, feed, holds, joining.watch_code).routes,
        *happening_routes.routes(table.session, feed),
        *PictureRoutes(table).routes,
        *dice_routes.routes(table.session),
        *CameraRoutes(table).routes,
        *history_routes.routes(table.session),
        *PracticeRoutes(table.session).routes,
        *review_routes.routes(table.session),
        *network_routes.routes(table),
        Mount("/static", StaticFiles(directory=STATIC)),
    ]
    app = Starlette(routes=routes, exception_handlers={RefusedError: refuse, 404: not_found, 405: wrong_method})
    return Guards(app, table.session, joining)
