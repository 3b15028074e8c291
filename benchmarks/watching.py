"""What watching costs as a share of one core, and how soon a press lights its LED while frames are being read.

    python -m benchmarks.watching [--films FOLDER [--fps N] [--only FILE ...]]

Shares are processor time, and leave out what a real camera, or drawing or decoding the frames, costs. What it costs to
decode a 1440p webcam's JPEG for each look is given apart. The whole games are simulated, unless a folder of labelled
films is given, as for benchmarks.films.
"""

from __future__ import annotations

import argparse
import itertools
import json
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from unittest import mock

import cv2

from benchmarks.films import add_film_arguments, labelled_films, replay
from benchmarks.reveals import random_game
from benchmarks.simulated_rounds import rounds_of
from tabletop.app.panel_wiring import RunningPanel, open_panel
from tabletop.app.vision_thread import VisionThread
from tabletop.arrays import Picture
from tabletop.recording.folder import Recordings
from tabletop.referee import commands, moves
from tabletop.replay.replayer import Replayer
from tabletop.reveal.report import Report, RoundContext
from tabletop.reveal.thresholds import IDLE_GAP_S
from tabletop.reveal.watcher import Watcher
from tabletop.session import GameSession
from tabletop.settings.file import load_settings
from tabletop.sim.habits import Habits
from tabletop.sim.people import People
from tabletop.sim.still import SetTable
from tabletop.sim.table import DrawnTable, photograph
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tabletop.text import say
from tabletop.vision.reader import Reader

_STILL_S, _PRESSES = 20, 40
_GAMES, _ROUNDS = 3, 3
_WEBCAM_SIZE, _DECODINGS = (2560, 1440), 40


class _Frames(SetTable):
    """Cups, drinks and lost dice at 2304x1296, with nobody moving."""

    def __init__(self) -> None:
        super().__init__()
        people = People(DrawnTable(3, 1), Habits(lost=("beside", "middle"), clutter=True))
        for player in people.players:
            player.has_lost(4)
        self._frames: Iterator[Picture] = itertools.cycle([people.scene.picture(0) for _ in range(4)])

    def capture(self) -> Picture:
        return next(self._frames)


def _press_ms(panel: RunningPanel, session: GameSession, key: str) -> float:
    """Until the next seat's light is published, which follows its pin."""
    before, lit = dict(panel.lights()), threading.Event()
    stop = panel.watch(lambda face, image: lit.set() if face.lights != before else None)
    began = time.perf_counter()
    panel.drive(key, True)
    assert lit.wait(5), "the press was not taken"
    took = time.perf_counter() - began
    panel.drive(key, False)
    stop()
    session.do(commands.Undo())
    time.sleep(1.1)
    return 1000 * took


def _decoding_s() -> float:
    _, jpeg = cv2.imencode(".jpg", cv2.resize(_Frames().capture(), _WEBCAM_SIZE), [cv2.IMWRITE_JPEG_QUALITY, 85])
    began = time.process_time()
    for _ in range(_DECODINGS):
        cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
    return (time.process_time() - began) / _DECODINGS


def _simulated_games() -> dict[str, float]:
    """They are filmed too, which is all that the other threads do meanwhile."""
    reader, watching, filming, stored, seconds = Reader(1), 0.0, 0.0, 0, 0.0
    for seed in range(_GAMES):
        with random_game(reader, seed, fps=8) as table:
            table.session.prefer(recording=True)
            before = time.process_time() - time.thread_time()
            list(itertools.islice(rounds_of(table), _ROUNDS))
            filming += time.process_time() - time.thread_time() - before
            stored += sum(recording.size for recording in Recordings(table.places.recordings).all())
            watching, seconds = watching + table.looking_s, seconds + table.now
    return {
        "game_cpu_pct": 100 * watching / seconds,
        "filming_cpu_pct": 100 * filming / seconds,
        "filming_mb_an_hour": stored / 1e6 * 3600 / seconds,
    }


def _films(folder: Path, only: list[str] | None, fps: float | None) -> dict[str, float]:
    """Each from its first frame to its last statement."""
    looks: list[tuple[float, float]] = []
    look, replayer, shares, rates = Watcher.look, Replayer(), [], []

    def timed(watcher: Watcher, picture: Picture, now: float, context: RoundContext) -> Report:
        began = time.process_time()
        report = look(watcher, picture, now, context)
        looks.append((now, time.process_time() - began))
        return report

    with mock.patch.object(Watcher, "look", timed):
        for film in labelled_films(folder, only):
            looks.clear()
            if error := replay(replayer, folder, film, fps).error:
                sys.exit(f"{film.file} failed: {say(error)}")
            shares.append(100 * sum(took for _, took in looks) / looks[-1][0])
            rates.append(len(looks) / looks[-1][0])
    return {
        "film_cpu_pct": statistics.mean(shares),
        "busiest_film_cpu_pct": max(shares),
        "film_decoding_cpu_pct": 100 * statistics.mean(rates) * _decoding_s(),
    }


def _still_table_and_presses() -> dict[str, float]:
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(GameSession(Journal(Path(scratch, "games")), Evidence(Path(scratch)))) as session,
        open_panel(session, load_settings(), pins="mock", terminal=False, quit=print, power_off=None) as panel,
    ):
        session.do(moves.Start(("Ana", "Ben", "Cy")))
        camera = _Frames()
        with VisionThread(session, lambda tuning: camera, Path(scratch, "none")) as vision:
            vision.lend(False)
            time.sleep(6)
            began = time.process_time()
            time.sleep(_STILL_S)
            still = 100 * (time.process_time() - began) / _STILL_S

        reader, table, done = Reader(), photograph([[1, 2, 3, 4, 5]] * 6), threading.Event()

        def keep_reading() -> None:
            while not done.is_set():
                reader.read(table, 36)

        threading.Thread(target=keep_reading).start()
        try:
            presses = [_press_ms(panel, session, str(2 + number % 5)) for number in range(_PRESSES)]
        finally:
            done.set()
    return {"still_cpu_pct": still, "press_median_ms": statistics.median(presses), "press_worst_ms": max(presses)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--films", type=Path, metavar="FOLDER")
    add_film_arguments(parser)
    args = parser.parse_args()
    figures = _still_table_and_presses()
    cv2.setNumThreads(1)
    figures["still_decoding_cpu_pct"] = 100 * _decoding_s() / IDLE_GAP_S
    figures |= _films(args.films, args.only, args.fps) if args.films else _simulated_games()
    print(json.dumps({name: round(value, 1) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
