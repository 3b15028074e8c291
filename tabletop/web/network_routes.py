"""What each open page tells the box: the date."""

from __future__ import annotations

from pydantic import BaseModel, ConfigDict
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tabletop.web.bodies import read_json
from tabletop.web.guards import is_host
from tabletop.web.interfaces import PageServices


class _Here(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)
    now: float
    """Unix time."""


def routes(table: PageServices) -> list[Route]:
    async def here(request: Request) -> Response:
        said = await read_json(request, _Here.model_validate_json)
        # A browser on the box itself has the box's clock.
        if table.tell_date and request.client and not is_host(request):
            await run_in_threadpool(table.tell_date, request.client.host, said.now)
        return Response(status_code=204)

    return [Route("/api/here", here, methods=["POST"])]
