"""The game's numbered events, as a stream for other programs."""

from __future__ import annotations

import json
from collections.abc import AsyncIterator
from contextlib import aclosing

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from tabletop.rules import RefusedError
from tabletop.session import GameSession, Snapshot
from tabletop.text import say
from tabletop.web import guards
from tabletop.web.feed import Feed


def _start(request: Request, run: str, snapshot: Snapshot) -> int:
    """The number of the last event that is not wanted. Numbers start again with the box, so an id names the run too."""
    newest = (snapshot.happenings[-1].number or 0) if snapshot.happenings else 0
    if last_id := request.headers.get("last-event-id"):
        after = last_id.removeprefix(f"{run}.") if last_id.startswith(f"{run}.") else "0"
    else:
        after = request.query_params.get("after", str(newest))
    if not (after.isdecimal() and len(after) < 10):
        raise RefusedError("page-bad-request", cause="after")
    return min(int(after), newest)


def routes(session: GameSession, feed: Feed) -> list[Route]:
    async def stream(after: int) -> AsyncIterator[str]:
        yield "retry: 1000\n\n"
        async with aclosing(feed.changes()) as changes:
            async for _ in changes:
                snapshot = session.snapshot
                for happening in snapshot.since(after):
                    after = happening.number or after
                    text = " ".join(say(line, snapshot.wording) for line in happening.notes)
                    yield f"id: {feed.run}.{after}\ndata: {json.dumps(happening.json() | {'text': text})}\n\n"
                yield ":\n\n"  # a line that has gone dead is only noticed by writing to it

    async def happenings(request: Request) -> Response:
        feed.need_room(guards.may_play(request))
        return StreamingResponse(stream(_start(request, feed.run, session.snapshot)), media_type="text/event-stream")

    return [Route("/api/happenings", happenings)]
