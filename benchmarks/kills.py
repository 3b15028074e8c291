"""Kill the referee at random moments, damage its log or its main file, and see what is there when it comes back.

    python -m benchmarks.kills [COUNT]

Each run is the real session and journal, forked from this process so that no time goes on imports. The damage stands
in for what a card may do when the plug is pulled: no real card is measured. Exits with 1 if a game that had been
finished for two seconds is lost, if any loss is silent, or if a game comes back changed.
"""

from __future__ import annotations

import argparse
import json
import multiprocessing
import os
import random
import shutil
import signal
import sys
import tempfile
import time
import traceback
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from tabletop import rules
from tabletop.referee import moves
from tabletop.session import GameSession
from tabletop.storage.database import beside, size_of
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import open_journal
from tabletop.storage.places import Places

SAFE_AFTER_S = 2
FAILURES = ("finished games lost after two seconds", "silent losses", "changed games", "failed starts")
_RUNS_A_FOLDER = 10


def _empty(file: Path, draw: random.Random) -> None:
    os.truncate(file, 0)


def _delete(file: Path, draw: random.Random) -> None:
    file.unlink()


def _cut_short(file: Path, draw: random.Random) -> None:
    os.truncate(file, draw.randrange(size_of(file)))


def _garble(file: Path, draw: random.Random) -> None:
    with file.open("r+b") as opened:
        opened.seek(draw.randrange(size_of(file)))
        opened.write(draw.randbytes(draw.choice((1, 1, 16, 512, 4096, 32768))))


_DAMAGE = (_empty, _delete, _cut_short, _cut_short, _garble, _garble, _garble, _garble)


def _damage(places: Places, draw: random.Random) -> str:
    log, main_file = {"log": beside(places.journal, "-wal")}, {"main file": places.journal}
    files = draw.choice([log, log, main_file, main_file, log | main_file])
    hit = {name: file for name, file in files.items() if size_of(file)}
    for file in hit.values():
        draw.choice(_DAMAGE)(file, draw)
    return f"damaged: {' and '.join(hit) or 'nothing, the log being empty'}"


def _fingerprint(game: rules.Game | None) -> int:
    return zlib.crc32(repr(game).encode())


def _next_move(game: rules.Game | None, draw: random.Random) -> moves.Move:
    if game is None or game.winner:
        return moves.Start(("Ana", "Ben"), dice=(draw.randint(1, 2), 1))
    if game.call:
        return moves.GiveCount(draw.randint(0, game.dice_in_play))
    return moves.MakeCall("dudo") if game.bids else moves.PlaceBid(draw.choice(list(rules.legal_bids(game))))


def _referee(places: Places, seed: float, out: TextIO) -> None:
    """Say what is stored, then play until killed, saying each move once it has been acknowledged."""
    draw = random.Random(seed)
    with open_journal(places) as journal:
        session = GameSession(journal, Evidence(places.evidence))
        for _ in range(2):  # the check of every game may find damage, and a tick acts on it
            journal.wait_for_upkeep(600)
            session.tick()
        logs = {game.id: journal.archive.log(game.id) for game in journal.archive.games()}
        stored = {game_id: [_fingerprint(step.game) for step in log.steps] for game_id, log in logs.items()}
        print(json.dumps([stored, [notice.key for notice in session.snapshot.notices]]), file=out, flush=True)
        while True:
            session.do(_next_move(session.snapshot.view.game, draw))
            game = session.snapshot.view.game
            won_at = time.monotonic() if game and game.winner else None
            print(json.dumps([session.snapshot.game_id, _fingerprint(game), won_at]), file=out, flush=True)
            time.sleep(draw.choice((0, 0, 0.005, 0.02, 0.1, 0.5)))
            session.tick()


def _start_up(places: Places, out: TextIO) -> None:
    with open_journal(places):
        time.sleep(60)


