"""Whole simulated games, each round revealed in a way drawn by chance, each bid on the knife edge.

python -m benchmarks.reveals --count 300
"""

from __future__ import annotations

import argparse
import json
import random
from collections import Counter

from benchmarks.players import Players
from benchmarks.reveal_kinds import ALL_SEEN, SOME_HIDDEN, Kind
from tabletop.referee import moves
from tabletop.text import say
from tabletop.vision.reader import Reader

_ROUNDS_A_GAME = 8


def _shown(players: Players) -> list[int]:
    """The faces that the script has left in the open."""
    stage = players.stage
    lifted = [seat for seat in players.seats if (stage.cups[seat].place != stage.table.seats[seat]).any()]
    stacked = {seat: stage.hands[seat][0].layer != stage.hands[seat][-1].layer for seat in lifted}
    return [face for seat in lifted for face in players.hands[seat][stacked[seat] :]]


def play_round(players: Players, kind: Kind) -> tuple[str, float]:
    """The outcome, and how long after the dice lay clear the verdict fell. "silent" is nothing said within 4 s."""
    players.wait(1.5)
    bid, game = players.bid_on_the_edge(), players.game
    count, matching = players.matching(bid.face), game.matching_faces(bid.face)
    players.wait(1)
    kind(players)
    decidable = True
    if kind in SOME_HIDDEN:
        shown = _shown(players)
        seen = sum(face in matching for face in shown)
        decidable = not seen < bid.quantity <= seen + game.dice_in_play - len(shown)
    players.wait_until_clear(4, or_verdict=True)
    if not (ruled := players.ruled):
        players.press(moves.GiveCount(count))
        return "silent" if not players.first_question else "asked" if decidable else "rightly asked", 0
    assert ruled.view.ruling
    if not decidable or (ruled.view.ruling.verdict.count >= bid.quantity) != (count >= bid.quantity):
        return "wrong", 0
    return "asked" if players.first_question else "right", 0 if kind in SOME_HIDDEN else ruled.at - players.clear


def _clear_up(players: Players) -> None:
    verdict = players.referee.log.verdicts[-1].verdict
    assert verdict
    players.wait_until_clear(players.rng.uniform(0.5, 2))
    players.scoop()
    players.deal()
    seat = players.game.player(verdict.player).seat - 1
    players.until(players.stage.discard(seat, players.rng.randint(1, 6), players.now + players.rng.uniform(0.1, 2)))
    players.wait_until_clear()


def play_game(reader: Reader, seed: int, fps: float, most: int) -> list[tuple[str, float]]:
    rng = random.Random(seed)
    dice = [rng.randint(2, 5) for _ in range(rng.randint(2, 6))]
    players = Players(reader, dice, seed, fps, alike=seed % 4 == 3)
    outcomes: list[tuple[str, float]] = []
    players.stage.put_panel()
    for _ in range(rng.randint(0, 4)):
        players.stage.discard(rng.randrange(len(dice)), rng.randint(1, 6))
    while len(outcomes) < most and not players.game.winner:
        kind = rng.choice(ALL_SEEN + SOME_HIDDEN)
        outcomes.append(outcome := play_round(players, kind))
        if outcome[0] in ("wrong", "silent", "asked") or outcome[1] > (1 if fps > 2 else 2):
            question = players.first_question and players.first_question.view.question
            print(f"game {seed}, round {len(outcomes)}, {kind.__name__}: {outcome}", question and say(question.note))
        _clear_up(players)
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--fps", type=float, default=8)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    reader, seed = Reader(), args.seed
    outcomes: list[tuple[str, float]] = []
    while len(outcomes) < args.count:
        outcomes += play_game(reader, seed, args.fps, min(_ROUNDS_A_GAME, args.count - len(outcomes)))
        seed += 1
    slowest = round(max(delay for _, delay in outcomes), 2)
    print(json.dumps({"reveals": len(outcomes), **Counter(name for name, _ in outcomes), "slowest_s": slowest}))


if __name__ == "__main__":
    main()
