"""What many stored games cost: the history and the league over HTTP and in Chromium, `export --list`, and a press.

    python -m benchmarks.history [GAMES] [--presses N]

The games are simulated, of six players, with the camera's readings of every reveal. A restart is a new session and
server in this process, so the journal is in the system's file cache.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import resource
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from tabletop.app.vision_thread import VisionThread
from tabletop.bots.opponents import choose
from tabletop.history.summary_cache import CACHE_NAME
from tabletop.referee import commands, moves
from tabletop.referee.events import Event
from tabletop.referee.referee import Referee
from tabletop.reveal.report import Reading
from tabletop.rules import FACES, Bid
from tabletop.session import GameSession
from tabletop.storage import codec, contents
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tabletop.storage.places import Places
from tabletop.vision.die import Die
from tabletop.web.server import serve

_NAMES = ("Ana", "Ben", "Cy", "Dee", "Eli", "Flo", "Gus", "Hal", "Ida", "Jo")
_DISTINCT_GAMES, _REPEATS, _FEW, _PAGES = 10, 5, 10, 50
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def simulated_game(rng: random.Random) -> list[Event]:
    referee = Referee()
    events = referee.do(moves.Start(tuple(rng.sample(_NAMES, 6))))
    while not (game := referee.log.game).winner:
        hands = {player.name: rng.choices(FACES, k=player.dice) for player in game.playing}
        while (game := referee.log.game).turn and not game.call:
            events += referee.do(choose(game, game.turn, hands[game.turn], rng))
        shown = [(name, tuple(float(face == other) for other in FACES)) for name in hands for face in hands[name]]
        dice = (Reading(n, Die(40.0 * n, 90, 36, chances), name) for n, (name, chances) in enumerate(shown))
        events += referee.do(commands.Judge(tuple(dice)))
    return events


def store(places: Places, count: int) -> None:
    """A few games, each encoded once and stored many times over."""
    rng = random.Random(0)
    games = [[codec.encode(event) for event in simulated_game(rng)] for _ in range(_DISTINCT_GAMES)]
    with closing(Journal(places.journal)) as journal:
        journal.keep({"muted": "true"})  # makes the file
    with closing(sqlite3.connect(places.journal)) as connection, connection:
        for number in range(count):
            game_id, events, at = f"{number:032x}", rng.choice(games), time.time() - (count - number) * 20_000
            contents.save_game(connection, contents.GameRows(game_id).then([(at, *event) for event in events]))


@contextmanager
def started(places: Places) -> Iterator[str]:
    with (
        closing(GameSession(Journal(places.journal), Evidence(places.evidence))) as session,
        serve(session, VisionThread(session, None, places.calibration), port=0, panel=lambda: None) as page,
    ):
        fetch(f"{page.url}/api/state")  # the server is up, as it is once the live page shows
        yield page.url


class Fetched(NamedTuple):
    data: Any
    ms: float
    processor_ms: float
    """Of server and client together. It is about what `ms` would be on an idle machine."""


def fetch(url: str) -> Fetched:
    began, worked = time.perf_counter(), time.process_time()
    with _DIRECT.open(url) as response:
        data = json.load(response)
    return Fetched(data, 1000 * (time.perf_counter() - began), 1000 * (time.process_time() - worked))


def spread(times_ms: list[float]) -> str:
    return f"median {statistics.median(times_ms):.0f} ms, worst {max(times_ms):.0f} ms"


def report(what: str, fetches: list[Fetched]) -> None:
    processor = spread([fetched.processor_ms for fetched in fetches])
    print(f"HTTP, {what}: {spread([fetched.ms for fetched in fetches])} (processor: {processor})", flush=True)


def rebuild(url: str) -> None:
    batches = [fetch(f"{url}/history/data/games")]
    report(f"no cache, the newest {len(batches[0].data['games'])} games", batches)
    while batches[-1].data["pending"]:
        batches.append(fetch(f"{url}/history/data/games"))
    print(f"HTTP, no cache, every game: processor {sum(batch.processor_ms for batch in batches) / 1000:.0f} s")
    if fifth := (len(batches) - 1) // 5:
        for which, part in {"first": batches[: fifth + 1], "last": batches[-fifth - 1 :]}.items():
            each = sum(batch.processor_ms for batch in part[1:]) / (part[0].data["pending"] - part[-1].data["pending"])
            print(f"  a game in the {which} fifth: {each:.1f} ms")


def presses_during_export(places: Places, most: int | None) -> None:
    """With no cache, and with more pages asking for the history than the server has threads."""
    waits: list[float] = []
    with started(places) as url, ThreadPoolExecutor(_PAGES + 1) as pages:
        exporting = pages.submit(fetch, f"{url}/history/export/players.json")
        for _ in range(_PAGES):
            pages.submit(fetch, f"{url}/history/data/tonight")
        while not exporting.done():
            body = json.dumps(
                {"do": "start", "names": _NAMES[:2], "revision": fetch(f"{url}/api/state").data["revision"]}
            )
            began = time.perf_counter()
            _DIRECT.open(
                urllib.request.Request(f"{url}/api/do", body.encode(), {"content-type": "application/json"})
            ).close()
            waits.append(1000 * (time.perf_counter() - began))
            if len(waits) == most and not exporting.done():
                print(f"HTTP, {most} presses during an export that is still running: {spread(waits)}", flush=True)
                shutil.rmtree(places.root.parent)
                os._exit(0)  # the server cannot drop an export
            time.sleep(2)
    print(f"HTTP, {len(waits)} presses during an export of {exporting.result().ms / 1000:.0f} s: {spread(waits)}")
    (places.root / CACHE_NAME).unlink()


def over_http(places: Places) -> None:
    with started(places) as url:
        rebuild(url)
        report("league, rating every game", [fetch(f"{url}/history/data/league")])
        for path in ("games", "league", "tonight", "players", "people", f"games/{0:032x}"):
            report(path, [fetch(f"{url}/history/data/{path}") for _ in range(_REPEATS)])
    for path in ("games", "league"):
        firsts = []
        for _ in range(_REPEATS):
            with started(places) as url:
                firsts.append(fetch(f"{url}/history/data/{path}"))
        report(f"{path}, first after a restart", firsts)


def export_list(places: Places) -> None:
    def children_s() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    began, worked = time.perf_counter(), children_s()
    command = [sys.executable, "-m", "tabletop", "export", "--list", "--state-dir", str(places.root)]
    lines = subprocess.run(command, check=True, capture_output=True).stdout.count(b"\n")
    print(
        f"export --list, {lines} lines: {time.perf_counter() - began:.2f} s (processor: {children_s() - worked:.2f} s)"
    )


def presses(places: Places, count: int) -> None:
    """The pressing thread's processor time. No backups are made here: they have a thread of their own."""
    costs: dict[str, list[float]] = {"the roster": [], "a new game": [], "a bid": []}

    @contextmanager
    def timing(what: str) -> Iterator[None]:
        began = time.thread_time()
        yield
        costs[what].append(1000 * (time.thread_time() - began))

    with closing(GameSession(Journal(places.journal), Evidence(places.evidence))) as session:
        for _ in range(_REPEATS):
            with timing("the roster"):
                session.regulars()
            with timing("a new game"):
                session.do(moves.Start(_NAMES[:6]))
            for quantity in range(1, 31):
                with timing("a bid"):
                    session.do(moves.PlaceBid(Bid(quantity, 2)))
    each = (f"{what} {statistics.median(ms):.2f} ms (worst {max(ms):.1f})" for what, ms in costs.items())
    print(f"A press with {count} games, processor: {', '.join(each)}")


