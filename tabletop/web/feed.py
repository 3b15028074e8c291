"""One thread turns each change into a JSON text for players and one for watchers. A slow page skips to the newest."""

from __future__ import annotations

import asyncio
import base64
import json
import logging
import secrets
import threading
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator
from contextlib import ExitStack, aclosing, contextmanager, suppress

from tabletop.rules import RefusedError
from tabletop.session import Mailbox, Snapshot
from tabletop.session.narration import narration
from tabletop.text import Wording, say
from tabletop.text.announce import where_it_stands
from tabletop.web.holds import Holds
from tabletop.web.interfaces import PageServices, PanelPicture, Simulated
from tabletop.web.reveal_state import Json
from tabletop.web.state import odds_of_bids, state_of

MOST_PAGES = 64
KEPT_FOR_PLAYERS = 16
"""So many of those places are closed to watchers."""
HEARTBEAT_S = 5
_ASKED_BY_PAGE = ("panel-ask-players", "panel-resume")
_log = logging.getLogger(__name__)


def _compact(state: Json) -> str:
    return json.dumps(state, separators=(",", ":"))


def _panel_state(panel: PanelPicture, wording: Wording) -> Json:
    prompt = panel.prompt()
    repeats_page = any(line.key.startswith(_ASKED_BY_PAGE) for line in prompt)
    state: Json = {"real": panel.real, "prompt": [] if repeats_page else [say(line, wording) for line in prompt]}
    if not panel.real:
        state["lights"] = dict(panel.lights())
        state["display"] = f"data:image/png;base64,{base64.b64encode(panel.display_png()).decode()}"
    return state


def _own_dice(simulated: Simulated, snapshot: Snapshot) -> Json:
    """Here the aid can know the newcomer's dice, as it never does at a real table."""
    human, game = simulated.human_hand(), snapshot.view.game
    if not (human and game and game.turn and not game.call and snapshot.preferences.aid):
        return {"human": human}
    return {"human": human, "odds": odds_of_bids(game, human[1][: game.dice_in_play])}


class Feed:
    def __init__(self, table: PageServices, holds: Holds) -> None:
        self._table, self._holds = table, holds
        self.run = secrets.token_hex(4)
        """The session's revisions start again with the program, so a page's revision names this run too."""
        self._changes: Mailbox[bool] = Mailbox()
        self._pages: set[Callable[[], object]] = set()
        self._panel: PanelPicture | None = None
        self._following = ExitStack()
        self._announced = table.session.snapshot
        self._said: Json = {"id": None, "lines": []}
        self._for_players = self._for_watchers = "null"

    def text(self, may_play: bool) -> str:
        return self._for_players if may_play else self._for_watchers

    def revision(self, named: str) -> int:
        """The session's revision that a page names, which must be the present one."""
        revision = self._table.session.snapshot.view.revision
        if named != f"{self.run}.{revision}":
            raise RefusedError("stale")
        return revision

    def changed(self) -> None:
        self._changes.put(True)

    @contextmanager
    def running(self) -> Iterator[None]:
        self._refresh()
        thread = threading.Thread(target=self._follow, name="page-feed", daemon=True)
        thread.start()
        with ExitStack() as subscriptions:
            subscriptions.callback(self._table.session.subscribe(lambda _: self.changed()))
            if self._table.simulated:
                subscriptions.callback(self._table.simulated.subscribe(self.changed))
            try:
                yield
            finally:
                self.hang_up()
                thread.join()
                self._following.close()
                self._holds.lapse(everything=True)

    def hang_up(self) -> None:
        self._changes.close()
        self._wake_pages()

    def need_room(self, may_play: bool) -> None:
        if len(self._pages) >= MOST_PAGES - (0 if may_play else KEPT_FOR_PLAYERS):
            raise RefusedError("page-full")

    async def changes(self) -> AsyncGenerator[None]:
        """Yields at once, at every change and at every heartbeat, and takes up a page's place until it is closed."""
        loop, woken = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            with suppress(RuntimeError):  # the loop has just closed
                loop.call_soon_threadsafe(woken.set)

        self._pages.add(wake)
        try:
            while not self._changes.closed:
                woken.clear()
                yield
                with suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT_S):
                        await woken.wait()
        finally:
            self._pages.discard(wake)

    async def states(self, hello: Json, may_play: bool) -> AsyncIterator[str]:
        """Server-sent events: what the page is told of itself, and then each new state."""
        yield f"retry: 1000\nevent: hello\ndata: {json.dumps(hello)}\n\n"
        sent = None
        async with aclosing(self.changes()) as changes:
            async for _ in changes:
                text = self.text(may_play)
                yield "event: beat\ndata: 0\n\n" if text == sent else f"data: {text}\n\n"
                sent = text

    def _wake_pages(self) -> None:
        for wake in list(self._pages):
            wake()

    def _follow(self) -> None:
        while not self._changes.closed:
            self._changes.take(timeout=1)  # holds lapse, and a lent panel returns, without telling anyone
            try:
                self._holds.lapse()
                self._refresh()
            except Exception:  # pages would freeze for good if this thread ended
                _log.exception("The page could not be brought up to date")

    def _refresh(self) -> None:
        table, snapshot = self._table, self._table.session.snapshot
        if (panel := table.panel()) is not self._panel:
            self._following.close()
            self._panel = panel
            if panel:
                self._following.callback(panel.subscribe(self.changed))
        public = state_of(snapshot) | {
            "revision": f"{self.run}.{snapshot.view.revision}",
            "said": self._announce(snapshot),
            "happened": snapshot.happenings[-1].number if snapshot.happenings else 0,
            "held": self._holds.any_held("page-"),
        }
        private = {
            "code": snapshot.code,
            "panel": panel and _panel_state(panel, snapshot.wording),
            "simulated": table.simulated and _own_dice(table.simulated, snapshot),
            "can_power_off": table.power_off is not None,
        }
        if (text := _compact(public | private)) != self._for_players:
            self._for_players, self._for_watchers = text, _compact(public)
            self._wake_pages()

    def _announce(self, snapshot: Snapshot) -> Json:
        last, self._announced = self._announced, snapshot
        again = snapshot.repeats != last.repeats
        if notes := where_it_stands(snapshot.view) if again else narration(last, snapshot):
            lines = [say(line, snapshot.wording) for line in notes]
            self._said = {"id": secrets.token_hex(4), "lines": lines, "again": again}
        return self._said
