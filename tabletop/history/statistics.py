"""What each player did in one game."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tabletop.history.rounds import Round, is_bluff, settled_rounds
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
    partial_bids: int = 0
    """This and the next two are the parts of `bids`, `known_bids` and `bluffs` from rounds with unlogged bids."""
    partial_known_bids: int = 0
    partial_bluffs: int = 0


def total(scores: Iterable[Score]) -> Score:
    return Score(*map(sum, zip(*scores, strict=True)))


@dataclass(frozen=True)
class Summary:
    rounds: int
    placings: tuple[str, ...]
    """The winner first. Empty for an unfinished game."""
    players: tuple[str, ...]
    """Under the name by which each ended the game."""
    counts: str
    """Their scores as JSON. The league needs none of them, and reading them all would double its first wait."""

    @cached_property
    def scores(self) -> dict[str, Score]:
        return dict(zip(self.players, map(Score._make, json.loads(self.counts)), strict=True))

    @property
    def winner(self) -> str | None:
        return self.placings[0] if self.placings else None


def summarise(log: Log, rounds: Sequence[Round] | None = None) -> Summary:
    """`rounds` are the log's settled rounds, if the caller has them already."""
    rounds, placings = settled_rounds(log) if rounds is None else rounds, log.placings or ()
    names = [*(name for settled in rounds for name in settled.last_names.values()), *reversed(placings)]
    spellings = {name.casefold(): name for name in names}
    placings = tuple(dict.fromkeys(spellings[name.casefold()] for name in placings))
    counts: dict[str, Counter[str]] = {name: Counter() for name in spellings}
    for settled in rounds:
        verdict = settled.ruling.verdict
        for bid in settled.bids:
            made = {"bids": 1, "known_bids": int(bid.knew_hand), "bluffs": int(bool(is_bluff(bid)))}
            partial = {f"partial_{what}": count for what, count in made.items() if settled.unlogged_bids}
            counts[settled.last_names[bid.bidder].casefold()].update(made | partial)
        caller = counts[settled.last_names[verdict.caller].casefold()]
        caller.update({f"{verdict.call}s": 1, f"{verdict.call}s_right": int(settled.call_was_right)})
    scores = [
        Score(games=int(bool(placings)), wins=int(name in placings[:1]), **counts[folded])
        for folded, name in spellings.items()
    ]
    return Summary(len(rounds), placings, tuple(spellings.values()), json.dumps(scores, separators=(",", ":")))
