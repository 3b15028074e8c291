"""Players at the simulated table, with a referee that sees them only through frames."""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tabletop.referee import moves
from tabletop.referee.commands import Command
from tabletop.referee.referee import Referee
from tabletop.referee.view import View
from tabletop.reveal.layout import Layout
from tabletop.reveal.tracker import DiceReader
from tabletop.reveal.watcher import Watcher
from tabletop.rules import Bid, Game, Rules
from tabletop.sim.stage import Stage
from tabletop.sim.table import DrawnTable

NAMES = ("Ana", "Ben", "Cy", "Dee", "Eli", "Flo")
SIZE, DIE_PX = (1536, 1024), 28
IDLE_GAP_S = 0.5


@dataclass(frozen=True)
class Answer:
    at: float
    view: View


class Players:
    """Time passes only in `wait`. Frames come at `fps` during a reveal, and twice a second otherwise."""

    def __init__(
        self,
        reader: DiceReader,
        dice: Sequence[int],
        seed: int = 0,
        fps: float = 8,
        alike: bool = False,
        layout: Layout | None = None,
        rules: Rules | None = None,
    ) -> None:
        self.rng, self.fps, self.now, self.brightness = random.Random(seed), fps, 0.0, 1.0
        self.stage = Stage(DrawnTable(len(dice), seed, SIZE, DIE_PX, alike), seed)
        self._reader, self._layout = reader, layout or Layout(DIE_PX)
        self.referee, self.watcher = Referee(), Watcher(reader, self._layout)
        self.referee.do(moves.Start(NAMES[: len(dice)], rules or Rules(), tuple(dice)))
        self.hands: list[list[int]] = []
        self.first_question: Answer | None = None
        self.ruled: Answer | None = None
        self.clear = 0.0
        """When the last hand that the script has set going will have left."""
        self.deal()

    @property
    def game(self) -> Game:
        return self.referee.log.game

    @property
    def seats(self) -> list[int]:
        return [seat for seat, hand in enumerate(self.hands) if hand]

    def deal(self, hands: Sequence[Sequence[int]] | None = None) -> None:
        rolled = [self.rng.choices(range(1, 7), k=player.dice) for player in self.game.players]
        self.hands = [list(hand) for hand in hands or rolled]
        self.stage.deal(self.hands, self.now)
        self.first_question = self.ruled = None

    def matching(self, face: int) -> int:
        return sum(shown in self.game.matching_faces(face) for hand in self.hands for shown in hand)

    def press(self, command: Command) -> None:
        verdicts = len(self.referee.log.verdicts)
        self.referee.do(command)
        self._note(verdicts)

    def bid_on_the_edge(self) -> Bid:
        """A bid that just holds or just fails, so that one misread die turns the verdict."""
        face = self.rng.randint(2, 6)
        bid = Bid(max(1, min(self.game.dice_in_play, self.matching(face) + self.rng.randint(0, 1))), face)
        self.press(moves.PlaceBid(bid))
        return bid

    def call(self) -> None:
        self.press(moves.MakeCall("dudo"))

    def lift(self, seats: Iterable[int] | None = None, apart: float = 0) -> None:
        for turn, seat in enumerate(self.seats if seats is None else seats):
            self.until(self.stage.lift(seat, self.now + turn * apart + self.rng.uniform(0, 0.4)))

    def until(self, time: float) -> None:
        self.clear = max(self.clear, time)

    def restart(self) -> None:
        self.referee, self.watcher = Referee(self.referee.log), Watcher(self._reader, self._layout)

    def wait(self, seconds: float, or_verdict: bool = False) -> None:
        end = self.now + seconds
        while self.now < end and not (or_verdict and self.ruled):
            context, verdicts = self.referee.context, len(self.referee.log.verdicts)
            assert context
            self.now += 1 / self.fps if self.watcher.busy or context.called else IDLE_GAP_S
            self.referee.see(self.watcher.look(self.stage.picture(self.now, self.brightness), self.now, context))
            self._note(verdicts)

    def wait_until_clear(self, and_then: float = 0, or_verdict: bool = False) -> None:
        self.wait(self.clear + and_then - self.now, or_verdict)

    def _note(self, verdicts: int) -> None:
        view = self.referee.view()
        if len(self.referee.log.verdicts) > verdicts:
            self.ruled = Answer(self.now, view)
        elif view.question and not self.first_question:
            self.first_question = Answer(self.now, view)

    def scoop(self) -> None:
        self.until(self.stage.scoop(max(self.now, self.clear)))
        self.wait_until_clear()
        self.stage.forget(self.now)
