"""Which night a game belongs to."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo

FIRST_YEAR, LAST_YEAR = 1971, 2999
DAWN = time(6)
"""A night ends at this hour of the morning, and not at midnight."""


@dataclass(frozen=True)
class Nights:
    zone: tzinfo | None = None
    """By default the box's own, which nobody may ever have set. A page gives its device's."""

    def of(self, moment: float) -> date:
        local = datetime.fromtimestamp(moment, self.zone)
        return local.date() - timedelta(days=local.time() < DAWN)

    def start(self, night: date) -> float:
        return datetime.combine(night, DAWN, self.zone).timestamp()

    def end(self, night: date) -> float:
        return self.start(night + timedelta(days=1))