def in_chromium(places: Places, chromium: str) -> None:
    from playwright.sync_api import sync_playwright

    stopwatch = """new MutationObserver(() => {
        if (document.querySelector(".chart")) window.shownMs ??= performance.now();
    }).observe(document, { childList: true, subtree: true })"""
    first: list[float] = []
    again: list[float] = []
    with sync_playwright() as playwright, closing(playwright.chromium.launch(executable_path=chromium)) as browser:
        page = browser.new_page()
        page.add_init_script(stopwatch)
        for _ in range(_REPEATS):
            with started(places) as url:
                page.goto(url)
                for times in (first, again):
                    page.goto(f"{url}/history?league")
                    page.wait_for_selector(".chart")
                    times.append(page.evaluate("window.shownMs"))
    print(f"Chromium, link to league, first after a restart: {spread(first)}")
    print(f"Chromium, link to league: {spread(again)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="?", type=int, default=500)
    parser.add_argument("--presses", type=int, metavar="N", help="stop after so many presses during the first export")
    arguments = parser.parse_args()
    count = max(1, arguments.games)
    with tempfile.TemporaryDirectory() as folder:
        places, few = Places(Path(folder, "many")), Places(Path(folder, "few"))
        store(places, count)
        store(few, _FEW)
        print(f"{count} games in {places.journal.stat().st_size / 1e6:.0f} MB")
        presses_during_export(places, arguments.presses)
        export_list(places)
        over_http(places)
        if chromium := shutil.which("chromium"):
            in_chromium(places, chromium)
        else:
            print("Chromium is not on the PATH, so the page itself was not timed.")
        presses(few, _FEW)
        presses(places, count)


if __name__ == "__main__":
    main()
