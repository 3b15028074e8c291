"""Refusals as HTTP responses, in the table's language."""

from __future__ import annotations

from starlette.responses import JSONResponse

from tabletop.rules import Note
from tabletop.text import Wording, say

_STATUS = {
    "page-bad-request": 400,
    "page-bad-photo": 400,
    "page-foreign-host": 400,
    "page-join-first": 401,
    "page-wrong-code": 401,
    "page-cross-site": 403,
    "page-allow-at-box": 403,
    "page-host-only": 403,
    "page-only-watching": 403,
    "page-no-panel": 403,
    "live-view-closed": 403,
    "page-not-shown": 404,
    "page-not-found": 404,
    "page-wrong-method": 405,
    "page-upload-stalled": 408,
    "page-too-large": 413,
    "page-too-many-guesses": 429,
    "page-busy": 429,
    "page-full": 503,
    "page-no-memory": 503,
}


def status_of(why: Note) -> int:
    """What the game itself refuses is a conflict with its state."""
    return _STATUS.get(why.key, 409)


def refusal(why: Note, wording: Wording) -> JSONResponse:
    return JSONResponse({"refused": why.key, "message": say(why, wording)}, status_of(why))
