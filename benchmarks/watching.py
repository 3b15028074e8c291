"""What watching a still table costs, and how soon a press lights its LED while frames are being read.

    python -m benchmarks.watching

The frames are drawn beforehand, at 2304x1296, so a real camera's own cost is left out.
"""

from __future__ import annotations

import itertools
import json
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from tabletop.app.panel_wiring import RunningPanel, open_panel
from tabletop.app.vision_thread import VisionThread
from tabletop.arrays import Picture
from tabletop.referee import commands, moves
from tabletop.session import GameSession
from tabletop.settings.file import load_settings
from tabletop.sim.still import SetTable
from tabletop.sim.table import photograph
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tabletop.vision.reader import Reader

_STILL_S, _PRESSES = 20, 40


class _Frames(SetTable):
    def __init__(self) -> None:
        super().__init__()
        still = super().capture
        self._frames: Iterator[Picture] = itertools.cycle([still(), still()])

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


def main() -> None:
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
    figures = {"still_cpu_pct": still, "press_median_ms": statistics.median(presses), "press_worst_ms": max(presses)}
    print(json.dumps({name: round(value, 1) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
