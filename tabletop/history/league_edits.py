"""What the table may change in the league: seasons, events and results by hand. Each edit gives the rows to store."""

from __future__ import annotations

import uuid
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from tabletop.history.league import event_on
from tabletop.history.nights import Nights
from tabletop.history.roster import Entry, Event, GameMarks, HandResult, Roster, Season
from tabletop.history.roster_edits import RosterEditor
from tabletop.rules import MOST_PLAYERS, RefusedError, checked_new_name
from tabletop.rules.names import tidy_name

LONGEST_TITLE = 40
MOST_ROWS = 10_000
"""Of seasons, events and results by hand together."""
_EVENING = timedelta(hours=14).total_seconds()
"""After a night's start."""


def _new_id(roster: Roster) -> str:
    if len(roster.seasons) + len(roster.events) + len(roster.by_hand) >= MOST_ROWS:
        raise RefusedError("league-full", most=MOST_ROWS)
    return uuid.uuid4().hex


def _title(text: str) -> str:
    if not 1 <= len(text := tidy_name(text)) <= LONGEST_TITLE:
        raise RefusedError("league-title-length", most=LONGEST_TITLE)
    checked_new_name(text[: LONGEST_TITLE // 2])
    checked_new_name("-" + text[LONGEST_TITLE // 2 :])
    return text


def season(roster: Roster, season_id: str | None, name: str, first: date, last: date) -> list[Entry]:
    """A new season, or with an id a change to one."""
    if last < first:
        raise RefusedError("league-backwards")
    if season_id and season_id not in roster.seasons:
        raise RefusedError("league-no-season")
    return [Season(season_id or _new_id(roster), _title(name), first, last)]


def delete_season(roster: Roster, season_id: str, deleted: bool) -> list[Entry]:
    if season_id not in roster.seasons:
        raise RefusedError("league-no-season")
    return [replace(roster.seasons[season_id], deleted=deleted)]


def event(editor: RosterEditor, nights: Nights, night: date, name: str, final: str | None) -> list[Entry]:
    """Name a night, and say which of its games is the final. An empty name makes it an ordinary night again."""
    named = event_on(editor.roster, night)
    if not name.strip():
        return [replace(named, deleted=True)] if named else []
    if final and not ((game := editor.game(final)).counts and nights.of(game.stored.started) == night):
        raise RefusedError("league-bad-final")
    return [Event(named.id if named else _new_id(editor.roster), _title(name), night, final)]


def result_by_hand(
    editor: RosterEditor, nights: Nights, night: date, placings: Sequence[str], now: float
) -> list[Entry]:
    """It is filed after the night's other games, or at this moment if the night is tonight."""
    if night > nights.of(now):
        raise RefusedError("league-future")
    if not 2 <= len(placings) <= MOST_PLAYERS:
        raise RefusedError("league-placings", most=MOST_PLAYERS)
    names: list[str] = []
    for name in placings:
        names.append(checked_new_name(name, names))
    others = [game.stored.started + 1 for game in editor.results if nights.of(game.stored.started) == night]
    started = max([now if night == nights.of(now) else nights.start(night) + _EVENING, *others])
    entered = HandResult(_new_id(editor.roster), min(started, nights.end(night) - 1), tuple(names))
    rehearsed = [GameMarks(entered.id, simulated=True)] if editor.roster.rehearsal else []
    return [*editor.roster.learnt_from([*editor.tables, (entered.id, names)]), entered, *rehearsed]
