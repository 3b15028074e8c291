"""The sets of dice that the box has met, and the face that each one's picture stands for."""

from __future__ import annotations

from dataclasses import asdict

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from tabletop.session import GameSession
from tabletop.web.bodies import read_json
from tabletop.web.messages import PictureFace


def routes(session: GameSession) -> list[Route]:
    async def dice_sets(request: Request) -> Response:
        if request.method == "POST":
            told = await read_json(request, PictureFace.model_validate_json)
            await run_in_threadpool(session.set_picture, told.colour, told.face)
        sets, wants_showing = await run_in_threadpool(session.dice_sets)
        return JSONResponse({"sets": [asdict(summary) for summary in sets], "wants_showing": wants_showing})

    return [Route("/api/dice-sets", dice_sets, methods=["GET", "POST"])]
