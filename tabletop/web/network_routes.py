"""Giving the box a home network, and what each open page tells it: that it is there, and the date."""

from __future__ import annotations

import socket

from pydantic import BaseModel, ConfigDict, SecretStr
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from tabletop.network.wifi import Wifi
from tabletop.rules import RefusedError
from tabletop.web.bodies import read_json
from tabletop.web.guards import is_host
from tabletop.web.interfaces import PageServices


class _Home(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")
    name: str
    password: SecretStr


class _Here(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)
    now: float
    """Unix time."""


def routes(table: PageServices) -> list[Route]:
    def wifi() -> Wifi:
        if table.wifi is None:
            raise RefusedError("network-unavailable")
        return table.wifi

    async def network(request: Request) -> Response:
        if request.method == "POST":
            home = await read_json(request, _Home.model_validate_json)
            return JSONResponse({"name": wifi().ask_to_join(home.name, home.password.get_secret_value())})
        host = f"{socket.gethostname().partition('.')[0]}.local"
        return JSONResponse({"mode": wifi().mode, "name": wifi().network, "nearby": list(wifi().nearby), "host": host})

    async def here(request: Request) -> Response:
        said = await read_json(request, _Here.model_validate_json)
        # A browser on the box itself has the box's clock, and needs no hotspot.
        if not is_host(request):
            if table.wifi:
                table.wifi.used()
            if table.tell_date:
                await run_in_threadpool(table.tell_date, said.now)
        return Response(status_code=204)

    return [Route("/api/network", network, methods=["GET", "POST"]), Route("/api/here", here, methods=["POST"])]
