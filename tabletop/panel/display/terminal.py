"""The table in a terminal. Everything goes in as rich Text, so a name is never taken for markup."""

from __future__ import annotations

import threading
from collections import deque

import segno
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from tabletop.panel.display.game_screens import join_link
from tabletop.panel.display.paint import words
from tabletop.panel.output import PanelOutput
from tabletop.rules import Note, note
from tabletop.session import GameSession, Mailbox, Snapshot
from tabletop.text import say

Hand = tuple[str, tuple[int, ...]]
"""At a simulated table, the newcomer's name and the dice under their cup."""

_LAMPS = {"off": "·", "on": "●", "blink": "◉"}
_COLOURS = {"palifico": "yellow", "lose": "red", "gain": "green"}


def _qr(link: str) -> Text:
    rows = [list(row) for row in segno.make_qr(link, error="l").matrix_iter(border=2)]
    pairs = zip(rows[::2], [*rows[1::2], [0] * len(rows)], strict=False)
    lines = ("".join("█▀▄ "[2 * top + bottom] for top, bottom in zip(*pair, strict=True)) for pair in pairs)
    return Text("\n".join(lines), style="bright_white on black", no_wrap=True)


def _screen_lines(face: PanelOutput) -> list[Text]:
    screen = face.screen
    lines = [Text(words(screen.head, screen.language), style="bold reverse")]
    lines += [Text(screen.big, style="bold cyan")] if screen.big else []
    for at, line in enumerate(screen.lines):
        cursor = "" if screen.chosen is None else "> " if at == screen.chosen else "  "
        lines.append(Text(cursor + words(line, screen.language), style="bold" if at == screen.chosen else ""))
    if screen.closeup:
        across, down = (round(100 * share) for share in screen.closeup.spot)
        lines.append(Text(say(note("panel-die-place", across=across, down=down), screen.language)))
    return [*lines, *(Text(words(line, screen.language), style="dim") for line in screen.foot)]


def _seats(face: PanelOutput, snapshot: Snapshot) -> RenderableType:
    seats = Table.grid(padding=(0, 1))
    for player in snapshot.view.game.players if snapshot.view.game else ():
        lamp = _LAMPS[face.lights[f"seat{player.seat}"]]
        cells = Text(f"{lamp} {player.seat}"), Text(player.name), Text("■ " * player.dice)
        seats.add_row(*cells, style="" if player.dice else "dim")
    lamps = Text()
    for name, colour in _COLOURS.items():
        label = name if name == "palifico" else say(note(f"panel-{name}"), face.screen.language)
        lamps.append(f"{_LAMPS[face.lights[name]]} {label}  ", "dim" if face.lights[name] == "off" else colour)
    return Group(seats, lamps)


def _standing_lines(snapshot: Snapshot, hand: Hand | None) -> list[Text]:
    def said(line: Note, style: str) -> Text:
        return Text(say(line, snapshot.preferences.language), style=style)

    lines = [said(notice, "yellow") for notice in snapshot.notices]
    if hand:
        lines.append(said(note("panel-own-hand", name=hand[0], faces=" ".join(map(str, hand[1]))), "bold"))
    if snapshot.address:
        code = [said(note("panel-code", code=snapshot.code), "bold")] if snapshot.code else []
        lines.append(Text("  ").join([Text(snapshot.address, style="underline"), *code]))
    return lines


def picture(face: PanelOutput, snapshot: Snapshot, hand: Hand | None = None) -> RenderableType:
    game, link = snapshot.view.game, join_link(snapshot)
    table = Group(Panel(Group(*_screen_lines(face)), width=44), _seats(face, snapshot))
    sides = Table.grid(padding=(0, 1))
    sides.add_row(table, _qr(link) if link and (face.screen.qr or not game or game.winner) else "")
    keys = Text(say(note("panel-terminal-keys"), snapshot.preferences.language), style="dim")
    return Group(sides, *_standing_lines(snapshot, hand), keys)


class Terminal:
    """Redraws in place. Into a file or a pipe, it writes a line for each new screen."""

    def __init__(self, session: GameSession, console: Console | None = None) -> None:
        self._session, self._console = session, console or Console()
        if not self._console.encoding.startswith("utf") and hasattr(self._console.file, "reconfigure"):
            self._console.file.reconfigure(errors="replace")
        self._mailbox: Mailbox[PanelOutput] = Mailbox()
        self._face: PanelOutput | None = None
        self._hand: Hand | None = None
        self._unsubscribe = session.subscribe(self._session_changed)
        self._thread = threading.Thread(target=self._run, name="terminal", daemon=True)
        self._thread.start()

    def show(self, face: PanelOutput) -> None:
        self._face = face
        self._mailbox.put(face)

    def show_hand(self, hand: Hand | None) -> None:
        self._hand = hand
        self._session_changed(self._session.snapshot)

    def close(self) -> None:
        self._unsubscribe()
        self._mailbox.close()
        self._thread.join(2)

    def _session_changed(self, snapshot: Snapshot) -> None:
        if self._face:
            self._mailbox.put(self._face)

    def _run(self) -> None:
        if not self._console.is_interactive:
            self._log()
            return
        with Live(console=self._console, auto_refresh=False) as live:
            while self._mailbox.take():
                assert self._face
                live.update(picture(self._face, self._session.snapshot, self._hand), refresh=True)

    def _log(self) -> None:
        written: deque[str] = deque(maxlen=2)  # two, since some screens take turns
        while self._mailbox.take():
            assert self._face
            standing = _standing_lines(self._session.snapshot, self._hand)
            line = " | ".join(text.plain for text in (*_screen_lines(self._face), *standing))
            if line not in (written if self._face.beat else list(written)[-1:]):
                written.append(line)
                self._console.print(Text(line), soft_wrap=True)
