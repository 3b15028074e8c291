"""How long a press takes to reach twelve open pages.

    python -m benchmarks.page [--presses N] [--chromium]

A press runs from a mock pin's edge through the panel, the journal on disk and the server, and is timed until the last
page has it. The pages are event streams over loopback, or with --chromium real pages that have updated their
document, which then share this machine's cores with the server. Wi-Fi comes on top of both.
"""

from __future__ import annotations

import argparse
import shutil
import socket
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from tabletop.app.panel_wiring import open_panel
from tabletop.app.vision_thread import VisionThread
from tabletop.referee import moves
from tabletop.session import GameSession
from tabletop.settings.file import load_settings
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tabletop.web import serve

PAGES, TARGET_MS = 12, 100
NAMES = ("Ana", "Ben", "Cy", "Dee", "Eli", "Flo")
_BETWEEN_PRESSES_S = 0.35
_WATCH_TRAIL = """() => {
    window.arrived = {};
    const note = () => (arrived[document.querySelectorAll(".trail li").length] ??= Date.now() / 1000);
    new MutationObserver(note).observe(document.getElementById("bids"), { childList: true });
}"""

LastArrival = Callable[[int], float]
"""Waits until every page has so many bids, and gives the time at which the last did."""


@contextmanager
def streams(url: str) -> Iterator[LastArrival]:
    address = urlsplit(url)
    with ExitStack() as stack:
        files = []
        for _ in range(PAGES):
            line = stack.enter_context(socket.create_connection((address.hostname, address.port or 80), timeout=30))
            line.sendall(f"GET /api/events HTTP/1.1\r\nHost: {address.netloc}\r\n\r\n".encode())
            files.append(stack.enter_context(line.makefile("rb")))

        def last_arrival(bids: int) -> float:
            for file in files:
                next(event for event in file if b'"game_id"' in event and event.count(b'"bidder"') == bids)
            return time.time()

        last_arrival(0)
        yield last_arrival


@contextmanager
def browsers(url: str) -> Iterator[LastArrival]:
    from playwright.sync_api import sync_playwright

    if (program := shutil.which("chromium")) is None:
        raise SystemExit("Chromium is not on the PATH. Install it, or leave --chromium out.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        pages = [
            browser.new_page(viewport={"width": 390, "height": 844}, reduced_motion="reduce") for _ in range(PAGES)
        ]
        for page in pages:
            page.goto(url)
            page.wait_for_selector(".seat")
            page.evaluate(_WATCH_TRAIL)

        def last_arrival(bids: int) -> float:
            time.sleep(1)  # asking the pages would slow them
            return max(float(page.wait_for_function("bids => arrived[bids]", arg=bids).json_value()) for page in pages)

        yield last_arrival
        browser.close()


def measure(folder: Path, presses: int, chromium: bool) -> list[float]:
    with ExitStack() as stack:
        session = stack.enter_context(
            closing(GameSession(Journal(folder / "games.sqlite3"), Evidence(folder / "evidence")))
        )
        session.do(moves.Start(NAMES))
        vision = VisionThread(session, None, folder / "calibration.json")
        panel = stack.enter_context(
            open_panel(session, load_settings(), pins="mock", terminal=False, quit=lambda: None, power_off=None)
        )
        url = stack.enter_context(serve(session, vision, port=0, panel=lambda: panel)).url
        last_arrival = stack.enter_context((browsers if chromium else streams)(url))
        time.sleep(1.5)  # the panel refuses digits just after a change of mode
        took = []
        for press in range(presses):
            key, began = str(2 + press % 5), time.time()
            panel.drive(key, True)
            took.append(1000 * (last_arrival(press + 1) - began))
            time.sleep(_BETWEEN_PRESSES_S / 2)
            panel.drive(key, False)
            time.sleep(_BETWEEN_PRESSES_S / 2)
        return took


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--presses", type=int, default=40, choices=range(2, 101), metavar="2..100")
    parser.add_argument("--chromium", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        took = measure(Path(folder), options.presses, options.chromium)
    print(
        f"A press reached {PAGES} {'pages in Chromium' if options.chromium else 'event streams'}: "
        f"median {statistics.median(took):.0f} ms, worst {max(took):.0f} ms; "
        f"{sum(ms <= TARGET_MS for ms in took)} of {len(took)} within {TARGET_MS} ms."
    )


if __name__ == "__main__":
    main()
