"""The menu's kinds of screen: a list to choose from, a card to read, and a question that takes OK."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from tabletop.panel.display.seat_screens import hold_hint
from tabletop.panel.logic.mode import Mode, PanelContext
from tabletop.panel.logic.presses import DIGITS, STEPS, Gestures, holds_for
from tabletop.panel.output import Lights, Look, Screen
from tabletop.rules import Note, Player, RefusedError, note

MENU_LIGHTS: Lights = {"palifico": "on", "lose": "on", "gain": "on"}
LAST_DIGIT = 2 * len(DIGITS)
"""The highest number that one press, held, can pick."""
READING_S = 90

Pick = Callable[[PanelContext], Mode | None]


@dataclass(frozen=True)
class Item:
    digit: int | None
    label: Note
    pick: Pick

    @property
    def line(self) -> Note:
        return note("panel-item", digit=self.digit, label=self.label) if self.digit else self.label


@dataclass(frozen=True)
class Menu(Mode):
    """A digit picks its line, `+` and `-` move, OK picks, and UNDO goes back."""

    title: Note
    items: tuple[Item, ...]
    cursor: int = 0
    parent: Menu | None = None
    foot: tuple[Note, ...] = ()
    names: tuple[str, ...] = ()
    """The people that it lists who are not in the game."""
    outermost: bool = False
    """UNDO leaves the menu from here, and does not go back through the choices that led to it."""

    @property
    def _digits(self) -> list[int]:
        return [item.digit for item in self.items if item.digit]

    def gestures(self, table: PanelContext) -> Gestures:
        return Gestures(holds_for(self._digits))

    def press(self, key: str, table: PanelContext) -> Mode | None:
        if key in STEPS:
            return replace(self, cursor=(self.cursor + STEPS[key]) % len(self.items))
        if key == "undo":
            return self.parent
        at = {str(item.digit): at for at, item in enumerate(self.items) if item.digit} | {"ok": self.cursor}
        if key not in at:
            raise RefusedError("panel-not-listed" if key.isdigit() else "panel-menu-keys")
        opened = self.items[at[key]].pick(table)
        if isinstance(opened, Confirm) or (isinstance(opened, Menu) and not opened.outermost):
            return replace(opened, parent=replace(self, cursor=at[key]))
        return opened

    def look(self, table: PanelContext) -> Look:
        lights: Lights = {f"seat{digit}": "on" for digit in self._digits}
        if digit := self.items[self.cursor].digit:
            lights[f"seat{digit}"] = "blink"
        lines, foot = tuple(item.line for item in self.items), (*self.foot, *hold_hint(self._digits))
        screen = Screen(self.title, lines, foot=foot, chosen=self.cursor, names=self.names)
        return Look("menu", screen, lights | MENU_LIGHTS, (self.title, lines[self.cursor]))

    def expire(self, table: PanelContext) -> None:
        """A forgotten menu closes without a fuss."""


def numbered(title: Note, choices: Iterable[tuple[Note, Pick]], cursor: int = 0) -> Menu:
    items = (Item(at if at <= LAST_DIGIT else None, label, pick) for at, (label, pick) in enumerate(choices, 1))
    return Menu(title, tuple(items), cursor)


def by_seat(title: Note, players: Iterable[Player], pick: Callable[[Player], Pick]) -> Menu:
    return Menu(title, tuple(Item(one.seat, note("panel-text", text=one.name), pick(one)) for one in players))


@dataclass(frozen=True)
class Card(Mode):
    """Screens to read. Any button turns to the next or puts the last away, and UNDO always puts them away."""

    screens: tuple[Screen, ...]

    @property
    def patience(self) -> float:
        return READING_S

    def press(self, key: str, table: PanelContext) -> Card | None:
        return Card(self.screens[1:]) if self.screens[1:] and key != "undo" else None

    def look(self, table: PanelContext) -> Look:
        told = self.screens[0].for_anyone()
        return Look("menu", self.screens[0], MENU_LIGHTS, (told.head, *told.lines))

    def expire(self, table: PanelContext) -> None:
        """It has been read."""


@dataclass(frozen=True)
class Confirm(Mode):
    """OK does something that would be costly by accident, and any other button does not."""

    question: Note
    action: Pick
    parent: Menu | None = None
    head: Note | None = None

    @property
    def confirms(self) -> bool:
        return True

    def press(self, key: str, table: PanelContext) -> Mode | None:
        return self.action(table) if key == "ok" else self.parent

    def look(self, table: PanelContext) -> Look:
        keys = note("panel-confirm-keys")
        screen = Screen(self.head or note("panel-sure"), (self.question,), foot=(keys,))
        return Look("confirm", screen, {"palifico": "on", "lose": "blink", "gain": "on"}, (self.question, keys))

    def expire(self, table: PanelContext) -> None:
        """No answer is a no."""
