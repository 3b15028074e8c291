"""Games and standings as JSON and CSV. The keys and columns are listed in docs/history.md."""

from __future__ import annotations

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from tabletop.history.league import League, Span, event_on
from tabletop.history.nights import Nights
from tabletop.history.odds import known_hands
from tabletop.history.overruling import Overruled
from tabletop.history.ratings import NEWCOMER, Rated, latest
from tabletop.history.results import Result, careers, result
from tabletop.history.roster import Roster
from tabletop.history.rounds import Round, is_bluff, settled_rounds
from tabletop.history.statistics import Score, summarise
from tabletop.referee.events import Log
from tabletop.rules import SWITCHES
from tabletop.storage.archive import StoredGame

Facts = dict[str, Any]
_ROUND_COLUMNS = ("game", "started", "round", "dice_in_play", "palifico")
_BID_COLUMNS = ("bidder", "quantity", "face", "chance", "knew_hand", "bluff")
_VERDICT_COLUMNS = (
    "call",
    "caller",
    "count",
    "unseen",
    "player",
    "change",
    "bound",
    "announced",
    "passer",
    "spare",
    "overruled",
)
_RESULT_COLUMNS = (
    *("game", "id", "started", "night", "event", "final", "player", "person", "computer", "players", "placing"),
    *("points", "rating", "rating_change", "in_league", "how"),
)
_TABLE_COLUMNS = ("place", "name", "id", "computer", "games", "wins", "points", "rating", "change")
_DATE_COLUMNS = ("started", "night")
_ID = re.compile("[0-9a-f]{32}")
_FORMULA_STARTS = ("=", "+", "-", "@")
_MONTH = "(jan|ene|feb|mar|apr|abr|may|jun|jul|aug|ago|sep|oct|nov|dec|dic)[a-z]*"
_NUMBER = r"[\s(.,$€£]*\d[\d\s).,:/%$€£-]*(e[-+]?\d+|[ap]m)?"
_NOT_TEXT = re.compile(rf"(true|false|verdadero|falso|{_NUMBER}|{_MONTH}\W*\d+|\d+\W*{_MONTH}\W*\d*)$", re.IGNORECASE)
_FORMULA_AFTER_SEMICOLON = re.compile(r';(?=[\s"]*[-=+@])')


