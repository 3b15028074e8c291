"""Correcting the dates of games that were stored before the box learnt the date.

Events are never rewritten, so a correction is an entry beside its game.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass

from tabletop.storage.contents import GameRows

PREFIX = "date:"
_YEAR_3000 = 32_503_680_000


def plausible(*moments: object) -> bool:
    return all(isinstance(moment, int | float) and 0 <= moment < _YEAR_3000 for moment in moments)


def is_correction(entry: str) -> bool:
    """For an entry in somebody else's file."""
    fields = json.loads(entry)
    return isinstance(fields, list) and len(fields) == 3 and plausible(fields[0] or 0, *fields[1:])


def corrected(started: float, updated: float, events: int, entry: str | None) -> tuple[float, float]:
    """When a game began and was last played. A move made since the correction has the right time itself."""
    if entry is None:
        return float(started), float(updated)
    right_start, right_update, events_then = json.loads(entry)
    return float(right_start or started), float(right_update if events == events_then else updated)


@dataclass
class _Played:
    started: float | None
    """None if it began before this run, under another clock."""
    updated: float
    events: int


class GameDates:
    """The games played in this run, all by one clock."""

    def __init__(self) -> None:
        self._games: dict[str, _Played] = {}

    def note(self, game: GameRows, began: bool) -> None:
        at, earlier = game.rows[-1][0], self._games.get(game.id)
        self._games[game.id] = _Played(earlier.started if earlier else at if began else None, at, len(game.rows))

    def shift(self, seconds: float, kept: Mapping[str, str]) -> dict[str, str]:
        """The entries that move those games by as much as the clock has moved."""
        entries = {}
        for game_id, game in self._games.items():
            game.started, game.updated = game.started and game.started + seconds, game.updated + seconds
            earlier = kept.get(name := PREFIX + game_id)
            started = game.started or (earlier and json.loads(earlier)[0])
            entries[name] = json.dumps([started, game.updated, game.events])
        return entries
