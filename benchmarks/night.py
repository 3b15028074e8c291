"""Hours of simulated play through camera, panel, page and voice, watching memory, threads and open files (Linux).

    python -m benchmarks.night [HOURS]

Time is simulated. To finish in minutes the table is small and frames come twice a second at most.
"""

from __future__ import annotations

import argparse
import gc
import json
import random
import tempfile
import threading
from contextlib import ExitStack, closing
from pathlib import Path

from benchmarks.service import fetch
from tabletop.app.panel_wiring import open_panel
from tabletop.app.vision_thread import VisionThread
from tabletop.bots import opponents
from tabletop.referee import moves
from tabletop.session import GameSession
from tabletop.settings.file import load_settings
from tabletop.sim.game import SimulatedTable
from tabletop.sim.table import DrawnTable
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import open_journal
from tabletop.storage.places import Places
from tabletop.voice import speak
from tabletop.web import serve

THINKING_S = 20
_SAMPLES = 8
_MOST_GROWTH_MB = 15


def footprint() -> dict[str, int]:
    gc.collect()
    resident_kb = int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0])
    return {
        "mb": resident_kb // 1000,
        "threads": threading.active_count(),
        "files": len(list(Path("/proc/self/fd").iterdir())),
    }


def _take_turn(session: GameSession, table: SimulatedTable, rng: random.Random) -> int:
    """The first seat's part. Returns 1 if it had to answer a question."""
    view = session.snapshot.view
    if not view.game or view.game.winner:
        session.do(moves.Start(("Ana", "Ben", "Cy")))
    elif view.question:
        session.do(moves.GiveCount(0))
        return 1
    elif view.game.turn == "Ana" and not view.game.call and (own := table.human_hand()):
        session.do(opponents.choose(view.game, "Ana", own[1], rng))
    return 0


def run(folder: Path, hours: float, check_growth: bool = True) -> dict[str, object]:
    places, settings, rng, now = Places(folder), load_settings(), random.Random(0), [0.0]
    samples: list[dict[str, int]] = []
    with ExitStack() as stack:
        session = stack.enter_context(
            closing(GameSession(stack.enter_context(open_journal(places)), Evidence(places.evidence, 5)))
        )
        session.do(moves.Start(("Ana", "Ben", "Cy")))
        table = SimulatedTable(
            session, True, 0, lambda: now[0], lambda seats: DrawnTable(seats, 1, (960, 800), 26), THINKING_S
        )
        vision = VisionThread(session, lambda tuning: table, places.calibration, clock=lambda: now[0])
        vision.lend(False)
        panel = stack.enter_context(
            open_panel(session, settings, pins="mock", terminal=False, quit=print, power_off=None)
        )
        stack.enter_context(speak(session, settings.sound))
        url = stack.enter_context(serve(session, vision, port=0, panel=lambda: panel)).url
        questions, revision, turn_at = 0, -1, 0.0
        while len(samples) < _SAMPLES:
            vision.step()
            now[0] += 0.5 if session.context and session.context.called else 1.5
            session.tick()
            if revision != (view := session.snapshot.view).revision:
                revision, turn_at = view.revision, now[0] + THINKING_S
                fetch(
                    url
                    + (
                        f"/api/evidence/{view.ruling.evidence}"
                        if view.ruling and view.ruling.evidence
                        else "/api/state"
                    )
                )
            if now[0] >= turn_at:
                questions += _take_turn(session, table, rng)
            if now[0] >= (len(samples) + 1) * hours * 3600 / _SAMPLES:
                samples.append(footprint())
        games = session.archive.games()
        rounds = sum(len(session.archive.log(game.id).verdicts) for game in games)
    series = {name: [sample[name] for sample in samples] for name in samples[0]}
    for name, slack in (("mb", _MOST_GROWTH_MB), ("threads", 2), ("files", 4)) if check_growth else ():
        assert min(series[name][-2:]) <= max(series[name][: _SAMPLES // 2]) + slack, f"{name} grew: {series[name]}"
    return {"hours": hours, "games": len(games), "rounds": rounds, "questions": questions, **series}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("hours", type=float, nargs="?", default=8)
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(run(Path(folder), parser.parse_args().hours)))


if __name__ == "__main__":
    main()
