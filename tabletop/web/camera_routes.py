"""The live view, for aiming and calibrating the camera. Each route asks the session whether that view is open."""

from __future__ import annotations

import asyncio

import cv2
from pydantic import BaseModel, ConfigDict, Field, model_validator
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from tabletop.reveal.layout import Zone
from tabletop.rules import RefusedError
from tabletop.text import say
from tabletop.vision.pictures import to_jpeg
from tabletop.web.bodies import read_json
from tabletop.web.interfaces import PageServices

LIVE_WIDTH = 1280


class Calibrate(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)

    emblem: int = Field(ge=1, le=6)
    discard_zone: Zone | None = None

    @model_validator(mode="after")
    def _zone_is_in_the_picture(self) -> Calibrate:
        left, top, right, bottom = self.discard_zone or (0, 0, 1, 1)
        if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
            raise ValueError("discard_zone is left, top, right and bottom, as shares of the picture")
        return self


class CameraRoutes:
    def __init__(self, table: PageServices) -> None:
        self._session, self._vision = table.session, table.vision
        self._calibrating = asyncio.Lock()
        self.routes = [
            Route("/api/live.jpg", self._live),
            Route("/api/calibrate", self._calibrate, methods=["POST"]),
        ]

    def _need_live_view(self) -> None:
        if self._session.snapshot.live_view != "open":
            raise RefusedError("live-view-closed")

    def _live(self, request: Request) -> Response:
        self._need_live_view()
        picture = self._vision.live_picture()
        self._need_live_view()
        if (scale := LIVE_WIDTH / picture.shape[1]) < 1:
            picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return Response(to_jpeg(picture, 80), media_type="image/jpeg")

    async def _calibrate(self, request: Request) -> Response:
        asked = await read_json(request, Calibrate.model_validate_json)
        self._need_live_view()
        if self._calibrating.locked():
            raise RefusedError("page-busy")
        async with self._calibrating:
            saved, advice = await run_in_threadpool(self._vision.calibrate, asked.emblem, asked.discard_zone)
        language = self._session.snapshot.preferences.language
        return JSONResponse({"saved": saved, "advice": [say(line, language) for line in advice]})
