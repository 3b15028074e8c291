"""Presses a round on the twelve buttons, for each way of playing.

    python -m benchmarks.presses [GAMES] [--seed N]

Computer players play whole games, and a scorer enters them on the real panel logic by the manual's plain method, with
no slips. Every press counts, OK included, and nothing is left to a time-out. A held digit counts as one press, and
the holds are given as well. The count of the dice is the camera's work, so it is not included. It fails if a call is
logged otherwise than it was made.
"""

from __future__ import annotations

import argparse
import random
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tabletop import rules
from tabletop.bots.opponents import choose
from tabletop.panel.logic.controls import Controls
from tabletop.panel.logic.presses import HOLD_S, Edge
from tabletop.referee import decide, moves
from tabletop.rules import FACES, Game
from tabletop.session import GameSession
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal

TABLES = (2, 3, 4, 5, 6, 8, 10)
TARGET = 4.5
"""The most presses that a calls-only round may take on average, at every table."""


@dataclass(frozen=True)
class Round:
    called: Game
    """As it stood at the call, with all its bids."""
    count: int


def played(players: int, chance: random.Random) -> Iterator[Round]:
    """One game between computer players."""
    game = rules.new_game([f"Player {seat}" for seat in range(1, players + 1)])
    while not game.winner:
        hands = {player.name: chance.choices(FACES, k=player.dice) for player in game.playing}
        while not game.call:
            turn = game.in_progress()
            game = decide.play(game, choose(game, turn, hands[turn], chance)).game
        count = rules.count_faces(game, [face for hand in hands.values() for face in hand])
        yield Round(game, count)
        game, _ = rules.settle(game, count)


class Scorer:
    """Whoever works the panel, on a simulated clock."""

    def __init__(self, session: GameSession, clock: list[float]) -> None:
        self.session, self._clock = session, clock
        self.controls = Controls(session, clock[0])
        self.presses = self.holds = 0

    @property
    def game(self) -> Game:
        assert self.session.snapshot.view.game
        return self.session.snapshot.view.game

    def wait(self, seconds: float) -> None:
        self.controls.tick(self._clock[0])
        self._clock[0] += seconds
        self.controls.tick(self._clock[0])

    def press(self, key: str, held: bool = False) -> None:
        self.wait(1.1)
        self.controls.edge(Edge(key, "down", self._clock[0]))
        self.wait(HOLD_S + 0.01 if held else 0.1)
        self.controls.edge(Edge(key, "up", self._clock[0]))
        self.presses, self.holds = self.presses + 1, self.holds + held

    def number(self, number: int) -> None:
        self.press(str((number - 1) % 6 + 1), held=number > 6)

    def seat(self, name: str) -> None:
        self.number(self.game.player(name).seat)

    def step(self, by: int) -> None:
        for _ in range(abs(by)):
            self.press("plus" if by > 0 else "minus")

    def type_quantity(self, quantity: int) -> None:
        """The buttons have no 0, so 20 is 19 and one more."""
        if quantity <= 12:
            self.number(quantity)
            return
        typed = quantity - (quantity % 10 == 0)
        self.number(typed // 10)
        self.number(typed % 10)
        self.step(quantity - typed)

    def step_to_quantity(self, quantity: int) -> None:
        """With no holds: above six, `+` and then a step at a time from what it offers."""
        if quantity <= 6:
            self.number(quantity)
            return
        self.press("plus")
        offered = self.controls.output.figure
        assert isinstance(offered, int)
        self.step(quantity - offered)

    def bid(self, bid: rules.Bid) -> None:
        usual = rules.usual_bid(self.game, bid.face)
        self.press(str(bid.face))
        self.step(bid.quantity - usual.quantity)

    def name_the_bidder(self, bidder: str) -> None:
        if self.controls.output.stage == "bidder":
            self.seat(bidder)


def every_bid(scorer: Scorer, called: Game) -> None:
    _, call = rules.open_call(called)
    for said in called.bids:
        scorer.bid(said.bid)
    scorer.press(call.kind)
    scorer.seat(call.caller)


def catching_up(scorer: Scorer, called: Game) -> None:
    said, call = rules.open_call(called)
    offered = rules.usual_bid(scorer.game, 2)
    scorer.press(call.kind)
    scorer.seat(call.caller)
    if said.bid.face != offered.face:
        scorer.press(str(said.bid.face))
    scorer.step(said.bid.quantity - offered.quantity)
    scorer.press("ok")
    scorer.name_the_bidder(said.bidder)


def calls_only(scorer: Scorer, called: Game, holding: bool = True) -> None:
    said, call = rules.open_call(called)
    scorer.press(call.kind)
    scorer.seat(call.caller)
    (scorer.type_quantity if holding else scorer.step_to_quantity)(said.bid.quantity)
    scorer.press(str(said.bid.face))
    if scorer.controls.output.stage == "typing":  # it could have been the second digit of the quantity
        scorer.press("ok")
    scorer.name_the_bidder(said.bidder)


def calls_only_unheld(scorer: Scorer, called: Game) -> None:
    calls_only(scorer, called, holding=False)


Way = Callable[[Scorer, Game], None]
WAYS: dict[str, Way] = {
    "every bid": every_bid,
    "every bid chosen, none logged": catching_up,
    "calls only": calls_only,
    "calls only, no quantity held": calls_only_unheld,
}


@contextmanager
def scoring(folder: Path, way: Way) -> Iterator[Scorer]:
    clock = [0.0]
    journal, evidence = Journal(folder / "games.sqlite3"), Evidence(folder / "evidence")
    with closing(GameSession(journal, evidence, clock=lambda: clock[0])) as session:
        session.prefer(calls_only=way in (calls_only, calls_only_unheld))
        yield Scorer(session, clock)


def presses_a_round(games: Iterable[list[Round]], way: Way, folder: Path) -> tuple[float, float]:
    """The presses, and how many of them were held."""
    rounds = 0
    with scoring(folder, way) as scorer:
        for game in games:
            scorer.session.do(moves.Start(tuple(player.name for player in game[0].called.players)))
            for one in game:
                way(scorer, one.called)
                assert rules.open_call(scorer.game) == rules.open_call(one.called), (scorer.game, one.called)
                scorer.session.do(moves.GiveCount(one.count))
                rounds += 1
    return scorer.presses / rounds, scorer.holds / rounds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="?", type=int, default=10, help="at each size of table")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance, worst = random.Random(options.seed), 0.0
    print("Presses a round, and in brackets the holds among them.")
    print("Players | Rounds |", " | ".join(WAYS))
    for players in TABLES:
        games = [list(played(players, chance)) for _ in range(options.games)]
        cells = []
        for way in WAYS.values():
            with tempfile.TemporaryDirectory() as folder:
                presses, holds = presses_a_round(games, way, Path(folder))
            worst = max(worst, presses) if way is calls_only else worst
            cells.append(f"{presses:.2f} ({holds:.2f})")
        print(players, sum(map(len, games)), *cells, sep=" | ", flush=True)
    if worst > TARGET:
        raise SystemExit(f"Calls only took {worst:.2f} presses at one table, which is over {TARGET}.")


if __name__ == "__main__":
    main()
