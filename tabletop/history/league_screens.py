"""What the league's and the roster's screens show, as plain data. Its shape may change."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from datetime import date

from tabletop.history.exports import Facts
from tabletop.history.league import League, Span, Standing, current_season
from tabletop.history.nights import Nights
from tabletop.history.roster import Roster, Season
from tabletop.history.roster_edits import RosterEditor
from tabletop.rules import RefusedError
from tabletop.rules.names import folded

_LINES, _CHART_POINTS = 10, 60
ALL_TIME = "all"


@dataclass(frozen=True)
class Asked:
    """With no season and no dates, the current season is meant."""

    season: str | None = None
    first: date | None = None
    last: date | None = None
    night: date | None = None
    person: str | None = None
    """Whose head-to-head is wanted. By default the leader's."""

    def stored_season(self, roster: Roster, tonight: date) -> Season | None:
        if self.first or self.last or self.season == ALL_TIME:
            return None
        if self.season and self.season not in roster.seasons:
            raise RefusedError("league-no-season")
        return roster.seasons[self.season] if self.season else current_season(roster, tonight)

    def span(self, league: League, nights: Nights, tonight: date) -> Span:
        season = self.stored_season(league.roster, tonight)
        return league.between(nights, *((season.first, season.last) if season else (self.first, self.last)))


def _whole(rating: float | None) -> int | None:
    return None if rating is None else round(rating)


def rows(table: list[Standing]) -> list[Facts]:
    return [row._asdict() | {"rating": _whole(row.rating), "change": _whole(row.change)} for row in table]


def night_table(league: League, nights: Nights, night: date) -> Facts:
    span = league.night(nights, night)
    return {
        "night": night.isoformat(),
        "games": len(span.games),
        "rows": rows(span.table()),
        "event": span.event and span.event.name,
        "final": span.final and span.final.stored.id,
        "played": [
            {"id": game.stored.id, "number": game.stored.number, "winners": game.winners} for game in span.games
        ],
    }


def _chart(span: Span, table: list[Standing], chosen: str, nights: Nights) -> Facts | None:
    """The best rated, and the chosen person wherever they stand."""
    ranked = sorted(table, key=lambda row: -(row.rating or 0))
    best = [row for row in ranked if row.id != chosen][: _LINES - 1]
    shown = [row for row in ranked if row.id == chosen or row in best]
    if not (course := span.course([row.id for row in shown], _CHART_POINTS)):
        return None
    return {
        "games": [played for played, _ in course],
        "nights": [nights.of(span.games[max(played - 1, 0)].stored.started).isoformat() for played, _ in course],
        "lines": [
            {"id": row.id, "name": row.name, "ratings": [_whole(now[at]) for _, now in course]}
            for at, row in enumerate(shown)
        ],
    }


def _events(league: League, nights: Nights, span: Span) -> list[Facts]:
    """Each has winners once its final has been played."""
    within = (each for each in league.roster.events.values() if span.start <= nights.start(each.night) < span.end)
    finals = {game.stored.id: game.winners for game in span.games}
    return [
        {"name": event.name, "night": event.night.isoformat(), "winners": finals.get(event.final or "", [])}
        for event in sorted(within, key=lambda event: event.night, reverse=True)
        if not event.deleted
    ]


def _seasons(roster: Roster) -> list[Facts]:
    return [
        vars(season) | {"first": season.first.isoformat(), "last": season.last.isoformat()}
        for season in sorted(roster.seasons.values(), key=lambda season: season.first, reverse=True)
    ]


def league_screen(league: League, nights: Nights, tonight: date, asked: Asked) -> Facts:
    """Unless one is asked for, the night shown is tonight, or the latest one if nothing counts tonight yet."""
    played = sorted({nights.of(game.stored.started) for game in league.games}, reverse=True)
    night = asked.night or (tonight if tonight in played or not played else played[0])
    season, span = asked.stored_season(league.roster, tonight), asked.span(league, nights, tonight)
    table = span.table()
    chosen = next((row.id for row in table if row.id == asked.person), table[0].id if table else "")
    return {
        "tonight": tonight.isoformat(),
        "nights": [each.isoformat() for each in sorted({*played, tonight, night}, reverse=True)],
        "night": night_table(league, nights, night),
        "seasons": _seasons(league.roster),
        "season": {"id": season and season.id, "games": len(span.games), "rows": rows(table)},
        "events": _events(league, nights, span),
        "chosen": chosen,
        "rivals": [rival._asdict() for rival in span.rivals(chosen)] if chosen else [],
        "chart": _chart(span, table, chosen, nights),
    }


def people_screen(editor: RosterEditor) -> Facts:
    kept = (game for game in editor.results if not editor.roster.is_deleted(game.stored.id))
    seated = [(person.id, game.stored) for game in kept for person in game.people.values() if person]
    games, latest = Counter(person for person, _ in seated), dict(reversed(seated))
    deleted = (who for who in editor.roster.people.values() if who.deleted and who.id not in editor.people)
    return {
        "people": [
            {
                "id": person.id,
                "name": person.name,
                "hidden": person.hidden,
                "games": games[person.id],
                "deletable": person.id not in editor.playing,
                "last_played": latest[person.id].started if person.id in latest else None,
                "merged": [{"id": other.id, "name": other.name} for other in editor.other_names(person)],
            }
            for person in sorted(editor.people.values(), key=lambda person: (person.hidden, folded(person.name)))
        ],
        "deleted": [{"id": person.id, "name": person.name} for person in deleted],
    }
