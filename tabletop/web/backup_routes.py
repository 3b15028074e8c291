"""The copy off the card: downloading a backup, and bringing one in while the box runs."""

from __future__ import annotations

import asyncio
import json
import logging
import os
import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

import anyio
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from tabletop.rules import RefusedError
from tabletop.session import GameSession
from tabletop.session.backup_files import NotABackupError, bring_in_backup
from tabletop.storage.database import FAULTS, DamagedError, NewerError, cause_of
from tabletop.storage.download import write_backup
from tabletop.text import say

MOST_BACKUP_MB = 2000
STALLED_S = 20
_DOWNLOADED = "backup-downloaded"
_log = logging.getLogger(__name__)


class _Download(FileResponse):
    """Its folder is removed however the download ends."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            shutil.rmtree(Path(self.path).parent)


def _roomiest_scratch() -> str:
    """On Raspberry Pi OS /tmp is a small disk in memory, which is for when the card is full or read-only."""
    folders = [tempfile.gettempdir(), *(["/var/tmp"] if os.access("/var/tmp", os.W_OK) else [])]
    return max(folders, key=lambda folder: shutil.disk_usage(folder).free)


async def _receive(request: Request, file: Path) -> None:
    """It may take half of the free space at most, since its games need as much again."""
    most = min(MOST_BACKUP_MB * 1_000_000, shutil.disk_usage(file.parent).free // 2)
    too_large = RefusedError("page-too-large", limit=f"{most // 1_000_000} MB")
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    try:
        async with await anyio.open_file(file, "wb") as output, asyncio.timeout(STALLED_S) as patience:
            async for chunk in request.stream():
                await output.write(chunk)
                if await output.tell() > most:
                    raise too_large
                patience.reschedule(asyncio.get_running_loop().time() + STALLED_S)
    except (TimeoutError, ClientDisconnect):
        raise RefusedError("page-upload-stalled") from None


class BackupRoutes:
    """Each raises RefusedError."""

    def __init__(self, session: GameSession) -> None:
        self._session, self._journal = session, session.roster_store.journal
        self._busy = False
        self.routes = [
            Route("/history/data/backup", self.status),
            Route("/history/backup/download", self.download, methods=["POST"]),
            Route("/history/backup/upload", self.upload, methods=["POST"]),
        ]

    @asynccontextmanager
    async def _one_at_a_time(self) -> AsyncIterator[None]:
        if self._busy:
            raise RefusedError("backup-busy")
        self._busy = True
        try:
            yield
        except NewerError:
            raise RefusedError("backup-newer") from None
        except DamagedError:
            raise RefusedError("history-unreadable") from None
        except FAULTS as error:
            if isinstance(error, RefusedError):
                raise
            _log.warning("A backup failed: %s", error)
            raise RefusedError("backup-failed", cause=cause_of(error)) from None
        finally:
            self._busy = False

    def status(self, request: Request) -> Response:
        last, games = self._journal.kept(_DOWNLOADED).get(_DOWNLOADED), self._session.archive.games()
        downloaded = json.loads(last) if last else None
        since = sum(downloaded is None or game.updated > downloaded for game in games)
        facts = {"downloaded": downloaded, "games": len(games), "since": since}
        return JSONResponse({**facts, "version": version("perudo-tabletop")})

    async def download(self, request: Request) -> Response:
        async with self._one_at_a_time():
            file, now = Path(tempfile.mkdtemp(dir=_roomiest_scratch())) / "backup.sqlite3", self._session.calendar()
            try:
                await run_in_threadpool(write_backup, self._session.archive, file)
            except BaseException:
                shutil.rmtree(file.parent)
                raise
        await run_in_threadpool(self._journal.keep, {_DOWNLOADED: json.dumps(now)})
        name = f"tabletop-backup-{datetime.fromtimestamp(now):%Y-%m-%d}.sqlite3"
        return _Download(file, media_type="application/vnd.sqlite3", filename=name)

    async def upload(self, request: Request) -> Response:
        async with self._one_at_a_time():
            with tempfile.TemporaryDirectory(dir=_roomiest_scratch()) as folder:
                await _receive(request, file := Path(folder) / "backup.sqlite3")
                report = await run_in_threadpool(self._bring_in, file, "roster" in request.query_params)
        return JSONResponse({"report": report})

    def _bring_in(self, file: Path, with_roster: bool) -> list[str]:
        try:
            brought = bring_in_backup(self._session.roster_store, file, playing=True, with_roster=with_roster)
        except NotABackupError:
            raise RefusedError("backup-not-one") from None
        self._session.prefer(**brought.preferences)
        return [say(line, self._session.snapshot.preferences.language) for line in brought.report]
