"""Simulated players who press nothing, and so keep their own score."""

from __future__ import annotations

import random

from tabletop import rules
from tabletop.referee import commands, moves
from tabletop.referee.commands import Command
from tabletop.referee.view import View
from tabletop.rules import Bid, Game
from tabletop.sim.people import People

_BIDDING_S, _COUNTING_S = (5, 10), 4.0


class UnloggedPlay:
    """It takes over a game whose cups have been shaken. `verdicts` is how many the referee has by then."""

    def __init__(self, people: People, game: Game, verdicts: int, rng: random.Random, now: float) -> None:
        self._people, self.game, self._verdicts, self._rng = people, game, verdicts, rng
        self._losers: list[str] = []
        self._lifted, self._done = False, False
        self._busy_until = self._bid(now)

    def advance(self, now: float) -> None:
        if now >= self._busy_until and not self._done:
            self._busy_until = self._pay_and_shake(now) if self._lifted else self._call(now)
            self._lifted = not self._lifted

    def answer(self, view: View, verdicts: int) -> Command | None:
        """To a question about the first round that the referee lacks. The hand that it asks about is the loser's."""
        if not view.question or not (losers := self._losers[verdicts - self._verdicts :]):
            return None
        true = moves.EndRound(losers[0], -1), commands.NameHand(losers[0])
        return next((choice.command for choice in view.question.answers if choice.command in true), None)

    def _bid(self, now: float) -> float:
        self._people.fidget(self._people.peek(now))
        return max(self._people.free_at, now + self._rng.uniform(*_BIDDING_S))

    def _call(self, now: float) -> float:
        game, people, rng = self.game, self._people, self._rng
        bid = Bid(max(1, game.dice_in_play // 3 + rng.randint(0, 1)), rng.randint(2, 6))
        called = rules.make_call(rules.catch_up(game, bid, rng.choice(game.playing).name), "dudo")
        faces = [face for player in people.players for face in player.faces]
        self.game, verdict = rules.settle(called, rules.count_faces(called, faces))
        self._losers.append(verdict.player)
        lifted = people.lift(now, rng.randrange(len(people.players)))
        return max(people.count(called.matching_faces(bid.face), lifted + 0.8), lifted + _COUNTING_S)

    def _pay_and_shake(self, now: float) -> float:
        dice, self._done = [player.dice for player in self.game.players], bool(self.game.winner)
        paid = self._people.settle_up(dice, now)
        if self._done:
            return self._people.scoop(paid)
        return self._bid(self._people.shake([self._rng.choices(range(1, 7), k=held) for held in dice], paid))
