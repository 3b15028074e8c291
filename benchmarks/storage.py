"""Start-up, a press and a backup with few stored games and with many, and the replay of the longest records.

    python -m benchmarks.storage [--games N] [--whole]

The last two games are whole. So are the others with --whole, which takes about 0.5 MB of disk for each; without it
they keep their first few events.
"""

from __future__ import annotations

import argparse
import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from tabletop import rules
from tabletop.record.grammar import MOST_STATEMENTS
from tabletop.referee import commands, moves
from tabletop.referee.events import Event
from tabletop.referee.referee import Referee
from tabletop.replay.replayer import Replayer
from tabletop.reveal.report import Reading
from tabletop.session import GameSession
from tabletop.storage import codec, contents, database
from tabletop.storage.archive import Archive, JournalError
from tabletop.storage.backups import KEPT
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import open_journal
from tabletop.storage.places import BACKUP_NAME, Places, next_numbered
from tabletop.vision.die import Die

_NAMES = ("Ana", "Ben", "Cy", "Dee", "Eve", "Flo")
_Times = list[tuple[float, float]]
_FEW_EVENTS, _STARTS, _PRESSES, _WINS = 10, 5, 50, 5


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
    rows = [(time.time(), *codec.encode(event)) for event in (events if whole else events[:_FEW_EVENTS])]
    with closing(database.writer(places.journal)) as connection, connection:
        for number in range(games - 2):
            contents.save_game(connection, contents.GameRows(f"{number:032x}").then(rows))
    with open_journal(places) as journal:
        journal.append("last but one", events, time.time())
        journal.append("last", events, time.time())
        journal.wait_for_upkeep(3600)


@contextmanager
def _timed(times: _Times) -> Iterator[None]:
    clock, processor = time.perf_counter(), time.thread_time()
    yield
    times.append((time.perf_counter() - clock, time.thread_time() - processor))


def _median(times: _Times) -> str:
    clock, processor = (1000 * statistics.median(each) for each in zip(*times, strict=True))
    return f"{clock:.1f} ms ({processor:.1f} of processor time)"


def _seconds_until(holds: Callable[[], object]) -> float:
    began = time.perf_counter()
    while not holds():
        time.sleep(0.005)
    return time.perf_counter() - began


def _win_a_game(session: GameSession, places: Places) -> float:
    """How long it takes to reach the newest backup."""
    for command in (moves.Start(_NAMES[:2], dice=(1, 1)), moves.PlaceBid(rules.Bid(2, 4)), moves.MakeCall("dudo")):
        session.do(command)
    session.do(moves.GiveCount(0))
    game_id = session.snapshot.game_id or ""

    def secured() -> bool:
        with suppress(JournalError):  # the backup was renamed meanwhile
            backed_up = Archive(places.backup_files()[0]).log(game_id)
            return bool(backed_up.steps and backed_up.game.winner)
        return False

    return _seconds_until(secured)


def _press(session: GameSession) -> str:
    presses: _Times = []
    session.do(moves.Start(_NAMES))
    for press in (moves.PlaceBid(rules.Bid(2, 4)), commands.Undo()) * _PRESSES:
        with _timed(presses):
            session.do(press)
    return _median(presses)


def _measure(games: int, whole: bool) -> None:
    starts: _Times = []
    with tempfile.TemporaryDirectory() as folder:
        places = Places(Path(folder))
        _fill(places, games, whole)
        print(f"{games} games, {places.journal.stat().st_size / 1e6:.1f} MB")
        while len(kept := places.backup_files()) < KEPT:
            shutil.copy(kept[0], next_numbered(places.backups, BACKUP_NAME))
        for _ in range(_STARTS):
            with ExitStack() as stack, _timed(starts):
                stack.callback(GameSession(stack.enter_context(open_journal(places)), Evidence(places.evidence)).close)
        print(f"  start-up {_median(starts)}")
        with open_journal(places) as journal, closing(GameSession(journal, Evidence(places.evidence))) as session:
            began = time.process_time()
            print(f"  a press while a new backup is being made and checked {_press(session)}")
            secured = [_win_a_game(session, places) for _ in range(_WINS)]
            journal.wait_for_upkeep(3600)
            print(f"  that backup takes {time.process_time() - began:.1f} s of processor time")
            print(f"  a press afterwards {_press(session)}")
            secured += [_win_a_game(session, places) for _ in range(_WINS)]
            print(f"  a finished game is in a backup after {max(secured):.2f} s at worst")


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
