"""Each player's best and worst call of a game, by its odds given their own dice."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tabletop.bots.levels import Choice, policy
from tabletop.history.odds import call_odds, known_hands
from tabletop.history.rounds import settled_rounds
from tabletop.referee.events import Log
from tabletop.rules import Bid, Game, Verdict


@dataclass(frozen=True)
class PastCall:
    """A call against a bid. The caller's dice say nothing of a pass, so doubted passes are not reviewed."""

    round: int
    name: str
    """What the caller was called by the end of the game."""
    game: Game
    """With the call open."""
    verdict: Verdict
    hand: tuple[int, ...] | None
    """The caller's, if it is known."""

    @property
    def chance(self) -> float:
        """That the call was right. Without the hand, it is the public odds."""
        return call_odds(self.game, self.hand or ())

    @property
    def was_right(self) -> bool:
        return self.verdict.player != self.verdict.caller or self.verdict.change >= 0

    @property
    def on_turn(self) -> bool:
        return self.verdict.caller == self.game.turn

    def expert(self) -> tuple[Choice, float] | None:
        """The expert's likeliest move in the caller's place, and its chance. It needs the hand, and the turn.

        Raises are weighed together, and the likeliest stands for them all.
        """
        if self.hand is None or not self.on_turn:
            return None
        chances = policy(replace(self.game, call=None), self.game.in_progress(), self.hand)
        if raises := {choice: chances.pop(choice) for choice in list(chances) if isinstance(choice, Bid)}:
            chances[max(raises, key=raises.__getitem__)] = sum(raises.values())
        return max(chances.items(), key=lambda item: item[1])


@dataclass(frozen=True)
class Reviewed:
    name: str
    best: PastCall | None
    worst: PastCall | None
    """None for a player with fewer than two calls."""


def calls_of(log: Log) -> list[PastCall]:
    return [
        PastCall(past.number, past.last_names[caller], ruling.before, ruling.verdict, known_hands(ruling).get(caller))
        for past in settled_rounds(log)
        if (ruling := past.ruling).verdict.bid and (caller := ruling.verdict.caller)
    ]


def review(names: Iterable[str], calls: Iterable[PastCall]) -> list[Reviewed]:
    """Public odds say little of a call, so calls with an unknown hand are used only where others are lacking."""
    made: dict[str, list[PastCall]] = {name: [] for name in names}
    for call in calls:
        made.setdefault(call.name, []).append(call)
    reviewed = []
    for name, own in made.items():
        known = [call for call in own if call.hand is not None]
        ranked = sorted(known if len(known) > 1 else own, key=lambda call: (call.chance, call.was_right))
        reviewed.append(Reviewed(name, ranked[-1] if own else None, ranked[0] if len(own) > 1 else None))
    return reviewed
