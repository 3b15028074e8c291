"""What each player did in one game."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tabletop.history.rounds import Round, is_bluff, settled_rounds
from tabletop.history.seats import final_places, last_names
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
    places: tuple[int, ...]
    """One for each of the placings. Those who held the same when the table ended the game share a place."""
    players: tuple[str, ...]
    """Under the name by which each ended the game."""
    counts: str
    """Their scores as JSON. The league needs none of them, and reading them all would double its first wait."""
    computers: tuple[str, ...] = ()
    ended: bool = False
    """The table stopped it while several players had dice."""

    @cached_property
    def scores(self) -> dict[str, Score]:
        return dict(zip(self.players, map(Score._make, json.loads(self.counts)), strict=True))

    @property
    def winner(self) -> str | None:
        return self.placings[0] if self.placings else None

    @property
    def winners(self) -> tuple[str, ...]:
        return self.placings[: self.places.count(1)]

    @property
    def was_played(self) -> bool:
        """A game that is abandoned or ended before anything has told the players apart was not."""
        return bool(self.rounds) or len(set(self.places)) > 1


def _scores_json(counts: Mapping[str, Counter[str]], places: Mapping[str, int]) -> str:
    scores = [Score(games=int(bool(places)), wins=int(places.get(name) == 1), **made) for name, made in counts.items()]
    return json.dumps(scores, separators=(",", ":"))


def summary_by_hand(placings: tuple[str, ...]) -> Summary:
    places = {name: place for place, name in enumerate(placings, 1)}
    return Summary(
        0, placings, tuple(places.values()), placings, _scores_json({name: Counter() for name in places}, places)
    )


def summarise(log: Log, rounds: Sequence[Round] | None = None) -> Summary:
    """`rounds` are the log's settled rounds, if the caller has them already."""
    rounds, names = settled_rounds(log) if rounds is None else rounds, last_names(log)
    places = final_places(log, names)
    players = [*(name for settled in rounds for name in settled.last_names.values()), *reversed(places)]
    counts: dict[str, Counter[str]] = {name: Counter() for name in players}
    for settled in rounds:
        for bid in settled.bids:
            made = {"bids": 1, "known_bids": int(bid.knew_hand), "bluffs": int(bool(is_bluff(bid)))}
            partial = {f"partial_{what}": count for what, count in made.items() if settled.unlogged_bids}
            counts[settled.last_names[bid.bidder]].update(made | partial)
        if (verdict := settled.ruling.verdict).caller:
            calls = {f"{verdict.call}s": 1, f"{verdict.call}s_right": int(settled.call_was_right)}
            counts[settled.last_names[verdict.caller]].update(calls)
    seated = ((player, called) for step, called in zip(log.steps, names, strict=True) for player in step.game.players)
    return Summary(
        len(rounds),
        tuple(places),
        tuple(places.values()),
        tuple(counts),
        _scores_json(counts, places),
        computers=tuple({called[player.name]: None for player, called in seated if player.computer}),
        ended=bool(log.steps) and log.game.ended,
    )