def _killed(work: Callable[[TextIO], None], life_s: float, from_first_line: bool) -> tuple[list[Any], float]:
    """What a forked process said before it was killed, and when that was."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            work(os.fdopen(writing, "w"))
        except BaseException:
            traceback.print_exc()
        os._exit(1)
    os.close(writing)
    with os.fdopen(reading) as said:
        first = [said.readline()] if from_first_line else []
        time.sleep(life_s)
        os.kill(child, signal.SIGKILL)
        killed_at, _ = time.monotonic(), os.waitpid(child, 0)
        return [json.loads(line) for line in (*first, *said) if line.endswith("\n")], killed_at


@dataclass
class _Tally:
    counts: Counter[str] = field(default_factory=Counter)
    oldest_loss_s: float = 0
    """How long before the kill a finished game that was lost had ended."""
    acknowledged: dict[str, list[int]] = field(default_factory=dict)
    won_at: dict[str, float] = field(default_factory=dict)

    def hear(self, moves_made: list[Any]) -> None:
        for game_id, state, won_at in moves_made:
            self.acknowledged.setdefault(game_id, []).append(state)
            self.counts.update(["moves", *["finished games"] * bool(won_at)])
            if won_at:
                self.won_at[game_id] = won_at

    def judge(self, stored: dict[str, list[int]], notices: list[str], killed_at: float) -> None:
        lost = False
        for game_id, states in self.acknowledged.items():
            kept = stored.get(game_id, [])
            self.counts["changed games"] += kept[: len(states)] != states[: len(kept)]
            lost |= len(kept) < len(states)
            if len(kept) < len(states) and game_id in self.won_at:
                age_s = killed_at - self.won_at.pop(game_id)
                self.oldest_loss_s = max(self.oldest_loss_s, age_s)
                self.counts[FAILURES[0] if age_s >= SAFE_AFTER_S else "games lost just after they ended"] += 1
        admitted = bool({"games-moves-lost", "games-lost"}.intersection(notices))
        self.counts["announced losses" if admitted else "silent losses"] += lost
        self.counts["mended with no loss"] += "games-mended" in notices
        self.acknowledged = stored


def _one_folder(longest_s: float, seed_and_runs: tuple[int, int]) -> _Tally:
    seed, runs = seed_and_runs
    draw, tally, killed_at = random.Random(seed), _Tally(), 0.0
    places = Places(Path(tempfile.mkdtemp()))
    for run in range(runs + 1):
        referee, last = partial(_referee, places, draw.random()), run == runs
        said, now = _killed(referee, 0 if last else draw.uniform(0, longest_s), from_first_line=True)
        if not said:
            tally.counts["failed starts"] += 1
            break
        tally.judge(said[0][0], said[0][1], killed_at)
        if not last:
            tally.hear(said[1:])
            tally.counts.update(["runs", _damage(places, draw)])
            killed_at = now
            if draw.random() < 0.2:
                tally.counts["also killed while mending"] += 1
                _killed(partial(_start_up, places), draw.uniform(0, 0.06), from_first_line=False)
    shutil.rmtree(places.root)
    return tally


def run(count: int, at_once: int, longest_s: float) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, open_journal(places := Places(Path(folder))) as journal:
        session, draw = GameSession(journal, Evidence(places.evidence)), random.Random(0)
        for _ in range(8):  # so that what is built on first use is built once
            session.do(_next_move(session.snapshot.view.game, draw))
        journal.archive.log(session.snapshot.game_id or "")
    shares = [min(_RUNS_A_FOLDER, count - done) for done in range(0, count, _RUNS_A_FOLDER)]
    with multiprocessing.get_context("fork").Pool(at_once) as pool:
        tallies = pool.map(partial(_one_folder, longest_s), enumerate(shares), 1)
    counts = sum((tally.counts for tally in tallies), Counter[str]())
    oldest_s = round(max(tally.oldest_loss_s for tally in tallies), 3)
    return {**dict(sorted(counts.items())), "oldest finished game lost, s": oldest_s} | {k: counts[k] for k in FAILURES}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("count", type=int, nargs="?", default=1000)
    parser.add_argument("--at-once", type=int, default=4, help="how many referees play side by side")
    parser.add_argument("--longest", type=float, default=3, metavar="SECONDS", help="how long one may live")
    arguments = parser.parse_args()
    print(json.dumps(figures := run(arguments.count, arguments.at_once, arguments.longest), indent=1))
    sys.exit(any(figures[failure] for failure in FAILURES))


if __name__ == "__main__":
    main()
