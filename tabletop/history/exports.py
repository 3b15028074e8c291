"""Games and standings as JSON and CSV. The keys and columns are listed in docs/history.md."""

from __future__ import annotations

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

from tabletop.history.odds import known_hands
from tabletop.history.rounds import Round, is_bluff, settled_rounds
from tabletop.history.statistics import Score
from tabletop.referee.events import Log
from tabletop.rules import SWITCHES
from tabletop.storage.archive import StoredGame

Facts = dict[str, Any]
_BID_COLUMNS = ("game", "started", "round", "dice_in_play", "palifico", "bidder", "quantity", "face", "chance")
_VERDICT_COLUMNS = ("call", "caller", "count", "unseen", "player", "change")
_NOT_TEXT = re.compile(
    r"(true|false|verdadero|falso)$|(jan|ene|feb|mar|apr|abr|may|jun|jul|aug|ago|sep|oct|nov|dec|dic)\w*\W*\d+$",
    re.IGNORECASE,
)
_FORMULA_AFTER_SEMICOLON = re.compile(r';(?=[\s"]*[-=+@])')


def _round_facts(settled: Round) -> Facts:
    ruling, verdict = settled.ruling, settled.ruling.verdict
    return {
        "round": settled.number,
        "dice": {player.name: player.dice for player in ruling.before.players},
        "palifico": verdict.palifico,
        "bids": [
            {
                "bidder": bid.bidder,
                "quantity": bid.bid.quantity,
                "face": bid.bid.face,
                "chance": bid.chance,
                "knew_hand": bid.knew_hand,
                "bluff": is_bluff(bid),
            }
            for bid in settled.bids
        ],
        "call": verdict.call,
        "caller": verdict.caller,
        "count": verdict.count,
        "unseen": ruling.unseen,
        "player": verdict.player,
        "change": verdict.change,
        "faces": settled.faces,
        "hands": known_hands(ruling),
    }


def game_facts(stored: StoredGame, log: Log) -> Facts:
    return {
        "game": stored.number,
        "id": stored.id,
        "started": datetime.fromtimestamp(stored.started, UTC).isoformat(timespec="seconds"),
        "players": [player.name for player in log.game.players],
        "rules": {switch: log.steps[0].game.rules.setting(switch) for switch in SWITCHES},
        "winner": log.game.winner,
        "rounds": [_round_facts(settled) for settled in settled_rounds(log)],
    }


def player_facts(name: str, score: Score) -> Facts:
    def rate(part: int, whole: int) -> float | None:
        return part / whole if whole else None

    return {
        "name": name,
        **score._asdict(),
        "win_rate": rate(score.wins, score.games),
        "bluff_rate": rate(score.bluffs, score.known_bids),
        "dudo_rate": rate(score.dudos_right, score.dudos),
        "calza_rate": rate(score.calzas_right, score.calzas),
    }


def json_array(items: Iterable[Facts]) -> Iterator[str]:
    """One item a line, a piece at a time, so that a thousand games are never in memory at once."""
    yield "["
    for index, item in enumerate(items):
        yield f"{',' if index else ''}\n{json.dumps(item, ensure_ascii=False)}"
    yield "\n]\n"


def _as_text(name: str) -> str:
    """An apostrophe keeps a spreadsheet from reading a name as a formula, a number or a date."""
    name = _FORMULA_AFTER_SEMICOLON.sub(";'", name)  # where the comma is a decimal mark, cells are split at semicolons
    return name if unicodedata.category(name[0]).startswith("L") and not _NOT_TEXT.match(name) else f"'{name}"


def _csv(columns: Iterable[str], batches: Iterable[Iterable[Facts]]) -> Iterator[str]:
    columns = list(columns)
    yield "\ufeff" + ",".join(columns) + "\r\n"  # without the mark, Excel does not read UTF-8
    for rows in batches:
        text = io.StringIO()
        csv.writer(text).writerows([_cell(column, row.get(column)) for column in columns] for row in rows)
        yield text.getvalue()


def _cell(column: str, value: object) -> object:
    if isinstance(value, str) and column != "started":
        return _as_text(value)
    return int(value) if isinstance(value, bool) else value


def _bid_rows(game: Facts) -> Iterator[Facts]:
    for settled in game["rounds"]:
        shared = {"game": game["game"], "started": game["started"], "dice_in_play": sum(settled["dice"].values())}
        shared |= {"round": settled["round"], "palifico": settled["palifico"]}
        *raised, called = settled["bids"]
        yield from (shared | bid for bid in raised)
        yield shared | called | {column: settled[column] for column in _VERDICT_COLUMNS}


def games_csv(games: Iterable[Facts]) -> Iterator[str]:
    """A row for each bid. The called bid's row has the verdict too."""
    return _csv((*_BID_COLUMNS, "knew_hand", "bluff", *_VERDICT_COLUMNS), map(_bid_rows, games))


def players_csv(players: Iterable[Facts]) -> Iterator[str]:
    return _csv(player_facts("", Score()), [players])


def file_stem(stored: StoredGame) -> str:
    """No player's name is in it, so it is safe on any disk."""
    return f"perudo-{datetime.fromtimestamp(stored.started):%Y-%m-%d}-game-{stored.number}"
