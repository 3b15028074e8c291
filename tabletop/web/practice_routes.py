"""Practice and How to play. Each phone has a game of its own, which touches neither the table's game nor the disk."""

from __future__ import annotations

import random
import secrets
import threading
from collections import OrderedDict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from tabletop.bots.lesson import Lesson
from tabletop.bots.practice import OPPONENTS, Practice
from tabletop.rules import FULL_HAND, Bid, Direction, Level, RefusedError, Rules, preset
from tabletop.session import GameSession
from tabletop.text.wording import wording_for
from tabletop.web.bodies import read_json
from tabletop.web.messages import Small, Words
from tabletop.web.practice_state import state_of

MOST_GAMES = 50
"""Beyond this, the game that has been left alone longest is forgotten."""
_COOKIE, _PATH = "practice", "/api/practice"
_DAY_S = 24 * 3600


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class _Start(_Strict):
    do: Literal["start"]
    level: Level
    opponents: Annotated[int, Field(ge=1, le=len(OPPONENTS))]
    dice: Annotated[int, Field(ge=1, le=FULL_HAND)]
    preset: Words | None = None
    """None for the table's rules."""


class _Learn(_Strict):
    do: Literal["learn"]


class _Play(_Strict):
    do: Literal["play"]
    revision: Words
    move: tuple[Small, Small] | Literal["dudo", "calza", "paso"]


class _Send(_Strict):
    do: Literal["send"]
    revision: Words
    direction: Direction


class _GoOn(_Strict):
    do: Literal["go-on"]
    revision: Words


_Order = _Start | _Learn | _Play | _Send | _GoOn
_ORDER: TypeAdapter[_Order] = TypeAdapter(Annotated[_Order, Field(discriminator="do")])


def _token() -> str:
    return secrets.token_urlsafe(16)


@dataclass
class _Kept:
    practice: Practice
    revision: str = field(default_factory=_token)


class PracticeRoutes:
    def __init__(self, session: GameSession) -> None:
        self._session, self._lock = session, threading.Lock()
        self._games: OrderedDict[str, _Kept] = OrderedDict()
        self.routes = [
            Route("/practice", self._page),
            Route(_PATH, self._get),
            Route(_PATH, self._post, methods=["POST"]),
        ]

    def _page(self, request: Request) -> Response:
        return FileResponse(Path(__file__).with_name("static") / "practice.html")

    def _get(self, request: Request) -> Response:
        with self._lock:
            return self._state(self._games.get(request.cookies.get(_COOKIE, "")))

    async def _post(self, request: Request) -> Response:
        order = await read_json(request, _ORDER.validate_json)
        return await run_in_threadpool(self._do, request.cookies.get(_COOKIE, ""), order)

    def _state(self, kept: _Kept | None) -> Response:
        house, game = self._tables_rules(), None
        if kept:
            wording = wording_for(self._session.snapshot.preferences.language, kept.practice.game.rules)
            game = state_of(kept.practice, wording) | {"revision": kept.revision}
        return JSONResponse({"game": game, "start_dice": house.start_dice, "most_opponents": len(OPPONENTS)})

    def _tables_rules(self) -> Rules:
        game = self._session.snapshot.view.game
        return game.next_rules or game.rules if game else Rules()

    def _begun(self, order: _Start | _Learn) -> Practice:
        if isinstance(order, _Learn):
            return Lesson(self._tables_rules())
        house = self._tables_rules() if order.preset is None else preset(order.preset)
        short = house.switched([("start-dice", str(order.dice))])
        return Practice.against([order.level] * order.opponents, short, random.SystemRandom())

    def _do(self, phone: str, order: _Order) -> Response:
        with self._lock:
            if isinstance(order, _Start | _Learn):
                phone = phone if phone in self._games else _token()
                self._games[phone] = _Kept(self._begun(order))
            else:
                self._carry_on(self._games.get(phone), order)
            self._games.move_to_end(phone)
            if len(self._games) > MOST_GAMES:
                self._games.popitem(last=False)
            response = self._state(self._games[phone])
        response.set_cookie(_COOKIE, phone, max_age=_DAY_S, path=_PATH, httponly=True, samesite="strict")
        return response

    def _carry_on(self, kept: _Kept | None, order: _Play | _Send | _GoOn) -> None:
        if kept is None:
            raise RefusedError("practice-gone")
        if order.revision != kept.revision:
            raise RefusedError("stale")
        if isinstance(order, _Play):
            kept.practice.play(order.move if isinstance(order.move, str) else Bid(*order.move))
        elif isinstance(order, _Send):
            kept.practice.send(order.direction)
        else:
            kept.practice.go_on()
        kept.revision = _token()
