"""What each player did in one game, and over many."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tabletop.history.rounds import is_bluff, settled_rounds
from tabletop.referee.events import Log


class Score(NamedTuple):
    games: int = 0
    """Those played to a winner."""
    wins: int = 0
    bids: int = 0
    known_bids: int = 0
    """Those whose bidder's dice are known, which alone can be told from bluffs."""
    bluffs: int = 0
    dudos: int = 0
    dudos_right: int = 0
    calzas: int = 0
    calzas_right: int = 0


@dataclass(frozen=True)
class Summary:
    rounds: int
    winner: str | None
    scores: dict[str, Score]
    """Under the name by which each player ended the game."""


def summarise(log: Log) -> Summary:
    rounds, winner = settled_rounds(log), log.game.winner if log.steps else None
    names = [name for settled in rounds for name in settled.last_names.values()] + [winner] * bool(winner)
    spellings = {name.casefold(): name for name in names if name}
    counts: dict[str, Counter[str]] = {name: Counter() for name in spellings}
    for settled in rounds:
        verdict = settled.ruling.verdict
        for bid in settled.bids:
            bidder = counts[settled.last_names[bid.bidder].casefold()]
            bidder.update(bids=1, known_bids=int(bid.knew_hand), bluffs=int(bool(is_bluff(bid))))
        caller = counts[settled.last_names[verdict.caller].casefold()]
        caller.update({f"{verdict.call}s": 1, f"{verdict.call}s_right": int(settled.call_was_right)})
    scores = {
        name: Score(games=int(bool(winner)), wins=int(name == winner), **counts[folded])
        for folded, name in spellings.items()
    }
    return Summary(len(rounds), winner, scores)


def standings(summaries: Iterable[Summary]) -> dict[str, Score]:
    """Each player over all these games, the most wins first. Names match without case and keep their first spelling."""
    played: dict[str, tuple[str, list[Score]]] = {}
    for summary in summaries:
        for name, score in summary.scores.items():
            played.setdefault(name.casefold(), (name, []))[1].append(score)
    totals = {name: Score(*map(sum, zip(*scores, strict=True))) for name, scores in played.values()}
    return dict(sorted(totals.items(), key=lambda item: (-item[1].wins, -item[1].games, item[0].casefold())))


def wins_so_far(summaries: Sequence[Summary], names: Sequence[str], points: int) -> list[tuple[int, list[int]]]:
    """After so many finished games, the oldest first, each name's wins: from none to all, in at most `points` steps."""
    winners = [summary.winner.casefold() for summary in summaries if summary.winner]
    marks = {round(len(winners) * point / points) for point in range(points + 1)}
    wins: Counter[str] = Counter()
    course = [(0, [0] * len(names))]
    for games, winner in enumerate(winners, 1):
        wins[winner] += 1
        if games in marks:
            course.append((games, [wins[name.casefold()] for name in names]))
    return course
