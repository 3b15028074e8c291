"""The live view, for aiming and calibrating the camera. Each route asks the session whether that view is open."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable
from dataclasses import asdict, replace

import cv2
from pydantic import BaseModel, ConfigDict, Field, model_validator
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from tabletop.reveal.layout import Zone
from tabletop.rules import MOST_PLAYERS, Note, RefusedError
from tabletop.session.camera_setup import Choices
from tabletop.text import say
from tabletop.vision.pictures import to_jpeg
from tabletop.web.bodies import read_json
from tabletop.web.interfaces import PageServices

LIVE_WIDTH = 1280


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class AimAt(_Strict):
    players: int = Field(ge=2, le=MOST_PLAYERS)


class Calibrate(_Strict):
    """A key that is left out keeps what the last calibration had, and null clears it."""

    emblem: int | None = Field(default=None, ge=1, le=6)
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
        self._calibrating, self._aiming = asyncio.Lock(), asyncio.Lock()
        self.routes = [
            Route("/api/live.jpg", self._live),
            Route("/api/aim", self._aim, methods=["POST"]),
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

    def _said(self, advice: Iterable[Note]) -> list[str]:
        return [say(line, self._session.snapshot.preferences.language) for line in advice]

    async def _aim(self, request: Request) -> Response:
        asked = await read_json(request, AimAt.model_validate_json)
        self._need_live_view()
        async with self._aiming:  # several pages take turns, and leave the watcher its own
            aim = await run_in_threadpool(self._vision.aim, asked.players)
        self._need_live_view()
        return JSONResponse(asdict(replace(aim, advice=())) | {"advice": self._said(aim.advice)})

    async def _calibrate(self, request: Request) -> Response:
        asked = await read_json(request, Calibrate.model_validate_json)
        self._need_live_view()
        if self._calibrating.locked():
            raise RefusedError("page-busy")
        async with self._calibrating:
            choices = Choices(**asked.model_dump(exclude_unset=True))
            saved, advice = await run_in_threadpool(self._vision.calibrate, choices)
        return JSONResponse({"saved": saved, "advice": self._said(advice)})
