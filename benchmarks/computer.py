"""The computer players' strength, speed and size: `python -m benchmarks.computer`.

No level was trained against the baseline or the other rivals.
"""

from __future__ import annotations

import argparse
import random
import time
import tracemalloc
from collections.abc import Sequence
from functools import partial
from typing import get_args

import numpy as np
from scipy.stats import binomtest

from benchmarks.rivals import Chooser, baseline, bluffer, counter, mind_reader
from tabletop import rules
from tabletop.arrays import Array
from tabletop.bots import Choice, drawn, policy
from tabletop.bots.endgames import TABLES
from tabletop.bots.playing import made, rolled, settled
from tabletop.rules import FACES, LEVELS, PRESETS, CallKind, Game, Rules


class Timed:
    """A level, and the processor time of each of its moves."""

    def __init__(self, level: str) -> None:
        self.level, self.seconds = level, list[float]()

    def __call__(self, game: Game, hand: Sequence[int], rng: random.Random) -> Choice:
        start = time.process_time()
        chances = policy(game, game.in_progress(), hand, self.level)
        self.seconds.append(time.process_time() - start)
        return drawn(chances, rng)


def wins(player: Chooser, others: Chooser, seats: int, games: int, house: Rules) -> int:
    """Each seat opens as many games."""
    rng, names, won = random.Random(seats), "ABCDEFGHIJ"[:seats], 0
    for number in range(games):
        game = rules.new_game(names, house, starter=names[number % seats])
        while game.player("A").dice and not game.winner:
            hands = rolled(game, rng)
            while not game.call:
                turn = game.in_progress()
                game = made(game, (player if turn == "A" else others)(game, hands[turn], rng))
            game, _ = settled(game, hands)
        won += game.winner == "A"
    return won


def best_reply(level: str, game: Game, name: str, right_calza: float) -> float:
    """Exactly how often `name` can win a game of one die each against this level, knowing its every habit.

    A right calza does not end the game, so it is given a chance of winning from there: `right_calza`.
    """

    def wins_by_call(game: Game) -> Array:
        """By the replier's die and the computer's."""
        said, call = rules.open_call(game)
        matches = np.array([face in game.matching_faces(said.bid.face) for face in FACES], int)
        count = matches[:, None] + matches
        caller = count < said.bid.quantity if call.kind == "dudo" else right_calza * (count == said.bid.quantity)
        return np.asarray(caller if call.caller == name else 1.0 - caller)

    def value(game: Game, likely: Array) -> Array:
        """By the replier's die. `likely` is the chance of each of the computer's dice and of its moves so far."""
        if game.call:
            return np.asarray(wins_by_call(game) @ likely)
        if (turn := game.in_progress()) == name:
            calls = [kind for kind in get_args(CallKind) if name in rules.callers(game, kind)]
            replies: list[Choice] = [*rules.legal_bids(game), *calls]
            return np.asarray(np.max([value(made(game, reply), likely) for reply in replies], 0))
        plays = [policy(game, turn, [face], level) if likely[face - 1] else {} for face in FACES]
        choices = {choice for play in plays for choice in play}
        after = (value(made(game, each), likely * [play.get(each, 0) for play in plays]) for each in choices)
        return sum(after, np.zeros(len(FACES)))

    return float(value(game, np.full(len(FACES), 1 / len(FACES))).mean())


def exploited(level: str, house: Rules, right_calza: float = 0.8) -> float:
    """The best reply's wins, averaged over who opens."""
    return float(np.mean([best_reply(level, rules.new_game("AB", house, (1, 1)), name, right_calza) for name in "AB"]))


def _match(label: str, player: Chooser, others: Chooser, seats: int, games: int, preset: str = "perudo") -> None:
    won = wins(player, others, seats, games, PRESETS[preset])
    low, high = binomtest(won, games).proportion_ci(method="wilson")
    print(
        f"{label}, {seats} players, {preset}: {won / games:.1%} of {games} (95%: {low:.1%} to {high:.1%})", flush=True
    )


def _size() -> None:
    """Before any other play, so that loading the tables and the weights is counted."""
    tracemalloc.start()
    for house in PRESETS.values():
        wins(Timed("expert"), Timed("expert"), 2, 4, house.switched([("start-dice", "3")]))
    print(f"most memory while it loads and plays: {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB")
    tracemalloc.stop()
    print(f"tables and weights: {sum(file.stat().st_size for file in TABLES.parent.iterdir()) / 1e6:.2f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=400, help="for the main matches; the others play fewer")
    games, players = parser.parse_args().games, {level: Timed(level) for level in LEVELS}
    beginner, regular, expert = players.values()
    _size()
    match = partial(_match, "expert against the baseline", expert, baseline)
    match(2, games)
    match(4, games)
    for preset in ("classic", "dudo"):
        match(2, games // 4, preset)
    for rival in (counter, bluffer, mind_reader):
        _match(f"expert against the {rival.__name__.replace('_', ' ')}", expert, rival, 2, games // 4)
    _match("expert against regular", expert, regular, 2, games // 4)
    _match("regular against beginner", regular, beginner, 2, games // 4)

    print(f"best reply with one die each, no calza: {exploited('expert', Rules(calza='off')):.2%}")
    for worth in (0.75, 0.775, 0.8):  # by the solved tables, opening with two dice against one wins about 77%
        print(f"the same with calza, a right one winning {worth:.1%}: {exploited('expert', Rules(), worth):.2%}")

    median, slow, slowest = 1000 * np.percentile(expert.seconds, (50, 99, 100))
    print(f"expert's move: median {median:.1f} ms, 99 in 100 within {slow:.1f} ms, slowest {slowest:.0f} ms")


if __name__ == "__main__":
    main()
