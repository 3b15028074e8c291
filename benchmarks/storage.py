"""Start-up and a press with few stored games and with many, and the replay of the longest records.

    python -m benchmarks.storage [--games N] [--whole]

The last two games are whole. So are the others with --whole, which takes about 0.5 MB of disk for each; without it
they keep their first few events.
"""

from __future__ import annotations

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from tabletop import rules
from tabletop.record.grammar import MOST_STATEMENTS
from tabletop.referee import commands, moves
from tabletop.referee.events import Event
from tabletop.referee.referee import Referee
from tabletop.replay.replayer import Replayer
from tabletop.reveal.report import Reading
from tabletop.session import GameSession
from tabletop.storage import database
from tabletop.storage.backups import back_up
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal, open_journal
from tabletop.storage.places import Places
from tabletop.vision.die import Die

_NAMES = ("Ana", "Ben", "Cy", "Dee", "Eve", "Flo")
_Times = list[tuple[float, float]]
_FEW_EVENTS, _STARTS, _PRESSES = 10, 9, 50
_COPIES = "WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < :copies) "


def _reading(number: int, draw: random.Random) -> Reading:
    chances = [draw.random() * 1e-6 for _ in range(5)]
    chances.insert(draw.randrange(6), 1 - sum(chances))
    x, y, size, *lab = (draw.uniform(20, 90) for _ in range(6))
    return Reading(number, Die(x, y, size, tuple(chances), colour=(lab[0], lab[1], lab[2])))


def _whole_game() -> list[Event]:
    """Six players, four bids a round, and every die read by the camera."""
    draw, referee = random.Random(1), Referee()
    events = referee.do(moves.Start(_NAMES))
    while not (game := referee.log.game).winner:
        if game.call:
            events += referee.do(commands.Judge(tuple(_reading(n, draw) for n in range(game.dice_in_play))))
        elif len(game.bids) < 4 and (bids := rules.legal_bids(game)):
            events += referee.do(moves.PlaceBid(draw.choice(sorted(bids, key=lambda bid: bid.quantity)[:9])))
        else:
            events += referee.do(moves.MakeCall("dudo"))
    return events


def _fill(places: Places, games: int, whole: bool) -> None:
    events = _whole_game()
    with closing(Journal(places.journal)) as journal:
        journal.append("first", events if whole else events[:_FEW_EVENTS], time.time())
    with closing(database.writer(places.journal)) as connection, connection:
        for copy in (
            "INSERT INTO games (id, started, updated, events) SELECT n, started, updated, events FROM copies, games",
            "INSERT INTO events (game, at, kind, body) SELECT n, at, kind, body FROM copies CROSS JOIN events",
        ):
            connection.execute(_COPIES + copy, {"copies": games - 3})
    with closing(Journal(places.journal)) as journal:
        journal.append("last but one", events, time.time())
        journal.append("last", events, time.time())


@contextmanager
def _timed(times: _Times) -> Iterator[None]:
    clock, processor = time.perf_counter(), time.thread_time()
    yield
    times.append((time.perf_counter() - clock, time.thread_time() - processor))


def _median(times: _Times) -> str:
    clock, processor = (1000 * statistics.median(each) for each in zip(*times, strict=True))
    return f"{clock:.1f} ms ({processor:.1f} of processor time)"


def _measure(games: int, whole: bool) -> None:
    backups: _Times = []
    starts: _Times = []
    presses: _Times = []
    with tempfile.TemporaryDirectory() as folder:
        places = Places(Path(folder))
        _fill(places, games, whole)
        with _timed(backups):
            back_up(places.journal, places.backups)
        for _ in range(_STARTS):
            with ExitStack() as stack, _timed(starts):
                stack.callback(GameSession(stack.enter_context(open_journal(places)), Evidence(places.evidence)).close)
        with open_journal(places) as journal, closing(GameSession(journal, Evidence(places.evidence))) as session:
            session.do(moves.Start(_NAMES))
            for press in (moves.PlaceBid(rules.Bid(2, 4)), commands.Undo()) * _PRESSES:
                with _timed(presses):
                    session.do(press)
        print(f"{games} games, {places.journal.stat().st_size / 1e6:.1f} MB")
    print(f"  start-up {_median(starts)}\n  a press {_median(presses)}\n  a backup {_median(backups)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--whole", action="store_true")
    arguments = parser.parse_args()
    for games in (10, arguments.games):
        _measure(games, arguments.whole)
    for statement in ("reroll", "bid 2x2 by Ana", "rename Ana to Ana"):
        record = "players Ana, Ben\n" + "bid 2x2 by Ana\n" * 200 + f"{statement}\n" * (MOST_STATEMENTS - 201)
        began = time.process_time()
        assert Replayer().replay(record).error is None
        print(f'a longest record of "{statement}": {time.process_time() - began:.1f} s of processor time')


if __name__ == "__main__":
    main()
