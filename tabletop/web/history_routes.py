"""The history's page, data, pictures and exports, and the roster's edits. The work is done off the event loop."""

from __future__ import annotations

import logging
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import date, timedelta, timezone
from itertools import takewhile
from pathlib import Path

from anyio import CapacityLimiter, to_thread
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import BaseRoute, Route

from tabletop.history import exports, league_screens, screens
from tabletop.history.league import Span
from tabletop.history.nights import FIRST_YEAR, LAST_YEAR, Nights
from tabletop.history.overruling import Overruled, overrulings
from tabletop.history.past_games import Past, PastGames
from tabletop.history.recap_screen import recap_screen
from tabletop.history.results import listed, result
from tabletop.history.roster import Roster
from tabletop.record.export import export_record
from tabletop.referee.events import Log, fold
from tabletop.rules import Game, Note, RefusedError, note
from tabletop.session import GameSession
from tabletop.storage.archive import JournalError, StoredGame
from tabletop.text import LANGUAGES, say
from tabletop.web import roster_messages
from tabletop.web.backup_routes import BackupRoutes
from tabletop.web.bodies import read_json
from tabletop.web.refusals import status_of

READING_S = 0.1
"""How long one request reads games that have no summary yet. The page asks again for the rest."""
_MEDIA = {"csv": "text/csv", "json": "application/json", "txt": "text/plain"}
_STATUS = {
    **dict.fromkeys(("history-no-game", "history-no-picture", "history-no-export", "roster-no-person"), 404),
    "league-no-season": 404,
    **dict.fromkeys(("league-bad-date", "league-backwards"), 400),
    "history-unreadable": 503,
}
_THREADS = 4
"""The history has its own, so that however many of its requests are waiting, a press finds one free."""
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
        if FIRST_YEAR <= (day := date.fromisoformat(text)).year <= LAST_YEAR:
            return day
    raise RefusedError("league-bad-date", text=text[:20], first=FIRST_YEAR, last=LAST_YEAR)


def _asked(request: Request) -> league_screens.Asked:
    first, last, given = _date(request, "from"), _date(request, "to"), request.query_params
    if first and last and last < first:
        raise RefusedError("league-backwards")
    return league_screens.Asked(given.get("season"), first, last, _date(request, "night"), given.get("person"))


def _screen(facts: exports.Facts, past: Past) -> Response:
    return JSONResponse(facts | screens.progress(past.listing))


