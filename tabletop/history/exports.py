"""Games and standings as JSON and CSV. The keys and columns are listed in docs/history.md."""

from __future__ import annotations

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from tabletop.history.odds import known_hands
from tabletop.history.ratings import Rated, latest, rating
from tabletop.history.results import Result, careers, result
from tabletop.history.roster import Roster
from tabletop.history.rounds import Round, is_bluff, settled_rounds
from tabletop.history.statistics import Score, summarise
from tabletop.referee.events import Log
from tabletop.rules import SWITCHES
from tabletop.storage.archive import StoredGame

Facts = dict[str, Any]
_BID_COLUMNS = ("game", "started", "round", "dice_in_play", "palifico", "bidder", "quantity", "face", "chance")
_VERDICT_COLUMNS = ("call", "caller", "count", "unseen", "player", "change")
_FORMULA_STARTS = "=+-@"
_MONTH = "(jan|ene|feb|mar|apr|abr|may|jun|jul|aug|ago|sep|oct|nov|dec|dic)[a-z]*"
_NUMBER = r"[\s(.,$€£]*\d[\d\s).,:/%$€£-]*(e[-+]?\d+|[ap]m)?"
_NOT_TEXT = re.compile(rf"(true|false|verdadero|falso|{_NUMBER}|{_MONTH}\W*\d+|\d+\W*{_MONTH}\W*\d*)$", re.IGNORECASE)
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
        "unlogged_bids": settled.unlogged_bids,
    }


def game_facts(stored: StoredGame, log: Log, roster: Roster) -> Facts:
    rounds = settled_rounds(log)
    game = result(stored, summarise(log, rounds), roster)
    return {
        "game": stored.number,
        "id": stored.id,
        "started": datetime.fromtimestamp(stored.started, UTC).isoformat(timespec="seconds"),
        "players": [player.name for player in log.game.players],
        "rules": {switch: log.steps[0].game.rules.setting(switch) for switch in SWITCHES},
        "winner": log.game.winner,
        "placings": log.placings,
        "people": {name: person and {"id": person.id, "name": person.name} for name, person in game.people.items()},
        "in_league": game.counts,
        "rounds": [_round_facts(settled) for settled in rounds],
    }


def _player_facts(name: str, score: Score, person_id: str | None, rated: float | None) -> Facts:
    def rate(part: int, whole: int) -> float | None:
        return part / whole if whole else None

    counts = score._asdict()
    partial = {key: counts.pop(key) for key in score._fields if key.startswith("partial_")}
    return {
        "name": name,
        **counts,
        "win_rate": rate(score.wins, score.games),
        "bluff_rate": rate(score.bluffs, score.known_bids),
        "dudo_rate": rate(score.dudos_right, score.dudos),
        "calza_rate": rate(score.calzas_right, score.calzas),
        "rating": rated,  # last with those after it, so that the older columns of a CSV keep their places
        "id": person_id,
        **partial,
    }


def players_facts(results: Sequence[Result], rated: Sequence[Rated]) -> list[Facts]:
    ratings = {person: round(rating(skill), 2) for person, skill in latest(rated).items()}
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
    return f"'{name}" if plain[0] in _FORMULA_STARTS or _NOT_TEXT.match(plain) else name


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
    return _csv(_player_facts("", Score(), None, None), [players])


def file_stem(stored: StoredGame) -> str:
    """No player's name is in it, so it is safe on any disk."""
    return f"perudo-{datetime.fromtimestamp(stored.started):%Y-%m-%d}-game-{stored.number}"
