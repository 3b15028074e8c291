"""How soon the service is ready, and how much memory it takes with a 12-megapixel camera. Linux only.

It runs the unit's own command and environment, on a loopback port. Simulated: picamera2 (a Camera Module 3 Wide,
whose two buffers are mapped files), the table, the pins and the players. Real picamera2 and libcamera take more.
"""

from __future__ import annotations

import importlib
import json
import os
import re
import shlex
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

_UNIT = (Path(__file__).parents[1] / "systemd" / "tabletop.service").read_text()
_MODEL, _DIE_PX = "imx708_wide", 36
_NAMES = ("Ana", "Ben", "Cy", "Dee", "Eli", "Flo")
_STARTS, _ROUNDS, _IDLE_S = 5, 4, 10


def _prepare(folder: Path) -> None:
    """A calibrated table, and pictures of it with the cups down and up."""
    import numpy as np

    from tabletop.calibration.file import Calibration, save_calibration
    from tabletop.camera.profiles import known_profiles
    from tabletop.reveal.layout import Layout
    from tabletop.sim.table import DrawnTable, Placed, PropLook
    from tabletop.storage.places import Places

    size = known_profiles()[_MODEL].mode.picture
    print(f"A 12-megapixel sensor, giving pictures of {size[0]}x{size[1]}")
    table, rng, seats = DrawnTable(len(_NAMES), 1, size, _DIE_PX), np.random.default_rng(1), range(len(_NAMES))
    dice: list[Placed] = [die for seat in seats for die in table.scatter(rng, seat, [2, 3, 4, 5, 6])]
    np.save(folder / "down.npy", table.draw((PropLook("cup", seat), table.seats[seat]) for seat in seats))
    np.save(folder / "up.npy", table.draw([*dice, *((PropLook("cup", seat), table.beside(seat)) for seat in seats)]))
    save_calibration(Places(folder).calibration, Calibration(Layout(_DIE_PX), picture_size=size))


def _play(session: Any, showing: list[str]) -> None:
    """Prints its figures and stops the service."""
    from tabletop.referee import moves
    from tabletop.rules import Bid

    ruled = 0
    session.do(moves.Start(_NAMES))
    time.sleep(_IDLE_S)
    cpu_s = time.process_time()
    time.sleep(_IDLE_S)
    idle = (time.process_time() - cpu_s) / _IDLE_S
    for _ in range(_ROUNDS):
        session.do(moves.PlaceBid(Bid(3, 4)))
        session.do(moves.MakeCall("dudo"))
        showing[0], give_up = "up", time.monotonic() + 30
        while session.snapshot.view.game.call and time.monotonic() < give_up:
            time.sleep(0.1)
        ruled += not session.snapshot.view.game.call
        showing[0] = "down"
        time.sleep(4)
        session.do(moves.Start(_NAMES))
        time.sleep(2)
    peak_kb = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    print(json.dumps({"idle": idle, "ruled": ruled, "peak_mb": int(peak_kb) * 1024 / 1e6}), flush=True)
    os.kill(os.getpid(), signal.SIGTERM)


def _service(folder: Path, plays: bool) -> None:
    import numpy as np

    from tabletop.cli import main
    from tabletop.session import GameSession

    showing, buffers = ["down"], {name: np.load(folder / f"{name}.npy", mmap_mode="r") for name in ("down", "up")}
    fake = importlib.import_module("tests.camera.fake_picamera2")
    sys.modules["picamera2"] = fake.Rig(_MODEL, scene=lambda *_: np.asarray(buffers[showing[0]])).module()
    if plays:
        usual = GameSession.__init__

        def seat_the_players(session: GameSession, *arguments: Any, **named: Any) -> None:
            usual(session, *arguments, **named)
            threading.Thread(target=_play, args=(session, showing), daemon=True).start()

        GameSession.__init__ = seat_the_players  # type: ignore[assignment]
    sys.argv = shlex.split(re.findall(r"^ExecStart=(.*)", _UNIT, re.MULTILINE)[0])
    sys.argv += ["--host", "127.0.0.1", "--port", "0", "--state-dir", str(folder), "--camera", "pi", "--pins", "mock"]
    main()


def _run(folder: Path, mode: str) -> tuple[float, float, str]:
    """Seconds until READY=1 by the clock and by the processor, and the last line printed."""
    settings = " ".join(re.findall(r"^Environment=(.*)", _UNIT, re.MULTILINE)).split()
    environment = {**os.environ, **dict(pair.split("=") for pair in settings if "/run/" not in pair)}
    environment["NOTIFY_SOCKET"] = str(folder / "notify")
    (folder / "notify").unlink(missing_ok=True)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(environment["NOTIFY_SOCKET"])
        systemd.settimeout(60)
        began, command = time.monotonic(), [sys.executable, "-m", "benchmarks.appliance", mode, str(folder)]
        with subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as service:
            try:
                while systemd.recv(100) != b"READY=1":
                    pass
                ready_s = time.monotonic() - began
                ticks = Path(f"/proc/{service.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
                printed = service.communicate(timeout=300)[0].decode().splitlines()[-1] if mode == "play" else ""
            finally:
                service.terminate()
    return ready_s, sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), printed


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _prepare(folder)
        (folder / "settings.toml").write_text('[sound]\nengine = "off"\n')
        clock, processor, _ = zip(*(_run(folder, "start") for _ in range(_STARTS)), strict=True)
        print(f"Ready after {statistics.median(clock):.2f} s, the median of {_STARTS} (slowest {max(clock):.2f} s),")
        print(f"  with {statistics.median(processor):.2f} s of processor time, at a load of {os.getloadavg()[0]:.1f}")
        night = json.loads(_run(folder, "play")[2])
        print(f"Watching an idle table: {night['idle']:.0%} of one core")
        print(f"Peak memory {night['peak_mb']:.0f} MB, over {_ROUNDS} reveals of 30 dice ({night['ruled']} ruled on)")


if __name__ == "__main__":
    if len(sys.argv) == 3:
        _service(Path(sys.argv[2]), sys.argv[1] == "play")
    else:
        main()
