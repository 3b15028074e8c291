"""Whole simulated games at tables whose habits are drawn by chance, each bid on the knife edge.

    python -m benchmarks.reveals --count 200
    python -m benchmarks.reveals --seats 10 --count 50 --rounds 50

Delays include the processor time spent reading. The exit status is 1 after a wrong verdict.
"""

from __future__ import annotations

import argparse
import json
import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, islice

import cv2

from benchmarks.figures import delay_figures
from benchmarks.simulated_game import SimulatedGame
from benchmarks.simulated_rounds import Result, play_round
from tabletop.rules import FULL_HAND
from tabletop.sim.habits import Habits
from tabletop.text import say
from tabletop.vision.reader import Reader

_STAYS_DOWN = 0.08
_LONGEST_SILENCE_S = 3


def random_game(reader: Reader, seed: int, fps: float, seats: int | None = None, timed: bool = False) -> SimulatedGame:
    """Half of them are joined mid-game, with lost dice already lying about."""
    rng = random.Random(f"table {seed}")
    fewest = rng.choice((2, FULL_HAND))
    dice = [rng.randint(fewest, FULL_HAND) for _ in range(seats or rng.randint(2, 6))]
    table = SimulatedGame(reader, dice, habits=Habits.random(seed), seed=seed, fps=fps, timed=timed)
    for player in table.players:
        for _ in range(FULL_HAND - len(player.hand)):
            player.has_lost(rng.randint(1, 6))
    return table


def rounds_of(table: SimulatedGame) -> Iterator[Result]:
    while not table.game.winner:
        yield play_round(table, stays_down=table.rng.random() < _STAYS_DOWN)


def summary(results: Sequence[Result]) -> dict[str, object]:
    return {
        "reveals": len(results),
        **Counter(result.outcome for result in results),
        "calzas": sum(result.call == "calza" for result in results),
        "bids_on_ones": sum(result.face == 1 for result in results),
        **delay_figures([r.delay_s for r in results if r.delay_s is not None and not r.hidden]),
        "with_hidden_dice": {
            "reveals": sum(result.hidden > 0 for result in results),
            **delay_figures([r.delay_s for r in results if r.delay_s is not None and r.hidden]),
        },
        "longest_silence_s": round(max(result.silence_s for result in results), 2),
    }


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=200, help="reveals in all")
    parser.add_argument("--rounds", type=int, default=5, help="the most of each game")
    parser.add_argument("--seats", type=int, help="default: two to six")
    parser.add_argument("--fps", type=float, default=8)
    parser.add_argument("--seed", type=int, default=0, help="the first game's")
    parser.add_argument("--untimed", action="store_true", help="reading takes no time, so a seed repeats exactly")
    args = parser.parse_args(arguments)
    cv2.setNumThreads(1)
    reader, seeds = Reader(1), count(args.seed)
    results: list[Result] = []
    while len(results) < args.count:
        with random_game(reader, seed := next(seeds), args.fps, args.seats, not args.untimed) as table:
            for number, result in enumerate(islice(rounds_of(table), min(args.rounds, args.count - len(results))), 1):
                results.append(result)
                if result.outcome not in ("unaided", "rightly asked") or result.silence_s > _LONGEST_SILENCE_S:
                    when = f"called at {result.said_s:.1f} s, seen at {result.seen_s:.1f} s"
                    what = f"{result.outcome}, silent for {result.silence_s:.1f} s"
                    print(f"seed {seed}, round {number} ({when}): {what}", *map(say, result.asked), file=sys.stderr)
    print(json.dumps(summary(results)))
    return int(any(result.outcome == "wrong" for result in results))


if __name__ == "__main__":
    sys.exit(main())
