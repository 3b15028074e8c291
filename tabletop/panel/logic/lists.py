"""A list to choose from: a digit picks its line, `+` and `-` move, OK picks, UNDO goes back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from tabletop.panel.logic.mode import Mode, PanelContext
from tabletop.panel.logic.presses import DIGITS, STEPS
from tabletop.panel.output import Lights, Look, Screen
from tabletop.rules import Note, RefusedError, note

MENU_LIGHTS: Lights = {"palifico": "on", "lose": "on", "gain": "on"}


@dataclass(frozen=True)
class Item:
    digit: int | None
    label: Note
    pick: Callable[[PanelContext], Mode | None]

    @property
    def line(self) -> Note:
        return note("panel-item", digit=self.digit, label=self.label) if self.digit else self.label


@dataclass(frozen=True)
class Menu(Mode):
    title: Note
    items: tuple[Item, ...]
    cursor: int = 0
    parent: Menu | None = None

    def press(self, key: str, table: PanelContext) -> Mode | None:
        if key in STEPS:
            return replace(self, cursor=(self.cursor + STEPS[key]) % len(self.items))
        if key == "undo":
            return self.parent
        at = {str(item.digit): at for at, item in enumerate(self.items) if item.digit} | {"ok": self.cursor}
        if key not in at:
            raise RefusedError("panel-not-listed" if key in DIGITS else "panel-menu-keys")
        opened = self.items[at[key]].pick(table)
        return replace(opened, parent=replace(self, cursor=at[key])) if isinstance(opened, Menu) else opened

    def look(self, table: PanelContext) -> Look:
        lights: Lights = {f"seat{item.digit}": "on" for item in self.items if item.digit}
        if digit := self.items[self.cursor].digit:
            lights[f"seat{digit}"] = "blink"
        lines = tuple(item.line for item in self.items)
        screen = Screen(self.title, lines, chosen=self.cursor)
        return Look("menu", screen, lights | MENU_LIGHTS, (self.title, lines[self.cursor]))

    def expire(self, table: PanelContext) -> None:
        """A forgotten menu closes without a fuss."""


@dataclass(frozen=True)
class Card(Mode):
    """Something to read, which any button puts away."""

    screen: Screen

    @property
    def patience(self) -> float:
        return 90

    def press(self, key: str, table: PanelContext) -> None:
        return None

    def look(self, table: PanelContext) -> Look:
        return Look("menu", self.screen, MENU_LIGHTS, (self.screen.head, *self.screen.lines))

    def expire(self, table: PanelContext) -> None:
        """It has been read."""
