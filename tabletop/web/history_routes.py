"""The history's page, data, pictures and exports. Every handler is plain, so Starlette runs it off the event loop."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from itertools import takewhile
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import BaseRoute, Route

from tabletop.history import exports, screens
from tabletop.history.statistics import standings
from tabletop.history.summary_cache import SummaryCache
from tabletop.record.export import export_record
from tabletop.referee.events import Log
from tabletop.rules import RefusedError, note
from tabletop.session import GameSession
from tabletop.storage.archive import JournalError, StoredGame
from tabletop.text import say

READING_S = 0.1
"""How long one request reads games that have no summary yet. The page asks again for the rest."""
_MEDIA = {"csv": "text/csv", "json": "application/json", "txt": "text/plain"}
_Handler = Callable[[Request], Response]
_log = logging.getLogger(__name__)


def _download(stem: str, kind: str, pieces: Iterable[str]) -> Response:
    disposition = {"content-disposition": f'attachment; filename="{stem}.{kind}"'}
    return StreamingResponse(pieces, media_type=_MEDIA[kind], headers=disposition)


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 0


class _History:
    def __init__(self, session: GameSession) -> None:
        self._session, self._summaries = session, SummaryCache(session.archive)

    def refusing(self, handler: _Handler) -> _Handler:
        def handle(request: Request) -> Response:
            try:
                return handler(request)
            except RefusedError as refused:
                why, status = refused.why, 404
            except JournalError as error:
                _log.warning("The history cannot be shown: %s", error)
                why, status = note("history-unreadable"), 503
            language = self._session.snapshot.preferences.language
            return JSONResponse({"refused": why.key, "message": say(why, language)}, status)

        return handle

    def _log_of(self, stored: StoredGame) -> Log:
        """While the disk fails, the journal may still hold a verdict that the table has taken back."""
        log, snapshot = self._session.archive.log(stored.id), self._session.snapshot
        if stored.id != snapshot.game_id or (game := snapshot.view.game) is None:
            return log
        return Log(tuple(takewhile(lambda step: step.game.roll <= game.roll, log.steps)))

    def _named_game(self, request: Request) -> tuple[StoredGame, Log]:
        for stored in self._session.archive.games():
            if stored.id == request.path_params["game"] and (log := self._log_of(stored)).steps:
                return stored, log
        raise RefusedError("history-no-game")

    def page(self, request: Request) -> Response:
        return FileResponse(Path(__file__).with_name("static") / "history.html")

    def games(self, request: Request) -> Response:
        page = _number(request.query_params.get("page", ""))
        return JSONResponse(screens.games_screen(self._summaries.listing(READING_S), page))

    def players(self, request: Request) -> Response:
        return JSONResponse(screens.players_screen(self._summaries.listing(READING_S)))

    def regulars(self, request: Request) -> Response:
        return JSONResponse(asdict(self._session.regulars()))

    def game(self, request: Request) -> Response:
        return JSONResponse(
            screens.game_screen(*self._named_game(request), self._session.snapshot.preferences.language)
        )

    def picture(self, request: Request) -> Response:
        """Found through the verdicts that stand and never by its name, which an undone verdict had too."""
        verdicts, number = self._named_game(request)[1].verdicts, _number(request.path_params["round"])
        name = verdicts[number - 1].evidence if 1 <= number <= len(verdicts) else None
        if name is None or (picture := self._session.evidence.picture(name)) is None:
            raise RefusedError("history-no-picture")
        return Response(picture, media_type="image/jpeg")

    def export_game(self, request: Request) -> Response:
        (stored, log), kind = self._named_game(request), request.path_params["kind"]
        if kind == "txt":
            return _download(exports.file_stem(stored), kind, [export_record(log)])
        return self._export_games(exports.file_stem(stored), kind, [exports.game_facts(stored, log)])

    def export_games(self, request: Request) -> Response:
        def every_game(games: list[StoredGame]) -> Iterator[exports.Facts]:
            for stored in reversed(games):
                with suppress(JournalError):  # the games screen says how many cannot be read
                    if (log := self._log_of(stored)).verdicts:
                        yield exports.game_facts(stored, log)

        return self._export_games(
            "perudo-games", request.path_params["kind"], every_game(self._session.archive.games())
        )

    def _export_games(self, stem: str, kind: str, games: Iterable[exports.Facts]) -> Response:
        if kind not in ("csv", "json"):
            raise RefusedError("history-no-export")
        return _download(stem, kind, exports.games_csv(games) if kind == "csv" else exports.json_array(games))

    def export_players(self, request: Request) -> Response:
        if (kind := request.path_params["kind"]) not in ("csv", "json"):
            raise RefusedError("history-no-export")
        scores = standings(summary for _, summary in self._summaries.listing().games)
        facts = [exports.player_facts(name, score) for name, score in scores.items()]
        pieces = exports.players_csv(facts) if kind == "csv" else exports.json_array(facts)
        return _download("perudo-players", kind, pieces)


def routes(session: GameSession) -> list[BaseRoute]:
    history = _History(session)
    handlers = {
        "/history": history.page,
        "/history/data/games": history.games,
        "/history/data/games/{game}": history.game,
        "/history/data/games/{game}/{round}.jpg": history.picture,
        "/history/data/players": history.players,
        "/history/data/regulars": history.regulars,
        "/history/export/games.{kind}": history.export_games,
        "/history/export/games/{game}.{kind}": history.export_game,
        "/history/export/players.{kind}": history.export_players,
    }
    return [Route(path, history.refusing(handler)) for path, handler in handlers.items()]
