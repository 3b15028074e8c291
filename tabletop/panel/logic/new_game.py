"""Starting a game: who plays, from a number, the last table or the roster, and then by what rules and who opens."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

from tabletop.history.roster import is_unnamed
from tabletop.panel.logic.lists import Item, Menu, Pick
from tabletop.panel.logic.mode import Mode, PanelContext
from tabletop.panel.logic.people_menus import SEATS, dice_menu, people_items, seat_name
from tabletop.panel.logic.rules_menus import house_rules, name_of, rules_menu
from tabletop.referee import moves
from tabletop.rules import MOST_PLAYERS, Rules, note


@dataclass(frozen=True)
class _Setup:
    names: tuple[str, ...]
    rules: Rules

    def start(self, opener: str | None, table: PanelContext) -> None:
        table.do(moves.Start(self.names, self.rules, starter=opener or table.chance.choice(self.names)))


def _last_table(table: PanelContext) -> tuple[str, ...]:
    """A new game numbers its seats afresh, and a name made from a seat's number follows it."""
    names = enumerate(table.session.regulars().last_table, 1)
    return tuple(seat_name(table, seat) if is_unnamed(name) else name for seat, name in names)


def _changed(setup: _Setup, table: PanelContext) -> Menu:
    return replace(_opener_menu(setup, table), outermost=True)


def _rules_menu(setup: _Setup, table: PanelContext) -> Menu:
    return rules_menu(note("panel-rules"), setup.rules, lambda rules: partial(_changed, replace(setup, rules=rules)))


def _start_dice_menu(setup: _Setup, table: PanelContext) -> Menu:
    def deal(dice: int) -> Pick:
        return partial(_changed, replace(setup, rules=replace(setup.rules, start_dice=dice)))

    return dice_menu(note("panel-rule-start-dice"), deal, 1, setup.rules.start_dice)


def _opener_menu(setup: _Setup, table: PanelContext) -> Menu:
    """The choices that most games leave alone come last, where `-` reaches them at once."""
    seats = enumerate(setup.names, 1)
    items = (
        Item(None, note("panel-chance"), partial(setup.start, None)),
        *(Item(seat, note("panel-text", text=name), partial(setup.start, name)) for seat, name in seats),
        Item(None, note("panel-dice-each", count=setup.rules.start_dice), partial(_start_dice_menu, setup)),
        Item(None, note("panel-rules-are", name=name_of(setup.rules)), partial(_rules_menu, setup)),
    )
    game = table.snapshot.view.game
    warning = (note("panel-ends-this-game"),) if game and not game.winner else ()
    return Menu(note("panel-who-opens"), items, foot=(*warning, note("panel-more-choices")), names=setup.names)


def _seated(names: tuple[str, ...], table: PanelContext) -> Menu:
    return _opener_menu(_Setup(names, house_rules(table)), table)


def unnamed_game_menu(players: int, table: PanelContext) -> Menu:
    return _seated(tuple(seat_name(table, seat) for seat in SEATS[:players]), table)


def _seating_menu(people: tuple[str, ...], seated: tuple[str, ...], table: PanelContext) -> Menu:
    """One seat at a time, round to the left."""
    if len(seated) == MOST_PLAYERS:
        return _seated(seated, table)
    seat = len(seated) + 1

    def sit(name: str) -> Pick:
        return partial(_seating_menu, people, (*seated, name))

    done = [Item(None, note("panel-that-is-all", count=len(seated)), partial(_seated, seated))] if seat > 2 else []
    guest = Item(None, note("panel-guest"), sit(seat_name(table, seat)))
    return Menu(note("panel-who-sits", seat=seat), (*done, *people_items(people, seated, sit), guest), names=people)


def new_game_menu(table: PanelContext) -> Menu:
    people, last = table.session.regulars().people, _last_table(table)
    same = [Item(1, note("panel-same-players"), partial(_seated, last))] if len(last) > 1 else []
    chosen = [Item(None, note("panel-from-roster"), partial(_seating_menu, people, ()))] if people else []
    counts = (Item(count, note("panel-players"), partial(unnamed_game_menu, count)) for count in SEATS[1:])
    return Menu(note("panel-new-game"), (*same, *chosen, *counts))


def rematch(table: PanelContext) -> Mode | None:
    if len(names := _last_table(table)) < 2:
        return new_game_menu(table)
    _Setup(names, house_rules(table)).start(None, table)
    return None
