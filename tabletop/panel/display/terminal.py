"""The table in a terminal. Everything goes in as rich Text, so a name is never taken for markup."""

from __future__ import annotations

import re
import threading
from collections import deque

import segno
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from tabletop.panel.display.invitations import join_link
from tabletop.panel.display.layout import words
from tabletop.panel.output import PanelOutput, Screen
from tabletop.rules import Note, note
from tabletop.session import GameSession, Mailbox, Snapshot
from tabletop.text import isolated, say

Hand = tuple[str, tuple[int, ...]]
"""At a simulated table, the newcomer's name and the dice under their cup."""

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_LAMPS = {"off": "·", "on": "●", "blink": "◉"}
_COLOURS = {"palifico": "yellow", "lose": "red", "gain": "green"}


def _qr(link: str) -> Text:
    rows = [list(row) for row in segno.make_qr(link, error="l").matrix_iter(border=2)]
    pairs = zip(rows[::2], [*rows[1::2], [0] * len(rows)], strict=False)
    lines = ("".join("█▀▄ "[2 * top + bottom] for top, bottom in zip(*pair, strict=True)) for pair in pairs)
    return Text("\n".join(lines), style="bright_white on black", no_wrap=True)


def _text(line: Note, screen: Screen, style: str = "", before: str = "") -> Text:
    """A notice can hold anything, a terminal's escape codes included."""
    return Text(before + _CONTROLS.sub("?", words(line, screen.language)), style=style)


def _screen_lines(screen: Screen) -> list[Text]:
    lines = [_text(screen.head, screen, "bold reverse")]
    lines += [Text(screen.big, style="bold cyan")] if screen.big else []
    lines += [Text("   ").join(_text(cell, screen) for cell in screen.cells)] if screen.cells else []
    for label, figures in screen.grid:
        lines.append(Text(f"{words(label, screen.language):8}" + "".join(f"{figure:>4}" for figure in figures)))
    for at, line in enumerate(screen.lines):
        cursor = "" if screen.chosen is None else "> " if at == screen.chosen else "  "
        lines.append(_text(line, screen, "bold" if at == screen.chosen else "", cursor))
    if screen.closeup:
        across, down = (round(100 * share) for share in screen.closeup.spot)
        lines.append(_text(note("panel-die-place", across=across, down=down), screen))
    return [
        *lines,
        *(_text(line, screen, "dim") for line in screen.foot),
        *(_text(line, screen, "yellow") for line in screen.notices),
    ]


def _seats(output: PanelOutput, snapshot: Snapshot) -> RenderableType:
    seats = Table.grid(padding=(0, 1))
    for player in snapshot.view.game.players if snapshot.view.game else ():
        lamp = _LAMPS[output.lit.get(f"seat{player.seat}", "off")]
        cells = (
            Text(f"{lamp} {player.seat}"),
            Text(isolated(player.name)),
            Text("■ " * player.dice + "□ " * player.spares),
        )
        seats.add_row(*cells, style="" if player.dice else "dim")
    lamps = Text()
    for name, colour in _COLOURS.items():
        label = name if name == "palifico" else say(note(f"panel-{name}"), output.screen.language)
        lamps.append(f"{_LAMPS[output.lights[name]]} {label}  ", "dim" if output.lights[name] == "off" else colour)
    in_play = [_text(note("panel-dice", count=output.screen.in_play), output.screen)] if output.screen.in_play else []
    return Group(seats, *in_play, lamps)


def _standing_lines(snapshot: Snapshot, screen: Screen, hand: Hand | None) -> list[Text]:
    def said(line: Note, style: str) -> Text:
        return _text(line, screen, style)

    lines = [said(notice, "yellow") for notice in snapshot.notices if notice not in (*screen.notices, *screen.foot)]
    if hand:
        lines.append(said(note("panel-own-hand", name=hand[0], faces=" ".join(map(str, hand[1]))), "bold"))
    if snapshot.address:
        code = [said(note("panel-code", code=snapshot.code), "bold")] if snapshot.code else []
        lines.append(Text("  ").join([Text(snapshot.address, style="underline"), *code]))
    return lines


def picture(output: PanelOutput, snapshot: Snapshot, hand: Hand | None = None) -> RenderableType:
    game, screen = snapshot.view.game, output.screen
    link = screen.qr or (join_link(snapshot) if not game or game.winner else None)
    table = Group(Panel(Group(*_screen_lines(screen)), width=44), _seats(output, snapshot))
    sides = Table.grid(padding=(0, 1))
    sides.add_row(table, _qr(link) if link else "")
    keys = Text(say(note("panel-terminal-keys"), snapshot.preferences.language), style="dim")
    return Group(sides, *_standing_lines(snapshot, screen, hand), keys)


class Terminal:
    """Redraws in place. Into a file or a pipe, it writes a line for each new screen."""

    def __init__(self, session: GameSession, console: Console | None = None) -> None:
        self._session, self._console = session, console or Console()
        if not self._console.encoding.startswith("utf") and hasattr(self._console.file, "reconfigure"):
            self._console.file.reconfigure(errors="replace")
        self._mailbox: Mailbox[PanelOutput] = Mailbox()
        self._output: PanelOutput | None = None
        self._hand: Hand | None = None
        self._unsubscribe = session.subscribe(self._session_changed)
        self._thread = threading.Thread(target=self._run, name="terminal", daemon=True)
        self._thread.start()

    def show(self, output: PanelOutput) -> None:
        self._output = output
        self._mailbox.put(output)

    def show_hand(self, hand: Hand | None) -> None:
        self._hand = hand
        self._session_changed(self._session.snapshot)

    def close(self) -> None:
        self._unsubscribe()
        self._mailbox.close()
        self._thread.join(2)

    def _session_changed(self, snapshot: Snapshot) -> None:
        if self._output:
            self._mailbox.put(self._output)

    def _run(self) -> None:
        if not self._console.is_interactive:
            self._log()
            return
        with Live(console=self._console, auto_refresh=False) as live:
            while self._mailbox.take():
                assert self._output
                live.update(picture(self._output, self._session.snapshot, self._hand), refresh=True)

    def _log(self) -> None:
        written: deque[str] = deque(maxlen=3)  # since some screens take turns
        while self._mailbox.take():
            assert self._output
            screen = self._output.screen.for_anyone()
            standing = _standing_lines(self._session.snapshot, screen, self._hand)
            line = " | ".join(text.plain for text in (*_screen_lines(screen), *standing))
            if line not in (written if self._output.beat else list(written)[-1:]):
                written.append(line)
                self._console.print(Text(line), soft_wrap=True)
