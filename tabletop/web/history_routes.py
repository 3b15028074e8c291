"""The history's page, data, pictures and exports, and the roster's edits. The work is done off the event loop."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from datetime import date, timedelta, timezone
from itertools import takewhile
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import BaseRoute, Route

from tabletop.history import exports, league_screens, screens
from tabletop.history.nights import Nights
from tabletop.history.past_games import PastGames
from tabletop.history.summary_cache import Listing
from tabletop.record.export import export_record
from tabletop.referee.events import Log
from tabletop.rules import Note, RefusedError, note
from tabletop.session import GameSession
from tabletop.storage.archive import JournalError, StoredGame
from tabletop.text import say
from tabletop.web import roster_messages
from tabletop.web.bodies import read_json
from tabletop.web.refusals import status_of

READING_S = 0.1
"""How long one request reads games that have no summary yet. The page asks again for the rest."""
_MEDIA = {"csv": "text/csv", "json": "application/json", "txt": "text/plain"}
_STATUS = {
    **dict.fromkeys(("history-no-game", "history-no-picture", "history-no-export", "roster-no-person"), 404),
    **dict.fromkeys(("league-bad-date", "league-backwards"), 400),
    "history-unreadable": 503,
}
_FIRST_YEAR, _LAST_YEAR = 1971, 2999
_Handler = Callable[[Request], Response]
_log = logging.getLogger(__name__)


def _download(stem: str, kind: str, pieces: Iterable[str]) -> Response:
    disposition = {"content-disposition": f'attachment; filename="{stem}.{kind}"'}
    return StreamingResponse(pieces, media_type=_MEDIA[kind], headers=disposition)


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _nights(request: Request) -> Nights:
    """`offset` is the device's, as JavaScript gives it: the minutes by which UTC is ahead."""
    try:
        return Nights(timezone(-timedelta(minutes=int(request.query_params["offset"]))))
    except (KeyError, ValueError, OverflowError):
        return Nights()


def _date(request: Request, name: str) -> date | None:
    if not (text := request.query_params.get(name)):
        return None
    with suppress(ValueError):
        if _FIRST_YEAR <= (day := date.fromisoformat(text)).year <= _LAST_YEAR:
            return day
    raise RefusedError("league-bad-date", text=text[:20], first=_FIRST_YEAR, last=_LAST_YEAR)


def _screen(facts: exports.Facts, listing: Listing) -> Response:
    return JSONResponse(facts | screens.progress(listing))


class _History:
    def __init__(self, session: GameSession) -> None:
        self._session, self._past = session, PastGames(session.archive, session.roster_store, self._recent_tables)

    def _recent_tables(self) -> dict[str, tuple[str, ...]]:
        snapshot = self._session.snapshot
        return self._session.roster_store.recent_tables(snapshot.game_id, snapshot.view.game)

    def _refusal(self, why: Note) -> Response:
        message = say(why, self._session.snapshot.preferences.language)
        return JSONResponse({"refused": why.key, "message": message}, _STATUS.get(why.key) or status_of(why))

    def refusing(self, handler: _Handler) -> _Handler:
        def handle(request: Request) -> Response:
            try:
                return handler(request)
            except RefusedError as refused:
                return self._refusal(refused.why)
            except JournalError as error:
                _log.warning("The history cannot be shown: %s", error)
                return self._refusal(note("history-unreadable"))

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
        listing, page = self._past.listing(READING_S), _number(request.query_params.get("page", ""))
        return _screen(screens.games_screen(listing, self._past.roster, page, _nights(request)), listing)

    def players(self, request: Request) -> Response:
        listing = self._past.listing(READING_S)
        return _screen(screens.players_screen(self._past.results(listing)), listing)

    def league(self, request: Request) -> Response:
        first, last, nights = _date(request, "from"), _date(request, "to"), _nights(request)
        if first and last and last < first:
            raise RefusedError("league-backwards")
        listing, tonight = self._past.listing(READING_S), nights.of(self._session.calendar())
        asked = league_screens.Asked(first, last, request.query_params.get("person"))
        return _screen(league_screens.league_screen(self._past.league(listing), nights, tonight, asked), listing)

    def tonight(self, request: Request) -> Response:
        nights = _nights(request)
        tonight = nights.of(self._session.calendar())
        listing = self._past.listing(READING_S, back_to=nights.start(tonight))
        return _screen(league_screens.night_table(self._past.league(listing), nights, tonight), listing)

    def people(self, request: Request) -> Response:
        listing = self._past.listing(READING_S)
        return _screen(league_screens.people_screen(self._past.editor(listing)), listing)

    async def edit_roster(self, request: Request) -> Response:
        def edit(_: Request) -> Response:
            self._past.edit(message.entries)
            return Response(status_code=204)

        try:
            message = await read_json(request, roster_messages.parse)
        except RefusedError as refused:
            return self._refusal(refused.why)
        return await run_in_threadpool(self.refusing(edit), request)

    def regulars(self, request: Request) -> Response:
        return JSONResponse(asdict(self._session.regulars()))

    def game(self, request: Request) -> Response:
        language = self._session.snapshot.preferences.language
        return JSONResponse(screens.game_screen(*self._named_game(request), self._past.roster, language))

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
        return self._export_games(exports.file_stem(stored), kind, [exports.game_facts(stored, log, self._past.roster)])

    def export_games(self, request: Request) -> Response:
        def every_game(games: list[StoredGame]) -> Iterator[exports.Facts]:
            for stored in reversed(games):
                with suppress(JournalError):  # the games screen says how many cannot be read
                    if (log := self._log_of(stored)).verdicts:
                        yield exports.game_facts(stored, log, self._past.roster)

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
        listing = self._past.listing()
        facts = exports.players_facts(self._past.results(listing), self._past.league(listing).rated)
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
        "/history/data/league": history.league,
        "/history/data/tonight": history.tonight,
        "/history/data/people": history.people,
        "/history/data/regulars": history.regulars,
        "/history/export/games.{kind}": history.export_games,
        "/history/export/games/{game}.{kind}": history.export_game,
        "/history/export/players.{kind}": history.export_players,
    }
    reading = [Route(path, history.refusing(handler)) for path, handler in handlers.items()]
    return [*reading, Route("/history/data/roster", history.edit_roster, methods=["POST"])]
