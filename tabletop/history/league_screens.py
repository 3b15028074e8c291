"""What the league's and the roster's screens show, as plain data. Its shape may change."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass
from datetime import date

from tabletop.history.exports import Facts
from tabletop.history.league import Season, Standing
from tabletop.history.nights import Nights
from tabletop.history.past_games import League
from tabletop.history.roster_edits import RosterEditor
from tabletop.rules.names import folded

_LINES, _CHART_POINTS = 10, 60


@dataclass(frozen=True)
class Asked:
    first: date | None = None
    last: date | None = None
    person: str | None = None
    """Whose head-to-head is wanted. By default the leader's."""


def _whole(rating: float | None) -> int | None:
    return None if rating is None else round(rating)


def _rows(table: list[Standing]) -> list[Facts]:
    return [row._asdict() | {"rating": _whole(row.rating), "change": _whole(row.change)} for row in table]


def night_table(league: League, nights: Nights, night: date) -> Facts:
    season = league.season(nights.start(night), nights.end(night))
    return {"night": night.isoformat(), "games": len(season.games), "rows": _rows(season.table())}


def _chart(season: Season, table: list[Standing], chosen: str, nights: Nights) -> Facts | None:
    """The best rated, and the chosen person wherever they stand."""
    ranked = sorted(table, key=lambda row: -(row.rating or 0))
    best = [row for row in ranked if row.id != chosen][: _LINES - 1]
    shown = [row for row in ranked if row.id == chosen or row in best]
    if not (course := season.course([row.id for row in shown], _CHART_POINTS)):
        return None
    return {
        "games": [played for played, _ in course],
        "nights": [nights.of(season.games[max(played - 1, 0)].stored.started).isoformat() for played, _ in course],
        "lines": [
            {
                "id": row.id,
                "name": row.name,
                "ratings": [_whole(now[at]) for _, now in course],
            }
            for at, row in enumerate(shown)
        ],
    }


def league_screen(league: League, nights: Nights, tonight: date, asked: Asked) -> Facts:
    """The night shown is tonight, or the latest one if nothing counts tonight yet."""
    night = night_table(league, nights, tonight)
    if league.games and not night["games"]:
        night = night_table(league, nights, nights.of(league.games[-1].stored.started))
    start = nights.start(asked.first) if asked.first else -math.inf
    season = league.season(start, nights.end(asked.last) if asked.last else math.inf)
    table = season.table()
    chosen = next((row.id for row in table if row.id == asked.person), table[0].id if table else "")
    return {
        "tonight": tonight.isoformat(),
        "night": night,
        "season": {"games": len(season.games), "rows": _rows(table)},
        "chosen": chosen,
        "rivals": [rival._asdict() for rival in season.rivals(chosen)] if chosen else [],
        "chart": _chart(season, table, chosen, nights),
    }


def people_screen(editor: RosterEditor) -> Facts:
    seated = [(person.id, game.stored) for game in editor.results for person in game.people.values() if person]
    games, latest = Counter(person for person, _ in seated), dict(reversed(seated))
    return {
        "people": [
            {
                "id": person.id,
                "name": person.name,
                "hidden": person.hidden,
                "games": games[person.id],
                "last_played": latest[person.id].started if person.id in latest else None,
                "merged": [{"id": other.id, "name": other.name} for other in editor.other_names(person)],
            }
            for person in sorted(editor.people.values(), key=lambda person: (person.hidden, folded(person.name)))
        ]
    }
