"""Request bodies, read within a limit of size and time."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import TypeVar

from pydantic import ValidationError
from starlette.requests import ClientDisconnect, Request

from tabletop.rules import RefusedError

T = TypeVar("T")
MOST_JSON_KB = 16
MOST_PHOTO_MB = 25
UPLOAD_S, STALL_S = 60.0, 10.0
"""For the whole of a body, and between two pieces of it."""


async def read_body(request: Request, most_bytes: int, limit: str) -> bytes:
    too_large = RefusedError("page-too-large", limit=limit)
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(UPLOAD_S), asyncio.timeout(STALL_S) as stall:
            async for chunk in request.stream():
                stall.reschedule(asyncio.get_running_loop().time() + STALL_S)
                body += chunk
                if len(body) > most_bytes:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise RefusedError("page-upload-stalled") from None
    return bytes(body)


async def read_json(request: Request, validate: Callable[[bytes], T]) -> T:
    body = await read_body(request, MOST_JSON_KB * 1000, f"{MOST_JSON_KB} kB")
    try:
        return validate(body)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        where = ".".join(map(str, first["loc"])) or "JSON"
        raise RefusedError("page-bad-request", cause=where[:100]) from None
