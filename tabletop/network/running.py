"""The Wi-Fi's thread. Only the installed service has one: a laptop's network is its owner's business."""

from __future__ import annotations

import json
import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tabletop.network.hotspot import load_hotspot
from tabletop.network.manager import NetworkError, NetworkManager
from tabletop.network.wifi import Wifi
from tabletop.session import GameSession
from tabletop.settings.file import NetworkSettings
from tabletop.storage.places import Places

REPORT = "TABLETOP_NETWORK"
"""Set by the unit, to the file in which the service tells the doctor what only it can know."""
SERVICE_REPORT = Path("/run/tabletop/network.json")
STEP_S = 2.0
_log = logging.getLogger(__name__)


def read_report(file: Path) -> tuple[list[str], str | None]:
    """The permissions that the service lacks, and what last went wrong."""
    try:
        missing, fault = json.loads(file.read_bytes())
    except (OSError, ValueError, TypeError):
        return [], None
    return missing, fault


def _run(wifi: Wifi, manager: NetworkManager, report: Path, stop: threading.Event) -> None:
    reported = None
    while not stop.is_set():
        try:
            wifi.step()
        except Exception:  # the box would be left with no way to reach it
            _log.exception("The Wi-Fi could not be tended")
        if (state := (wifi.mode, wifi.fault)) != reported:
            with suppress(NetworkError, OSError):
                report.write_text(json.dumps([manager.missing_permissions(), wifi.fault]))
                reported = state
        stop.wait(STEP_S)
    manager.close()


@contextmanager
def run_wifi(
    session: GameSession, places: Places, settings: NetworkSettings, manager: NetworkManager | None = None
) -> Iterator[Wifi | None]:
    """An open hotspot is left open, so that phones stay on it through a restart."""
    if not (settings.hotspot and (report := os.environ.get(REPORT))):
        yield None
        return
    manager, stop = manager or NetworkManager(), threading.Event()
    wifi = Wifi(session, manager, load_hotspot(places.hotspot))
    thread = threading.Thread(target=_run, args=(wifi, manager, Path(report), stop), name="wifi", daemon=True)
    thread.start()
    try:
        yield wifi
    finally:
        stop.set()
        thread.join(STEP_S)
