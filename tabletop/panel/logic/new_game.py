"""Starting a game: who plays, from a number, the last table or the roster, and then by what rules and who opens."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

from tabletop.history.roster import is_unnamed
from tabletop.panel.logic.lists import Item, Menu, Pick, numbered
from tabletop.panel.logic.mode import Mode, PanelContext
from tabletop.panel.logic.people_menus import SEATS, dice_menu, people_items, seat_name
from tabletop.panel.logic.rules_menus import house_rules, name_of, rules_menu
from tabletop.referee import moves
from tabletop.rules import LEVELS, MOST_PLAYERS, Level, Rules, note
from tabletop.text import say


@dataclass(frozen=True)
class _Seat:
    name: str
    computer: Level | None = None


@dataclass(frozen=True)
class _Setup:
    seats: tuple[_Seat, ...]
    rules: Rules

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(seat.name for seat in self.seats)

    def start(self, opener: str | None, table: PanelContext) -> None:
        levels = tuple(seat.computer for seat in self.seats)
        starter = opener or table.chance.choice(self.names)
        table.do(moves.Start(self.names, self.rules, starter=starter, computers=levels if any(levels) else None))


def _unnamed(number: int, level: Level | None, table: PanelContext) -> _Seat:
    computer = say(note("panel-computer", seat=number), table.snapshot.preferences.language)
    return _Seat(computer if level else seat_name(table, number), level)


def _last_table(table: PanelContext) -> tuple[_Seat, ...]:
    """A new game numbers its seats afresh, and a name made from a seat's number follows it."""
    game = table.snapshot.view.game
    seated = zip(table.session.regulars().last_table, game.players if game else (), strict=False)
    return tuple(
        _unnamed(number, None, table) if is_unnamed(name) and not player.computer else _Seat(name, player.computer)
        for number, (name, player) in enumerate(seated, 1)
    )


def _changed(setup: _Setup, table: PanelContext) -> Menu:
    return replace(_opener_menu(setup, table), outermost=True)


def _rules_menu(setup: _Setup, table: PanelContext) -> Menu:
    return rules_menu(note("panel-rules"), setup.rules, lambda rules: partial(_changed, replace(setup, rules=rules)))


def _start_dice_menu(setup: _Setup, table: PanelContext) -> Menu:
    def deal(dice: int) -> Pick:
        return partial(_changed, replace(setup, rules=replace(setup.rules, start_dice=dice)))

    return dice_menu(note("panel-rule-start-dice"), deal, 1, setup.rules.start_dice)


def _level_menu(setup: _Setup, number: int, table: PanelContext) -> Menu:
    was = setup.seats[number - 1]

    def taken_by(level: Level | None) -> Pick:
        seat = replace(was, computer=level) if bool(level) == bool(was.computer) else _unnamed(number, level, table)
        return partial(_changed, replace(setup, seats=(*setup.seats[: number - 1], seat, *setup.seats[number:])))

    levels = (*LEVELS, None)
    choices = ((note(f"level-{level}" if level else "panel-a-person"), taken_by(level)) for level in levels)
    return numbered(note("panel-who-sits", seat=number), choices, levels.index(was.computer))


def _computers_menu(setup: _Setup, table: PanelContext) -> Menu:
    labels = (
        note(f"level-{seat.computer}") if seat.computer else note("panel-text", text=seat.name) for seat in setup.seats
    )
    choices = ((label, partial(_level_menu, setup, number)) for number, label in enumerate(labels, 1))
    return replace(numbered(note("panel-computers-seat"), choices), names=setup.names)


def _opener_menu(setup: _Setup, table: PanelContext) -> Menu:
    """The choices that most games leave alone come last, where `-` reaches them at once."""
    seats = enumerate(setup.names, 1)
    items = (
        Item(None, note("panel-chance"), partial(setup.start, None)),
        *(Item(seat, note("panel-text", text=name), partial(setup.start, name)) for seat, name in seats),
        Item(None, note("panel-computers"), partial(_computers_menu, setup)),
        Item(None, note("panel-dice-each", count=setup.rules.start_dice), partial(_start_dice_menu, setup)),
        Item(None, note("panel-rules-are", name=name_of(setup.rules)), partial(_rules_menu, setup)),
    )
    game = table.snapshot.view.game
    warning = (note("panel-ends-this-game"),) if game and not game.winner else ()
    return Menu(note("panel-who-opens"), items, foot=(*warning, note("panel-more-choices")), names=setup.names)


def _seated(seats: tuple[_Seat, ...], table: PanelContext) -> Menu:
    return _opener_menu(_Setup(seats, house_rules(table)), table)


def unnamed_game_menu(players: int, table: PanelContext) -> Menu:
    return _seated(tuple(_unnamed(number, None, table) for number in SEATS[:players]), table)


def _seating_menu(people: tuple[str, ...], seats: tuple[_Seat, ...], table: PanelContext) -> Menu:
    """One seat at a time, round to the left."""
    if len(seats) == MOST_PLAYERS:
        return _seated(seats, table)
    number, title = len(seats) + 1, note("panel-who-sits", seat=len(seats) + 1)

    def sit(seat: _Seat) -> Pick:
        return partial(_seating_menu, people, (*seats, seat))

    done = [Item(None, note("panel-that-is-all", count=len(seats)), partial(_seated, seats))] if number > 2 else []
    named = people_items(people, (seat.name for seat in seats), lambda name: sit(_Seat(name)))
    levels = numbered(title, ((note(f"level-{level}"), sit(_unnamed(number, level, table))) for level in LEVELS))
    others = (
        Item(None, note("panel-a-computer"), lambda table: levels),
        Item(None, note("panel-guest"), sit(_unnamed(number, None, table))),
    )
    return Menu(title, (*done, *named, *others), names=people)


def new_game_menu(table: PanelContext) -> Menu:
    people, last = table.session.regulars().people, _last_table(table)
    same = [Item(1, note("panel-same-players"), partial(_seated, last))] if len(last) > 1 else []
    chosen = [Item(None, note("panel-from-roster"), partial(_seating_menu, people, ()))] if people else []
    counts = (Item(count, note("panel-players"), partial(unnamed_game_menu, count)) for count in SEATS[1:])
    return Menu(note("panel-new-game"), (*same, *chosen, *counts))


def rematch(table: PanelContext) -> Mode | None:
    if len(seats := _last_table(table)) < 2:
        return new_game_menu(table)
    _Setup(seats, house_rules(table)).start(None, table)
    return None
