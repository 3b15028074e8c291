"""Kill the live referee at random moments, and check that all that it acknowledged is there when it comes back.

    python -m benchmarks.service_kills [COUNT]

This is the whole program, played through its page and panel. `kills` runs the storage alone, and damages it too.
"""

from __future__ import annotations

import argparse
import http.client
import json
import random
import tempfile
import threading
import urllib.error
from contextlib import suppress
from pathlib import Path
from typing import Any

from benchmarks.service import Service, started
from tabletop.referee.events import Log
from tabletop.referee.view import View
from tabletop.rules import Game
from tabletop.session import Snapshot
from tabletop.storage import codec
from tabletop.storage.archive import Archive
from tabletop.storage.places import Places
from tabletop.web.state import state_of

_IN_FLIGHT = 4
"""The most events that can be written after the last state was seen: a page's command and a queued press."""


def _act(service: Service, state: dict[str, Any], rng: random.Random, on_the_panel: bool) -> None:
    game, revision = state["game"], state["revision"]

    def do(what: str, **details: object) -> None:
        service.post("/api/do", revision=revision, do=what, **details)

    if not game or game["winner"]:
        return do("start", names=["Ana", "Ben", "Cy"], starter="Ana")
    if game["call"]:
        return do("count", count=rng.randint(0, game["in_play"]))
    offers = [(offer["least"], face) for face, offer in enumerate(state["choices"]["faces"], 1) if offer]
    if game["bids"] and rng.random() < 0.1:
        return do("undo")
    if not offers or (game["bids"] and not on_the_panel and rng.random() < 0.3):
        return do("call", kind="dudo", caller=game["turn"])
    quantity, face = rng.choice(offers)
    if not on_the_panel:
        return do("bid", bid=[quantity, face])
    service.post("/api/press", key=str(face), down=True)
    return service.post("/api/press", key=str(face), down=False)


def _last_states(archive: Archive) -> list[object]:
    """The game after each of the last events, as the page would show it."""
    games: list[Game | None] = [None]
    for stored in reversed(archive.games(2)):
        log = Log()
        for _, kind, body in archive.game_rows(stored.id).rows:
            log = log.then(codec.decode(kind, body))
            games.append(log.game)
    return [json.loads(json.dumps(state_of(Snapshot(View(0, game)))["game"])) for game in games[-_IN_FLIGHT - 1 :]]


def run(folder: Path, count: int, seed: int = 0) -> dict[str, int]:
    rng, archive = random.Random(seed), Archive(Places(folder).journal)
    seen, owed, acknowledged = None, 0, 0
    for kills in range(count + 1):
        with started(folder, "--camera", "none") as service:
            state, games = service.state(), archive.games()
            stored = sum(game.events for game in games)
            assert stored >= owed, f"{owed - stored} acknowledged events were lost at kill {kills}"
            states = _last_states(archive)
            assert seen in states, f"the game came back in another state after kill {kills}"
            assert state["game"] == states[-1], f"the page does not show the stored game after kill {kills}"
            assert not state["notices"], state["notices"]
            if kills == count:
                break
            on_the_panel = rng.random() < 0.4
            threading.Timer(rng.uniform(0, 1.6 if on_the_panel else 0.4), service.process.kill).start()
            with suppress(OSError, http.client.HTTPException):
                while True:
                    with suppress(urllib.error.HTTPError):  # a press got in first
                        _act(service, state, rng, on_the_panel)
                    state = service.state()
            # Starting a game is two revisions and one event.
            changes = max(0, int(state["revision"].split(".")[-1]) - (len(archive.games()) - len(games)))
            seen, owed, acknowledged = state["game"], stored + changes, acknowledged + changes
    return {"kills": count, "acknowledged": acknowledged, "games": len(archive.games())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("count", type=int, nargs="?", default=200)
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(run(Path(folder), parser.parse_args().count)))


if __name__ == "__main__":
    main()