def _in_utc(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")


def _round_facts(settled: Round, overruled: Sequence[Overruled]) -> Facts:
    ruling, verdict = settled.ruling, settled.ruling.verdict
    return {
        "round": settled.number,
        "dice": {player.name: player.dice for player in ruling.before.players},
        "spares": {player.name: player.spares for player in ruling.before.players if player.spares},
        "palifico": verdict.palifico,
        "passes": settled.passes,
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
        "passer": verdict.bidder if verdict.paso else None,
        "count": verdict.count,
        "bound": settled.bound,
        "announced": settled.announced,
        "unseen": ruling.unseen,
        "player": verdict.player,
        "change": verdict.change,
        "spare": verdict.spare,
        "faces": settled.faces,
        "hands": known_hands(ruling),
        "unlogged_bids": settled.unlogged_bids,
        "overruled": [*map(asdict, overruled)],
    }


def game_facts(
    stored: StoredGame, log: Log, roster: Roster, overruled: Mapping[int, Sequence[Overruled]] = {}
) -> Facts:
    rounds = settled_rounds(log)
    game = result(stored, summarise(log, rounds), roster)
    return {
        "game": stored.number,
        "id": stored.id,
        "started": _in_utc(stored.started),
        "players": [player.name for player in log.game.players],
        "rules": {switch: log.steps[0].game.rules.setting(switch) for switch in SWITCHES},
        "winner": log.game.winner,
        "placings": game.summary.placings or None,
        "places": game.summary.places or None,
        "ended": game.summary.ended,
        "computers": game.summary.computers,
        "people": {name: person and {"id": person.id, "name": person.name} for name, person in game.people.items()},
        "in_league": game.counts,
        "rounds": [_round_facts(settled, overruled.get(settled.number, ())) for settled in rounds],
    }


def _player_facts(name: str, score: Score, person_id: str | None, rated: float | None) -> Facts:
    def rate(part: int, whole: int) -> float | None:
        return part / whole if whole else None

    return {
        "name": name,
        "id": person_id,
        "rating": rated,
        **score._asdict(),
        "win_rate": rate(score.wins, score.games),
        "bluff_rate": rate(score.bluffs, score.known_bids),
        "dudo_rate": rate(score.dudos_right, score.dudos),
        "calza_rate": rate(score.calzas_right, score.calzas),
    }


def players_facts(results: Sequence[Result], rated: Sequence[Rated]) -> list[Facts]:
    ratings = {person: round(rating, 2) for person, rating in latest(rated).items()}
    return [_player_facts(who.name, score, who.id, ratings.get(who.id or "")) for who, score in careers(results)]


def json_array(items: Iterable[Facts]) -> Iterator[str]:
    """One item a line, a piece at a time, so that a thousand games are never in memory at once."""
    yield "["
    for index, item in enumerate(items):
        yield f"{',' if index else ''}\n{json.dumps(item, ensure_ascii=False)}"
    yield "\n]\n"


def _as_text(name: str) -> str:
    """An apostrophe keeps a spreadsheet from reading a name as a formula, a number or a date."""
    name = _FORMULA_AFTER_SEMICOLON.sub(";'", name)  # where the comma is a decimal mark, cells are split at semicolons
    plain = unicodedata.normalize("NFKC", name)  # some take a full-width sign for the usual one
    return f"'{name}" if plain.startswith(_FORMULA_STARTS) or _NOT_TEXT.match(plain) else name


def _csv(columns: Iterable[str], batches: Iterable[Iterable[Facts]]) -> Iterator[str]:
    columns = list(columns)
    yield "\ufeff" + ",".join(columns) + "\r\n"  # without the mark, Excel does not read UTF-8
    for rows in batches:
        text = io.StringIO()
        csv.writer(text).writerows([_cell(column, row.get(column)) for column in columns] for row in rows)
        yield text.getvalue()


def _cell(column: str, value: object) -> object:
    if isinstance(value, str) and column not in _DATE_COLUMNS and not _ID.fullmatch(value):
        return _as_text(value)
    return int(value) if isinstance(value, bool) else value


def _bid_rows(game: Facts) -> Iterator[Facts]:
    for settled in game["rounds"]:
        shared = {"game": game["game"], "started": game["started"], "dice_in_play": sum(settled["dice"].values())}
        shared |= {"round": settled["round"], "palifico": settled["palifico"]}
        verdict = {column: settled[column] for column in _VERDICT_COLUMNS} | {"overruled": bool(settled["overruled"])}
        bids = [shared | bid for bid in settled["bids"]]
        called = bids.pop() if settled["call"] and not settled["passer"] else shared
        yield from (*bids, called | verdict)


def games_csv(games: Iterable[Facts]) -> Iterator[str]:
    """A row for each bid. The called bid's row has the verdict too. A verdict on no bid has a row of its own."""
    return _csv((*_ROUND_COLUMNS, *_BID_COLUMNS, *_VERDICT_COLUMNS), map(_bid_rows, games))


def _result_rows(results: Sequence[Result], league: League, span: Span, nights: Nights) -> Iterator[list[Facts]]:
    rated, now = dict(zip((game.stored.id for game in league.games), league.rated, strict=True)), Rated()
    for game in reversed(results):
        stored, summary, after = game.stored, game.summary, rated.get(game.stored.id, {})
        changes = {person: rating - now.get(person, NEWCOMER) for person, rating in after.items()}
        now |= after
        if not span.start <= stored.started < span.end:
            continue
        event = event_on(league.roster, night := nights.of(stored.started))
        shared = {
            "game": stored.number or None,
            "id": stored.id,
            "started": _in_utc(stored.started),
            "night": night.isoformat(),
            "event": event and event.name,
            "final": bool(event and event.final == stored.id),
            "players": len(summary.placings),
            "in_league": game.counts,
            "how": "by hand" if game.by_hand else "ended" if summary.ended else "played out",
        }
        yield [
            shared
            | {"player": game.name_now(name), "person": who or None, "computer": name in summary.computers}
            | {"placing": place, "points": points if game.counts else None}
            | ({"rating": round(after[who], 2), "rating_change": round(changes[who], 2)} if who in after else {})
            for name, who, place, points in zip(summary.placings, game.placed, summary.places, game.points, strict=True)
        ]


def results_csv(results: Sequence[Result], league: League, span: Span, nights: Nights) -> Iterator[str]:
    """A row for each player in each finished game of the span, the oldest game first."""
    return _csv(_RESULT_COLUMNS, _result_rows(results, league, span, nights))


def table_csv(rows: Iterable[Facts]) -> Iterator[str]:
    return _csv(_TABLE_COLUMNS, [rows])


def players_csv(players: Iterable[Facts]) -> Iterator[str]:
    return _csv(_player_facts("", Score(), None, None), [players])


def file_stem(stored: StoredGame) -> str:
    """No player's name is in it, so it is safe on any disk."""
    return f"perudo-{datetime.fromtimestamp(stored.started):%Y-%m-%d}-game-{stored.number}"
