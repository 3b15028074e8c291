"""A game of one person against computer players, with dice that only the box rolls. It is never stored."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass

from tabletop import rules
from tabletop.bots.levels import Choice, drawn, policy
from tabletop.bots.playing import Hands, made, rolled, settled
from tabletop.bots.review import PastCall
from tabletop.rules import Direction, Game, Level, RefusedError, Rules, Verdict

YOU = "You"
"""The person's name in the game. The page shows a word in their language instead."""
OPPONENTS = ("Rosa", "Tomás", "Inés", "Pablo", "Luz")


@dataclass(frozen=True)
class Shown:
    """A round whose cups are up."""

    before: Game
    verdict: Verdict
    hands: Hands


class Practice:
    """After each verdict it waits for `go_on`, so that the person can look at the dice."""

    def __init__(self, game: Game, rng: random.Random) -> None:
        self.game, self._rng = game, rng
        self.shown: Shown | None = None
        self.calls: list[PastCall] = []
        self._hands = rolled(game, rng)

    @classmethod
    def against(cls, levels: Sequence[Level], house: Rules, rng: random.Random) -> Practice:
        names = (YOU, *OPPONENTS[: len(levels)])
        return cls(rules.new_game(names, house, starter=rng.choice(names), computers=(None, *levels)), rng)

    @property
    def hand(self) -> tuple[int, ...]:
        return self._hands.get(YOU, ())

    @property
    def over(self) -> bool:
        """Nobody wants to watch the computers play it out."""
        return bool(self.game.winner) or not self.game.player(YOU).dice

    @property
    def computer_to_move(self) -> bool:
        return not self.shown and self.game.turn != YOU

    def play(self, choice: Choice) -> None:
        """The person's move."""
        if self.shown or (self.game.turn != YOU and choice != "calza"):
            raise RefusedError("practice-wait")
        self._move_to(rules.make_call(self.game, "calza", YOU) if choice == "calza" else made(self.game, choice))

    def send(self, direction: Direction) -> None:
        if self.shown or self.game.turn != YOU:
            raise RefusedError("practice-wait")
        self.game = rules.set_direction(self.game, direction)

    def go_on(self) -> None:
        """Let the computer on turn move, or after a verdict shake the cups."""
        if self.computer_to_move:
            self._move_to(made(self.game, self._computers_choice()))
        elif self.shown and not self.over:
            self.shown = None
            self._shake()

    def _computers_choice(self) -> Choice:
        player = self.game.player(self.game.in_progress())
        assert player.computer
        return drawn(policy(self.game, player.name, self._hands[player.name], player.computer), self._rng)

    def _shake(self) -> None:
        self._hands = rolled(self.game, self._rng)

    def _move_to(self, game: Game) -> None:
        self.game = game
        if game.call:
            self.game, verdict = settled(game, self._hands)
            lifted = {name: hand for name, hand in self._hands.items() if game.doubted in (None, name, YOU)}
            self.shown, caller = Shown(game, verdict, lifted), game.call.caller
            if not game.doubted:
                self.calls.append(PastCall(game.roll, caller, game, verdict, self._hands[caller]))
