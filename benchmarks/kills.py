"""Kill the referee at random moments, damage one of its files, and see what is there when it comes back.

    python -m benchmarks.kills [COUNT]

Each run is the real session and journal, forked from this process so that no time goes on imports. It plays, undoes
and edits the roster. The damage stands in for what a card may do when the plug is pulled: no real card is measured.
Exits with 1 if a game that had been finished for two seconds or an edit as old is lost, if any loss is silent or
understated, or if a game comes back changed.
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
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from tabletop import rules
from tabletop.referee import commands, moves
from tabletop.session import GameSession
from tabletop.storage.database import beside, size_of
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import open_journal
from tabletop.storage.places import Places

SAFE_AFTER_S = 2
FAILURES = (
    *("finished games lost after two seconds", "edits lost after two seconds"),
    *("silent losses", "understated losses", "changed games", "failed starts"),
)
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
    """The journal, its log and the newest backup, which matter most, are hit most."""
    files = sorted(file for file in (*places.root.glob("games.*"), *places.backups.glob("*")) if size_of(file))
    if not files:
        return "damaged: nothing, since nothing was stored yet"
    newest, journal = places.backup_files()[:1], (places.journal, beside(places.journal, "-wal"))
    (file,) = draw.choices(files, [4 if file in journal else 2 if file in newest else 1 for file in files])
    draw.choice(_DAMAGE)(file, draw)
    if file.parent == places.backups:
        return f"damaged: {'the newest backup' if file in newest else 'another file among the backups'}"
    return f"damaged: {file.name}"


def _next_move(game: rules.Game | None, draw: random.Random) -> commands.Command:
    if game and (game.bids or game.winner) and draw.random() < 0.1:
        return commands.Undo()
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
        journal.wait_for_upkeep(600)  # the check of every game may find damage
        stored = {game.id: (game.events, game.checksum) for game in journal.archive.games()}
        edits = int(journal.kept().get("edits", 0))
        notice = journal.notice and {"key": journal.notice.key, **dict(journal.notice.details)}
        print(json.dumps([stored, edits, notice]), file=out, flush=True)
        while True:
            if draw.random() < 0.1:
                journal.keep({"edits": str(edits := edits + 1)})
            session.do(_next_move(session.snapshot.view.game, draw))
            game, (latest,) = session.snapshot.view.game, journal.archive.games(1)
            made = [latest.id, latest.events, latest.checksum, bool(game and game.winner), edits, time.monotonic()]
            print(json.dumps(made), file=out, flush=True)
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
    acknowledged: dict[str, dict[int, int]] = field(default_factory=dict)
    """Each game's checksum after so many events."""
    won_at: dict[str, float] = field(default_factory=dict)
    edited_at: dict[int, float] = field(default_factory=dict)
    owed: set[str] = field(default_factory=set)
    """The finished games lost since the last win, all of which a standing notice must count."""
    warned: bool = False

    def hear(self, moves_made: list[Any]) -> None:
        for game_id, events, checksum, won, edits, at in moves_made:
            self.acknowledged.setdefault(game_id, {})[events] = checksum
            self.counts.update(["moves", *["wins"] * won])
            self.edited_at.setdefault(edits, at)
            self.won_at.pop(game_id, None)
            self.owed.discard(game_id)
            if won:
                self.won_at[game_id], self.owed, self.warned = at, set(), False

    def judge(self, stored: dict[str, list[int]], edits: int, notice: dict[str, Any] | None, killed_at: float) -> None:
        short = 0
        for game_id, checksums in self.acknowledged.items():
            events, checksum = stored.get(game_id, (0, 0))
            self.counts["changed games"] += checksums.get(events, checksum) != checksum
            short += events < max(checksums)
            if events != max(checksums) and (won_at := self.won_at.pop(game_id, None)) and events < max(checksums):
                self.owed.add(game_id)
                self.oldest_loss_s = max(self.oldest_loss_s, age_s := killed_at - won_at)
                self.counts[FAILURES[0] if age_s >= SAFE_AFTER_S else "games lost just after they ended"] += 1
        lost_edits = [killed_at - at for edit, at in self.edited_at.items() if edit > edits]
        self.counts[FAILURES[1]] += any(age_s >= SAFE_AFTER_S for age_s in lost_edits)
        said = notice["key"] if notice else None
        self.counts["silent losses" if said in (None, "games-mended") else "announced losses"] += bool(
            short or lost_edits
        )
        admitted = notice["count"] if notice and said == "games-lost" else 0
        self.counts["understated losses"] += said != "games-uncounted" and len(self.owed) > admitted
        if said and not (short or lost_edits):
            warned = "warned again of an earlier loss" if self.warned else "warned, with no acknowledged loss"
            self.counts["mended with no loss" if said == "games-mended" else warned] += 1
        self.warned = said not in (None, "games-mended")
        self.acknowledged = {game_id: {events: checksum} for game_id, (events, checksum) in stored.items()}
        self.edited_at = {edits: killed_at}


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
        tally.judge(said[0][0], said[0][1], said[0][2], killed_at)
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
    parser.add_argument("--at-once", type=int, default=8, help="how many referees play side by side")
    parser.add_argument("--longest", type=float, default=3, metavar="SECONDS", help="how long one may live")
    arguments = parser.parse_args()
    print(json.dumps(figures := run(arguments.count, arguments.at_once, arguments.longest), indent=1))
    sys.exit(any(figures[failure] for failure in FAILURES))


if __name__ == "__main__":
    main()