class _History:
    def __init__(self, session: GameSession) -> None:
        self._session, self._past = session, PastGames(session.roster_store, self._on_table)
        self._threads = CapacityLimiter(_THREADS)

    def _on_table(self) -> tuple[str | None, Game | None]:
        snapshot = self._session.snapshot
        return snapshot.game_id, snapshot.view.game

    def _refusal(self, why: Note) -> Response:
        message = say(why, self._session.snapshot.preferences.language)
        return JSONResponse({"refused": why.key, "message": message}, _STATUS.get(why.key) or status_of(why))

    def refusing(self, handler: _Handler) -> Callable[[Request], Awaitable[Response]]:
        def handle(request: Request) -> Response:
            try:
                return handler(request)
            except RefusedError as refused:
                return self._refusal(refused.why)
            except JournalError as error:
                _log.warning("The history cannot be shown: %s", error)
                return self._refusal(note("history-unreadable"))

        async def off_the_loop(request: Request) -> Response:
            return await to_thread.run_sync(handle, request, limiter=self._threads)

        return off_the_loop

    def _read(self, stored: StoredGame) -> tuple[Log, dict[int, list[Overruled]]]:
        """While the disk fails, the journal may still hold a verdict that the table has taken back."""
        events, (game_id, game) = self._session.archive.events(stored.id), self._on_table()
        log = fold(events)
        if stored.id == game_id and game:
            log = Log(tuple(takewhile(lambda step: step.game.roll <= game.roll, log.steps)))
        return log, overrulings(events)

    def _named_game(self, request: Request) -> tuple[StoredGame, Log, dict[int, list[Overruled]]]:
        for stored in self._session.archive.games():
            if stored.id == request.path_params["game"] and (read := self._read(stored))[0].steps:
                return stored, *read
        raise RefusedError("history-no-game")

    def _roster(self) -> Roster:
        return self._past.read(READING_S).roster

    def page(self, request: Request) -> Response:
        return FileResponse(Path(__file__).with_name("static") / "history.html")

    def games(self, request: Request) -> Response:
        past, page = self._past.read(READING_S), _number(request.query_params.get("page", ""))
        return _screen(screens.games_screen(past, page, _nights(request), "deleted" in request.query_params), past)

    def players(self, request: Request) -> Response:
        past = self._past.read(READING_S)
        return _screen(screens.players_screen(past.results), past)

    def league(self, request: Request) -> Response:
        asked, nights, past = _asked(request), _nights(request), self._past.read(READING_S)
        tonight = nights.of(self._session.calendar())
        return _screen(league_screens.league_screen(past.league, nights, tonight, asked), past)

    def tonight(self, request: Request) -> Response:
        nights = _nights(request)
        tonight = nights.of(self._session.calendar())
        past = self._past.read(READING_S, back_to=nights.start(tonight))
        return _screen(league_screens.night_table(past.league, nights, tonight), past)

    def recap_page(self, request: Request) -> Response:
        return FileResponse(Path(__file__).with_name("static") / "recap.html")

    def recap(self, request: Request) -> Response:
        preferences, asked = self._session.snapshot.preferences, request.query_params.get("language")
        language = next((known for known in LANGUAGES if known == asked), preferences.language)
        past = self._past.read()
        results, roster, log_of = past.results, past.roster, self._session.archive.log
        nights, night = _nights(request), _date(request, "night")
        return JSONResponse(recap_screen(results, roster, log_of, nights, night, language, preferences.club))

    def people(self, request: Request) -> Response:
        past = self._past.read(READING_S)
        return _screen(league_screens.people_screen(self._past.editor(past)), past)

    async def edit_roster(self, request: Request) -> Response:
        def edit(_: Request) -> Response:
            nights, now = _nights(request), self._session.calendar()
            self._past.edit(lambda editor: message.entries(roster_messages.Editing(editor, nights, now)))
            return Response(status_code=204)

        try:
            message = await read_json(request, roster_messages.parse)
        except RefusedError as refused:
            return self._refusal(refused.why)
        return await self.refusing(edit)(request)

    def regulars(self, request: Request) -> Response:
        return JSONResponse(asdict(self._session.regulars()))

    def game(self, request: Request) -> Response:
        roster, language = self._roster(), self._session.snapshot.preferences.language
        if by_hand := roster.by_hand.get(request.path_params["game"]):
            return JSONResponse(screens.result_screen(result(*listed(by_hand), roster), roster))
        stored, log, overruled = self._named_game(request)
        return JSONResponse(screens.game_screen(stored, log, roster, language, overruled))

    def picture(self, request: Request) -> Response:
        """Found through the verdicts that stand and never by its name, which an undone verdict had too."""
        verdicts, number = self._named_game(request)[1].verdicts, _number(request.path_params["round"])
        name = verdicts[number - 1].evidence if 1 <= number <= len(verdicts) else None
        if name is None or (picture := self._session.evidence.picture(name)) is None:
            raise RefusedError("history-no-picture")
        return Response(picture, media_type="image/jpeg")

    def export_game(self, request: Request) -> Response:
        (stored, log, overruled), kind = self._named_game(request), request.path_params["kind"]
        if kind == "txt":
            return _download(exports.file_stem(stored), kind, [export_record(log)])
        facts = exports.game_facts(stored, log, self._roster(), overruled)
        return self._export_games(exports.file_stem(stored), kind, [facts])

    def export_games(self, request: Request) -> Response:
        def every_game(past: Past) -> Iterator[exports.Facts]:
            for stored in (game.stored for game in reversed(past.results) if not game.by_hand):
                with suppress(JournalError):  # the games screen says how many cannot be read
                    log, overruled = self._read(stored)
                    if log.verdicts or log.placings:
                        yield exports.game_facts(stored, log, past.roster, overruled)

        return self._export_games("perudo-games", request.path_params["kind"], every_game(self._past.read()))

    def _export_games(self, stem: str, kind: str, games: Iterable[exports.Facts]) -> Response:
        if kind not in ("csv", "json"):
            raise RefusedError("history-no-export")
        return _download(stem, kind, exports.games_csv(games) if kind == "csv" else exports.json_array(games))

    def export_players(self, request: Request) -> Response:
        if (kind := request.path_params["kind"]) not in ("csv", "json"):
            raise RefusedError("history-no-export")
        past = self._past.read()
        facts = exports.players_facts(past.results, past.league.rated)
        pieces = exports.players_csv(facts) if kind == "csv" else exports.json_array(facts)
        return _download("perudo-players", kind, pieces)

    def _span(self, request: Request, past: Past, asked: league_screens.Asked) -> Span:
        nights = _nights(request)
        if asked.night:
            return past.league.night(nights, asked.night)
        return asked.span(past.league, nights, nights.of(self._session.calendar()))

    def export_results(self, request: Request) -> Response:
        asked, past = _asked(request), self._past.read()
        span = self._span(request, past, replace(asked, season=asked.season or league_screens.ALL_TIME))
        return _download(
            "perudo-results", "csv", exports.results_csv(past.results, past.league, span, _nights(request))
        )

    def export_table(self, request: Request) -> Response:
        table = self._span(request, self._past.read(), _asked(request)).table()
        return _download("perudo-league", "csv", exports.table_csv(league_screens.rows(table)))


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
        "/history/recap": history.recap_page,
        "/history/data/recap": history.recap,
        "/history/data/people": history.people,
        "/history/data/regulars": history.regulars,
        "/history/export/games.{kind}": history.export_games,
        "/history/export/games/{game}.{kind}": history.export_game,
        "/history/export/players.{kind}": history.export_players,
        "/history/export/results.csv": history.export_results,
        "/history/export/league.csv": history.export_table,
    }
    reading = [Route(path, history.refusing(handler)) for path, handler in handlers.items()]
    editing = Route("/history/data/roster", history.edit_roster, methods=["POST"])
    return [*reading, editing, *BackupRoutes(session).routes]
