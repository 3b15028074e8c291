"""Correcting the dates of games that were stored before the box learnt the date.

Events are never rewritten, so a correction is an entry beside its game.
"""

from __future__ import annotations

import json

from tabletop.storage.contents import StoredGame

PREFIX = "date:"
_YEAR_3000 = 32_503_680_000


def plausible(*moments: object) -> bool:
    return all(isinstance(moment, int | float) and 0 <= moment < _YEAR_3000 for moment in moments)


def is_correction(entry: str) -> bool:
    """It may come from somebody else's file."""
    fields = json.loads(entry)
    return isinstance(fields, list) and len(fields) == 3 and plausible(fields[0] or 0, *fields[1:])


def corrected(game: StoredGame, entry: str | None) -> StoredGame:
    """A move made since the correction has the right time itself."""
    if entry is None or not is_correction(entry):
        return game
    started, updated, events_then = json.loads(entry)
    return game._replace(
        started=started or game.started, updated=updated if game.events == events_then else game.updated
    )


def shifted(game: StoredGame, entry: str | None, seconds: float, whole: bool) -> str:
    """The entry that moves a game's last move by so much, and its start too if the `whole` game had this clock."""
    game = corrected(game, entry)
    return json.dumps([game.started + seconds if whole else game.started, game.updated + seconds, game.events])
