"""One night in brief: who won, the table, and its best moments."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

from tabletop.history import highlights
from tabletop.history.highlights import Bluff, Comeback, RightCalza
from tabletop.history.league import Span, Standing
from tabletop.history.nights import Nights
from tabletop.history.results import Result
from tabletop.history.roster import Event, Roster
from tabletop.history.rounds import settled_rounds
from tabletop.referee.events import Log


@dataclass(frozen=True)
class Recap:
    night: date
    in_the_league: bool
    winners: tuple[str, ...]
    """Of each game, in the order played."""
    guests_wins: int
    """Games won by somebody with no name, who has no row in the table."""
    event: str
    """The night's name, if it has one."""
    final: int | None
    """Which of the games was the event's final, from 0."""
    rounds: int
    table: tuple[Standing, ...]
    """Empty if nobody played under a name."""
    bluff: Bluff | None
    calza: RightCalza | None
    comeback: Comeback | None

    @property
    def champions(self) -> tuple[str, ...]:
        """Nobody, if guests won the final, or as many games as anybody in the table."""
        first = [row for row in self.table if row.place == 1]
        return tuple(row.name for row in first if row.finalist or row.wins > self.guests_wins)


def games_by_night(results: Sequence[Result], roster: Roster, nights: Nights) -> dict[date, list[Result]]:
    """The finished games that the table has not left out, the oldest first. `results` are the newest first."""
    found: dict[date, list[Result]] = {}
    for game in reversed(results):
        if game.placed and not roster.marks(game.stored.id).left_out:
            found.setdefault(nights.of(game.stored.started), []).append(game)
    return found


def recap(night: date, finished: Sequence[Result], log_of: Callable[[str], Log], event: Event | None = None) -> Recap:
    """Of the night's games that count, so that it agrees with the league. Where none does, it is of all of them."""
    counted = [game for game in finished if game.counts]
    games = counted or finished
    bluffs: list[Bluff] = []
    calzas: list[RightCalza] = []
    comebacks: list[Comeback] = []
    for game in games:
        rounds = settled_rounds(log := log_of(game.stored.id))
        comebacks += highlights.comebacks(game, log, rounds)
        for settled in rounds:
            bluffs += highlights.bluffs_that_stood(game, settled)
            calzas += highlights.right_calzas(game, settled)
    return Recap(
        night,
        in_the_league=bool(counted),
        winners=tuple(" & ".join(game.winners) for game in games),
        guests_wins=sum(any(game.people[name] is None for name in game.summary.winners) for game in games),
        event=event.name if event else "",
        final=next((at for at, game in enumerate(games) if event and game.stored.id == event.final), None),
        rounds=sum(game.summary.rounds for game in games),
        table=tuple(Span([game for game in games if any(game.placed)], [], event=event).table()),
        bluff=min(bluffs, key=lambda bluff: (bluff.chance, -bluff.bid.quantity), default=None),
        calza=min(calzas, key=lambda calza: calza.chance, default=None),
        comeback=max(comebacks, key=lambda comeback: (comeback.deficit, comeback.rounds), default=None),
    )
