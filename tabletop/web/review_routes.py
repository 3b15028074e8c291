"""The review of a game that is over."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from tabletop import rules
from tabletop.bots import Choice
from tabletop.bots.review import PastCall, Reviewed, calls_of, review
from tabletop.referee.events import Log
from tabletop.rules import Bid, Note, RefusedError, note
from tabletop.session import GameSession
from tabletop.storage.archive import JournalError
from tabletop.text import say
from tabletop.text.wording import Wording, wording_for


def move_note(choice: Choice) -> Note:
    return note("review-move-bid", bid=choice) if isinstance(choice, Bid) else note(f"review-move-{choice}")


def _expert_note(call: PastCall) -> Note:
    if call.hand is None:
        return note("review-hand-unknown")
    if (expert := call.expert()) is None:
        return note("review-out-of-turn")
    choice, chance = expert
    if choice == call.verdict.call:
        return note("review-expert-agrees", percent=round(100 * chance))
    return note("review-expert-differs", move=move_note(choice), percent=round(100 * chance))


def _call(call: PastCall, wording: Wording) -> dict[str, Any]:
    said, made = rules.open_call(call.game)
    key = "review-call-palifico" if call.game.palifico else "review-call"
    return {
        "said": say(note(key, round=call.round, call=made.kind, bid=said.bid), wording),
        "in_play": call.game.dice_in_play,
        "hand": call.hand,
        "matching": sorted(call.game.matching_faces(said.bid.face)),
        "chance": call.chance,
        "right": call.was_right,
        "expert": say(_expert_note(call), wording),
    }


def review_json(players: Iterable[Reviewed], wording: Wording) -> list[dict[str, Any]]:
    return [
        {
            "name": player.name,
            "best": player.best and _call(player.best, wording),
            "worst": player.worst and _call(player.worst, wording),
        }
        for player in players
    ]


def routes(session: GameSession) -> list[Route]:
    def page(request: Request) -> Response:
        return FileResponse(Path(__file__).with_name("static") / "review.html")

    def log_of(game_id: str) -> Log:
        try:
            return session.log if game_id == session.snapshot.game_id else session.archive.log(game_id)
        except JournalError:
            raise RefusedError("history-unreadable") from None

    def reviewed(request: Request) -> Response:
        if not (log := log_of(request.path_params["game"])).steps:
            raise RefusedError("history-no-game")
        if log.placings is None:
            raise RefusedError("review-not-over")
        wording = wording_for(session.snapshot.preferences.language, log.game.rules)
        return JSONResponse({"players": review_json(review(log.placings, calls_of(log)), wording)})

    return [Route("/review", page), Route("/api/review/{game}", reviewed)]
