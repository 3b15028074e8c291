"""Whole simulated games to the last die, at tables whose habits are drawn by chance, each bid on the knife edge.

    python -m benchmarks.reveals --count 200                # drawn frames, through the real networks
    python -m benchmarks.reveals --count 3000 --stand-ins   # the real watcher and referee, without the networks

Each miss is printed with its seed and round. To repeat it, give the same options with `--seed SEED --games 1`.
The exit status is 1 after a wrong verdict.
"""

from __future__ import annotations

import argparse
import json
import random
import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, islice
from typing import get_args

import cv2

from benchmarks.figures import delay_figures
from benchmarks.simulated_game import SimulatedGame
from benchmarks.simulated_results import Outcome, Pressed, Result
from benchmarks.simulated_rounds import rounds_of
from tabletop.rules import FULL_HAND, RefusedError
from tabletop.sim.habits import Habits
from tabletop.text import say
from tabletop.vision.reader import Reader

_STAYS_DOWN = 0.05
_FRAME_RATES = (2, 3, 6, 10)
_AS_IT_SHOULD: tuple[Outcome, ...] = ("unaided", "rightly asked")


def random_game(
    reader: Reader | None,
    seed: int,
    fps: float | None = None,
    seats: int | None = None,
    timed: bool = False,
    unlogged: float | None = None,
) -> SimulatedGame:
    """Half of them are joined mid-game, with lost dice already lying about. The emblem is given, as for a film."""
    rng, habits = random.Random(f"table {seed}"), Habits.random(seed)
    fewest = rng.choice((2, FULL_HAND))
    dice = [rng.randint(fewest, FULL_HAND) for _ in range(seats or rng.randint(2, 6))]
    habits = habits if unlogged is None else replace(habits, unlogged=unlogged)
    fps = fps or _FRAME_RATES[seed % len(_FRAME_RATES)]
    table = SimulatedGame(reader, dice, habits=habits, seed=seed, fps=fps, timed=timed, emblem=1)
    for player in table.players:
        for _ in range(FULL_HAND - len(player.hand)):
            player.has_lost(rng.randint(1, 6))
    return table


def _outcomes(results: Sequence[Result]) -> dict[str, object]:
    """As `unaided_percent` has it, a question will do where what the camera could see did not settle the round."""
    counts = Counter(result.outcome for result in results)
    return {
        "rounds": len(results),
        **{outcome: counts[outcome] for outcome in get_args(Outcome)},
        "unaided_percent": round(100 * sum(counts[outcome] for outcome in _AS_IT_SHOULD) / len(results), 1),
    }


def summary(results: Sequence[Result]) -> dict[str, object]:
    by_press = {pressed: [result for result in results if result.pressed == pressed] for pressed in get_args(Pressed)}
    delays = [(result.delay_s, result.hidden) for result in by_press["in time"] if result.delay_s is not None]
    return {
        **_outcomes(results),
        "mistallied": sum(result.mistallied for result in results),
        "held_up_by_the_round_before": sum(result.held_up for result in results),
        "unlogged_and_tallied": sum(result.tallied for result in by_press["never"]),
        **delay_figures([delay for delay, hidden in delays if not hidden]),
        "with_hidden_dice": delay_figures([delay for delay, hidden in delays if hidden]),
        "pressed": {pressed: _outcomes(some) for pressed, some in by_press.items() if some},
    }


def _report(seed: int, number: int, result: Result) -> None:
    when = f"called at {result.said_s:.1f} s, seen at {result.seen_s:.1f} s"
    what = ", ".join([result.outcome, *["mistallied"] * result.mistallied, f"pressed {result.pressed}", *result.tags])
    print(f"seed {seed}, round {number} ({when}): {what}.", *map(say, result.asked[-3:]), file=sys.stderr, flush=True)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=200, help="rounds in all")
    parser.add_argument("--games", type=int, help="the most games")
    parser.add_argument("--rounds", type=int, help="the most of each game")
    parser.add_argument("--seats", type=int, help="default: two to six")
    parser.add_argument("--fps", type=float, help="default: 2, 3, 6 and 10, game by game")
    parser.add_argument("--unlogged", type=float, help="the share of rounds with no press; default: by the table")
    parser.add_argument("--seed", type=int, default=0, help="the first game's")
    parser.add_argument("--stand-ins", action="store_true", help="the truth and modelled noise replace the networks")
    parser.add_argument("--timed", action="store_true", help="delays include reading, so a seed repeats only roughly")
    args = parser.parse_args(arguments)
    cv2.setNumThreads(1)
    began = time.process_time()
    results: list[Result] = []
    games: Counter[str] = Counter(games=0, games_won=0, games_refused=0)
    for seed in islice(count(args.seed), args.games):
        if (left := args.count - len(results)) <= 0:
            break
        reader = None if args.stand_ins else Reader(1)  # a reader remembers its table
        with random_game(reader, seed, args.fps, args.seats, args.timed, args.unlogged) as table:
            try:
                for number, result in enumerate(
                    islice(rounds_of(table, _STAYS_DOWN), min(args.rounds or left, left)), 1
                ):
                    results.append(result)
                    if result.outcome not in _AS_IT_SHOULD or result.mistallied:
                        _report(seed, number, result)
            except RefusedError as refusal:
                print(
                    f"seed {seed}, at {table.now:.1f} s: a true press was refused.", say(refusal.why), file=sys.stderr
                )
                games.update(games_refused=1)
            games.update(games=1, games_won=bool(table.game.winner))
    cost = round((time.process_time() - began) / len(results), 2)
    print(json.dumps({"stand_ins": args.stand_ins, **summary(results), **games, "cpu_s_a_round": cost}))
    return int(any(result.outcome == "wrong" for result in results))


if __name__ == "__main__":
    sys.exit(main())
