"""Every route that a picture passes through. Each asks the session, at the last moment, whether it may be seen."""

from __future__ import annotations

import io
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tabletop.arrays import Picture
from tabletop.rules import FACES, RefusedError
from tabletop.vision.pictures import UPLOAD_MB, OutOfMemoryError, PictureError, decode, to_jpeg
from tabletop.web.bodies import MOST_PHOTO_MB, read_body
from tabletop.web.interfaces import PageServices
from tabletop.web.reveal_state import call_id

MOST_UPLOADS, MOST_UPLOADS_EACH = 4, 2
"""In all and from one device. Each is held in memory until its turn."""


def _jpeg(data: bytes) -> Response:
    return Response(data, media_type="image/jpeg")


def _decoded(file: bytes) -> Picture:
    try:
        return decode(io.BytesIO(file), "The photo", halve_large=True, most_mb=UPLOAD_MB)
    except OutOfMemoryError:
        raise RefusedError("page-no-memory") from None
    except PictureError as error:
        raise RefusedError("page-bad-photo", megapixels=error.megapixels) from None


class PictureRoutes:
    def __init__(self, table: PageServices) -> None:
        self._session, self._vision = table.session, table.vision
        self._uploads: list[str] = []
        self._reading = threading.Lock()
        self.routes = [
            Route("/api/crop/{die}", self._crop),
            Route("/api/evidence/{name}", self._evidence),
            Route("/api/photo", self._photo, methods=["POST"]),
            Route("/api/showing", self._showing, methods=["POST"]),
        ]

    def _crop(self, request: Request) -> Response:
        snapshot = self._session.snapshot
        for reading in snapshot.view.dice:
            if str(reading.id) == request.path_params["die"] and reading.id in snapshot.crops:
                return _jpeg(to_jpeg(snapshot.crops[reading.id]))
        raise RefusedError("page-not-shown")

    def _stands(self, evidence: str) -> bool:
        """Whether it is the standing verdict's picture, or the players' photographs of the open call."""
        snapshot = self._session.snapshot
        return evidence == (snapshot.view.ruling.evidence if snapshot.view.ruling else snapshot.photo)

    def _evidence(self, request: Request) -> Response:
        name = request.path_params["name"]
        picture = self._session.evidence.picture(name) if self._stands(name) else None
        if picture is None or not self._stands(name):
            raise RefusedError("page-not-shown")
        return _jpeg(picture)

    @contextmanager
    def _uploading(self, device: str) -> Iterator[None]:
        if len(self._uploads) >= MOST_UPLOADS or self._uploads.count(device) >= MOST_UPLOADS_EACH:
            raise RefusedError("page-busy")
        self._uploads.append(device)
        try:
            yield
        finally:
            self._uploads.remove(device)

    def _revision_at(self, call: str) -> int:
        """A photo names its call and not a revision, so that it outlasts another phone's photo."""
        snapshot = self._session.snapshot
        if (open_now := call_id(snapshot)) is None:
            raise RefusedError("no-call")
        if call != open_now:
            raise RefusedError("stale")
        return snapshot.view.revision

    async def _photo(self, request: Request) -> Response:
        if (game := self._session.snapshot.view.game) is None:
            raise RefusedError("no-game")
        call = request.query_params.get("call", "")
        self._revision_at(call)
        seats = {str(player.seat): player.seat for player in game.players}
        if (seat := request.query_params.get("seat")) is not None and seat not in seats:
            raise RefusedError("photo-no-such-seat", seat=seat[:8])
        shown = seats.get(seat or "")
        return await self._receive(
            request, lambda photo: self._vision.judge_photo(photo, self._revision_at(call), shown)
        )

    async def _showing(self, request: Request) -> Response:
        if (face := request.query_params.get("face", "")) not in map(str, FACES):
            raise RefusedError("page-bad-request", cause="face")
        return await self._receive(request, lambda photo: self._vision.show_dice(photo, int(face)))

    async def _receive(self, request: Request, use: Callable[[Picture], None]) -> Response:
        with self._uploading(request.client.host if request.client else ""):
            file = await read_body(request, MOST_PHOTO_MB * 1_000_000, f"{MOST_PHOTO_MB} MB")
            await run_in_threadpool(self._read, file, use)
        return Response(status_code=204)

    def _read(self, file: bytes, use: Callable[[Picture], None]) -> None:
        with self._reading:  # a decoded photo can take hundreds of megabytes
            use(_decoded(file))
